// GLSL's types are the tree's own. A matrix is held as its transpose, so that the tree's rows are GLSL's columns.

import { componentCount, innermost, isNumeric, VOID_TYPE } from '../../tree/types.ts';
import type { MatrixType, NumericType, Scalar, ShaderType } from '../../tree/types.ts';
import { OPAQUE_TYPES, opaqueOf } from './opaque-types.ts';

/** Of what has an error that is already reported. */
export const UNKNOWN: ShaderType = { kind: 'void' };

/** The scalar's name and its vectors' prefix, and then other spellings of the two. */
// prettier-ignore
const SPELLINGS: readonly (readonly [Scalar, ...string[]])[] = [
  ['bool', 'bool', 'b'], ['i32', 'int', 'i', 'int32_t', 'i32'], ['u32', 'uint', 'u', 'uint32_t', 'u32'],
  ['f32', 'float', '', 'float32_t', 'f32'], ['f64', 'double', 'd', 'float64_t', 'f64'], ['f16', 'float16_t', 'f16'],
  ['i8', 'int8_t', 'i8'], ['u8', 'uint8_t', 'u8'], ['i16', 'int16_t', 'i16'], ['u16', 'uint16_t', 'u16'],
  ['i64', 'int64_t', 'i64'], ['u64', 'uint64_t', 'u64'],
];

export const SIZES = [2, 3, 4] as const;
export const FLOATS: readonly Scalar[] = ['f32', 'f64', 'f16'];
export const SIGNED: readonly Scalar[] = ['i32', 'i64', 'i16', 'i8'];
export const UNSIGNED: readonly Scalar[] = ['u32', 'u64', 'u16', 'u8'];
export const INTEGERS = [...SIGNED, ...UNSIGNED];

const interned = new Map<string, NumericType>();

function intern<Type extends NumericType>(key: string, type: Type): Type {
  if (!interned.has(key)) interned.set(key, type);
  return interned.get(key) as Type;
}

/** A scalar if `length` is 1. */
export function vector(scalar: Scalar, length = 1): NumericType {
  return intern(`${scalar} ${length}`, length === 1 ? { kind: 'scalar', scalar } : { kind: 'vector', scalar, length });
}

/** As GLSL counts them. */
export function matrix(scalar: Scalar, columns: number, rows: number): MatrixType {
  return intern(`${scalar} ${columns} ${rows}`, {
    kind: 'matrix',
    scalar,
    rows: columns,
    columns: rows,
    isRowMajor: true,
  });
}

export function withScalar(type: NumericType, scalar: Scalar): NumericType {
  return type.kind === 'matrix' ? matrix(scalar, type.rows, type.columns) : vector(scalar, componentCount(type));
}

export const [BOOL, INT, UINT, FLOAT] = (['bool', 'i32', 'u32', 'f32'] as const).map((scalar) => vector(scalar));

function* numericNames(): Generator<[string, ShaderType]> {
  for (const [scalar, ...names] of SPELLINGS) {
    for (let at = 0; at < names.length; at += 2) {
      const prefix = names[at + 1];
      yield [names[at], vector(scalar)];
      for (const size of SIZES) {
        yield [`${prefix}vec${size}`, vector(scalar, size)];
        if (!FLOATS.includes(scalar)) continue;
        yield [`${prefix}mat${size}`, matrix(scalar, size, size)];
        for (const rows of SIZES) yield [`${prefix}mat${size}x${rows}`, matrix(scalar, size, rows)];
      }
    }
  }
}

export const BUILTIN_TYPES: ReadonlyMap<string, ShaderType> = new Map([
  ['void', VOID_TYPE],
  ...numericNames(),
  ...OPAQUE_TYPES,
]);

/** The first spelling of each. */
const NAMES = new Map([...BUILTIN_TYPES].reverse().map(([name, type]) => [type, name]));

function bracketsOf(type: ShaderType): string {
  return type.kind === 'array' ? `[${Number.isFinite(type.length) ? type.length : ''}]${bracketsOf(type.element)}` : '';
}

/** With a name, the declaration of a variable. */
export function spellType(type: ShaderType, name = ''): string {
  const inner = innermost(type);
  const named = inner.kind === 'resource' ? inner.element : inner;
  const base = NAMES.get(inner) ?? (named.kind === 'struct' ? named.name || 'struct' : '?');
  return `${base}${name && ` ${name}`}${bracketsOf(type)}`;
}

export function isSameType(one: ShaderType, other: ShaderType): boolean {
  if (one.kind !== 'array' || other.kind !== 'array') return one === other;
  return one.length === other.length && isSameType(one.element, other.element);
}

export function isInteger(type: ShaderType): boolean {
  return isNumeric(type) && INTEGERS.includes(type.scalar);
}

/** A struct that the source declares, unlike the one that pairs a texture with its sampler. */
export function isRecord(type: ShaderType): type is Extract<ShaderType, { kind: 'struct' }> {
  return type.kind === 'struct' && !opaqueOf(type);
}

export interface Contents {
  /** Scalars and resources. */
  readonly count: number;
  readonly depth: number;
  readonly hasNumbers: boolean;
  readonly isOpaque: boolean;
}

const knownContents = new WeakMap<ShaderType, Contents>();

export function contentsOf(type: ShaderType): Contents {
  if (type.kind === 'array') {
    const inner = contentsOf(type.element);
    return { ...inner, count: inner.count * type.length, depth: inner.depth + 1 };
  }
  if (type.kind !== 'struct') {
    const hasNumbers = isNumeric(type);
    return { count: hasNumbers ? componentCount(type) : 1, depth: 0, hasNumbers, isOpaque: type.kind === 'resource' };
  }
  let contents = knownContents.get(type);
  if (!contents) {
    const members = type.fields.map((field) => contentsOf(field.type));
    contents = {
      count: members.reduce((sum, { count }) => sum + count, 0),
      depth: members.reduce((most, { depth }) => Math.max(most, depth), 0) + 1,
      hasNumbers: members.some((member) => member.hasNumbers),
      isOpaque: members.some((member) => member.isOpaque),
    };
    knownContents.set(type, contents);
  }
  return contents;
}

/** The types of an aggregate's members, a matrix's columns or a vector's components. */
export function partTypesOf(type: ShaderType): ShaderType[] {
  if (type.kind === 'struct') return type.fields.map((field) => field.type);
  const element = elementOf(type);
  return element ? Array.from({ length: lengthOf(type) }, () => element) : [];
}

/** What an index gives. */
export function elementOf(type: ShaderType): ShaderType | undefined {
  if (type.kind === 'array') return type.element;
  return type.kind === 'matrix'
    ? vector(type.scalar, type.columns)
    : type.kind === 'vector'
      ? vector(type.scalar)
      : undefined;
}

export function lengthOf(type: ShaderType): number {
  return type.kind === 'matrix' ? type.rows : type.kind === 'array' || type.kind === 'vector' ? type.length : 0;
}
