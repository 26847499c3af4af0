import { isUnavailable, type Answer } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';

/** A small dump that holds only the chosen steps, of one function or of the whole program. */
export function dumpExcerpt(
  steps: Steps,
  chosen: readonly number[],
  functionName: string | null,
): Answer<{ text: string }> {
  const sections = chosen.flatMap((step, position) => {
    const summary = steps.summaries[step];
    if (!summary) return [];
    const body = bodyOf(steps, step, functionName);
    const title = `After ${summary.name}${body === undefined ? ' filtered out' : ''}`;
    const isInput = step === 0 && position === 0;
    return [`*** IR Dump ${isInput ? 'At Start' : title} ***\n${body ?? ''}\n`];
  });
  if (sections.length === 0) return { unavailable: 'There is no step to share.' };
  // A single banner over a function would open as a source.
  return { text: (sections.length === 1 ? '*** IR Dump At Start ***\n' : '') + sections.join('') };
}

function bodyOf(steps: Steps, step: number, functionName: string | null): string | undefined {
  if (functionName === null) {
    const whole = steps.wholeText(step);
    return isUnavailable(whole) ? undefined : whole.text;
  }
  const found = steps.listing(step, functionName);
  return isUnavailable(found) || found.listing.lines.length === 0 ? undefined : found.listing.lines.join('\n');
}
