/** One instruction as text, in two styles that share their operands: machine IR, and assembly. */
import { inlineSpelling, literalFor } from '../isa/constants.ts';
import { spellDelayOperand } from '../isa/delays.ts';
import { takesSampler } from '../isa/graphics-opcodes.ts';
import type { Slot } from '../isa/opcode.ts';
import { mnemonicOf } from '../isa/opcodes.ts';
import { registerIndex, isVirtual, physicalName, registerBank, type Register } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { formatCacheBits, formatModifiers, hex, joinWords } from './format-modifiers.ts';
import type { MachineBlock } from './block.ts';
import type { MachineFunction } from './function.ts';
import type { InlineCode, MachineInstr } from './instruction.ts';
import { constantType, hasShortForm } from './legality.ts';
import { isRun, slice, type Immediate, type Operand, type SymbolOperand, type Tuple } from './operand.ts';

export interface Style {
  readonly subtarget: Subtarget;
  readonly blockLabel: (block: MachineBlock) => string;
}

export function machineStyle({ subtarget }: MachineFunction): Style {
  return { subtarget, blockLabel: ({ index, name }) => `%${blockName(index, name)}` };
}

export function blockName(index: number, name: string): string {
  return /^[\w.$-]+$/.test(name) ? `bb.${index}.${name}` : `bb.${index}`;
}

/** `%v3, %s[4:5] = v_add_co_u32 %v1, %v2` */
export function formatMachineInstr(instr: MachineInstr, style: Style): string {
  const operands = instr.uses.map((use, index) => {
    const text = formatOperand(use, instr.opcode.uses.at(index) ?? widthSlot(instr), style);
    return instr.name === 'phi' ? `[ ${text}, ${style.blockLabel(instr.incoming[index])} ]` : text;
  });
  const results = instr.defs.length > 0 ? `${instr.defs.map(formatTuple).join(', ')} = ` : '';
  const mnemonic = mnemonicOf(instr.opcode, style.subtarget) + (instr.isShort ? encodingSuffix(instr, style) : '');
  const { callee, asm, dual } = instr.modifiers;
  const comment = asm ? `; ${JSON.stringify(formatInlineCode(instr, asm, style))}` : callee && `; @${callee}`;
  return (
    results + joinWords([mnemonic, operands.join(', '), formatModifiers(instr, style.subtarget), dual && '::', comment])
  );
}

/** `v_add_co_u32_e32 v3, vcc, v1, v2` */
export function formatAssembly(instr: MachineInstr, style: Style): string {
  const { opcode, uses } = instr;
  const mnemonic = mnemonicOf(opcode, style.subtarget) + encodingSuffix(instr, style);
  if (opcode.encoding === 'smem' && uses.length > 0) return formatScalarLoad(mnemonic, instr, style);
  if (opcode.name === 's_waitcnt_vscnt') return `${mnemonic} null, ${formatOperand(uses[0], opcode.uses[0], style)}`;
  if (opcode.name === 's_delay_alu' && uses[0].kind === 'immediate')
    return `${mnemonic} ${spellDelayOperand(uses[0].value)}`;
  if (opcode.isIndexed) {
    const [to, from] = [instr.defs[0], uses[0]].map((each) => (each.kind === 'tuple' ? slice(each, 0) : each));
    return `${mnemonic} ${formatOperand(to, undefined, style)}, ${formatOperand(from, undefined, style)}`;
  }
  const operands = instr.defs.map(formatTuple);
  uses.forEach((use, index) => {
    const slot = opcode.uses[index];
    const isImplied = (index === opcode.tied && !opcode.matrix) || (slot.kind === 'mask' && slot.inVcc);
    if (isImplied) return;
    if (use.kind === 'immediate' && slot.kind === 'immediate' && opcode.hardwareRegister) {
      return void operands.push(formatHardwareRegister(use.value, style.subtarget));
    }
    if (
      slot.kind === 'scalar' &&
      use.kind === 'immediate' &&
      opcode.encoding === 'mubuf' &&
      !style.subtarget.hasConstantBufferOffsets
    )
      return void operands.push('null');
    const isAddress = use.kind === 'tuple' && index === instr.imageAddressAt;
    if (isAddress && (style.subtarget.extensions.has('rdna4') || !isRun(use)))
      return void operands.push(
        formatAddressList(use, style.subtarget.imageAddressFields[takesSampler(opcode) ? 0 : 1]),
      );
    const isCount = opcode.encoding === 'sopp' && use.kind === 'immediate' && use.value < 256;
    operands.push(isCount ? String(use.value) : formatOperand(use, slot, style));
  });
  // No comma follows an export's target.
  const target = opcode.encoding === 'exp' && operands.shift();
  return joinWords([mnemonic, target, operands.join(', '), formatModifiers(instr, style.subtarget)]);
}

/** `v_dual_mul_f32 v0, v1, v2 :: v_dual_mov_b32 v3, 0`. A select's mask is not spelled, since it can only be VCC. */
export function formatPair(halves: readonly MachineInstr[], style: Style): string {
  const formatHalf = ({ opcode, defs, uses }: MachineInstr): string => {
    const sources = uses.flatMap((use, at) =>
      at === opcode.tied || opcode.uses[at].kind === 'mask' ? [] : formatOperand(use, opcode.uses[at], style),
    );
    return `v_dual_${mnemonicOf(opcode, style.subtarget).slice('v_'.length)} ${[formatTuple(defs[0]), ...sources].join(', ')}`;
  };
  return halves.map(formatHalf).join(' :: ');
}

/** The user's text, with the operands filled in. */
export function formatInlineCode({ defs, uses }: MachineInstr, { template }: InlineCode, style: Style): string {
  const operands = [...defs, ...uses];
  return template
    .map((piece) => (typeof piece === 'string' ? piece : formatOperand(operands[piece], undefined, style)))
    .join('');
}

/** `%v7`, `%s[4:5]`, `{%v1, %v9}` or a physical name. */
export function formatTuple(tuple: Tuple): string {
  return tuple.registers.length === 1 ? formatRegister(tuple.registers[0]) : formatSeveral(tuple);
}

/**
 * RDNA can name each register of an image's address in a field of its own, and RDNA 4 must. The last field takes all
 * that are left.
 */
function formatAddressList(address: Tuple, fields: number): string {
  const { length } = address.registers;
  const parts = address.registers.slice(0, fields).map((_, at) => slice(address, at, at === fields - 1 ? length : 1));
  return length === 1 ? formatTuple(address) : `[${parts.map(formatTuple).join(', ')}]`;
}

function formatSeveral(tuple: Tuple): string {
  const { registers } = tuple;
  const first = registers[0];
  if (!isRun(tuple)) return `{${registers.map(formatRegister).join(', ')}}`;
  if (!isVirtual(first)) return physicalName(first, registers.length);
  return `%${registerBank(first)[0]}[${registerIndex(first)}:${registerIndex(first) + registers.length - 1}]`;
}

export function formatRegister(register: Register): string {
  return isVirtual(register) ? `%${registerBank(register)[0]}${registerIndex(register)}` : physicalName(register, 1);
}

/** A symbol as the assembler reads it, in quotes if need be. */
export function quoteSymbol(name: string): string {
  return /^[A-Za-z_.][\w.$]*$/.test(name) ? name : `"${name.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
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

/** The operand packs a register's number with the offset and width of a field in it. */
function formatHardwareRegister(packed: number, { hardwareRegisters }: Subtarget): string {
  const [id, offset, width] = [packed & 63, (packed >> 6) & 31, ((packed >> 11) & 31) + 1];
  const name = hardwareRegisters[id] ?? id;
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
  return joinWords([
    mnemonic,
    `${formatTuple(defs[0])}, ${base}, ${position}`,
    formatCacheBits({ glc: modifiers.glc, scope: modifiers.scope }),
  ]);
}
