/**
 * Machine IR, and the contract between instruction selection and register allocation.
 *
 * Registers. Every virtual register is 32 bits wide, belongs to one bank and has one definition, which dominates its
 * uses. A wider value is a `Tuple`: any list of registers of one bank. `concat` and `slice` emit nothing; the allocator
 * lines pieces up, and copies those that it cannot. A lane mask is a tuple of `subtarget.maskWidth` SGPRs.
 * AGPRs are a third bank, for the operands that ask for it. A copy puts no literal in one, and none in an SGPR.
 *
 * Selection names no physical register but EXEC (as a source) and M0 (written by `s_mov_b32` just before its reader).
 * The allocator takes care of VCC, tied operands, the registers of inputs, calls and returns, and M0 for LDS. SCC is
 * implicit: its writer and its readers are in one block with no other writer between them. Nothing that the allocator
 * inserts changes SCC. Every instruction must satisfy `isLegal`.
 *
 * Blocks. Each is reachable, stands after its dominators, and has this shape:
 *
 *   phis       of one bank each; an input is a tuple, a constant or `UNDEF`. A VGPR phi may take SGPRs
 *   head       scalar code and the instructions that restore EXEC (`si_end_cf`, `si_flow`); may be empty
 *   body
 *   tail       at most one instruction that narrows EXEC, directly before the branches
 *   branches   an optional conditional branch, then `s_branch`; or `s_endpgm` or `si_return`. Nothing falls through
 *
 * Divergent control flow is structured, and is written like this:
 *
 *   if without else    %saved = si_if %cond         s_cbranch_execz join     s_branch then
 *   if with else       %rest = si_if_else %cond     s_cbranch_execz flow     s_branch then
 *     flow:            %saved = si_flow %rest  …  si_else %saved    s_cbranch_execz join    s_branch else
 *     join:            si_end_cf %saved
 *   loop               %left = s_or (s_and exec, %leaving), %leftBefore
 *                      si_loop %left                s_cbranch_execnz header  s_branch exit
 *     exit:            si_end_cf %left
 *
 * Every lane's path and the wave's path are then both paths of the CFG, so ordinary liveness holds for all banks. No
 * edge is ever split. A VGPR phi picks by lane; an SGPR phi picks by the wave's path, so lane masks have to be merged
 * explicitly. A value that is uniform inside a divergent loop and used after it must be copied to a VGPR inside it.
 *
 * Pixel shaders. `si_wqm` is the head of the entry block if there are helper lanes. `si_kill` and `s_and exec` drop
 * lanes for good, in the body of a block where none is parked. The VGPRs that an instruction with `readsParkedLanes`
 * uses are defined where those lanes were active, and must not be copied, spilled or lent out before it.
 *
 * Inputs. The first instruction is `inputs`, which defines whatever `input` and `addArgument` hand out. A call is
 * `results = si_call address, arguments…`, with one `addArgument` in the callee for each argument, in order and of the
 * same bank and width. `si_return` lists the results likewise.
 *
 * Private memory. `frame.allocate` gives an offset. In an entry point that is the address itself; in a callable
 * function the address is `frame_base` plus the offset. `private_load_*` and `private_store_*` take such addresses on
 * any target.
 */
import { cfgFromSuccessors, type Cfg } from '../../../graph/cfg.ts';
import { alignTo } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import type { Identified } from '../../../ir/origin.ts';
import { mergedParts, type VariablePart } from '../../../ir/source-variables.ts';
import { mapShort, sameItems } from '../../../support/lists.ts';
import type { Bank } from '../isa/opcode.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import { PHYSICAL_COUNT, isVirtual, virtualRegister, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { PRELOADS, type KernelArguments, type Preload } from './abi.ts';
import { MachineBlock } from './block.ts';
import { MachineInstr, NO_MODIFIERS, type Modifiers } from './instruction.ts';
import { tupleOf, type Operand, type Tuple } from './operand.ts';
import { symbolName } from './symbols.ts';

/** Space handed out from the bottom up: a private frame, or a workgroup's LDS. */
export class Segment {
  size = 0;
  /** The strictest alignment asked for. */
  align = 1;

  allocate(size: number, align: number): number {
    const offset = alignTo(this.size, align);
    this.size = offset + size;
    this.align = Math.max(this.align, align);
    return offset;
  }
}

/** A scalar of a variable, in a register. */
export interface HeldPart extends VariablePart {
  /** Which of its 32-bit words, from the lowest, if it has several. */
  readonly word?: number;
}

/** Kernels and shaders are entry points, which the hardware starts. Functions are called. */
export type FunctionKind = 'kernel' | 'shader' | 'function';

/** What the allocator and the frame pass find out. Counts include callees once the frame pass has run. */
export interface Usage {
  /** One more than the highest numbered register, so without VCC. */
  sgprs: number;
  vgprs: number;
  agprs: number;
  usesVcc: boolean;
  usesScratch: boolean;
  /** Bytes of private memory for each lane. */
  scratchBytes: number;
  /** A callee is unknown or recursive, so `scratchBytes` is a guess. */
  hasDynamicStack: boolean;
  /** Spill slots, of 32 bits each. */
  spilledSgprs: number;
  spilledVgprs: number;
}

export class MachineFunction {
  readonly source: Func;
  readonly subtarget: Subtarget;
  readonly kind: FunctionKind;
  /** Advances on every edit of the code. */
  version = 0;
  /** Read them freely; change them with `createBlock` and `setBlocks`. */
  blocks: readonly MachineBlock[] = [];
  /** How far allocation has come: phis eliminated, then operands constrained, then registers assigned. */
  form: 'ssa' | 'phi-free' | 'virtual' | 'physical' = 'ssa';
  /** Every virtual register ever made, by index. */
  readonly registers: Register[] = [];
  /** The names of the IR values that virtual registers hold, for people. */
  readonly valueNames = new Map<Register, string>();
  /** The variables of the source that they hold, until they are coalesced. */
  readonly variables = new Map<Register, readonly HeldPart[]>();
  /** What each result of the `inputs` instruction is. */
  readonly inputRoles: (Preload | 'argument')[] = [];
  readonly memos: unknown[] = [];
  readonly frame = new Segment();
  readonly lds = new Segment();
  kernelArguments: KernelArguments = { size: 0, align: 4, list: [] };
  maxWorkgroupSize = 1024;
  requiredWorkgroupSize: readonly number[] | undefined = undefined;
  readonly usage: Usage = {
    sgprs: 0,
    vgprs: 0,
    agprs: 0,
    usesVcc: false,
    usesScratch: false,
    scratchBytes: 0,
    hasDynamicStack: false,
    spilledSgprs: 0,
    spilledVgprs: 0,
  };
  /** The first block made must be the entry; it starts with this. */
  readonly inputs: MachineInstr;
  private lastCfg: Cfg = cfgFromSuccessors([]);
  private versionOfCfg = 0;

  constructor(source: Func, subtarget: Subtarget) {
    this.source = source;
    this.subtarget = subtarget;
    this.kind = kindOf(source.callingConvention);
    this.inputs = this.createInstr('inputs', [], [], source);
  }

  get name(): string {
    return symbolName(this.source);
  }

  /** Appends an empty block. */
  createBlock(name: string, from: Identified): MachineBlock {
    const { identities } = this.source.module;
    const block = new MachineBlock(this, identities.nextId(), identities.derive(from), name);
    block.index = this.blocks.length;
    if (block.index === 0) block.edit().push(this.inputs);
    (this.blocks as MachineBlock[]).push(block);
    this.version++;
    return block;
  }

  setBlocks(blocks: readonly MachineBlock[]): void {
    if (sameItems(blocks, this.blocks)) return;
    this.blocks = blocks.slice();
    for (let index = 0; index < blocks.length; index++) blocks[index].index = index;
    this.version++;
  }

  /** An instruction that is in no block yet. `from` is the IR or machine instruction that it is made for. */
  createInstr(
    name: string,
    defs: readonly Tuple[],
    uses: readonly Operand[],
    from: Identified,
    modifiers: Modifiers = NO_MODIFIERS,
  ): MachineInstr {
    const { identities } = this.source.module;
    return new MachineInstr(
      this,
      identities.nextId(),
      identities.derive(from),
      opcodeNamed(name),
      defs,
      uses,
      modifiers,
    );
  }

  createTuple(bank: Bank, width = 1): Tuple {
    const first = this.registers.length;
    for (let index = first; index < first + width; index++) this.registers.push(virtualRegister(bank, index));
    return tupleOf(width === 1 ? [this.registers[first]] : this.registers.slice(first));
  }

  /** The length of a side table that every register has a place in, by its key. */
  get keyCount(): number {
    return PHYSICAL_COUNT + this.registers.length;
  }

  addVariables(register: Register, parts: readonly HeldPart[] = []): void {
    if (isVirtual(register) && parts.length > 0)
      this.variables.set(register, mergedParts(this.variables.get(register) ?? [], parts));
  }

  createMask(): Tuple {
    return this.createTuple('sgpr', this.subtarget.maskWidth);
  }

  /** A value that the hardware sets up for a kernel. Asking for it enables it in the descriptor. */
  input(preload: Preload): Tuple {
    const known = this.inputRoles.indexOf(preload);
    return known >= 0
      ? this.inputs.defs[known]
      : this.addInput(preload, PRELOADS[preload].bank, PRELOADS[preload].width);
  }

  /** The next argument of a shader or a callable function. Unused ones must be added too. */
  addArgument(bank: Bank, width = 1): Tuple {
    return this.addInput('argument', bank, width);
  }

  /** A copy, so it is safe to edit the blocks while walking it. */
  instructions(): MachineInstr[] {
    return this.instructionsWhere(() => true);
  }

  instructionsWhere(isWanted: (instr: MachineInstr) => boolean): MachineInstr[] {
    const wanted: MachineInstr[] = [];
    this.forEachInstr((instr) => isWanted(instr) && wanted.push(instr));
    return wanted;
  }

  /** In order, without copying. `visit` may edit the instruction, but not the block. */
  forEachInstr(visit: (instr: MachineInstr, block: MachineBlock) => unknown): void {
    const { blocks } = this;
    for (let index = 0; index < blocks.length; index++) {
      const { instructions } = blocks[index];
      for (let at = 0; at < instructions.length; at++) visit(instructions[at], blocks[index]);
    }
  }

  /** Asks about each instruction once, in order. Gives how many went. */
  removeWhere(shouldGo: (instr: MachineInstr) => boolean): number {
    let removed = 0;
    for (let index = 0; index < this.blocks.length; index++) removed += this.blocks[index].removeWhere(shouldGo);
    return removed;
  }

  /**
   * The graph of block positions. It is the same object for as long as its edges stay, so analyses can be kept by it.
   */
  cfg(): Cfg {
    if (this.versionOfCfg !== this.version && !this.hasEdgesOf(this.lastCfg)) {
      this.lastCfg = cfgFromSuccessors(
        mapShort(this.blocks, (block) => mapShort(this.successorsOf(block), ({ index }) => index)),
      );
    }
    this.versionOfCfg = this.version;
    return this.lastCfg;
  }

  successorsOf(block: MachineBlock): readonly MachineBlock[] {
    return block.successors(block.index + 1 < this.blocks.length ? this.blocks[block.index + 1] : undefined);
  }

  private hasEdgesOf({ size, successors }: Cfg): boolean {
    if (size !== this.blocks.length) return false;
    for (let index = 0; index < size; index++) {
      const now = this.successorsOf(this.blocks[index]);
      if (now.length !== successors[index].length) return false;
      for (let at = 0; at < now.length; at++) if (now[at].index !== successors[index][at]) return false;
    }
    return true;
  }

  private addInput(role: Preload | 'argument', bank: Bank, width: number): Tuple {
    const tuple = this.createTuple(bank, width);
    this.inputRoles.push(role);
    this.inputs.setDefs([...this.inputs.defs, tuple]);
    return tuple;
  }
}

export function kindOf(callingConvention: string | undefined): FunctionKind {
  if (callingConvention === 'amdgpu_kernel' || callingConvention === 'spir_kernel') return 'kernel';
  return /^amdgpu_(ps|vs|cs|gs|hs|es|ls)$/.test(callingConvention ?? '') ? 'shader' : 'function';
}
