/**
 * Writes `memcpy`, `memmove`, `memset` and accesses to whole structs and arrays as loads and stores of single members,
 * and removes lifetime markers.
 *
 * Upstream counterparts: `DXILMemIntrinsics` in LLVM 22, and part of `DXILLegalizePass` in LLVM 21. Unlike them, a
 * `memset` fills every byte of an element, not just the lowest.
 */
import { blockOperation, isLifetimeMarker, type BlockOperation } from '../../../../analysis/alias.ts';
import { intrinsicName } from '../../../../ir/calls.ts';
import { Builder } from '../../../../ir/builder.ts';
import { i32Constant, intConstant } from '../../../../ir/constants.ts';
import { isPadding, type DataLayout } from '../../../../ir/data-layout.ts';
import { isSimpleAccess } from '../../../../ir/effects.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import { I8, intType, isAggregate, memberCount, scalarOf, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { reinterpret } from '../../../../passes/scalar/reinterpret.ts';
import { expandAggregateAccess, filledWith, leavesOf, piecesBetween } from '../../../../passes/scalar/sroa/expand.ts';
import type { Piece } from '../../../../passes/scalar/sroa/expand.ts';
import { allOnes } from '../../../../support/integer.ts';
import { buildVector, refuse, removeUnusedIntrinsics, timesOf } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { GET_POINTER, resourceType } from '../resources/bindings.ts';
import { contentsOf, flattened } from './objects.ts';
import { hasFixedRemainder, placeOf } from './offsets.ts';

/** Twice the 16-bit values that fit in group-shared memory. */
export const MAX_MEMBERS = 32_768;

export const dxilMemIntrinsics = loweringPass({
  name: 'dxil-mem-intrinsics',
  summary: 'Write copies and fills of memory as single loads and stores',
  explanation:
    'Assigning a struct or zeroing an array gives a `memcpy` or `memset`, which treat memory as bytes. DXIL has ' +
    'neither, and its memory holds typed scalars. This pass looks up what the memory holds, and moves each member ' +
    'with a load and a store of its own type.',
  run(module, context) {
    expandBlockOperations(module, context);
    for (const inst of module.definitions().flatMap((fn) => fn.instructions())) {
      if (isLifetimeMarker(inst)) {
        context.remark('Removed a lifetime marker, which is only a hint', inst);
        inst.erase();
      } else if (isSimpleAccess(inst) && isAggregate(inst.opcode === 'load' ? inst.type : inst.operand(0).type)) {
        context.remark(`Split a ${inst.opcode} of a whole struct or array`, inst);
        expandAggregateAccess(inst, module.layout, MAX_MEMBERS);
      }
    }
  },
});

export function expandBlockOperations(module: Module, context: PassContext): void {
  if (![...module.functions].some(({ name }) => name.startsWith('llvm.mem'))) return;
  for (const inst of module.definitions().flatMap((fn) => fn.instructions())) expandBlockOperation(inst, context);
  removeUnusedIntrinsics(module, (name) => name.startsWith('llvm.mem'));
}

/** Any other instruction is left alone. */
export function expandBlockOperation(inst: Instruction, context: PassContext): void {
  const operation = blockOperation(inst);
  if (!operation) return;
  const pieces = piecesOf(inst, operation);
  context.remark(`Wrote ${intrinsicName(inst)} as ${counted(pieces.length, 'store')}`, inst);
  if (operation.isCopy) copy(inst, operation, pieces);
  else fill(inst, operation, pieces);
  inst.erase();
}

export function constantLength(call: Instruction, { length }: BlockOperation): number {
  if (length === undefined) refuse(call, `DXIL has no ${intrinsicName(call)}, so its length must be a constant`);
  return length <= MAX_MEMBERS * 2 ? length : refuse(call, `${length} bytes are too many to move one value at a time`);
}

/** The members of the first side whose type is known, with words for the bytes between them. */
function piecesOf(call: Instruction, operation: BlockOperation): Piece[] {
  const { layout } = call.function.module;
  const length = constantLength(call, operation);
  const sides = operation.isCopy ? [operation.destination, operation.source] : [operation.destination];
  const members = sides.map((pointer) => membersAt(pointer, length, layout)).find((found) => found.length > 0) ?? [];
  return piecesBetween(members, { start: 0, end: length }, layout);
}

/** With offsets from the pointer. Bytes are left out: a front end's arrays of them are padding. */
function membersAt(pointer: Value, length: number, layout: DataLayout): Piece[] {
  const { base, offset } = placeOf(pointer, layout);
  const { element } = flattened(pointeeOf(base) ?? I8);
  const stride = layout.allocSize(element);
  if (stride === 0 || !hasFixedRemainder(offset, stride)) return [];
  const leaves = leavesOf(element, layout, MAX_MEMBERS)?.filter(({ type }) => type !== I8 && !isPadding(type)) ?? [];
  const members: Piece[] = [];
  for (let start = -(((offset.constant % stride) + stride) % stride); start < length; start += stride) {
    for (const leaf of leaves) members.push({ type: leaf.type, offset: start + leaf.offset });
  }
  return members;
}

function pointeeOf(base: Value): Type | undefined {
  if (base.kind === 'variable' || isOp(base, 'alloca')) return contentsOf(base);
  return isOp(base, 'call') && intrinsicName(base) === GET_POINTER
    ? resourceType(base.operand(1).type)?.element
    : undefined;
}

function addressOf(builder: Builder, start: Value, { type, offset }: Piece, flags: number): Value {
  const { layout } = builder.module;
  const step = offset % layout.allocSize(type) === 0 ? type : I8;
  return builder.gep(step, start, [i32Constant(offset / layout.allocSize(step))], 'gep', flags);
}

function copy(call: Instruction, { destination, source }: BlockOperation, pieces: readonly Piece[]): void {
  const builder = Builder.before(call);
  const load = (piece: Piece): Value => builder.load(piece.type, addressOf(builder, source, piece, INBOUNDS));
  // The ranges of a memmove may overlap, so it reads everything before it writes.
  const early = intrinsicName(call) === 'llvm.memmove' ? pieces.map(load) : [];
  pieces.forEach((piece, at) =>
    builder.store(early[at] ?? load(piece), addressOf(builder, destination, piece, INBOUNDS)),
  );
}

function fill(call: Instruction, { destination, source: byte }: BlockOperation, pieces: readonly Piece[]): void {
  const builder = Builder.before(call);
  const patterns = new Map<Type, Value>();
  for (const piece of pieces) {
    const pattern = patterns.get(piece.type) ?? repeated(builder, byte, piece.type);
    patterns.set(piece.type, pattern);
    builder.store(pattern, addressOf(builder, destination, piece, 0));
  }
}

function repeated(builder: Builder, byte: Value, type: Type): Value {
  if (byte.kind === 'int') return filledWith(byte.value, type, builder);
  const integer = intType(builder.module.layout.sizeInBits(scalarOf(type)));
  const ones = intConstant(integer, allOnes(integer.bits) / 0xffn);
  const lane = reinterpret(builder, builder.binary('mul', builder.resize(byte, integer, 'zext'), ones), scalarOf(type));
  return buildVector(
    builder,
    type,
    timesOf(memberCount(type) || 1, () => lane),
  );
}
