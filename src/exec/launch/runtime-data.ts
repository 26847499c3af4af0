/** What the HSA runtime writes for a kernel besides its own arguments. */
import type { Dimensions } from './launch.ts';
import type { Memory, Region } from './memory.ts';

export interface Grid {
  readonly workgroupSize: Dimensions;
  readonly workgroups: Dimensions;
}

export const HIDDEN_ARGUMENT_BYTES = 256;

export function dimensionCount({ workgroupSize, workgroups }: Grid): number {
  return (
    1 +
    Math.max(
      0,
      workgroups.findLastIndex((count, axis) => count * workgroupSize[axis] > 1),
    )
  );
}

/**
 * Fills the hidden arguments of code object version 5, in a zeroed region. Workgroups are whole and offsets are zero.
 */
export function writeHiddenArguments(region: Region, start: number, grid: Grid, dynamicLdsBytes: number): void {
  for (let axis = 0; axis < 3; axis++) {
    region.write(start + 4 * axis, 4, grid.workgroups[axis]);
    region.write(start + 12 + 2 * axis, 2, grid.workgroupSize[axis]);
  }
  region.write(start + 64, 2, dimensionCount(grid));
  region.write(start + 120, 4, dynamicLdsBytes);
}

export function createDispatchPacket(memory: Memory, grid: Grid, kernelArguments: Region): Region {
  const packet = memory.allocate('the dispatch packet', 64, { zeroed: true, readOnly: true });
  packet.write(2, 2, dimensionCount(grid));
  for (let axis = 0; axis < 3; axis++) {
    packet.write(4 + 2 * axis, 2, grid.workgroupSize[axis]);
    packet.write(12 + 4 * axis, 4, grid.workgroups[axis] * grid.workgroupSize[axis]);
  }
  packet.writeBits(40, 8, BigInt(kernelArguments.base));
  return packet;
}
