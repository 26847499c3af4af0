// Spells the ALU's instructions as assembly. Machine IR lists modifiers as numbers among the operands, and which
// number is which follows from the encoding and from how many sources the operation has.

import { findOperation } from '../../../exec/wave/alu/lookup.ts';
import { isFloat, type Operation, type ValueType } from '../../../exec/wave/alu/operation.ts';
import { refuse } from '../../../exec/wave/faults.ts';
import type { Processor } from '../../../exec/wave/processors.ts';
import { isImmediate, type MirInstruction } from './instruction.ts';

/** The bits of a source's modifiers. */
const [NEG, ABS, OP_SEL, OP_SEL_HI, SEXT] = [1, 2, 4, 8, 16];

const VARIANTS = /_(?:e32|e64|sdwa|dpp|t16|fake16|opsel|pseudo|nosdst|term|gfx\d+\w*)(?=_|$)/g;
const CARRYING = /^(v_(?:addc|subb|subbrev))_u32$/;
/** Without `_gfx9`, these are the older instructions that clear the other half. */
const HAS_LEGACY_FORM = /^V_(?:MAD|FMA|DIV_FIXUP)_[IUF]16_e64$/;
const SDWA_FIELDS = ['BYTE_0', 'BYTE_1', 'BYTE_2', 'BYTE_3', 'WORD_0', 'WORD_1', 'DWORD'];
const SDWA_RESTS = ['UNUSED_PAD', 'UNUSED_SEXT', 'UNUSED_PRESERVE'];
const OUTPUT_SCALES = ['', 'mul:2', 'mul:4', 'div:2'];

interface Source {
  readonly text: string;
  readonly modifiers: number;
  readonly type: ValueType;
}

export function mnemonicOf(opcode: string): string {
  const name = opcode.replace(VARIANTS, '').toLowerCase().replace(CARRYING, '$1_co_u32');
  return HAS_LEGACY_FORM.test(opcode) ? name.replace(/_(.16)$/, '_legacy_$1') : name;
}

export function statement(mnemonic: string, operands: readonly string[], modifiers: readonly string[] = []): string {
  return [mnemonic, operands.join(', '), ...modifiers].filter((part) => part !== '').join(' ');
}

export function misread({ opcode }: MirInstruction): never {
  return refuse(`the emulator does not know the operands of ${opcode}`);
}

export function spellScalar({ opcode, defs, uses }: MirInstruction, processor: Processor): string {
  const name = mnemonicOf(opcode);
  // What it accumulates into is an operand here, and not in assembly.
  const isTied = findOperation(name, processor)?.accumulates && uses.length > 1;
  return statement(name, [...defs, ...(!isTied ? uses : name.endsWith('k_i32') ? uses.slice(1) : uses.slice(0, -1))]);
}

export function spellVector(instruction: MirInstruction, processor: Processor): string {
  const { opcode, defs, uses } = instruction;
  const name = mnemonicOf(opcode);
  if (opcode.startsWith('V_DUAL_')) return spellDual(instruction, processor);
  if (/^v_(?:read(?:first)?lane|writelane|permlane64)_b32$|^v_nop$/.test(name))
    return statement(name, [...defs, ...uses.slice(0, name === 'v_permlane64_b32' ? 1 : 2)]);
  if (name.startsWith('v_swap_')) return statement(name, defs);
  if (/^v_permlanex?16_b32$/.test(name)) {
    const selects = [uses[0], uses[2]].map((modifiers) => Number((Number(modifiers) & OP_SEL) !== 0));
    return statement(name, [...defs, uses[1], uses[3], uses[5]], [`op_sel:[${selects.join()}]`]);
  }
  if (/^v_(?:pk_(?!fmac)|dot\d+_|(?:fma|mad)_mix)/.test(name) && !opcode.endsWith('_dpp'))
    return spellPacked(instruction, name, processor);
  return spellPlain(instruction, name, operationOf(name, opcode, processor), processor);
}

function operationOf(name: string, opcode: string, processor: Processor): Operation {
  const plain = name.replace('v_cmpx_', 'v_cmp_').replace(/^v_s_/, 'v_');
  return findOperation(plain, processor) ?? refuse(`the emulator does not know the instruction ${opcode}`);
}

function valueTypes({ writtenAs, sources }: Operation): ValueType[] {
  return (writtenAs ?? sources).filter((type) => type !== 'bit' && type !== 'lane');
}

function spellPlain(instruction: MirInstruction, name: string, operation: Operation, processor: Processor): string {
  const { opcode, defs, implicitDefs } = instruction;
  const [isSdwa, isDpp, isLong] = [/_sdwa/, /_dpp/, /_e64/].map((form) => form.test(opcode));
  const types = valueTypes(operation);
  const rest = [...instruction.uses];
  // The lanes that DPP leaves alone keep an operand that is tied to the result.
  if (isDpp && operation.result && !operation.accumulates) rest.shift();
  const control = isDpp ? dppControl(rest.splice(-4).map(Number)) : [];
  const namesMask = isLong && operation.sources.includes('bit') && !name.startsWith('v_div_fmas');
  const count = rest.length - Number(namesMask);
  const hasModifiers =
    isSdwa ||
    ((isLong || isDpp) &&
      (types.length > 1
        ? count >= 2 * types.length
        : count > 1 && (isFloat(types[0]) || /_(?:t|fake)16/.test(opcode) || isDpp || count > 3)));
  const sources = types.map((type, position): Source => {
    const isClassOfValue = isLong && position === 0 && name.includes('_class_');
    const modifiers = hasModifiers || isClassOfValue ? Number(rest.shift()) : 0;
    const text = rest.shift();
    return text === undefined || !(modifiers >= 0 && modifiers < 2 * SEXT)
      ? misread(instruction)
      : { text, modifiers, type };
  });
  const mask = namesMask ? rest.splice(0, 1) : [];
  // A partial write names its result once more.
  const numbers = (defs.includes(rest.at(-1) ?? '') ? rest.slice(0, -1) : rest).map((text) =>
    isImmediate(text) ? Number(text) : misread(instruction),
  );
  const fields = isSdwa ? sdwaFields(numbers.splice(-Math.min(2, sources.length) - (operation.result ? 2 : 0))) : [];
  const [clamp = 0, scale = 0] = numbers;
  if (clamp > 1 || scale > 3 || (numbers.length > 0 && !isLong && !isSdwa)) misread(instruction);

  const writesFlag = operation.flag && !(name.startsWith('v_cmpx') && processor.cmpxWritesOnlyExec);
  const needsVcc = writesFlag && defs.length === (operation.result ? 1 : 0);
  const vcc = needsVcc ? [implicitDefs.find((def) => def.startsWith('vcc')) ?? misread(instruction)] : [];
  const written = (operation.accumulates ? sources.slice(0, -1) : sources).map((source) => decorate(source, isSdwa));
  const selects = [...bitsOf(sources, OP_SEL), Number((sources[0].modifiers & OP_SEL_HI) !== 0)];
  return statement(
    name + (isSdwa ? '_sdwa' : isDpp ? '_dpp' : ''),
    [...defs, ...vcc, ...written, ...mask],
    [
      selects.includes(1) ? `op_sel:[${selects.join()}]` : '',
      clamp ? 'clamp' : '',
      OUTPUT_SCALES[scale],
      ...fields,
      ...control,
    ],
  );
}

function bitsOf(sources: readonly Pick<Source, 'modifiers'>[], bit: number): number[] {
  return sources.map(({ modifiers }) => Number((modifiers & bit) !== 0));
}

function decorate({ text, modifiers, type }: Source, isSdwa: boolean): string {
  // Older LLVMs use the bit that negates a float to extend an integer.
  if (isSdwa && !isFloat(type)) return modifiers & (SEXT | NEG) ? `sext(${text})` : text;
  const magnitude = modifiers & ABS ? `abs(${text})` : text;
  return modifiers & NEG ? `neg(${magnitude})` : magnitude;
}

/** A compare has no fields for a result, and so has just two. */
function sdwaFields(numbers: readonly number[]): string[] {
  const sources = (numbers.length > 2 ? numbers.slice(2) : numbers).map(
    (field, at) => `src${at}_sel:${SDWA_FIELDS[field]}`,
  );
  if (numbers.length <= 2) return sources;
  return [`dst_sel:${SDWA_FIELDS[numbers[0]]}`, `dst_unused:${SDWA_RESTS[numbers[1]]}`, ...sources];
}

const DPP_ROWS: Partial<Record<number, string>> = {
  0x10: 'row_shl',
  0x11: 'row_shr',
  0x12: 'row_ror',
  0x15: 'row_share',
  0x16: 'row_xmask',
};
const DPP_PATTERNS: Partial<Record<number, string>> = {
  0x130: 'wave_shl:1',
  0x134: 'wave_rol:1',
  0x138: 'wave_shr:1',
  0x13c: 'wave_ror:1',
  0x140: 'row_mirror',
  0x141: 'row_half_mirror',
  0x142: 'row_bcast:15',
  0x143: 'row_bcast:31',
};

function dppControl([control, rows, banks, readsZero]: readonly number[]): string[] {
  const row = DPP_ROWS[control >> 4];
  const pattern =
    control < 0x100
      ? `quad_perm:[${[0, 2, 4, 6].map((shift) => (control >> shift) & 3).join()}]`
      : (DPP_PATTERNS[control] ?? (row ? `${row}:${control & 15}` : refuse(`${control} is no DPP pattern`)));
  return [pattern, `row_mask:${rows}`, `bank_mask:${banks}`, readsZero ? 'bound_ctrl:1' : ''];
}

/** Each source follows its modifiers, and then comes `clamp`. */
function spellPacked(instruction: MirInstruction, name: string, processor: Processor): string {
  const { opcode, defs, uses } = instruction;
  const isPaired = name.startsWith('v_pk_');
  const count = !isPaired
    ? 3
    : Math.max(2, valueTypes(operationOf(name.replace('_pk_', '_'), opcode, processor)).length);
  if (uses.length <= 2 * count) misread(instruction);
  const sources = Array.from({ length: count }, (_, at): Source => {
    return { modifiers: Number(uses[2 * at]), text: uses[2 * at + 1], type: 'f32' };
  });
  const list = (modifier: string, bit: number, usual: number): string => {
    const bits = bitsOf(sources, bit);
    return bits.every((each) => each === usual) ? '' : `${modifier}:[${bits.join()}]`;
  };
  const isMixed = name.includes('_mix');
  return statement(
    name,
    [...defs, ...sources.map((source) => (isMixed ? decorate(source, false) : source.text))],
    [
      list('op_sel', OP_SEL, 0),
      list('op_sel_hi', OP_SEL_HI, isMixed ? 0 : 1),
      ...(isMixed ? [] : [list('neg_lo', NEG, 0), list('neg_hi', ABS, 0)]),
      uses[2 * count] === '0' ? '' : 'clamp',
    ],
  );
}

function spellDual(instruction: MirInstruction, processor: Processor): string {
  const { opcode, defs } = instruction;
  const rest = [...instruction.uses];
  const halves = opcode
    .slice('V_DUAL_'.length)
    .split('_X_')
    .map((half, at) => {
      const name = mnemonicOf(half);
      const operation = operationOf(`v_${name}`, opcode, processor);
      const sources = rest.splice(0, valueTypes(operation).length);
      return statement(`v_dual_${name}`, [defs[at], ...(operation.accumulates ? sources.slice(0, -1) : sources)]);
    });
  return rest.length === 0 && defs.length === 2 ? halves.join(' :: ') : misread(instruction);
}
