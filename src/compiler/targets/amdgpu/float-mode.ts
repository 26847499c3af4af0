/** The fields of the MODE register that a function asks for. */
import { findAttribute } from '../../ir/attributes.ts';
import type { Func } from '../../ir/function.ts';
import { subnormalModes, type SubnormalMode } from '../../ir/subnormal-modes.ts';

export const DENORMALS_KEPT = 3;
export const ONLY_INPUTS_KEPT = 1;
export const ONLY_RESULTS_KEPT = 2;

/** Bit 0 keeps inputs and bit 1 keeps results. A kernel that leaves the mode open starts with both. */
function denormalField({ input, output }: SubnormalMode): number {
  return Number(input !== 'preserve-sign') | (Number(output !== 'preserve-sign') << 1);
}

/** One for f32, and one that f16 and f64 share. */
export function denormalFields(fn: Func): { single: number; other: number } {
  const { single, other } = subnormalModes(fn);
  return { single: denormalField(single), other: denormalField(other) };
}

/** Whether f32 denormals are sure to be flushed to zero, both as inputs and as results. */
export function flushesDenormals(fn: Func): boolean {
  return denormalFields(fn).single === 0;
}

/** DX10_CLAMP: the `clamp` modifier turns a NaN into 0. */
export function clampsNanToZero({ attributes }: Func): boolean {
  return findAttribute(attributes.function, 'amdgpu-dx10-clamp')?.value !== 'false';
}

/** IEEE, as a kernel starts with it. */
export function quietsSignallingNans({ attributes }: Func): boolean {
  return findAttribute(attributes.function, 'amdgpu-ieee')?.value !== 'false';
}
