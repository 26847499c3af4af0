import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import type { Operand, Tuple } from '../mir/operand.ts';

/** Registers that are to be read in place of others. Machine IR has no use lists, so passes apply it as they walk. */
export class Renaming {
  private readonly replacements = new Map<Register, Register>();
  private readonly isReplaced = (register: Register): boolean => this.replacements.has(register);
  private readonly fn: MachineFunction;

  constructor(fn: MachineFunction) {
    this.fn = fn;
  }

  add(old: Tuple, replacement: Tuple): void {
    old.registers.forEach((register, at) => {
      this.replacements.set(register, replacement.registers[at]);
      this.fn.addVariables(replacement.registers[at], this.fn.variables.get(register));
    });
  }

  applyTo(instr: MachineInstr): void {
    if (this.replacements.size === 0) return;
    const { uses } = instr;
    for (let index = 0; index < uses.length; index++) uses[index] = this.renamed(uses[index]);
  }

  /** Phis read values from blocks that a walk reaches later. */
  applyToPhis(fn: MachineFunction): void {
    for (const block of fn.blocks) for (const phi of block.phis()) this.applyTo(phi);
  }

  private renamed(use: Operand): Operand {
    if (use.kind !== 'tuple' || !use.registers.some(this.isReplaced)) return use;
    return { ...use, registers: use.registers.map((register) => this.replacements.get(register) ?? register) };
  }
}

/** Equal exactly for equal operands. */
export function operandKey(operand: Operand): string {
  switch (operand.kind) {
    case 'tuple': {
      let key = (operand.neg ? '-' : '') + (operand.abs ? '|' : '');
      for (const { isVirtual, index } of operand.registers) key += (isVirtual ? '%' : 'p') + index;
      return key;
    }
    case 'immediate':
      return `#${operand.value}:${operand.high}`;
    case 'symbol':
      return `@${operand.name}+${operand.offset}`;
    default:
      return operand.kind;
  }
}
