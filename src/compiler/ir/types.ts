// Types are interned, so `===` compares them. Named structs are the exception: each is its own type.

import { childScope, intern, nextKey, rootScope, type Interned } from './interning.ts';

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';
export type SimpleKind = 'void' | 'label' | 'metadata' | 'token' | 'x86_mmx' | 'x86_amx';

export interface SimpleType extends Interned {
  readonly kind: SimpleKind;
}
export interface IntType extends Interned {
  readonly kind: 'int';
  readonly bits: number;
}
export interface FloatType extends Interned {
  readonly kind: 'float';
  readonly format: FloatFormat;
  readonly bits: number;
}
export interface PointerType extends Interned {
  readonly kind: 'pointer';
  readonly addressSpace: number;
  /** Only in typed-pointer dialects. Passes do not read it: loads, GEPs and calls carry their own types. */
  readonly pointee: Type | undefined;
}
export interface VectorType extends Interned {
  readonly kind: 'vector';
  readonly element: Type;
  readonly length: number;
  readonly scalable: boolean;
}
export interface ArrayType extends Interned {
  readonly kind: 'array';
  readonly element: Type;
  readonly length: number;
}
export interface StructType extends Interned {
  readonly kind: 'struct';
  /** Undefined for a literal struct; empty for a numbered one such as `%0`. */
  name: string | undefined;
  fields: readonly Type[];
  packed: boolean;
  opaque: boolean;
  /** Opaque only because its definition was left out of a paste, so code may reach into it all the same. */
  assumed?: boolean;
}
export interface FunctionType extends Interned {
  readonly kind: 'function';
  readonly result: Type;
  readonly parameters: readonly Type[];
  readonly variadic: boolean;
}
export interface TargetType extends Interned {
  readonly kind: 'target';
  readonly name: string;
  readonly types: readonly Type[];
  readonly integers: readonly number[];
}

export type Type =
  SimpleType | IntType | FloatType | PointerType | VectorType | ArrayType | StructType | FunctionType | TargetType;

const FLOAT_BITS: Record<FloatFormat, number> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};

export function simpleType(kind: SimpleKind): SimpleType {
  return intern(kind, [], (key, scope) => ({ kind, key, scope }));
}

const commonIntTypes: IntType[] = [];

export function intType(bits: number): IntType {
  if (bits <= 128) return (commonIntTypes[bits] ??= { kind: 'int', key: nextKey(), scope: rootScope, bits });
  return intern(`i${bits}`, [], (key, scope) => ({ kind: 'int', key, scope, bits }));
}

export function floatType(format: FloatFormat): FloatType {
  return intern(format, [], (key, scope) => ({ kind: 'float', key, scope, format, bits: FLOAT_BITS[format] }));
}

const opaquePointers = new Map<number, PointerType>();

export function pointerType(addressSpace = 0, pointee?: Type): PointerType {
  if (pointee) return internPointer(addressSpace, pointee);
  let type = opaquePointers.get(addressSpace);
  if (!type) opaquePointers.set(addressSpace, (type = internPointer(addressSpace, undefined)));
  return type;
}

function internPointer(addressSpace: number, pointee: Type | undefined): PointerType {
  const parts = pointee ? [pointee] : [];
  return intern(`p${addressSpace}`, parts, (key, scope) => ({ kind: 'pointer', key, scope, addressSpace, pointee }));
}

/** Passes work through a vector element by element, so the readers refuse a longer one. */
export const MAX_VECTOR_LENGTH = 65_536;
export const VECTOR_TOO_LONG = `a vector may have at most ${MAX_VECTOR_LENGTH} elements, which is the limit of Reconverge`;

export function vectorType(element: Type, length: number, scalable = false): VectorType {
  const tag = `${scalable ? 'nxv' : 'v'}${length}`;
  return intern(tag, [element], (key, scope) => ({ kind: 'vector', key, scope, element, length, scalable }));
}

export function arrayType(element: Type, length: number): ArrayType {
  return intern(`a${length}`, [element], (key, scope) => ({ kind: 'array', key, scope, element, length }));
}

export function structType(fields: readonly Type[], packed = false): StructType {
  return intern(packed ? '<{' : '{', fields, (key, scope) => ({
    kind: 'struct',
    key,
    scope,
    name: undefined,
    fields,
    packed,
    opaque: false,
  }));
}

/** A new named struct, opaque until its fields are set. */
export function namedStructType(name: string): StructType {
  return { kind: 'struct', key: nextKey(), scope: childScope(), name, fields: [], packed: false, opaque: true };
}

export function functionType(result: Type, parameters: readonly Type[], variadic = false): FunctionType {
  return intern(variadic ? 'f...' : 'f', [result, ...parameters], (key, scope) => ({
    kind: 'function',
    key,
    scope,
    result,
    parameters,
    variadic,
  }));
}

export function targetType(name: string, types: readonly Type[], integers: readonly number[]): TargetType {
  const tag = `t${JSON.stringify(name)}${integers.join('.')}`;
  return intern(tag, types, (key, scope) => ({ kind: 'target', key, scope, name, types, integers }));
}

export const VOID = simpleType('void');
export const LABEL = simpleType('label');
export const METADATA = simpleType('metadata');
export const TOKEN = simpleType('token');
export const I1 = intType(1);
export const I8 = intType(8);
export const I16 = intType(16);
export const I32 = intType(32);
export const I64 = intType(64);
export const F16 = floatType('half');
export const F32 = floatType('float');
export const F64 = floatType('double');
export const PTR = pointerType();

/** A vector's element, or the type itself. */
export function scalarOf(type: Type): Type {
  return type.kind === 'vector' ? type.element : type;
}

/** The bits of an integer or a float, or of each in a vector; 0 for any other type. */
export function scalarBits(type: Type): number {
  const scalar = scalarOf(type);
  return scalar.kind === 'int' || scalar.kind === 'float' ? scalar.bits : 0;
}

/** A vector's length, or 1. */
export function scalarCount(type: Type): number {
  return type.kind === 'vector' ? type.length : 1;
}

/** `scalar`, as a vector of the same length if `shape` is a vector. */
export function withScalar(shape: Type, scalar: Type): Type {
  return shape.kind === 'vector' ? vectorType(scalar, shape.length, shape.scalable) : scalar;
}

export function isAggregate(type: Type): type is ArrayType | StructType {
  return type.kind === 'array' || type.kind === 'struct';
}

/** DirectX's handles are as wide as a pointer. */
const HANDLE_NAME = /^dx\.(?!Layout|Padding)/;

/** False for scalable vectors, target types other than handles, and whatever holds them. */
export function hasFixedSize(type: Type): boolean {
  const types = new Set([type]);
  for (const next of types) {
    if ((next.kind === 'target' && !HANDLE_NAME.test(next.name)) || (next.kind === 'vector' && next.scalable))
      return false;
    if (next.kind === 'array') types.add(next.element);
    if (next.kind === 'struct') for (const field of next.fields) types.add(field);
  }
  return true;
}

/** The number of members of a vector, array or struct; otherwise 0. */
export function memberCount(type: Type): number {
  if (type.kind === 'struct') return type.fields.length;
  return type.kind === 'array' || type.kind === 'vector' ? type.length : 0;
}

/** The type of a member. Arrays and vectors take any index, as a GEP does. */
export function memberType(type: Type, index: number): Type | undefined {
  if (type.kind === 'struct') return type.fields[index];
  return type.kind === 'array' || type.kind === 'vector' ? type.element : undefined;
}

/** The type that `extractvalue` reaches, or undefined if an index is out of range. */
export function typeAtPath(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const index of indices) {
    if (!type || !isAggregate(type) || index >= memberCount(type)) return undefined;
    type = memberType(type, index);
  }
  return type;
}

/** The address space of a pointer or a vector of pointers. */
export function addressSpaceOf(type: Type): number | undefined {
  const scalar = scalarOf(type);
  return scalar.kind === 'pointer' ? scalar.addressSpace : undefined;
}

/** A pointer to `pointee` in `pointer`'s address space and style: an opaque pointer stays as it is. */
export function retarget(pointer: Type, pointee: Type): Type {
  const scalar = scalarOf(pointer);
  if (scalar.kind !== 'pointer' || !scalar.pointee) return pointer;
  return withScalar(pointer, pointerType(scalar.addressSpace, pointee));
}
