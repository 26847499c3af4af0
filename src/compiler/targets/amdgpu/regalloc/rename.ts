import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import { sameRegisters, type Operand, type Tuple } from '../mir/operand.ts';

/** Replaces every virtual register, and drops the copies that then move nothing. Gives the number dropped. */
export function renameRegisters(fn: MachineFunction, replacementFor: (register: Register) => Register): number {
  const isKept = (register: Register): boolean => !register.isVirtual || replacementFor(register) === register;
  const rename = (tuple: Tuple): Tuple =>
    tuple.registers.every(isKept) ? tuple : { ...tuple, registers: tuple.registers.map(replacementFor) };
  const renameUse = (use: Operand): Operand => (use.kind === 'tuple' ? rename(use) : use);
  let dropped = 0;
  for (const block of fn.blocks) {
    for (const instr of block.instructions) {
      instr.defs = instr.defs.map(rename);
      instr.uses = instr.uses.map(renameUse);
    }
    const kept = block.instructions.filter(
      ({ name, defs, uses }) => name !== 'copy' || !sameRegisters(defs[0], uses[0]),
    );
    dropped += block.instructions.length - kept.length;
    block.instructions = kept;
  }
  return dropped;
}
