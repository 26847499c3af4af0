// Combiners for address arithmetic.

import { isKnownNonNegative } from '../../../analysis/known-bits.ts';
import { asGep, gepOffset } from '../../../ir/addressing.ts';
import type { Builder } from '../../../ir/builder.ts';
import { intConstant, isConstant, isZero } from '../../../ir/constants.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import type { Module } from '../../../ir/module.ts';
import { Flag, INBOUNDS } from '../../../ir/opcodes.ts';
import { I8, intType, scalarBits } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Combiner } from './combiner.ts';

export const ADDRESS_COMBINERS: readonly Combiner[] = [
  { opcodes: ['getelementptr'], effect: 'its index need be no wider than its pointer', apply: truncateIndices },
  { opcodes: ['getelementptr'], effect: 'it indexes the elements directly', apply: dropLeadingZero },
  { opcodes: ['getelementptr'], effect: 'two constant offsets are one', apply: mergeConstantOffsets },
  {
    opcodes: ['getelementptr'],
    effect: 'a constant offset goes last, where an access can absorb it',
    apply: splitConstantOffset,
  },
  { opcodes: ['bitcast'], effect: 'two bitcasts are one', apply: mergeBitcasts },
];

/** Typed pointers and DXIL must address by element. */
export function allowsByteOffsets({ dialect, triple, layout }: Module): boolean {
  return dialect === 'opaque' && layout.allocSize(I8) === 1 && !/^(dxil|spir)/.test(triple ?? '');
}

function mergeConstantOffsets(outer: Instruction, builder: Builder): Value | undefined {
  const inner = outer.operand(0);
  const { module } = builder;
  if (!isOp(inner, 'getelementptr') || outer.type.kind !== 'pointer' || !allowsByteOffsets(module)) return undefined;
  const [first, second] = [inner, outer].map(asGep).map((gep) => gep && gepOffset(gep, module.layout));
  if (first?.terms.length !== 0 || second?.terms.length !== 0) return undefined;
  const offset = intConstant(
    intType(module.layout.indexBits(outer.type.addressSpace)),
    first.constant + second.constant,
  );
  const flags = inner.hasFlag(INBOUNDS) && outer.hasFlag(INBOUNDS) ? INBOUNDS : 0;
  return builder.gep(I8, inner.operand(0), [offset], '', flags);
}

/** A 64-bit index into 32-bit memory is truncated anyway. Saying so lets its computation be narrowed. */
function truncateIndices(gep: Instruction, builder: Builder): Value | undefined {
  if (gep.type.kind !== 'pointer') return undefined;
  const type = intType(builder.module.layout.indexBits(gep.type.addressSpace));
  const wide = gep.operandUses.filter(({ value }) => !isConstant(value) && scalarBits(value.type) > type.bits);
  for (const use of wide) use.set(builder.cast('trunc', use.value, type));
  return wide.length > 0 ? gep : undefined;
}

function dropLeadingZero(gep: Instruction, builder: Builder): Value | undefined {
  if (!gep.is('getelementptr') || gep.data.sourceType.kind !== 'array' || gep.operandCount < 3) return undefined;
  const [base, first, ...rest] = gep.operands();
  if (first.kind !== 'int' || !isZero(first) || !allowsByteOffsets(builder.module)) return undefined;
  return builder.gep(gep.data.sourceType.element, base, rest, '', gep.flags);
}

/** `p[i + 1]` becomes `(p + i)[1]`, which shares `p + i` with its neighbours. */
function splitConstantOffset(gep: Instruction, builder: Builder): Value | undefined {
  if (!gep.is('getelementptr') || gep.operandCount !== 2 || gep.type.kind !== 'pointer') return undefined;
  const index = gep.operand(1);
  const sum = isOp(index, 'sext') || isOp(index, 'zext') ? index.operand(0) : index;
  if (!allowsByteOffsets(builder.module) || !isOp(sum, 'add') || !index.hasOneUse || !sum.hasOneUse) return undefined;
  const [variable, constant] = sum.operands();
  if (constant.kind !== 'int') return undefined;

  // A narrow sum that wraps is not the sum of its extended parts.
  const isUnsigned = isOp(index, 'zext') && (sum.hasFlag(Flag.nuw) || !index.hasFlag(Flag.nneg));
  const indexBits = builder.module.layout.indexBits(gep.type.addressSpace);
  if (constant.type.bits < indexBits && !sum.hasFlag(isUnsigned ? Flag.nuw : Flag.nsw)) return undefined;

  // Two steps forwards from a start that is in bounds to an end that is in bounds stay in bounds.
  const flags = isKnownNonNegative(variable) && constant.signed >= 0n && sum.hasFlag(Flag.nsw) ? gep.flags : 0;
  const { sourceType } = gep.data;
  const extended = builder.resize(variable, index.type, isUnsigned ? 'zext' : 'sext');
  const start = builder.gep(sourceType, gep.operand(0), [extended], '', flags);
  return builder.gep(
    sourceType,
    start,
    [intConstant(index.type, isUnsigned ? constant.value : constant.signed)],
    '',
    flags,
  );
}

function mergeBitcasts(outer: Instruction, builder: Builder): Value | undefined {
  const inner = outer.operand(0);
  return isOp(inner, 'bitcast') ? builder.bitcast(inner.operand(0), outer.type) : undefined;
}
