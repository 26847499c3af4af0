/**
 * Exponentials, logarithms, and what is made of them. `float` has the backend's own, from the hardware's instructions.
 * `double` has none, so there the argument is reduced and a series summed.
 */
import type { Term } from '../../../ir/formula.ts';
import { F32, F64 } from '../../../ir/types.ts';
import {
  exactProduct,
  exactSum,
  factorial,
  isFinite,
  isWhole,
  magnitude,
  over,
  series,
  splitFloat,
  toInt32,
  type Pair,
} from './series.ts';

/** What the nearest `double` lacks of the logarithms of 2 and 10. */
const LN2_LOW = 2.3190468138462996e-17;
const LN10_LOW = -2.1707562233822494e-16;
/** Past this, every exponential has overflowed or vanished. */
const SATURATES = 1100;

function clamped(x: Term, bound: number): Term {
  return magnitude(x).fcmp('ogt', bound).choose(x.like(bound).call('copysign', x), x);
}

/** e^x is 2^exponent * (1 + excess). */
function reduceExponential(x: Term, low?: Term): { exponent: Term; excess: Term } {
  const high = clamped(x, SATURATES);
  const whole = high.mul(Math.LOG2E).call('rint');
  const ln2 = x.type === F64 ? Math.LN2 : Math.fround(Math.LN2);
  const reduced = whole.fma(ln2 - Math.LN2 - LN2_LOW, whole.fma(-ln2, high));
  const rest = low ? reduced.add(high.fcmp('oeq', x).choose(low, 0)) : reduced;
  const tail = series(rest, [7, 13], (power) => 1 / factorial(power + 2));
  return { exponent: toInt32(whole), excess: rest.mul(rest).fma(tail, rest) };
}

function exponentialOf(high: Term, low?: Term): Term {
  const { exponent, excess } = reduceExponential(high, low);
  return excess.add(1).ldexp(exponent);
}

function exponentialOfProduct(x: Term, factor: Pair): Term {
  const { high, low } = exactProduct(x, factor.high);
  return exponentialOf(high, x.fma(factor.low, low));
}

export function exp(x: Term): Term {
  return x.type === F32 ? x.call('exp') : exponentialOf(x);
}

export function exp2(x: Term): Term {
  return x.type === F32 ? x.call('exp2') : exponentialOfProduct(x, { high: x.like(Math.LN2), low: x.like(LN2_LOW) });
}

export function exp10(x: Term): Term {
  return x.type === F32 ? x.call('exp10') : exponentialOfProduct(x, { high: x.like(Math.LN10), low: x.like(LN10_LOW) });
}

export function expm1(x: Term): Term {
  const { exponent, excess } = reduceExponential(x);
  const scale = x.like(1).ldexp(exponent);
  const result = x.fcmp('ogt', 40).choose(excess.add(1).ldexp(exponent), scale.fma(excess, scale.sub(1)));
  return result.call('copysign', x);
}

/** A positive, finite `double` is 2^exponent * m, with m near 1. Gives the exponent and the logarithm of m. */
function reduceLogarithm(x: Term): { exponent: Term; rest: Pair } {
  const [significand, power] = splitFloat(x);
  const isLow = significand.fcmp('olt', Math.SQRT1_2);
  const excess = isLow.choose(significand.add(significand), significand).sub(1);
  // The logarithm of m is twice the area tangent of (m - 1) / (m + 1).
  const divisor = exactSum(x.like(2), excess);
  const ratio = over(excess, divisor.high);
  const ratioLow = over(ratio.negate().fma(divisor.low, ratio.negate().fma(divisor.high, excess)), divisor.high);
  const square = ratio.mul(ratio);
  const tail = ratio.mul(square).mul(series(square, [5, 12], (term) => 2 / (2 * term + 3)));
  const small = ratioLow.add(ratioLow).mul(square.add(1));
  const { high, low } = exactSum(ratio.add(ratio), tail);
  return { exponent: power.sub(isLow.resize(32)).cast('sitofp', x.type), rest: { high, low: low.add(small) } };
}

function preciseLogarithm(x: Term): Pair {
  const { exponent, rest } = reduceLogarithm(x);
  const scaled = exactProduct(exponent, x.like(Math.LN2));
  const { high, low } = exactSum(scaled.high, rest.high);
  return { high, low: low.add(exponent.fma(LN2_LOW, scaled.low).add(rest.low)) };
}

/** `value` is right where `x` is positive and finite. */
function asLogarithm(x: Term, value: Term): Term {
  const special = x.fcmp('oeq', 0).choose(x.like(-Infinity), x.fcmp('olt', 0).choose(x.like(NaN), x));
  return x.fcmp('ogt', 0).and(isFinite(x)).choose(value, special);
}

export function log(x: Term): Term {
  if (x.type === F32) return x.call('log');
  const { high, low } = preciseLogarithm(x);
  return asLogarithm(x, high.add(low));
}

export function log2(x: Term): Term {
  if (x.type === F32) return x.call('log2');
  const { exponent, rest } = reduceLogarithm(x);
  return asLogarithm(x, rest.high.add(rest.low).fma(Math.LOG2E, exponent));
}

export function log10(x: Term): Term {
  return x.type === F32 ? x.call('log10') : over(log(x), Math.LN10);
}

export function log1p(x: Term): Term {
  const { high, low } = exactSum(x.like(1), x);
  const correction = high.fcmp('ogt', 0).and(isFinite(x)).choose(over(low, high), 0);
  return log(high).add(correction).call('copysign', x);
}

/** Zero and infinity have logarithms that make their powers come out right. */
function logarithmOfMagnitude(x: Term): Pair {
  const size = magnitude(x);
  const { high, low } = preciseLogarithm(size);
  return { high: asLogarithm(size, high), low };
}

function isOdd(y: Term): Term {
  return isWhole(y).and(isWhole(y.mul(0.5)).xor(1));
}

/** Like `powr` and `rootn`, it takes doubles: a `float` logarithm is not precise enough to be multiplied. */
export function pow(x: Term, y: Term): Term {
  const isOne = y
    .fcmp('oeq', 0)
    .or(x.fcmp('oeq', 1))
    .or(x.fcmp('oeq', -1).and(isWhole(y)));
  const size = isOne.choose(x.like(1), exponentialOfProduct(y, logarithmOfMagnitude(x)));
  const hasNoRealValue = x.fcmp('olt', 0).and(isFinite(x)).and(isWhole(y).xor(1));
  return hasNoRealValue.choose(x.like(NaN), isOdd(y).choose(size.call('copysign', x), size));
}

export function powr(x: Term, y: Term): Term {
  return x.fcmp('olt', 0).choose(x.like(NaN), exponentialOfProduct(y, logarithmOfMagnitude(x)));
}

export function rootn(x: Term, degree: Term): Term {
  const n = degree.cast('sitofp', x.type);
  const { high, low } = logarithmOfMagnitude(x);
  const quotient = over(high, n);
  const size = exponentialOf(quotient, over(quotient.negate().fma(n, high).add(low), n));
  const hasNoRealValue = n.fcmp('oeq', 0).or(x.fcmp('olt', 0).and(isOdd(n).xor(1)));
  return hasNoRealValue.choose(x.like(NaN), isOdd(n).choose(size.call('copysign', x), size));
}

/** Newton's method, from the hardware's estimate. */
export function cbrt(x: Term): Term {
  const [significand, exponent] = splitFloat(magnitude(x));
  const third = exponent.apply('sdiv', 3);
  const reduced = significand.ldexp(exponent.sub(third.mul(3)));
  const estimate = reduced
    .cast('fptrunc', F32)
    .call('log2')
    .mul(1 / 3)
    .call('exp2')
    .cast('fpext', x.type);
  const refine = (root: Term): Term =>
    over(reduced, root.mul(root))
      .sub(root)
      .call('fmuladd', 1 / 3, root);
  const root = x.type === F64 ? refine(refine(estimate)) : refine(estimate);
  return x.fcmp('one', 0).and(isFinite(x)).choose(root.ldexp(third).call('copysign', x), x);
}

/** Half of e^x, which may be finite where e^x is not. */
function halfExponential(x: Term): Term {
  const { exponent, excess } = reduceExponential(x);
  return excess.add(1).ldexp(exponent.sub(1));
}

export function sinh(x: Term): Term {
  const size = magnitude(x);
  const excess = expm1(size);
  const moderate = excess.add(over(excess, excess.add(1))).mul(0.5);
  return size.fcmp('ogt', 40).choose(halfExponential(size), moderate).call('copysign', x);
}

export function cosh(x: Term): Term {
  const half = halfExponential(magnitude(x));
  return half.add(over(x.like(0.25), half));
}

export function tanh(x: Term): Term {
  const excess = expm1(clamped(magnitude(x), 20).mul(2));
  return over(excess, excess.add(2)).call('copysign', x);
}

/** Past this, 1 is lost beside a square. */
const HUGE = 2 ** 28;

/** The logarithm of 2x for a huge x, and otherwise of 1 + `moderateExcess`. */
function logarithmOfTwice(x: Term, moderateExcess: Term): Term {
  const isHuge = x.fcmp('ogt', HUGE);
  return log1p(isHuge.choose(x.sub(1), moderateExcess)).add(isHuge.choose(x.like(Math.LN2), 0));
}

export function asinh(x: Term): Term {
  const size = magnitude(x);
  const square = size.mul(size);
  return logarithmOfTwice(size, size.add(over(square, square.add(1).call('sqrt').add(1)))).call('copysign', x);
}

export function acosh(x: Term): Term {
  const excess = x.sub(1);
  const result = logarithmOfTwice(x, excess.add(excess.mul(x.add(1)).call('sqrt')));
  return x.fcmp('olt', 1).choose(x.like(NaN), result);
}

export function atanh(x: Term): Term {
  const size = magnitude(x);
  return log1p(over(size.add(size), x.like(1).sub(size)))
    .mul(0.5)
    .call('copysign', x);
}
