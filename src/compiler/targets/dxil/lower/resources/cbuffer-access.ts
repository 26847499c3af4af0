/**
 * Turns loads of a constant buffer's members, which clang declares as variables and our front ends reach through
 * `getbasepointer`, into loads of 16-byte rows.
 *
 * Upstream counterpart: `DXILCBufferAccess`. Unlike LLVM 21, this takes variable indices, and starts a row for every
 * element of a nested array. It also reads LLVM 22's layouts, whose padding is explicit.
 */
import { blockOperation, type BlockOperation } from '../../../../analysis/alias.ts';
import { Builder } from '../../../../ir/builder.ts';
import { i32Constant, poisonConstant } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import {
  I1,
  I32,
  I8,
  isAggregate,
  memberCount,
  scalarOf,
  structType,
  vectorType,
  type Type,
} from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted, nameOf } from '../../../../pass/wording.ts';
import { leavesOf } from '../../../../passes/scalar/sroa/expand.ts';
import { printType } from '../../../../text/print/types.ts';
import {
  buildVector,
  callsOfIntrinsic,
  checkSignature,
  refuse,
  removeUnusedIntrinsics,
  timesOf,
} from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { constantLength, MAX_MEMBERS } from '../memory/mem-intrinsics.ts';
import { eraseUnusedPointer, isFinalUse, objectsOf } from '../memory/objects.ts';
import { constantOffset, divide, hasFixedRemainder, isMultiple, offsetValue, placeOf, sum } from '../memory/offsets.ts';
import type { Offset } from '../memory/offsets.ts';
import { CBUFFER_ROW_BYTES } from '../../shader.ts';
import { cbufferMembers, offsetInBuffer, wholeBuffer, type ConstantData } from './cbuffer-layout.ts';
import { derivedPointers, finalUses } from '../../../../ir/addressing.ts';
import { callArgument } from '../../../../ir/calls.ts';
import { eraseIfDead } from '../../../../ir/effects.ts';
import { extractBytes } from '../../../../passes/scalar/reinterpret.ts';
import { GET_BASE_POINTER, resourceType, resourceTypeAt } from './bindings.ts';
import { resolveConstantPointers } from './constant-pointers.ts';
import { joinWords } from './wide-accesses.ts';

export const dxilCBufferAccess = loweringPass({
  name: 'dxil-cbuffer-access',
  summary: 'Read the members of constant buffers from their rows',
  explanation:
    'Until now the members of a `cbuffer` have been ordinary memory. The hardware sees only rows of 16 bytes, read whole ' +
    'through a handle. This pass works out the row that holds each value, loads it, and picks the value out. Every ' +
    'element of an array starts a new row, which is why a `float[4]` takes four rows and a `float4` takes one.',
  run: lowerCBufferAccesses,
});

/** What a pointer into a constant buffer is made from. */
interface Source extends ConstantData {
  readonly base: Value;
  readonly name: string;
  handle(builder: Builder): Value;
}

function lowerCBufferAccesses(module: Module, context: PassContext): void {
  if (module.namedMetadata.has('hlsl.cbs')) lowerMembers(module, context);
  if (callsOfIntrinsic(module, GET_BASE_POINTER).length > 0) lowerBasePointers(module, context);
}

function lowerBasePointers(module: Module, context: PassContext): void {
  for (const fn of module.definitions()) resolveConstantPointers(fn);
  for (const call of callsOfIntrinsic(module, GET_BASE_POINTER)) {
    checkSignature(call, 'pointer handle');
    const handle = callArgument(call, 0);
    const { shape, element } = resourceTypeAt(call, handle.type);
    if (shape !== 'CBuffer' && shape !== 'TBuffer') refuse(call, `a ${shape} has no base pointer`);
    const source = { ...wholeBuffer(element), base: call, name: call.name || 'constants', handle: () => handle };
    const pointers = derivedPointers(call);
    const reads = finalUses(call);
    if (reads.length > 0) {
      context.remark(`Turned ${counted(reads.length, 'read')} through ${nameOf(call)} into loads of rows`, call);
    }
    for (const use of reads) replaceRead(use, source);
    for (const pointer of pointers.toReversed()) pointer.erase();
    eraseIfDead(handle);
  }
  removeUnusedIntrinsics(module, (name) => name === GET_BASE_POINTER);
}

function lowerMembers(module: Module, context: PassContext): void {
  const objects = objectsOf(module);
  const members = cbufferMembers(module);
  for (const member of members) {
    const { variable, buffer, start } = member;
    const uses = objects.get(variable) ?? [];
    const reads = uses.filter(isFinalUse);
    const handle = (builder: Builder): Value => builder.load(buffer.valueType, buffer, buffer.name);
    for (const use of reads) replaceRead(use, { ...member, base: variable, name: variable.name, handle });
    for (const { user } of uses) eraseUnusedPointer(user);
    if (reads.length > 0) {
      context.remark(
        `Turned ${counted(reads.length, 'read')} of @${variable.name} into rows of @${buffer.name}, from byte ${start}`,
      );
    }
  }
  for (const { variable } of members) module.remove(variable);
  if (module.namedMetadata.delete('hlsl.cbs')) module.touch();
}

function replaceRead({ user, value: pointer }: Use, source: Source): void {
  const { layout } = user.function.module;
  const { base, offset } = placeOf(pointer, layout);
  const copy = blockOperation(user);
  const isRead = user.opcode === 'load' || (copy?.source === pointer && copy.destination !== pointer);
  if (!isRead || base !== source.base) {
    refuse(user, `${source.name} is in a constant buffer, so it can be loaded but not given to this ${user.opcode}`);
  }
  checkComponents(user, source);
  const reader = new RowReader(user, source);
  if (copy) copyOut(reader, copy, offset, layout);
  else user.replaceAllUsesWith(reader.read(user.type, offset));
  user.erase();
}

/**
 * An index may turn out to be a constant only once loops are unrolled. As in DXC, one past a vector's end is an error.
 */
function checkComponents(load: Instruction, { name }: Source): void {
  for (const pick of load.users()) {
    const index = pick.opcode === 'extractelement' ? pick.operand(1) : undefined;
    if (index?.kind === 'int' && index.value >= memberCount(load.type)) {
      refuse(pick, `the index ${index.signed} is out of bounds for this vector in the constant buffer '${name}'`);
    }
  }
}

function copyOut(reader: RowReader, copy: BlockOperation, offset: Offset, layout: DataLayout): void {
  const { builder, user, source } = reader;
  const length = constantLength(user, copy);
  const leaves = leavesOf(source.contents, layout, MAX_MEMBERS) ?? refuse(user, 'this copy is too large');
  // Whichever element a variable index picks, the copy finds the same members there as in the first.
  const period = Math.min(...offset.terms.map(([, scale]) => Math.abs(scale)));
  const isInside = offset.constant >= 0 && offset.constant + length <= layout.allocSize(source.contents);
  const start =
    isInside || offset.terms.length === 0 ? offset.constant : ((offset.constant % period) + period) % period;
  for (const { type, offset: at } of leaves) {
    if (at < start || at >= start + length || type.kind === 'target') continue;
    if (at + layout.storeSize(type) > start + length)
      refuse(user, 'this copy ends inside a member of a constant buffer');
    const value = reader.read(type, sum(offset, constantOffset(at - start)));
    builder.store(value, builder.gep(I8, copy.destination, [i32Constant(at - start)], '', INBOUNDS));
  }
}

/** Gives the value in a column of a loaded row. */
type Row = (column: number) => Value;

const LOAD_TYPED = 'llvm.dx.resource.load.typedbuffer';
const WORDS = vectorType(I32, 4);

/** Reads values from a constant buffer for one instruction, whose place the new code takes. */
class RowReader {
  readonly user: Instruction;
  readonly source: Source;
  readonly builder: Builder;
  private handle: Value | undefined;

  constructor(user: Instruction, source: Source) {
    this.user = user;
    this.source = source;
    this.builder = Builder.before(user);
  }

  /** `offset` counts as the variable's own type lays it out. */
  read(type: Type, offset: Offset): Value {
    const { builder, source, user } = this;
    const { layout } = builder.module;
    if (isAggregate(type)) {
      const leaves = leavesOf(type, layout, MAX_MEMBERS) ?? refuse(user, 'this load is too large');
      return leaves
        .filter((leaf) => leaf.type.kind !== 'target')
        .reduce<Value>(
          (whole, leaf) =>
            builder.insertValue(whole, this.read(leaf.type, sum(offset, constantOffset(leaf.offset))), leaf.path),
          poisonConstant(type),
        );
    }
    const scalar = scalarOf(type);
    const bytes = layout.storeSize(scalar);
    const start = offsetInBuffer(source, offset, layout, builder);
    if (!['int', 'float'].includes(scalar.kind) || ![2, 4, 8].includes(bytes) || !isMultiple(start, bytes)) {
      refuse(user, `a constant buffer's rows hold no ${printType(type)} at this address`);
    }
    const lanes = memberCount(type) || 1;
    const values = hasFixedRemainder(start, CBUFFER_ROW_BYTES)
      ? this.readKnownColumns(scalar, start, lanes)
      : timesOf(lanes, (lane) => this.readAnyColumn(scalar, sum(start, constantOffset(lane * bytes))));
    return buildVector(builder, type, values);
  }

  private readKnownColumns(scalar: Type, start: Offset, lanes: number): Value[] {
    const bytes = this.builder.module.layout.storeSize(scalar);
    let row: Row | undefined;
    return timesOf(lanes, (lane) => {
      const [index, { constant }] = divide(this.builder, sum(start, constantOffset(lane * bytes)), CBUFFER_ROW_BYTES);
      if (!row || constant === 0) row = this.loadRow(scalar, index);
      return row(constant / bytes);
    });
  }

  private readAnyColumn(scalar: Type, start: Offset): Value {
    const { builder } = this;
    const [index, inRow] = divide(builder, start, CBUFFER_ROW_BYTES);
    const row = this.loadRow(scalar, index);
    const column = offsetValue(builder, divide(builder, inRow, builder.module.layout.storeSize(scalar))[0]);
    const values = timesOf(CBUFFER_ROW_BYTES / builder.module.layout.storeSize(scalar), row);
    return values.reduce((others, value, at) =>
      builder.select(builder.icmp('eq', column, i32Constant(at)), value, others),
    );
  }

  private loadRow(scalar: Type, index: Offset): Row {
    const { builder, source } = this;
    const bytes = builder.module.layout.storeSize(scalar);
    const handle = (this.handle ??= source.handle(builder));
    const [args, name] = [[handle, offsetValue(builder, index)], `${source.name}.row`];
    if (resourceType(handle.type)?.shape === 'TBuffer') {
      const loaded = builder.intrinsic(LOAD_TYPED, [WORDS, handle.type], structType([WORDS, I1]), args, name);
      const words = builder.extractValue(loaded, [0]);
      return (column) => valueInWords(builder, words, column * bytes, scalar);
    }
    const columns = timesOf(CBUFFER_ROW_BYTES / bytes, () => scalar);
    const intrinsic = `llvm.dx.resource.load.cbufferrow.${columns.length}`;
    const row = builder.intrinsic(intrinsic, [...columns, handle.type], structType(columns), args, name);
    return (column) => builder.extractValue(row, [column]);
  }
}

/** A texture buffer is a typed buffer of four words a row, whatever it holds. */
function valueInWords(builder: Builder, words: Value, offset: number, scalar: Type): Value {
  const word = (next: number): Value => builder.extractElement(words, Math.floor(offset / 4) + next);
  if (builder.module.layout.storeSize(scalar) === 8) return joinWords(builder, scalar, word(0), word(1));
  return extractBytes(builder, word(0), offset % 4, scalar);
}
