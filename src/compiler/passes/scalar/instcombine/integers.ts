// Combiners that rest on which bits of an integer are known, or needed.

import { knownBits, leadingZeros, maxUnsigned, signBits } from '../../../analysis/known-bits.ts';
import { mirrorOf, operatorOf } from '../../../analysis/rewrite/vocabulary.ts';
import type { Builder } from '../../../ir/builder.ts';
import { intConstant, isConstant, splatValue } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { type BinaryOpcode, Flag, type Opcode } from '../../../ir/opcodes.ts';
import { swappedFloatPredicate, swappedIntPredicate } from '../../../ir/predicates.ts';
import { scalarBits, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { allOnes, bitLength, fitsUnsigned } from '../../../support/integer.ts';
import { type Combiner, opcodesOfClass } from './combiner.ts';

export const INTEGER_COMBINERS: readonly Combiner[] = [
  {
    opcodes: [...opcodesOfClass('binary'), 'icmp', 'fcmp', 'call'],
    effect: 'constants go on the right',
    apply: moveConstantRight,
  },
  {
    opcodes: ['and', 'or', 'shl', 'lshr', 'ashr', 'trunc', 'udiv'],
    effect: 'all of its bits are known',
    apply: foldKnownBits,
  },
  { opcodes: ['trunc'], effect: 'the whole computation fits in the narrower type', apply: narrowComputation },
  {
    opcodes: ['trunc', 'and', 'shl', 'lshr'],
    effect: 'a step that sets only unused bits is skipped',
    apply: skipUnusedBits,
  },
  { opcodes: ['add', 'mul', 'shl'], effect: 'the known bits show that it cannot overflow', apply: inferNoWrap },
];

function moveConstantRight(inst: Instruction): Value | undefined {
  if (inst.opcode !== 'fcmp' && !mirrorOf(operatorOf(inst))) return undefined;
  const first = inst.opcode === 'call' ? 1 : 0;
  const [left, right] = inst.operands().slice(first);
  if (!right || !isConstant(left) || isConstant(right)) return undefined;
  inst.setOperand(first, right);
  inst.setOperand(first + 1, left);
  if (inst.is('icmp')) inst.update({ predicate: swappedIntPredicate(inst.data.predicate) });
  else if (inst.is('fcmp')) inst.update({ predicate: swappedFloatPredicate(inst.data.predicate) });
  return inst;
}

function foldKnownBits(inst: Instruction): Value | undefined {
  const known = knownBits(inst);
  return maxUnsigned(known) === known.ones ? intConstant(inst.type, known.ones) : undefined;
}

function inferNoWrap(inst: Instruction): Value | undefined {
  if (inst.hasFlag(Flag.nuw | Flag.nsw)) return undefined;
  const [left, right] = inst.operands().map((operand) => maxUnsigned(knownBits(operand)));
  const width = scalarBits(inst.type);
  if (inst.opcode === 'shl' && right >= width) return undefined;
  const greatest = inst.opcode === 'add' ? left + right : inst.opcode === 'mul' ? left * right : left << right;
  const flags =
    inst.flags | (fitsUnsigned(width, greatest) ? Flag.nuw : 0) | (fitsUnsigned(width - 1, greatest) ? Flag.nsw : 0);
  if (flags === inst.flags) return undefined;
  inst.setFlags(flags);
  return inst;
}

/** The low bits of their result depend only on the low bits of their operands. */
const LOW_BITS_ONLY: readonly Opcode[] = ['add', 'sub', 'mul', 'and', 'or', 'xor'];
const RESIZES: readonly Opcode[] = ['zext', 'sext', 'trunc'];
const MAX_DEPTH = 8;

function constantAmount(shift: Instruction): number | undefined {
  const amount = splatValue(shift.operand(1));
  return amount?.kind === 'int' && amount.value < amount.type.bits ? Number(amount.value) : undefined;
}

/** C widens small integers before it computes, and ids are widened to `size_t`, only to be truncated afterwards. */
function narrowComputation(trunc: Instruction, builder: Builder): Value | undefined {
  const source = trunc.operand(0);
  const width = scalarBits(trunc.type);
  // DXIL has no arithmetic on bytes, and on 16 bits only by request.
  if (width < 32 && (width === 1 || builder.module.dialect === 'dxc')) return undefined;
  if (!operandsToNarrow(source, width, 0)) return undefined;
  // One new truncation only takes the place of this one, which pays if it avoids 64-bit arithmetic.
  const allowed = width >= 32 ? 1 : 0;
  return countNewTruncations(source, trunc.type, 0) <= allowed ? narrow(source, trunc.type, builder, 0) : undefined;
}

/** The operands through which narrowing goes on, or undefined if `value` must be truncated as it is. */
function operandsToNarrow(value: Value, width: number, depth: number): Value[] | undefined {
  if (value.kind !== 'instruction' || !value.hasOneUse || depth > MAX_DEPTH) return undefined;
  if (LOW_BITS_ONLY.includes(value.opcode)) return value.operands();
  if (value.opcode === 'select') return value.operands().slice(1);
  if (!['shl', 'lshr', 'ashr'].includes(value.opcode) || (constantAmount(value) ?? width) >= width) return undefined;
  const droppedBits = scalarBits(value.type) - width;
  if (value.opcode === 'lshr' && leadingZeros(knownBits(value.operand(0))) < droppedBits) return undefined;
  return value.opcode === 'ashr' && signBits(value.operand(0)) <= droppedBits ? undefined : value.operands();
}

function countNewTruncations(value: Value, type: Type, depth: number): number {
  const operands = operandsToNarrow(value, scalarBits(type), depth);
  if (operands) return operands.reduce((sum, operand) => sum + countNewTruncations(operand, type, depth + 1), 0);
  if (isResize(value)) return value.hasOneUse || value.operand(0).type === type ? 0 : 1;
  return splatValue(value)?.kind === 'int' ? 0 : 1;
}

function isResize(value: Value): value is Instruction {
  return value.kind === 'instruction' && RESIZES.includes(value.opcode);
}

function narrow(value: Value, type: Type, builder: Builder, depth: number): Value {
  const constant = splatValue(value);
  if (constant?.kind === 'int') return intConstant(type, constant.value);
  if (value.kind !== 'instruction') return builder.resize(value, type, 'zext');
  const operands = operandsToNarrow(value, scalarBits(type), depth);
  if (!operands) {
    const source = RESIZES.includes(value.opcode) ? value.operand(0) : value;
    return builder.resize(source, type, value.opcode === 'sext' ? 'sext' : 'zext');
  }
  const [left, right] = operands.map((operand) => narrow(operand, type, builder, depth + 1));
  if (value.opcode === 'select') return builder.select(value.operand(0), left, right);
  return builder.binary(value.opcode as BinaryOpcode, left, right);
}

/** `(x | 0xff00) & 0xff` need not set the bits that it then clears. */
function skipUnusedBits(inst: Instruction, builder: Builder): Value | undefined {
  const needed = bitsNeededBy(inst);
  const source = inst.operand(0);
  const simpler =
    needed !== undefined && source.kind === 'instruction' ? withOnlyBits(source, needed, builder) : undefined;
  if (!simpler) return undefined;
  inst.setOperand(0, simpler);
  // The flags were promises about the very bits that may now differ.
  inst.setFlags(0);
  return inst;
}

function bitsNeededBy(inst: Instruction): bigint | undefined {
  const all = allOnes(scalarBits(inst.type));
  if (inst.opcode === 'trunc') return all;
  if (inst.opcode === 'and') return isConstant(inst.operand(1)) ? maxUnsigned(knownBits(inst.operand(1))) : undefined;
  const amount = constantAmount(inst);
  if (amount === undefined) return undefined;
  return inst.opcode === 'shl' ? all >> BigInt(amount) : (all << BigInt(amount)) & all;
}

/** A simpler value that agrees with `inst` in the `needed` bits. */
function withOnlyBits(inst: Instruction, needed: bigint, builder: Builder): Value | undefined {
  if (inst.opcode === 'sext') {
    const isSignUnused = fitsUnsigned(scalarBits(inst.operand(0).type), needed);
    return isSignUnused && inst.hasOneUse ? builder.cast('zext', inst.operand(0), inst.type) : undefined;
  }
  if (!['and', 'or', 'xor', 'add'].includes(inst.opcode)) return undefined;
  // A carry lets every lower bit affect a needed one.
  const relevant = inst.opcode === 'add' ? allOnes(bitLength(needed)) : needed;
  const isNeutral = (operand: Value): boolean => {
    const { ones, zeros } = knownBits(operand);
    return (relevant & ~(inst.opcode === 'and' ? ones : zeros)) === 0n;
  };
  const neutral = inst.operands().findLastIndex(isNeutral);
  return neutral < 0 ? undefined : inst.operand(1 - neutral);
}
