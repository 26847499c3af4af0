import { isUnavailable, type Answer, type Excerpt, type Line, type StepSummary } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { diffAt } from '../views/diff.ts';
import { openDump } from './open-dump.ts';

/** A small dump that holds only the chosen steps, of one function or of the whole program. */
export async function dumpExcerpt(
  steps: Steps,
  chosen: readonly number[],
  functionName: string | null,
): Promise<Answer<Excerpt>> {
  const printed = excerptText(steps, chosen, functionName);
  if (isUnavailable(printed)) return printed;
  const excerpt = await openDump(printed.text);
  // An input that the excerpt lacks stands before them.
  const places = chosen.map((_, position) => Math.max(0, excerpt.summaries.length - chosen.length + position));
  const [whole, part] = [linesAt(steps, chosen, functionName), linesAt(excerpt, places, functionName)];
  const ids = new Map<number, number>();
  whole.forEach((lines, side) =>
    lines.forEach(({ id, text }, row) => {
      const twin = part.at(side)?.at(row);
      if (id !== undefined && twin?.id !== undefined && twin.text === text) ids.set(id, twin.id);
    }),
  );
  return { text: printed.text, steps: excerpt.summaries, places, ids };
}

/** Both sides of the diff from the first of these steps to the last. */
function linesAt(steps: Steps, chosen: readonly number[], functionName: string | null): (readonly Line[])[] {
  const diff = diffAt(steps, { base: chosen[0], step: chosen[chosen.length - 1], function: functionName });
  return isUnavailable(diff) ? [] : [diff.before.lines, diff.after.lines];
}

function excerptText(steps: Steps, chosen: readonly number[], functionName: string | null): Answer<{ text: string }> {
  const sections = chosen.flatMap((step, position) => {
    const summary = steps.summaries[step];
    if (!summary) return [];
    const body = bodyOf(steps, step, functionName);
    const title = `After ${summary.name}${body === undefined ? ' filtered out' : ''}`;
    // The step just before a pass is that pass's input. Under its own name, it would seem to have added every line.
    const isInput = position === 0 && (step === 0 || isJustBefore(steps, step, chosen.at(1), functionName));
    return [`*** IR Dump ${isInput ? 'At Start' : title} ***\n${body ?? ''}\n`];
  });
  if (sections.length === 0) return { unavailable: 'There is no step to share.' };
  // A single banner over a function would open as a source.
  return { text: (sections.length === 1 ? '*** IR Dump At Start ***\n' : '') + sections.join('') };
}

function isJustBefore(steps: Steps, step: number, next: number | undefined, functionName: string | null): boolean {
  const isElsewhere = ({ onlyFunction }: StepSummary): boolean =>
    functionName !== null && onlyFunction !== undefined && onlyFunction !== functionName;
  return next !== undefined && steps.summaries.slice(step + 1, next).every(isElsewhere);
}

function bodyOf(steps: Steps, step: number, functionName: string | null): string | undefined {
  if (functionName === null) {
    const whole = steps.wholeText(step);
    return isUnavailable(whole) ? undefined : whole.text;
  }
  const found = steps.listing(step, functionName);
  return isUnavailable(found) || found.listing.lines.length === 0 ? undefined : found.listing.lines.join('\n');
}
