/** The lines that steps changed. Counting takes a diff of each, so it waits until a step is in view. */
import type { Work } from '../../exec/launch/run.ts';
import { isUnavailable, type ChangeCounts, type Counts, type CountsRequest } from '../../protocol/index.ts';
import { countChanges } from '../diff/align.ts';
import type { Steps } from '../steps.ts';
import { precedingStep } from './diff.ts';
import { countRows, diffModules } from './module-diff.ts';

/** By function, and then by step. */
const remembered = new WeakMap<Steps, Map<string | null, Map<number, ChangeCounts | undefined>>>();

export function* countsOf(steps: Steps, request: CountsRequest): Work<Counts> {
  const byFunction = remembered.get(steps) ?? new Map<string | null, Map<number, ChangeCounts | undefined>>();
  const known = byFunction.get(request.function) ?? new Map<number, ChangeCounts | undefined>();
  remembered.set(steps, byFunction.set(request.function, known));
  const counted: Counts['steps'][number][] = [];
  for (const index of request.steps) {
    const step = steps.summaries.at(index);
    if (!step || step.isUncounted) continue;
    if (!known.has(index)) known.set(index, countStep(steps, index, request.function));
    const counts = known.get(index);
    if (counts) counted.push({ index, name: step.name, ...counts });
    yield;
  }
  return { function: request.function, steps: counted };
}

function countStep(steps: Steps, step: number, functionName: string | null): ChangeCounts | undefined {
  const base = precedingStep(steps, step);
  if (functionName === null) {
    const compared = diffModules(steps, base, step);
    return isUnavailable(compared) ? undefined : countRows(compared);
  }
  const pair = steps.compare(base, step, functionName);
  return isUnavailable(pair) ? undefined : countChanges(pair[0].listing, pair[1].listing);
}
