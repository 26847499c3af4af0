/** GEPs and address space casts, for instructions and constant expressions alike. */
import { gepOffset, type Gep } from '../../compiler/ir/addressing.ts';
import { operandWidth, type Evaluator, type Operation } from '../../compiler/ir/fold/rule.ts';
import { POISON, Undef, someBits, type Scalar } from '../../compiler/ir/fold/datum.ts';
import { elementwise, evaluatorFromRule } from '../../compiler/ir/fold/scalar-evaluator.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { allOnes, toSigned } from '../../compiler/support/integer.ts';
import type { AddressSpaces } from './address-spaces.ts';

/** `inbounds` is not checked here: what is checked is that the access through the pointer is in bounds. */
export function gepEvaluator(gep: Gep, operation: Operation): Evaluator | undefined {
  const { type, layout } = operation;
  const offset = gepOffset(gep, layout);
  if (!offset) return undefined;
  const indexMask = allOnes(layout.indexBits(addressSpaceOf(type) ?? 0));
  const terms = offset.terms.map(({ index, scale }) => {
    const operand = 1 + gep.indices.indexOf(index);
    return { operand, width: operandWidth(operation, operand), scale: BigInt(scale) };
  });
  const evaluate: Evaluator = (operands) => {
    const scalars = operands as readonly Scalar[];
    const base = someBits(scalars[0]);
    let address = base + offset.constant;
    for (const { operand, width, scale } of terms) address += toSigned(width, someBits(scalars[operand])) * scale;
    // The bits above the index's width, such as a fat pointer's resource, take no carry.
    const pointer = base ^ ((base ^ address) & indexMask);
    if (scalars.every((scalar) => typeof scalar === 'bigint')) return pointer;
    return scalars.includes(POISON) ? POISON : new Undef(pointer, indexMask);
  };
  return type.kind === 'vector' ? elementwise(evaluate, type.length) : evaluate;
}

export function addressSpaceCastEvaluator(operation: Operation, spaces: AddressSpaces): Evaluator {
  const [from, to] = [operation.operandTypes[0], operation.type].map((type) => addressSpaceOf(type) ?? 0);
  return evaluatorFromRule(operation, () => (pointer) => spaces.cast(pointer, from, to));
}
