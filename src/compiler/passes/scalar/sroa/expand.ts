// Turns accesses to whole aggregates, `memset` and `memcpy` into loads and stores of single members.

import { type BlockOperation, blockOperation } from '../../../analysis/alias.ts';
import { memoryAccess } from '../../../ir/addressing.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import { Builder } from '../../../ir/builder.ts';
import { i32Constant, intConstant, poisonConstant, zeroConstant } from '../../../ir/constants.ts';
import { commonAlignment, type DataLayout } from '../../../ir/data-layout.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { INBOUNDS } from '../../../ir/opcodes.ts';
import { I8, intType, isAggregate, memberCount, memberType, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { allOnes } from '../../../support/integer.ts';
import { isPlainBytes, reinterpret } from '../reinterpret.ts';
import type { Access, Slot } from './accesses.ts';

export interface Piece {
  readonly type: Type;
  readonly offset: number;
}

/** A scalar or vector inside an aggregate. */
interface Leaf extends Piece {
  readonly path: readonly number[];
}

/** More values than this would not fit in registers anyway. */
const MAX_MEMBERS = 256;

/** Leaves the access as it is if it is volatile, too large, or of one member already. */
export function expandAccess(access: Access, slot: Slot): void {
  const { inst } = access;
  const { layout } = slot.function.module;
  const operation = blockOperation(inst);
  if (isSimpleAccess(inst)) expandAggregateAccess(inst, layout);
  if (!operation || operation.isVolatile || (!operation.isCopy && operation.source.kind !== 'int')) return;
  const { allocatedType } = slot.data;
  const members = leavesOf(allocatedType, layout)?.filter((leaf) => !isInShortByteArray(leaf, allocatedType));
  const pieces = members && piecesBetween(members, access, layout);
  if (pieces?.every((piece) => strideFor(piece, layout))) expandBlockOperation(inst, operation, pieces);
}

/** Clang pads structs with such arrays. They are better moved as words, and DXIL cannot move a byte at all. */
function isInShortByteArray({ type, path }: Leaf, root: Type): boolean {
  if (type !== I8 || path.length < 2) return false;
  const parent = path.slice(0, -1).reduce((outer, index) => defined(memberType(outer, index), 'a member'), root);
  return parent.kind === 'array' && parent.length < 16;
}

/** In order of address; undefined if there are too many. */
export function leavesOf(root: Type, layout: DataLayout, limit = MAX_MEMBERS): Leaf[] | undefined {
  const leaves: Leaf[] = [];
  const stack: Leaf[] = [{ type: root, offset: 0, path: [] }];
  let members = 0;
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { type, offset, path } = next;
    if (!isAggregate(type)) {
      leaves.push(next);
      continue;
    }
    if ((members += memberCount(type)) > limit) return undefined;
    for (let index = memberCount(type) - 1; index >= 0; index--) {
      const member = type.kind === 'struct' ? type.fields[index] : type.element;
      const start =
        type.kind === 'struct' ? layout.structLayout(type).offsets[index] : index * layout.allocSize(member);
      stack.push({ type: member, offset: offset + start, path: [...path, index] });
    }
  }
  return leaves;
}

export function expandAggregateAccess(inst: Instruction<'load' | 'store'>, layout: DataLayout, limit?: number): void {
  const access = memoryAccess(inst);
  const leaves = access && isAggregate(access.type) ? leavesOf(access.type, layout, limit) : undefined;
  if (!access || !leaves) return;
  const builder = Builder.before(inst);
  let loaded: Value = leaves.length > 0 ? poisonConstant(access.type) : zeroConstant(access.type);
  for (const { type, offset, path } of leaves) {
    const address = builder.gep(access.type, access.pointer, [0, ...path].map(i32Constant), '', INBOUNDS);
    const align = commonAlignment(inst.data.align ?? layout.abiAlign(access.type), offset);
    if (inst.opcode === 'store') builder.store(builder.extractValue(inst.operand(0), path), address, align);
    else loaded = builder.insertValue(loaded, builder.load(type, address, '', align), path);
  }
  inst.replaceWith(loaded);
}

/** Covers the access with the members that lie wholly inside it, and with integers for the bytes between. */
export function piecesBetween(
  members: readonly Piece[],
  { start, end }: Pick<Access, 'start' | 'end'>,
  layout: DataLayout,
): Piece[] {
  const pieces: Piece[] = [];
  let position = start;
  function add(type: Type): void {
    pieces.push({ type, offset: position - start });
    position += layout.storeSize(type);
  }
  function fillUpTo(limit: number): void {
    while (position < limit) add(intType(8 * commonAlignment(commonAlignment(4, position), limit - position)));
  }
  for (const { type, offset } of members) {
    const isCopiedExactly = ['pointer', 'target'].includes(type.kind) || isPlainBytes(type, layout);
    if (offset < start || offset + layout.storeSize(type) > end || !isCopiedExactly) continue;
    fillUpTo(offset);
    add(type);
  }
  fillUpTo(end);
  return pieces;
}

function expandBlockOperation(call: Instruction, operation: BlockOperation, pieces: readonly Piece[]): void {
  const builder = Builder.before(call);
  const { destination, source } = operation;
  const alignAt = (argument: number, offset: number): number =>
    commonAlignment(argumentAlignment(call, argument), offset);

  // All loads come first, so overlapping ranges are copied rightly too.
  const values = pieces.map((piece) =>
    source.kind === 'int'
      ? filledWith(source.value, piece.type, builder)
      : builder.load(piece.type, addressOf(piece, source, builder), '', alignAt(1, piece.offset)),
  );
  pieces.forEach((piece, index) =>
    builder.store(values[index], addressOf(piece, destination, builder), alignAt(0, piece.offset)),
  );
  call.erase();
}

/** A type in whose steps a GEP can reach the piece. Bytes do not always serve: DXC lays an `i8` out in four. */
function strideFor({ type, offset }: Piece, layout: DataLayout): Type | undefined {
  return [type, I8].find((stride) => offset % layout.allocSize(stride) === 0);
}

function addressOf(piece: Piece, start: Value, builder: Builder): Value {
  if (piece.offset === 0) return start;
  const { layout } = builder.module;
  const stride = defined(strideFor(piece, layout), 'a stride');
  return builder.gep(stride, start, [i32Constant(piece.offset / layout.allocSize(stride))], '', INBOUNDS);
}

export function filledWith(byte: bigint, type: Type, builder: Builder): Value {
  if (byte === 0n) return zeroConstant(type);
  const bits = builder.module.layout.sizeInBits(type);
  return reinterpret(builder, intConstant(intType(bits), (allOnes(bits) / 0xffn) * byte), type);
}

/** Before LLVM 7, one alignment for both pointers was the fourth of five arguments. */
function argumentAlignment(call: Instruction, argument: number): number {
  if (!call.is('call')) return 1;
  const shared = call.data.argumentCount === 5 ? call.operand(4) : undefined;
  const written =
    shared?.kind === 'int' ? shared.value : findAttribute(call.data.attributes.parameters[argument], 'align')?.value;
  return Number(written) || 1;
}
