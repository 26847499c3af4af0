/** When two machine instructions compute the same. */
import { mixHash } from '../../../support/hash.ts';
import type { MachineInstr, Modifiers } from '../mir/instruction.ts';
import { bankOf, sameOperand, type Operand } from '../mir/operand.ts';

/** Equal for instructions that `sameComputation` finds the same. */
export function hashOf({ opcode, uses, modifiers }: MachineInstr): number {
  // A sum, since two sources may be swapped.
  let sum = opcode.memory ? (modifiers.offset ?? 0) : 0;
  for (let at = 0; at < uses.length; at++) sum = (sum + mixHash(numberFor(uses[at]), 0)) | 0;
  return mixHash(sum, opcode.number);
}

function numberFor(operand: Operand): number {
  if (operand.kind === 'tuple') return operand.registers[0];
  return operand.kind === 'immediate' ? mixHash(operand.value, operand.high) : 0;
}

export function sameComputation(a: MachineInstr, b: MachineInstr): boolean {
  if (a.opcode !== b.opcode || a.uses.length !== b.uses.length || a.writes.length !== b.writes.length) return false;
  if (a.name === 'copy' && bankOf(a.defs[0]) !== bankOf(b.defs[0])) return false;
  const isSwapped =
    a.opcode.swapped === a.name && sameOperand(a.uses[0], b.uses[1]) && sameOperand(a.uses[1], b.uses[0]);
  for (let at = isSwapped ? 2 : 0; at < a.uses.length; at++) if (!sameOperand(a.uses[at], b.uses[at])) return false;
  return sameModifiers(a.modifiers, b.modifiers);
}

export function sameModifiers(a: Modifiers, b: Modifiers, except?: keyof Modifiers): boolean {
  return a === b || (isIncluded(a, b, except) && isIncluded(b, a, except));
}

function isIncluded(some: Modifiers, all: Modifiers, except: keyof Modifiers | undefined): boolean {
  for (const field of Object.keys(some) as (keyof Modifiers)[]) {
    if (field === except || some[field] === all[field]) continue;
    if (typeof some[field] !== 'object' || JSON.stringify(some[field]) !== JSON.stringify(all[field])) return false;
  }
  return true;
}
