// Marks the values that the source calls precise. A pass later takes the fast-math flags off all that feeds them.

import { declareIntrinsic } from '../../ir/calls.ts';
import { PRECISE_MARKER } from '../../ir/shader/markers.ts';
import { functionType, VOID } from '../../ir/types.ts';
import type { Expression } from '../tree/expressions.ts';
import { isFloat, isNumeric, type ShaderType } from '../tree/types.ts';
import { fieldOf, membersOf } from './places/parts.ts';
import type { Place } from './places/place.ts';

/** Whether the place is a precise variable or field, or a part of one. */
export function isPrecise(place: Expression): boolean {
  let part = place;
  for (; part.kind === 'field' || part.kind === 'index' || part.kind === 'swizzle'; part = part.object) {
    const { type } = part.object;
    if (part.kind === 'field' && type.kind === 'struct' && type.fields[part.index].isPrecise) return true;
  }
  return part.kind === 'variable' && part.variable.isPrecise === true;
}

function hasPreciseField(type: ShaderType): boolean {
  if (type.kind === 'array') return hasPreciseField(type.element);
  return type.kind === 'struct' && type.fields.some((field) => field.isPrecise || hasPreciseField(field.type));
}

/** Marks all that the place holds, or without `isWhollyPrecise` only its precise fields. */
export function keepPrecise(place: Place, isWhollyPrecise = false): void {
  const { out, type } = place;
  if (!isWhollyPrecise && !hasPreciseField(type)) return;
  if (type.kind === 'array') for (const element of membersOf(place)) keepPrecise(element, isWhollyPrecise);
  if (type.kind === 'struct') {
    for (const [at, field] of type.fields.entries())
      keepPrecise(fieldOf(place, at), isWhollyPrecise || field.isPrecise);
  }
  if (!isNumeric(type) || !isFloat(type.scalar)) return;
  const value = place.load();
  out.builder.call(declareIntrinsic(out.fn.module, PRECISE_MARKER, [value.type], functionType(VOID, [value.type])), [
    value,
  ]);
}
