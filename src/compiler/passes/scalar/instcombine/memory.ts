// Combiners for addresses and stack slots.

import { blockOperation, isLifetimeMarker } from '../../../analysis/alias.ts';
import { asGep, gepOffset, pointerSource } from '../../../ir/addressing.ts';
import type { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { intConstant, isUndefOrPoison, TRUE } from '../../../ir/constants.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { Flag, INBOUNDS } from '../../../ir/opcodes.ts';
import { I8, intType } from '../../../ir/types.ts';
import type { Use, Value } from '../../../ir/value.ts';
import type { Combiner } from './combiner.ts';

export const MEMORY_COMBINERS: readonly Combiner[] = [
  { opcodes: ['getelementptr'], effect: 'two constant offsets are one', apply: mergeConstantOffsets },
  {
    opcodes: ['getelementptr'],
    effect: 'a constant offset goes last, where an access can absorb it',
    apply: splitConstantOffset,
  },
  { opcodes: ['bitcast'], effect: 'two bitcasts are one', apply: mergeBitcasts },
  { opcodes: ['alloca'], effect: 'nothing reads it, so it goes with its stores', apply: eraseUnreadSlot },
  { opcodes: ['store', 'call'], effect: 'it has no effect', apply: eraseIdleEffect },
];

/** Typed pointers and DXIL must address by element. */
function allowsByteOffsets({ dialect, triple }: Module): boolean {
  return dialect === 'opaque' && !/^(dxil|spir)/.test(triple ?? '');
}

function mergeConstantOffsets(outer: Instruction, builder: Builder): Value | undefined {
  const inner = outer.operand(0);
  const { module } = builder;
  if (!isOp(inner, 'getelementptr') || outer.type.kind !== 'pointer' || !allowsByteOffsets(module)) return undefined;
  const [first, second] = [inner, outer].map(asGep).map((gep) => gep && gepOffset(gep, module.layout));
  if (first?.terms.length !== 0 || second?.terms.length !== 0) return undefined;
  const offset = intConstant(
    intType(module.layout.indexBits(outer.type.addressSpace)),
    first.constant + second.constant,
  );
  const flags = inner.hasFlag(INBOUNDS) && outer.hasFlag(INBOUNDS) ? INBOUNDS : 0;
  return builder.gep(I8, inner.operand(0), [offset], '', flags);
}

/** `p[i + 1]` becomes `(p + i)[1]`, which shares `p + i` with its neighbours. */
function splitConstantOffset(gep: Instruction, builder: Builder): Value | undefined {
  if (!gep.is('getelementptr') || gep.operandCount !== 2 || gep.type.kind !== 'pointer') return undefined;
  const index = gep.operand(1);
  const isExtended = isOp(index, 'sext') || (isOp(index, 'zext') && index.hasFlag(Flag.nneg));
  const sum = isExtended ? index.operand(0) : index;
  if (!allowsByteOffsets(builder.module) || !isOp(sum, 'add') || !index.hasOneUse || !sum.hasOneUse) return undefined;
  const [variable, constant] = sum.operands();
  // A narrow sum that wraps is not the sum of its extended parts.
  if (
    constant.kind !== 'int' ||
    (constant.type.bits < builder.module.layout.indexBits(gep.type.addressSpace) && !sum.hasFlag(Flag.nsw))
  ) {
    return undefined;
  }
  const { sourceType } = gep.data;
  const start = builder.gep(sourceType, gep.operand(0), [builder.resize(variable, index.type, 'sext')]);
  return builder.gep(sourceType, start, [intConstant(index.type, constant.signed)]);
}

function mergeBitcasts(outer: Instruction, builder: Builder): Value | undefined {
  const inner = outer.operand(0);
  return isOp(inner, 'bitcast') ? builder.bitcast(inner.operand(0), outer.type) : undefined;
}

function eraseUnreadSlot(slot: Instruction): Value | undefined {
  const onlyWrites = ({ user, index }: Use): boolean =>
    isLifetimeMarker(user) || (index === 1 && (isSimpleAccess(user) || blockOperation(user)?.isVolatile === false));
  const pointers = [slot];
  const writes = new Set<Instruction>();
  for (const pointer of pointers) {
    for (const use of pointer.uses()) {
      if (pointerSource(use.user) === pointer) pointers.push(use.user);
      else if (onlyWrites(use)) writes.add(use.user);
      else return undefined;
    }
  }
  for (const inst of [...writes, ...pointers.reverse()]) inst.erase();
  return slot;
}

function eraseIdleEffect(inst: Instruction): Value | undefined {
  const operation = blockOperation(inst);
  const isIdle =
    (isSimpleAccess(inst) && isUndefOrPoison(inst.operand(0))) ||
    (operation?.length === 0 && !operation.isVolatile) ||
    (intrinsicName(inst) === 'llvm.assume' && inst.operandCount === 2 && inst.operand(1) === TRUE);
  if (!isIdle) return undefined;
  inst.erase();
  return inst;
}
