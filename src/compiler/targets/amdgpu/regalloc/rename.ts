import { isVirtual, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import { renamedAll, sameRegisters } from '../mir/operand.ts';

/** Replaces every virtual register, and drops the copies that then move nothing. Gives the number dropped. */
export function renameRegisters(fn: MachineFunction, replacementFor: (register: Register) => Register): number {
  const rename = (register: Register): Register => (isVirtual(register) ? replacementFor(register) : register);
  return fn.removeWhere((instr) => {
    instr.setDefs(renamedAll(instr.defs, rename));
    instr.setUses(renamedAll(instr.uses, rename));
    return instr.name === 'copy' && sameRegisters(instr.defs[0], instr.uses[0]);
  });
}
