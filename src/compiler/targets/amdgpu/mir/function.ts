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
 * Every lane's path and the wave's path are then both paths of the CFG, so ordinary liveness holds for all banks.
 * No edge is ever split. A VGPR phi picks by lane; an SGPR phi picks by the wave's path, so lane masks have to be merged
 * explicitly. A value that is uniform inside a divergent loop and used after it must be copied to a VGPR inside it.
 *
 * Pixel shaders. `si_wqm` is the head of the entry block if there are helper lanes. `si_kill` and `s_and exec` drop lanes
 * for good, in the body of a block where none is parked. The VGPRs that an instruction with `readsParkedLanes` uses are
 * defined where those lanes were active, and must not be copied, spilled or lent out before it.
 *
 * Inputs. The first instruction is `inputs`, which defines whatever `input` and `addArgument` hand out. A call is
 * `results = si_call address, arguments…`, with one `addArgument` in the callee for each argument, in order and of the
 * same bank and width. `si_return` lists the results likewise.
 *
 * Private memory. `frame.allocate` gives an offset. In an entry point that is the address itself; in a callable function
 * the address is `frame_base` plus the offset. `private_load_*` and `private_store_*` take such addresses on any target.
 */
import { cfgFromSuccessors, type Cfg } from '../../../graph/cfg.ts';
import { alignTo } from '../../../ir/data-layout.ts';
import type { Func } from '../../../ir/function.ts';
import type { Identified, Origin } from '../../../ir/origin.ts';
import { mergedParts, type VariablePart } from '../../../ir/source-variables.ts';
import type { Bank } from '../isa/opcode.ts';
import { opcodeNamed } from '../isa/opcodes.ts';
import type { Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { PRELOADS, type KernelArguments, type Preload } from './abi.ts';
import { MachineInstr, NO_MODIFIERS, type Modifiers } from './instruction.ts';
import { tupleOf, type Operand, type Tuple } from './operand.ts';
import { symbolName } from './symbols.ts';

export class MachineBlock {
  readonly id: number;
  readonly origin: Origin;
  /** The name of the IR block that it was made from; may be empty. */
  readonly name: string;
  /** Its position in the function. `cfg()` refreshes it. */
  index = 0;
  instructions: MachineInstr[] = [];

  constructor(id: number, origin: Origin, name: string) {
    this.id = id;
    this.origin = origin;
    this.name = name;
  }

  /** Only after branch folding can a block run on into the next. */
  get fallsThrough(): boolean {
    const flow = this.instructions.at(-1)?.opcode.flow;
    return flow === undefined || flow === 'branch';
  }

  /** The position after the phis, and in the entry block after `inputs`. */
  get phiEnd(): number {
    let position = 0;
    while (this.instructions[position]?.name === 'phi' || this.instructions[position]?.name === 'inputs') position++;
    return position;
  }

  /** The first position at which every lane of the block is awake. */
  get bodyStart(): number {
    const lastRestore = this.instructions.findLastIndex((instr) => instr.opcode.writesExec === 'restore');
    return Math.max(this.phiEnd, lastRestore + 1);
  }

  /** The position of the tail, or else of the branches. */
  get bodyEnd(): number {
    const tail = this.instructions.findLastIndex((instr) => instr.opcode.writesExec === 'narrow');
    return tail >= 0 ? tail : this.branchStart;
  }

  get branchStart(): number {
    let position = this.instructions.length;
    while (position > 0 && this.instructions[position - 1].isTerminator) position--;
    return position;
  }

  phis(): MachineInstr[] {
    return this.instructions.slice(this.instructions[0]?.name === 'inputs' ? 1 : 0, this.phiEnd);
  }

  /** Where its branches go, once each. */
  targets(): MachineBlock[] {
    let targets: MachineBlock[] = [];
    for (let position = this.branchStart; position < this.instructions.length; position++) {
      const { target } = this.instructions[position];
      if (target && !targets.includes(target)) targets = targets.length === 0 ? [target] : targets.concat(target);
    }
    return targets;
  }
}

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
  blocks: MachineBlock[] = [];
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
    const block = new MachineBlock(identities.nextId(), identities.derive(from), name);
    block.index = this.blocks.length;
    if (block.index === 0) block.instructions.push(this.inputs);
    this.blocks.push(block);
    return block;
  }

  /** An instruction that is in no block yet. `from` is the IR or machine instruction that it is made for. */
  createInstr(
    name: string,
    defs: Tuple[],
    uses: Operand[],
    from: Identified,
    modifiers: Modifiers = NO_MODIFIERS,
  ): MachineInstr {
    const { identities } = this.source.module;
    return new MachineInstr(identities.nextId(), identities.derive(from), opcodeNamed(name), defs, uses, modifiers);
  }

  createTuple(bank: Bank, width = 1): Tuple {
    const first = this.registers.length;
    for (let index = first; index < first + width; index++) this.registers.push({ bank, isVirtual: true, index });
    return tupleOf(this.registers.slice(first));
  }

  addVariables(register: Register, parts: readonly HeldPart[] = []): void {
    if (register.isVirtual && parts.length > 0)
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

  instructions(): MachineInstr[] {
    const all: MachineInstr[] = [];
    for (const block of this.blocks) for (const instr of block.instructions) all.push(instr);
    return all;
  }

  /** The graph of block positions. It is the same object for as long as its edges stay, so analyses can be kept by it. */
  cfg(): Cfg {
    this.blocks.forEach((block, index) => (block.index = index));
    const known = this.lastCfg;
    const isAsBefore = (block: MachineBlock): boolean => {
      const [now, before] = [this.successorsOf(block), known.successors[block.index]];
      return now.length === before.length && now.every(({ index }, at) => index === before[at]);
    };
    if (known.size === this.blocks.length && this.blocks.every(isAsBefore)) return known;
    const successors = this.blocks.map((block) => this.successorsOf(block).map(({ index }) => index));
    return (this.lastCfg = cfgFromSuccessors(successors));
  }

  successorsOf(block: MachineBlock): MachineBlock[] {
    const successors = block.targets();
    const next = block.fallsThrough ? this.blocks.at(block.index + 1) : undefined;
    if (next && !successors.includes(next)) successors.push(next);
    return successors;
  }

  private addInput(role: Preload | 'argument', bank: Bank, width: number): Tuple {
    const tuple = this.createTuple(bank, width);
    this.inputRoles.push(role);
    this.inputs.defs.push(tuple);
    return tuple;
  }
}

export function kindOf(callingConvention: string | undefined): FunctionKind {
  if (callingConvention === 'amdgpu_kernel' || callingConvention === 'spir_kernel') return 'kernel';
  return /^amdgpu_(ps|vs|cs|gs|hs|es|ls)$/.test(callingConvention ?? '') ? 'shader' : 'function';
}
