/** What a combining rule can ask about the code around an instruction, and the two ways in which it can change it. */
import { filled } from '../../../../support/dense.ts';
import type { Opcode } from '../../isa/opcode.ts';
import { byOpcode, hasOpcode, opcodeNamed } from '../../isa/opcodes.ts';
import { isVirtual, keyOf, type Register } from '../../isa/registers.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import type { MachineBlock } from '../../mir/block.ts';
import type { MachineFunction } from '../../mir/function.ts';
import type { MachineInstr, Modifiers } from '../../mir/instruction.ts';
import { isLegal } from '../../mir/legality.ts';
import { hasSourceModifiers, registersOf, sameRegisters, type Operand, type Tuple } from '../../mir/operand.ts';
import { Renaming } from '../renaming.ts';

export interface CombineRule {
  /** The opcodes that it is offered. */
  readonly suits: (opcode: Opcode) => boolean;
  /** Returns whether it changed anything. */
  readonly apply: (c: Combiner, instr: MachineInstr) => boolean;
}

export function ruleFor(opcodes: readonly string[] | CombineRule['suits'], apply: CombineRule['apply']): CombineRule {
  return { suits: typeof opcodes === 'function' ? opcodes : ({ name }) => opcodes.includes(name), apply };
}

export class Combiner {
  readonly subtarget: Subtarget;
  readonly fn: MachineFunction;
  readonly renaming: Renaming;
  /** The id of what last set EXEC before the instruction being combined: its block, or an instruction in that. */
  execSource = 0;
  /** These three are by key. */
  private readonly definers: (MachineInstr | undefined)[];
  private readonly execSources: Int32Array;
  private readonly useCounts: Int32Array;
  private readonly sccProviders = new Set<MachineInstr>();

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.renaming = new Renaming(fn);
    this.subtarget = fn.subtarget;
    this.definers = filled(fn.keyCount, undefined);
    this.execSources = new Int32Array(fn.keyCount);
    this.useCounts = new Int32Array(fn.keyCount);
    for (const block of fn.blocks) this.survey(block);
  }

  /** For a carry that nothing will read. */
  createMask(): Tuple {
    return this.fn.createMask();
  }

  isUsed({ registers }: Tuple): boolean {
    return this.isAnyUsed(registers);
  }

  isAnyUsed(registers: readonly Register[]): boolean {
    for (let at = 0; at < registers.length; at++) if (this.useCounts[keyOf(registers[at])] > 0) return true;
    return false;
  }

  providesScc(instr: MachineInstr): boolean {
    return instr.opcode.writesScc === true && this.sccProviders.has(instr);
  }

  /** The instruction that defines a register, among others or alone. */
  definerOf(register: Register): MachineInstr | undefined {
    return this.definers[keyOf(register)];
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
    return instr && this.execSources[keyOf(instr.writes[0])] === this.execSource ? instr : undefined;
  }

  /** As `localProducer`, if it would die once this use is gone. */
  soleProducer(operand: Operand): MachineInstr | undefined {
    return this.localProducer(operand) && this.onlyUseOf(operand);
  }

  /** As `producer`, if nothing else reads any of its results. */
  onlyUseOf(operand: Operand): MachineInstr | undefined {
    const instr = this.producer(operand);
    if (!instr || this.providesScc(instr) || instr.defs.some((def, at) => at > 0 && this.isUsed(def))) return undefined;
    return instr.defs[0].registers.every((register) => this.useCounts[keyOf(register)] === 1) ? instr : undefined;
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

  /**
   * Turns `instr` into another instruction, if the target can encode that. Copies are looked through where possible.
   */
  rewrite(
    instr: MachineInstr,
    name: string,
    sources: readonly Operand[],
    defs?: readonly Tuple[],
    modifiers: Modifiers = instr.modifiers,
  ): boolean {
    if (!hasOpcode(name, this.subtarget)) return false;
    const opcode = opcodeNamed(name);
    if (this.providesScc(instr) && opcode !== instr.opcode) return false;
    const uses = sources.slice();
    const shape = { opcode, defs: defs ?? instr.defs.slice(0, opcode.defs.length), uses, modifiers };
    if (!isLegal(shape, this.subtarget)) return false;
    uses.forEach((use, index) => {
      uses[index] = this.original(use);
      if (uses[index] !== use && !isLegal(shape, this.subtarget)) uses[index] = use;
    });
    this.count(registersOf(uses), 1);
    this.release(instr.uses);
    instr.become(opcode, shape.defs, uses);
    instr.setModifiers(modifiers);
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
    result.registers.forEach((register, at) => {
      this.useCounts[keyOf(replacement.registers[at])] += this.useCounts[keyOf(register)];
      this.useCounts[keyOf(register)] = 0;
    });
    if (!this.providesScc(instr)) this.release(instr.uses);
    return true;
  }

  private survey({ id, instructions }: MachineBlock): void {
    let sccWriter: MachineInstr | undefined;
    let execSource = id;
    for (const instr of instructions) {
      const { opcode, reads, writes } = instr;
      for (let at = 0; at < writes.length; at++) {
        if (isVirtual(writes[at])) this.definers[keyOf(writes[at])] = instr;
        this.execSources[keyOf(writes[at])] = execSource;
      }
      if (instr.changesExec) execSource = instr.id;
      this.count(reads, 1);
      if (opcode.readsScc && sccWriter) this.sccProviders.add(sccWriter);
      if (opcode.writesScc) sccWriter = instr;
    }
  }

  private count(registers: readonly Register[], change: number): void {
    for (let at = 0; at < registers.length; at++) this.useCounts[keyOf(registers[at])] += change;
  }

  /** An instruction that loses its last use lets go of its own operands, so that later rules see true counts. */
  private release(uses: readonly Operand[]): void {
    const pending = [...uses];
    for (let use = pending.pop(); use; use = pending.pop()) {
      if (use.kind === 'tuple') this.count(use.registers, -1);
      const instr = this.producer(use);
      const isDead =
        instr &&
        !instr.hasSideEffects &&
        !this.providesScc(instr) &&
        instr.name !== 'phi' &&
        !this.isAnyUsed(instr.writes);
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
export const kindOf: (opcode: Opcode) => string = byOpcode(({ name }) => KINDS[name] ?? name);

export function operationOf(instr: MachineInstr | undefined): Operation | undefined {
  if (instr?.uses.length !== 2 || instr.name === 'phi' || instr.modifiers.clamp) return undefined;
  const first = instr.opcode.shift?.amount === 0 ? 1 : 0;
  return { kind: kindOf(instr.opcode), a: instr.uses[first], b: instr.uses[1 - first] };
}

/** The sources of a commutative operation, both ways round. */
export function bothOrders({ a, b }: Operation): [Operand, Operand][] {
  return [
    [a, b],
    [b, a],
  ];
}
