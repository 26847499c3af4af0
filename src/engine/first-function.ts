import type { Steps } from './steps.ts';

/**
 * The function to show first: one that is still there at the end, and not a helper that was inlined away. A test is
 * about its first `testedPasses` passes, so there it is one that they change.
 */
export function firstFunctionOf(steps: Steps, testedPasses = 0): string | undefined {
  const survivors = steps.functionNames().filter((name) => steps.survives(name));
  const tested = steps.summaries.slice(1, testedPasses + 1);
  const changed = new Set(tested.flatMap(({ changes }) => changes));
  return survivors.find((name) => changed.has(name)) ?? survivors.at(0);
}
