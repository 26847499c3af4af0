/** A decoded instruction: how to run it, and what the checks need to know about it. */
import type { Statement } from './assembly/listing.ts';
import type { Cell } from './registers.ts';
import type { Wave } from './wave.ts';

export type Unit = 'scalar' | 'vector' | 'scalar-memory' | 'vector-memory' | 'lds' | 'attribute' | 'export' | 'control';

export type CounterName =
  'vmcnt' | 'lgkmcnt' | 'expcnt' | 'vscnt' | 'loadcnt' | 'storecnt' | 'samplecnt' | 'bvhcnt' | 'dscnt' | 'kmcnt';

/** The processor says which counter each kind raises. An atomic that returns a value is a load. */
export type AccessKind = 'load' | 'sample' | 'store' | 'lds' | 'scalar' | 'export';

/** How a memory instruction is counted until it completes. */
export interface Counted {
  readonly kind: AccessKind;
  /** Completes in order with the counter's other ordered operations. Otherwise only a wait for zero covers it. */
  readonly ordered: boolean;
}

/** Which of an instruction's first four operands are displaced by M0: a bit for each source, then the destination. */
export const INDEX_SOURCE = 1;
export const INDEX_DESTINATION = 8;

export interface InstructionTraits {
  readonly counted?: readonly Counted[];
  /** The VGPRs that a store or an atomic sends to memory. */
  readonly storeData?: readonly Cell[];
  /** Still reads its data during the next instruction. */
  readonly readsDataLate?: boolean;
  readonly laneSelect?: readonly Cell[];
  /** A lane mask read as a condition or a carry. */
  readonly maskSource?: readonly Cell[];
  /** The cells of each VGPR operand that the ALU reads. */
  readonly vectorSources?: readonly (readonly Cell[])[];
  readonly usesDpp?: boolean;
  /** Its result goes to a byte or a half that SDWA or `op_sel` chooses. */
  readonly writesPart?: boolean;
  readonly hasLiteral?: boolean;
  readonly transcendental?: boolean;
  /** Of a matrix product: the cells of `a` and `b`, and for how many wait states its result is unfinished. */
  readonly matrix?: { readonly factors: readonly Cell[]; readonly waitStates: number };
  /** The operands that M0 always displaces, as in `v_movrels_b32`. */
  readonly indexed?: number;
  /** What an `s_waitcnt_depctr` waits for. */
  readonly drains?: Readonly<
    Record<'vectorWrites' | 'scalarWrites' | 'vectorWritesOfVcc' | 'vectorWritesOfSgprs', boolean>
  >;
  /** It first waits until no more than these are unfinished, as `wait_exp` and `wait_vdst` ask. */
  readonly exportsInFlight?: number;
  readonly vectorsInFlight?: number;
  /** How many wait states it provides, if not one. */
  readonly waitStates?: number;
}

export interface Instruction {
  readonly statement: Statement;
  readonly unit: Unit;
  /** EXEC is listed only where it is an operand. */
  readonly reads: readonly Cell[];
  readonly writes: readonly Cell[];
  readonly traits: InstructionTraits;
  readonly run: (wave: Wave) => void;
}
