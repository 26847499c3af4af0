/** Counting, reversing and extracting bits. */
import { isZero } from '../../../../ir/constants.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { lowBits } from '../../isa/word-bits.ts';
import { immediate } from '../../mir/operand.ts';
import { extendWords, shiftByConstant } from '../emit/wide-ops.ts';
import { add, funnelShiftRight, mergeBits, minOrMax, onEitherUnit, or, shiftLeft } from '../emit/word-ops.ts';
import { areScalar, isZeroWord, ZERO, type Word, type Words } from '../emit/words.ts';
import { elementwise, type Rules, type Selector } from '../selector.ts';

/** `v_perm_b32` selector for the bytes of its second source, reversed. */
const REVERSED_BYTES = 0x00010203;

/** A count of at most `bits`, as an integer of as many words as `like`. */
function asCount(s: Selector, count: Word, bits: number, like: Words): Words {
  const known = count.kind === 'tuple' ? s.knowing(count, { possible: lowBits(32 - Math.clz32(bits)) }) : count;
  return like.map((_, at) => (at === 0 ? known : ZERO));
}

function countOnes(s: Selector, inst: Instruction): Words {
  const bits = s.bitsOf(inst);
  const words = extendWords(s, s.words(inst.operand(1)), bits, false);
  const live = words.filter((word) => !isZeroWord(word));
  if (live.length === 2 && areScalar(...live))
    return asCount(s, s.op('s_bcnt1_i32_b64', [s.source(live)]), bits, words);
  const addCount = (sum: Word, word: Word): Word =>
    areScalar(word) ? add(s, sum, s.op('s_bcnt1_i32_b32', [word])) : s.op('v_bcnt_u32_b32', [word, sum]);
  return asCount(s, live.reduce(addCount, ZERO), bits, words);
}

/** The hardware counts give -1 for a zero word. Kept at that by an `or`, it loses every unsigned minimum. */
function countZeros(s: Selector, inst: Instruction, end: 'leading' | 'trailing'): Words {
  const bits = s.bitsOf(inst);
  const value = s.words(inst.operand(1));
  const words = end === 'leading' ? shiftByConstant(s, 'shl', value, 32 * value.length - bits).toReversed() : value;
  const [scalar, vector] = end === 'leading' ? ['s_flbit_i32_b32', 'v_ffbh_u32'] : ['s_ff1_i32_b32', 'v_ffbl_b32'];
  const counts = words.map((word, at) => or(s, onEitherUnit(s, scalar, vector, word), immediate(32 * at)));
  const isZeroDefined = isZero(inst.operand(2));
  const candidates = isZeroDefined ? [...counts, immediate(bits)] : counts;
  const least = candidates.reduce((a, b) => minOrMax(s, 'min', a, b, false));
  return isZeroDefined ? asCount(s, least, bits, value) : value.map((_, at) => (at === 0 ? least : ZERO));
}

/** Reverses the words and the inside of each, which leaves a narrow value at the top. */
function reverse(s: Selector, inst: Instruction, inWord: (word: Word) => Word): Words {
  const words = s.words(inst.operand(1)).map(inWord).reverse();
  return shiftByConstant(s, 'lshr', words, 32 * words.length - s.bitsOf(inst));
}

function swapBytes(s: Selector, word: Word): Word {
  if (s.has('v_perm_b32')) return s.op('v_perm_b32', [ZERO, word, immediate(REVERSED_BYTES)]);
  const rotate = (amount: number): Word => funnelShiftRight(s, word, word, immediate(amount));
  return mergeBits(s, 0x00ff00ff, rotate(24), rotate(8));
}

function extractBits(s: Selector, inst: Instruction, sign: 'u' | 'i'): Words {
  if (s.bitsOf(inst) !== 32) s.refuse('Reconverge extracts fields only from 32-bit values');
  const [value, offset, width] = [1, 2, 3].map((index) => s.word(inst.operand(index)));
  if (!areScalar(value) || offset.kind !== 'immediate' || width.kind !== 'immediate') {
    return [s.op(`v_bfe_${sign}32`, [value, offset, width])];
  }
  const field = or(s, shiftLeft(s, immediate(width.value & 31), immediate(16)), immediate(offset.value & 31));
  return [s.op(`s_bfe_${sign}32`, [value, field])];
}

export const BIT_RULES: Rules = {
  'llvm.ctpop': elementwise(countOnes),
  'llvm.ctlz': elementwise((s, inst) => countZeros(s, inst, 'leading')),
  'llvm.cttz': elementwise((s, inst) => countZeros(s, inst, 'trailing')),
  'llvm.bitreverse': elementwise((s, inst) =>
    reverse(s, inst, (word) => onEitherUnit(s, 's_brev_b32', 'v_bfrev_b32', word)),
  ),
  'llvm.bswap': elementwise((s, inst) => reverse(s, inst, (word) => swapBytes(s, word))),
  'llvm.amdgcn.ubfe': elementwise((s, inst) => extractBits(s, inst, 'u')),
  'llvm.amdgcn.sbfe': elementwise((s, inst) => extractBits(s, inst, 'i')),
};
