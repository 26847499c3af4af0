// Combiners for stack slots and memory operations.

import { blockOperation, isLifetimeMarker } from '../../../analysis/alias.ts';
import { asGep, derivedPointers, finalUses, pointerSource } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { isUndefOrPoison, TRUE } from '../../../ir/constants.ts';
import { isSimpleAccess } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { Flag, INBOUNDS } from '../../../ir/opcodes.ts';
import type { Use, Value } from '../../../ir/value.ts';
import { allowsByteOffsets } from './addresses.ts';
import type { Combiner } from './combiner.ts';

export const MEMORY_COMBINERS: readonly Combiner[] = [
  { opcodes: ['alloca'], effect: 'nothing reads it, so it goes with its stores', apply: eraseUnreadSlot },
  { opcodes: ['alloca'], effect: 'it only copies a constant table, which is read instead', apply: readConstantInstead },
  { opcodes: ['select', 'icmp'], effect: 'the cmpxchg gives this already', apply: reuseExchangeResult },
  { opcodes: ['store', 'call'], effect: 'it has no effect', apply: eraseIdleEffect },
];

function eraseUnreadSlot(slot: Instruction): Value | undefined {
  const onlyWrites = ({ user, index }: Use): boolean =>
    isLifetimeMarker(user) || (index === 1 && (isSimpleAccess(user) || blockOperation(user)?.isVolatile === false));
  if (!finalUses(slot).every(onlyWrites)) return undefined;
  eraseWithUsers(slot);
  return slot;
}

function eraseWithUsers(slot: Instruction): void {
  for (const user of new Set(finalUses(slot).map((use) => use.user))) user.erase();
  for (const pointer of derivedPointers(slot).reverse()) pointer.erase();
}

/** A local array with an initialiser is filled from a constant. If it is never changed, it need not be in scratch. */
function readConstantInstead(slot: Instruction, { module }: Builder): Value | undefined {
  if (!slot.is('alloca') || !allowsByteOffsets(module)) return undefined;
  const users = finalUses(slot).map(({ user }) => user);
  const isLoad = (inst: Instruction): boolean => inst.opcode === 'load' && isSimpleAccess(inst);
  const [writer, ...others] = users.filter((user) => !isLoad(user) && !isLifetimeMarker(user));
  const table = writer && others.length === 0 ? tableCopiedInto(slot, writer) : undefined;
  if (!table) return undefined;

  const moved = new Map<Value | undefined, Value>();
  for (const pointer of derivedPointers(slot)) {
    const [gep, source] = [asGep(pointer), moved.get(pointerSource(pointer)) ?? table];
    moved.set(
      pointer,
      gep ? Builder.before(pointer).gep(gep.sourceType, source, gep.indices, '', gep.flags & INBOUNDS) : source,
    );
  }
  for (const load of users.filter(isLoad)) load.setOperand(0, moved.get(load.operand(0)) ?? table);
  eraseWithUsers(slot);
  return slot;
}

/** The constant with which `writer` fills the whole slot, if it is aligned well enough to stand in for it. */
function tableCopiedInto(slot: Instruction<'alloca'>, writer: Instruction): Value | undefined {
  const copy = blockOperation(writer);
  const [count] = slot.operands();
  if (!copy || copy.isVolatile || count.kind !== 'int') return undefined;
  const { source } = copy;
  const isWhole = copy.length === Number(count.value) * slot.function.module.layout.allocSize(slot.data.allocatedType);
  const isTable = source.kind === 'variable' && source.isConstant && (source.align ?? 1) >= (slot.data.align ?? 1);
  return isWhole && isTable ? source : undefined;
}

/** Compare-and-swap loops in C work out again whether the exchange succeeded, and what the memory held. */
function reuseExchangeResult(inst: Instruction, builder: Builder): Value | undefined {
  const exchangeOf = (value: Value, member: number): Instruction | undefined => {
    const source = isOp(value, 'extractvalue') && value.data.indices[0] === member ? value.operand(0) : undefined;
    return isOp(source, 'cmpxchg') && source.operand(1).type.kind === 'int' ? source : undefined;
  };
  const [first, second, third] = inst.operands();
  if (!inst.is('icmp')) {
    const exchange = exchangeOf(first, 1);
    return exchange && second === exchange.operand(1) && exchangeOf(third, 0) === exchange ? third : undefined;
  }
  const exchange = exchangeOf(first, 0);
  const { predicate } = inst.data;
  if (!exchange || exchange.hasFlag(Flag.weak) || second !== exchange.operand(1)) return undefined;
  if (predicate !== 'eq' && predicate !== 'ne') return undefined;
  const succeeded = builder.extractValue(exchange, [1]);
  return predicate === 'eq' ? succeeded : builder.not(succeeded);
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
