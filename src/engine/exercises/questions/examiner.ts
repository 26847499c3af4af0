import type { Cfg } from '../../../compiler/graph/cfg.ts';
import type { DominatorTree } from '../../../compiler/graph/dominators.ts';
import type { CounterExample } from '../../../protocol/index.ts';

/** It has no edge out of a block that the entry cannot reach. */
export interface Graph {
  readonly cfg: Cfg;
  readonly tree: DominatorTree;
  /** As code, for a sentence. */
  readonly name: (node: number) => string;
}

export interface Refutation extends CounterExample<number> {
  readonly text: string;
}

/** Knows the answer to one question, and why any other is wrong. */
export interface Examiner {
  readonly answer: readonly number[];
  /** A sentence that states the answer. */
  readonly truth: string;
  whyNot(picked: number): Refutation;
  whyAlso(missed: number): Refutation;
}

/** `a → b → c`, as code. */
export function spelled({ name }: Graph, path: readonly number[]): string {
  return path.map(name).join(' → ');
}
