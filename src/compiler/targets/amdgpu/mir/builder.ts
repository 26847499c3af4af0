import type { Identified } from '../../../ir/origin.ts';
import { assert } from '../../../support/assert.ts';
import type { Bank, Slot } from '../isa/opcode.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import type { MachineBlock } from './block.ts';
import type { MachineFunction } from './function.ts';
import type { MachineInstr, Modifiers } from './instruction.ts';
import { label, type Operand, type Tuple } from './operand.ts';

/** Appends instructions to a list: a block's own, or a new one that a pass will put in its place. */
export class MachineBuilder {
  readonly fn: MachineFunction;
  output: MachineInstr[];
  /** What new instructions are made from. */
  from: Identified;

  constructor(fn: MachineFunction, output: MachineInstr[] = [], from: Identified = fn.source) {
    this.fn = fn;
    this.output = output;
    this.from = from;
  }

  /** Appends an instruction with the results given. */
  append(name: string, defs: readonly Tuple[], uses: readonly Operand[], modifiers?: Modifiers): MachineInstr {
    const instr = this.fn.createInstr(name, defs, uses, this.from, modifiers);
    this.output.push(instr);
    return instr;
  }

  /** Appends an instruction with fresh results, as many as its signature has. */
  emit(name: string, uses: readonly Operand[] = [], modifiers?: Modifiers): MachineInstr {
    const slots = opcodeNamed(name).defs;
    const defs = slots.length === 1 ? [this.createResult(slots[0])] : slots.map((slot) => this.createResult(slot));
    return this.append(name, defs, uses, modifiers);
  }

  /** As `emit`, but gives the first result. */
  value(name: string, uses: readonly Operand[] = [], modifiers?: Modifiers): Tuple {
    return this.emit(name, uses, modifiers).defs[0];
  }

  /** Copies a tuple, or a constant of one or two words, into fresh registers. */
  copy(bank: Bank, source: Operand, width: number = source.kind === 'tuple' ? source.registers.length : 1): Tuple {
    return this.append('copy', [this.fn.createTuple(bank, width)], [source]).defs[0];
  }

  implicitDef(bank: Bank, width = 1): Tuple {
    return this.append('implicit_def', [this.fn.createTuple(bank, width)], []).defs[0];
  }

  branch(name: string, target: MachineBlock): MachineInstr {
    return this.append(name, [], [label(target)]);
  }

  private createResult(slot: Slot): Tuple {
    if (slot.kind === 'mask') return this.fn.createMask();
    assert(slot.kind === 'register', 'a result is a register');
    return this.fn.createTuple(slot.bank, slot.width);
  }
}

export function addIncoming(phi: MachineInstr, value: Operand, predecessor: MachineBlock): void {
  phi.setIncoming([...phi.uses, value], [...phi.incoming, predecessor]);
}

/**
 * Rebuilds every block. `expand` appends whatever should stand in an instruction's place and returns true, or returns
 * false to keep the instruction after anything that it appended.
 */
export function rewriteInstructions(
  fn: MachineFunction,
  expand: (instr: MachineInstr, builder: MachineBuilder, block: MachineBlock) => boolean,
): void {
  const builder = new MachineBuilder(fn);
  for (const block of fn.blocks) {
    const { instructions } = block;
    builder.output = [];
    for (let at = 0; at < instructions.length; at++) {
      builder.from = instructions[at];
      if (!expand(instructions[at], builder, block)) builder.output.push(instructions[at]);
    }
    block.setInstructions(builder.output);
  }
}
