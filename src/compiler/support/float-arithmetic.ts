/**
 * Correctly rounded operations that JavaScript lacks, on numbers that hold values of the given format.
 *
 * Addition, subtraction, multiplication, division and square root need nothing here: a double has more than twice the
 * precision of each narrower format, so `roundTo(format, a + b)` gives the same result as rounding once.
 */
import { FLOAT_LAYOUTS, exponentOf, roundTo, type FloatFormat } from './float.ts';
import { bitLength } from './integer.ts';

/** The number `significand * 2^exponent`. */
interface Exact {
  readonly significand: bigint;
  readonly exponent: number;
}

/** Multiplies by a power of two in two steps, since the power alone may not be a double. */
function scale(value: number, exponent: number): number {
  const half = Math.trunc(exponent / 2);
  return value * 2 ** half * 2 ** (exponent - half);
}

function toExact(value: number): Exact {
  if (value === 0) return { significand: 0n, exponent: 0 };
  const exponent = exponentOf(value) - 52;
  return { significand: BigInt(scale(value, -exponent)), exponent };
}

function roundExact(format: FloatFormat, { significand, exponent }: Exact): number {
  if (significand === 0n) return 0;
  const { fractionBits, minExponent, maxExponent } = FLOAT_LAYOUTS[format];
  const sign = significand < 0n ? -1 : 1;
  const magnitude = significand < 0n ? -significand : significand;
  const leading = exponent + bitLength(magnitude) - 1;
  if (leading > maxExponent) return sign * Infinity;
  const last = Math.max(leading, minExponent) - fractionBits;
  const dropped = BigInt(last - exponent);
  let kept = magnitude >> dropped;
  if (dropped > 0n) {
    const rest = magnitude - (kept << dropped);
    const tie = 1n << (dropped - 1n);
    if (rest > tie || (rest === tie && (kept & 1n) === 1n)) kept += 1n;
  }
  return roundTo(format, sign * scale(Number(kept), last));
}

/** The nearest value to an integer of any size. Going through a double would round twice. */
export function integerToNumber(format: FloatFormat, value: bigint): number {
  const asDouble = Number(value);
  if (Number.isSafeInteger(asDouble)) return roundTo(format, asDouble);
  return roundExact(format, { significand: value, exponent: 0 });
}

/** `a * b + c` with one rounding. */
export function fusedMultiplyAdd(format: FloatFormat, a: number, b: number, c: number): number {
  if (!Number.isFinite(a) || !Number.isFinite(b) || a === 0 || b === 0) return a * b + c;
  if (!Number.isFinite(c)) return c;
  if (format !== 'double') {
    // The product of two narrow values is exact in a double; often the sum is too.
    const product = a * b;
    const sum = product + c;
    if (sum - product === c && sum - c === product) return roundTo(format, sum);
  }
  const [x, y, addend] = [toExact(a), toExact(b), toExact(c)];
  const productExponent = x.exponent + y.exponent;
  const exponent = Math.min(productExponent, addend.exponent);
  const significand =
    ((x.significand * y.significand) << BigInt(productExponent - exponent)) +
    (addend.significand << BigInt(addend.exponent - exponent));
  return roundExact(format, { significand, exponent });
}

/** The same for `float`s, quickly: rounding the sum to a double first does harm only if that lands on a tie. */
export function fusedMultiplyAdd32(a: number, b: number, c: number): number {
  const product = a * b;
  const sum = product + c;
  const nearest = Math.fround(sum);
  const beyond = sum + (sum - nearest);
  const isSafe = nearest === sum || Math.fround(beyond) !== beyond || (sum - product === c && sum - c === product);
  return isSafe ? nearest : fusedMultiplyAdd('float', a, b, c);
}

/** `value * 2^exponent` with one rounding. */
export function ldexp(format: FloatFormat, value: number, exponent: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  const exact = toExact(value);
  const beyondEveryRange = 4096;
  const limited = Math.max(-beyondEveryRange, Math.min(beyondEveryRange, exponent));
  return roundExact(format, { significand: exact.significand, exponent: exact.exponent + limited });
}

/** Splits into a fraction of magnitude in [0.5, 1) and a power of two. Zero, infinity and NaN get exponent 0. */
export function frexp(value: number): { fraction: number; exponent: number } {
  if (value === 0 || !Number.isFinite(value)) return { fraction: value, exponent: 0 };
  const exponent = exponentOf(value) + 1;
  return { fraction: scale(value, -exponent), exponent };
}

/** The smaller operand, with -0 below +0; a NaN counts as missing. */
export function minimumNumber(a: number, b: number): number {
  return Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.min(a, b);
}

/** The larger operand, with -0 below +0; a NaN counts as missing. */
export function maximumNumber(a: number, b: number): number {
  return Number.isNaN(a) ? b : Number.isNaN(b) ? a : Math.max(a, b);
}

/** C's `pow`, which unlike JavaScript's is 1 for a base of 1, and for -1 to an infinite power. */
export function power(base: number, exponent: number): number {
  return base === 1 || (base === -1 && Math.abs(exponent) === Infinity) ? 1 : base ** exponent;
}
