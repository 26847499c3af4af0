import type { CompileOptions } from './compile.ts';
import type { Source } from './source.ts';

/** A pass, and which of its runs. */
export interface NamedStep {
  readonly name: string;
  readonly occurrence: number;
}

/** Questions about one block, whose answer is a set of blocks. */
export const BLOCK_QUESTIONS = ['dominators', 'immediate-dominator', 'frontier', 'loop', 'reconvergence'] as const;

/** Blocks go by their names. */
export type Question =
  | { readonly about: (typeof BLOCK_QUESTIONS)[number]; readonly block: string }
  /** Where a variable that the entry and these blocks assign needs phis, if it may be read anywhere. */
  | { readonly about: 'phis'; readonly blocks: string[] }
  /** Answered with `yes` or `no`. */
  | { readonly about: 'reducible' }
  /** The author lists the answer. */
  | { readonly about: 'listed'; readonly blocks: string[] };

/** What can be counted besides instructions. */
export const COUNTED_SHAPES = ['block', 'conditional branch', 'divergent branch', 'loop', 'irreducible cycle'] as const;

/**
 * One of `COUNTED_SHAPES`; or an opcode with any flags, as `add nsw`; or the start of a callee's name, as `@llvm.sin`.
 */
export type Counted = string;

export type Prediction =
  { readonly about: 'removed-blocks' | 'new-phis' } | { readonly about: 'count'; readonly of: Counted };

/** `hint` follows the account of how it was missed. */
export type Goal = { readonly hint: string } & (
  | {
      readonly kind: 'count';
      readonly step: NamedStep;
      readonly of: Counted;
      /** Counts only what that step made. */
      readonly added: boolean;
      readonly is: 'at most' | 'at least' | 'exactly';
      readonly count: number;
    }
  | { readonly kind: 'unchanged'; readonly step: NamedStep }
  | { readonly kind: 'registers'; readonly mostVgprs: number }
);

export interface Rewrite {
  readonly kind: 'rewrite';
  readonly goals: readonly Goal[];
  /** An answer must compute what one of these does. With none, it is not run. */
  readonly sameAs: readonly ('original' | 'solution')[];
  /** For floats, as in a launch. */
  readonly tolerance: number;
  /** The main file's text. */
  readonly solution: string | null;
}

export type Exercise =
  | { readonly kind: 'pick'; readonly question: Question }
  | { readonly kind: 'predict'; readonly step: NamedStep; readonly prediction: Prediction }
  | Rewrite;

/** A page of a lesson as it was written. */
export interface Setting extends CompileOptions {
  readonly source: Source;
  /** Null is the input. */
  readonly step: NamedStep | null;
  readonly function: string | null;
  readonly launch: string | null;
}

export interface Attempt {
  readonly exercise: Exercise;
  readonly setting: Setting;
  /** The source as the student has it. */
  readonly source: Source;
  /** Blocks, or else one word or number. */
  readonly picks: readonly string[];
}

/** What the graph shows of a mistake. Each path is a list of blocks. */
export interface CounterExample<Block = string> {
  /** The block about which the answer is wrong. */
  readonly culprit?: Block;
  readonly paths: readonly (readonly Block[])[];
  /** Blocks that share something, which the label says. */
  readonly region?: { readonly label: string; readonly blocks: readonly Block[] };
}

/** `unchecked` is neither: the text says what stood in the way. Text between backticks is code. */
export interface Assessment {
  readonly outcome: 'right' | 'wrong' | 'unchecked';
  readonly text: string;
  /** The input on which the answer goes wrong. */
  readonly launch?: string;
  readonly counterExample?: CounterExample;
}

export interface Practice {
  /** An edge list. */
  readonly source: string;
  readonly questions: readonly Question[];
}

/** These compile what they need, and leave the steps on show alone. */
export interface ExerciseQueries {
  assess(attempt: Attempt): Promise<Assessment>;
  practice(seed: number): Promise<Practice>;
}
