// Functions of each component. Where Direct3D has no operation, the formula is the one that DXC's results show.

import { FALSE } from '../../../ir/constants.ts';
import { F32, I1, I32, scalarBits, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { MathBuiltin } from '../../tree/builtins.ts';
import { isFloat, isSigned } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import { numberIn, type Emitter } from '../emitter.ts';
import { numeric } from '../places/parts.ts';
import { ceiling, floor, fractionOf, inverseRoot, isDouble, roundedToEven, squareRoot, truncated } from './floats.ts';
import { intrinsic, type Lowering, type Lowerings, type Site } from './site.ts';

/** NaN for a negative base, except that a square is a product. */
export function power(out: Emitter, base: Value, exponent: Value): Value {
  if (exponent === numberIn(exponent.type, 2)) return out.binary('fmul', base, base, 'pow');
  return out.apply('exp2', out.binary('fmul', out.apply('log2', base), exponent));
}

/** Keeps the sign of the quotient. */
function remainder({ out }: Site, x: Value, y: Value): Value {
  const quotient = out.binary('fdiv', x, y);
  const fraction = out.apply('dx.frac', out.apply('fabs', quotient));
  const isPositive = out.fcmp('oge', quotient, out.negate(quotient));
  return out.binary('fmul', out.select(isPositive, fraction, out.negate(fraction)), y, 'fmod');
}

function smoothStep({ out }: Site, low: Value, high: Value, x: Value): Value {
  const t = out.apply('dx.saturate', out.binary('fdiv', out.binary('fsub', x, low), out.binary('fsub', high, low)));
  const rest = out.binary('fsub', numberIn(t.type, 3), out.binary('fmul', t, 2));
  return out.binary('fmul', t, out.binary('fmul', t, rest), 'smoothstep');
}

const EXPONENT_MASK = 0x7f80_0000;
const MANTISSA_BITS = 23;
/** The exponent field of 0.5. */
const HALF_EXPONENT = 0x3f00_0000;

/** A part of a float that is 0 for zero. The sign is lost, as in DXC. */
function floatPart(part: (out: Emitter, bits: Value) => Value): Lowering {
  return ({ out, scalar }, x) => {
    const wide = convert(out, x, scalar, 'f32');
    const value = part(out, out.cast('bitcast', wide, withScalar(x.type, I32)));
    return convert(out, out.select(out.fcmp('une', wide, 0), value, numberIn(value.type, 0)), 'f32', scalar);
  };
}

/** The masks of `llvm.is.fpclass`. */
const CLASSES = { nan: 0x3, infinite: 0x204, finite: 0x1f8, normal: 0x108 } as const;

/** Direct3D's own tests stay true of values that fast-math flags promise to be finite. */
function classTest(name: string, ...mask: number[]): Lowering {
  return ({ out }, x) =>
    out.call(name, withScalar(x.type, I1), [x, ...mask.map((bits) => numberIn(I32, bits))], [x.type]);
}

function ownTest(name: string, mask: number): Lowering {
  return (site, x) => (isDouble(x) ? classTest('is.fpclass', mask) : classTest(name))(site, x);
}

/** Calls an intrinsic that counts in an `i32`. */
function counting({ out }: Site, name: string, x: Value): Value {
  return out.call(name, withScalar(x.type, I32), [x], [x.type]);
}

function fromCount({ out, type }: Site, count: Value): Value {
  return convert(out, count, 'i32', numeric(type).scalar);
}

/** Direct3D counts from the top bit, and HLSL from the bottom. Both give -1 for none. */
function firstBitHigh(site: Site, x: Value): Value {
  const { out, scalar } = site;
  const fromTop = counting(site, isSigned(scalar) ? 'dx.firstbitshigh' : 'dx.firstbituhigh', x);
  const fromBottom = out.binary('sub', numberIn(fromTop.type, scalarBits(x.type) - 1), fromTop);
  return fromCount(site, out.select(out.icmp('eq', fromTop, -1), fromTop, fromBottom));
}

function sign(site: Site, x: Value): Value {
  const { out, scalar, type } = site;
  if (isFloat(scalar) || isSigned(scalar)) return fromCount(site, counting(site, 'dx.sign', x));
  return convert(out, convert(out, x, scalar, 'bool'), 'bool', numeric(type).scalar);
}

function abs({ out, scalar }: Site, x: Value): Value {
  if (isFloat(scalar)) return out.apply('fabs', x);
  return isSigned(scalar) ? out.apply('abs', x, FALSE) : x;
}

export const MATH: Lowerings<MathBuiltin> = {
  abs,
  min: intrinsic('minnum', 'smin', 'umin'),
  max: intrinsic('maxnum', 'smax', 'umax'),
  clamp: intrinsic('dx.nclamp', 'dx.sclamp', 'dx.uclamp'),
  saturate: intrinsic('dx.saturate'),
  floor: ({ out }, x) => floor(out, x),
  ceil: ({ out }, x) => ceiling(out, x),
  round: ({ out }, x) => roundedToEven(out, x),
  trunc: ({ out }, x) => truncated(out, x),
  frac: ({ out }, x) => fractionOf(out, x),
  fmod: remainder,
  sqrt: ({ out }, x) => squareRoot(out, x),
  rsqrt: ({ out }, x) => inverseRoot(out, x),
  rcp: ({ out }, x) => out.binary('fdiv', numberIn(x.type, 1), x, 'rcp'),
  exp: intrinsic('exp'),
  exp2: intrinsic('exp2'),
  log: intrinsic('log'),
  log2: intrinsic('log2'),
  log10: intrinsic('log10'),
  pow: ({ out }, base, exponent) => power(out, base, exponent),
  ldexp: ({ out }, x, exponent) => out.binary('fmul', out.apply('exp2', exponent), x, 'ldexp'),
  sin: intrinsic('sin'),
  cos: intrinsic('cos'),
  tan: intrinsic('tan'),
  asin: intrinsic('asin'),
  acos: intrinsic('acos'),
  atan: intrinsic('atan'),
  atan2: intrinsic('atan2'),
  sinh: intrinsic('sinh'),
  cosh: intrinsic('cosh'),
  tanh: intrinsic('tanh'),
  degrees: intrinsic('dx.degrees'),
  radians: intrinsic('dx.radians'),
  mad: intrinsic('fmuladd', 'dx.imad', 'dx.umad'),
  // Direct3D fuses only doubles for certain.
  fma: ({ out }, a, b, c) => out.apply(isDouble(a) ? 'fma' : 'fmuladd', a, b, c),
  lerp: intrinsic('dx.lerp'),
  step: intrinsic('dx.step'),
  smoothstep: smoothStep,
  frexpMantissa: floatPart((out, bits) => {
    const mantissa = out.binary('or', out.binary('and', bits, 2 ** MANTISSA_BITS - 1), HALF_EXPONENT);
    return out.cast('bitcast', mantissa, withScalar(bits.type, F32));
  }),
  frexpExponent: floatPart((out, bits) => {
    const field = out.binary('sub', out.binary('and', bits, EXPONENT_MASK), HALF_EXPONENT);
    return convert(out, out.binary('ashr', field, MANTISSA_BITS), 'i32', 'f32');
  }),
  reverseBits: intrinsic('bitreverse'),
  sign,
  isNan: ownTest('dx.isnan', CLASSES.nan),
  isInf: ownTest('dx.isinf', CLASSES.infinite),
  isFinite: classTest('is.fpclass', CLASSES.finite),
  isNormal: classTest('is.fpclass', CLASSES.normal),
  countBits: ({ out, type, scalar }, x) => convert(out, out.apply('ctpop', x), scalar, numeric(type).scalar),
  firstBitLow: (site, x) => fromCount(site, counting(site, 'dx.firstbitlow', x)),
  firstBitHigh,
  select: ({ out }, condition, ifTrue, ifFalse) => out.select(condition, ifTrue, ifFalse, 'select'),
};
