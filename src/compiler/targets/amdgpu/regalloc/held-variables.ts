/**
 * Remembers which variables of the source each instruction's results are. Until coalescing a register holds one value,
 * so `MachineFunction.variables` can say. Afterwards it holds many, and only the instruction that wrote it can.
 */
import type { Register } from '../isa/registers.ts';
import type { HeldPart, MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { joinsOf } from './joins.ts';

/** Shared by a result and its copies. */
interface Names {
  parts: readonly HeldPart[];
}

const results = new WeakMap<MachineInstr, readonly Names[]>();

/** Blocks stand after their dominators, so a copy is met after what it copies, unless that is a phi's carrier. */
export function recordVariables(fn: MachineFunction): void {
  if (fn.variables.size === 0) return;
  const ofCarriers = new Map(joinsOf(fn).map((join) => [join.register, fn.variables.get(join.result) ?? []]));
  const current = new Map<Register, Names>();
  for (const instr of fn.instructions()) {
    const sources = instr.name === 'copy' ? instr.reads : [];
    const written = instr.writes.map((register, piece): Names => {
      const copied = current.get(sources[piece]);
      const ofPhi = ofCarriers.get(register);
      if (ofPhi) return { parts: ofPhi.length > 0 ? ofPhi : (copied?.parts ?? []) };
      const names = copied ?? { parts: [] };
      if (names.parts.length === 0) names.parts = fn.variables.get(register) ?? [];
      current.set(register, names);
      return names;
    });
    if (instr.name !== 'implicit_def') results.set(instr, written);
  }
}

/** What `instr` leaves in a register that it writes. */
export function variablesWritten(instr: MachineInstr, register: Register): readonly HeldPart[] {
  const written = results.get(instr) ?? [];
  // A copy that was dropped for moving nothing, or an instruction that was shortened, may name other registers by now.
  return (written.length === 1 ? written[0] : written[instr.writes.indexOf(register)])?.parts ?? [];
}
