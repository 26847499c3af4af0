// The intrinsics that DXIL lacks, each written with those that it has.

import { intrinsicName } from '../../../../ir/calls.ts';
import { i32Constant, i64Constant, intConstant, isZero } from '../../../../ir/constants.ts';
import { poisonConstant, splatValue, zeroConstant } from '../../../../ir/constants.ts';
import type { FloatPredicate } from '../../../../ir/opcodes.ts';
import { F16, F32, I32, intType, memberCount, scalarOf, withScalar, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { assert, defined } from '../../../../support/assert.ts';
import { CLASS_OPERATIONS } from './direct-operations.ts';
import { row, type Expansion, type Formula } from './formula.ts';
import { folded, refuse, timesOf } from '../intrinsic-calls.ts';
import { readTriple } from '../../../../ir/shader/triple.ts';

const isFloat = (value: Value): boolean => scalarOf(value.type).kind === 'float';

function scaledLogarithm(factor: number): Expansion {
  return row('F F', 'a multiple of log2', (f, x) =>
    f.op('fmul', f.number(x, factor), f.apply('log2', [x], 'elt.log2')),
  );
}

function power(f: Formula, base: Value, exponent: Value): Value {
  return f.apply('exp2', [f.op('fmul', f.apply('log2', [base], 'elt.log2'), exponent)], 'elt.exp2');
}

function integerPower(f: Formula, base: Value, exponent: Value): Value {
  const converted = f.builder.cast('sitofp', exponent, withScalar(exponent.type, scalarOf(base.type)));
  return power(f, base, converted.type === base.type ? converted : splat(f, converted, base.type));
}

function splat({ builder }: Formula, scalar: Value, type: Type): Value {
  const first = builder.insertElement(poisonConstant(type), scalar, i64Constant(0), '.splatinsert');
  const mask = timesOf(memberCount(type), () => 0);
  return builder.shuffleVector(first, poisonConstant(type), mask, '.splat');
}

/** The arctangent of y / x is right for positive x. The rest of the plane is corrected, a region at a time. */
function arctangent2(f: Formula, y: Value, x: Value): Value {
  const { builder } = f;
  const { flags } = f.call;
  const compare = (predicate: FloatPredicate, value: Value): Value =>
    builder.fcmp(predicate, value, f.number(x, 0), '', flags);
  const angle = f.apply('atan', [builder.binary('fdiv', y, x, '', flags)], 'Elt.Atan');
  const turnedUp = builder.binary('fadd', angle, f.number(x, Math.PI), '', flags);
  const turnedDown = builder.binary('fsub', angle, f.number(x, Math.PI), '', flags);
  const [left, onAxis, above, below] = [compare('olt', x), compare('oeq', x), compare('oge', y), compare('olt', y)];
  const regions = [
    [left, above, turnedUp],
    [left, below, turnedDown],
    [onAxis, below, f.number(x, -Math.PI / 2)],
    [onAxis, above, f.number(x, Math.PI / 2)],
  ];
  return regions.reduce(
    (otherwise, [column, half, value]) => builder.select(f.op('and', column, half), value, otherwise, '', flags),
    angle,
  );
}

function truthTest(opcode: 'and' | 'or'): Expansion {
  return row('i1 N', `comparisons with zero, joined by ${opcode}`, (f, x) => {
    const zero = zeroConstant(x.type);
    const truths = isFloat(x) ? f.builder.fcmp('une', x, zero) : f.builder.icmp('ne', x, zero);
    return x.type.kind === 'vector' ? f.reduce(opcode, truths) : truths;
  });
}

function clamp(type: 'F' | 'I', max: string, min: string): Expansion {
  return row(`${type} ${type} ${type} ${type}`, `${max} and then ${min}`, (f, x, low, high) =>
    f.apply(min, [f.apply(max, [x, low], 'dx.max'), high], 'dx.min'),
  );
}

function cross(f: Formula, a: Value, b: Value): Value {
  if (memberCount(a.type) !== 3) refuse(f.call, 'a cross product takes vectors of exactly 3 elements');
  const x = timesOf(3, (index) => f.lane(a, index, `x${index}`));
  const y = timesOf(3, (index) => f.lane(b, index, `y${index}`));
  const lanes = timesOf(3, (index) => {
    const [next, last] = [(index + 1) % 3, (index + 2) % 3];
    return f.op('fsub', f.op('fmul', x[next], y[last]), f.op('fmul', x[last], y[next]), f.call.name);
  });
  const insert = (vector: Value, lane: Value, at: number): Value =>
    f.builder.insertElement(vector, lane, i64Constant(at));
  return lanes.reduce(insert, poisonConstant(a.type));
}

function floatDot(f: Formula, a: Value, b: Value): Value {
  const length = memberCount(a.type);
  if (length < 2 || length > 4) refuse(f.call, 'Invalid dot product input vector: length is outside 2-4');
  const lanes = [a, b].flatMap((vector) =>
    timesOf(length, (index) => folded(f.builder.extractElement(vector, i32Constant(index)))),
  );
  return f.apply(`dx.dot${length}`, lanes, 'dot');
}

function integerDot(mad: string): Expansion {
  return row('int W W', `a product and a chain of ${mad}`, (f, a, b) => {
    let sum = f.op('mul', f.lane(a, 0), f.lane(b, 0));
    for (let index = 1; index < memberCount(a.type); index++) {
      sum = f.apply(`dx.${mad}`, [f.lane(a, index), f.lane(b, index), sum], 'dx.mad');
    }
    return sum;
  });
}

function normalize(f: Formula, x: Value): Value {
  if (memberCount(x.type) < 2) {
    // x / x is 1, or NaN where there is no direction.
    const unit = f.op('fdiv', x, x);
    const isNegative = f.builder.fcmp('olt', x, f.number(x, 0));
    return f.builder.select(isNegative, f.op('fsub', f.number(x, 0), unit), unit);
  }
  return f.op('fmul', x, splat(f, f.apply('dx.rsqrt', [floatDot(f, x, x)], 'dx.rsqrt'), x.type));
}

function sign({ builder, call }: Formula, x: Value): Value {
  const less = (a: Value, b: Value): Value => (isFloat(x) ? builder.fcmp('olt', a, b) : builder.icmp('slt', a, b));
  const zero = zeroConstant(x.type);
  const [positive, negative] = [less(zero, x), less(x, zero)].map((test) => builder.cast('zext', test, call.type));
  return builder.binary('sub', positive, negative);
}

function floatSum(f: Formula, start: Value, vector: Value): Value {
  const first = f.lane(vector, 0);
  return f.reduce('fadd', vector, isZero(start) ? first : f.op('fadd', first, start));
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
function testAsFloat({ builder, call }: Formula, x: Value, ...rest: Value[]): Value | undefined {
  if (scalarOf(x.type) !== F16) return undefined;
  const wide = builder.cast('fpext', x, withScalar(x.type, F32));
  return builder.intrinsic(defined(intrinsicName(call), 'an intrinsic'), [wide.type], call.type, [wide, ...rest]);
}

const NAN_CLASSES = 2;

function classTest(f: Formula, x: Value, mask: Value): Value | undefined {
  if (mask.kind !== 'int') refuse(f.call, 'the mask of a class test must be a constant');
  const operation = CLASS_OPERATIONS.get(mask.value);
  if (operation && scalarOf(x.type) === F32) return undefined;
  // A subnormal half is a normal float.
  if (operation && operation !== 'IsNormal' && scalarOf(x.type) === F16) return testAsFloat(f, x, mask);
  const infinity = splatValue(f.number(x, Infinity));
  assert(infinity?.kind === 'float', 'a class test takes floats');
  const width = infinity.type.bits;
  const bits = f.builder.bitcast(x, withScalar(x.type, intType(width)));
  const constant = (value: bigint): Value => intConstant(bits.type, value);
  const tests = classRanges(width, infinity.bits).flatMap(([low, high], at): Value[] => {
    if (((mask.value >> BigInt(at)) & 1n) === 0n) return [];
    if (low === high) return [f.builder.icmp('eq', bits, constant(low), 'is.fpclass')];
    const tested = at < NAN_CLASSES ? f.op('and', bits, constant((1n << BigInt(width - 1)) - 1n)) : bits;
    return [f.builder.icmp('ule', f.op('sub', tested, constant(low)), constant(high - low))];
  });
  return tests.length === 0 ? zeroConstant(f.call.type) : tests.reduce((a, b) => f.op('or', a, b));
}

const QUAD_VOTE_MINOR = 7;

function quadVote(opcode: 'and' | 'or'): Expansion {
  return row('i1 i1', `reads of the three neighbours, joined by ${opcode}`, (f, condition) => {
    if (readTriple(f.builder.module).minor >= QUAD_VOTE_MINOR) return undefined;
    const own = f.builder.cast('zext', condition, I32);
    const others = ['x', 'y', 'diagonal'].map((way) => f.apply(`dx.quad.read.across.${way}`, [own]));
    return f.builder.icmp(
      'ne',
      others.reduce((joined, other) => f.op(opcode, joined, other), own),
      i32Constant(0),
    );
  });
}

const POWER = "exp2(y * log2(x)), which like HLSL's pow is NaN for a negative x";

export const EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.abs': row('I I i1', 'the larger of x and 0 - x', (f, x) =>
    f.apply('smax', [x, f.op('sub', f.number(x, 0), x)], 'dx.max'),
  ),
  'llvm.atan2': row('F F F', 'atan(y / x), corrected for the quadrant', arctangent2),
  'llvm.exp': row('F F', 'exp2 of a multiple', (f, x) =>
    f.apply('exp2', [f.op('fmul', f.number(x, Math.LOG2E), x)], 'dx.exp2'),
  ),
  'llvm.is.fpclass': row('i1 F i32', 'tests of its bits, or of a float', classTest),
  'llvm.log': scaledLogarithm(Math.LN2),
  // The two logarithms are rounded first, to get the factor that LLVM has.
  'llvm.log10': scaledLogarithm(Math.fround(Math.LN2) / Math.fround(Math.LN10)),
  'llvm.pow': row('F F F', POWER, power),
  'llvm.powi': row('F F int', POWER, integerPower),
  'llvm.usub.sat': row('I I I', 'a subtraction and a select', (f, a, b) =>
    f.builder.select(
      f.builder.icmp('ult', a, b, 'usub.cmp'),
      f.number(a, 0),
      f.op('sub', a, b, 'usub.sub'),
      'usub.sat',
    ),
  ),
  'llvm.vector.reduce.add': row('int W', 'a chain of additions', (f, vector) => f.reduce('add', vector)),
  'llvm.vector.reduce.fadd': row('F F V', 'a chain of additions', floatSum),
  'llvm.dx.all': truthTest('and'),
  'llvm.dx.any': truthTest('or'),
  'llvm.dx.cross': row('V V V', 'six products and three differences', cross),
  'llvm.dx.degrees': row('F F', 'a product with 180 / pi', (f, x) => f.op('fmul', x, f.number(x, 180 / Math.PI))),
  'llvm.dx.radians': row('F F', 'a product with pi / 180', (f, x) => f.op('fmul', x, f.number(x, Math.PI / 180))),
  'llvm.dx.isinf': row('i1 F', 'a test of a float', testAsFloat),
  'llvm.dx.isnan': row('i1 F', 'a test of a float', testAsFloat),
  'llvm.dx.fdot': row('F V V', 'a dot product of separate scalars', floatDot),
  'llvm.dx.sdot': integerDot('imad'),
  'llvm.dx.udot': integerDot('umad'),
  'llvm.dx.lerp': row('F F F F', 'x + s * (y - x)', (f, x, y, s) =>
    f.op('fadd', x, f.op('fmul', s, f.op('fsub', y, x)), 'dx.lerp'),
  ),
  'llvm.dx.nclamp': clamp('F', 'maxnum', 'minnum'),
  'llvm.dx.sclamp': clamp('I', 'smax', 'smin'),
  'llvm.dx.uclamp': clamp('I', 'umax', 'umin'),
  'llvm.dx.normalize': row('F F', 'a division by its length', normalize),
  'llvm.dx.quad.all': quadVote('and'),
  'llvm.dx.quad.any': quadVote('or'),
  'llvm.dx.sign': row('i32 N', '(0 < x) - (x < 0)', sign),
  'llvm.dx.step': row('F F F', 'a comparison and a select', (f, edge, x) =>
    f.builder.select(f.builder.fcmp('olt', x, edge), f.number(x, 0), f.number(x, 1)),
  ),
};
