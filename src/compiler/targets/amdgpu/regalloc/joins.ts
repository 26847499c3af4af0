/** Remembers where phis stood. Once their copies are gone, nothing else says which value a register holds there. */
import type { Register } from '../isa/registers.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';

/** On entry to `block`, `register` holds the result of `phi`. */
export interface Join {
  readonly block: MachineBlock;
  readonly register: Register;
  readonly phi: MachineInstr;
  /** The register that the phi defined for it. */
  readonly result: Register;
}

const joins = new WeakMap<MachineFunction, Join[]>();

export function joinsOf(fn: MachineFunction): Join[] {
  const known = joins.get(fn) ?? [];
  joins.set(fn, known);
  return known;
}

export function renameJoins(fn: MachineFunction, rename: (register: Register) => Register): void {
  joins.set(
    fn,
    joinsOf(fn).map((join) => ({ ...join, register: rename(join.register) })),
  );
}
