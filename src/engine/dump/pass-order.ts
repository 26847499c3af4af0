// llc takes each function through all its machine passes in turn. This lines the functions' steps up, pass by pass.

import type { StepSummary } from '../../protocol/index.ts';

export interface MachineStep {
  readonly index: number;
  readonly function: string;
  readonly pass: string;
  /** Its pass's place in the pipeline, which is the same for every function. */
  readonly rank: number;
}

/** For each function, its steps from the first that is machine code. */
export function machineStepsOf(summaries: readonly StepSummary[]): Map<string, MachineStep[]> {
  const own = new Map<string, StepSummary[]>();
  for (const step of summaries) {
    if (step.onlyFunction === undefined || step.failure) continue;
    if (step.kind === 'machine' && !own.has(step.onlyFunction)) own.set(step.onlyFunction, []);
    own.get(step.onlyFunction)?.push(step);
  }
  const pipeline = [...own.values()].reduce((longest, steps) => (steps.length > longest.length ? steps : longest), []);
  const passes = pipeline.map(({ name }) => name);
  const ranked = (name: string, steps: readonly StepSummary[]): MachineStep[] => {
    let rank = -1;
    return steps.map(({ index, name: pass }) => {
      rank = Math.max(rank, passes.indexOf(pass, rank + 1));
      return { index, function: name, pass, rank };
    });
  };
  return new Map([...own].map(([name, steps]) => [name, ranked(name, steps)]));
}

/** The IR of every function, then the machine passes one after another, and then the assembly or the crash. */
export function inOrderOfPasses(summaries: readonly StepSummary[]): readonly StepSummary[] {
  const ranks = new Map([...machineStepsOf(summaries).values()].flat().map(({ index, rank }) => [index, rank]));
  if (ranks.size === 0) return summaries;
  const rankOf = ({ index, kind, failure }: StepSummary): number =>
    kind === 'assembly' || failure ? summaries.length : (ranks.get(index) ?? -2);
  return summaries.toSorted((a, b) => rankOf(a) - rankOf(b));
}
