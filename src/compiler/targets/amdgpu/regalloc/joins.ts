/** Remembers where phis stood. Once their copies are gone, nothing else says which value a register holds there. */
import { Memo } from '../../../support/memo.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';

/** On entry to `block`, `register` holds the result of `phi`. */
export interface Join {
  readonly block: MachineBlock;
  register: Register;
  readonly phi: MachineInstr;
  /** The register that the phi defined for it. */
  readonly result: Register;
}

const joins = new Memo<MachineFunction, Join[]>();

export function joinsOf(fn: MachineFunction): Join[] {
  const known = joins.get(fn) ?? [];
  joins.set(fn, known);
  return known;
}

export function renameJoins(fn: MachineFunction, rename: (register: Register) => Register): void {
  for (const join of joinsOf(fn)) join.register = rename(join.register);
}
