/** Floating-point arithmetic that the vector unit does directly. `amdgpu-expand-float` reduces the rest to this. */
import { mustFlush } from '../../../../analysis/flushing.ts';
import type { Block } from '../../../../ir/block.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { isUndefOrPoison, isZero, splatValue } from '../../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { Flag, type FloatPredicate } from '../../../../ir/opcodes.ts';
import { isKept, subnormalModes } from '../../../../ir/subnormal-modes.ts';
import { scalarOf } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { isNaNBits, type FloatFormat } from '../../../../support/float.ts';
import { flushesDenormals } from '../../float-mode.ts';
import { immediate } from '../../mir/operand.ts';
import { ALWAYS, fromScc, NEVER } from '../emit/booleans.ts';
import { and, extend, mergeBits, minOrMax, xor } from '../emit/word-ops.ts';
import { areScalar, wordsOf, type Words } from '../emit/words.ts';
import type { Leaf } from '../leaves.ts';
import { elementwise, inputsOf, type Rule, type Rules, type Selector } from '../selector.ts';

export type FloatSuffix = 'f16' | 'f32' | 'f64';

const SUFFIXES: Partial<Record<string, FloatSuffix>> = { half: 'f16', float: 'f32', double: 'f64' };

// prettier-ignore
const RELATIONS: Partial<Record<FloatPredicate, string>> = {
  oeq: 'eq', ogt: 'gt', oge: 'ge', olt: 'lt', ole: 'le', one: 'lg', ord: 'o',
  uno: 'u', ueq: 'nlg', ugt: 'nle', uge: 'nlt', ult: 'nge', ule: 'ngt', une: 'neq',
};

const PASSES_BITS_ON = /^(phi|select|fneg|freeze|(extract|insert)element|shufflevector|llvm\.(fabs|copysign))$/;
const GIVES_QUIET_RESULT =
  /^(f(add|sub|mul|div|pext|ptrunc)|[su]itofp|llvm\.(fma|fmuladd|m..num|floor|ceil|trunc|rint|ldexp|canonicalize|amdgcn\.(rcp|rsq|sqrt|log|exp2|sin|cos|fract)))$/;
const MAX_QUIET_SEARCH = 16;

export function suffixOf(s: Selector, value: Value): FloatSuffix {
  const type = scalarOf(value.type);
  const format = type.kind === 'float' ? type.format : type.kind;
  return SUFFIXES[format] ?? s.refuse(`Reconverge cannot compile ${format} arithmetic of this kind`);
}

const SCALAR_FORMS: ReadonlyMap<string, string> = new Map([
  ...['add', 'sub', 'mul', 'min', 'max', 'floor', 'ceil', 'trunc', 'rndne', 'cvt_i32', 'cvt_u32'].map(
    (stem) => [`v_${stem}_f32`, `s_${stem}_f32`] as const,
  ),
  ['v_cvt_f32_i32', 's_cvt_f32_i32'],
  ['v_cvt_f32_u32', 's_cvt_f32_u32'],
  ['v_fma_f32', 's_fmac_f32'],
]);

/** Where the scalar unit does floats too, uniform work can stay there. */
function scalarForm(s: Selector, name: string, sources: Words): string | undefined {
  const form = SCALAR_FORMS.get(name);
  return form && s.has(form) && areScalar(...sources) ? form : undefined;
}

/** An instruction whose sources are whole values. */
export function operate(s: Selector, name: string, ...operands: Words[]): Words {
  const sources = operands.map((words) => s.source(words));
  return wordsOf(s.op(scalarForm(s, name, sources) ?? name, sources));
}

/** One instruction on the inputs as they are. `#` in the name stands for the type of the first input. */
export function direct(name: string): Rule {
  return elementwise((s, inst) => {
    const inputs = inputsOf(inst);
    const opcode = name.includes('#') ? name.replace('#', suffixOf(s, inputs[0])) : name;
    return operate(s, opcode, ...inputs.map((input) => s.words(input)));
  });
}

function signBit(bits: number): number {
  return 1 << ((bits - 1) % 32);
}

/** Sign changes are integer operations here. `si-fold-operands` turns them into source modifiers. */
function negate(s: Selector, words: Words, bits: number): Words {
  return words.with(-1, xor(s, words[words.length - 1], immediate(signBit(bits))));
}

function magnitude(s: Selector, inst: Instruction): Words {
  const words = s.words(inst.operand(1));
  return words.with(-1, and(s, words[words.length - 1], immediate(signBit(s.bitsOf(inst)) - 1)));
}

function copySign(s: Selector, inst: Instruction): Words {
  const [words, sign] = inputsOf(inst).map((input) => s.words(input));
  const top = words.length - 1;
  return words.with(top, mergeBits(s, (signBit(s.bitsOf(inst)) - 1) | 0, words[top], sign[top]));
}

/** `v_mad_f32` rounds twice but flushes denormals, so where they are flushed anyway it may stand for any pair. */
function hasExactMad(s: Selector, suffix: FloatSuffix): boolean {
  return suffix === 'f32' && flushesDenormals(s.fn.source) && s.has('v_mad_f32');
}

function multiplyAdd(s: Selector, suffix: FloatSuffix, a: Words, b: Words, c: Words): Words {
  return operate(s, hasExactMad(s, suffix) ? 'v_mad_f32' : `v_fma_${suffix}`, a, b, c);
}

/** More would keep two factors live for long, where one product would do. */
const MOST_SUMS_OF_PRODUCT = 4;

/** Whether every use of a product can become a multiply-add. */
function vanishesIntoSums(s: Selector, product: Instruction): boolean {
  const isExact = hasExactMad(s, suffixOf(s, product));
  let count = 0;
  for (const user of product.users()) {
    const mayFuse = isExact || (product.hasFlag(Flag.contract) && user.hasFlag(Flag.contract));
    const isSum = (user.opcode === 'fadd' || user.opcode === 'fsub') && user.block === product.block;
    if (!isSum || !mayFuse || ++count > MOST_SUMS_OF_PRODUCT) return false;
    if (!product.hasOneUse && user.operands().every((operand) => isOp(operand, 'fmul'))) return false;
  }
  return true;
}

/** The factors in a chain of multiply-adds that starts with a plain product, where another addend could go for free. */
function productsIn(sum: Value, block: Block): Value[][] | undefined {
  const products: Value[][] = [];
  for (
    let link = sum;
    link.kind === 'instruction' && link.hasOneUse && link.block === block;
    link = inputsOf(link)[2]
  ) {
    if (link.opcode === 'fmul' && link.hasFlag(Flag.contract)) return [...products, link.operands()];
    if (intrinsicName(link) !== 'llvm.fmuladd') break;
    products.push(inputsOf(link));
  }
  return undefined;
}

function addOrSubtract(s: Selector, inst: Instruction): Words {
  const [suffix, bits] = [suffixOf(s, inst), s.bitsOf(inst)];
  const [left, right] = inst.operands();
  const signed = (value: Value): Words => (inst.opcode === 'fsub' ? negate(s, s.words(value), bits) : s.words(value));
  const fuses = (value: Value): value is Instruction<'fmul'> => isOp(value, 'fmul') && vanishesIntoSums(s, value);

  if (fuses(left)) return multiplyAdd(s, suffix, s.words(left.operand(0)), s.words(left.operand(1)), signed(right));
  if (fuses(right)) return multiplyAdd(s, suffix, signed(right.operand(0)), s.words(right.operand(1)), s.words(left));
  const mayReassociate = inst.hasFlag(Flag.reassoc) && inst.hasFlag(Flag.contract);
  for (const sum of !mayReassociate ? [] : inst.opcode === 'fadd' ? [left, right] : [left]) {
    const addProduct = (total: Words, [a, b]: Value[]): Words => multiplyAdd(s, suffix, s.words(a), s.words(b), total);
    const products = productsIn(sum, inst.block);
    if (products) return products.reduceRight(addProduct, signed(sum === left ? right : left));
  }
  if (inst.opcode === 'fsub' && suffix !== 'f64') return operate(s, `v_sub_${suffix}`, s.words(left), s.words(right));
  return operate(s, `v_add_${suffix}`, s.words(left), signed(right));
}

function compareFloats(s: Selector, inst: Instruction): Leaf {
  const predicate = isOp(inst, 'fcmp') ? inst.data.predicate : 'false';
  if (predicate === 'true' || predicate === 'false') return predicate === 'true' ? ALWAYS : NEVER;
  return compareFloatValues(s, predicate, inst.operand(0), inst.operand(1));
}

export function compareFloatValues(s: Selector, predicate: FloatPredicate, a: Value, b: Value): Leaf {
  const sources = [a, b].map((value) => s.source(s.words(value)));
  const test = `cmp_${RELATIONS[predicate]}_${suffixOf(s, a)}`;
  if (s.has(`s_${test}`) && areScalar(...sources)) return fromScc(s, [[`s_${test}`, ...sources]]);
  return { mask: s.op(`v_${test}`, sources) };
}

function testClass(s: Selector, inst: Instruction): Leaf {
  const [value, classes] = inputsOf(inst);
  return { mask: s.op(`v_cmp_class_${suffixOf(s, value)}`, [s.source(s.words(value)), s.word(classes)]) };
}

function scale(s: Selector, inst: Instruction): Words {
  const [value, exponent] = inputsOf(inst);
  const [suffix, bits] = [suffixOf(s, inst), s.bitsOf(exponent)];
  if (bits > 32) s.refuse('Reconverge cannot compile an exponent of more than 32 bits');
  let power = extend(s, s.word(exponent), bits, true);
  if (suffix === 'f16' && !s.fitsSigned(power, 16)) {
    power = minOrMax(s, 'min', minOrMax(s, 'max', power, immediate(-0x8000), true), immediate(0x7fff), true);
  }
  return operate(s, `v_ldexp_${suffix}`, s.words(value), [power]);
}

function exponentOf(s: Selector, inst: Instruction): Words {
  const suffix = suffixOf(s, inst.operand(1));
  const [exponent] = operate(s, `v_frexp_exp_${suffix === 'f16' ? 'i16' : 'i32'}_${suffix}`, s.words(inst.operand(1)));
  return [extend(s, exponent, suffix === 'f16' && s.bitsOf(inst) > 16 ? 16 : 32, true)];
}

/** Quiets a signalling NaN and, in that mode, flushes a denormal. Before gfx9 `v_max` does not flush. */
export function canonicalize(s: Selector, value: Value): Words {
  const [suffix, words] = [suffixOf(s, value), s.words(value)];
  if (suffix === 'f32') return operate(s, 'v_mul_f32', [immediate(0x3f800000)], words);
  return suffix === 'f64' && s.subtarget.extremesKeepDenormals && !isKept(subnormalModes(s.fn.source).other)
    ? operate(s, 'v_mul_f64', [immediate(0), immediate(0x3ff00000)], words)
    : operate(s, `v_max_${suffix}`, words, words);
}

/** Arithmetic never gives a signalling NaN. What only passes bits along is looked through, a short way. */
function isKnownQuiet(value: Value): boolean {
  const sources = new Set([value]);
  for (const source of sources) {
    if (isUndefOrPoison(source) || isZero(source)) continue;
    const constant = splatValue(source);
    if (constant?.kind === 'float' && !isNaNBits(constant.type.format as FloatFormat, constant.bits)) continue;
    if (source.kind !== 'instruction' || sources.size > MAX_QUIET_SEARCH) return false;
    const name = intrinsicName(source) ?? source.opcode;
    if (PASSES_BITS_ON.test(name))
      for (const input of inputsOf(source).filter(({ type }) => scalarOf(type).kind === 'float')) sources.add(input);
    else if (!GIVES_QUIET_RESULT.test(name)) return false;
  }
  return true;
}

/** Outside graphics stages the hardware lets a signalling NaN win a minimum or maximum, so one is made quiet first. */
export function mayBeSignalling(s: Selector, user: Instruction, input: Value): boolean {
  return s.subtarget.hasIeeeMode && s.fn.kind !== 'shader' && !user.hasFlag(Flag.nnan) && !isKnownQuiet(input);
}

function extreme(which: 'min' | 'max'): Rule {
  return elementwise((s, inst) => {
    const flushesFirst = s.subtarget.extremesKeepDenormals && mustFlush(inst);
    const sources = inputsOf(inst).map((input) =>
      flushesFirst || mayBeSignalling(s, inst, input) ? canonicalize(s, input) : s.words(input),
    );
    return operate(s, `v_${which}_${suffixOf(s, inst)}`, ...sources);
  });
}

const UNARY_OPERATIONS = ['rcp', 'rsq', 'sqrt', 'log', 'sin', 'cos', 'fract'];

export const FLOAT_RULES: Rules = {
  fadd: elementwise(addOrSubtract),
  fsub: elementwise(addOrSubtract),
  fmul: direct('v_mul_#'),
  fneg: elementwise((s, inst) => negate(s, s.words(inst.operand(0)), s.bitsOf(inst))),
  fcmp: elementwise(compareFloats),
  'llvm.fabs': elementwise(magnitude),
  'llvm.copysign': elementwise(copySign),
  'llvm.fma': direct('v_fma_#'),
  'llvm.fmuladd': elementwise((s, inst) => {
    const [a, b, c] = inputsOf(inst).map((input) => s.words(input));
    return multiplyAdd(s, suffixOf(s, inst), a, b, c);
  }),
  'llvm.minnum': extreme('min'),
  'llvm.maxnum': extreme('max'),
  'llvm.floor': direct('v_floor_#'),
  'llvm.ceil': direct('v_ceil_#'),
  'llvm.trunc': direct('v_trunc_#'),
  'llvm.rint': direct('v_rndne_#'),
  'llvm.nearbyint': direct('v_rndne_#'),
  'llvm.roundeven': direct('v_rndne_#'),
  'llvm.canonicalize': elementwise((s, inst) => canonicalize(s, inst.operand(1))),
  'llvm.ldexp': elementwise(scale),
  'llvm.is.fpclass': elementwise(testClass),
  'llvm.amdgcn.ldexp': elementwise(scale),
  'llvm.amdgcn.class': elementwise(testClass),
  'llvm.amdgcn.frexp.exp': elementwise(exponentOf),
  'llvm.amdgcn.frexp.mant': direct('v_frexp_mant_#'),
  'llvm.amdgcn.exp2': direct('v_exp_#'),
  'llvm.amdgcn.fmed3': direct('v_med3_#'),
  'llvm.amdgcn.fmad.ftz': direct('v_mad_#'),
  'llvm.amdgcn.fmul.legacy': direct('v_mul_legacy_f32'),
  'llvm.amdgcn.div.fixup': direct('v_div_fixup_#'),
  'llvm.amdgcn.trig.preop': direct('v_trig_preop_#'),
  ...Object.fromEntries(UNARY_OPERATIONS.map((name) => [`llvm.amdgcn.${name}`, direct(`v_${name}_#`)])),
  ...Object.fromEntries(
    ['id', 'sc', 'tc', 'ma'].map((part) => [`llvm.amdgcn.cube${part}`, direct(`v_cube${part}_f32`)]),
  ),
};
