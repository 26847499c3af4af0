/**
 * Sines, tangents and their inverses. The hardware's sine loses its accuracy near a zero and for large angles, which
 * OpenCL allows only in `native_sin`. So an angle is reduced with all the bits of 2/π that matter, and a series summed.
 */
import { aggregateConstant, floatConstant } from '../../../ir/constants.ts';
import type { Site, Term } from '../../../ir/formula.ts';
import { arrayType, F64 } from '../../../ir/types.ts';
import { numberToFloat } from '../../../support/float.ts';
import { AddressSpace } from '../address-spaces.ts';
import { binaryExponent } from '../prepare/expand/exponent.ts';
import { addressOf, loadFrom } from './builtin.ts';
import { exactProduct, exactSum, factorial, isFinite, magnitude, over, series, toInt32 } from './series.ts';

/** An angle as a whole number of quarter turns, and at most half of one more. */
export interface QuarterTurns {
  readonly whole: Term;
  readonly fraction: Term;
}

const TABLE = 'builtins.two_over_pi';
/** A `float` times 29 bits is exact in a `double`. */
const FLOAT_DIGITS = { bits: 29, count: 7 };
/** A `double` needs only the few digits that its exponent picks. */
const DOUBLE_DIGITS = { bits: 48, count: 25, used: 5 };

/** The digits of 2/π in base 2^bits, with π from Machin's formula. */
function digitsOfTwoOverPi({ bits, count }: { readonly bits: number; readonly count: number }): number[] {
  const length = BigInt(bits * count);
  const one = 1n << (length + 64n);
  const arccot = (x: bigint): bigint => {
    let sum = 0n;
    for (let term = one / x, n = 1n; term !== 0n; term /= -x * x, n += 2n) sum += term / n;
    return sum;
  };
  const fraction = ((2n * one) << length) / (16n * arccot(5n) - 4n * arccot(239n));
  return Array.from({ length: count }, (_, at) =>
    Number(BigInt.asUintN(bits, fraction >> BigInt(bits * (count - 1 - at)))),
  );
}

function withoutWholeTurns(quarters: Term): Term {
  return quarters.mul(0.25).call('rint').fma(-4, quarters);
}

function split(quarters: Term): QuarterTurns {
  const whole = quarters.call('rint');
  return { whole: toInt32(whole), fraction: quarters.sub(whole) };
}

function reduceFloat(x: Term): QuarterTurns {
  const wide = x.cast('fpext', F64);
  const parts = digitsOfTwoOverPi(FLOAT_DIGITS).map((digit, at) =>
    withoutWholeTurns(wide.mul(digit * 2 ** (-FLOAT_DIGITS.bits * (at + 1)))),
  );
  const { whole, fraction } = split(parts.reduce((sum, part) => sum.add(part)));
  return { whole, fraction: fraction.cast('fptrunc', x.type) };
}

function digitTable(site: Site): Term {
  const { module } = site.builder;
  let table = module.find(TABLE);
  if (!table) {
    table = module.createVariable(TABLE, arrayType(F64, DOUBLE_DIGITS.count), AddressSpace.constant);
    const digits = digitsOfTwoOverPi(DOUBLE_DIGITS).map((digit) => floatConstant(F64, numberToFloat('double', digit)));
    const initializer = aggregateConstant(table.valueType, digits);
    Object.assign(table, { linkage: 'internal', isConstant: true, align: 8, initializer });
  }
  return site.term(table);
}

/** The digits before `first` only add whole turns. */
function reduceDouble(x: Term): QuarterTurns {
  const { bits, used } = DOUBLE_DIGITS;
  const first = isFinite(x).choose(binaryExponent(x), 0).sub(55).call('smax', 0).apply('udiv', bits);
  const scaled = x.ldexp(first.mul(-bits));
  let [sum, lost, quarters] = [x.like(0), x.like(0), x.like(0)];
  for (let at = 0; at < used; at++) {
    const digit = loadFrom(addressOf(digitTable(x.site), F64, first.add(at)), F64);
    const product = exactProduct(scaled, digit.mul(2 ** (-bits * (at + 1))));
    for (const part of [product.high, product.low]) {
      const { high, low } = exactSum(sum, withoutWholeTurns(part));
      [sum, lost] = [high, lost.add(low)];
    }
    const whole = sum.call('rint');
    [sum, quarters] = [sum.sub(whole), quarters.add(whole)];
  }
  return { whole: toInt32(quarters), fraction: sum.add(lost) };
}

export function fromRadians(x: Term): QuarterTurns {
  return x.type === F64 ? reduceDouble(x) : reduceFloat(x);
}

export function fromHalfTurns(x: Term): QuarterTurns {
  return split(x.mul(0.5).call('rint').fma(-2, x).mul(2));
}

export function sineAndCosine(x: Term, reduce: (x: Term) => QuarterTurns): [sine: Term, cosine: Term] {
  const { whole, fraction } = reduce(magnitude(x));
  const angle = fraction.mul(Math.PI / 2);
  const square = angle.mul(angle);
  const tail = (firstPower: number): Term =>
    series(square, [5, 8], (term) => -((-1) ** term) / factorial(2 * term + firstPower));
  const [sine, cosine] = [angle.mul(square).fma(tail(3), angle), square.fma(tail(2), 1)];
  // Taking from zero keeps a zero positive, as `sinpi` and `cospi` must.
  const sineAfter = (quarters: Term): Term => {
    const size = quarters.resize(1).choose(cosine, sine);
    return quarters.and(2).icmp('ne', 0).choose(x.like(0).sub(size), size);
  };
  return [sineAfter(whole).mul(x.like(1).call('copysign', x)), sineAfter(whole.add(1))];
}

/** Of a number from 0 to 1. */
function smallArctangent(x: Term): Term {
  const isLarge = x.fcmp('ogt', Math.SQRT2 - 1);
  const reduced = isLarge.choose(over(x.sub(1), x.add(1)), x);
  const square = reduced.mul(reduced);
  const tail = series(square, [9, 20], (term) => -((-1) ** term) / (2 * term + 3));
  return reduced
    .mul(square)
    .fma(tail, reduced)
    .add(isLarge.choose(x.like(Math.PI / 4), 0));
}

export function atan2(y: Term, x: Term): Term {
  const [rise, run] = [magnitude(y), magnitude(x)];
  const isSteep = rise.fcmp('ogt', run);
  // Two zeros make no angle, and two infinities an eighth of a turn.
  const whenEqual = rise.fcmp('oeq', 0).choose(x.like(0), 1);
  const ratio = rise.fcmp('oeq', run).choose(whenEqual, over(isSteep.choose(run, rise), isSteep.choose(rise, run)));
  const small = smallArctangent(ratio);
  const acute = isSteep.choose(x.like(Math.PI / 2).sub(small), small);
  return x.asInteger().icmp('slt', 0).choose(x.like(Math.PI).sub(acute), acute).call('copysign', y);
}

function otherLeg(x: Term): Term {
  return x.negate().fma(x, 1).call('sqrt');
}

export function asin(x: Term): Term {
  return atan2(x, otherLeg(x));
}

export function acos(x: Term): Term {
  return atan2(otherLeg(x), x);
}

export function atan(x: Term): Term {
  return atan2(x, x.like(1));
}
