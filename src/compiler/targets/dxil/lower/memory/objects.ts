// The variables and allocas of a module, and the instructions that point into them.

import { asGep, pointerSource, underlyingObject } from '../../../../ir/addressing.ts';
import type { Builder } from '../../../../ir/builder.ts';
import { constantExpression, constantMember, isConstant, type Constant } from '../../../../ir/constants.ts';
import type { GlobalVariable } from '../../../../ir/globals.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import type { Module } from '../../../../ir/module.ts';
import { arrayType, memberCount, type Type } from '../../../../ir/types.ts';
import type { Use, Value } from '../../../../ir/value.ts';
import { nameOf } from '../../../../pass/wording.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { timesOf } from '../intrinsic-calls.ts';

export type MemoryObject = GlobalVariable | Instruction<'alloca'>;

/** With each object, every operand that points into it, even through a constant expression. */
export function objectsOf(
  module: Module,
  isWanted: (object: MemoryObject) => boolean = () => true,
): Map<MemoryObject, Use[]> {
  const instructions = module.definitions().flatMap((fn) => fn.instructions());
  const objects = [...module.variables, ...instructions.filter((inst) => isOp(inst, 'alloca'))].filter(isWanted);
  if (objects.length === 0) return new Map();
  const uses = new Map<Value, Use[]>(objects.map((object) => [object, []]));
  for (const { operandUses } of instructions) {
    for (const use of operandUses)
      if (use.value.type.kind === 'pointer') uses.get(underlyingObject(use.value))?.push(use);
  }
  return new Map(objects.map((object) => [object, uses.get(object) ?? []]));
}

/** Whether the user does more with the pointer than make another from it. */
export function isFinalUse({ user, value }: Use): boolean {
  return pointerSource(user) !== value;
}

/** Erases the GEPs and casts that led to a pointer that is no longer used. */
export function eraseUnusedPointer(pointer: Value): void {
  let dead = pointer;
  while (dead.kind === 'instruction' && dead.parent && !dead.hasUses) {
    const source = pointerSource(dead);
    if (!source) return;
    dead.erase();
    dead = source;
  }
}

export function replacePointer(use: Use, pointer: Value): void {
  const old = use.value;
  use.set(pointer);
  eraseUnusedPointer(old);
}

/** A GEP: a constant if all its parts are, and otherwise an instruction. */
export function addressIn(builder: Builder, sourceType: Type, base: Value, indices: Value[], flags: number): Value {
  const operands = [base, ...indices];
  if (operands.every(isConstant))
    return constantExpression('getelementptr', base.type, operands, { sourceType, flags });
  return builder.gep(sourceType, base, indices, '', flags);
}

export function gepFlags(pointer: Value): number {
  return asGep(pointer)?.flags ?? 0;
}

export function contentsOf(object: MemoryObject): Type {
  return object.kind === 'variable' ? object.valueType : object.data.allocatedType;
}

export function describeObject(object: MemoryObject): string {
  return object.kind === 'variable' ? `@${object.name}` : nameOf(object);
}

/**
 * Changes the object in place, so pointers to it stay valid. A variable moves to the end of the module, as upstream.
 */
export function retype(object: MemoryObject, type: Type, suffix: string, convert: (old: Constant) => Constant): void {
  if (object.kind === 'instruction') {
    object.update({ allocatedType: type });
    object.setName(`${object.name}${suffix}`);
    return;
  }
  object.initializer &&= convert(object.initializer);
  object.valueType = type;
  object.module.rename(object, `${object.name}${suffix}`);
  object.module.add(object);
}

/** Sees an array of arrays as one array, and anything else as an array of one. */
export function flattened(type: Type): { element: Type; length: number } {
  let [element, length] = [type, 1];
  for (; element.kind === 'array'; element = element.element) length *= element.length;
  return { element, length };
}

/** `shape`'s dimensions around another element. */
export function withElement(shape: Type, element: Type): Type {
  const lengths: number[] = [];
  for (let type = shape; type.kind === 'array'; type = type.element) lengths.push(type.length);
  return lengths.reduceRight<Type>((inner, length) => arrayType(inner, length), element);
}

export function membersOf(constant: Constant, owner: MemoryObject): Constant[] {
  return timesOf(memberCount(constant.type), (index) => constantMember(constant, index) ?? refuseInitializer(owner));
}

export function refuseInitializer(owner: MemoryObject): never {
  throw new InputError(`DXIL cannot express the initializer of ${describeObject(owner)}`, owner.origin.span);
}
