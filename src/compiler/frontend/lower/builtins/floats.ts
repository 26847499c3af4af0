// Floats by their bits, and what Direct3D has for every float but a double.

import { F32, F64, I32, intType, scalarBits, scalarOf, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { numberIn, type Emitter } from '../emitter.ts';

export function isDouble({ type }: Value): boolean {
  return scalarOf(type) === F64;
}

function formatOf(x: Value): { fraction: number; bias: number } {
  return isDouble(x) ? { fraction: 52, bias: 1023 } : { fraction: 23, bias: 127 };
}

export function asBits(out: Emitter, x: Value): Value {
  return out.cast('bitcast', x, withScalar(x.type, intType(scalarBits(x.type))));
}

/** Scales any subnormal double into the normal range. Subnormal floats may be flushed. */
const SUBNORMAL_SHIFT = 54;

/** A float or double as a significand from 0.5 up to 1 and an `i32` exponent. Both are zero for zero. */
export function splitFloat(out: Emitter, x: Value): { significand: Value; exponent: Value } {
  const { fraction, bias } = formatOf(x);
  const isTiny = isDouble(x) && out.fcmp('olt', out.apply('fabs', x), 2 ** (1 - bias));
  const bits = asBits(out, isTiny ? out.select(isTiny, out.binary('fmul', x, 2 ** SUBNORMAL_SHIFT), x) : x);
  const wideField = out.binary('and', out.binary('lshr', bits, fraction), 2 * bias + 1);
  const field = out.cast('trunc', wideField, withScalar(x.type, I32));
  const inField = (value: number): bigint => BigInt(value) << BigInt(fraction);
  const rest = out.binary('and', bits, numberIn(bits.type, ~inField(2 * bias + 1)));
  const significand = out.cast('bitcast', out.binary('or', rest, numberIn(bits.type, inField(bias - 1))), x.type);
  const unbiased = out.binary('sub', field, bias - 1);
  const exponent = isTiny ? out.select(isTiny, out.binary('sub', unbiased, SUBNORMAL_SHIFT), unbiased) : unbiased;
  const isZero = out.icmp('eq', field, 0);
  return {
    significand: out.select(isZero, numberIn(x.type, 0), significand, 'significand'),
    exponent: out.select(isZero, numberIn(exponent.type, 0), exponent, 'exponent'),
  };
}

/** In two steps, because the power itself may be out of range where the product is not. `exponent` is `i32`. */
export function scaleFloat(out: Emitter, x: Value, exponent: Value): Value {
  const { fraction, bias } = formatOf(x);
  const limits = [2 - 2 * bias, 2 * bias].map((limit) => numberIn(exponent.type, limit));
  const whole = out.apply('smin', out.apply('smax', exponent, limits[0]), limits[1]);
  const half = out.binary('ashr', whole, 1);
  return [half, out.binary('sub', whole, half)].reduce((product, part) => {
    const field = out.cast('zext', out.binary('add', part, bias), withScalar(x.type, intType(scalarBits(x.type))));
    const power = out.cast('bitcast', out.binary('shl', field, fraction), x.type);
    // Without fast-math flags, so that the powers are not multiplied first.
    return out.folded(out.builder.binary('fmul', product, power, 'ldexp'));
  }, x);
}

function truncatedDouble(out: Emitter, x: Value): Value {
  const { fraction, bias } = formatOf(x);
  const bits = asBits(out, x);
  const number = (value: bigint | number): Value => numberIn(bits.type, value);
  const exponent = out.binary('sub', out.binary('and', out.binary('lshr', bits, fraction), 2 * bias + 1), bias);
  const dropped = out.binary('lshr', number(2 ** fraction - 1), out.apply('umin', exponent, number(fraction)));
  const kept = out.select(out.icmp('slt', exponent, 0), number(1n << 63n), out.binary('xor', dropped, -1));
  return out.cast('bitcast', out.binary('and', bits, kept), x.type, 'trunc');
}

export function truncated(out: Emitter, x: Value): Value {
  return isDouble(x) ? truncatedDouble(out, x) : out.apply('trunc', x);
}

export function floor(out: Emitter, x: Value): Value {
  if (!isDouble(x)) return out.apply('floor', x);
  const whole = truncatedDouble(out, x);
  return out.select(out.fcmp('ogt', whole, x), out.binary('fsub', whole, 1), whole, 'floor');
}

export function ceiling(out: Emitter, x: Value): Value {
  return isDouble(x) ? out.negate(floor(out, out.negate(x))) : out.apply('ceil', x);
}

export function fractionOf(out: Emitter, x: Value): Value {
  return isDouble(x) ? out.binary('fsub', x, floor(out, x), 'frac') : out.apply('dx.frac', x);
}

export function roundedToEven(out: Emitter, x: Value): Value {
  if (!isDouble(x)) return out.apply('roundeven', x);
  const below = floor(out, x);
  const [rest, half] = [out.binary('fsub', x, below), out.binary('fmul', below, 0.5)];
  const isOddTie = out.binary('and', out.fcmp('oeq', rest, 0.5), out.fcmp('one', truncatedDouble(out, half), half));
  return out.select(
    out.binary('or', out.fcmp('ogt', rest, 0.5), isOddTie),
    out.binary('fadd', below, 1),
    below,
    'round',
  );
}

/** Refines a float's root of the significand, each step doubling the bits that are right. */
function rootOfDouble(out: Emitter, x: Value): Value {
  const fma = (a: Value, b: Value, c: Value): Value => out.apply('fma', a, b, c);
  const { significand, exponent } = splitFloat(out, x);
  const isOdd = out.icmp('ne', out.binary('and', exponent, 1), 0);
  const reduced = out.select(isOdd, out.binary('fmul', significand, 2), significand);
  const guess = out.cast('fpext', out.apply('dx.rsqrt', out.cast('fptrunc', reduced, withScalar(x.type, F32))), x.type);
  const [rough, roughHalf] = [out.binary('fmul', reduced, guess), out.binary('fmul', guess, 0.5)];
  const error = fma(out.negate(rough), roughHalf, numberIn(x.type, 0.5));
  const [close, half] = [fma(rough, error, rough), fma(roughHalf, error, roughHalf)];
  const root = fma(fma(out.negate(close), close, reduced), half, close);
  const isOwnRoot = out.binary('or', out.fcmp('ueq', x, 0), out.fcmp('oeq', x, Infinity));
  return out.select(isOwnRoot, x, scaleFloat(out, root, out.binary('ashr', exponent, 1)), 'sqrt');
}

export function squareRoot(out: Emitter, x: Value): Value {
  return isDouble(x) ? rootOfDouble(out, x) : out.apply('sqrt', x);
}

export function inverseRoot(out: Emitter, x: Value): Value {
  return isDouble(x) ? out.binary('fdiv', numberIn(x.type, 1), rootOfDouble(out, x)) : out.apply('dx.rsqrt', x);
}
