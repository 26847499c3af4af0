/**
 * Removes machine instructions whose results nothing needs, dead cycles of phis included. Liveness is by register, so
 * the unused half of a wide value goes too. Upstream counterpart: `dead-mi-elimination`.
 */
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate, slice, type Operand } from '../mir/operand.ts';

/** Returns how many instructions went. */
export function removeDeadInstructions(fn: MachineFunction): number {
  const { isNeeded, isRead } = findNeeded(fn);
  let removed = 0;
  for (const block of fn.blocks) {
    const kept = block.instructions.filter((instr) => isNeeded.has(instr));
    removed += block.instructions.length - kept.length;
    block.instructions = kept;
    for (const instr of kept) if (actsWordByWord(instr)) dropUnreadHalf(instr, isRead);
  }
  return removed;
}

function actsWordByWord({ name, defs, modifiers }: MachineInstr): boolean {
  return (name === 'phi' || name === 'copy') && !modifiers.perLane && defs[0].registers.length === 2;
}

function findNeeded(fn: MachineFunction): { isNeeded: Set<MachineInstr>; isRead: Uint8Array } {
  const definitions: (MachineInstr | undefined)[] = fn.registers.map(() => undefined);
  const sccWriters = new Map<MachineInstr, MachineInstr>();
  const roots: MachineInstr[] = [];
  for (const block of fn.blocks) {
    let sccWriter: MachineInstr | undefined;
    for (const instr of block.instructions) {
      for (const def of instr.defs)
        for (const { isVirtual, index } of def.registers) if (isVirtual) definitions[index] = instr;
      if (instr.opcode.readsScc && sccWriter) sccWriters.set(instr, sccWriter);
      if (instr.opcode.writesScc) sccWriter = instr;
      if (instr.hasSideEffects) roots.push(instr);
    }
  }

  const isNeeded = new Set<MachineInstr>();
  const isRead = new Uint8Array(fn.registers.length);
  const pending: number[] = [];
  const read = (use: Operand, half?: number): void => {
    if (use.kind !== 'tuple') return;
    for (let at = 0; at < use.registers.length; at++) {
      const { isVirtual, index } = use.registers[at];
      if (!isVirtual || isRead[index] || (half !== undefined && at !== half)) continue;
      isRead[index] = 1;
      pending.push(index);
    }
  };
  const need = (first: MachineInstr): void => {
    for (let instr: MachineInstr | undefined = first; instr && !isNeeded.has(instr); instr = sccWriters.get(instr)) {
      isNeeded.add(instr);
      for (const use of instr.uses) read(use);
    }
  };
  roots.forEach(need);
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    const instr = definitions[index];
    if (instr && actsWordByWord(instr)) {
      isNeeded.add(instr);
      for (const use of instr.uses) read(use, instr.defs[0].registers[0].index === index ? 0 : 1);
    } else if (instr) {
      need(instr);
    }
  }
  return { isNeeded, isRead };
}

function dropUnreadHalf(instr: MachineInstr, isRead: Uint8Array): void {
  const [low, high] = instr.defs[0].registers.map(({ index }) => isRead[index]);
  if (low === high) return;
  const half = low ? 0 : 1;
  instr.defs = [slice(instr.defs[0], half)];
  instr.uses = instr.uses.map((use) => {
    if (use.kind === 'immediate') return immediate(half === 0 ? use.value : use.high);
    return use.kind === 'tuple' ? slice(use, half) : use;
  });
}
