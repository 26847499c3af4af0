// Arithmetic that reports or saturates on overflow, which an optimiser makes of a shader's own range checks.

import { intConstant, poisonConstant } from '../../../../ir/constants.ts';
import { I1, scalarOf, structType, withScalar } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { refuse } from '../intrinsic-calls.ts';
import { row, type Expansion, type Formula } from './formula.ts';

type Test = (f: Formula, a: Value, b: Value, wrapped: Value) => Value;

function isNegative(f: Formula, value: Value): Value {
  return f.builder.icmp('slt', value, f.number(value, 0));
}

/** The greatest signed value, plus one where `isLeast` holds, which wraps it to the least. */
function signedLimit({ builder }: Formula, like: Value, isLeast: Value): Value {
  const signBit = 1n << BigInt(builder.module.layout.sizeInBits(scalarOf(like.type)) - 1);
  return builder.select(isLeast, intConstant(like.type, signBit), intConstant(like.type, signBit - 1n));
}

/** By a division, because a wider product would need 64-bit hardware. All three are unsigned. */
function productExceeds(f: Formula, a: Value, b: Value, limit: Value): Value {
  const most = f.op('udiv', limit, f.apply('umax', [a, f.number(a, 1)]));
  return f.op('and', f.builder.icmp('ne', a, f.number(a, 0)), f.builder.icmp('ugt', b, most));
}

const signedSum: Test = (f, a, b, sum) => f.op('xor', f.builder.icmp('slt', sum, a), isNegative(f, b));

const signedDifference: Test = (f, a, b, difference) =>
  f.op('xor', f.builder.icmp('sgt', difference, a), isNegative(f, b));

const signedProduct: Test = (f, a, b) => {
  const [x, y] = [a, b].map((value) => f.apply('smax', [value, f.op('sub', f.number(value, 0), value)]));
  return productExceeds(f, x, y, signedLimit(f, a, isNegative(f, f.op('xor', a, b))));
};

function reporting(opcode: 'add' | 'sub' | 'mul', overflows: Test): Expansion {
  return row('struct I I', `a plain ${opcode} and a test`, (f, a, b) => {
    const { type } = f.call;
    if (type !== structType([a.type, withScalar(a.type, I1)]))
      refuse(f.call, 'invalid intrinsic signature: an overflow intrinsic returns its result and an i1');
    const wrapped = f.op(opcode, a, b);
    const first = f.builder.insertValue(poisonConstant(type), wrapped, [0]);
    return f.builder.insertValue(first, overflows(f, a, b, wrapped), [1]);
  });
}

/** An overflow goes the way of the first operand's sign. */
function saturating(opcode: 'add' | 'sub', overflows: Test): Expansion {
  return row('I I I', `a plain ${opcode} and a select`, (f, a, b) => {
    const wrapped = f.op(opcode, a, b);
    return f.builder.select(overflows(f, a, b, wrapped), signedLimit(f, a, isNegative(f, a)), wrapped);
  });
}

/** `llvm.uadd.with.overflow` has an operation of its own. */
export const OVERFLOW_EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.sadd.sat': saturating('add', signedSum),
  'llvm.ssub.sat': saturating('sub', signedDifference),
  'llvm.sadd.with.overflow': reporting('add', signedSum),
  'llvm.ssub.with.overflow': reporting('sub', signedDifference),
  'llvm.usub.with.overflow': reporting('sub', (f, a, b) => f.builder.icmp('ult', a, b)),
  'llvm.smul.with.overflow': reporting('mul', signedProduct),
  'llvm.umul.with.overflow': reporting('mul', (f, a, b) => productExceeds(f, a, b, f.number(a, -1))),
};
