/** Operands are immutable, so they can be shared: a selector may use them as its values. */
import type { Bits } from '../isa/constants.ts';
import type { Bank } from '../isa/opcode.ts';
import { EXEC_INDEX, M0_INDEX, physicalRegister, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineBlock } from './function.ts';

/** Registers of one bank, low half first, that the instruction needs side by side. */
export interface Tuple {
  readonly kind: 'tuple';
  readonly registers: readonly Register[];
  /** For float sources. `abs` applies first. */
  readonly neg?: boolean;
  readonly abs?: boolean;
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

export function tupleOf(registers: readonly Register[]): Tuple {
  return { kind: 'tuple', registers };
}

/** Puts tuples side by side. This emits nothing: the allocator copies pieces where it has to. */
export function concat(...parts: readonly Tuple[]): Tuple {
  return tupleOf(registersOf(parts));
}

export function slice(tuple: Tuple, start: number, width = 1): Tuple {
  return tupleOf(tuple.registers.slice(start, start + width));
}

export function registersOf(operands: readonly Operand[]): Register[] {
  if (operands.length === 1 && operands[0].kind === 'tuple') return operands[0].registers.slice();
  const registers: Register[] = [];
  for (const operand of operands)
    if (operand.kind === 'tuple') for (const register of operand.registers) registers.push(register);
  return registers;
}

/** Whether its registers are neighbours, in order. */
export function isRun({ registers }: Tuple): boolean {
  const [first] = registers;
  return registers.every(({ index, isVirtual }, at) => index === first.index + at && isVirtual === first.isVirtual);
}

export function bankOf(tuple: Tuple): Bank {
  return tuple.registers[0].bank;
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
  return operand.kind === 'tuple' && (operand.neg === true || operand.abs === true);
}

/** Whether both are the same registers, whatever their modifiers. */
export function sameRegisters(a: Operand, b: Operand): boolean {
  if (a.kind !== 'tuple' || b.kind !== 'tuple' || a.registers.length !== b.registers.length) return false;
  return a.registers.every((register, index) => register === b.registers[index]);
}

export function overlaps(a: Operand, b: Operand): boolean {
  return a.kind === 'tuple' && b.kind === 'tuple' && a.registers.some((register) => b.registers.includes(register));
}

export function physicalTuple(bank: Bank, first: number, width = 1): Tuple {
  return tupleOf(Array.from({ length: width }, (_, offset) => physicalRegister(bank, first + offset)));
}

/** Whether the operand is a physical tuple that starts at this SGPR number. */
export function startsAtSgpr(operand: Operand, index: number): boolean {
  return operand.kind === 'tuple' && operand.registers[0] === physicalRegister('sgpr', index);
}

export const M0: Tuple = physicalTuple('sgpr', M0_INDEX);

const EXEC_BY_WIDTH = [1, 2].map((width) => physicalTuple('sgpr', EXEC_INDEX, width));

export function execOf(subtarget: Subtarget): Tuple {
  return EXEC_BY_WIDTH[subtarget.maskWidth - 1];
}

export function vccOf(subtarget: Subtarget): Tuple {
  return physicalTuple('sgpr', VCC_INDEX, subtarget.maskWidth);
}
