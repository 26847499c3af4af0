import { findAttribute } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';
import { integersOf } from '../ir/metadata.ts';

const MAX_WORKGROUP_SIZE = 1024;

/** The size along x, y and z that `!reqd_work_group_size` promises. */
export function requiredWorkgroupSize(fn: Func): number[] | undefined {
  const node = fn.attachments.find(({ name }) => name === 'reqd_work_group_size')?.node;
  const sizes = integersOf(node);
  return sizes.length === 3 && !sizes.includes(0) ? sizes : undefined;
}

/** How many lanes a workgroup may have. As in LLVM, a pair that makes no sense is ignored. */
export function flatWorkgroupSizes(fn: Func): [least: number, most: number] {
  const stated = findAttribute(fn.attributes.function, 'amdgpu-flat-work-group-size')?.value ?? '';
  const [least, most] = stated.split(',').map(Number);
  return least <= most && most >= 1 && most <= MAX_WORKGROUP_SIZE
    ? [Math.max(1, least), most]
    : [1, MAX_WORKGROUP_SIZE];
}

/** The greatest AMDGPU work-item id along an axis, where 0 is x. */
export function maxWorkitemId(fn: Func, axis: number): number {
  return (requiredWorkgroupSize(fn)?.[axis] ?? flatWorkgroupSizes(fn)[1]) - 1;
}
