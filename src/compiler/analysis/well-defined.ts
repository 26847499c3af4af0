import { findAttribute, hasAttribute } from '../ir/attributes.ts';
import { calledFunction, intrinsicName } from '../ir/calls.ts';
import { constantParts, isConstant, isUndefOrPoison, splatValue } from '../ir/constants.ts';
import type { Instruction } from '../ir/instruction.ts';
import { POISON_FLAGS } from '../ir/opcodes.ts';
import { scalarOf } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

const MAX_DEPTH = 5;

/** Without flags, these give a defined result for all defined operands on which they do not trap. */
const TOTAL_OPCODES = new Set(
  `add sub mul udiv sdiv urem srem and or xor fneg fadd fsub fmul fdiv frem icmp fcmp select phi getelementptr
   trunc zext sext fptrunc fpext uitofp sitofp ptrtoint inttoptr bitcast extractvalue insertvalue`.split(/\s+/),
);

/** Whether the value is surely neither undef nor poison, in any part. */
export function isWellDefined(value: Value, depth = 0): boolean {
  if (value.kind === 'argument') return hasAttribute(value.attributes, 'noundef');
  if (depth > MAX_DEPTH || value.kind === 'expression' || isUndefOrPoison(value)) return false;
  if (isConstant(value)) return constantParts(value).every((part) => isWellDefined(part, depth + 1));
  if (value.kind !== 'instruction') return false;
  if (value.opcode === 'freeze' || isPromisedDefined(value)) return true;
  const isSmall = value.operandCount <= 4;
  return isSmall && isTotal(value) && value.operands().every((operand) => isWellDefined(operand, depth + 1));
}

function isPromisedDefined(inst: Instruction): boolean {
  if (!inst.is('call')) return inst.attachment('noundef') !== undefined;
  if (/^llvm\.amdgcn\.work(item|group)\.id\./.test(intrinsicName(inst) ?? '')) return true;
  return [inst.data.attributes, calledFunction(inst)?.attributes].some((list) =>
    findAttribute(list?.result, 'noundef'),
  );
}

function isTotal(inst: Instruction): boolean {
  if (inst.flags & POISON_FLAGS) return false;
  if (inst.opcode !== 'shl' && inst.opcode !== 'lshr' && inst.opcode !== 'ashr') return TOTAL_OPCODES.has(inst.opcode);
  const [amount, type] = [splatValue(inst.operand(1)), scalarOf(inst.type)];
  return amount?.kind === 'int' && type.kind === 'int' && amount.value < type.bits;
}
