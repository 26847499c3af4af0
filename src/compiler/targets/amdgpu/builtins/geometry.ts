/** The geometric functions. The precise ones scale their vector first, so that no square overflows or vanishes. */
import type { Term } from '../../../ir/formula.ts';
import { binaryExponent } from '../prepare/expand/exponent.ts';
import { familyOf, gathered, narrowed, widened, type Builtin } from './builtin.ts';
import { isFinite, magnitude, over } from './series.ts';

type Vector = readonly Term[];

function dot(a: Vector, b: Vector): Term {
  return a.slice(1).reduce((sum, x, at) => x.call('fmuladd', b[at + 1], sum), a[0].mul(b[0]));
}

function difference(a: Vector, b: Vector): Term[] {
  return a.map((x, at) => x.sub(b[at]));
}

function cross(a: Vector, b: Vector): Term[] {
  const along = (first: number, second: number): Term => a[first].mul(b[second]).sub(a[second].mul(b[first]));
  return a.map((x, at) => (at < 3 ? along((at + 1) % 3, (at + 2) % 3) : x.like(0)));
}

function quickLength(vector: Vector): Term {
  return dot(vector, vector).call('sqrt');
}

/** The vector over a power of two that brings its largest element near 1. */
function scaledDown(vector: Vector): { scaled: Term[]; exponent: Term; largest: Term } {
  const largest = vector.map(magnitude).reduce((a, b) => a.call('maxnum', b));
  const exponent = isFinite(largest).choose(binaryExponent(largest), 0);
  return { scaled: vector.map((x) => x.ldexp(exponent.negate())), exponent, largest };
}

export function euclideanLength(vector: Vector): Term {
  const { scaled, exponent, largest } = scaledDown(vector);
  return largest.fcmp('oeq', Infinity).choose(largest, quickLength(scaled).ldexp(exponent));
}

function quickNormalize(vector: Vector): Term[] {
  const length = quickLength(vector);
  const factor = length.fcmp('oeq', 0).choose(length.like(1), over(length.like(1), length));
  return vector.map((x) => x.mul(factor));
}

/** Beside an infinite element, the finite ones count for nothing. */
function normalize(vector: Vector): Term[] {
  const { scaled, largest } = scaledDown(vector);
  const direction = (x: Term): Term =>
    magnitude(x).fcmp('oeq', Infinity).choose(x.like(1).call('copysign', x), x.mul(0));
  return quickNormalize(scaled.map((x) => largest.fcmp('oeq', Infinity).choose(direction(x), x)));
}

function onVectors(takes: string, formula: (...vectors: Vector[]) => Vector): Builtin {
  return {
    takes,
    build({ args, result }) {
      if (args.some(({ type }) => type !== args[0].type)) return undefined;
      const vectors = args.map((argument) => argument.elements().map(widened));
      const elements = formula(...vectors);
      return elements.length === 0 ? undefined : gathered(elements.map((x) => narrowed(x, result)));
    },
  };
}

export const GEOMETRY = familyOf({
  dot: onVectors('ff', (a, b) => [dot(a, b)]),
  cross: onVectors('ff', (a, b) => (a.length < 3 ? [] : cross(a, b))),
  length: onVectors('f', (vector) => [euclideanLength(vector)]),
  distance: onVectors('ff', (a, b) => [euclideanLength(difference(a, b))]),
  normalize: onVectors('f', normalize),
  fast_length: onVectors('f', (vector) => [quickLength(vector)]),
  fast_distance: onVectors('ff', (a, b) => [quickLength(difference(a, b))]),
  fast_normalize: onVectors('f', quickNormalize),
});
