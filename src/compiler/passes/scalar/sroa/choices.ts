/**
 * C++'s `min(a, b)` picks one of two addresses and then loads from it, which would keep both variables in memory.
 * Loading from a stack slot is always safe, so we load from each and pick the value.
 */
import { finalUses, stripConstantOffsets } from '../../../ir/addressing.ts';
import { Builder } from '../../../ir/builder.ts';
import { isSimpleAccess, mayWriteMemory } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { incomingEntries } from '../../../ir/phi.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';
import { defined } from '../../../support/assert.ts';
import type { Slot } from './accesses.ts';

type Load = Instruction<'load'>;

export function loadBeforeChoosing(slot: Slot, context: PassContext): void {
  const users = finalUses(slot).map(({ user }) => user);
  for (const choice of new Set(users.filter(({ opcode }) => opcode === 'select' || opcode === 'phi'))) {
    const loads = choice.users();
    const options = choice.operands().slice(choice.opcode === 'select' ? 1 : 0);
    if (!loads.every((load) => canLoadEach(load, choice, options))) continue;
    context.remark(`Loaded from each address that ${describe(choice)} chooses from, and chose a value instead`, choice);
    for (const load of loads) load.replaceWith(chooseValue(choice, load));
    choice.erase();
  }
}

function canLoadEach(load: Instruction, choice: Instruction, options: readonly Value[]): load is Load {
  if (!load.is('load') || !isSimpleAccess(load)) return false;
  return (
    options.every((pointer) => liesInSlot(pointer, load)) && (choice.opcode === 'select' || readsOnEntry(load, choice))
  );
}

function liesInSlot(pointer: Value, load: Load): boolean {
  const { layout } = load.function.module;
  const { base, offset } = stripConstantOffsets(isOp(pointer, 'addrspacecast') ? pointer.operand(0) : pointer, layout);
  if (!isOp(base, 'alloca') || base.operands().some((count) => count.kind !== 'int' || count.value === 0n))
    return false;
  const align = load.data.align ?? layout.abiAlign(load.type);
  const isAligned =
    (base.data.align ?? layout.abiAlign(base.data.allocatedType)) >= align && Number(offset) % align === 0;
  return (
    isAligned &&
    offset >= 0 &&
    Number(offset) + layout.storeSize(load.type) <= layout.allocSize(base.data.allocatedType)
  );
}

/** Whether memory at the load is what it was at the end of each predecessor of the phi. */
function readsOnEntry(load: Load, phi: Instruction): boolean {
  if (
    load.block !== phi.block ||
    phi.block.predecessors().some((from) => mayWriteMemory(from.terminator) || from.isExceptionPad)
  )
    return false;
  for (let inst = load.previous; inst; inst = inst.previous) if (mayWriteMemory(inst)) return false;
  return true;
}

function chooseValue(choice: Instruction, load: Load): Value {
  const loadAt = (place: Instruction, pointer: Value): Value =>
    Builder.before(place, load).load(load.type, pointer, '', load.data.align);
  if (!choice.is('phi')) {
    const [ifTrue, ifFalse] = [1, 2].map((index) => loadAt(load, choice.operand(index)));
    return Builder.before(load).select(choice.operand(0), ifTrue, ifFalse);
  }
  // Twin edges must bring one value.
  const pointers = new Map(incomingEntries(choice).map(({ block, value }) => [block, value]));
  const values = new Map([...pointers].map(([block, pointer]) => [block, loadAt(block.terminator, pointer)]));
  const entries = choice.data.blocks.map((block) => ({ block, value: defined(values.get(block), 'a loaded value') }));
  return Builder.before(choice, load).phi(load.type, entries);
}
