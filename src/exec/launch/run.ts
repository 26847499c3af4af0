/** A run that its caller drives: any workgroups in any order, a little at a time. */
import type { Raster } from './draw.ts';
import type { RunResult } from './results.ts';
import type { TraceValue } from './trace.ts';

/**
 * Work that pauses every millisecond or so. Nothing happens until it is stepped, and it may be dropped at any pause.
 */
export type Work<Result> = Generator<void, Result, void>;

export function finish<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export interface Run {
  /** Set for a draw, in which each wave is a workgroup. */
  readonly raster: Raster | undefined;
  readonly workgroupCount: number;
  /** Each is to be run at most once, and one at a time. A `RunError` in one leaves the others runnable. */
  workgroup(index: number): Work<void>;
  /** What the workgroups so far have left. Its buffers are the run's own, and change as it goes on. */
  result(): RunResult;
}

/** What one wave did. The lists go by lane. */
export interface WaveProfile {
  readonly workgroup: number;
  readonly wave: number;
  instructions: number;
  /** The sum, over those instructions, of the lanes that were active. */
  activeLanes: number;
  /** 1 where the lane executed one of the probe's `sites`. */
  readonly reached: Uint8Array;
  /** What the probe's `valueSite` last gave the lane. Undefined where it never ran. */
  readonly values: (TraceValue | undefined)[];
}

/** Asks for a profile of each wave. A site is the id of an IR instruction or argument, or a line of assembly. */
export interface Probe {
  readonly sites?: ReadonlySet<number>;
  readonly valueSite?: number;
  /** Called when a wave has ended. */
  readonly onWave: (profile: WaveProfile) => void;
}

export function emptyProfile(workgroup: number, wave: number, waveSize: number): WaveProfile {
  return { workgroup, wave, instructions: 0, activeLanes: 0, reached: new Uint8Array(waveSize), values: [] };
}
