/** What the hardware can encode. Operand folding and the machine verifier both ask here. */
import { isInlineConstant, literalFor } from '../isa/constants.ts';
import { ANY_WIDTH, isFloatSource, registerSlot, type Opcode, type Slot, type SourceType } from '../isa/opcode.ts';
import { hasOpcode, isAvailable, opcodeNamed } from '../isa/opcodes.ts';
import { registerIndex, isVirtual, M0_INDEX, registerBank, type Register } from '../isa/registers.ts';
import type { OffsetRange } from '../isa/features.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import type { MachineInstr } from './instruction.ts';
import {
  bankOf,
  hasSourceModifiers,
  isAgpr,
  isSgpr,
  isVgpr,
  registersOf,
  sameRegisters,
  startsAtSgpr,
  type Immediate,
  type Operand,
} from './operand.ts';

/** An instruction, or a candidate for one. */
export type InstrShape = Pick<MachineInstr, 'opcode' | 'defs' | 'uses' | 'modifiers'>;

export function isLegal(instr: InstrShape, subtarget: Subtarget): boolean {
  return whyIllegal(instr, subtarget) === undefined;
}

export function whyIllegal(instr: InstrShape, subtarget: Subtarget): string | undefined {
  const { opcode, defs, uses } = instr;
  if (!isAvailable(opcode, subtarget)) return `${subtarget.cpu} has no such instruction`;
  if (opcode.variadic) return undefined;
  if (defs.length !== opcode.defs.length || uses.length !== opcode.uses.length) return 'wrong number of operands';
  for (let index = 0; index < defs.length; index++) {
    const slot = dataSlot(defs[index], opcode.defs[index], opcode);
    if (!fits(defs[index], slot, opcode, subtarget)) return `result ${index} has the wrong bank or width`;
  }
  for (let index = 0; index < uses.length; index++) {
    if (!fits(uses[index], useSlot(instr, index), opcode, subtarget)) return `operand ${index} does not fit`;
  }
  if (opcode.memory) return whyBadAddress(instr, subtarget);
  const literals = literalsOf(instr, subtarget);
  if (literals.length > 1) return 'more than one literal';
  if (opcode.unit !== 'valu') return undefined;
  if (literals.length + scalarReads(instr) > constantBusLimit(opcode, subtarget)) return 'too many scalar sources';
  if (needsShortForm(instr, subtarget) && !shortForm(instr, subtarget)) return 'the operands need two different forms';
  return undefined;
}

/** The byte offsets that a memory instruction can hold. A scalar offset must also be a multiple of four. */
function offsetRange(opcode: Opcode, subtarget: Subtarget): OffsetRange {
  switch (opcode.encoding) {
    case 'smem':
      return subtarget.scalarOffsets;
    case 'global':
      return subtarget.globalOffsets;
    case 'flat':
      return subtarget.flatOffsets;
    case 'ds':
      return { min: 0, max: opcode.memory?.isPaired ? 255 : 65535 };
    case 'pseudo':
      // A wide private access may be split into dwords, each with its own offset.
      return { min: 0, max: 4080 };
    default:
      return { min: 0, max: 4095 };
  }
}

/** Whether only the 32-bit form can hold it. The allocator then has to put its lane masks in VCC. */
export function needsShortForm(instr: InstrShape, subtarget: Subtarget): boolean {
  if (instr.opcode.unit !== 'valu') return false;
  return instr.opcode.shortOnly === true || (!subtarget.hasVop3Literal && literalsOf(instr, subtarget).length > 0);
}

/** The instruction as its 32-bit form would have it, perhaps with its sources swapped. Lane masks are not looked at. */
export function shortForm(instr: InstrShape, subtarget: Subtarget): InstrShape | undefined {
  const { opcode, uses, modifiers } = instr;
  if (!hasShortForm(opcode, subtarget) || modifiers.clamp || modifiers.opSel || uses.some(hasSourceModifiers))
    return undefined;
  if (subtarget.hasHalfRegisterOperands && namesHighHalfRegister(instr)) return undefined;
  if (opcode.shortOnly || opcode.encoding === 'vop1' || isVgpr(uses[1])) return instr;
  return isVgpr(uses[0]) ? withSourcesSwapped(instr, subtarget) : undefined;
}

const HALF_REGISTER_LIMIT = 128;

/** Errs on the safe side: of an operation with any 16-bit operand, it looks at all the VGPRs. */
function namesHighHalfRegister({ opcode, defs, uses }: InstrShape): boolean {
  const is16Bit = opcode.narrows || opcode.uses.some((slot) => slot.kind === 'source' && slot.type.endsWith('16'));
  const isHigh = (register: Register): boolean =>
    registerBank(register) === 'vgpr' && !isVirtual(register) && registerIndex(register) >= HALF_REGISTER_LIMIT;
  return is16Bit && registersOf([...defs, ...uses]).some(isHigh);
}

export function hasShortForm({ encoding, shortWith }: Opcode, { extensions }: Subtarget): boolean {
  if (shortWith && !shortWith.some((extension) => extensions.has(extension))) return false;
  return encoding === 'vop1' || encoding === 'vop2' || encoding === 'vopc';
}

export function withSourcesSwapped(instr: InstrShape, subtarget: Subtarget): InstrShape | undefined {
  const { swapped } = instr.opcode;
  if (swapped === undefined || !hasOpcode(swapped, subtarget)) return undefined;
  const uses = instr.uses.slice();
  uses[0] = instr.uses[1];
  uses[1] = instr.uses[0];
  return { opcode: opcodeNamed(swapped), defs: instr.defs, uses, modifiers: instr.modifiers };
}

const NO_LITERALS: readonly number[] = [];

/** The distinct 32-bit literals that follow the instruction. */
export function literalsOf({ opcode, uses }: InstrShape, subtarget: Subtarget): readonly number[] {
  let literals = NO_LITERALS;
  for (let index = 0; index < uses.length && index < opcode.uses.length; index++) {
    const use = uses[index];
    const slot = opcode.uses[index];
    if (use.kind !== 'immediate' || (slot.kind !== 'source' && slot.kind !== 'literal')) continue;
    const type = constantType(slot, subtarget);
    if (slot.kind === 'source' && isInlineConstant(use, type, subtarget)) continue;
    const literal = literalFor(use, type) ?? use.value;
    if (!literals.includes(literal)) literals = [...literals, literal];
  }
  return literals;
}

/** How a constant in this slot is read. */
export function constantType(slot: Slot | undefined, subtarget: Subtarget): SourceType {
  if (slot?.kind === 'source') return slot.type;
  return slot?.kind === 'mask' && subtarget.waveSize === 64 ? 'b64' : 'b32';
}

/** Plain loads and stores, and MFMA, take AGPRs as they do VGPRs. */
function dataSlot(data: Operand, slot: Slot, { memory, unit, matrix }: Opcode): Slot {
  const takesAgprs = matrix?.kind === 'mfma' || (memory?.transfer !== undefined && unit !== 'smem');
  return isAgpr(data) && takesAgprs && slot.kind === 'register'
    ? registerSlot('agpr', slot.width, slot.optional)
    : slot;
}

/** The table's slot, except that the width of a vector address depends on the addressing mode. */
function useSlot({ opcode, uses, modifiers }: InstrShape, index: number): Slot {
  const slot = opcode.uses[index];
  if (slot.kind !== 'register' || slot.bank !== 'vgpr') return slot;
  if (opcode.matrix || (index === (opcode.encoding === 'mubuf' ? 0 : 1) && opcode.memory?.access === 'store'))
    return dataSlot(uses[index], slot, opcode);
  if (opcode.encoding === 'global' && index === 0 && uses.at(-1)?.kind === 'tuple')
    return registerSlot(slot.bank, 1, slot.optional);
  const isWide = modifiers.addr64 || (modifiers.idxen && modifiers.offen);
  return opcode.encoding === 'mubuf' && slot.optional && isWide ? registerSlot(slot.bank, 2, true) : slot;
}

function fits(operand: Operand, slot: Slot, opcode: Opcode, subtarget: Subtarget): boolean {
  const width = operand.kind === 'tuple' ? operand.registers.length : 0;
  if (hasSourceModifiers(operand) && !isFloatSource(slot)) return false;
  switch (slot.kind) {
    case 'register':
      if (operand.kind === 'off') return slot.optional;
      return (
        operand.kind === 'tuple' && bankOf(operand) === slot.bank && (width === slot.width || slot.width === ANY_WIDTH)
      );
    case 'source':
      if (operand.kind === 'symbol') return operand.relocation !== undefined || opcode.unit === 'salu';
      if (operand.kind !== 'immediate')
        return width === slot.width && (isSgpr(operand) || (opcode.unit === 'valu' && isVgpr(operand)));
      if (opcode.packed) return false;
      return literalFor(operand, slot.type) !== undefined || isInlineConstant(operand, slot.type, subtarget);
    case 'mask':
      if (operand.kind === 'immediate')
        return opcode.unit === 'pseudo' && (operand.value === 0 || operand.value === -1);
      return isSgpr(operand) && width === subtarget.maskWidth;
    case 'scalar':
      return operand.kind === 'immediate' ? fitsScalarSlot(operand, opcode, subtarget) : isSgpr(operand) && width === 1;
    case 'immediate':
    case 'literal':
      return operand.kind === 'immediate';
    default:
      return operand.kind === slot.kind;
  }
}

export function fitsScalarSlot(constant: Immediate, { encoding }: Opcode, subtarget: Subtarget): boolean {
  if (encoding === 'mubuf' && !subtarget.hasConstantBufferOffsets) return constant.value === 0;
  return isInlineConstant(constant, 'b32', subtarget);
}

function whyBadAddress({ opcode, uses, modifiers }: InstrShape, subtarget: Subtarget): string | undefined {
  const { offset = 0, offset1 = 0 } = modifiers;
  const { min, max } = offsetRange(opcode, subtarget);
  if (Math.min(offset, offset1) < min || Math.max(offset, offset1) > max) return 'the offset is out of range';
  if (opcode.encoding === 'smem') {
    if (offset % 4 !== 0) return 'the offset is not a multiple of four';
    if (subtarget.scalarOffsetUnit > 1 && offset !== 0 && uses[1].kind !== 'off') return 'two offsets';
  }
  if (opcode.encoding === 'mubuf') {
    if (modifiers.addr64 && subtarget.hasFlatMemory) return `${subtarget.cpu} has no addr64`;
    const wantsAddress = Boolean(modifiers.addr64 || modifiers.offen || modifiers.idxen);
    if (wantsAddress === (uses.at(-3)?.kind === 'off')) return 'the address does not match the addressing mode';
  }
  return undefined;
}

/** Distinct scalar registers read. The lane of `v_writelane` is free if it is in M0. */
function scalarReads({ opcode, uses }: InstrShape): number {
  let count = 0;
  for (let index = 0; index < uses.length; index++) {
    const use = uses[index];
    if (!isSgpr(use) || (opcode.name === 'v_writelane_b32' && index === 1 && startsAtSgpr(use, M0_INDEX))) continue;
    let first = 0;
    while (!sameRegisters(use, uses[first])) first++;
    if (first === index) count++;
  }
  return count;
}

function constantBusLimit({ shift }: Opcode, subtarget: Subtarget): number {
  return shift?.bits === 64 ? 1 : subtarget.constantBusLimit;
}
