/** Integers of any width. A value of width w is held as its bits: a bigint from 0 to 2^w - 1. */

/** Keeps the low `width` bits of any integer, negative ones included. */
export function wrap(width: number, value: bigint): bigint {
  return BigInt.asUintN(width, value);
}

/** Reads bits as a two's complement number. */
export function toSigned(width: number, bits: bigint): bigint {
  return BigInt.asIntN(width, bits);
}

export function allOnes(width: number): bigint {
  return BigInt.asUintN(width, -1n);
}

/** The bits of the most negative value. */
export function signBit(width: number): bigint {
  return 1n << BigInt(width - 1);
}

export function fitsUnsigned(width: number, value: bigint): boolean {
  return BigInt.asUintN(width, value) === value;
}

export function fitsSigned(width: number, value: bigint): boolean {
  return BigInt.asIntN(width, value) === value;
}

/** The bits of the nearest unsigned value. */
export function saturateUnsigned(width: number, value: bigint): bigint {
  return fitsUnsigned(width, value) ? value : value < 0n ? 0n : allOnes(width);
}

/** The bits of the nearest signed value. */
export function saturateSigned(width: number, value: bigint): bigint {
  return fitsSigned(width, value) ? wrap(width, value) : value < 0n ? signBit(width) : signBit(width) - 1n;
}

/** The position of the highest set bit, counting from 1; 0 for zero. */
export function bitLength(bits: bigint): number {
  return bits <= 0xffffffffn ? 32 - Math.clz32(Number(bits)) : bits.toString(2).length;
}

export function countLeadingZeros(width: number, bits: bigint): number {
  return width - bitLength(bits);
}

export function countTrailingZeros(width: number, bits: bigint): number {
  return bits === 0n ? width : bitLength(bits & -bits) - 1;
}

export function countOnes(bits: bigint): number {
  return bits.toString(2).replaceAll('0', '').length;
}

export function isPowerOfTwo(bits: bigint): boolean {
  return bits > 0n && (bits & (bits - 1n)) === 0n;
}

function reverseGroups(width: number, bits: bigint, groupWidth: number): bigint {
  const shift = BigInt(groupWidth);
  let reversed = 0n;
  for (let rest = bits, done = 0; done < width; done += groupWidth, rest >>= shift) {
    reversed = (reversed << shift) | wrap(groupWidth, rest);
  }
  return reversed;
}

export function reverseBits(width: number, bits: bigint): bigint {
  return reverseGroups(width, bits, 1);
}

export function reverseBytes(width: number, bits: bigint): bigint {
  return reverseGroups(width, bits, 8);
}

/** The high half of `high:low` shifted left by `amount` modulo the width. */
export function funnelShiftLeft(width: number, high: bigint, low: bigint, amount: bigint): bigint {
  const size = BigInt(width);
  return wrap(width, ((high << size) | low) >> (size - (amount % size)));
}

/** The low half of `high:low` shifted right by `amount` modulo the width. */
export function funnelShiftRight(width: number, high: bigint, low: bigint, amount: bigint): bigint {
  const size = BigInt(width);
  return wrap(width, ((high << size) | low) >> (amount % size));
}
