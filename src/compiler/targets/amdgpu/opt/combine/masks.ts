/** Simplifying lane masks. A vector compare leaves the bits of inactive lanes clear, which often saves an `and`. */
import { maskOpcode } from '../../isa/opcodes.ts';
import type { Opcode } from '../../isa/opcode.ts';
import { isVirtual } from '../../isa/registers.ts';
import type { MachineInstr } from '../../mir/instruction.ts';
import { execOf, sameRegisters, type Operand } from '../../mir/operand.ts';
import { bothOrders, operationOf, ruleFor, type Combiner, type CombineRule } from './combiner.ts';

const MAX_DEPTH = 4;

function isExec(c: Combiner, operand: Operand): boolean {
  return sameRegisters(operand, execOf(c.subtarget));
}

/** Whether the mask is known to have no bit set outside EXEC. */
function isWithinExec(c: Combiner, mask: Operand, depth = 0): boolean {
  if (isExec(c, mask)) return true;
  const instr = depth < MAX_DEPTH ? c.localProducer(mask) : undefined;
  if (!instr) return false;
  const isWithin = (use: Operand): boolean => isWithinExec(c, use, depth + 1);
  const { logic, encoding } = instr.opcode;
  if (logic === 'and') return instr.uses.some(isWithin);
  if (logic === 'or' || logic === 'xor') return instr.uses.every(isWithin);
  return logic === 'andn2' ? isWithin(instr.uses[0]) : encoding === 'vopc';
}

/** What the operand is the bitwise inverse of. */
function inverted(instr: MachineInstr | undefined): Operand | undefined {
  const operation = instr?.opcode.unit === 'salu' ? operationOf(instr) : undefined;
  const isAllOnes = operation?.b.kind === 'immediate' && operation.b.value === -1 && operation.b.high === -1;
  return operation?.kind === 'xor' && isAllOnes ? operation.a : undefined;
}

const dropMaskingByExec = ruleFor(['s_and_b32', 's_and_b64'], (c, instr) => {
  const masks = instr.name === maskOpcode('s_and', c.subtarget) && !isExec(c, instr.defs[0]);
  const operation = masks && !c.providesScc(instr) ? operationOf(instr) : undefined;
  const pair = operation && bothOrders(operation).find(([exec, mask]) => isExec(c, exec) && isWithinExec(c, mask));
  return pair?.[1].kind === 'tuple' && isVirtual(pair[1].registers[0]) && c.forward(instr, pair[1]);
});

/** The compare changes where it stands, so its operands live no longer than before. */
const invertCompare = ruleFor(['s_xor_b32', 's_xor_b64'], (c, instr) => {
  const mask = instr.modifiers.ofLanes && !c.providesScc(instr) ? inverted(instr) : undefined;
  const compare = mask && c.onlyUseOf(mask);
  const inverse = compare?.opcode.inverse;
  return (
    inverse !== undefined &&
    compare !== undefined &&
    c.rewrite(compare, inverse, compare.uses) &&
    c.takeOver(instr, compare)
  );
});

const canInvert = ({ name, logic }: Opcode): boolean => name === 'v_cndmask_b32' || logic === 'and' || logic === 'or';

const absorbInversion = ruleFor(canInvert, (c, instr) => {
  if (instr.name === 'v_cndmask_b32') {
    const mask = inverted(c.producer(instr.uses[2]));
    return mask !== undefined && c.rewrite(instr, instr.name, [instr.uses[1], instr.uses[0], mask]);
  }
  const { logic } = instr.opcode;
  const operation = operationOf(instr);
  return (operation ? bothOrders(operation) : []).some(([other, inverse]) => {
    const source = inverted(c.producer(inverse));
    return (
      source !== undefined && c.rewrite(instr, `s_${logic}n2_b${32 * instr.defs[0].registers.length}`, [other, source])
    );
  });
});

export const MASK_RULES: readonly CombineRule[] = [dropMaskingByExec, invertCompare, absorbInversion];
