/**
 * Checks an assignment by a method that shares nothing with the allocator. It follows, forward along every path, which
 * names each physical register holds the current value of, and demands that every operand is where it is said to be.
 */
import { reversePostorder } from '../../../graph/orders.ts';
import { isVirtual, registerBank, type Register } from '../isa/registers.ts';
import { formatMachineInstr, formatRegister, machineStyle } from '../mir/format.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import type { ClobberList } from './build-ranges.ts';
import { trackedRegisters } from './liveness.ts';

/** For each physical register, the names whose value it holds. The lists are never edited, so states can share them. */
type Contents = Map<Register, readonly Register[]>;

export type Assignment = (register: Register) => Register;

/** Says what is wrong with the first operand that may be read from the wrong register. */
export function findAssignmentError(
  fn: MachineFunction,
  assignment: Assignment,
  clobbersOf: ClobberList,
): string | undefined {
  const cfg = fn.cfg();
  const order = reversePostorder(cfg);
  const homeOf: Assignment = (register) => (isVirtual(register) ? assignment(register) : register);
  const atStart: (Contents | undefined)[] = [new Map()];
  const stale = new Set([0]);
  while (stale.size > 0) {
    for (const block of order) {
      if (!stale.delete(block)) continue;
      const contents = new Map(atStart[block]);
      for (const instr of fn.blocks[block].instructions) {
        // States only shrink from here, so an operand that is missing now is missing for good.
        const lost = instr.uses.flatMap(trackedRegisters).find((name) => !contents.get(homeOf(name))?.includes(name));
        if (lost) {
          const text = formatMachineInstr(instr, machineStyle(fn));
          return `${formatRegister(homeOf(lost))} may not hold ${formatRegister(lost)} at ${text}`;
        }
        if (instr.name === 'si_call') for (const register of clobbersOf(instr)) contents.delete(register);
        applyDefinitions(instr, contents, homeOf);
      }
      for (const successor of cfg.successors[block]) {
        const known = atStart[successor];
        if (!known) atStart[successor] = new Map(contents);
        if (!known || keepCommon(known, contents)) stale.add(successor);
      }
    }
  }
  return undefined;
}

function applyDefinitions(instr: MachineInstr, contents: Contents, homeOf: Assignment): void {
  const sources = instr.name === 'copy' ? trackedRegisters(instr.uses[0]) : [];
  instr.defs.flatMap(trackedRegisters).forEach((name, piece) => {
    const source = sources.at(piece);
    const isAlias = source !== undefined && registerBank(source) === registerBank(name);
    // Wherever the source's value is, the copy's now is too; everywhere else, the name's old value is out of date.
    for (const [register, names] of contents) {
      const holdsIt = isAlias && names.includes(source);
      if (holdsIt !== names.includes(name))
        contents.set(register, holdsIt ? [...names, name] : names.filter((other) => other !== name));
    }
    contents.set(homeOf(name), (isAlias && contents.get(homeOf(source))) || [name]);
  });
}

/** Keeps in `known` only what `incoming` also says. Returns whether anything went. */
function keepCommon(known: Contents, incoming: Contents): boolean {
  let changed = false;
  for (const [register, names] of known) {
    const common = names.filter((name) => incoming.get(register)?.includes(name));
    changed ||= common.length < names.length;
    known.set(register, common);
  }
  return changed;
}
