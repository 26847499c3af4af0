// The types of a checked shader. They belong to no one language: literals, enums and templates are gone by now.

import type { Span } from '../../support/diagnostics.ts';

/** A `min` type has at least 16 bits in a register, and 32 in a buffer. */
export type Scalar =
  | 'bool'
  | 'i8'
  | 'u8'
  | 'i16'
  | 'u16'
  | 'i32'
  | 'u32'
  | 'i64'
  | 'u64'
  | 'f16'
  | 'f32'
  | 'f64'
  | 'minI16'
  | 'minU16'
  | 'minF16';

export interface ScalarType {
  readonly kind: 'scalar';
  readonly scalar: Scalar;
}

export interface VectorType {
  readonly kind: 'vector';
  readonly scalar: Scalar;
  readonly length: number;
}

export interface MatrixType {
  readonly kind: 'matrix';
  readonly scalar: Scalar;
  readonly rows: number;
  readonly columns: number;
  /** How it lies in memory. Values of either orientation mix freely, and components always count row by row. */
  readonly isRowMajor: boolean;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly element: ShaderType;
  /** `Infinity` for an unbounded array of resources. */
  readonly length: number;
}

/** Compared by identity. A base class is its first field. */
export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: readonly Field[];
}

export interface Field extends Annotated {
  readonly name: string;
  readonly type: ShaderType;
  readonly span: Span;
  /** The width of a bit-field. */
  readonly bits?: number;
}

/** What a declaration says about a value besides its type. */
export interface Annotated {
  /** As written, such as `TEXCOORD3`. */
  readonly semantic?: { readonly text: string; readonly span: Span };
  readonly interpolation?: readonly InterpolationModifier[];
  /** Arithmetic that feeds it must not be reordered or fused. */
  readonly isPrecise?: boolean;
}

export type InterpolationModifier = 'linear' | 'nointerpolation' | 'noperspective' | 'centroid' | 'sample';

// prettier-ignore
export type TextureShape =
  | 'Texture1D' | 'Texture2D' | 'Texture2DMS' | 'Texture3D' | 'TextureCube'
  | 'Texture1DArray' | 'Texture2DArray' | 'Texture2DMSArray' | 'TextureCubeArray';

export interface ResourceType {
  readonly kind: 'resource';
  readonly shape: TextureShape | 'TypedBuffer' | 'RawBuffer' | 'StructuredBuffer' | 'CBuffer' | 'TBuffer' | 'Sampler';
  /** Void for a raw buffer or a sampler. */
  readonly element: ShaderType;
  readonly isWritable: boolean;
  readonly isRasterizerOrdered?: boolean;
  readonly isGloballyCoherent?: boolean;
  /** Of a sampler. */
  readonly compares?: boolean;
  /** Of a multisampled texture, if its type says. */
  readonly samples?: number;
  /** Of float elements that are stored as fractions. */
  readonly normalised?: 'snorm' | 'unorm';
  /** An append or consume buffer has a counter even if nothing uses it. */
  readonly hasCounter?: boolean;
  /** Of a GLSL block, whose `element` is a struct. */
  readonly block?: { readonly kind: BlockKind; readonly layout: BlockLayout };
}

export type BlockKind = 'uniform' | 'readonly' | 'storage';

/** Where the parts of a value lie in a block, in bytes. One type may lie in several ways. */
export interface BlockLayout {
  readonly size: number;
  readonly alignment: number;
  /** Of a struct. */
  readonly members: readonly { readonly offset: number; readonly layout: BlockLayout }[];
  /** Of an array, or of a matrix, whose elements are its rows or its columns. */
  readonly element?: BlockLayout;
  readonly stride: number;
  readonly isByRows?: boolean;
}

export type NumericType = ScalarType | VectorType | MatrixType;
export type ShaderType = { readonly kind: 'void' } | NumericType | ArrayType | StructType | ResourceType;

export const VOID_TYPE: ShaderType = { kind: 'void' };

export function scalarType(scalar: Scalar): ScalarType {
  return { kind: 'scalar', scalar };
}

export function isNumeric(type: ShaderType): type is NumericType {
  return type.kind === 'scalar' || type.kind === 'vector' || type.kind === 'matrix';
}

export function componentCount(type: NumericType): number {
  if (type.kind === 'matrix') return type.rows * type.columns;
  return type.kind === 'vector' ? type.length : 1;
}

export function isFloat(scalar: Scalar): boolean {
  return scalar === 'f16' || scalar === 'f32' || scalar === 'f64' || scalar === 'minF16';
}

export function isSigned(scalar: Scalar): boolean {
  return scalar === 'i8' || scalar === 'i16' || scalar === 'i32' || scalar === 'i64' || scalar === 'minI16';
}

export function isMinimumPrecision(scalar: Scalar): scalar is 'minI16' | 'minU16' | 'minF16' {
  return scalar.startsWith('min');
}

// prettier-ignore
const STORED_BYTES: Readonly<Record<Scalar, number>> = {
  bool: 4, i8: 1, u8: 1, i16: 2, u16: 2, i32: 4, u32: 4, i64: 8, u64: 8, f16: 2, f32: 4, f64: 8, minI16: 4, minU16: 4, minF16: 4,
};

export function storedBytes(scalar: Scalar): number {
  return STORED_BYTES[scalar];
}

/** What is left when all array dimensions are taken off. */
export function innermost(type: ShaderType): ShaderType {
  return type.kind === 'array' ? innermost(type.element) : type;
}
