/** The error function of a `double`: a series near zero, and a continued fraction for the complement further out. */
import type { Term } from '../../../ir/formula.ts';
import { exp } from './exponentials.ts';
import { exactProduct, factorial, magnitude, over, series } from './series.ts';

/** Where the continued fraction takes over, and how deep it must then be. */
interface Accuracy {
  readonly boundary: number;
  readonly depth: number;
  readonly terms: number;
}

const FOR_FLOAT: Accuracy = { boundary: 2, depth: 20, terms: 24 };
const FOR_DOUBLE: Accuracy = { boundary: 1, depth: 200, terms: 19 };
/** Past this, the complement has vanished. */
const SATURATES = 28;

function nearZero(x: Term, { terms }: Accuracy): Term {
  const coefficient = (n: number): number => ((-1) ** n * 2) / (Math.sqrt(Math.PI) * factorial(n) * (2 * n + 1));
  return x.mul(series(x.mul(x), [terms, terms], coefficient));
}

function complementFarOut(x: Term, { depth }: Accuracy): Term {
  const size = magnitude(x).fcmp('ogt', SATURATES).choose(x.like(SATURATES), magnitude(x));
  const [divisor] = x.site.loop('erfc', [size, x.like(depth / 2)], (tail, numerator) => {
    const next = [size.add(over(numerator, tail)), numerator.sub(0.5)];
    return { next, again: next[1].fcmp('ogt', 0) };
  });
  const square = exactProduct(size, size);
  const gaussian = exp(square.high.negate()).mul(x.like(1).sub(square.low));
  return over(gaussian, divisor.mul(Math.sqrt(Math.PI)));
}

export function errorFunction(x: Term, resultBits: number, isComplement: boolean): Term {
  const accuracy = resultBits === 64 ? FOR_DOUBLE : FOR_FLOAT;
  const isNear = magnitude(x).fcmp('olt', accuracy.boundary);
  const [near, far] = [nearZero(x, accuracy), complementFarOut(x, accuracy)];
  if (!isComplement) return isNear.choose(near, x.like(1).sub(far).call('copysign', x));
  return isNear.choose(x.like(1).sub(near), x.fcmp('olt', 0).choose(x.like(2).sub(far), far));
}
