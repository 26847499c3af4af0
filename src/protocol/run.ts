import type { Place, Span } from './common.ts';

/** How to read a value's bits. `auto` goes by its type. */
export const NUMBER_FORMATS = ['auto', 'signed', 'unsigned', 'hex', 'float'] as const;
export type NumberFormat = (typeof NUMBER_FORMATS)[number];

export type PictureSize = readonly [width: number, height: number];

/** A pixel whose workgroup is to be run by itself. */
export interface PixelChoice {
  readonly x: number;
  readonly y: number;
  /** As in the request for its picture. */
  readonly size: PictureSize;
  /** As in the picture's `threads`. */
  readonly thread?: number;
}

/** Something that a launch sets by name and that the shader has no place for. */
export interface StraySetting {
  readonly section: 'constants' | 'textures';
  readonly name: string;
  readonly problem: string;
}

export interface RunRequest extends Place {
  /** The text of a launch file; null for one seeded from the signature. */
  readonly launch: string | null;
  /** The most instructions to execute; null for the default. */
  readonly budget: number | null;
  readonly numberFormat?: NumberFormat;
  readonly pixel?: PixelChoice;
}

export interface BufferView {
  /** The argument's index or the resource's binding, as in a launch file. */
  readonly key: string;
  /** The argument's name, where it has one. */
  readonly name?: string;
  readonly type: string;
  /** How many elements make one pixel, vertex or entry. */
  readonly channels?: number;
  /** For a picture: where each of the listed pixels is. */
  readonly places?: readonly string[];
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Fault {
  readonly message: string;
  readonly instruction?: string;
  readonly lane?: number;
  readonly sourceLine?: number;
  readonly sourceFile?: string;
  /** Set with the two above. */
  readonly span?: Span;
  /** Set when the run spent this step budget, so that the page can offer a larger one. */
  readonly spentBudget?: number;
}

export interface RunResult {
  /** The launch that was used, as text to edit. */
  readonly launch: string;
  /** The function that ran. A launch that names one overrides the request's. */
  readonly kernel?: string;
  /** How many values the launch expects, when the run met them all. */
  readonly expectationsMet?: number;
  /** Set when the launch insists on another wave size than the code was compiled for. `launch` is one that does not. */
  readonly waveSizeClash?: { readonly asked: number; readonly compiled: number; readonly launch: string };
  /** Set when only the workgroup of this pixel was run. */
  readonly pixel?: { readonly x: number; readonly y: number };
  /** The run went on without these. */
  readonly strays?: readonly StraySetting[];
  readonly buffers: readonly BufferView[];
  readonly fault?: Fault;
}

/** Without a launch every kernel is tried. `function` is run if the launch names none, or if no kernel reaches it. */
export type BisectRequest = Omit<RunRequest, 'step'>;

export interface Verdict {
  readonly step: number;
  /** The gravest that any kernel got. */
  readonly mark: 'same' | 'differs' | 'unknown';
  /** The kernels that got this mark, for this reason. None if it is not about a run, as when the pass crashed. */
  readonly kernels: readonly string[];
  /**
   * For `differs`, the evidence: the lane, the address and both values. For `unknown`, why it could not be run or
   * judged. For `same`, why it was not run by itself.
   */
  readonly reason?: string;
  /** For `differs`: how many steps just before it could not be judged, any of which may be the one at fault. */
  readonly suspects?: number;
}

export type BisectOutcome = 'bad-pass' | 'no-bad-pass' | 'inconclusive';

/** Steps that could not be judged, all for one reason. */
export interface UnknownSteps {
  readonly reason: string;
  readonly steps: readonly number[];
}

export interface BisectResult {
  readonly outcome: BisectOutcome;
  readonly firstBadStep: number | null;
  /** The evidence against the bad pass, what was compared, or why that is not enough to clear the passes. */
  readonly finding: string;
  /** What else the verdict rests on or leaves open. */
  readonly notes: readonly string[];
  /** Those that were tried. */
  readonly kernels: readonly string[];
  readonly verdicts: readonly Verdict[];
  readonly unknown: readonly UnknownSteps[];
  /** Set when a step is unknown because it spent this step budget. */
  readonly spentBudget?: number;
}

/** What must follow a bad pass's name when the fault may lie before it. */
export function otherSuspects({ suspects = 0 }: Verdict): string {
  if (suspects === 0) return '';
  return suspects === 1 ? ', or the step before it' : `, or one of the ${suspects} steps before it`;
}
