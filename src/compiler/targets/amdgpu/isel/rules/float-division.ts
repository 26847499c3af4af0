/**
 * Correctly rounded division. The operands are scaled away from overflow and denormals, a reciprocal is refined by
 * Newton's method, and `v_div_fixup` restores the special cases. Cheaper kinds of division are expanded on IR.
 */
import { isZero } from '../../../../ir/constants.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { isKept, subnormalModes, type SubnormalMode, type SubnormalModes } from '../../../../ir/subnormal-modes.ts';
import { DENORMALS_KEPT, ONLY_INPUTS_KEPT, ONLY_RESULTS_KEPT, denormalFields } from '../../float-mode.ts';
import { immediate, tupleOf, type Tuple } from '../../mir/operand.ts';
import { combine } from '../emit/booleans.ts';
import { compareWord } from '../emit/compares.ts';
import { wordsOf, type Word, type Words } from '../emit/words.ts';
import type { Leaf } from '../leaves.ts';
import { elementwise, inputsOf, type Rules, type Selector } from '../selector.ts';
import { canonicalize, suffixOf, type FloatSuffix } from './floats.ts';

const ONE = { f32: immediate(0x3f800000), f64: immediate(0, 0x3ff00000) };
/** `hwreg(HW_REG_MODE, 4, 2)` and `hwreg(HW_REG_MODE, 6, 2)`: how denormals are treated. */
const DENORMAL_FIELDS = { single: immediate(0x901), other: immediate(0x981) };

function negated(tuple: Tuple): Tuple {
  return tupleOf(tuple.registers, true, tuple.abs);
}

function divide(s: Selector, inst: Instruction): Words {
  const suffix = suffixOf(s, inst);
  const group = suffix === 'f32' ? 'single' : 'other';
  if (isInherited(s, subnormalModes(s.fn.source)[group])) return divideInCallersMode(s, inst, group);
  if (denormalFields(s.fn.source)[group] !== ONLY_RESULTS_KEPT) {
    const [numerator, denominator] = inst.operands().map((operand) => s.words(operand));
    return quotientOf(s, suffix, numerator, denominator, () => keepDenormals(s, group));
  }
  // `v_div_fixup` takes the quotient as an input, so flushing must stay off to the end.
  const [numerator, denominator] = inst.operands().map((operand) => canonicalize(s, operand));
  const restoreMode = keepDenormals(s, group);
  const quotient = quotientOf(s, suffix, numerator, denominator);
  restoreMode();
  return quotient;
}

function isInherited(s: Selector, { input, output }: SubnormalMode): boolean {
  return s.fn.kind === 'function' && (input === 'dynamic' || output === 'dynamic');
}

/** The caller may flush inputs, results or both, so each half of its mode is applied only where it belongs. */
function divideInCallersMode(s: Selector, inst: Instruction, group: keyof SubnormalModes): Words {
  const field = DENORMAL_FIELDS[group];
  const saved = s.op('s_getreg_b32', [field]);
  const alsoKeep = (kept: number): void =>
    void s.instr('s_setreg_b32', [field, s.op('s_or_b32', [saved, immediate(kept)])]);
  alsoKeep(ONLY_RESULTS_KEPT);
  const [numerator, denominator] = inst.operands().map((operand) => canonicalize(s, operand));
  alsoKeep(ONLY_INPUTS_KEPT);
  const quotient = quotientOf(s, suffixOf(s, inst), numerator, denominator, () => {
    alsoKeep(DENORMALS_KEPT);
    return () => alsoKeep(ONLY_INPUTS_KEPT);
  });
  s.instr('s_setreg_b32', [field, saved]);
  return quotient;
}

function quotientOf(
  s: Selector,
  suffix: FloatSuffix,
  numerator: Words,
  denominator: Words,
  stopFlushing?: () => () => void,
): Words {
  if (suffix === 'f16') return [divideHalves(s, numerator[0], denominator[0])];
  // `v_div_scale` wants its first source to be the very register that is one of the others.
  const [n, d] = [s.tuple(numerator, 'vgpr'), s.tuple(denominator, 'vgpr')];
  const fma = (a: Word, b: Word, c: Word): Tuple => s.op(`v_fma_${suffix}`, [a, b, c]);
  const scaledD = s.op(`v_div_scale_${suffix}`, [d, d, n]);
  let reciprocal = s.op(`v_rcp_${suffix}`, [scaledD]);
  const [scaledN, flag] = s.instr(`v_div_scale_${suffix}`, [n, d, n]).defs;

  const restoreMode = stopFlushing?.();
  for (let round = suffix === 'f64' ? 2 : 1; round > 0; round--) {
    reciprocal = fma(fma(negated(scaledD), reciprocal, ONE[suffix]), reciprocal, reciprocal);
  }
  let quotient = s.op(`v_mul_${suffix}`, [scaledN, reciprocal]);
  if (suffix === 'f32') quotient = fma(fma(negated(scaledD), quotient, scaledN), reciprocal, quotient);
  const remainder = fma(negated(scaledD), quotient, scaledN);
  restoreMode?.();

  const isFlagUsable = suffix === 'f32' || !s.subtarget.hasDivScaleBug;
  const wasScaled = isFlagUsable ? flag : scaledOnOneSide(s, [n, scaledN], [d, scaledD]);
  const unscaled = s.op(`v_div_fmas_${suffix}`, [remainder, reciprocal, quotient, wasScaled]);
  return wordsOf(s.op(`v_div_fixup_${suffix}`, [unscaled, d, n]));
}

/** The flag of `v_div_scale_f64` is broken on the first generation, so it is worked out from the exponents. */
function scaledOnOneSide(s: Selector, ...sides: [Tuple, Tuple][]): Word {
  const [a, b] = sides.map(([before, after]) => compareWord(s, 'eq', wordsOf(before)[1], wordsOf(after)[1]));
  return combine(s, 'xor', a, b).mask;
}

/** Stops the flushing of one group of formats, and gives what brings it back. */
function keepDenormals(s: Selector, group: keyof SubnormalModes): () => void {
  const modes = subnormalModes(s.fn.source);
  const mode = modes[group];
  if (isKept(mode)) return () => {};
  const [field, fields] = [DENORMAL_FIELDS[group], denormalFields(s.fn.source)];
  const set = (value: number): void => {
    const both = { ...fields, [group]: value };
    if (s.has('s_denorm_mode') && ![modes.single, modes.other].some((each) => isInherited(s, each)))
      s.instr('s_denorm_mode', [immediate(both.single | (both.other << 2))]);
    else s.instr('s_setreg_imm32_b32', [field, immediate(value)]);
  };
  set(DENORMALS_KEPT);
  return () => set(fields[group]);
}

/** One refinement in f32 leaves an error far too small to change the rounding to f16. */
function divideHalves(s: Selector, numerator: Word, denominator: Word): Word {
  const [n, d] = [numerator, denominator].map((half) => s.op('v_cvt_f32_f16', [half]));
  const reciprocal = s.op('v_rcp_f32', [d]);
  const estimate = s.op('v_mul_f32', [n, reciprocal]);
  const quotient = s.op('v_fma_f32', [s.op('v_fma_f32', [negated(d), estimate, n]), reciprocal, estimate]);
  return s.op('v_div_fixup_f16', [s.op('v_cvt_f16_f32', [quotient]), denominator, numerator]);
}

function scaleForDivision(s: Selector, inst: Instruction): Leaf[] {
  const [numerator, denominator, wantsNumerator] = inputsOf(inst);
  const suffix: FloatSuffix = suffixOf(s, numerator);
  const [n, d] = [numerator, denominator].map((value) => s.tuple(s.words(value), 'vgpr'));
  const [scaled, mask] = s.instr(`v_div_scale_${suffix}`, [isZero(wantsNumerator) ? d : n, d, n]).defs;
  return [wordsOf(scaled), { mask }];
}

export const FLOAT_DIVISION_RULES: Rules = {
  fdiv: elementwise(divide),
  'llvm.amdgcn.div.scale': scaleForDivision,
  'llvm.amdgcn.div.fmas': elementwise((s, inst) => {
    const sources = inputsOf(inst).map((input, at) => (at < 3 ? s.source(s.words(input)) : s.bool(input).mask));
    return wordsOf(s.op(`v_div_fmas_${suffixOf(s, inst)}`, sources));
  }),
};
