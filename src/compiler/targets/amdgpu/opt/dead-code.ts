/**
 * Removes machine instructions whose results nothing needs, dead cycles of phis included. Liveness is by register, so
 * the unused half of a wide value goes too. Upstream counterpart: `dead-mi-elimination`.
 */
import { isVirtual, keyOf, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { halfOf, slice } from '../mir/operand.ts';

/** Returns how many instructions went. */
export function removeDeadInstructions(fn: MachineFunction): number {
  const { isNeeded, isRead } = new Needs(fn);
  let position = 0;
  return fn.removeWhere((instr) => {
    if (!isNeeded[position++]) return true;
    if (actsWordByWord(instr)) dropUnreadHalf(instr, isRead);
    return false;
  });
}

function actsWordByWord({ name, writes, modifiers }: MachineInstr): boolean {
  return writes.length === 2 && (name === 'phi' || name === 'copy') && !modifiers.perLane;
}

const NONE = -1;

/** Instructions go by their positions in the function, and registers by their keys. */
class Needs {
  readonly isNeeded: Uint8Array;
  readonly isRead: Uint8Array;
  private readonly instructions: readonly MachineInstr[];
  private readonly definitions: Int32Array;
  /** For an instruction that reads SCC, the one that wrote it. */
  private readonly sccWriters: Int32Array;
  private readonly pending: Register[] = [];

  constructor(fn: MachineFunction) {
    const instructions = (this.instructions = fn.instructions());
    this.isNeeded = new Uint8Array(instructions.length);
    this.isRead = new Uint8Array(fn.keyCount);
    this.definitions = new Int32Array(fn.keyCount).fill(NONE);
    this.sccWriters = new Int32Array(instructions.length);
    let sccWriter = NONE;
    instructions.forEach((instr, position) => {
      const { opcode, writes } = instr;
      for (let at = 0; at < writes.length; at++) this.definitions[keyOf(writes[at])] = position;
      this.sccWriters[position] = opcode.readsScc ? sccWriter : NONE;
      if (opcode.writesScc) sccWriter = position;
      if (instr.hasSideEffects) this.need(position);
    });
    for (let register = this.pending.pop(); register; register = this.pending.pop()) this.needWriterOf(register);
  }

  private needWriterOf(register: Register): void {
    const position = this.definitions[keyOf(register)];
    if (position === NONE) return;
    const instr = this.instructions[position];
    if (!actsWordByWord(instr)) return this.need(position);
    this.isNeeded[position] = 1;
    for (let at = instr.writes.indexOf(register); at < instr.reads.length; at += 2) this.read(instr.reads[at]);
  }

  private need(first: number): void {
    for (let position = first; position !== NONE && !this.isNeeded[position]; position = this.sccWriters[position]) {
      this.isNeeded[position] = 1;
      const { reads } = this.instructions[position];
      for (let at = 0; at < reads.length; at++) this.read(reads[at]);
    }
  }

  private read(register: Register): void {
    if (!isVirtual(register) || this.isRead[keyOf(register)]) return;
    this.isRead[keyOf(register)] = 1;
    this.pending.push(register);
  }
}

function dropUnreadHalf(instr: MachineInstr, isRead: Uint8Array): void {
  const isLowRead = isRead[keyOf(instr.writes[0])];
  if (isLowRead === isRead[keyOf(instr.writes[1])]) return;
  const half = isLowRead ? 0 : 1;
  instr.setDefs([slice(instr.defs[0], half)]);
  instr.setUses(instr.uses.map((use) => halfOf(use, half)));
}
