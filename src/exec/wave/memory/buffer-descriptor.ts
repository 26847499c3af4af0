/** The four SGPRs that describe a buffer, and the range check that they ask for. */
import type { Features } from '../features.ts';
import type { Wave } from '../wave.ts';
import { SCRATCH_BASE } from './wave-memory.ts';

export interface BufferDescriptor {
  readonly base: number;
  readonly stride: number;
  readonly swizzled: boolean;
  readonly records: number;
  /** Each lane has memory of its own, as in the scratch descriptor. */
  readonly addsLane: boolean;
  /** Chooses the range check from gfx10 on. */
  readonly boundsMode: number;
}

const SWIZZLE = 1 << 31;
const ADD_LANE = 1 << 23;

export const SCRATCH_DESCRIPTOR: readonly number[] = [SCRATCH_BASE, (SCRATCH_BASE / 2 ** 32) | SWIZZLE, -1, ADD_LANE];

export function readBufferDescriptor(wave: Wave, register: number): BufferDescriptor {
  const word = (index: number): number => wave.require(register + index, 0, 'the buffer descriptor');
  const [low, high, records, flags] = [word(0), word(1), word(2), word(3)];
  return {
    base: (low >>> 0) + (high & 0xffff) * 2 ** 32,
    stride: (high >>> 16) & 0x3fff,
    swizzled: (high & SWIZZLE) !== 0,
    records: records >>> 0,
    addsLane: (flags & ADD_LANE) !== 0,
    boundsMode: (flags >>> 28) & 3,
  };
}

/**
 * How many bytes from `offset` on are in range, which may be negative or infinite. The scalar offset takes no part in
 * the check. `index` is absent when the instruction has no `idxen`.
 */
export function bytesInRange(
  descriptor: BufferDescriptor,
  generation: Features['descriptorGeneration'],
  index: number | undefined,
  offset: number,
): number {
  const { stride, records, boundsMode } = descriptor;
  const hasRecord = (index ?? 0) < records;
  if (generation < 10) {
    const countsBytes = stride === 0 || (generation === 9 && index === undefined);
    if (countsBytes) return records - offset;
    return hasRecord ? Infinity : 0;
  }
  switch (boundsMode) {
    case 0:
      return hasRecord ? stride - offset : 0;
    case 1:
      return hasRecord ? Infinity : 0;
    case 2:
      return records > 0 ? Infinity : 0;
    default:
      return records - offset;
  }
}
