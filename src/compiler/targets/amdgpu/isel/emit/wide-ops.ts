/** Integer operations on any number of words. Operands of one operation have the same length, as does the result. */
import { exactLog2 } from '../../isa/word-bits.ts';
import { immediate, type Operand } from '../../mir/operand.ts';
import type { Emitter } from './emitter.ts';
import {
  add,
  and,
  extend,
  factorsOf24Bits,
  funnelShiftRight,
  multiply,
  multiplyHigh,
  or,
  shiftLeft,
  shiftRight,
  signOf,
  subtract,
  xor,
} from './word-ops.ts';
import {
  areScalar,
  constantOf,
  constantWords,
  isConstantWord,
  isZeroWord,
  sameWord,
  wordCount,
  wordsOf,
  ZERO,
  type Word,
  type Words,
} from './words.ts';

export type Shift = 'shl' | 'lshr' | 'ashr';

/** Defines the bits above the low `bits`, in `count` words. */
export function extendWords(e: Emitter, words: Words, bits: number, signed: boolean, count = wordCount(bits)): Words {
  const top = wordCount(bits) - 1;
  const extended = [...words.slice(0, top), extend(e, words[top], bits - 32 * top, signed)];
  const fill = signed && count > extended.length ? signOf(e, extended[top]) : ZERO;
  while (extended.length < count) extended.push(fill);
  return extended;
}

/** Whether `high` is known to repeat the sign of `low`. */
export function isSignExtension(e: Emitter, high: Word, low: Word): boolean {
  if (isZeroWord(high)) return e.fitsUnsigned(low, 31);
  if (isConstantWord(high)) return isConstantWord(low) && high.value === low.value >> 31;
  if (sameWord(high, low)) return e.signBits(low) === 32;
  const { shifted } = e.factsOf(high);
  return shifted !== undefined && shifted.signed && shifted.amount === 31 && sameWord(shifted.source, low);
}

function unsignedValue(words: Words): bigint | undefined {
  if (!words.every(isConstantWord)) return undefined;
  return words.reduceRight((value, word) => (value << 32n) | BigInt(word.value >>> 0), 0n);
}

export function addWords(e: Emitter, a: Words, b: Words): Words {
  if (a.length === 1) return [add(e, a[0], b[0])];
  const [constantA, constantB] = [unsignedValue(a), unsignedValue(b)];
  if (constantA !== undefined && constantB !== undefined) return constantWords(constantA + constantB, a.length);
  const cannotCarry = e.largest(a[0]) + e.largest(b[0]) <= 0xffffffff;
  return cannotCarry ? [add(e, a[0], b[0]), ...addWords(e, a.slice(1), b.slice(1))] : carryChain(e, 'add', a, b);
}

export function subtractWords(e: Emitter, a: Words, b: Words): Words {
  if (a.length === 1) return [subtract(e, a[0], b[0])];
  const constant = unsignedValue(b);
  if (constant !== undefined) return addWords(e, a, constantWords(-constant, b.length));
  return isZeroWord(b[0]) ? [a[0], ...subtractWords(e, a.slice(1), b.slice(1))] : carryChain(e, 'sub', a, b);
}

function carryChain(e: Emitter, stem: 'add' | 'sub', a: Words, b: Words): Words {
  const withCarry = stem === 'add' ? 'addc' : 'subb';
  const isScalar = areScalar(...a, ...b);
  let carry: Operand[] = [];
  return a.map((word, at) => {
    const name = at === 0 ? stem : withCarry;
    const { defs } = e.instr(isScalar ? `s_${name}_u32` : `v_${name}_co_u32`, [word, b[at], ...carry]);
    carry = defs.slice(1);
    const isOnlyCarry = stem === 'add' && isZeroWord(word) && isZeroWord(b[at]);
    return isOnlyCarry ? e.knowing(defs[0], { possible: 1 }) : defs[0];
  });
}

const WORD_LOGIC = { and, or, xor };

export function logicWords(e: Emitter, logic: 'and' | 'or' | 'xor', a: Words, b: Words): Words {
  const areScalarPairs = a.length === 2 && [...a, ...b].every((word) => word.kind === 'tuple' && areScalar(word));
  if (areScalarPairs && !sameWord(b[0], b[1])) return wordsOf(e.op(`s_${logic}_b64`, [e.source(a), e.source(b)]));
  return a.map((word, at) => WORD_LOGIC[logic](e, word, b[at]));
}

/** `a * b + addend`, where the factors are single words and the rest is two. */
function multiplyAddWide(e: Emitter, a: Word, b: Word, signed: boolean, addend: Words = [ZERO, ZERO]): Words {
  if (isZeroWord(a) || isZeroWord(b)) return addend;
  const fitsWord = e.largest(a) * e.largest(b) <= (signed ? 0x7fffffff : 0xffffffff);
  const hasAddend = !addend.every(isZeroWord);
  const shift = exactLog2(constantOf(b));
  const isCheap = fitsWord || shift !== undefined || factorsOf24Bits(e, a, b) !== undefined;
  const fused = signed ? 'v_mad_i64_i32' : 'v_mad_u64_u32';
  if (e.has(fused) && !areScalar(a, b) && (hasAddend || !isCheap))
    return wordsOf(e.op(fused, [a, b, e.source(addend)]));

  let high: Word;
  if (shift === undefined || (signed && shift === 31)) high = multiplyHigh(e, a, b, signed);
  else if (shift === 0) high = signed ? signOf(e, a) : ZERO;
  else high = shiftRight(e, a, immediate(32 - shift), signed);
  return addWords(e, [multiply(e, a, b), high], addend);
}

/** `a * b + addend` in two words. */
export function multiplyAddPairs(e: Emitter, a: Words, b: Words, addend: Words = [ZERO, ZERO]): Words {
  if (a.every(isConstantWord) && !b.every(isConstantWord)) return multiplyAddPairs(e, b, a, addend);
  if (isZeroWord(a[1]) && isZeroWord(b[1])) return multiplyAddWide(e, a[0], b[0], false, addend);
  if (isSignExtension(e, a[1], a[0]) && isSignExtension(e, b[1], b[0])) {
    return multiplyAddWide(e, a[0], b[0], true, addend);
  }
  const shift = isZeroWord(b[1]) ? exactLog2(constantOf(b[0])) : undefined;
  if (shift !== undefined) return addWords(e, shiftByConstant(e, 'shl', a, shift), addend);
  const crossTerms = add(e, multiply(e, a[0], b[1]), multiply(e, a[1], b[0]));
  const [low, high] = multiplyAddWide(e, a[0], b[0], false, addend);
  return [low, add(e, high, crossTerms)];
}

export function multiplyWords(e: Emitter, a: Words, b: Words, bits: number): Words {
  if (a.length === 1) return [multiply(e, a[0], b[0], bits)];
  if (a.length === 2) return multiplyAddPairs(e, a, b);
  // Long multiplication. A product of words plus two more words always fits a pair.
  const result: Word[] = a.map(() => ZERO);
  for (const [row, factor] of b.entries()) {
    let carry: Word = ZERO;
    for (let column = row; column < a.length; column++) {
      const addend = addWords(e, [result[column], ZERO], [carry, ZERO]);
      [result[column], carry] = multiplyAddWide(e, a[column - row], factor, false, addend);
    }
  }
  return result;
}

export function shiftByConstant(e: Emitter, shift: Shift, words: Words, amount: number): Words {
  const [skipped, rest] = [amount >> 5, amount & 31];
  const top = words.length - 1;
  const isFullPair =
    top === 1 && words.every((word) => word.kind === 'tuple') && areScalar(words[0]) === areScalar(words[1]);
  if (isFullPair && skipped === 0 && rest !== 0) return shiftPair(e, shift, words, immediate(rest));

  if (shift === 'shl') {
    return words.map((_, at) => {
      const [high, low] = [words[at - skipped] ?? ZERO, words[at - skipped - 1] ?? ZERO];
      return rest === 0 ? high : funnelShiftRight(e, high, low, immediate(32 - rest));
    });
  }
  return words.map((_, at) => {
    const from = at + skipped;
    if (from > top) return shift === 'ashr' ? signOf(e, words[top]) : ZERO;
    if (from === top) return shiftRight(e, words[top], immediate(rest), shift === 'ashr');
    return funnelShiftRight(e, words[from + 1], words[from], immediate(rest));
  });
}

/** Shifts one or two words. */
export function shiftByWord(e: Emitter, shift: Shift, words: Words, amount: Word): Words {
  if (words.length === 2) return shiftPair(e, shift, words, amount);
  return [shift === 'shl' ? shiftLeft(e, words[0], amount) : shiftRight(e, words[0], amount, shift === 'ashr')];
}

function shiftPair(e: Emitter, shift: Shift, words: Words, amount: Word): Words {
  const [stem, type] = [shift === 'shl' ? 'lshl' : shift, shift === 'ashr' ? 'i64' : 'b64'];
  const value = e.source(words);
  if (areScalar(value, amount)) return wordsOf(e.op(`s_${stem}_${type}`, [value, amount]));
  const reversed = `v_${stem}rev_${type}`;
  return wordsOf(e.has(reversed) ? e.op(reversed, [amount, value]) : e.op(`v_${stem}_${type}`, [value, amount]));
}
