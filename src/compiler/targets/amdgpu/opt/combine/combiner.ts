/** What a combining rule can ask about the code around an instruction, and the two ways in which it can change it. */
import { hasOpcode, opcodeNamed } from '../../isa/opcodes.ts';
import type { Register } from '../../isa/registers.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import type { MachineBlock, MachineFunction } from '../../mir/function.ts';
import type { MachineInstr, Modifiers } from '../../mir/instruction.ts';
import { isLegal } from '../../mir/legality.ts';
import { hasSourceModifiers, sameRegisters, type Operand, type Tuple } from '../../mir/operand.ts';
import { Renaming } from '../renaming.ts';

/** Returns whether it changed anything. */
export type CombineRule = (c: Combiner, instr: MachineInstr) => boolean;

/** What last set EXEC: the start of the block, or an instruction in it. */
type ExecSource = MachineBlock | MachineInstr;

interface Definition {
  readonly instr: MachineInstr;
  readonly execSource: ExecSource;
}

export class Combiner {
  readonly subtarget: Subtarget;
  readonly fn: MachineFunction;
  readonly renaming: Renaming;
  /** Of the instruction being combined. */
  execSource: ExecSource;
  private readonly definitions: (Definition | undefined)[];
  private readonly useCounts: Int32Array;
  private readonly sccProviders = new Set<MachineInstr>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.renaming = new Renaming(fn);
    this.subtarget = fn.subtarget;
    this.execSource = fn.blocks[0];
    this.definitions = fn.registers.map(() => undefined);
    this.useCounts = new Int32Array(fn.registers.length);
    for (const block of fn.blocks) {
      let sccWriter: MachineInstr | undefined;
      let execSource: ExecSource = block;
      for (const instr of block.instructions) {
        const definition = { instr, execSource };
        if (instr.changesExec) execSource = instr;
        for (const def of instr.defs)
          for (const { isVirtual, index } of def.registers) if (isVirtual) this.definitions[index] = definition;
        this.count(instr.uses, 1);
        if (instr.opcode.readsScc && sccWriter) this.sccProviders.add(sccWriter);
        if (instr.opcode.writesScc) sccWriter = instr;
      }
    }
  }

  /** For a carry that nothing will read. */
  createMask(): Tuple {
    return this.fn.createMask();
  }

  isUsed({ registers }: Tuple): boolean {
    return registers.some(({ index }) => this.useCounts[index] > 0);
  }

  providesScc(instr: MachineInstr): boolean {
    return this.sccProviders.has(instr);
  }

  /** The instruction that defines a register, among others or alone. */
  definerOf(register: Register): MachineInstr | undefined {
    return register.isVirtual ? this.definitions[register.index]?.instr : undefined;
  }

  /** The instruction whose first result is exactly this operand. */
  producer(operand: Operand): MachineInstr | undefined {
    if (operand.kind !== 'tuple' || hasSourceModifiers(operand)) return undefined;
    const instr = this.definerOf(operand.registers[0]);
    return instr && sameRegisters(instr.defs[0], operand) && !instr.modifiers.clamp ? instr : undefined;
  }

  /** As `producer`, if it is in this block and ran under the same EXEC. */
  localProducer(operand: Operand): MachineInstr | undefined {
    const instr = this.producer(operand);
    return instr && this.definitions[instr.defs[0].registers[0].index]?.execSource === this.execSource
      ? instr
      : undefined;
  }

  /** As `localProducer`, if it would die once this use is gone. */
  soleProducer(operand: Operand): MachineInstr | undefined {
    return this.localProducer(operand) && this.onlyUseOf(operand);
  }

  /** As `producer`, if nothing else reads any of its results. */
  onlyUseOf(operand: Operand): MachineInstr | undefined {
    const instr = this.producer(operand);
    if (!instr || this.providesScc(instr) || instr.defs.slice(1).some((def) => this.isUsed(def))) return undefined;
    return instr.defs[0].registers.every(({ index }) => this.useCounts[index] === 1) ? instr : undefined;
  }

  /** What an operand is a copy of, or else the operand. */
  original(operand: Operand): Operand {
    const instr = this.producer(operand);
    return instr?.name === 'copy' && instr.defs[0].registers.length <= 2 ? instr.uses[0] : operand;
  }

  constant(operand: Operand): number | undefined {
    const source = this.original(operand);
    return source.kind === 'immediate' ? source.value : undefined;
  }

  /** Turns `instr` into another instruction, if the target can encode that. Copies are looked through where possible. */
  rewrite(
    instr: MachineInstr,
    name: string,
    uses: Operand[],
    defs?: Tuple[],
    modifiers: Modifiers = instr.modifiers,
  ): boolean {
    if (!hasOpcode(name, this.subtarget)) return false;
    const opcode = opcodeNamed(name);
    if (this.providesScc(instr) && opcode !== instr.opcode) return false;
    const shape = { opcode, defs: defs ?? instr.defs.slice(0, opcode.defs.length), uses, modifiers };
    if (!isLegal(shape, this.subtarget)) return false;
    uses.forEach((use, index) => {
      uses[index] = this.original(use);
      if (uses[index] !== use && !isLegal(shape, this.subtarget)) uses[index] = use;
    });
    this.count(uses, 1);
    this.release(instr.uses);
    Object.assign(instr, shape);
    return true;
  }

  /** As `forward`, to a producer that was rewritten to compute what `instr` did, and so is no longer what it was. */
  takeOver(instr: MachineInstr, { defs: [result] }: MachineInstr): boolean {
    for (const register of result.registers) this.fn.variables.delete(register);
    return this.forward(instr, result);
  }

  /** Gives the uses of the first result to other registers of the same bank. */
  forward(instr: MachineInstr, replacement: Tuple): boolean {
    if (instr.hasSideEffects) return false;
    const [result] = instr.defs;
    this.renaming.add(result, replacement);
    result.registers.forEach(({ index }, at) => {
      this.useCounts[replacement.registers[at].index] += this.useCounts[index];
      this.useCounts[index] = 0;
    });
    if (!this.providesScc(instr)) this.release(instr.uses);
    return true;
  }

  private count(uses: readonly Operand[], change: number): void {
    for (const use of uses) {
      if (use.kind === 'tuple')
        for (const { isVirtual, index } of use.registers) if (isVirtual) this.useCounts[index] += change;
    }
  }

  /** An instruction that loses its last use lets go of its own operands, so that later rules see true counts. */
  private release(uses: readonly Operand[]): void {
    const pending = [...uses];
    for (let use = pending.pop(); use; use = pending.pop()) {
      this.count([use], -1);
      const instr = this.producer(use);
      const isDead =
        instr &&
        !instr.hasSideEffects &&
        !this.providesScc(instr) &&
        instr.name !== 'phi' &&
        !instr.defs.some((def) => this.isUsed(def));
      if (isDead) pending.push(...instr.uses);
    }
  }
}

/** A two-source instruction of either unit, with shifts in the order `value, amount`. */
export interface Operation {
  readonly kind: string;
  readonly a: Operand;
  readonly b: Operand;
}

// prettier-ignore
const KINDS: Partial<Record<string, string>> = {
  s_add_i32: 'add', v_add_u32: 'add', v_add_co_u32: 'add', v_sub_u32: 'sub', v_sub_co_u32: 'sub',
  s_and_b32: 'and', v_and_b32: 'and', s_or_b32: 'or', v_or_b32: 'or', s_xor_b32: 'xor', v_xor_b32: 'xor',
  s_and_b64: 'and', s_or_b64: 'or', s_xor_b64: 'xor',
  s_lshl_b32: 'shl', v_lshlrev_b32: 'shl', s_lshr_b32: 'lshr', v_lshrrev_b32: 'lshr', s_ashr_i32: 'ashr', v_ashrrev_i32: 'ashr',
};

/** Other instructions go by their own names. */
export function operationOf(instr: MachineInstr | undefined): Operation | undefined {
  if (instr?.uses.length !== 2 || instr.name === 'phi' || instr.modifiers.clamp) return undefined;
  const [a, b] = instr.opcode.shift?.amount === 0 ? instr.uses.toReversed() : instr.uses;
  return { kind: KINDS[instr.name] ?? instr.name, a, b };
}

/** The sources of a commutative operation, both ways round. */
export function bothOrders({ a, b }: Operation): [Operand, Operand][] {
  return [
    [a, b],
    [b, a],
  ];
}
