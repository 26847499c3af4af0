/** GEPs and address space casts, for instructions and constant expressions alike. */
import { gepOffset, type Gep } from '../../compiler/ir/addressing.ts';
import { operandWidth, type Evaluator, type Operation } from '../../compiler/ir/fold/rule.ts';
import { POISON, Undef, someBits, type Scalar } from '../../compiler/ir/fold/datum.ts';
import { elementwise, evaluatorFromRule } from '../../compiler/ir/fold/scalar-evaluator.ts';
import { Flag } from '../../compiler/ir/opcodes.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { allOnes, fitsSigned, toSigned } from '../../compiler/support/integer.ts';
import type { AddressSpaces } from './address-spaces.ts';

/** A GEP that breaks the promise of one of the operation's flags gives poison. */
export function gepEvaluator(gep: Gep, operation: Operation, spaces: AddressSpaces): Evaluator | undefined {
  const { type, layout } = operation;
  const { gepFlags } = spaces;
  const flags = gepFlags?.arePoisoning ? operation.flags : 0;
  const offset = gepOffset(gep, layout);
  if (!offset) return undefined;
  const addressSpace = addressSpaceOf(type) ?? 0;
  const indexBits = layout.indexBits(addressSpace);
  const indexMask = allOnes(indexBits);
  const terms = offset.terms.map(({ index, scale }) => {
    const operand = 1 + gep.indices.indexOf(index);
    return { operand, width: operandWidth(operation, operand), scale: BigInt(scale) };
  });
  const keepsPromises = (base: bigint, distance: bigint): boolean => {
    // Within an object nothing wraps.
    const staysInBounds = flags & Flag.inbounds ? spaces.staysInBounds(base, distance, addressSpace) : undefined;
    if (staysInBounds !== undefined) return staysInBounds && (distance > 0n || (flags & Flag.nuw) === 0);
    const address = (base & indexMask) + distance;
    if (flags & Flag.nusw && (address < 0n || address > indexMask || !fitsSigned(indexBits, distance))) return false;
    return (flags & Flag.nuw) === 0 || (base & indexMask) + (distance & indexMask) <= indexMask;
  };
  const evaluate: Evaluator = (operands) => {
    const scalars = operands as readonly Scalar[];
    const base = someBits(scalars[0]);
    let distance = offset.constant;
    for (const { operand, width, scale } of terms) distance += toSigned(width, someBits(scalars[operand])) * scale;
    // The bits above the index's width, such as a fat pointer's resource, take no carry.
    const pointer = base ^ ((base ^ (base + distance)) & indexMask);
    if (!scalars.every((scalar) => typeof scalar === 'bigint'))
      return scalars.includes(POISON) ? POISON : new Undef(pointer, indexMask);
    if (!gepFlags || flags === 0 || distance === 0n || keepsPromises(base, distance)) return pointer;
    gepFlags.haveBeenBroken = true;
    return POISON;
  };
  return type.kind === 'vector' ? elementwise(evaluate, type.length) : evaluate;
}

export function addressSpaceCastEvaluator(operation: Operation, spaces: AddressSpaces): Evaluator {
  const [from, to] = [operation.operandTypes[0], operation.type].map((type) => addressSpaceOf(type) ?? 0);
  return evaluatorFromRule(operation, () => (pointer) => spaces.cast(pointer, from, to));
}
