/**
 * Float functions in terms of the hardware's approximations. Those flush f32 denormals, so unless the function does
 * too, small inputs are scaled up first and the result is adjusted.
 */
import type { Term, Trip } from '../../../../ir/formula.ts';
import { F32, F64, I32, scalarOf, type Type } from '../../../../ir/types.ts';
import { binaryExponent } from './exponent.ts';

/** How exact a result has to be. */
export interface Demands {
  /** `afn`: any approximation will do. */
  readonly isApproximate: boolean;
  /** From `!fpmath`: the error allowed, in units of the last place. */
  readonly ulps: number;
  /** Whether a denormal may have to be taken or given. */
  readonly keepsDenormals: boolean;
  /** Whether the steps on the way may count on denormals. */
  readonly neverFlushes: boolean;
}

const SMALLEST_NORMAL_F32 = 2 ** -126;
/** Classes of `llvm.is.fpclass`. */
const ZERO_OR_PLUS_INFINITY = 0x260;
const FINITE = 0x1f8;

function scaleIf(condition: Term, x: Term, exponent: number): Term {
  return x.ldexp(condition.choose(x.site.constant(I32, exponent), 0));
}

export function squareRoot(x: Term, { isApproximate, ulps, keepsDenormals, neverFlushes }: Demands): Term {
  if (x.type === F32 && (isApproximate || ulps >= 1)) {
    if (isApproximate || !keepsDenormals) return x.call('amdgcn.sqrt');
    const isTiny = x.fcmp('olt', SMALLEST_NORMAL_F32);
    return scaleIf(isTiny, scaleIf(isTiny, x, 32).call('amdgcn.sqrt'), -16);
  }
  const [threshold, shift] = x.type === F64 ? [2 ** -767, 256] : [2 ** -96, 32];
  const isTiny = x.fcmp('olt', threshold);
  const scaled = scaleIf(isTiny, x, shift);
  if (x.type === F32 && neverFlushes) return scaleIf(isTiny, bestNeighbour(scaled), -shift / 2);
  return scaled.isInClass(ZERO_OR_PLUS_INFINITY).choose(scaled, scaleIf(isTiny, refineRoot(scaled), -shift / 2));
}

/** The estimate is within one unit, and exact residuals tell whether a neighbour is nearer. */
function bestNeighbour(x: Term): Term {
  const root = x.call('amdgcn.sqrt');
  const [below, above] = [-1, 1].map((step) => root.asInteger().add(step).cast('bitcast', F32));
  const notAbove = below.negate().fma(root, x).fcmp('ole', 0).choose(below, root);
  return above.negate().fma(root, x).fcmp('ogt', 0).choose(above, notAbove);
}

/** Goldschmidt's iteration on the root and half its reciprocal, then Newton's on the residual. */
function refineRoot(x: Term): Term {
  const estimate = x.call('amdgcn.rsq');
  const [rough, roughHalf] = [x.mul(estimate), estimate.mul(0.5)];
  const error = roughHalf.negate().fma(rough, 0.5);
  const half = roughHalf.fma(error, roughHalf);
  const polish = (root: Term): Term => root.negate().fma(root, x).fma(half, root);
  const root = polish(rough.fma(error, rough));
  return x.type === F64 ? polish(root) : root;
}

export function log2(x: Term, { keepsDenormals }: Demands): Term {
  if (!keepsDenormals) return x.call('amdgcn.log');
  const isTiny = x.fcmp('olt', SMALLEST_NORMAL_F32);
  return scaleIf(isTiny, x, 32)
    .call('amdgcn.log')
    .sub(isTiny.choose(x.like(32), 0));
}

export function exp2(x: Term, { keepsDenormals }: Demands): Term {
  if (!keepsDenormals) return x.call('amdgcn.exp2');
  const isTiny = x.fcmp('olt', -126);
  return scaleIf(isTiny, x.add(isTiny.choose(x.like(64), 0)).call('amdgcn.exp2'), -64);
}

/** A product with a constant, as its rounded value and what rounding lost. */
function splitProduct(x: Term, constant: number): [Term, Term] {
  const head = Math.fround(constant);
  const product = x.mul(head);
  return [product, x.fma(constant - head, x.fma(head, product.negate()))];
}

export function logarithm(x: Term, base: number, demands: Demands): Term {
  const binary = log2(x, demands);
  if (demands.isApproximate) return binary.mul(1 / Math.log2(base));
  const [head, tail] = splitProduct(binary, 1 / Math.log2(base));
  return binary.isInClass(FINITE).choose(head.add(tail), binary);
}

export function exponential(x: Term, base: number, demands: Demands): Term {
  const factor = Math.log2(base);
  if (demands.isApproximate) return exp2(x.mul(factor), demands);
  const [head, tail] = splitProduct(x, factor);
  const whole = head.call('rint');
  const result = head
    .sub(whole)
    .add(tail)
    .call('amdgcn.exp2')
    .ldexp(whole.intrinsic('fptosi.sat', [I32, F32], I32));
  return head.fcmp('ule', 129).choose(head.fcmp('uge', -151).choose(result, 0), Infinity);
}

export function power(x: Term, y: Term, demands: Demands): Term {
  const isOne = y.fcmp('oeq', 0).or(x.call('fabs').fcmp('oeq', 1));
  const magnitude = isOne.choose(x.like(1), exp2(y.mul(log2(x.call('fabs'), demands)), demands));
  const isWhole = (value: Term): Term => value.call('trunc').fcmp('oeq', value);
  const isOdd = isWhole(y).and(isWhole(y.mul(0.5)).xor(1));
  const hasNoRealValue = x.fcmp('olt', 0).and(x.fcmp('one', -Infinity)).and(isWhole(y).xor(1));
  return hasNoRealValue.choose(x.like(NaN), isOdd.choose(magnitude.call('copysign', x), magnitude));
}

/** By repeated squaring, which is exact where the power fits, and needs no logarithm. */
export function integerPower(x: Term, exponent: Term): Term {
  const n = exponent.freeze();
  const isNegative = n.icmp('slt', 0);
  const trip = (product: Term, square: Term, rest: Term): Trip => {
    const next = [rest.resize(1).choose(product.mul(square), product), square.mul(square), rest.lshr(1)];
    return { next, again: next[2].icmp('ne', 0) };
  };
  const count = isNegative.choose(n.negate(), n);
  const product =
    count.value.kind === 'int'
      ? constantPower(x, count.value.value)
      : x.site.loop('powi', [x.like(1), x, count], trip)[0];
  return isNegative.choose(x.like(1).apply('fdiv', product), product);
}

function constantPower(x: Term, count: bigint): Term {
  if (count < 2n) return count === 0n ? x.like(1) : x;
  const even = constantPower(x.mul(x), count / 2n);
  return count % 2n === 0n ? even : even.mul(x);
}

/** The fraction and the whole part, both with the sign of `x`. */
export function splitFraction(x: Term): Term[] {
  const whole = x.call('trunc');
  return [whole.fcmp('oeq', x).choose(x.like(0), x.sub(whole)).call('copysign', x), whole];
}

/** The hardware takes turns, and before gfx10 only a few hundred of them. */
export function trigonometric(name: string, x: Term, needsReduction: boolean): Term {
  const turns = x.mul(0.5 / Math.PI);
  return (needsReduction ? turns.call('amdgcn.fract') : turns).call(`amdgcn.${name}`);
}

/** Halves go away from zero. */
export function round(x: Term): Term {
  const whole = x.call('trunc');
  const step = x.sub(whole).call('fabs').fcmp('oge', 0.5).choose(x.like(1), 0);
  return whole.add(step.call('copysign', x));
}

/** Adding 2^52 leaves no room for a fraction. */
export function roundDoubleToEven(x: Term): Term {
  const magnitude = x.call('fabs');
  return magnitude.fcmp('olt', 2 ** 52).choose(
    magnitude
      .add(2 ** 52)
      .sub(2 ** 52)
      .call('copysign', x),
    x,
  );
}

export function roundDouble(direction: string, x: Term): Term {
  if (direction === 'trunc') return x.call('fabs').call('floor').call('copysign', x);
  const nearest = roundDoubleToEven(x);
  const [isPast, step] = direction === 'floor' ? [nearest.fcmp('ogt', x), -1] : [nearest.fcmp('olt', x), 1];
  return isPast.choose(nearest.add(step).call('copysign', x), nearest);
}

/** Exact: each trip takes off the greatest multiple of the divisor by a power of two that fits. */
export function remainder(...operands: Term[]): Term {
  const [x, y] = operands.map((operand) => operand.freeze());
  const divisor = y.call('fabs');
  const isDefined = x.isInClass(FINITE).and(y.fcmp('one', 0));
  const start = isDefined.choose(x.call('fabs'), NaN);
  const divisorExponent = binaryExponent(divisor);
  const trip = (rest: Term): Trip => {
    const aligned = divisor.ldexp(binaryExponent(rest).sub(divisorExponent));
    const next = rest.sub(aligned.fcmp('ogt', rest).choose(aligned.mul(0.5), aligned));
    return { next: [next], again: next.fcmp('oge', divisor) };
  };
  const [rest] = x.site.loop('frem', [start], trip, start.fcmp('oge', divisor));
  return rest.call('copysign', x);
}

/** For `afn`, and for f32 where `!fpmath` allows 2.5 units. */
export function approximateQuotient(n: Term, d: Term, { isApproximate, keepsDenormals }: Demands): Term {
  const times = (reciprocal: Term): Term => (n.value === n.like(1).value ? reciprocal : n.mul(reciprocal));
  if (n.type === F64) {
    const refine = (guess: Term): Term => d.negate().fma(guess, 1).fma(guess, guess);
    const reciprocal = refine(refine(d.call('amdgcn.rcp')));
    const quotient = times(reciprocal);
    return d.negate().fma(quotient, n).fma(reciprocal, quotient);
  }
  if (isApproximate) return times(d.call('amdgcn.rcp'));
  if (!keepsDenormals) {
    // The reciprocal of a huge divisor would be flushed.
    const scale = d
      .call('fabs')
      .fcmp('ogt', 2 ** 96)
      .choose(d.like(2 ** -32), 1);
    return times(d.mul(scale).call('amdgcn.rcp')).mul(scale);
  }
  const [top, bottom] = [n, d].map((side) => side.call('amdgcn.frexp.mant'));
  return top.mul(bottom.call('amdgcn.rcp')).ldexp(binaryExponent(n).sub(binaryExponent(d)));
}

export function splitExponent(x: Term, exponentType: Type): Term[] {
  if (x.bits === 16) {
    const [significand, exponent] = splitExponent(x.cast('fpext', F32), exponentType);
    return [significand.cast('fptrunc', scalarOf(x.type)), exponent];
  }
  const isFinite = x.isInClass(FINITE);
  const bits = exponentType.kind === 'int' ? exponentType.bits : 32;
  return [isFinite.choose(x.call('amdgcn.frexp.mant'), x), isFinite.choose(binaryExponent(x), 0).resize(bits, true)];
}
