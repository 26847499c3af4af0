import { findAttribute } from '../ir/attributes.ts';
import type { Func } from '../ir/function.ts';

const MAX_WORKGROUP_SIZE = 1024;

/** The size along x, y and z that `!reqd_work_group_size` promises. */
export function requiredWorkgroupSize(fn: Func): number[] | undefined {
  const node = fn.attachments.find(({ name }) => name === 'reqd_work_group_size')?.node;
  const sizes = (node?.operands ?? []).flatMap((operand) =>
    operand?.kind === 'value' && operand.value.kind === 'int' ? [Number(operand.value.value)] : [],
  );
  return sizes.length === 3 && !sizes.includes(0) ? sizes : undefined;
}

/** The greatest AMDGPU work-item id along an axis, where 0 is x. */
export function maxWorkitemId(fn: Func, axis: number): number {
  const flatLimit = findAttribute(fn.attributes.function, 'amdgpu-flat-work-group-size')?.value?.split(',')[1];
  return (requiredWorkgroupSize(fn)?.[axis] ?? (Number(flatLimit) || MAX_WORKGROUP_SIZE)) - 1;
}
