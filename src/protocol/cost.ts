// An estimate of where a function's assembly spends its time.

import type { CodePlace, Line } from './views.ts';
import type { WaveRequest } from './wave.ts';

export interface CostRequest extends CodePlace {
  /** Follows this wave. Without it, every instruction counts once. */
  readonly run?: Omit<WaveRequest, 'step' | 'function'>;
}

export interface Spent {
  /** How many were issued. */
  readonly instructions: number;
  /** With the stalls. */
  readonly cycles: number;
  readonly stalls: number;
  /** After a run: the share of lanes that were active in its vector instructions, if it has any. */
  readonly activeShare?: number;
}

/** A unit, a block, a loop or a line of the source. */
export interface CostedPart extends Spent {
  readonly title: string;
  /** The first of its lines, to select it by. */
  readonly line?: Line;
}

export interface CostedWait {
  readonly line: Line;
  /** The access that it is longest held up by, or else the last that it covers. */
  readonly awaited?: Line;
  readonly stalls: number;
}

export interface Cost extends Spent {
  /** What limits how fast a SIMD gets through waves, as a sentence. */
  readonly bound: string;
  readonly units: readonly CostedPart[];
  readonly blocks: readonly CostedPart[];
  readonly loops: readonly CostedPart[];
  /** The dearest first, as are the waits. */
  readonly sourceLines: readonly CostedPart[];
  readonly waits: readonly CostedWait[];
  /** What the figures leave out. */
  readonly caveats: readonly string[];
}
