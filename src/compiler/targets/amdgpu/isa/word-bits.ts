/** Arithmetic on the bits of a 32-bit constant, for selection and for the passes after it. */

/** The low `count` bits, as a signed 32-bit number. */
export function lowBits(count: number): number {
  return count >= 32 ? -1 : ~(-1 << count);
}

/** n if `value` is 2 to the power n, read as unsigned. */
export function exactLog2(value: number | undefined): number | undefined {
  return value && (value & (value - 1)) === 0 ? 31 - Math.clz32(value) : undefined;
}

export function countTrailingZeros(value: number): number {
  return value === 0 ? 32 : 31 - Math.clz32(value & -value);
}
