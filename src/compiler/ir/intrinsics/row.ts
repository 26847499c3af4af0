// What the table says of an intrinsic, and the words in which its rows are written.

import type { MemoryEffects } from '../effects.ts';

/**
 * LLVM gives intrinsics their attributes whatever a declaration says, and hand-written IR relies on that. An intrinsic
 * with traits returns and does not throw.
 */
export interface Traits {
  readonly memory: MemoryEffects;
  readonly speculatable: boolean;
  readonly convergent: boolean;
}

/** Why lanes may get different results from the same operands. */
export type Divergence = 'laneId' | 'laneInput' | 'laneState' | 'crossLane' | 'atomic';

export interface Behaviour {
  /** Without them it is judged by the attributes that it was declared with. */
  readonly traits?: Traits;
  /** `uniform`: lanes agree even if the operands differ. Without it, they agree just when the operands do. */
  readonly lanes?: Divergence | 'uniform';
}

export interface Intrinsic extends Behaviour {
  /** One line, for hovers. */
  readonly meaning: string;
  /**
   * The forms that it has had, newest first, or none if the verifier is not to check it. A capitalised word stands for
   * one type throughout a form; `analysis/verifier/intrinsics.ts` says which types it may be.
   */
  readonly signatures: readonly string[];
}

/** `names` are separated by spaces, and have neither their family's namespace nor type suffixes. */
export type Row = readonly [names: string, behaviour: Behaviour, meaning: string, ...signatures: string[]];

const NO_MEMORY: MemoryEffects = { reads: false, writes: false, onlyArguments: true };

function touching(memory: MemoryEffects): { traits: Traits } {
  return { traits: { memory, speculatable: false, convergent: false } };
}

export const AS_DECLARED: Behaviour = {};
export const PURE: Behaviour = { traits: { memory: NO_MEMORY, speculatable: true, convergent: false } };
/** It touches no memory, but may not run where the program would not have. */
export const QUIET = touching(NO_MEMORY);
export const READS = touching({ reads: true, writes: false, onlyArguments: false });
export const READS_ARGUMENTS = touching({ reads: true, writes: false, onlyArguments: true });
export const WRITES_ARGUMENTS = touching({ reads: false, writes: true, onlyArguments: true });
export const TOUCHES_ARGUMENTS = touching({ reads: true, writes: true, onlyArguments: true });
export const TOUCHES_ANYTHING = touching({ reads: true, writes: true, onlyArguments: false });

export function convergent({ traits }: { traits: Traits }): Behaviour {
  return { traits: { ...traits, convergent: true } };
}

export function divergent(lanes: Divergence, { traits }: Behaviour = AS_DECLARED): Behaviour {
  return { traits, lanes };
}

export function uniform({ traits }: Behaviour = AS_DECLARED): Behaviour {
  return { traits, lanes: 'uniform' };
}

export function wordsOf(list: string): string[] {
  return list.split(/\s+/);
}

/** Every name that takes one word from each list, where `-` is no word: `variants('a b', '- c')` is `a a.c b b.c`. */
export function variants(first: string, ...lists: string[]): string {
  let names = wordsOf(first);
  for (const words of lists.map(wordsOf)) {
    names = names.flatMap((name) => words.map((word) => (word === '-' ? name : `${name}.${word}`)));
  }
  return names.join(' ');
}
