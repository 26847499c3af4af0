import type { Origin } from '../../../ir/origin.ts';
import type { CacheBits } from '../isa/caches.ts';
import type { Counter } from '../isa/features.ts';
import type { Opcode, Unit } from '../isa/opcode.ts';
import { EXEC_INDEX, isVirtual, type Register } from '../isa/registers.ts';
import type { MachineBlock } from './block.ts';
import { registersOf, startsAtSgpr, tupleOf, type Operand, type Tuple } from './operand.ts';

/** The most operations that may still be in flight on each counter. A missing counter is not waited for. */
export type WaitCounts = { readonly [counter in Counter]?: number };

export type ImageDimension = '1d' | '2d' | '3d' | 'cube' | '1darray' | '2darray' | '2dmsaa' | '2darraymsaa';

export interface ImageControl {
  /** A bit for each channel that is read or written. */
  readonly channelMask: number;
  readonly dimension: ImageDimension;
  /** Coordinates count texels. */
  readonly unnormalized: boolean;
  /** Channels have 16 bits, and lie two to a register. */
  readonly d16?: boolean;
}

export interface DppControl {
  /** As `llvm.amdgcn.update.dpp` numbers it. See isa/dpp.ts. */
  readonly pattern: number;
  readonly rowMask: number;
  readonly bankMask: number;
  /** A lane with nothing to read reads zero. */
  readonly readsZero: boolean;
}

/** Inline assembly. The results of its instruction are the outputs and then the clobbered registers. */
export interface InlineCode {
  /** Text, and between its pieces the positions of operands, counting the results and then the uses. */
  readonly template: readonly (string | number)[];
  /** For each operand likewise, the registers that it must be in, or the result whose registers it must share. */
  readonly places: readonly (Tuple | number | undefined)[];
  /** It may write registers before it has read all of its inputs. */
  readonly writesEarly: boolean;
  /** The unit of each of its instructions, as far as the mnemonic tells. */
  readonly units: readonly Unit[];
  readonly hasTranscendental: boolean;
}

/**
 * What an instruction says besides its operands. The printer adds the cache bit with which an atomic returns a value.
 */
export interface Modifiers extends CacheBits {
  /** In bytes. `ds_read2` and `ds_write2` count elements, and have `offset1` too. */
  readonly offset?: number;
  readonly offset1?: number;
  /** What the VGPR address of a buffer access holds: an index, an offset, both in that order, or 64 bits. */
  readonly idxen?: boolean;
  readonly offen?: boolean;
  readonly addr64?: boolean;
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
  /** A flag for each source. */
  readonly opSel?: readonly boolean[];
  /** The sources of `v_fma_mix_f32` that are f16. `opSel` then picks the high half. */
  readonly halves?: readonly boolean[];
  /** The sources of a packed instruction whose halves are both negated. */
  readonly negated?: readonly boolean[];
  /** The factors of an integer matrix product that are signed. */
  readonly signed?: readonly boolean[];
  /** How an MFMA shares blocks of `a`, and lanes of `b`, under the assembler's names. */
  readonly broadcast?: Readonly<Record<'cbsz' | 'abid' | 'blgp', number>>;
  /** It is issued together with the next instruction. */
  readonly dual?: boolean;
  readonly dpp?: DppControl;
  readonly image?: ImageControl;
  /** The registers of an image's address need not be neighbours. */
  readonly scattered?: boolean;
  /** Of an export: it is the last, its registers hold pairs of halves, and EXEC says which pixels are valid. */
  readonly done?: boolean;
  readonly compressed?: boolean;
  readonly validMask?: boolean;
  /** Waits that an instruction holds itself: for the vector unit's results, and on `exp`. */
  readonly waitVdst?: number;
  readonly waitExp?: number;
  /** Of `s_waitcnt`. On `memory_wait`, a zero names a counter to drain, and `vs` stands for stores on any target. */
  readonly wait?: WaitCounts;
  /** The function that `si_call` reaches, when it is known. */
  readonly callee?: string;
  readonly asm?: InlineCode;
}

export const NO_MODIFIERS: Modifiers = {};

/** Unlike a spread that adds a field, this gives like results one shape, which keeps reading them fast. */
export function withModifiers(modifiers: Modifiers | undefined, changes: Modifiers): Modifiers {
  return Object.assign({}, modifiers, changes);
}

const NO_BLOCKS: readonly MachineBlock[] = [];

/** What counts the edits of a function. */
export interface Versioned {
  version: number;
}

type Editable<T> = { -readonly [Field in keyof T]: T[Field] };

/**
 * Passes edit an instruction through its methods, which advance the function's version. An edit keeps the id, and so
 * shows as a change and not as a replacement. The lists of operands are replaced and never edited.
 */
export class MachineInstr {
  readonly id: number;
  readonly origin: Origin;
  readonly opcode: Opcode;
  /** The opcode's, kept here because nearly every walk asks for it. */
  readonly name: string;
  readonly defs: readonly Tuple[];
  readonly uses: readonly Operand[];
  readonly modifiers: Modifiers;
  /** For a phi, the predecessor that each of `uses` comes from. A predecessor appears once. */
  readonly incoming: readonly MachineBlock[] = NO_BLOCKS;
  /** Shrinking has chosen the 32-bit form of a vector instruction. */
  readonly isShort: boolean = false;
  /** The registers of `defs` and of `uses`, in order. */
  readonly writes: readonly Register[];
  readonly reads: readonly Register[];
  private readonly owner: Versioned;
  private lastFrozen: MachineInstr | undefined = undefined;

  constructor(
    owner: Versioned,
    id: number,
    origin: Origin,
    opcode: Opcode,
    defs: readonly Tuple[],
    uses: readonly Operand[],
    modifiers: Modifiers,
  ) {
    this.owner = owner;
    this.id = id;
    this.origin = origin;
    this.opcode = opcode;
    this.name = opcode.name;
    this.defs = defs;
    this.uses = uses;
    this.modifiers = modifiers;
    this.writes = registersOf(defs);
    this.reads = registersOf(uses);
  }

  setOpcode(opcode: Opcode): void {
    if (opcode === this.opcode) return;
    const edited = this.edit();
    edited.opcode = opcode;
    edited.name = opcode.name;
  }

  setDefs(defs: readonly Tuple[]): void {
    if (defs === this.defs) return;
    const edited = this.edit();
    edited.defs = defs;
    edited.writes = registersOf(defs);
  }

  setUses(uses: readonly Operand[]): void {
    if (uses === this.uses) return;
    const edited = this.edit();
    edited.uses = uses;
    edited.reads = registersOf(uses);
  }

  setUse(index: number, use: Operand): void {
    if (use !== this.uses[index]) this.setUses(this.uses.with(index, use));
  }

  become(opcode: Opcode, defs: readonly Tuple[], uses: readonly Operand[]): void {
    this.setOpcode(opcode);
    this.setDefs(defs);
    this.setUses(uses);
  }

  setModifiers(modifiers: Modifiers): void {
    if (modifiers !== this.modifiers) this.edit().modifiers = modifiers;
  }

  setShort(isShort: boolean): void {
    if (isShort !== this.isShort) this.edit().isShort = isShort;
  }

  /** Gives a phi its inputs. */
  setIncoming(uses: readonly Operand[], predecessors: readonly MachineBlock[]): void {
    this.setUses(uses);
    this.edit().incoming = predecessors;
  }

  /** A copy that later edits leave alone. It is the same object until the next one. */
  frozen(): MachineInstr {
    if (this.lastFrozen) return this.lastFrozen;
    const { id, origin, opcode, defs, uses, modifiers } = this;
    const copy = new MachineInstr(this.owner, id, origin, opcode, defs, uses, modifiers);
    const fields: Editable<MachineInstr> = copy;
    fields.incoming = this.incoming;
    fields.isShort = this.isShort;
    return (this.lastFrozen = copy);
  }

  get isTerminator(): boolean {
    return this.opcode.flow !== undefined;
  }

  /** Whether the instructions after it may run with other lanes than those before. */
  get changesExec(): boolean {
    const { opcode, defs } = this;
    for (let at = 0; at < defs.length; at++) if (startsAtSgpr(defs[at], EXEC_INDEX)) return true;
    return opcode.writesExec !== undefined;
  }

  /** The position of an image's address among `uses`; -1 in other instructions. */
  get imageAddressAt(): number {
    const { encoding, memory } = this.opcode;
    return encoding !== 'mimg' ? -1 : memory?.access === 'load' ? 0 : 1;
  }

  /** `uses`, with a scattered address as one operand for each register. The rest need their registers side by side. */
  get separateUses(): readonly Operand[] {
    if (this.opcode.encoding !== 'mimg' || !this.modifiers.scattered) return this.uses;
    const address = registersOf([this.uses[this.imageAddressAt]]);
    return this.uses.toSpliced(this.imageAddressAt, 1, ...address.map((register) => tupleOf([register])));
  }

  /** Whether this unit runs it, or any part of it. */
  runsOn(unit: Unit): boolean {
    return (
      this.opcode.unit === unit || (this.name === 'inline_asm' && this.modifiers.asm?.units.includes(unit) === true)
    );
  }

  /** Where a branch goes. */
  get target(): MachineBlock | undefined {
    return this.uses.length > 0 && this.uses[0].kind === 'label' ? this.uses[0].block : undefined;
  }

  /** Whether it must stay when none of its results is used. */
  get hasSideEffects(): boolean {
    const { hasSideEffects, memory, flow, writesExec } = this.opcode;
    if (hasSideEffects || flow || writesExec || this.modifiers.ordered) return true;
    if (memory !== undefined && memory.access !== 'load') return true;
    for (let at = 0; at < this.writes.length; at++) if (!isVirtual(this.writes[at])) return true;
    return false;
  }

  private edit(): Editable<MachineInstr> {
    this.owner.version++;
    this.lastFrozen = undefined;
    return this;
  }
}
