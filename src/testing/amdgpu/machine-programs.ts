/**
 * Random machine IR with structured divergent control flow, made without the selector, and what each lane should
 * compute. Its variables are shuffled, paired and carried round loops, which is what strains a register allocator.
 */
import type { Func } from '../../compiler/ir/function.ts';
import type { Random } from '../../compiler/support/random.ts';
import { maskOpcode } from '../../compiler/targets/amdgpu/isa/opcodes.ts';
import { addIncoming, MachineBuilder } from '../../compiler/targets/amdgpu/mir/builder.ts';
import type { MachineBlock } from '../../compiler/targets/amdgpu/mir/block.ts';
import type { MachineFunction } from '../../compiler/targets/amdgpu/mir/function.ts';
import type { MachineInstr } from '../../compiler/targets/amdgpu/mir/instruction.ts';
import {
  bankOf,
  concat,
  execOf,
  immediate,
  OFF,
  slice,
  UNDEF,
  type Operand,
  type Tuple,
} from '../../compiler/targets/amdgpu/mir/operand.ts';

/** What a piece of the program does to one lane's variables. */
type Meaning = (values: number[]) => void;

const VARIABLE_COUNT = 10;
const SCALAR_COUNT = 14;
const DEEPEST_NESTING = 3;

/** Fills a kernel whose one argument is a buffer, to which each lane writes a word. Gives that word for a lane. */
export function writeRandomKernel(fn: MachineFunction, random: Random): (lane: number) => number {
  fn.kernelArguments = {
    size: 8,
    align: 8,
    list: [{ offset: 0, size: 8, valueKind: 'global_buffer', addressSpace: 'global' }],
  };
  return new ProgramWriter(fn, random).writeKernel();
}

class ProgramWriter extends MachineBuilder {
  private readonly random: Random;
  private readonly source: Func;
  private block: MachineBlock;
  private variables: Tuple[] = [];
  private scalars: { register: Tuple; value: number }[] = [];

  constructor(fn: MachineFunction, random: Random) {
    super(fn);
    this.random = random;
    this.source = fn.source;
    this.block = fn.createBlock('entry', fn.source);
    this.output = this.block.edit();
  }

  writeKernel(): (lane: number) => number {
    const id = this.fn.input('workitemIdX');
    this.scalars = Array.from({ length: SCALAR_COUNT }, () => {
      const value = this.random.word() | 0;
      return { register: this.value('s_not_b32', [immediate(~value)]), value };
    });
    const seeds = this.scalars.slice(0, VARIABLE_COUNT);
    this.variables = seeds.map(({ register }) => this.value('v_mul_lo_u32', [register, id]));
    const body = this.writeSequence(0);
    const mixed = [...this.variables, ...this.scalars.map(({ register }) => register)].reduce((hash, word) =>
      this.value('v_xor_b32', [word, this.value('v_alignbit_b32', [hash, hash, immediate(5)])]),
    );
    this.storeResult(id, mixed);
    this.emit('s_endpgm');
    return (lane) => {
      const values = seeds.map(({ value }) => Math.imul(value, lane));
      body(values);
      return (
        [...values, ...this.scalars.map(({ value }) => value)].reduce(
          (hash, word) => word ^ ((hash >>> 5) | (hash << 27)),
        ) >>> 0
      );
    };
  }

  private storeResult(id: Tuple, result: Tuple): void {
    const base = this.value('s_load_dwordx2', [this.fn.input('kernargPointer'), OFF]);
    const offset = this.value('v_lshlrev_b32', [immediate(2), id]);
    if (this.fn.subtarget.hasFlatMemory) return void this.emit('global_store_dword', [offset, result, base]);
    const resource = concat(base, this.copy('sgpr', immediate(-1)), this.copy('sgpr', immediate(0xf000)));
    this.emit('buffer_store_dword', [result, offset, resource, immediate(0)], { offen: true });
  }

  private writeSequence(depth: number): Meaning {
    const parts = Array.from({ length: this.random.between(1, 5) }, () => {
      const kind = this.random.below(depth < DEEPEST_NESTING ? 7 : 4);
      if (kind < 4) return this.writeStatement(kind);
      return kind === 6 ? this.writeLoop(depth + 1) : this.writeIf(depth + 1, kind === 5);
    });
    return (values) => parts.forEach((part) => part(values));
  }

  private writeStatement(kind: number): Meaning {
    const { variables, random } = this;
    const [a, b, c] = [0, 1, 2].map(() => random.below(VARIABLE_COUNT));
    if (kind === 0) {
      [variables[a], variables[b]] = [variables[b], variables[a]];
      return (values) => void ([values[a], values[b]] = [values[b], values[a]]);
    }
    if (kind === 1) {
      const { register, value } = random.pick(this.scalars);
      variables[a] = this.value('v_add_co_u32', [register, variables[b]]);
      return (values) => void (values[a] = (value + values[b]) | 0);
    }
    if (kind === 2) {
      variables[a] = variables[b];
      return (values) => void (values[a] = values[b]);
    }
    const pair = concat(variables[b], variables[c]);
    const shifted = !this.fn.subtarget.hasFlatMemory
      ? this.value('v_lshl_b64', [pair, immediate(3)])
      : this.value('v_lshlrev_b64', [immediate(3), pair]);
    [variables[a], variables[b]] = [slice(shifted, 0), slice(shifted, 1)];
    return (values) => void ([values[a], values[b]] = [values[b] << 3, (values[c] << 3) | (values[b] >>> 29)]);
  }

  private writeIf(depth: number, hasElse: boolean): Meaning {
    const [a, b] = [0, 1].map(() => this.random.below(VARIABLE_COUNT));
    const before = [...this.variables];
    let saved = this.value(hasElse ? 'si_if_else' : 'si_if', [this.value('v_cmp_lt_i32', [before[a], before[b]])]);
    const first = this.writeArm(depth, hasElse ? before.map(() => UNDEF) : before);
    let second: Meaning | undefined;
    if (hasElse) {
      saved = this.value('si_flow', [saved]);
      this.emit('si_else', [saved]);
      const fromFirstArm = this.variables;
      this.variables = [...before];
      second = this.writeArm(depth, fromFirstArm);
    }
    this.emit('si_end_cf', [saved]);
    return (values) => (values[a] < values[b] ? first : second)?.(values);
  }

  /** Writes an arm and starts its join, where lanes that bypass the arm bring `bypassing`. */
  private writeArm(depth: number, bypassing: readonly Operand[]): Meaning {
    const head = this.block;
    const [arm, join] = [this.fn.createBlock('arm', this.source), this.fn.createBlock('join', this.source)];
    this.branch('s_cbranch_execz', join);
    this.jumpTo(arm);
    const meaning = this.writeSequence(depth);
    const last = this.block;
    this.jumpTo(join);
    this.variables = this.variables.map((variable, index) => {
      if (variable === bypassing[index]) return variable;
      const phi = this.phi(variable, last);
      addIncoming(phi, bypassing[index], head);
      return phi.defs[0];
    });
    return meaning;
  }

  /** Each lane goes round one to four times, as two bits of a variable say. */
  private writeLoop(depth: number): Meaning {
    const { subtarget } = this.fn;
    const chosen = this.random.below(VARIABLE_COUNT);
    const lastTrip = this.value('v_bfe_u32', [this.variables[chosen], immediate(7), immediate(2)]);
    const initial = [
      this.copy('sgpr', immediate(0)),
      this.copy('sgpr', immediate(0), subtarget.maskWidth),
      ...this.variables,
    ];
    const [entry, header] = [this.block, this.fn.createBlock('loop', this.source)];
    this.jumpTo(header);
    const phis = initial.map((value) => this.phi(value, entry));
    const [trip, leftBefore, ...carried] = phis.map((phi) => phi.defs[0]);
    this.variables = carried;
    const body = this.writeSequence(depth);
    const nextTrip = this.value('s_add_i32', [trip, immediate(1)]);
    const leaving = this.value(maskOpcode('s_and', subtarget), [
      execOf(subtarget),
      this.value('v_cmp_eq_u32', [trip, lastTrip]),
    ]);
    const left = this.value(maskOpcode('s_or', subtarget), [leaving, leftBefore]);
    [nextTrip, left, ...this.variables].forEach((value, index) => addIncoming(phis[index], value, this.block));
    this.emit('si_loop', [left]);
    this.branch('s_cbranch_execnz', header);
    this.jumpTo(this.fn.createBlock('exit', this.source));
    this.emit('si_end_cf', [left]);
    return (values) => {
      for (let trips = (values[chosen] >>> 7) & 3; trips >= 0; trips--) body(values);
    };
  }

  private phi(value: Tuple, from: MachineBlock): MachineInstr {
    const phi = this.append('phi', [this.fn.createTuple(bankOf(value), value.registers.length)], []);
    addIncoming(phi, value, from);
    return phi;
  }

  private jumpTo(block: MachineBlock): void {
    this.branch('s_branch', block);
    [this.block, this.output] = [block, block.edit()];
  }
}
