/** A buffer descriptor's range check. Past the range, loads give zero and stores are dropped, as on the hardware. */
import { wrap } from '../../compiler/support/integer.ts';

export interface BufferAccess {
  readonly address: bigint;
  /** How many of its first bytes are let through. Each word passes or fails as a whole. */
  readonly inRange: number;
}

/** `index` is that of a `struct` access. */
export function checkRange(descriptor: bigint, offset: bigint, size: number, index?: bigint): BufferAccess {
  const [base, stride, records] = [wrap(48, descriptor), wrap(14, descriptor >> 48n), wrap(32, descriptor >> 64n)];
  const address = base + (index ?? 0n) * stride + offset;
  if (index !== undefined && stride > 0n) return { address, inRange: index < records ? size : 0 };
  const allowed = Math.max(0, Number(records * (stride || 1n) - offset));
  return { address, inRange: allowed >= size ? size : allowed - (allowed % 4) };
}
