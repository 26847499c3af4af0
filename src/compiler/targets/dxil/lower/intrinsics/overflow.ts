// Arithmetic that reports or saturates on overflow, which an optimiser makes of a shader's own range checks.

import { poisonConstant } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import { I1, structType, withScalar } from '../../../../ir/types.ts';
import { refuse } from '../intrinsic-calls.ts';
import { row, type Expansion } from './expansion.ts';

type Test = (a: Term, b: Term, wrapped: Term) => Term;

const isNegative = (x: Term): Term => x.icmp('slt', 0);

/** The greatest signed value, plus one where `isLeast` holds, which wraps it to the least. */
function signedLimit(x: Term, isLeast: Term): Term {
  const signBit = 1n << BigInt(x.bits - 1);
  return isLeast.choose(x.like(signBit), signBit - 1n);
}

/** By a division, because a wider product would need 64-bit hardware. All three are unsigned. */
function productExceeds(a: Term, b: Term, limit: Term): Term {
  const most = limit.apply('udiv', a.call('umax', 1));
  return a.icmp('ne', 0).and(b.icmp('ugt', most));
}

const signedSum: Test = (a, b, sum) => sum.icmp('slt', a).xor(isNegative(b));

const signedDifference: Test = (a, b, difference) => difference.icmp('sgt', a).xor(isNegative(b));

const signedProduct: Test = (a, b) => {
  const [x, y] = [a, b].map((value) => value.call('smax', value.negate()));
  return productExceeds(x, y, signedLimit(a, isNegative(a.xor(b))));
};

function reporting(opcode: 'add' | 'sub' | 'mul', overflows: Test): Expansion {
  return row('struct I I', `a plain ${opcode} and a test`, (a, b) => {
    const { inst, builder } = a.site;
    if (inst.type !== structType([a.type, withScalar(a.type, I1)]))
      refuse(inst, 'invalid intrinsic signature: an overflow intrinsic returns its result and an i1');
    const wrapped = a.apply(opcode, b);
    const first = builder.insertValue(poisonConstant(inst.type), wrapped.value, [0]);
    return a.site.term(builder.insertValue(first, overflows(a, b, wrapped).value, [1]));
  });
}

/** An overflow goes the way of the first operand's sign. */
function saturating(opcode: 'add' | 'sub', overflows: Test): Expansion {
  return row('I I I', `a plain ${opcode} and a select`, (a, b) => {
    const wrapped = a.apply(opcode, b);
    return overflows(a, b, wrapped).choose(signedLimit(a, isNegative(a)), wrapped);
  });
}

/** `llvm.uadd.with.overflow` has an operation of its own. */
export const OVERFLOW_EXPANSIONS: Readonly<Record<string, Expansion | undefined>> = {
  'llvm.sadd.sat': saturating('add', signedSum),
  'llvm.ssub.sat': saturating('sub', signedDifference),
  'llvm.sadd.with.overflow': reporting('add', signedSum),
  'llvm.ssub.with.overflow': reporting('sub', signedDifference),
  'llvm.usub.with.overflow': reporting('sub', (a, b) => a.icmp('ult', b)),
  'llvm.smul.with.overflow': reporting('mul', signedProduct),
  'llvm.umul.with.overflow': reporting('mul', (a, b) => productExceeds(a, b, a.like(-1))),
};
