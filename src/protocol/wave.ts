import type { BufferView, RunRequest } from './run.ts';
import type { AssemblyLine } from './views.ts';

export interface WaveRequest extends RunRequest {
  /** Which wave of the first workgroup to follow. A pixel, and any draw, decide that for themselves. */
  readonly wave: number;
}

/** A stretch of instructions that the wave ran in one block with one set of lanes. */
export interface Visit {
  readonly block: string;
  /** The position of its first instruction. */
  readonly start: number;
  readonly length: number;
  /** Bit `n` is lane `n`. */
  readonly lanes: bigint;
}

/** All that one wave did. Position `n` is the moment before its `n`th instruction, counting from 0. */
export interface Timeline {
  /** How many lanes have work, which a small launch makes fewer than the wave has. */
  readonly laneCount: number;
  /** The wave that was followed: the one asked for, or the last if there are not that many. */
  readonly wave: number;
  /** In the workgroup. */
  readonly waveCount: number;
  /** The pixel whose wave it is, and the lane that gives it. */
  readonly pixel?: { readonly x: number; readonly y: number; readonly lane: number };
  readonly visits: readonly Visit[];
  /** For each position, the id of the instruction that runs next. */
  readonly ids: Int32Array;
  /** Whether the wave ran on beyond the last position kept. */
  readonly truncated: boolean;
}

export interface RegisterRow {
  readonly name: string;
  /** The variable of the source that it was assigned to, such as `light.position.y`. */
  readonly variable?: string;
  /** One for each lane, or just one for a scalar register. */
  readonly values: readonly string[];
  /** Whether the last instruction wrote it. */
  readonly fresh: boolean;
  /** Whether it is one scalar that holds a lane mask, whose bits `values` gives. */
  readonly isMask: boolean;
}

export interface LaneGroup {
  readonly block: string;
  readonly blockId?: number;
  readonly lanes: bigint;
}

export interface WaveState {
  /** The instruction that runs next, and the lanes that run it. Absent at the end. */
  readonly next?: LaneGroup & { readonly line: AssemblyLine };
  readonly waiting: readonly LaneGroup[];
  /** The most recently written come first. */
  readonly registers: readonly RegisterRow[];
  /** Memory operations still in flight, each with the counter that a wait must name. */
  readonly pending: readonly { readonly counter: string; readonly text: string }[];
  readonly memory: readonly BufferView[];
}
