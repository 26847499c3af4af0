// The intrinsics that DXIL lacks, each written with those that it has. Names and order are those of LLVM's expansions.

import { intrinsicName } from '../../../../ir/calls.ts';
import { i64Constant, isZero, poisonConstant, splatValue } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { FloatPredicate } from '../../../../ir/opcodes.ts';
import { readTriple } from '../../../../ir/shader/triple.ts';
import { F16, F32, I32, memberCount, scalarOf, withScalar, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { assert, defined } from '../../../../support/assert.ts';
import { refuse, timesOf } from '../intrinsic-calls.ts';
import { CLASS_OPERATIONS } from './direct-operations.ts';
import { joinLanes, lane, row, type Expansion } from './expansion.ts';

const log2 = (x: Term): Term => x.call('log2').named('elt.log2');

function scaledLogarithm(factor: number): Expansion {
  return row('F F', 'a multiple of log2', (x) => x.like(factor).mul(log2(x)));
}

function power(base: Term, exponent: Term): Term {
  return log2(base).mul(exponent).call('exp2').named('elt.exp2');
}

function integerPower(base: Term, exponent: Term): Term {
  const converted = exponent.cast('sitofp', scalarOf(base.type));
  return power(base, converted.type === base.type ? converted : splat(converted, base.type));
}

function splat({ site, value }: Term, type: Type): Term {
  const first = site.builder.insertElement(poisonConstant(type), value, i64Constant(0), '.splatinsert');
  const mask = timesOf(memberCount(type), () => 0);
  return site.term(site.builder.shuffleVector(first, poisonConstant(type), mask, '.splat'));
}

/** For a comparison or a select that was just made: `writeOut` flags only arithmetic. */
function withFlagsOfCall(term: Term): Term {
  if (term.value.kind === 'instruction') term.value.setFlags(term.site.inst.flags);
  return term;
}

/** The arctangent of y / x is right for positive x. The rest of the plane is corrected, a region at a time. */
function arctangent2(y: Term, x: Term): Term {
  const compare = (predicate: FloatPredicate, value: Term): Term => withFlagsOfCall(value.fcmp(predicate, 0));
  const angle = y.apply('fdiv', x).call('atan').named('Elt.Atan');
  const [turnedUp, turnedDown] = [angle.add(Math.PI), angle.sub(Math.PI)];
  const [left, onAxis, above, below] = [compare('olt', x), compare('oeq', x), compare('oge', y), compare('olt', y)];
  const regions = [
    [left, above, turnedUp],
    [left, below, turnedDown],
    [onAxis, below, x.like(-Math.PI / 2)],
    [onAxis, above, x.like(Math.PI / 2)],
  ];
  return regions.reduce(
    (otherwise, [column, half, value]) => withFlagsOfCall(column.and(half).choose(value, otherwise)),
    angle,
  );
}

function truthTest(opcode: 'and' | 'or'): Expansion {
  return row('i1 N', `comparisons with zero, joined by ${opcode}`, (x) => {
    const truths = x.isFloat ? x.fcmp('une', 0) : x.icmp('ne', 0);
    return x.type.kind === 'vector' ? joinLanes(truths, (a, b) => a.apply(opcode, b)) : truths;
  });
}

function clamp(type: 'F' | 'I', max: string, min: string): Expansion {
  return row(`${type} ${type} ${type} ${type}`, `${max} and then ${min}`, (x, low, high) =>
    x.call(max, low).named('dx.max').call(min, high).named('dx.min'),
  );
}

function cross(a: Term, b: Term): Term {
  const { inst, builder } = a.site;
  if (memberCount(a.type) !== 3) refuse(inst, 'a cross product takes vectors of exactly 3 elements');
  const x = timesOf(3, (index) => lane(a, index).named(`x${index}`));
  const y = timesOf(3, (index) => lane(b, index).named(`y${index}`));
  const lanes = timesOf(3, (index) => {
    const [next, last] = [(index + 1) % 3, (index + 2) % 3];
    return x[next].mul(y[last]).sub(x[last].mul(y[next])).named(inst.name);
  });
  const insert = (vector: Value, { value }: Term, at: number): Value =>
    builder.insertElement(vector, value, i64Constant(at));
  return a.site.term(lanes.reduce(insert, poisonConstant(a.type)));
}

function floatDot(a: Term, b: Term): Term {
  const length = memberCount(a.type);
  if (length < 2 || length > 4) refuse(a.site.inst, 'Invalid dot product input vector: length is outside 2-4');
  const [first, ...rest] = [a, b].flatMap((vector) => timesOf(length, (index) => vector.element(index).folded()));
  return first.call(`dx.dot${length}`, ...rest).named('dot');
}

function integerDot(mad: string): Expansion {
  return row('int W W', `a product and a chain of ${mad}`, (a, b) => {
    let sum = lane(a, 0).mul(lane(b, 0));
    for (let index = 1; index < memberCount(a.type); index++) {
      sum = lane(a, index).call(`dx.${mad}`, lane(b, index), sum).named('dx.mad');
    }
    return sum;
  });
}

function normalize(x: Term): Term {
  if (memberCount(x.type) < 2) {
    // x / x is 1, or NaN where there is no direction.
    const unit = x.apply('fdiv', x);
    return x.fcmp('olt', 0).choose(x.like(0).sub(unit), unit);
  }
  return x.mul(splat(floatDot(x, x).call('dx.rsqrt').named('dx.rsqrt'), x.type));
}

function sign(x: Term): Term {
  const less = (a: Term, b: Term): Term => (x.isFloat ? a.fcmp('olt', b) : a.icmp('slt', b));
  const [positive, negative] = [less(x.like(0), x), less(x, x.like(0))].map((test) => test.cast('zext', I32));
  return positive.sub(negative);
}

const plus = (a: Term, b: Term): Term => a.add(b);

function floatSum(start: Term, vector: Term): Term {
  const first = lane(vector, 0);
  return joinLanes(vector, plus, isZero(start.value) ? first : first.add(start));
}

/** The least and greatest bit pattern of each class of float, in the mask's order. Those of NaNs lack the sign. */
function classRanges(bits: number, infinity: bigint): [bigint, bigint][] {
  const leastNormal = infinity & -infinity;
  const positive: [bigint, bigint][] = [
    [0n, 0n],
    [1n, leastNormal - 1n],
    [leastNormal, infinity - 1n],
    [infinity, infinity],
  ];
  const signBit = 1n << BigInt(bits - 1);
  const negative = positive.toReversed().map(([low, high]): [bigint, bigint] => [low | signBit, high | signBit]);
  const leastQuiet = infinity + leastNormal / 2n;
  return [[infinity + 1n, leastQuiet - 1n], [leastQuiet, signBit - 1n], ...negative, ...positive];
}

/** Validators accept class tests of a half only from shader model 6.9. */
function testAsFloat(x: Term, ...rest: Term[]): Term | undefined {
  if (scalarOf(x.type) !== F16) return undefined;
  const { inst } = x.site;
  const name = defined(intrinsicName(inst), 'an intrinsic').slice('llvm.'.length);
  return x.cast('fpext', F32).intrinsic(name, [withScalar(x.type, F32)], inst.type, ...rest);
}

const NAN_CLASSES = 2;

function classTest(x: Term, classes: Term): Term | undefined {
  const { site } = x;
  const mask = classes.value;
  if (mask.kind !== 'int') refuse(site.inst, 'the mask of a class test must be a constant');
  const operation = CLASS_OPERATIONS.get(mask.value);
  if (operation && scalarOf(x.type) === F32) return undefined;
  // A subnormal half is a normal float.
  if (operation && operation !== 'IsNormal' && scalarOf(x.type) === F16) return testAsFloat(x, classes);
  const infinity = splatValue(x.like(Infinity).value);
  assert(infinity?.kind === 'float', 'a class test takes floats');
  const bits = x.asInteger();
  const tests = classRanges(x.bits, infinity.bits).flatMap(([low, high], at): Term[] => {
    if (((mask.value >> BigInt(at)) & 1n) === 0n) return [];
    if (low === high) return [bits.icmp('eq', low).named('is.fpclass')];
    const tested = at < NAN_CLASSES ? bits.and((1n << BigInt(x.bits - 1)) - 1n) : bits;
    return [tested.sub(low).icmp('ule', high - low)];
  });
  return tests.length === 0 ? site.constant(site.inst.type, 0) : tests.reduce((a, b) => a.or(b));
}

const QUAD_VOTE_MINOR = 7;

function quadVote(opcode: 'and' | 'or'): Expansion {
  return row('i1 i1', `reads of the three neighbours, joined by ${opcode}`, (condition) => {
    if (readTriple(condition.site.builder.module).minor >= QUAD_VOTE_MINOR) return undefined;
    const own = condition.cast('zext', I32);
    const others = ['x', 'y', 'diagonal'].map((way) => own.call(`dx.quad.read.across.${way}`));
    return others.reduce((joined, other) => joined.apply(opcode, other), own).icmp('ne', 0);
  });
}

const POWER = "exp2(y * log2(x)), which like HLSL's pow is NaN for a negative x";

export const EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.abs': row('I I i1', 'the larger of x and 0 - x', (x) => x.call('smax', x.negate()).named('dx.max')),
  'llvm.atan2': row('F F F', 'atan(y / x), corrected for the quadrant', arctangent2),
  'llvm.exp': row('F F', 'exp2 of a multiple', (x) => x.like(Math.LOG2E).mul(x).call('exp2').named('dx.exp2')),
  'llvm.is.fpclass': row('i1 F i32', 'tests of its bits, or of a float', classTest),
  'llvm.log': scaledLogarithm(Math.LN2),
  // The two logarithms are rounded first, to get the factor that LLVM has.
  'llvm.log10': scaledLogarithm(Math.fround(Math.LN2) / Math.fround(Math.LN10)),
  'llvm.pow': row('F F F', POWER, power),
  'llvm.powi': row('F F int', POWER, integerPower),
  'llvm.usub.sat': row('I I I', 'a subtraction and a select', (a, b) =>
    a.icmp('ult', b).named('usub.cmp').choose(a.like(0), a.sub(b).named('usub.sub')).named('usub.sat'),
  ),
  'llvm.vector.reduce.add': row('int W', 'a chain of additions', (vector) => joinLanes(vector, plus)),
  'llvm.vector.reduce.fadd': row('F F V', 'a chain of additions', floatSum),
  'llvm.dx.all': truthTest('and'),
  'llvm.dx.any': truthTest('or'),
  'llvm.dx.cross': row('V V V', 'six products and three differences', cross),
  'llvm.dx.degrees': row('F F', 'a product with 180 / pi', (x) => x.mul(180 / Math.PI)),
  'llvm.dx.radians': row('F F', 'a product with pi / 180', (x) => x.mul(Math.PI / 180)),
  'llvm.dx.isinf': row('i1 F', 'a test of a float', testAsFloat),
  'llvm.dx.isnan': row('i1 F', 'a test of a float', testAsFloat),
  'llvm.dx.fdot': row('F V V', 'a dot product of separate scalars', floatDot),
  'llvm.dx.sdot': integerDot('imad'),
  'llvm.dx.udot': integerDot('umad'),
  'llvm.dx.lerp': row('F F F F', 'x + s * (y - x)', (x, y, s) => x.add(s.mul(y.sub(x))).named('dx.lerp')),
  'llvm.dx.nclamp': clamp('F', 'maxnum', 'minnum'),
  'llvm.dx.sclamp': clamp('I', 'smax', 'smin'),
  'llvm.dx.uclamp': clamp('I', 'umax', 'umin'),
  'llvm.dx.normalize': row('F F', 'a division by its length', normalize),
  'llvm.dx.quad.all': quadVote('and'),
  'llvm.dx.quad.any': quadVote('or'),
  'llvm.dx.sign': row('i32 N', '(0 < x) - (x < 0)', sign),
  'llvm.dx.step': row('F F F', 'a comparison and a select', (edge, x) => x.fcmp('olt', edge).choose(x.like(0), 1)),
};
