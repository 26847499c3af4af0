/** One instruction as text, in two styles that share their operands: machine IR, and assembly. */
import { inlineSpelling, literalFor } from '../isa/constants.ts';
import type { Slot } from '../isa/opcode.ts';
import { mnemonicOf } from '../isa/opcodes.ts';
import { physicalName, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineBlock } from './function.ts';
import { NO_MODIFIERS, type MachineInstr, type WaitCounts } from './instruction.ts';
import { constantType, hasShortForm, hasTwoOffsets } from './legality.ts';
import type { Immediate, Operand, SymbolOperand, Tuple } from './operand.ts';

export interface Style {
  readonly subtarget: Subtarget;
  readonly blockLabel: (block: MachineBlock) => string;
}

/** `%v3, %s[4:5] = v_add_co_u32 %v1, %v2` */
export function formatMachineInstr(instr: MachineInstr, style: Style): string {
  const operands = instr.uses.map((use, index) => {
    const text = formatOperand(use, instr.opcode.uses.at(index) ?? widthSlot(instr), style);
    return instr.name === 'phi' ? `[ ${text}, ${style.blockLabel(instr.incoming[index])} ]` : text;
  });
  const results = instr.defs.length > 0 ? `${instr.defs.map(formatTuple).join(', ')} = ` : '';
  const mnemonic =
    mnemonicOf(instr.opcode, style.subtarget.generation) + (instr.isShort ? encodingSuffix(instr, style) : '');
  const { callee } = instr.modifiers;
  return results + joinWords([mnemonic, operands.join(', '), ...modifierWords(instr), callee && `; @${callee}`]);
}

/** `v_add_co_u32_e32 v3, vcc, v1, v2` */
export function formatAssembly(instr: MachineInstr, style: Style): string {
  const { opcode, uses } = instr;
  const mnemonic = mnemonicOf(opcode, style.subtarget.generation) + encodingSuffix(instr, style);
  if (opcode.encoding === 'smem' && uses.length > 0) return formatScalarLoad(mnemonic, instr, style);
  if (opcode.name === 's_waitcnt_vscnt') return `${mnemonic} null, ${formatOperand(uses[0], opcode.uses[0], style)}`;
  const operands = instr.defs.map(formatTuple);
  uses.forEach((use, index) => {
    const slot = opcode.uses[index];
    const isImplied = index === opcode.tied || (slot.kind === 'mask' && slot.inVcc);
    if (isImplied) return;
    if (use.kind === 'immediate' && slot.kind === 'immediate' && /^s_[gs]etreg/.test(opcode.name)) {
      return void operands.push(formatHardwareRegister(use.value, style.subtarget));
    }
    const isCount = opcode.encoding === 'sopp' && use.kind === 'immediate' && use.value < 256;
    operands.push(isCount ? String(use.value) : formatOperand(use, slot, style));
  });
  if (opcode.encoding === 'exp')
    return joinWords([mnemonic, operands[0], operands.slice(1).join(', '), instr.modifiers.suffix]);
  const returnsOldValue =
    opcode.unit === 'vmem' && opcode.encoding !== 'mimg' && opcode.memory?.access === 'atomic' && instr.defs.length > 0;
  return joinWords([
    mnemonic,
    operands.join(', '),
    ...modifierWords(instr),
    returnsOldValue && !instr.modifiers.glc && 'glc',
  ]);
}

/** `%v7`, `%s[4:5]`, `{%v1, %v9}` or a physical name. */
export function formatTuple({ registers }: Tuple): string {
  return registers.length === 1 ? formatRegister(registers[0]) : formatSeveral(registers);
}

function formatSeveral(registers: readonly Register[]): string {
  const first = registers[0];
  const isRun = registers.every(
    ({ index, isVirtual }, at) => index === first.index + at && isVirtual === first.isVirtual,
  );
  if (!isRun) return `{${registers.map(formatRegister).join(', ')}}`;
  if (!first.isVirtual) return physicalName(first, registers.length);
  return `%${first.bank[0]}[${first.index}:${first.index + registers.length - 1}]`;
}

export function formatRegister(register: Register): string {
  return register.isVirtual ? `%${register.bank[0]}${register.index}` : physicalName(register, 1);
}

/** A symbol as the assembler reads it, in quotes if need be. */
export function quoteSymbol(name: string): string {
  return /^[A-Za-z_.][\w.$]*$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

export function hex(value: number): string {
  return `0x${(value >>> 0).toString(16)}`;
}

function encodingSuffix({ opcode, isShort }: MachineInstr, { subtarget }: Style): string {
  if (opcode.shortOnly || !hasShortForm(opcode, subtarget)) return '';
  return isShort ? '_e32' : '_e64';
}

/** A constant that is copied, or enters a phi, is as wide as the result. */
function widthSlot({ defs }: MachineInstr): Slot | undefined {
  return defs.at(0)?.registers.length === 2 ? { kind: 'source', type: 'b64', width: 2 } : undefined;
}

function formatOperand(operand: Operand, slot: Slot | undefined, style: Style): string {
  switch (operand.kind) {
    case 'tuple': {
      const text = formatTuple(operand);
      return (operand.neg ? '-' : '') + (operand.abs ? `|${text}|` : text);
    }
    case 'immediate':
      return formatImmediate(operand, slot, style.subtarget);
    case 'label':
      return style.blockLabel(operand.block);
    case 'symbol':
      return formatSymbol(operand);
    default:
      return operand.kind;
  }
}

function formatImmediate(constant: Immediate, slot: Slot | undefined, subtarget: Subtarget): string {
  if (slot?.kind === 'immediate') return hex(constant.value & 0xffff);
  if (slot?.kind === 'literal') return hex(constant.value);
  const type = constantType(slot, subtarget);
  const inline = inlineSpelling(constant, type, subtarget);
  if (inline !== undefined) return inline;
  const literal = literalFor(constant, type);
  return literal === undefined ? hex(constant.high) + hex(constant.value).slice(2).padStart(8, '0') : hex(literal);
}

const HARDWARE_REGISTERS: Partial<Record<number, string>> = {
  1: 'HW_REG_MODE',
  20: 'HW_REG_FLAT_SCR_LO',
  21: 'HW_REG_FLAT_SCR_HI',
};

/** The operand packs a register's number with the offset and width of a field in it. */
function formatHardwareRegister(packed: number, { generation }: Subtarget): string {
  const [id, offset, width] = [packed & 63, (packed >> 6) & 31, ((packed >> 11) & 31) + 1];
  const name = (id === 1 || generation >= 10 ? HARDWARE_REGISTERS[id] : undefined) ?? id;
  return offset === 0 && width === 32 ? `hwreg(${name})` : `hwreg(${name}, ${offset}, ${width})`;
}

function formatSymbol({ name, relocation, offset }: SymbolOperand): string {
  const addend = offset === 0 ? '' : `${offset > 0 ? '+' : ''}${offset}`;
  return quoteSymbol(name) + (relocation ? `@${relocation}` : '') + addend;
}

function formatScalarLoad(mnemonic: string, { defs, uses, modifiers }: MachineInstr, style: Style): string {
  const [base, index] = uses.map((use) => formatOperand(use, undefined, style));
  const offset = (modifiers.offset ?? 0) / style.subtarget.scalarOffsetUnit;
  const position = uses[1].kind === 'off' ? hex(offset) : joinWords([index, offset !== 0 && `offset:${hex(offset)}`]);
  return joinWords([mnemonic, `${formatTuple(defs[0])}, ${base}, ${position}`, modifiers.glc && 'glc']);
}

type Word = string | false | undefined;

const ADDRESS_FLAGS = ['idxen', 'offen', 'addr64'] as const;
const LATER_FLAGS = ['glc', 'slc', 'dlc', 'clamp'] as const;

function modifierWords({ opcode, modifiers }: MachineInstr): Word[] {
  if (modifiers === NO_MODIFIERS) return [];
  const { offset = 0, offset1 = 0, wait, suffix } = modifiers;
  return [
    modifiers.format !== undefined && `format:${modifiers.format}`,
    ...ADDRESS_FLAGS.filter((flag) => modifiers[flag]),
    offset !== 0 && `${hasTwoOffsets(opcode) ? 'offset0' : 'offset'}:${offset}`,
    offset1 !== 0 && `offset1:${offset1}`,
    ...LATER_FLAGS.filter((flag) => modifiers[flag]),
    wait && formatWait(wait),
    suffix,
  ];
}

function formatWait(wait: WaitCounts): string {
  const counters = ['vm', 'exp', 'lgkm', 'vs'] as const;
  return joinWords(counters.map((counter) => wait[counter] !== undefined && `${counter}cnt(${wait[counter]})`));
}

function joinWords(words: readonly Word[]): string {
  let line = '';
  for (const word of words) if (word) line = line ? `${line} ${word}` : word;
  return line;
}
