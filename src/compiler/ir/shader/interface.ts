// What a shader shares with the program that runs it, in no target's terms. metadata.ts keeps it on a module.

import type { Span } from '../../support/diagnostics.ts';
import type { Func } from '../function.ts';
import type { GlobalVariable } from '../globals.ts';

/** In the order in which DXIL numbers them. */
// prettier-ignore
export const STAGES = [
  'pixel', 'vertex', 'geometry', 'hull', 'domain', 'compute', 'library', 'raygeneration', 'intersection', 'anyhit',
  'closesthit', 'miss', 'callable', 'mesh', 'amplification', 'node',
] as const;
export type ShaderStage = (typeof STAGES)[number];

export interface Version {
  readonly major: number;
  readonly minor: number;
}

/** Without `hasNative16BitTypes`, the 16-bit types are of minimum precision. */
export const SCALAR_KINDS = ['bool', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64', 'f16', 'f32', 'f64'] as const;
export type ScalarKind = (typeof SCALAR_KINDS)[number];

export const INTERPOLATION_MODIFIERS = ['linear', 'centroid', 'nointerpolation', 'noperspective', 'sample'] as const;
export type InterpolationModifier = (typeof INTERPOLATION_MODIFIERS)[number];

/** An input or an output. Code names it by its position in its list. */
export interface Varying {
  /** As written, without the digits at its end: `TEXCOORD`, `SV_Target`. */
  readonly semantic: string;
  /** Of its first row. */
  readonly index: number;
  /** One for each row, unless they are consecutive. In an array of structs they may not be. */
  readonly indices?: readonly number[];
  readonly scalar: ScalarKind;
  readonly rows: number;
  readonly columns: number;
  /** As written. Without any, the type and the semantic decide. */
  readonly modifiers?: readonly InterpolationModifier[];
  readonly span?: Span;
}

/** A scalar, vector or matrix in a constant buffer, or all those that differ only in array indices. */
export interface BufferField {
  /** With empty brackets for each of `dimensions`: `lights[].colour`. */
  readonly name: string;
  readonly scalar: ScalarKind;
  /** In bytes, of the first element. */
  readonly offset: number;
  /** As the source counts them: a vector has one row. */
  readonly rows: number;
  readonly columns: number;
  /** Of a matrix: whether each 16 bytes hold one of its rows or one of its columns. */
  readonly orientation?: 'row_major' | 'column_major';
  /** The bytes from one row or column of a matrix to the next, unless each starts at the next 16. */
  readonly matrixStride?: number;
  /** What it holds until the application sets it: element after element, and row after row. */
  readonly initial?: readonly number[];
  /** Outermost first, with strides in bytes. */
  readonly dimensions?: readonly { readonly length: number; readonly stride: number }[];
}

/** Where a Vulkan application binds a resource. The named ones are in no descriptor set. */
export type Descriptor =
  | { readonly set: number; readonly binding: number }
  | { readonly name: 'pushConstants' | 'uniforms' | 'workgroupCount' | 'pictureSize' };

export interface DeclaredResource {
  /** It holds a handle, or nested arrays of them. The span of its origin is the declaration's. */
  readonly variable: GlobalVariable;
  readonly name: string;
  /** Undefined if it is left to the compiler. */
  readonly register?: number;
  readonly space: number;
  readonly isGloballyCoherent?: boolean;
  /** Even if nothing updates it, as an append or consume buffer has. */
  readonly hasCounter?: boolean;
  readonly normalisation?: 'snorm' | 'unorm';
  /** Of a constant buffer or a Vulkan storage block, whose last array may have the length 0. */
  readonly fields?: readonly BufferField[];
  /** What a front end gives `declareVulkanInterface` in place of a register. */
  readonly descriptor?: Descriptor;
}

export interface WaveSizes {
  readonly least: number;
  readonly most: number;
  readonly preferred?: number;
}

/** What decides how a shader is launched, whichever form its code is in. */
export interface ShaderOutline {
  readonly stage: ShaderStage;
  readonly model: Version;
  /** Undefined in a library. */
  readonly entry: Func | undefined;
  readonly groupSize?: readonly number[];
  readonly waveSizes?: WaveSizes;
}

export interface ShaderInterface extends ShaderOutline {
  readonly hasNative16BitTypes?: boolean;
  readonly hasEarlyDepth?: boolean;
  readonly waveOpsIncludeHelpers?: boolean;
  /** What becomes of a subnormal `float`. */
  readonly subnormals?: 'any' | 'preserve' | 'ftz';
  readonly inputs: readonly Varying[];
  readonly outputs: readonly Varying[];
  /** In the order of their declarations, whether they are used or not. */
  readonly resources: readonly DeclaredResource[];
}

export function semanticIndices({ index, indices, rows }: Varying): readonly number[] {
  return indices ?? Array.from({ length: rows }, (_, row) => index + row);
}
