/** Floating-point instructions and intrinsics, rounded to nearest. Flushing of subnormals is put around these rules. */
import {
  frexp,
  fusedMultiplyAdd,
  integerToNumber,
  ldexp,
  maximumNumber,
  minimumNumber,
  power,
} from '../../support/float-arithmetic.ts';
import {
  FLOAT_LAYOUTS,
  convertFloat,
  floatClass,
  floatToNumber,
  isNaNBits,
  isNegative,
  numberToFloat,
  roundTo,
  roundToIntegral,
  type FloatFormat,
  type RoundingMode,
} from '../../support/float.ts';
import {
  fitsSigned,
  fitsUnsigned,
  saturateSigned,
  saturateUnsigned,
  signBit,
  toSigned,
  wrap,
} from '../../support/integer.ts';
import { FLOAT_PREDICATES, Flag, type FloatPredicate } from '../opcodes.ts';
import { POISON, Undef, fromBoolean, type Datum } from './datum.ts';
import {
  formatOf,
  numeric,
  operandWidth,
  resultWidth,
  type Operation,
  type RuleMaker,
  type RuleTable,
} from './rule.ts';

/** A rule that is told the format of the first operand. */
export function formatted(rule: (format: FloatFormat, a: bigint, b: bigint, operation: Operation) => Datum): RuleMaker {
  return (operation) => {
    const format = formatOf(operation.operandTypes[0]);
    return (a, b) => rule(format, a, b, operation);
  };
}

function quieted(format: FloatFormat, bits: bigint): bigint {
  return isNaNBits(format, bits) ? bits | FLOAT_LAYOUTS[format].quietBit : bits;
}

/** A NaN operand is passed on with its payload, as LLVM's folder and the hardware both do. */
function arithmetic(compute: (a: number, b: number) => number): RuleMaker {
  return formatted((format, a, b) => {
    const [x, y] = [floatToNumber(format, a), floatToNumber(format, b)];
    if (Number.isNaN(x) || Number.isNaN(y)) return quieted(format, Number.isNaN(x) ? a : b);
    return numberToFloat(format, compute(x, y));
  });
}

function compareFloats(predicate: FloatPredicate, a: number, b: number): boolean {
  const outcome = a === b ? 1 : a > b ? 2 : a < b ? 4 : 8;
  return (FLOAT_PREDICATES.indexOf(predicate) & outcome) !== 0;
}

const changeFormat = formatted((from, a, _, { type }) => {
  const to = formatOf(type);
  return quieted(to, convertFloat(from, to, a));
});

function toInteger(fits: (width: number, value: bigint) => boolean): RuleMaker {
  return formatted((format, a, _, operation) => {
    const value = Math.trunc(floatToNumber(format, a));
    const width = resultWidth(operation);
    return Number.isFinite(value) && fits(width, BigInt(value)) ? wrap(width, BigInt(value)) : POISON;
  });
}

function toSaturatedInteger(saturate: (width: number, value: bigint) => bigint): RuleMaker {
  return formatted((format, a, _, operation) => {
    const value = Math.trunc(floatToNumber(format, a));
    const width = resultWidth(operation);
    if (Number.isNaN(value)) return 0n;
    return saturate(width, Number.isFinite(value) ? BigInt(value) : BigInt(Math.sign(value)) << BigInt(width));
  });
}

/** `lround` and its kin, whose result is arbitrary when it does not fit. */
function toRoundedInteger(mode: RoundingMode): RuleMaker {
  return formatted((format, a, _, operation) => {
    const value = roundToIntegral(floatToNumber(format, a), mode);
    const width = resultWidth(operation);
    const fits = Number.isFinite(value) && fitsSigned(width, BigInt(value));
    return fits ? wrap(width, BigInt(value)) : new Undef(0n, wrap(width, -1n));
  });
}

function fromInteger(signed: boolean): RuleMaker {
  return (operation) => {
    const [width, format] = [operandWidth(operation), formatOf(operation.type)];
    return (a) => {
      if (operation.flags & Flag.nneg && a >= signBit(width)) return POISON;
      return numberToFloat(format, integerToNumber(format, signed ? toSigned(width, a) : a));
    };
  };
}

/** A function of a float and a signed integer. */
function withExponent(compute: (format: FloatFormat, value: number, exponent: number) => number): RuleMaker {
  return formatted((format, a, b, operation) => {
    const exponent = Number(toSigned(operandWidth(operation, 1), b));
    return numberToFloat(format, compute(format, floatToNumber(format, a), exponent));
  });
}

function pairOf(compute: (value: number) => [number, number]): RuleMaker {
  return formatted((format, a) => compute(floatToNumber(format, a)).map((part) => numberToFloat(format, part)));
}

function rounding(mode: RoundingMode): RuleMaker {
  return numeric((a) => roundToIntegral(a, mode));
}

export const FLOAT_INSTRUCTIONS: RuleTable = {
  fneg: formatted((format, a) => a ^ FLOAT_LAYOUTS[format].signMask),
  fadd: arithmetic((a, b) => a + b),
  fsub: arithmetic((a, b) => a - b),
  fmul: arithmetic((a, b) => a * b),
  fdiv: arithmetic((a, b) => a / b),
  frem: arithmetic((a, b) => a % b),
  fcmp: formatted((format, a, b, { predicate }) =>
    fromBoolean(compareFloats(predicate as FloatPredicate, floatToNumber(format, a), floatToNumber(format, b))),
  ),
  fptrunc: changeFormat,
  fpext: changeFormat,
  fptoui: toInteger(fitsUnsigned),
  fptosi: toInteger(fitsSigned),
  uitofp: fromInteger(false),
  sitofp: fromInteger(true),
};

/** Functions that no specification rounds correctly, so that two right implementations may differ a little. */
export const APPROXIMATE_INTRINSICS: RuleTable = {
  'llvm.sin': numeric(Math.sin),
  'llvm.cos': numeric(Math.cos),
  'llvm.tan': numeric(Math.tan),
  'llvm.asin': numeric(Math.asin),
  'llvm.acos': numeric(Math.acos),
  'llvm.atan': numeric(Math.atan),
  'llvm.atan2': numeric(Math.atan2),
  'llvm.sinh': numeric(Math.sinh),
  'llvm.cosh': numeric(Math.cosh),
  'llvm.tanh': numeric(Math.tanh),
  'llvm.sincos': pairOf((a) => [Math.sin(a), Math.cos(a)]),
  'llvm.sincospi': pairOf((a) => [Math.sin((a % 2) * Math.PI), Math.cos((a % 2) * Math.PI)]),
  'llvm.exp': numeric(Math.exp),
  'llvm.exp2': numeric((a) => 2 ** a),
  'llvm.exp10': numeric((a) => 10 ** a),
  'llvm.log': numeric(Math.log),
  'llvm.log2': numeric(Math.log2),
  'llvm.log10': numeric(Math.log10),
  'llvm.pow': numeric(power),
  'llvm.powi': withExponent((_, value, exponent) => power(value, exponent)),
  'llvm.fmuladd': numeric((a, b, c, format) => fusedMultiplyAdd(format, a, b, c)),
};

export const FLOAT_INTRINSICS: RuleTable = {
  ...APPROXIMATE_INTRINSICS,
  'llvm.sqrt': numeric(Math.sqrt),
  'llvm.fma': numeric((a, b, c, format) => fusedMultiplyAdd(format, a, b, c)),
  'llvm.fabs': formatted((format, a) => a & ~FLOAT_LAYOUTS[format].signMask),
  'llvm.copysign': formatted((format, a, b) => a ^ ((a ^ b) & FLOAT_LAYOUTS[format].signMask)),
  'llvm.canonicalize': formatted(quieted),
  'llvm.minnum': numeric(minimumNumber),
  'llvm.maxnum': numeric(maximumNumber),
  'llvm.minimumnum': numeric(minimumNumber),
  'llvm.maximumnum': numeric(maximumNumber),
  'llvm.minimum': arithmetic(Math.min),
  'llvm.maximum': arithmetic(Math.max),
  'llvm.floor': rounding('downward'),
  'llvm.ceil': rounding('upward'),
  'llvm.trunc': rounding('toward-zero'),
  'llvm.rint': rounding('nearest-even'),
  'llvm.nearbyint': rounding('nearest-even'),
  'llvm.roundeven': rounding('nearest-even'),
  'llvm.round': rounding('nearest-away'),
  'llvm.lrint': toRoundedInteger('nearest-even'),
  'llvm.llrint': toRoundedInteger('nearest-even'),
  'llvm.lround': toRoundedInteger('nearest-away'),
  'llvm.llround': toRoundedInteger('nearest-away'),
  'llvm.fptoui.sat': toSaturatedInteger(saturateUnsigned),
  'llvm.fptosi.sat': toSaturatedInteger(saturateSigned),
  'llvm.ldexp': withExponent(ldexp),
  'llvm.frexp': formatted((format, a, _, operation) => {
    const { fraction, exponent } = frexp(floatToNumber(format, a));
    const type = operation.type.kind === 'struct' ? operation.type.fields[1] : operation.type;
    return [numberToFloat(format, fraction), wrap(resultWidth({ ...operation, type }), BigInt(exponent))];
  }),
  'llvm.modf': pairOf((a) => [Math.abs(a) === Infinity ? (isNegative(a) ? -0 : 0) : a % 1, Math.trunc(a)]),
  'llvm.is.fpclass': formatted((format, a, classes) => fromBoolean((floatClass(format, a) & Number(classes)) !== 0)),
  'llvm.convert.to.fp16': formatted((format, a) => convertFloat(format, 'half', a)),
  'llvm.convert.from.fp16': (operation) => (a) => convertFloat('half', formatOf(operation.type), a),
};

/** `llvm.fptrunc.round`, whose mode is a metadata operand. */
export function truncateRounding(mode: RoundingMode): RuleMaker {
  return formatted((from, a, _, { type }) =>
    numberToFloat(formatOf(type), roundTo(formatOf(type), floatToNumber(from, a), mode)),
  );
}
