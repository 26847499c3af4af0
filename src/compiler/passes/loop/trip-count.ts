// Writes out how often a counted loop goes round, and what its variables are by then.

import { type ExitTest, hasUnitStep, type Induction } from '../../analysis/induction.ts';
import { simplifyInstruction } from '../../analysis/simplify.ts';
import type { Builder } from '../../ir/builder.ts';
import { intConstant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { BinaryOpcode } from '../../ir/opcodes.ts';
import type { Value } from '../../ir/value.ts';

/** The instruction, or the simpler value that has replaced it. */
export function simplified(inst: Instruction): Value {
  const simpler = simplifyInstruction(inst);
  if (simpler) inst.replaceWith(simpler);
  return simpler ?? inst;
}

export function arithmetic(builder: Builder, opcode: BinaryOpcode, left: Value, right: Value | bigint): Value {
  return simplified(builder.binary(opcode, left, typeof right === 'bigint' ? intConstant(left.type, right) : right));
}

/** How often one of `countedTests` lets the loop go on before it fails. It is a constant if the start and limit are. */
export function buildPassCount(builder: Builder, { induction, testsNext, predicate, limit }: ExitTest): Value {
  const { start, step } = induction;
  const first = testsNext ? arithmetic(builder, 'add', start, step) : start;
  const rises = step.signed > 0n;
  const distance = rises ? arithmetic(builder, 'sub', limit, first) : arithmetic(builder, 'sub', first, limit);
  const stride = rises ? step.signed : -step.signed;
  if (predicate === 'ne') return arithmetic(builder, 'udiv', distance, stride);

  const isStrict = predicate.endsWith('t');
  let passes = distance;
  if (!isStrict || !hasUnitStep(induction)) {
    const toLastPass = arithmetic(builder, 'sub', distance, isStrict ? 1n : 0n);
    passes = arithmetic(builder, 'add', arithmetic(builder, 'udiv', toLastPass, stride), 1n);
  }
  const passesOnce = simplified(builder.icmp(predicate, first, limit));
  return simplified(builder.select(passesOnce, passes, intConstant(start.type, 0)));
}

export function buildValueAfter(builder: Builder, { start, step }: Induction, steps: Value): Value {
  const travelled = arithmetic(builder, 'mul', builder.resize(steps, step.type, 'zext'), step);
  return arithmetic(builder, 'add', travelled, start);
}

export function hasConstantBounds({ induction, limit }: ExitTest): boolean {
  return induction.start.kind === 'int' && limit.kind === 'int';
}
