/** What the elementary functions share. Their series are Taylor's, so every coefficient is a formula. */
import type { Term } from '../../../ir/formula.ts';
import { F64, I32 } from '../../../ir/types.ts';
import { binaryExponent } from '../prepare/expand/exponent.ts';

/** A number as the sum of two floats, of which `low` is what rounding `high` lost. */
export interface Pair {
  readonly high: Term;
  readonly low: Term;
}

export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}

/** The first terms of a power series in `x`: as many as a `float` needs, or as a `double` does. */
export function series(
  x: Term,
  [forFloat, forDouble]: readonly number[],
  coefficient: (power: number) => number,
): Term {
  const count = x.type === F64 ? forDouble : forFloat;
  let sum = x.like(coefficient(count - 1));
  for (let power = count - 2; power >= 0; power--) sum = sum.call('fmuladd', x, coefficient(power));
  return sum;
}

export function exactSum(a: Term, b: Term): Pair {
  const high = a.add(b);
  const fromB = high.sub(a);
  return { high, low: a.sub(high.sub(fromB)).add(b.sub(fromB)) };
}

export function exactProduct(a: Term, b: Term): Pair {
  const high = a.mul(b);
  return { high, low: a.fma(b, high.negate()) };
}

export function over(a: Term, b: Term | number): Term {
  return a.apply('fdiv', b);
}

export function magnitude(x: Term): Term {
  return x.call('fabs');
}

export function isFinite(x: Term): Term {
  return magnitude(x).fcmp('olt', Infinity);
}

export function isWhole(x: Term): Term {
  return x.call('trunc').fcmp('oeq', x);
}

export function toInt32(x: Term): Term {
  return x.intrinsic('fptosi.sat', [I32, x.type], I32);
}

/** The significand in [0.5, 1), and the exponent. Zero, infinity and NaN are their own significands. */
export function splitFloat(x: Term): [significand: Term, exponent: Term] {
  const exponent = isFinite(x).choose(binaryExponent(x), 0);
  return [x.ldexp(exponent.negate()), exponent];
}

/** Works a `float` function out in `double`. */
export function inDouble(formula: (...args: Term[]) => Term): (...args: Term[]) => Term {
  return (...args) => {
    const wide = args.map((x) => (x.type.kind === 'float' ? x.cast('fpext', F64) : x));
    return formula(...wide).cast('fptrunc', args[0].type);
  };
}
