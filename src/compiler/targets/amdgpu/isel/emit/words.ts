/**
 * The selector's unit of data: 32 bits in a register or a constant. Wider values are lists of words, low word first.
 */
import { mapShort } from '../../../../support/lists.ts';
import { immediate, isVector, tupleOf, type Immediate, type Tuple } from '../../mir/operand.ts';

export type Word = Tuple | Immediate;
export type Words = readonly Word[];

export const ZERO = immediate(0);
export const ONE = immediate(1);
export const ALL_ONES = immediate(-1);
/** Zero to arithmetic. Phis and packing know it by identity, and spend nothing on it. */
export const UNDEFINED = immediate(0);

export function wordsOf({ registers }: Tuple): Tuple[] {
  return mapShort(registers, (register) => tupleOf([register]));
}

export function wordCount(bits: number): number {
  return Math.ceil(bits / 32);
}

export function constantWords(value: bigint, count: number): Immediate[] {
  const wordOf = (bits: bigint): Immediate => immediate(Number(BigInt.asIntN(32, bits)));
  if (count === 1) return [wordOf(value)];
  const words: Immediate[] = [];
  for (let rest = value; words.length < count; rest >>= 32n) words.push(wordOf(rest));
  return words;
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
  return !words.some(isVector);
}

export function sameWord(a: Word, b: Word): boolean {
  if (a.kind === 'immediate') return b.kind === 'immediate' && a.value === b.value;
  return b.kind === 'tuple' && a.registers[0] === b.registers[0];
}
