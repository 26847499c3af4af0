// HLSL's types. Two are the same if their keys are, which leave out a matrix's orientation and the like.

import { VOID_TYPE } from '../../tree/types.ts';
import type { Field, NumericType, ResourceType, ShaderType, StructType } from '../../tree/types.ts';
import { BASES } from './bases.ts';
import type { Base } from './bases.ts';
import type { Scope } from './scope.ts';
import type { FieldSymbol, TypeTemplate } from './symbols.ts';

interface Common<Kind extends string, Shader extends ShaderType = ShaderType> {
  readonly kind: Kind;
  readonly key: string;
  /** What it is in the checked tree. */
  readonly shader: Shader;
}

export interface Shape {
  readonly shape: 'scalar' | 'vector' | 'matrix';
  /** 1 for a vector. */
  readonly rows: number;
  readonly columns: number;
}

export interface Numeric extends Common<'numeric', NumericType>, Shape {
  readonly base: Base;
  /** A keyword or pragma chose the matrix's orientation. */
  readonly isOriented?: boolean;
  readonly normalised?: 'snorm' | 'unorm';
  /** The minimum-precision type that this native one was spelt as. Functions may be overloaded on it. */
  readonly spelling?: Base;
}

export interface ArrayOf extends Common<'array'> {
  readonly element: Type;
  /** `Infinity` if it is not given. */
  readonly length: number;
}

export interface Struct extends Common<'struct', StructType & { readonly fields: Field[] }> {
  readonly name: string;
  readonly isInterface: boolean;
  readonly scope: Scope;
  /** In step with those of `shader`, so a base class is the first. */
  readonly fields: FieldSymbol[];
  readonly interfaces: Struct[];
  readonly template?: { readonly symbol: TypeTemplate; readonly arguments: readonly Argument[] };
  base?: Struct;
  state: 'declared' | 'open' | 'complete';
  /** An instance of a template is defined when it is first needed. */
  define?: () => void;
  contents?: Contents;
}

export interface Enum extends Common<'enum', NumericType> {
  readonly name: string;
  readonly underlying: Numeric;
  readonly isScoped: boolean;
  readonly scope: Scope;
}

export interface Resource extends Common<'resource', ResourceType> {
  readonly name: string;
  /** Void for a raw buffer or a sampler. */
  readonly element: Type;
}

/** Valid HLSL that we cannot compile. It is refused only in code that the entry point reaches. */
export interface Foreign extends Common<'foreign'> {
  readonly refusal: string;
}

/** `unknown` is the type of what has been reported or refused, and anything may be done with it. */
type Simple = Common<'void'> | Common<'unknown'> | Common<'string'> | Common<'heap'>;

export type Type = Numeric | ArrayOf | Struct | Enum | Resource | Foreign | Simple;

export interface ValueArgument {
  readonly kind: 'value';
  readonly key: string;
  readonly value: bigint;
}

/** Of a template. */
export type Argument = Type | ValueArgument;

export const VOID: Type = { kind: 'void', key: 'void', shader: VOID_TYPE };
export const UNKNOWN: Type = { kind: 'unknown', key: '?', shader: VOID_TYPE };
export const STRING: Type = { kind: 'string', key: 'string', shader: VOID_TYPE };
/** A descriptor that is yet to be given a type. The node of such a value is its index. */
export const HEAP_RESOURCE: Type = { kind: 'heap', key: 'resource from a heap', shader: VOID_TYPE };
export const HEAP_SAMPLER: Type = { kind: 'heap', key: 'sampler from a heap', shader: VOID_TYPE };

export const SCALAR: Shape = { shape: 'scalar', rows: 1, columns: 1 };

export function vectorShape(columns: number): Shape {
  return { shape: 'vector', rows: 1, columns };
}

export function matrixShape(rows: number, columns: number): Shape {
  return { shape: 'matrix', rows, columns };
}

const numerics = new Map<Base, Numeric[]>();

export function numeric(base: Base, { shape, rows, columns }: Shape = SCALAR): Numeric {
  let known = numerics.get(base);
  if (!known) numerics.set(base, (known = []));
  const index = shape === 'scalar' ? 0 : shape === 'vector' ? columns : 4 * rows + columns;
  if (known[index]) return known[index];
  const { scalar } = BASES[base];
  const [key, shader]: [string, NumericType] =
    shape === 'scalar'
      ? [base, { kind: shape, scalar }]
      : shape === 'vector'
        ? [`${base}${columns}`, { kind: shape, scalar, length: columns }]
        : [`${base}${rows}x${columns}`, { kind: shape, scalar, rows, columns, isRowMajor: false }];
  return (known[index] = { kind: 'numeric', key, shader, base, shape, rows, columns });
}

/** A scalar if the length is 1. */
export function vector(base: Base, length: number): Numeric {
  return numeric(base, length === 1 ? SCALAR : vectorShape(length));
}

export const [BOOL, INT, UINT, FLOAT] = (['bool', 'int', 'uint', 'float'] as const).map((base) => numeric(base));

export function oriented(matrix: Numeric, isRowMajor: boolean, isOriented: boolean): Numeric {
  return matrix.shader.kind === 'matrix' ? { ...matrix, isOriented, shader: { ...matrix.shader, isRowMajor } } : matrix;
}

export function arrayOf(element: Type, length: number): ArrayOf {
  const key = `${element.key}[${length}]`;
  return { kind: 'array', key, shader: { kind: 'array', element: element.shader, length }, element, length };
}

export function foreign(name: string, refusal: string): Foreign {
  return { kind: 'foreign', key: name, shader: { kind: 'struct', name, fields: [] }, refusal };
}

export function valueArgument(value: bigint): ValueArgument {
  return { kind: 'value', key: String(value), value };
}

export function components({ rows, columns }: Shape): number {
  return rows * columns;
}

export function elementOf(type: Type): Type {
  return type.kind === 'array' ? elementOf(type.element) : type;
}

/** Changes what is left when all array dimensions are taken off. */
export function withElement(type: Type, change: (element: Type) => Type): Type {
  return type.kind === 'array' ? arrayOf(withElement(type.element, change), type.length) : change(type);
}

/** The type as arithmetic sees it. */
export function numericOf(type: Type): Numeric | undefined {
  return type.kind === 'numeric' ? type : type.kind === 'enum' && !type.isScoped ? type.underlying : undefined;
}

export function isSpeltAlike(a: Type, b: Type): boolean {
  return a.key === b.key && (a.kind !== 'numeric' || b.kind !== 'numeric' || a.spelling === b.spelling);
}

/** Nothing can be checked about it. */
export function isOpaque({ kind }: Argument): boolean {
  return kind === 'unknown' || kind === 'foreign';
}

export function isSampler(type: Type): boolean {
  return type.kind === 'resource' && type.shader.shape === 'Sampler';
}

export function isConstantBuffer(type: Type): type is Resource & { readonly shader: { shape: 'CBuffer' | 'TBuffer' } } {
  return type.kind === 'resource' && (type.shader.shape === 'CBuffer' || type.shader.shape === 'TBuffer');
}

export function defined(struct: Struct): Struct {
  const { define } = struct;
  struct.define = undefined;
  define?.();
  return struct;
}

export function derivesFrom(struct: Struct, ancestor: Type): boolean {
  const { base } = defined(struct);
  return base !== undefined && (base === ancestor || derivesFrom(base, ancestor));
}

export interface Contents {
  /** How many scalars and resources a value flattens to. */
  readonly count: number;
  readonly hasNumbers: boolean;
  readonly hasResources: boolean;
  readonly hasBitFields: boolean;
  readonly isOpaque: boolean;
  readonly depth: number;
}

export function contentsOf(type: Type): Contents {
  if (type.kind === 'array') {
    const inner = contentsOf(type.element);
    return { ...inner, count: inner.count && inner.count * type.length, depth: inner.depth + 1 };
  }
  if (type.kind !== 'struct') {
    const hasNumbers = type.kind === 'numeric' || type.kind === 'enum';
    const count = type.kind === 'numeric' ? components(type) : 1;
    return { count, hasNumbers, hasResources: !hasNumbers, hasBitFields: false, isOpaque: isOpaque(type), depth: 0 };
  }
  if (defined(type).contents) return type.contents as Contents;
  const parts = type.fields.map((field) => contentsOf(field.type));
  const contents = {
    count: parts.reduce((sum, { count }) => sum + count, 0),
    hasNumbers: parts.some((part) => part.hasNumbers),
    hasResources: parts.some((part) => part.hasResources),
    hasBitFields: parts.some((part) => part.hasBitFields) || type.shader.fields.some(({ bits }) => bits !== undefined),
    isOpaque: parts.some((part) => part.isOpaque),
    depth: 1 + parts.reduce((deepest, { depth }) => Math.max(deepest, depth), 0),
  };
  if (type.state === 'complete') type.contents = contents;
  return contents;
}

/** The scalar or resource at a position of the flattened type. */
export function leafAt(type: Type, position: number): Type {
  if (type.kind === 'numeric') return numeric(type.base);
  if (type.kind === 'array') return leafAt(type.element, position % contentsOf(type.element).count);
  if (type.kind !== 'struct') return type;
  let rest = position;
  for (const field of type.fields) {
    const { count } = contentsOf(field.type);
    if (rest < count) return leafAt(field.type, rest);
    rest -= count;
  }
  return UNKNOWN;
}

/** As the user would write it. */
export function nameOf(type: Argument): string {
  switch (type.kind) {
    case 'array': {
      let dimensions = '';
      let element: Type = type;
      for (; element.kind === 'array'; element = element.element) {
        dimensions += `[${element.length === Infinity ? '' : element.length}]`;
      }
      return nameOf(element) + dimensions;
    }
    case 'struct':
    case 'enum':
      return type.name;
    case 'resource':
      return type.element === VOID ? type.name : `${type.name}<${nameOf(type.element)}>`;
    default:
      return type.key.replace('float16_t', 'half').replace(/^(literal \D+)(\d)$/, 'vector<$1, $2>');
  }
}

/** Templates can double a name's length with each level. */
const LONGEST_NAME = 200;

export function instanceName(name: string, values: readonly Argument[]): string {
  const list = values.map(nameOf).join(', ');
  return `${name}<${list.length > LONGEST_NAME ? `${list.slice(0, LONGEST_NAME)}...` : list}>`;
}
