import type { Origin } from '../../../ir/origin.ts';
import type { Opcode } from '../isa/opcode.ts';
import { EXEC_INDEX } from '../isa/registers.ts';
import type { MachineBlock } from './function.ts';
import { startsAtSgpr, type Operand, type Tuple } from './operand.ts';

/** The most operations that may still be in flight on each counter. A missing counter is not waited for. */
export interface WaitCounts {
  readonly vm?: number;
  readonly exp?: number;
  readonly lgkm?: number;
  readonly vs?: number;
}

/** What an instruction says besides its operands. */
export interface Modifiers {
  /** In bytes. `ds_read2` and `ds_write2` count elements, and have `offset1` too. */
  readonly offset?: number;
  readonly offset1?: number;
  /** What the VGPR address of a buffer access holds: an index, an offset, both in that order, or 64 bits. */
  readonly idxen?: boolean;
  readonly offen?: boolean;
  readonly addr64?: boolean;
  /** Cache policy. The printer adds `glc` to atomics that return a value. */
  readonly glc?: boolean;
  readonly slc?: boolean;
  readonly dlc?: boolean;
  /** A volatile or atomic access, which no pass may remove, merge or reorder. */
  readonly ordered?: boolean;
  /** A load of memory that nothing writes while the kernel runs. */
  readonly invariant?: boolean;
  /** On a phi of lane masks: each lane takes its bit from its own edge. `si-i1-copies` makes it an ordinary phi. */
  readonly perLane?: boolean;
  /** The result is a boolean, so the bits of inactive lanes may be anything. */
  readonly ofLanes?: boolean;
  /** Cheaper to compute again than to keep, so value numbering leaves it alone. */
  readonly unshared?: boolean;
  /** It reads its VGPRs in lanes that are not active, which a copy or a reload here would miss. */
  readonly readsParkedLanes?: boolean;
  /** Neighbouring offsets of this buffer need not be neighbours in memory. */
  readonly swizzled?: boolean;
  /** Of a typed buffer access. */
  readonly format?: number;
  readonly clamp?: boolean;
  /** Printed as it is after everything else: `mul:2`, `op_sel:[…]`, a DPP control. It rules out the 32-bit form. */
  readonly suffix?: string;
  /** Of `s_waitcnt`. On `memory_wait`, a zero names a counter to drain, and `vs` stands for stores on any target. */
  readonly wait?: WaitCounts;
  /** The function that `si_call` reaches, when it is known. */
  readonly callee?: string;
}

export const NO_MODIFIERS: Modifiers = {};

const NO_BLOCKS: readonly MachineBlock[] = [];

/** Passes edit the fields in place, which keeps the id and so shows as a change and not as a replacement. */
export class MachineInstr {
  readonly id: number;
  readonly origin: Origin;
  opcode: Opcode;
  defs: Tuple[];
  uses: Operand[];
  modifiers: Modifiers;
  /** For a phi, the predecessor that each of `uses` comes from. A predecessor appears once. */
  incoming: readonly MachineBlock[] = NO_BLOCKS;
  /** Shrinking has chosen the 32-bit form of a vector instruction. */
  isShort = false;

  constructor(id: number, origin: Origin, opcode: Opcode, defs: Tuple[], uses: Operand[], modifiers: Modifiers) {
    this.id = id;
    this.origin = origin;
    this.opcode = opcode;
    this.defs = defs;
    this.uses = uses;
    this.modifiers = modifiers;
  }

  get name(): string {
    return this.opcode.name;
  }

  get isTerminator(): boolean {
    return this.opcode.flow !== undefined;
  }

  /** Whether the instructions after it may run with other lanes than those before. */
  get changesExec(): boolean {
    return this.opcode.writesExec !== undefined || this.defs.some((def) => startsAtSgpr(def, EXEC_INDEX));
  }

  /** Where a branch goes. */
  get target(): MachineBlock | undefined {
    return this.uses.length > 0 && this.uses[0].kind === 'label' ? this.uses[0].block : undefined;
  }

  /** Whether it must stay when none of its results is used. */
  get hasSideEffects(): boolean {
    const { hasSideEffects, memory, flow, writesExec } = this.opcode;
    if (hasSideEffects || flow || writesExec || this.modifiers.ordered) return true;
    return (memory !== undefined && memory.access !== 'load') || this.defs.some((def) => !def.registers[0].isVirtual);
  }
}
