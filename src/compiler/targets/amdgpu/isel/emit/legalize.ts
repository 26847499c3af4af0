/** Moves operands into the registers that an instruction can read them from. */
import { isInlineConstant, literalFor } from '../../isa/constants.ts';
import type { Bank, Opcode, Slot } from '../../isa/opcode.ts';
import type { MachineBuilder } from '../../mir/builder.ts';
import type { MachineInstr } from '../../mir/instruction.ts';
import { fitsScalarSlot, isLegal, type InstrShape } from '../../mir/legality.ts';
import {
  bankOf,
  concat,
  isAgpr,
  isSgpr,
  isVector,
  isVgpr,
  physicalTuple,
  tupleOf,
  withRegisters,
  type Operand,
  type Tuple,
} from '../../mir/operand.ts';
import { wordsOf } from './words.ts';

/**
 * Changes the operands of an instruction that is in no block yet, appending copies to `builder`. Returns whether it is
 * then legal.
 */
export function legalize(builder: MachineBuilder, instr: MachineInstr): boolean {
  const { subtarget } = builder.fn;
  const { opcode } = instr;
  if (isLegal(instr, subtarget)) return true;
  opcode.uses.forEach((slot, index) => instr.setUse(index, fitSlot(builder, instr.uses[index], slot, opcode)));
  while (!isLegal(instr, subtarget)) {
    const move = chooseMove(builder, instr);
    if (!move) return false;
    instr.setUse(move.index, copyTo(builder, move.bank, instr.uses[move.index], widthOf(opcode.uses[move.index])));
  }
  return true;
}

/** Only for a value that is the same in every active lane. */
function readFirstLane(builder: MachineBuilder, tuple: Tuple): Tuple {
  return concat(...wordsOf(tuple).map((word) => builder.value('v_readfirstlane_b32', [word])));
}

export function copyTo(builder: MachineBuilder, bank: Bank, source: Operand, width: number): Tuple {
  // Only VGPRs take a literal on its way to an AGPR, or an AGPR on its way to an SGPR.
  const isIndirect =
    bank === 'agpr'
      ? source.kind === 'immediate' && (width > 1 || !isInlineConstant(source, 'b32', builder.fn.subtarget))
      : bank === 'sgpr' && isAgpr(source);
  if (isIndirect) return copyTo(builder, bank, copyTo(builder, 'vgpr', source, width), width);
  if (source.kind !== 'tuple') return builder.copy(bank, source, width);
  const plain = tupleOf(source.registers);
  const copy = bank === 'sgpr' && isVgpr(source) ? readFirstLane(builder, plain) : builder.copy(bank, plain);
  return withRegisters(source, copy.registers);
}

function widthOf(slot: Slot): number {
  return slot.kind === 'register' || slot.kind === 'source' ? slot.width : 1;
}

function fitSlot(builder: MachineBuilder, operand: Operand, slot: Slot, opcode: Opcode): Operand {
  const { subtarget } = builder.fn;
  const isConstant = operand.kind === 'immediate';
  switch (slot.kind) {
    case 'register': {
      const isElsewhere = operand.kind === 'tuple' && bankOf(operand) !== slot.bank;
      return isConstant || isElsewhere ? copyTo(builder, slot.bank, operand, slot.width) : operand;
    }
    case 'scalar': {
      const isLiteral = isConstant && !fitsScalarSlot(operand, opcode, subtarget);
      return isLiteral || isVector(operand) ? copyTo(builder, 'sgpr', operand, 1) : operand;
    }
    case 'source':
      return isAgpr(operand) ? copyTo(builder, 'vgpr', operand, slot.width) : operand;
    case 'mask':
      return isConstant ? copyTo(builder, 'sgpr', operand, subtarget.maskWidth) : operand;
    default:
      return operand;
  }
}

interface Move {
  readonly index: number;
  readonly bank: Bank;
}

/** Prefers one move that settles the matter, and an SGPR to a VGPR. */
function chooseMove({ fn: { subtarget } }: MachineBuilder, shape: InstrShape): Move | undefined {
  const isValu = shape.opcode.unit === 'valu';
  const toSgpr: Move[] = [];
  const toVgpr: Move[] = [];
  let unencodable: Move | undefined;
  shape.opcode.uses.forEach((slot, index) => {
    const use = shape.uses[index];
    if (slot.kind !== 'source') return;
    const isLiteral = use.kind === 'immediate' && !isInlineConstant(use, slot.type, subtarget);
    if (isLiteral || (!isValu && isVgpr(use))) toSgpr.push({ index, bank: 'sgpr' });
    if (isValu && (isLiteral || isSgpr(use))) toVgpr.unshift({ index, bank: 'vgpr' });
    if (isLiteral && literalFor(use, slot.type) === undefined) unencodable = { index, bank: isValu ? 'vgpr' : 'sgpr' };
  });
  const settles = ({ index, bank }: Move): boolean => {
    const standIn = physicalTuple(bank, 0, widthOf(shape.opcode.uses[index]));
    const { opcode, defs, uses, modifiers } = shape;
    return isLegal({ opcode, defs, uses: uses.with(index, standIn), modifiers }, subtarget);
  };
  return toSgpr.find(settles) ?? toVgpr.find(settles) ?? unencodable ?? toVgpr.at(0) ?? toSgpr.at(0);
}
