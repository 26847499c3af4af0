/**
 * Rewrites the float operations that have no instruction, and does 16-bit arithmetic in f32 where the target cannot.
 * Upstream spreads this over `amdgpu-codegenprepare`, `expand-fp` and its legalizer.
 */
import { splatValue } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag, type BinaryOpcode, type CastOpcode, type FloatPredicate } from '../../../../ir/opcodes.ts';
import { isKept, subnormalModes } from '../../../../ir/subnormal-modes.ts';
import { F16, F32, F64, I16, memberType, scalarOf, type Type } from '../../../../ir/types.ts';
import type { FunctionPass } from '../../../../pass/pass.ts';
import { floatToNumber, type FloatFormat } from '../../../../support/float.ts';
import { flushesDenormals } from '../../float-mode.ts';
import { hasOpcode } from '../../isa/opcodes.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { inputsOf } from '../../isel/selector.ts';
import { conversionRecipe, isBfloat } from './conversions.ts';
import { expandingPass, refuse, repeatOn, type Recipe } from './expander.ts';
import * as math from './math.ts';
import { flushToPositiveZero } from './positive-zero.ts';
import { SHADER_MATH } from './shader-math.ts';

const expansion = expandingPass(
  {
    name: 'amdgpu-expand-float',
    summary: 'Rewrite float functions and conversions in terms of what the hardware has',
    explanation:
      'The hardware offers quick approximations of the reciprocal, square root, base-2 logarithm and exponential, ' +
      'sine and cosine. Everything else is built from those, with extra steps unless fast-math flags allow an ' +
      'approximate result. Conversions of 64-bit integers are done a half at a time.',
  },
  findRecipe,
);

export const expandFloat: FunctionPass = {
  ...expansion,
  run(fn, context): void {
    flushToPositiveZero(fn);
    expansion.run(fn, context);
  },
};

const CONSTRAINED = 'experimental.constrained.';
const CONVERSIONS = /^(fpext|fptrunc|[su]itofp|fpto[su]i(\.sat)?)$/;
/** What has an f16 instruction, on the targets that have any. */
const HALF_INSTRUCTIONS =
  /^(f(add|sub|mul|div|cmp|ma|muladd)|(min|max)num|floor|ceil|trunc|rint|nearbyint|roundeven|canonicalize|ldexp)$/;
const HALF_FUNCTIONS = /^(frem|sqrt|sin|cos|tan|(exp|log)(2|10)?|powi?|round|(min|max)imum(num)?)$/;
const BASES: Partial<Record<string, number>> = { log: Math.E, exp: Math.E, log10: 10, exp10: 10 };

function findRecipe(name: string, inst: Instruction, subtarget: Subtarget): Recipe | undefined {
  if (name.startsWith('dx.')) return SHADER_MATH.get(name);
  if (CONVERSIONS.test(name)) return conversionRecipe(name, inst);
  if (name.startsWith(CONSTRAINED)) return unconstrained(name.slice(CONSTRAINED.length), inst);
  if (name === 'convert.from.fp16') return (x) => x.cast('bitcast', F16).cast('fpext', inst.type);
  if (name === 'convert.to.fp16') return (x) => x.cast('fptrunc', F16).cast('bitcast', I16);
  const first = inst.opcode === 'call' || name.startsWith('f') ? inputsOf(inst).at(0) : undefined;
  const type = first && scalarOf(first.type);
  if (type?.kind !== 'float') return undefined;
  if (type.bits > 64) refuse(inst, `Reconverge cannot compile ${type.format} arithmetic`);

  const lacksType = isBfloat(type) || (type === F16 && !subtarget.has16BitInstructions);
  if (type.bits === 16 && HALF_FUNCTIONS.test(name)) return promoted(F32);
  // Rounding twice is harmless when the wider type has over twice the precision, except for a fused operation.
  if (lacksType && HALF_INSTRUCTIONS.test(name)) return promoted(name === 'fma' ? F64 : F32);
  if (lacksType && name === 'is.fpclass') return classOfBits;
  return name === 'fdiv' ? divisionRecipe(inst, type, subtarget) : functionRecipe(name, inst, type, subtarget);
}

/** Nothing here changes the rounding mode or traps, so a constrained operation is the plain one. */
function unconstrained(name: string, inst: Instruction): Recipe | undefined {
  const modes = inputsOf(inst).flatMap((input) =>
    input.kind === 'metadata' && input.metadata.kind === 'string' ? [input.metadata.text] : [],
  );
  if (modes.some((mode) => /^round\.(?!dynamic|tonearest$)/.test(mode)))
    refuse(inst, 'Reconverge compiles only rounding to nearest');
  if (/^fcmps?$/.test(name)) return (a, b) => a.fcmp(modes[0] as FloatPredicate, b);
  if (CONVERSIONS.test(name)) return (x) => x.cast(name as CastOpcode, inst.type);
  if (/^f(add|sub|mul|div|rem)$/.test(name)) return (a, b) => a.apply(name as BinaryOpcode, b);
  if (name === 'ldexp') return (x, exponent) => x.intrinsic(name, [x.type, exponent.type], x.type, exponent);
  if (inst.type !== inst.operand(1).type) return undefined;
  return (x, ...others) => x.call(name, ...others.filter(({ value }) => value.kind !== 'metadata'));
}

function promoted(wider: Type): Recipe {
  return (...inputs) => {
    const [{ site, type }] = inputs;
    const widened = inputs.map((input) => (input.type === type ? input.cast('fpext', wider) : input));
    return site.inst.type === type
      ? repeatOn(site, widened, wider).cast('fptrunc', type)
      : repeatOn(site, widened, site.inst.type);
  };
}

/** Each class but the NaNs is a range of magnitudes on one side of zero. */
function classOfBits(x: Term, classes: Term): Term {
  const fractionBits = x.type === F16 ? 10 : 7;
  const [leastNormal, infinity] = [1 << fractionBits, 0x8000 - (1 << fractionBits)];
  const magnitude = x.asInteger().and(0x7fff);
  const reaches = (bound: number): Term => magnitude.icmp('uge', bound).resize(32);
  const size = reaches(1).add(reaches(leastNormal)).add(reaches(infinity));
  const ordinary = x.asInteger().icmp('slt', 0).choose(size.like(5).sub(size), size.add(6));
  const bit = magnitude.icmp('ugt', infinity).choose(reaches(infinity + leastNormal / 2), ordinary);
  return classes.lshr(bit).resize(1);
}

function demandsOf(inst: Instruction): math.Demands {
  const accuracy = inst.attachment('fpmath')?.operands[0];
  const ulps =
    accuracy?.kind === 'value' && accuracy.value.kind === 'float' ? floatToNumber('float', accuracy.value.bits) : 0;
  const isApproximate = inst.hasFlag(Flag.afn);
  return {
    isApproximate,
    ulps,
    keepsDenormals: !flushesDenormals(inst.function),
    neverFlushes: isKept(subnormalModes(inst.function).single),
  };
}

function divisionRecipe(inst: Instruction, type: Type, subtarget: Subtarget): Recipe | undefined {
  const constant = splatValue(inst.operand(1));
  if (constant?.kind === 'float') {
    const divisor = floatToNumber(constant.type.format as FloatFormat, constant.bits);
    const exponent = Math.log2(Math.abs(divisor));
    const isModerate = Math.abs(exponent) <= (type === F16 ? 14 : 126);
    const isExact = 2 ** Math.round(exponent) === Math.abs(divisor);
    if (isModerate && (isExact || inst.hasFlag(Flag.arcp))) return (n) => n.mul(1 / divisor);
  }
  const demands = demandsOf(inst);
  const isLoose = type === F32 && demands.ulps >= 2.5 && (!subtarget.hasFrexpBug || !demands.keepsDenormals);
  return demands.isApproximate || isLoose ? (n, d) => math.approximateQuotient(n, d, demands) : undefined;
}

function functionRecipe(name: string, inst: Instruction, type: Type, subtarget: Subtarget): Recipe | undefined {
  const lacksRounding = type === F64 && !hasOpcode('v_floor_f64', subtarget);
  switch (name) {
    case 'frem':
      return math.remainder;
    case 'sqrt':
      return (x) => math.squareRoot(x, demandsOf(inst));
    case 'round':
      return math.round;
    case 'floor':
    case 'ceil':
    case 'trunc':
      return lacksRounding ? (x) => math.roundDouble(name, x) : undefined;
    case 'rint':
    case 'nearbyint':
    case 'roundeven':
      return lacksRounding ? math.roundDoubleToEven : undefined;
    case 'lrint':
    case 'llrint':
    case 'lround':
    case 'llround':
      return (x) => x.call(name.replace(/^l+/, '')).cast('fptosi', inst.type);
    case 'minimum':
    case 'maximum':
      return (a, b) => a.fcmp('ord', b).choose(a.call(`${name.slice(0, 3)}num`, b), NaN);
    case 'minimumnum':
    case 'maximumnum':
      return (a, b) => a.call(`${name.slice(0, 3)}num`, b);
    case 'frexp':
      return (x) => math.splitExponent(x, scalarOf(memberType(inst.type, 1) ?? type));
    case 'amdgcn.rsq.clamp':
      return (x) => x.call('amdgcn.rsq').call('minnum', largestFinite(type)).call('maxnum', -largestFinite(type));
    case 'powi':
      return math.integerPower;
    case 'modf':
      return math.splitFraction;
    case 'sincos':
      return (x) => [x.call('sin'), x.call('cos')];
    case 'amdgcn.fdiv.fast':
      return (n, d) => math.approximateQuotient(n, d, { ...demandsOf(inst), keepsDenormals: false });
    default:
      return type === F32 ? transcendentalRecipe(name, inst, subtarget) : undefined;
  }
}

function largestFinite(type: Type): number {
  return type === F64 ? Number.MAX_VALUE : type === F32 ? 2 ** 128 - 2 ** 104 : 65504;
}

function transcendentalRecipe(name: string, inst: Instruction, subtarget: Subtarget): Recipe | undefined {
  const base = BASES[name];
  if (base) return (x) => (name.startsWith('log') ? math.logarithm : math.exponential)(x, base, demandsOf(inst));
  if (name === 'log2' || name === 'exp2') return (x) => (name === 'log2' ? math.log2 : math.exp2)(x, demandsOf(inst));
  if (name === 'sin' || name === 'cos') return (x) => math.trigonometric(name, x, subtarget.limitsAngles);
  if (name === 'tan') return (x) => x.call('sin').apply('fdiv', x.call('cos'));
  return name === 'pow' ? (x, y) => math.power(x, y, demandsOf(inst)) : undefined;
}
