import { isUnavailable, type Answer, type Assembly } from '../../protocol/index.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import type { Steps } from '../steps.ts';
import { viewListing } from './listing.ts';

/** The backend's output for one function, or the whole file. */
export function assemblyOf(steps: Steps, functionName: string | null): Answer<Assembly> {
  if (!(steps instanceof CompiledSteps)) {
    return {
      unavailable: 'A dump has no assembly of ours. Make one of its IR steps the source to compile from there.',
    };
  }
  const last = steps.summaries[steps.summaries.length - 1];
  if (last.failure)
    return { unavailable: `There is no assembly, because ${last.name} failed: ${last.failure.message}.` };
  if (steps.plan.target.name === 'none') return { unavailable: 'No backend ran. Choose a target to see assembly.' };
  const text = steps.output?.machine?.assembly;
  if (text === undefined) return { unavailable: 'The backend has not finished.' };

  if (functionName === null)
    return {
      lines: text
        .trimEnd()
        .split('\n')
        .map((line) => ({ text: line })),
      summaries: [],
    };
  const found = steps.listing(last.index, functionName);
  if (isUnavailable(found)) return found;
  if (found.listing.lines.length === 0)
    return { unavailable: `@${functionName} has no code of its own: it was inlined or removed.` };
  return { lines: viewListing(found).lines, summaries: [] };
}
