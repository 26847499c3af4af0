// Decides whether a rule's replacement pays, and turns it into instructions.

import type { Draft, NewInstruction } from '../../../analysis/rewrite/draft.ts';
import type { Match } from '../../../analysis/rewrite/match.ts';
import type { Builder } from '../../../ir/builder.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { Flag, type IntPredicate } from '../../../ir/opcodes.ts';
import type { Value } from '../../../ir/value.ts';

/** It may make no more instructions than die, and only such as the module's dialect has. */
export function isWorthBuilding(replacement: Draft, { matched }: Match): boolean {
  const parts = partsOf(replacement);
  const created = parts.filter((part) => part.kind === 'new');
  const root = matched[0].inst;
  if (!created.every((part) => existsIn(root.function.module, part))) return false;
  if (root.attachment('dx.precise')) return false;

  const dying = new Set<Instruction>([root]);
  for (const { inst } of matched) {
    const onlyUser = inst.hasOneUse ? inst.firstUse?.user : undefined;
    if (onlyUser && dying.has(onlyUser) && !parts.includes(inst)) dying.add(inst);
  }
  return created.length <= dying.size;
}

function partsOf(draft: Draft): Draft[] {
  return draft.kind === 'new' ? [draft, ...draft.operands.flatMap(partsOf)] : [draft];
}

/** DXC's LLVM has no `fneg`, and its own operations in place of intrinsics. */
function existsIn({ dialect }: Module, { opcode }: NewInstruction): boolean {
  return dialect !== 'dxc' || (opcode !== 'call' && opcode !== 'fneg');
}

export function buildDraft(draft: Draft, builder: Builder): Value {
  if (draft.kind !== 'new') return draft;
  const { opcode, type, intrinsic, predicate } = draft;
  const operands = draft.operands.map((operand) => buildDraft(operand, builder));
  if (predicate) return builder.icmp(predicate as IntPredicate, operands[0], operands[1]);
  const inst = intrinsic
    ? builder.intrinsic(intrinsic, [type], type, operands)
    : builder.create(opcode, type, operands, undefined);
  // These two flags are newer than typed pointers.
  inst.setFlags(builder.module.dialect === 'opaque' ? draft.flags : draft.flags & ~(Flag.disjoint | Flag.nneg));
  return inst;
}
