import type { WorkspaceFields } from '../../formats/workspace.ts';
import type { Timeline } from '../../protocol/index.ts';

/** Text between backticks is shown as code. */
export type Prose = string;

export interface Page {
  readonly text: Prose;
  /** What the live views show while the page is open. */
  readonly show: WorkspaceFields;
  /** The block at which the stepper's wave starts. */
  readonly waveIn?: string;
}

/** The graph beside the stepper, with nothing else to look at. */
export const BESIDE_THE_WAVE = {
  views: ['CFG', 'Run'],
  arrangement: 'side-by-side',
  sourceHidden: true,
  plainGraph: true,
} satisfies Partial<WorkspaceFields>;

/** Where the wave first enters a block. In assembly, the name follows the block's label. */
export function positionIn({ visits }: Timeline, block: string): number | undefined {
  return visits.find((visit) => visit.block.split(/[ %]/).includes(block))?.start;
}

/** Something that must hold for an exercise to be solved. `otherwise` is what the learner reads when it does not. */
export type Goal = { readonly otherwise: Prose } & (
  | { readonly kind: 'selected'; readonly line: RegExp }
  /** The function has this many matching lines after the named step. */
  | { readonly kind: 'lines'; readonly step: string; readonly matching: RegExp; readonly count: number }
  /** Run on this launch, the source (or the named step) leaves these values in this buffer. */
  | {
      readonly kind: 'result';
      readonly step?: string;
      readonly launch: object;
      readonly buffer: string;
      readonly values: readonly number[];
    }
  | { readonly kind: 'registers'; readonly mostVgprs: number }
);

export interface Exercise extends Page {
  readonly goals: readonly Goal[];
  /** Replacements in the source that solve it. An exercise that only asks for a selection has none. */
  readonly solution?: readonly (readonly [from: string | RegExp, to: string])[];
  readonly praise: Prose;
}

export interface Lesson {
  /** Part of the lesson's address, so it never changes. */
  readonly id: string;
  readonly title: string;
  readonly pages: readonly Page[];
  readonly exercise: Exercise;
}

const SAME_RESULT = 'The function no longer computes what it did.';

/** A function of `i32` arguments must return these values. Each list has one element for each lane. */
export function returns(args: readonly (readonly number[])[], values: readonly number[]): Goal {
  const launch = { workgroupSize: [values.length], args: args.map((value) => ({ type: 'i32', value, perLane: true })) };
  return { kind: 'result', launch, buffer: 'return', values, otherwise: SAME_RESULT };
}

/** A kernel with one `i32` buffer, and one lane for each element, must turn `buffer` into `values`. */
export function rewrites(buffer: readonly number[], values: readonly number[]): Goal {
  const launch = { workgroupSize: [buffer.length], args: [{ type: 'i32', buffer }] };
  return { kind: 'result', launch, buffer: '0', values, otherwise: SAME_RESULT };
}

export function solvedSource({ show, solution = [] }: Exercise): string {
  return solution.reduce((source, [from, to]) => source.replace(from, to), show.source);
}
