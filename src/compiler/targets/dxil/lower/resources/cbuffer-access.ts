/**
 * Turns loads of a constant buffer's members, which clang declares as variables, into loads of 16-byte rows.
 *
 * Upstream counterpart: `DXILCBufferAccess`. Unlike LLVM 21, this takes variable indices, and starts a row for every
 * element of a nested array. It also reads LLVM 22's layouts, whose padding is explicit.
 */
import { blockOperation, type BlockOperation } from '../../../../analysis/alias.ts';
import { Builder } from '../../../../ir/builder.ts';
import { i32Constant, poisonConstant } from '../../../../ir/constants.ts';
import { isPadding, type DataLayout } from '../../../../ir/data-layout.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { INBOUNDS } from '../../../../ir/opcodes.ts';
import { I8, isAggregate, memberCount, scalarOf, structType, type Type } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import type { PassContext } from '../../../../pass/pass.ts';
import { counted } from '../../../../pass/wording.ts';
import { leavesOf } from '../../../../passes/scalar/sroa/expand.ts';
import { printType } from '../../../../text/print/types.ts';
import { buildVector, refuse, timesOf } from '../intrinsic-calls.ts';
import { loweringPass } from '../lowering-pass.ts';
import { constantLength, MAX_MEMBERS } from '../memory/mem-intrinsics.ts';
import { eraseUnusedPointer, isFinalUse, objectsOf } from '../memory/objects.ts';
import { constantOffset, divide, hasFixedRemainder, isMultiple, offsetValue, placeOf, sum } from '../memory/offsets.ts';
import type { Offset } from '../memory/offsets.ts';
import { CBUFFER_ROW_BYTES } from '../../shader.ts';
import { cbufferMembers, offsetInBuffer, type CBufferMember } from './cbuffer-layout.ts';

export const dxilCBufferAccess = loweringPass({
  name: 'dxil-cbuffer-access',
  summary: 'Read the members of constant buffers from their rows',
  explanation:
    'Clang declares each member of a `cbuffer` as a variable. The hardware sees only rows of 16 bytes, read whole ' +
    'through a handle. This pass works out the row that holds each value, loads it, and picks the value out. Every ' +
    'element of an array starts a new row, which is why a `float[4]` takes four rows and a `float4` takes one.',
  run: lowerCBufferAccesses,
});

function lowerCBufferAccesses(module: Module, context: PassContext): void {
  const objects = objectsOf(module);
  const members = cbufferMembers(module);
  for (const member of members) {
    const { variable, buffer, start } = member;
    const uses = objects.get(variable) ?? [];
    const reads = uses.filter(isFinalUse);
    for (const use of reads) replaceRead(use, member);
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

function replaceRead({ user, value: pointer }: Use, member: CBufferMember): void {
  const { layout } = user.function.module;
  const { base, offset } = placeOf(pointer, layout);
  const copy = blockOperation(user);
  const isRead = user.opcode === 'load' || (copy?.source === pointer && copy.destination !== pointer);
  if (!isRead || base !== member.variable) {
    refuse(
      user,
      `@${member.variable.name} is in a constant buffer, so it can be loaded but not given to this ${user.opcode}`,
    );
  }
  const reader = new RowReader(user, member);
  if (copy) copyOut(reader, copy, offset, layout);
  else user.replaceAllUsesWith(reader.read(user.type, offset));
  user.erase();
}

function copyOut(reader: RowReader, copy: BlockOperation, offset: Offset, layout: DataLayout): void {
  const { builder, user, member } = reader;
  const length = constantLength(user, copy);
  const leaves = leavesOf(member.contents, layout, MAX_MEMBERS) ?? refuse(user, 'this copy is too large');
  // Whichever element a variable index picks, the copy finds the same members there as in the first.
  const period = Math.min(...offset.terms.map(([, scale]) => Math.abs(scale)));
  const start = offset.terms.length > 0 ? ((offset.constant % period) + period) % period : offset.constant;
  for (const { type, offset: at } of leaves) {
    if (at < start || at >= start + length || isPadding(type)) continue;
    if (at + layout.storeSize(type) > start + length)
      refuse(user, 'this copy ends inside a member of a constant buffer');
    const value = reader.read(type, sum(offset, constantOffset(at - start)));
    builder.store(value, builder.gep(I8, copy.destination, [i32Constant(at - start)], '', INBOUNDS));
  }
}

/** Reads values from a member for one instruction, whose place the new code takes. */
class RowReader {
  readonly user: Instruction;
  readonly member: CBufferMember;
  readonly builder: Builder;
  private handle: Value | undefined;

  constructor(user: Instruction, member: CBufferMember) {
    this.user = user;
    this.member = member;
    this.builder = Builder.before(user);
  }

  /** `offset` counts as the variable's own type lays it out. */
  read(type: Type, offset: Offset): Value {
    const { builder, member, user } = this;
    const { layout } = builder.module;
    if (isAggregate(type)) {
      const leaves = leavesOf(type, layout, MAX_MEMBERS) ?? refuse(user, 'this load is too large');
      return leaves
        .filter((leaf) => !isPadding(leaf.type))
        .reduce<Value>(
          (whole, leaf) =>
            builder.insertValue(whole, this.read(leaf.type, sum(offset, constantOffset(leaf.offset))), leaf.path),
          poisonConstant(type),
        );
    }
    const scalar = scalarOf(type);
    const bytes = layout.storeSize(scalar);
    const start = offsetInBuffer(builder, member, offset);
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
    let row: Value | undefined;
    return timesOf(lanes, (lane) => {
      const [index, { constant }] = divide(this.builder, sum(start, constantOffset(lane * bytes)), CBUFFER_ROW_BYTES);
      if (!row || constant === 0) row = this.loadRow(scalar, index);
      return this.builder.extractValue(row, [constant / bytes]);
    });
  }

  private readAnyColumn(scalar: Type, start: Offset): Value {
    const { builder } = this;
    const [index, inRow] = divide(builder, start, CBUFFER_ROW_BYTES);
    const row = this.loadRow(scalar, index);
    const column = offsetValue(builder, divide(builder, inRow, builder.module.layout.storeSize(scalar))[0]);
    const values = timesOf<Value>(memberCount(row.type), (at) => builder.extractValue(row, [at]));
    return values.reduce((others, value, at) =>
      builder.select(builder.icmp('eq', column, i32Constant(at)), value, others),
    );
  }

  private loadRow(scalar: Type, index: Offset): Value {
    const { builder } = this;
    const { buffer } = this.member;
    const handle = (this.handle ??= builder.load(buffer.valueType, buffer, buffer.name));
    const columns = timesOf(CBUFFER_ROW_BYTES / builder.module.layout.storeSize(scalar), () => scalar);
    const name = `llvm.dx.resource.load.cbufferrow.${columns.length}`;
    const args = [handle, offsetValue(builder, index)];
    return builder.intrinsic(
      name,
      [...columns, handle.type],
      structType(columns),
      args,
      `${this.member.variable.name}.row`,
    );
  }
}
