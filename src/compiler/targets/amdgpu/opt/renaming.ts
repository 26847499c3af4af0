import { keyOf, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { renamedAll, type Tuple } from '../mir/operand.ts';

/** Registers that are to be read in place of others. Machine IR has no use lists, so passes apply it as they walk. */
export class Renaming {
  /** By key. Zero where there is none. */
  private readonly replacements: Int32Array;
  private readonly rename = (register: Register): Register =>
    (this.replacements[keyOf(register)] as Register) || register;
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.replacements = new Int32Array(fn.keyCount);
  }

  add(old: Tuple, replacement: Tuple): void {
    old.registers.forEach((register, at) => {
      this.replacements[keyOf(register)] = replacement.registers[at];
      this.fn.addVariables(replacement.registers[at], this.fn.variables.get(register));
    });
  }

  applyTo(instr: MachineInstr): void {
    instr.setUses(renamedAll(instr.uses, this.rename));
  }

  /** Phis read values from blocks that a walk reaches later. */
  applyToPhis(): void {
    this.fn.forEachInstr((instr) => instr.name === 'phi' && this.applyTo(instr));
  }
}
