/**
 * Removes a stack slot that is filled by one copy and then only read, if what it was copied from stays the same. Its
 * readers go to the original.
 *
 * Upstream counterparts: `isOnlyCopiedFromConstantMemory` in LLVM's `InstCombine`, and `LowerMemcpy` in DXC.
 */
import { blockOperation, type BlockOperation } from '../../analysis/alias.ts';
import { dominatorTree } from '../../analysis/dominators.ts';
import { reachableFrom } from '../../graph/orders.ts';
import { derivedPointers, finalUses, underlyingObject } from '../../ir/addressing.ts';
import { NO_ATTRIBUTES } from '../../ir/attributes.ts';
import { Builder } from '../../ir/builder.ts';
import { callArguments, intrinsicName } from '../../ir/calls.ts';
import { isSimpleAccess } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import { isOp, type Instruction } from '../../ir/instruction.ts';
import { scalarOf, VOID } from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const forwardCopies: FunctionPass = {
  name: 'forward-copies',
  unit: 'function',
  summary: 'Read from the original in place of a copy that is never changed',
  explanation:
    'HLSL passes and returns structs and arrays by value, so a function that looks up one light copies the whole ' +
    'table first. A copy that is indexed by a variable would have to live in scratch memory. Where neither the copy ' +
    'nor its original changes afterwards, as with a constant buffer, this pass reads the original instead.',
  run: forwardAll,
};

function forwardAll(fn: Func, context: PassContext): void {
  // A set is walked in order of insertion, so a copy of a copy is looked at again once the first has gone.
  const pending = new Set(fn.instructions().filter((inst) => blockOperation(inst)?.isCopy));
  for (const copy of pending) {
    const operation = copy.parent && blockOperation(copy);
    if (!operation || !canForward(copy, operation)) continue;
    const { destination, source } = operation;
    context.remark(`Read ${describe(underlyingObject(source))} in place of its copy ${describe(destination)}`, copy);
    copy.erase();
    for (const use of finalUses(destination)) {
      const reader = redirect(use, destination, source);
      if (reader.opcode === 'call') pending.add(reader);
    }
    for (const pointer of derivedPointers(destination).reverse()) if (pointer.kind === 'instruction') pointer.erase();
  }
}

function isRead({ user, index }: Use): boolean {
  if (user.opcode === 'load') return isSimpleAccess(user);
  const operation = blockOperation(user);
  // The callee and the destination come first.
  return operation?.isCopy === true && !operation.isVolatile && index === 2;
}

function canForward(copy: Instruction, { destination: slot, source, length, isVolatile }: BlockOperation): boolean {
  const { module } = copy.function;
  if (isVolatile || module.dialect !== 'opaque' || !isOp(slot, 'alloca')) return false;
  const count = slot.operand(0);
  if (count.kind !== 'int' || count.value !== 1n || length !== module.layout.allocSize(slot.data.allocatedType))
    return false;
  if (
    underlyingObject(source) === slot ||
    !derivedPointers<Value>(slot)
      .slice(1)
      .every((each) => isOp(each, 'getelementptr'))
  )
    return false;
  const dominators = dominatorTree(copy.function);
  const follows = ({ user }: Use): boolean =>
    user.block === copy.block ? copy.comesBefore(user) : dominators.dominates(copy.block, user.block);
  const readers = finalUses(slot).filter(({ user }) => user !== copy);
  return readers.every((use) => isRead(use) && follows(use)) && staysTheSame(underlyingObject(source), copy);
}

function staysTheSame(object: Value, copy: Instruction): boolean {
  if (object.kind === 'variable') return object.isConstant;
  if (intrinsicName(object) === 'llvm.dx.resource.getbasepointer') return true;
  if (!isOp(object, 'alloca')) return false;
  const others = finalUses(object).filter((use) => !isRead(use));
  const isWrite = ({ user, index }: Use): boolean =>
    user.opcode === 'store' ? index === 1 : blockOperation(user) !== undefined;
  const later = reachableFrom(copy.block.successors(), (block) => block.successors());
  const isEarlier = ({ user }: Use): boolean =>
    !later.has(user.block) && (user.block !== copy.block || user.comesBefore(copy));
  return others.every((use) => isWrite(use) && isEarlier(use));
}

/** Builds the same address on `source`, which may be in another address space. Returns what now reads it. */
function redirect(use: Use, slot: Value, source: Value): Instruction {
  const { user } = use;
  const builder = Builder.before(user);
  const steps: Instruction<'getelementptr'>[] = [];
  for (let pointer = use.value; pointer !== slot && isOp(pointer, 'getelementptr'); pointer = pointer.operand(0))
    steps.unshift(pointer);
  const address = steps.reduce(
    (base, step) =>
      Builder.before(user, step).gep(step.data.sourceType, base, step.operands().slice(1), step.name, step.flags),
    source,
  );
  if (!user.is('call')) {
    use.set(address);
    // The slot may have been aligned better than its source.
    if (user.is('load')) user.update({ align: Math.min(user.data.align ?? Infinity, knownAlignment(user, source)) });
    return user;
  }
  const args = callArguments(user).with(1, address);
  const copy = builder.intrinsic(
    'llvm.memcpy',
    args.slice(0, 3).map(({ type }) => type),
    VOID,
    args,
  );
  copy.update({ attributes: { ...NO_ATTRIBUTES, parameters: user.data.attributes.parameters.slice(0, 1) } });
  user.erase();
  return copy;
}

function knownAlignment(load: Instruction, source: Value): number {
  const object = underlyingObject(source);
  const { layout } = load.function.module;
  const stated = object.kind === 'variable' ? object.align : isOp(object, 'alloca') ? object.data.align : undefined;
  return Math.min(stated ?? Infinity, layout.abiAlign(scalarOf(load.type)));
}
