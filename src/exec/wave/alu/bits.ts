/** Small pieces of arithmetic, mostly on 32-bit words, that the scalar and the vector tables share. */
import { isNegative } from '../../../compiler/support/float.ts';

export function countBits(word: number): number {
  let count = 0;
  for (let rest = word | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** The position of the lowest set bit, or -1. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

/** The number of zeros above the highest set bit, or -1 if none is set. */
export function leadingZeros(word: number): number {
  return word === 0 ? -1 : Math.clz32(word);
}

/** The number of leading bits that equal the sign, or -1 if all do. */
export function leadingSignBits(word: number): number {
  return leadingZeros(word < 0 ? ~word : word);
}

export function reverseWord(word: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((word >>> bit) & 1);
  return reversed;
}

/** The lowest `width` bits set, for a width from 0 to 32. */
export function lowMask(width: number): number {
  return width >= 32 ? -1 : ~(-1 << width);
}

/** Ones in a field whose width and offset are taken modulo 32. */
export function fieldMask(width: number, offset: number): number {
  return lowMask(width & 31) << offset;
}

export function unsignedField(word: number, offset: number, width: number): number {
  return (word >>> offset) & lowMask(width);
}

export function signedField(word: number, offset: number, width: number): number {
  const unused = 32 - Math.min(32, width);
  return width === 0 ? 0 : ((word >> offset) << unused) >> unused;
}

/** The high word of a product of two signed or two unsigned words. Both partial products are exact in a double. */
export function multiplyHigh(a: number, b: number): number {
  const low = b & 0xffff;
  return Math.floor(((a * (b - low)) / 0x10000 + Math.floor((a * low) / 0x10000)) / 0x10000);
}

export function packHalves(low: number, high: number): number {
  return (low & 0xffff) | (high << 16);
}

/** Zero with the sign of a value that is not NaN. */
export function signedZero(value: number): number {
  return isNegative(value) ? -0 : 0;
}

export function clampTo(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}
