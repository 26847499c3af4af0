// Distances from the start of an object, as sums that can be rescaled before any instruction is made.

import { locationAt } from '../../../../analysis/address.ts';
import type { Builder } from '../../../../ir/builder.ts';
import { i32Constant } from '../../../../ir/constants.ts';
import type { DataLayout } from '../../../../ir/data-layout.ts';
import { I32 } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';

/** `constant + Σ index × scale`. */
export interface Offset {
  readonly constant: number;
  readonly terms: readonly (readonly [index: Value, scale: number])[];
}

export function constantOffset(constant: number): Offset {
  return { constant, terms: [] };
}

export function variableOffset(index: Value): Offset {
  return index.kind === 'int' ? constantOffset(Number(index.signed)) : { constant: 0, terms: [[index, 1]] };
}

export function isZeroOffset({ constant, terms }: Offset): boolean {
  return constant === 0 && terms.length === 0;
}

/** What a pointer is made from by GEPs, and how many bytes past that it points. */
export function placeOf(pointer: Value, layout: DataLayout): { base: Value; offset: Offset } {
  const { base, offset, terms } = locationAt(pointer, undefined, layout);
  return { base, offset: { constant: Number(offset), terms: [...terms] } };
}

export function sum(a: Offset, b: Offset): Offset {
  return { constant: a.constant + b.constant, terms: [...a.terms, ...b.terms] };
}

export function scaled({ constant, terms }: Offset, factor: number): Offset {
  return { constant: constant * factor, terms: terms.map(([index, scale]) => [index, scale * factor]) };
}

/** Whether the remainder of a division by `divisor` is the same whatever the indices are. */
export function hasFixedRemainder({ terms }: Offset, divisor: number): boolean {
  return terms.every(([, scale]) => scale % divisor === 0);
}

export function isMultiple(offset: Offset, divisor: number): boolean {
  return offset.constant % divisor === 0 && hasFixedRemainder(offset, divisor);
}

/**
 * The offset must lie inside its object, and so not be negative. It takes instructions only if the remainder varies.
 */
export function divide(builder: Builder, offset: Offset, divisor: number): [quotient: Offset, remainder: Offset] {
  if (hasFixedRemainder(offset, divisor)) {
    const whole = Math.floor(offset.constant / divisor);
    const terms = offset.terms.map(([index, scale]) => [index, scale / divisor] as const);
    return [{ constant: whole, terms }, constantOffset(offset.constant - whole * divisor)];
  }
  // Dividing in the largest common unit keeps it known that the remainder is a multiple of that unit.
  const unit = [offset.constant, ...offset.terms.map(([, scale]) => scale)].reduce(greatestCommonDivisor, divisor);
  const units = offsetValue(builder, divide(builder, offset, unit)[0]);
  const [quotient, remainder] = (['udiv', 'urem'] as const).map((opcode) =>
    variableOffset(builder.binary(opcode, units, i32Constant(divisor / unit))),
  );
  return [quotient, scaled(remainder, unit)];
}

/** For an offset in which each index steps either through the elements or through something inside one. */
export function divideByTerms({ constant, terms }: Offset, stride: number): [Offset, Offset] {
  const part = (take: (bytes: number) => number): Offset => ({
    constant: take(constant),
    terms: terms.map(([index, scale]) => [index, take(scale)] as const).filter(([, scale]) => scale !== 0),
  });
  const whole = (bytes: number): number => Math.floor(bytes / stride);
  return [part(whole), part((bytes) => bytes - whole(bytes) * stride)];
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}

/** As an i32. */
export function offsetValue(builder: Builder, { constant, terms }: Offset): Value {
  const parts = terms.map(([index, scale]) => {
    const narrow = builder.resize(index, I32, 'sext');
    return scale === 1 ? narrow : builder.binary('mul', narrow, i32Constant(scale));
  });
  if (constant !== 0 || parts.length === 0) parts.push(i32Constant(constant));
  return parts.reduce((total, part) => builder.binary('add', total, part));
}
