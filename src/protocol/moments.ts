import type { Drawing } from './drawing.ts';

/** What can be worked out for any step. */
export const ANALYSIS_TITLES = {
  dominators: 'Dominators by iteration',
  frontiers: 'Dominance frontiers',
  loops: 'Natural loops',
  reduction: 'T1/T2 reduction',
  liveness: 'Liveness',
  divergence: 'The spread of divergence',
} as const;
export type AnalysisName = keyof typeof ANALYSIS_TITLES;
export const ANALYSES = Object.keys(ANALYSIS_TITLES) as AnalysisName[];

/** `pass` is the step's own pass. */
export const ALGORITHMS = ['pass', ...ANALYSES] as const;
export type Algorithm = (typeof ALGORITHMS)[number];

/** The passes that report their moments. */
export const STEPPABLE_PASSES = [
  'mem2reg',
  'sroa',
  'sccp',
  'simplifycfg',
  'jump-threading',
  'dxil-remove-dead-blocks',
  'lower-switch',
  'mergereturn',
  'amdgpu-unify-divergent-exit-nodes',
  'fix-irreducible',
  'split-nodes',
  'unify-loop-exits',
  'structurizecfg',
  'amdgpu-regalloc',
] as const;
export type SteppablePass = (typeof STEPPABLE_PASSES)[number];

export function isSteppable(pass: string): pass is SteppablePass {
  return (STEPPABLE_PASSES as readonly string[]).includes(pass);
}

export interface MomentRequest {
  readonly step: number;
  readonly function: string;
  readonly algorithm: Algorithm;
  /** From 0. Any past the end means the last. */
  readonly moment: number;
  readonly namesOnly: boolean;
}

/** `current` is being worked on and `consulted` decides what happens to it. `faded` has no part, or none yet. */
export type BlockRole = 'current' | 'consulted' | 'faded';

/** Everything is named by id. */
export interface MomentMarks {
  readonly roles: ReadonlyMap<number, BlockRole>;
  /** A few words on a block's header. */
  readonly tags: ReadonlyMap<number, string>;
  readonly edges: readonly (readonly [from: number, to: number])[];
  readonly lines: readonly number[];
}

export interface MomentCell {
  readonly text: string;
  /** Whether it differs from the moment before. */
  readonly changed: boolean;
}

/** Part of an algorithm's state. The first cell of each row names it. */
export interface MomentTable {
  readonly title: string;
  readonly columns: readonly string[];
  readonly rows: readonly (readonly MomentCell[])[];
}

export interface Moment {
  readonly index: number;
  readonly count: number;
  /** Text between backticks is code. */
  readonly sentence: string;
  /** A block has the same place in every moment, and all the drawings have one size. */
  readonly drawing: Drawing;
  /** Whether `namesOnly` has a say. An algorithm on edges draws no code, and one on values always does. */
  readonly codeIsOptional: boolean;
  readonly marks: MomentMarks;
  readonly tables: readonly MomentTable[];
}
