/** Operands are immutable, so they can be shared: a selector may use them as its values. */
import type { Bits } from '../isa/constants.ts';
import type { Bank } from '../isa/opcode.ts';
import {
  EXEC_INDEX,
  keyOf,
  M0_INDEX,
  physicalRegister,
  registerBank,
  VCC_INDEX,
  isVirtual,
  type Register,
} from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineBlock } from './block.ts';

/** Registers of one bank, low half first, that the instruction needs side by side. */
export interface Tuple {
  readonly kind: 'tuple';
  readonly registers: readonly Register[];
  /** For float sources. `abs` applies first. */
  readonly neg: boolean;
  readonly abs: boolean;
}

export interface Immediate extends Bits {
  readonly kind: 'immediate';
}

export interface Label {
  readonly kind: 'label';
  readonly block: MachineBlock;
}

export interface SymbolOperand {
  readonly kind: 'symbol';
  readonly name: string;
  readonly offset: number;
  /** Set once `global_address` is expanded: `rel32@lo`, say. */
  readonly relocation?: string;
}

/** `undef` is a phi input that does not matter; `off` is an optional operand left out. */
export interface Absent {
  readonly kind: 'undef' | 'off';
}

export type Operand = Tuple | Immediate | Label | SymbolOperand | Absent;

export const UNDEF: Absent = { kind: 'undef' };
export const OFF: Absent = { kind: 'off' };

/** `high` matters only to 64-bit operands. It defaults to the sign of `value`. */
export function immediate(value: number, high: number = value >> 31): Immediate {
  return { kind: 'immediate', value: value | 0, high: high | 0 };
}

export function label(block: MachineBlock): Label {
  return { kind: 'label', block };
}

export function symbol(name: string, offset = 0): SymbolOperand {
  return { kind: 'symbol', name, offset };
}

/** Every tuple is made here, so that all have one shape and reading them stays fast. */
export function tupleOf(registers: readonly Register[], neg = false, abs = false): Tuple {
  return { kind: 'tuple', registers, neg, abs };
}

/** The same operand in other registers. */
export function withRegisters({ neg, abs }: Tuple, registers: readonly Register[]): Tuple {
  return tupleOf(registers, neg, abs);
}

/** The tuple itself, if `rename` changes none of its registers. */
export function renamed(tuple: Tuple, rename: (register: Register) => Register): Tuple {
  const { registers } = tuple;
  let copy: Register[] | undefined;
  for (let at = 0; at < registers.length; at++) {
    const name = rename(registers[at]);
    if (name !== registers[at]) (copy ??= registers.slice())[at] = name;
  }
  return copy ? withRegisters(tuple, copy) : tuple;
}

/** The list itself, if `rename` changes none of its registers. */
export function renamedAll<T extends Operand>(
  operands: readonly (T | Tuple)[],
  rename: (register: Register) => Register,
): readonly (T | Tuple)[] {
  let copy: (T | Tuple)[] | undefined;
  for (let at = 0; at < operands.length; at++) {
    const operand: Operand = operands[at];
    if (operand.kind !== 'tuple') continue;
    const tuple = renamed(operand, rename);
    if (tuple !== operand) (copy ??= operands.slice())[at] = tuple;
  }
  return copy ?? operands;
}

/** Puts tuples side by side. This emits nothing: the allocator copies pieces where it has to. */
export function concat(...parts: readonly Tuple[]): Tuple {
  return tupleOf(registersOf(parts));
}

export function slice(tuple: Tuple, start: number, width = 1): Tuple {
  const isOne = width === 1 && start < tuple.registers.length;
  return tupleOf(isOne ? [tuple.registers[start]] : tuple.registers.slice(start, start + width));
}

/** One word of a 64-bit operand: 0 for the low one. */
export function halfOf(operand: Operand, half: number): Operand {
  if (operand.kind === 'immediate') return immediate(half === 0 ? operand.value : operand.high);
  return operand.kind === 'tuple' ? slice(operand, half) : operand;
}

export const NO_REGISTERS: readonly Register[] = [];

export function registersOf(operands: readonly Operand[]): readonly Register[] {
  let all = NO_REGISTERS;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    if (operand.kind === 'tuple') all = all.length === 0 ? operand.registers : joined(all, operand.registers);
  }
  return all;
}

function joined(a: readonly Register[], b: readonly Register[]): readonly Register[] {
  return a.length === 1 && b.length === 1 ? [a[0], b[0]] : a.concat(b);
}

/** Whether its registers are neighbours, in order. */
export function isRun({ registers }: Tuple): boolean {
  const first = registers[0];
  for (let at = 1; at < registers.length; at++) {
    if (keyOf(registers[at]) !== keyOf(first) + at || isVirtual(registers[at]) !== isVirtual(first)) return false;
  }
  return true;
}

export function bankOf(tuple: Tuple): Bank {
  return registerBank(tuple.registers[0]);
}

export function isVgpr(operand: Operand): boolean {
  return operand.kind === 'tuple' && bankOf(operand) === 'vgpr';
}

export function isAgpr(operand: Operand): boolean {
  return operand.kind === 'tuple' && bankOf(operand) === 'agpr';
}

/** Whether it has a word for each lane. */
export function isVector(operand: Operand): boolean {
  return operand.kind === 'tuple' && bankOf(operand) !== 'sgpr';
}

export function isSgpr(operand: Operand): boolean {
  return operand.kind === 'tuple' && bankOf(operand) === 'sgpr';
}

export function hasSourceModifiers(operand: Operand): boolean {
  return operand.kind === 'tuple' && (operand.neg || operand.abs);
}

/** Whether both are the same registers, whatever their modifiers. */
export function sameRegisters(a: Operand, b: Operand): boolean {
  if (a.kind !== 'tuple' || b.kind !== 'tuple' || a.registers.length !== b.registers.length) return false;
  for (let at = 0; at < a.registers.length; at++) if (a.registers[at] !== b.registers[at]) return false;
  return true;
}

/** Whether either could stand for the other. */
export function sameOperand(a: Operand, b: Operand): boolean {
  switch (a.kind) {
    case 'tuple':
      return b.kind === 'tuple' && a.neg === b.neg && a.abs === b.abs && sameRegisters(a, b);
    case 'immediate':
      return b.kind === 'immediate' && a.value === b.value && a.high === b.high;
    case 'label':
      return b.kind === 'label' && a.block === b.block;
    case 'symbol':
      return b.kind === 'symbol' && a.name === b.name && a.offset === b.offset && a.relocation === b.relocation;
    default:
      return a.kind === b.kind;
  }
}

export function overlaps(a: Operand, b: Operand): boolean {
  return a.kind === 'tuple' && b.kind === 'tuple' && a.registers.some((register) => b.registers.includes(register));
}

export function physicalTuple(bank: Bank, first: number, width = 1): Tuple {
  const registers: Register[] = [];
  for (let offset = 0; offset < width; offset++) registers.push(physicalRegister(bank, first + offset));
  return tupleOf(registers);
}

/** Whether the operand is a physical tuple that starts at this SGPR number. */
export function startsAtSgpr(operand: Operand, index: number): boolean {
  return operand.kind === 'tuple' && operand.registers[0] === physicalRegister('sgpr', index);
}

export const M0: Tuple = physicalTuple('sgpr', M0_INDEX);

const EXEC_BY_WIDTH = [1, 2].map((width) => physicalTuple('sgpr', EXEC_INDEX, width));
const VCC_BY_WIDTH = [1, 2].map((width) => physicalTuple('sgpr', VCC_INDEX, width));

export function execOf(subtarget: Subtarget): Tuple {
  return EXEC_BY_WIDTH[subtarget.maskWidth - 1];
}

export function vccOf(subtarget: Subtarget): Tuple {
  return VCC_BY_WIDTH[subtarget.maskWidth - 1];
}
