/** Run-time values, as constant folding and the interpreter both compute with them. */
import { allOnes, wrap } from '../../support/integer.ts';
import type { DataLayout } from '../data-layout.ts';
import { memberCount, memberType, scalarOf, type Type } from '../types.ts';

export const POISON = 'poison';

/** A value with some undefined bits. They are tracked one by one, since masking and shifting can discard them. */
export class Undef {
  /** One of the values that it may take. */
  readonly bits: bigint;
  readonly unknown: bigint;

  constructor(bits: bigint, unknown: bigint) {
    this.bits = bits;
    this.unknown = unknown;
  }
}

/** The bits of an integer, float or pointer. */
export type Scalar = bigint | Undef | typeof POISON;

/** A vector, array or struct is always the list of its members, even when all are poison. */
export type Datum = Scalar | readonly Datum[];

/** An operation that the language gives no meaning, such as a division by zero. */
export class UndefinedBehaviour extends Error {}

export function isList(datum: Datum): datum is readonly Datum[] {
  return Array.isArray(datum);
}

export function members(datum: Datum): readonly Datum[] {
  return datum as readonly Datum[];
}

export function fromBoolean(value: boolean): bigint {
  return value ? 1n : 0n;
}

export function partlyKnown(bits: bigint, unknown: bigint): Scalar {
  return unknown === 0n ? bits : new Undef(bits, unknown);
}

export function someBits(scalar: Scalar): bigint {
  return typeof scalar === 'bigint' ? scalar : scalar === POISON ? 0n : scalar.bits;
}

export function unknownBits(scalar: Scalar): bigint {
  return scalar instanceof Undef ? scalar.unknown : 0n;
}

export function isDefined(datum: Datum): boolean {
  return isList(datum) ? datum.every(isDefined) : typeof datum === 'bigint';
}

export function hasMembers(type: Type): boolean {
  return type.kind === 'vector' || type.kind === 'array' || type.kind === 'struct';
}

export function memberTypes(type: Type): Type[] {
  return Array.from({ length: memberCount(type) }, (_, index) => memberType(type, index) ?? type);
}

/** A datum of the type's shape with the given scalars. */
export function fillDatum(type: Type, scalar: (type: Type) => Scalar): Datum {
  return hasMembers(type) ? memberTypes(type).map((member) => fillDatum(member, scalar)) : scalar(type);
}

export function poisonDatum(type: Type): Datum {
  return fillDatum(type, () => POISON);
}

export function undefDatum(type: Type, layout: DataLayout): Datum {
  return fillDatum(type, (scalar) => new Undef(0n, allOnes(layout.sizeInBits(scalar))));
}

/** Replaces every undefined bit with that bit of `pattern`. */
export function freezeDatum(datum: Datum, type: Type, layout: DataLayout, pattern: bigint): Datum {
  if (isList(datum)) {
    return datum.map((member, index) => freezeDatum(member, memberType(type, index) ?? type, layout, pattern));
  }
  const unknown = datum === POISON ? allOnes(layout.sizeInBits(type)) : unknownBits(datum);
  return (someBits(datum) & ~unknown) | (pattern & unknown);
}

/** A scalar or a vector as one string of bits, with masks of those that are undefined and those that are poison. */
export interface Packed {
  readonly bits: bigint;
  readonly unknown: bigint;
  readonly poisoned: bigint;
}

export function pack(datum: Datum, type: Type, layout: DataLayout): Packed {
  const width = layout.sizeInBits(scalarOf(type));
  let [bits, unknown, poisoned, shift] = [0n, 0n, 0n, 0n];
  for (const element of (isList(datum) ? datum : [datum]) as readonly Scalar[]) {
    bits |= someBits(element) << shift;
    unknown |= unknownBits(element) << shift;
    if (element === POISON) poisoned |= allOnes(width) << shift;
    shift += BigInt(width);
  }
  return { bits, unknown, poisoned };
}

export function unpack({ bits, unknown, poisoned }: Packed, type: Type, layout: DataLayout): Datum {
  const width = layout.sizeInBits(scalarOf(type));
  const element = (index: number): Scalar => {
    const field = (of: bigint): bigint => wrap(width, of >> BigInt(index * width));
    return field(poisoned) === 0n ? partlyKnown(field(bits), field(unknown)) : POISON;
  };
  return type.kind === 'vector' ? Array.from({ length: type.length }, (_, index) => element(index)) : element(0);
}
