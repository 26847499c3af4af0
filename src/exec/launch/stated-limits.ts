/** The launches that a kernel was compiled for, whether its IR or its metadata says so. */
import { volume } from './launch.ts';
import type { Grid } from './runtime-data.ts';

export interface StatedLimits {
  readonly requiredSize: readonly number[] | undefined;
  readonly lanes: readonly [least: number, most: number];
  /** By axis. Zero sets no limit. */
  readonly maxWorkgroups: readonly number[] | undefined;
}

/** How a grid breaks the limits, if it does, as a clause about the kernel. */
export function brokenLimit(limits: StatedLimits, { workgroupSize, workgroups }: Grid): string | undefined {
  const { requiredSize, maxWorkgroups } = limits;
  if (requiredSize?.some((extent, axis) => extent !== workgroupSize[axis]))
    return `requires workgroups of ${requiredSize.join('×')}, but the launch gives ${workgroupSize.join('×')}`;
  const [[least, most], lanes] = [limits.lanes, volume(workgroupSize)];
  if (lanes > most || (!requiredSize && lanes < least))
    return `allows workgroups of ${least === most ? least : `${least} to ${most}`} lanes, not ${lanes}`;
  const axis = workgroups.findIndex((count, at) => count > (maxWorkgroups?.[at] || Infinity));
  if (axis < 0) return undefined;
  return `allows at most ${maxWorkgroups?.[axis]} workgroups along ${'xyz'[axis]}, not ${workgroups[axis]}`;
}
