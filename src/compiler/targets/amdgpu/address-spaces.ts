/** What the numbers in `addrspace(n)` mean on AMDGPU. */
import { addressSpaceOf } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';

export const AddressSpace = {
  flat: 0,
  global: 1,
  region: 2,
  local: 3,
  constant: 4,
  private: 5,
  constant32: 6,
  bufferResource: 8,
} as const;

export function spaceOf(pointer: Value): number {
  return addressSpaceOf(pointer.type) ?? AddressSpace.flat;
}

export function isConstantSpace(space: number): boolean {
  return space === AddressSpace.constant || space === AddressSpace.constant32;
}

/** Device memory, whether it may be written or not. */
export function isGlobalSpace(space: number): boolean {
  return space === AddressSpace.global || isConstantSpace(space);
}
