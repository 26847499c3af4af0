/** Integer arithmetic, logic, comparisons and selects. Division is expanded earlier, on IR. */
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { IntPredicate } from '../../../../ir/opcodes.ts';
import { I1, scalarOf } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { immediate } from '../../mir/operand.ts';
import { combine, selectBool, selectWords } from '../emit/booleans.ts';
import { compare, compareWord } from '../emit/compares.ts';
import {
  addWords,
  extendWords,
  logicWords,
  multiplyAddPairs,
  multiplyWords,
  shiftByConstant,
  shiftByWord,
  subtractWords,
  type Shift,
} from '../emit/wide-ops.ts';
import { and, extend, funnelShiftRight, minOrMax, signOf, subtract, xor } from '../emit/word-ops.ts';
import { ALL_ONES, areScalar, isConstantWord, ZERO, type Word, type Words } from '../emit/words.ts';
import { asBool, asWords, isBool, type Leaf } from '../leaves.ts';
import { elementwise, inputsOf, type Rule, type Rules, type Selector } from '../selector.ts';

function binary(operate: (s: Selector, a: Words, b: Words, bits: number) => Words): Rule {
  return elementwise((s, inst) => {
    const [a, b] = inputsOf(inst);
    return operate(s, s.words(a), s.words(b), s.bitsOf(inst));
  });
}

/** A 64-bit product that has no other use takes the addend into its own multiply-add. */
function add(s: Selector, inst: Instruction): Words {
  const operands = inst.operands();
  const isFusable = (value: Value): boolean => isOp(value, 'mul') && value.hasOneUse && value.block === inst.block;
  const at = s.bitsOf(inst) === 64 ? operands.findIndex(isFusable) : -1;
  const product = operands[at];
  if (!isOp(product, 'mul')) return addWords(s, s.words(operands[0]), s.words(operands[1]));
  return multiplyAddPairs(s, s.words(product.operand(0)), s.words(product.operand(1)), s.words(operands[1 - at]));
}

function logic(name: 'and' | 'or' | 'xor'): Rule {
  return elementwise((s, inst) => {
    const [a, b] = inst.operands();
    if (scalarOf(inst.type) === I1) return combine(s, name, s.bool(a), s.bool(b));
    return logicWords(s, name, s.words(a), s.words(b));
  });
}

function shift(kind: Shift): Rule {
  return binary((s, value, [amount], bits) => {
    const words = kind === 'shl' ? value : extendWords(s, value, bits, kind === 'ashr');
    // A greater amount gives poison, so only the bits that a valid one has need be defined.
    const count = bits < 6 ? extend(s, amount, bits, false) : amount;
    if (isConstantWord(count)) return shiftByConstant(s, kind, words, (count.value >>> 0) % bits);
    return words.length <= 2 ? shiftByWord(s, kind, words, count) : shiftInStages(s, kind, words, count);
  });
}

/** A barrel shifter: first by whole words, one bit of the amount at a time, then within words. */
function shiftInStages(s: Selector, kind: Shift, value: Words, amount: Word): Words {
  let words = value;
  for (let step = 32; step < 32 * value.length; step *= 2) {
    const isWanted = compareWord(s, 'ne', and(s, amount, immediate(step)), ZERO);
    words = selectWords(s, isWanted, shiftByConstant(s, kind, words, step), words);
  }
  const rest = and(s, amount, immediate(31));
  if (kind === 'shl') return words.map((word, at) => shiftByWord(s, kind, [words[at - 1] ?? ZERO, word], rest)[1]);
  const fill = kind === 'ashr' ? signOf(s, words[words.length - 1]) : ZERO;
  return words.map((word, at) => funnelShiftRight(s, words[at + 1] ?? fill, word, rest));
}

function extreme(which: 'min' | 'max', signed: boolean): Rule {
  return binary((s, a, b, bits) => {
    if (bits > 32) {
      const predicate: IntPredicate = `${signed ? 's' : 'u'}${which === 'min' ? 'lt' : 'gt'}`;
      return selectWords(s, compare(s, predicate, a, b, bits), a, b);
    }
    const isExtended = ([word]: Words): boolean =>
      isConstantWord(word) || (signed ? s.fitsSigned(word, bits) : s.fitsUnsigned(word, bits));
    if (bits === 16 && s.subtarget.has16BitInstructions && !areScalar(a[0], b[0]) && ![a, b].every(isExtended)) {
      return [s.op(`v_${which}_${signed ? 'i' : 'u'}16`, [a[0], b[0]])];
    }
    return [minOrMax(s, which, extend(s, a[0], bits, signed), extend(s, b[0], bits, signed), signed)];
  });
}

function absolute(s: Selector, inst: Instruction): Words {
  const words = extendWords(s, s.words(inst.operand(1)), s.bitsOf(inst), true);
  if (words.length > 1) {
    const sign = signOf(s, words[words.length - 1]);
    const signs = words.map(() => sign);
    return subtractWords(s, logicWords(s, 'xor', words, signs), signs);
  }
  return [areScalar(...words) ? s.op('s_abs_i32', words) : s.op('v_max_i32', [subtract(s, ZERO, words[0]), words[0]])];
}

function compareIntegers(s: Selector, inst: Instruction): Leaf {
  const [a, b] = inst.operands();
  const predicate = isOp(inst, 'icmp') ? inst.data.predicate : 'eq';
  if (scalarOf(a.type) !== I1 || (predicate !== 'eq' && predicate !== 'ne')) {
    return compare(s, predicate, s.words(a), s.words(b), s.bitsOf(a));
  }
  const differ = combine(s, 'xor', s.bool(a), s.bool(b));
  return combine(s, 'xor', differ, { mask: predicate === 'eq' ? ALL_ONES : ZERO });
}

function select(s: Selector, inst: Instruction): Leaf[] {
  const [conditions, whenTrue, whenFalse] = inst.operands().map((operand) => s.leaves(operand));
  return whenTrue.map((a, at) => {
    const condition = asBool(s, conditions[at] ?? conditions[0]);
    const b = whenFalse[at];
    return isBool(a) ? selectBool(s, condition, a, asBool(s, b)) : selectWords(s, condition, a, asWords(s, b));
  });
}

/** `amdgpu-expand-integer` leaves only the 32-bit funnel shifts. */
function funnelShift(direction: 'left' | 'right'): Rule {
  return elementwise((s, inst) => {
    if (s.bitsOf(inst) !== 32) s.refuse('this funnel shift must first be expanded by amdgpu-expand-integer');
    const [high, low, amount] = inputsOf(inst).map((input) => s.word(input));
    if (direction === 'right') return [funnelShiftRight(s, high, low, amount)];
    if (isConstantWord(amount) && amount.value % 32 === 0) return [high];
    if (isConstantWord(amount) || inst.operand(1) === inst.operand(2)) {
      return [funnelShiftRight(s, high, low, subtract(s, ZERO, amount))];
    }
    // Shifting right by 32 - n fails for n = 0, so shift by 1 and then by 31 - n.
    const [halfLow, halfHigh] = shiftByConstant(s, 'lshr', [low, high], 1);
    return [funnelShiftRight(s, halfHigh, halfLow, xor(s, amount, ALL_ONES))];
  });
}

/** `amdgpu-expand-integer` leaves only what the clamp bit can do. */
function saturating(name: string): Rule {
  return binary((s, a, b, bits) => {
    if (bits !== 32) s.refuse('this saturating operation must first be expanded by amdgpu-expand-integer');
    return [s.op(name, [a[0], b[0]], { clamp: true })];
  });
}

export const INTEGER_RULES: Rules = {
  add: elementwise(add),
  sub: binary(subtractWords),
  mul: binary(multiplyWords),
  and: logic('and'),
  or: logic('or'),
  xor: logic('xor'),
  shl: shift('shl'),
  lshr: shift('lshr'),
  ashr: shift('ashr'),
  icmp: elementwise(compareIntegers),
  select,
  'llvm.smin': extreme('min', true),
  'llvm.smax': extreme('max', true),
  'llvm.umin': extreme('min', false),
  'llvm.umax': extreme('max', false),
  'llvm.uadd.sat': saturating('v_add_u32'),
  'llvm.usub.sat': saturating('v_sub_u32'),
  'llvm.sadd.sat': saturating('v_add_i32'),
  'llvm.ssub.sat': saturating('v_sub_i32'),
  'llvm.abs': elementwise(absolute),
  'llvm.fshl': funnelShift('left'),
  'llvm.fshr': funnelShift('right'),
  'llvm.ptrmask': binary((s, pointer, mask) => pointer.map((word, at) => and(s, word, mask[at] ?? ALL_ONES))),
};
