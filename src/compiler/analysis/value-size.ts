/**
 * How large a value is. The backends and the interpreter take values apart, so they refuse a huge one before they
 * start.
 */
import type { Instruction } from '../ir/instruction.ts';
import type { Module } from '../ir/module.ts';
import type { Type } from '../ir/types.ts';
import { InputError } from '../support/diagnostics.ts';

/** For a backend. Either is 32 times what a lane's registers hold. */
export const MAX_COMPILED_ELEMENTS = 8192;
export const MAX_COMPILED_BITS = 32 * MAX_COMPILED_ELEMENTS;
export const TOO_MANY_ELEMENTS = `Reconverge cannot compile a value of more than ${MAX_COMPILED_ELEMENTS} elements`;

function total(type: Type, ofScalar: (scalar: Type) => number): number {
  if (type.kind === 'struct') return type.fields.reduce((sum, field) => sum + total(field, ofScalar), 0);
  if (type.kind === 'array' || type.kind === 'vector') return type.length * total(type.element, ofScalar);
  return type.kind === 'void' ? 0 : ofScalar(type);
}

/** How many scalars a value holds. */
export function leafCount(type: Type): number {
  return total(type, () => 1);
}

/** Whether a value, or one element of an aggregate in memory, is more bits than anything here takes apart. */
export function hasHugeElement(type: Type): boolean {
  if (type.kind === 'struct') return type.fields.some(hasHugeElement);
  if (type.kind === 'array' || type.kind === 'vector') return hasHugeElement(type.element);
  return type.kind === 'int' && type.bits > MAX_COMPILED_BITS;
}

export const TOO_WIDE = `an integer of more than ${MAX_COMPILED_BITS} bits is past the limit of Reconverge`;

/** Throws an `InputError` at the first instruction or initializer that is past a backend's limits. */
export function refuseHugeValues(module: Module): void {
  for (const { initializer, origin } of module.variables) {
    const isSpeltOut = initializer && !['zero', 'undef', 'poison'].includes(initializer.kind);
    if (isSpeltOut && hasHugeElement(initializer.type)) throw new InputError(TOO_WIDE, origin.span);
  }
  const checked = new Set<Type>();
  const checkInstruction = (inst: Instruction): void => {
    for (let at = -1; at < inst.operandCount; at++) {
      const { type } = at < 0 ? inst : inst.operand(at);
      if (!checked.has(type)) checkType(type, inst);
      checked.add(type);
    }
  };
  for (const fn of module.definitions()) fn.forEachInstruction(checkInstruction);
}

function checkType(type: Type, { origin }: Instruction): void {
  if (leafCount(type) > MAX_COMPILED_ELEMENTS) throw new InputError(TOO_MANY_ELEMENTS, origin.span);
  if (total(type, (scalar) => ('bits' in scalar ? scalar.bits : 0)) > MAX_COMPILED_BITS) {
    throw new InputError(`Reconverge cannot compile a value of more than ${MAX_COMPILED_BITS} bits`, origin.span);
  }
}
