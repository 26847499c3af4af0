import { isConstant } from '../ir/constants.ts';
import { isSimpleAccess } from '../ir/effects.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import { isLifetimeMarker } from './alias.ts';

/** Whether the module keeps a variable in a stack slot that could be a value, as a front end's raw output does. */
export function hasPromotableAllocas(module: Module): boolean {
  return module.definitions().some((fn) => [...fn.entry.instructions].some(isPromotable));
}

function isPromotable(slot: Instruction): boolean {
  if (slot.opcode !== 'alloca' || !slot.hasUses) return false;
  const pointers = [slot];
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses()) {
      if (isFixedOffset(user)) pointers.push(user);
      else if (!(isSimpleAccess(user) ? index === user.operandCount - 1 : isLifetimeMarker(user))) return false;
    }
  }
  return true;
}

function isFixedOffset(inst: Instruction): boolean {
  return (
    ['bitcast', 'addrspacecast', 'getelementptr'].includes(inst.opcode) && inst.operands().slice(1).every(isConstant)
  );
}
