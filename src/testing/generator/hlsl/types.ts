// The types of generated HLSL, and the ways into a value of each.

import type { Random } from '../../../compiler/support/random.ts';

export type Scalar = 'int' | 'uint' | 'float' | 'bool';

/** A scalar has one row and one column, and a vector one row. */
export interface Numeric {
  readonly kind: 'numeric';
  readonly scalar: Scalar;
  readonly rows: number;
  readonly columns: number;
}

export interface Named {
  readonly name: string;
  readonly type: Type;
}

export interface Struct {
  readonly kind: 'struct';
  readonly name: string;
  /** With those of its base. */
  readonly fields: readonly Named[];
}

export type Type = Numeric | Struct | { readonly kind: 'array'; readonly element: Type; readonly length: number };

export const SCALARS: readonly Scalar[] = ['int', 'uint', 'float', 'float', 'bool'];
/** The launch fills buffers with small whole floats, whose bits would make an `int` overflow. */
export const BUFFER_SCALARS: readonly Scalar[] = ['uint', 'float', 'float'];

export function numeric(scalar: Scalar, columns = 1, rows = 1): Numeric {
  return { kind: 'numeric', scalar, rows, columns };
}

export function randomNumeric(random: Random, scalars = SCALARS): Numeric {
  const scalar = random.pick(scalars);
  if (random.chance(0.3)) return numeric(scalar);
  return numeric(scalar, random.between(2, 4), random.chance(0.3) ? random.between(2, 4) : 1);
}

export function randomType(random: Random, structs: readonly Struct[], scalars = SCALARS): Type {
  const element = structs.length > 0 && random.chance(0.25) ? random.pick(structs) : randomNumeric(random, scalars);
  const length = random.between(1, 4);
  return random.chance(0.25) && scalarsIn(element).length * length <= 40 ? { kind: 'array', element, length } : element;
}

export function spell(type: Type): string {
  if (type.kind !== 'numeric') return type.kind === 'struct' ? type.name : `${spell(type.element)}[${type.length}]`;
  const { scalar, rows, columns } = type;
  return scalar + (rows > 1 ? `${rows}x${columns}` : columns > 1 ? columns : '');
}

/** A matrix gets an orientation at random, but not in an array, which DXC copies without regard to that. */
export function declaration(random: Random, { name, type }: Named): string {
  if (type.kind === 'array') return `${spell(type.element)} ${name}[${type.length}]`;
  const orientation = type.kind === 'numeric' && type.rows > 1 ? random.pick(['', 'row_major ', 'column_major ']) : '';
  return `${orientation}${spell(type)} ${name}`;
}

export function listOf<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** In the order of an initialiser list. */
export function scalarsIn(type: Type): Scalar[] {
  return leavesOf({ name: '', type }).flatMap(({ type: { scalar, rows, columns } }) =>
    listOf(rows * columns, () => scalar),
  );
}

/** The scalars, vectors and matrices in a value, each named by its path. */
export function leavesOf({ name, type }: Named): { name: string; type: Numeric }[] {
  if (type.kind === 'numeric') return [{ name, type }];
  if (type.kind === 'struct')
    return type.fields.flatMap((field) => leavesOf({ name: `${name}.${field.name}`, type: field.type }));
  return listOf(type.length, (at) => leavesOf({ name: `${name}[${at}]`, type: type.element })).flat();
}

/** A part of a value that can be assigned to if the value can. `index` spells a subscript below a limit. */
export function randomPart(random: Random, { name, type }: Named, index: (limit: number) => string): Named | undefined {
  if (type.kind === 'array') return { name: `${name}[${index(type.length)}]`, type: type.element };
  if (type.kind === 'struct') {
    const field = random.pick(type.fields);
    return { name: `${name}.${field.name}`, type: field.type };
  }
  const { scalar, rows, columns } = type;
  // DXC often gets a part of a swizzle wrong, as in a buffer or with a variable index.
  if (rows * columns === 1 || /\.([xyzw]+|_m\w+)$/.test(name)) return undefined;
  if (random.chance(0.4))
    return { name: `${name}[${index(rows > 1 ? rows : columns)}]`, type: numeric(scalar, rows > 1 ? columns : 1) };
  const picks = [...new Set(listOf(random.between(1, 4), () => random.below(rows * columns)))];
  const letters = picks.map((at) => (rows > 1 ? `_m${Math.floor(at / columns)}${at % columns}` : 'xyzw'[at]));
  return { name: `${name}.${letters.join('')}`, type: numeric(scalar, picks.length) };
}
