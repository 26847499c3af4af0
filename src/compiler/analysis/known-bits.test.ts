import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFunction } from '../../testing/ir/text.ts';
import { type Constant, intConstant, isConstant } from '../ir/constants.ts';
import { foldInstruction } from '../ir/fold/fold.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Value } from '../ir/value.ts';
import { fitsSigned } from '../support/integer.ts';
import { knownBits, knownRange, leadingZeros, signBits, trailingZeros } from './known-bits.ts';
import { simplifyInstruction } from './simplify.ts';

const BINARY = ['and', 'or', 'xor', 'add', 'add nsw', 'sub', 'mul', 'mul nsw', 'udiv', 'urem', 'shl', 'lshr', 'ashr'];
const SHAPES: ((name: string, a: string, b: string) => string)[] = [
  ...BINARY.map((opcode) => (name: string, a: string, b: string) => `${name} = ${opcode} i4 ${a}, ${b}`),
  ...['umin', 'umax', 'smin', 'smax'].map(
    (op) => (name: string, a: string, b: string) => `${name} = call i4 @llvm.${op}.i4(i4 ${a}, i4 ${b})`,
  ),
  ...['zext', 'zext nneg', 'sext'].map(
    (op) => (name: string, a: string) => `${name}t = trunc i4 ${a} to i2\n${name} = ${op} i2 ${name}t to i4`,
  ),
  ...['ult', 'sge', 'eq'].map(
    (op) => (name: string, a: string, b: string) =>
      `${name}c = icmp ${op} i4 ${a}, ${b}\n${name} = select i1 ${name}c, i4 ${a}, i4 5`,
  ),
];

test('known bits, sign bits and simplifications hold for every input', () => {
  const step = fc.tuple(fc.constantFrom(...SHAPES), fc.nat(99), fc.nat(99), fc.option(fc.nat(15), { freq: 2 }));
  const property = fc.property(fc.array(step, { minLength: 5, maxLength: 5 }), (steps) => {
    const lines = steps.map(([shape, a, b, constant], index) =>
      shape(`%v${index + 2}`, `%v${index + 1 - (a % 2)}`, String(constant ?? `%v${b % (index + 2)}`)),
    );
    const fn = parseFunction(`define void @f(i4 %v0, i4 %v1) {\n${lines.join('\n')}\nret void\n}`);
    const claims = fn
      .instructions()
      .map((inst) => ({ inst, known: knownBits(inst), signs: signBits(inst), simpler: simplifyInstruction(inst) }));
    for (let input = 0; input < 256; input++) {
      const values = new Map<Value, Constant | undefined>(
        fn.arguments.map((argument) => [argument, intConstant(argument.type, input >> (4 * argument.index))]),
      );
      const valueOf = (value: Value) => (isConstant(value) ? value : values.get(value));
      for (const { inst, known, signs, simpler } of claims) {
        const result = foldInstruction(inst, valueOf);
        values.set(inst, result);
        if (result?.kind !== 'int') continue;
        const holds = (result.value & known.zeros) === 0n && (~result.value & known.ones) === 0n;
        const isEqual = !simpler || valueOf(simpler) === result;
        if (!holds || !isEqual || !fitsSigned(known.width - signs + 1, result.signed)) return false;
      }
    }
    return true;
  });
  fc.assert(property, { seed: 6, numRuns: 150 });
});

test('work-item ids are small, and an induction variable keeps its alignment and sign', () => {
  const fn = parseFunction(`define amdgpu_kernel void @f() "amdgpu-flat-work-group-size"="1,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = shl i32 %id, 2
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 256
  br label %loop
}`);
  const [start, i] = ['start', 'i'].map((name) => knownBits(fn.locals.get(name) as Instruction));
  expect(knownRange(start, true)).toEqual([0n, 252n]);
  expect([trailingZeros(i), leadingZeros(i)]).toEqual([2, 1]);
});
