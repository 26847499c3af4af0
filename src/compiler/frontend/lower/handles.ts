// What every kind of buffer does through its handle.

import type { Builder } from '../../ir/builder.ts';
import { i32Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { AtomicOperation as IrAtomic } from '../../ir/opcodes.ts';
import { pointerType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { Emitter } from './emitter.ts';

const CONSTANT_BUFFER_SPACE = 2;

export function basePointer(builder: Builder, handle: Value, name: string): Instruction {
  const pointer = pointerType(CONSTANT_BUFFER_SPACE);
  return builder.intrinsic('llvm.dx.resource.getbasepointer', [pointer, handle.type], pointer, [handle], name);
}

/** In the order of DXIL's codes for them. */
const RESOURCE_ATOMICS: readonly IrAtomic[] = ['add', 'and', 'or', 'xor', 'min', 'max', 'umin', 'umax', 'xchg'];

/** Without an operation, it compares with the first operand and exchanges for the second. */
export function resourceAtomic(
  out: Emitter,
  handle: Value,
  coordinates: Value,
  operation: IrAtomic | undefined,
  operands: readonly Value[],
): Value {
  const [{ type }] = operands;
  const code = operation ? [i32Constant(RESOURCE_ATOMICS.indexOf(operation))] : [];
  const name = `dx.resource.atomic.${operation ? 'binop' : 'compare.exchange'}`;
  return out.call(name, type, [handle, ...code, coordinates, ...operands], [type, handle.type]);
}
