// Uniform, push-constant and storage blocks, which are addressed in bytes so that any layout can be served.

import { i32Constant, poisonConstant } from '../../../ir/constants.ts';
import { arrayType, I32, I8, scalarCount, scalarOf } from '../../../ir/types.ts';
import { vectorType, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { constantOffset, offsetValue, scaled, sum } from '../../../targets/dxil/lower/memory/offsets.ts';
import { variableOffset, type Offset } from '../../../targets/dxil/lower/memory/offsets.ts';
import type { Emitter } from '../emitter.ts';
import { allLanes, lane, upTo, vectorOf } from '../lanes.ts';
import { loadWithStatus } from '../places/buffers.ts';
import { basePointer, resourceAtomic } from '../handles.ts';

export interface BlockAddress {
  readonly handle: Value;
  /** In bytes. */
  readonly offset: Value | Offset;
}

/** A uniform block becomes a constant buffer, which holds no more. */
export const MAX_UNIFORM_BYTES = 65536;

function isUniform({ type }: Value): boolean {
  return type.kind === 'target' && type.name === 'dx.CBuffer';
}

/** Of a scalar, or a vector of up to four, with 8 to 64 bits each. */
export function loadFromBlock(out: Emitter, at: BlockAddress, type: Type): Value {
  const { handle } = at;
  if (scalarOf(type) === I8) {
    const bytes = upTo(scalarCount(type)).map((index) => {
      const { word, shift } = wordAround(out, at, index);
      return out.cast('trunc', out.binary('lshr', loadFromBlock(out, word, I32), shift), I8, 'byte');
    });
    return vectorOf(out, bytes);
  }
  if (!isUniform(handle))
    return loadWithStatus(out, 'load.rawbuffer', type, [handle, byteOffset(out, at), poisonConstant(I32)]);
  const { constant, terms } = asSum(at.offset);
  let pointer: Value = basePointer(out.builder, handle, 'block');
  for (const [index, stride] of terms) pointer = out.gep(arrayType(I8, stride), pointer, [index], 'element');
  if (constant !== 0) pointer = out.gep(I8, pointer, [constant], 'member');
  return out.builder.load(type, pointer, '', out.fn.module.layout.storeSize(scalarOf(type)));
}

export function storeToBlock(out: Emitter, at: BlockAddress, value: Value): void {
  const { handle } = at;
  if (handle.type.kind !== 'target' || !handle.type.integers[0]) out.refuse('this block cannot be written');
  if (scalarOf(value.type) !== I8) {
    const operands = [handle, byteOffset(out, at), poisonConstant(I32), value];
    return void out.call('dx.resource.store.rawbuffer', VOID, operands, [handle.type, value.type]);
  }
  // DXIL stores no single bytes, and other lanes may be writing the rest of the word.
  for (const [index, byte] of allLanes(out, value).entries()) {
    const { word, shift } = wordAround(out, at, index);
    const others = out.binary('xor', out.binary('shl', i32Constant(0xff), shift), -1);
    resourceAtomic(out, handle, byteOffset(out, word), 'and', [others]);
    resourceAtomic(out, handle, byteOffset(out, word), 'or', [out.binary('shl', out.cast('zext', byte, I32), shift)]);
  }
}

/** Of a storage block, in bytes. */
export function blockSize(out: Emitter, handle: Value): Value {
  const sizes = out.call('dx.resource.getdimensions', vectorType(I32, 4), [handle, i32Constant(0)], [handle.type]);
  return lane(out, sizes, 0);
}

export function byteOffset(out: Emitter, { offset }: BlockAddress): Value {
  return 'terms' in offset ? offsetValue(out.builder, offset) : offset;
}

/** The word that holds the byte `index` places on, and how many bits up in it that is. */
function wordAround(out: Emitter, at: BlockAddress, index: number): { word: BlockAddress; shift: Value } {
  const byte = out.binary('add', byteOffset(out, at), index);
  return {
    word: { handle: at.handle, offset: scaled(variableOffset(out.binary('lshr', byte, 2)), 4) },
    shift: out.binary('shl', out.binary('and', byte, 3), 3, 'shift'),
  };
}

/** Strides tell which column of a row a load needs, so they are taken out of a computed offset again. */
function asSum(offset: Value | Offset): Offset {
  if ('terms' in offset) return offset;
  let total = constantOffset(0);
  const pending = [offset];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [left, right] = next.kind === 'instruction' ? next.operands() : [];
    const opcode = next.kind === 'instruction' ? next.opcode : undefined;
    if (opcode === 'add') pending.push(left, right);
    else if (opcode === 'mul' && right.kind === 'int')
      total = sum(total, scaled(variableOffset(left), Number(right.value)));
    else total = sum(total, variableOffset(next));
  }
  return total;
}
