/** The selector's unit of data: 32 bits in a register or a constant. Wider values are lists of words, low word first. */
import { immediate, isVgpr, tupleOf, type Immediate, type Tuple } from '../../mir/operand.ts';

export type Word = Tuple | Immediate;
export type Words = readonly Word[];

export const ZERO = immediate(0);
export const ONE = immediate(1);
export const ALL_ONES = immediate(-1);
/** Zero to arithmetic. Phis and packing know it by identity, and spend nothing on it. */
export const UNDEFINED = immediate(0);

export function wordsOf({ registers }: Tuple): Tuple[] {
  return registers.map((register) => tupleOf([register]));
}

export function wordCount(bits: number): number {
  return Math.ceil(bits / 32);
}

export function constantWords(value: bigint, count: number): Immediate[] {
  return Array.from({ length: count }, (_, at) => immediate(Number(BigInt.asIntN(32, value >> BigInt(32 * at)))));
}

/** Signed. */
export function constantOf(word: Word): number | undefined {
  return word.kind === 'immediate' ? word.value : undefined;
}

export function isZeroWord(word: Word): boolean {
  return constantOf(word) === 0;
}

export function isConstantWord(word: Word): word is Immediate {
  return word.kind === 'immediate';
}

/** Whether the scalar unit can read them all. */
export function areScalar(...words: Words): boolean {
  return !words.some(isVgpr);
}

export function sameWord(a: Word, b: Word): boolean {
  if (a.kind === 'immediate') return b.kind === 'immediate' && a.value === b.value;
  return b.kind === 'tuple' && a.registers[0] === b.registers[0];
}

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
