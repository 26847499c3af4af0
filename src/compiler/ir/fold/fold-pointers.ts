/** Folding of constant addresses, which are symbols rather than numbers. */
import { stripConstantOffsets } from '../addressing.ts';
import {
  boolConstant,
  constantExpression,
  isZero,
  poisonConstant,
  undefConstant,
  type Constant,
} from '../constants.ts';
import type { DataLayout } from '../data-layout.ts';
import { isGlobal } from '../globals.ts';
import type { IntPredicate } from '../opcodes.ts';
import type { Type } from '../types.ts';
import type { Value } from '../value.ts';
import type { Operation } from './rule.ts';

export function foldGep(type: Type, sourceType: Type, operands: readonly Constant[], flags: number): Constant {
  const [base, ...indices] = operands;
  if (operands.some((operand) => operand.kind === 'poison')) return poisonConstant(type);
  if (base.kind === 'undef') return undefConstant(type);
  if (base.type === type && indices.every(isZero)) return base;
  return constantExpression('getelementptr', type, operands, { sourceType, flags });
}

export function foldPointerOperation(operation: Operation, operands: readonly Constant[]): Constant | undefined {
  const { opcode, type, layout } = operation;
  const [first, second] = operands;
  if (operands.length === 0 || first.type.kind !== 'pointer') return undefined;
  if (opcode === 'icmp') return comparePointers(operation.predicate as IntPredicate, first, second, layout);
  if (opcode === 'freeze' && isGlobal(first)) return first;
  if (opcode !== 'bitcast' && opcode !== 'addrspacecast') return undefined;
  if (first.kind === 'poison') return poisonConstant(type);
  if (first.kind === 'undef') return undefConstant(type);
  if (first.type === type) return first;
  // Null is not zero in every address space, so only a bitcast of it is left to fold as bits.
  if (opcode === 'bitcast' && first.kind === 'zero') return undefined;
  const undoesCast = first.kind === 'expression' && first.opcode === opcode && first.operands[0].type === type;
  return undoesCast ? first.operands[0] : constantExpression(opcode, type, [first]);
}

function comparePointers(
  predicate: IntPredicate,
  left: Constant,
  right: Constant,
  layout: DataLayout,
): Constant | undefined {
  if (predicate !== 'eq' && predicate !== 'ne') return undefined;
  const [a, b] = [stripConstantOffsets(left, layout), stripConstantOffsets(right, layout)];
  if (a.base === b.base && isGlobal(a.base)) return boolConstant((a.offset === b.offset) === (predicate === 'eq'));
  if (a.offset !== 0n || b.offset !== 0n) return undefined;
  const apart =
    (hasOwnAddress(a.base, layout) && hasOwnAddress(b.base, layout)) ||
    (isNeverNull(a.base) && isZero(b.base)) ||
    (isZero(a.base) && isNeverNull(b.base));
  return apart ? boolConstant(predicate === 'ne') : undefined;
}

/** Outside address space 0, an object may lie at address zero. */
function isNeverNull(value: Value): boolean {
  if (!isGlobal(value) || value.kind === 'alias' || value.linkage === 'extern_weak') return false;
  return value.type.kind === 'pointer' && value.type.addressSpace === 0;
}

function hasOwnAddress(value: Value, layout: DataLayout): boolean {
  if (!isGlobal(value) || value.kind === 'alias' || value.isInterposable || value.unnamedAddress) return false;
  return value.kind === 'function' || layout.allocSize(value.valueType) > 0;
}
