// DXIL's enumerations. In each list, a name's position is its number in metadata.

import type { ShaderStage } from '../../ir/shader/interface.ts';

/** As in a profile such as `ps_6_0`. */
export const STAGE_PREFIXES: ReadonlyMap<string, ShaderStage> = new Map([
  ['ps', 'pixel'],
  ['vs', 'vertex'],
  ['gs', 'geometry'],
  ['hs', 'hull'],
  ['ds', 'domain'],
  ['cs', 'compute'],
  ['lib', 'library'],
  ['ms', 'mesh'],
  ['as', 'amplification'],
]);

export const RESOURCE_CLASSES = ['SRV', 'UAV', 'CBuffer', 'Sampler'] as const;
export type ResourceClass = (typeof RESOURCE_CLASSES)[number];

/** The letter of each class's registers, as in `t0`. */
export const REGISTER_LETTERS: Record<ResourceClass, 't' | 'u' | 'b' | 's'> = {
  SRV: 't',
  UAV: 'u',
  CBuffer: 'b',
  Sampler: 's',
};

// prettier-ignore
export const RESOURCE_SHAPES = [
  'Invalid', 'Texture1D', 'Texture2D', 'Texture2DMS', 'Texture3D', 'TextureCube', 'Texture1DArray', 'Texture2DArray',
  'Texture2DMSArray', 'TextureCubeArray', 'TypedBuffer', 'RawBuffer', 'StructuredBuffer', 'CBuffer', 'Sampler', 'TBuffer',
  'RTAccelerationStructure', 'FeedbackTexture2D', 'FeedbackTexture2DArray',
] as const;
export type ResourceShape = (typeof RESOURCE_SHAPES)[number];

// prettier-ignore
export const COMPONENT_TYPES = [
  'invalid', 'i1', 'i16', 'u16', 'i32', 'u32', 'i64', 'u64', 'f16', 'f32', 'f64', 'snorm_f16', 'unorm_f16', 'snorm_f32',
  'unorm_f32', 'snorm_f64', 'unorm_f64', 'p32i8', 'p32u8',
] as const;
export type ComponentType = (typeof COMPONENT_TYPES)[number];

// prettier-ignore
export const SEMANTICS = [
  'Arbitrary', 'VertexID', 'InstanceID', 'Position', 'RenderTargetArrayIndex', 'ViewportArrayIndex', 'ClipDistance',
  'CullDistance', 'OutputControlPointID', 'DomainLocation', 'PrimitiveID', 'GSInstanceID', 'SampleIndex', 'IsFrontFace',
  'Coverage', 'InnerCoverage', 'Target', 'Depth', 'DepthLessEqual', 'DepthGreaterEqual', 'StencilRef', 'DispatchThreadID',
  'GroupID', 'GroupIndex', 'GroupThreadID', 'TessFactor', 'InsideTessFactor', 'ViewID', 'Barycentrics', 'ShadingRate',
  'CullPrimitive', 'StartVertexLocation', 'StartInstanceLocation',
] as const;
export type Semantic = (typeof SEMANTICS)[number];

// prettier-ignore
export const INTERPOLATION_MODES = [
  'undefined', 'nointerpolation', 'linear', 'centroid', 'noperspective', 'noperspective centroid', 'sample',
  'noperspective sample',
] as const;

/** A name's position is its bit in an entry point's flags. */
// prettier-ignore
export const SHADER_FLAGS = [
  'disableOptimizations', 'disableMathRefactoring', 'doubles', 'forceEarlyDepthStencil', 'rawAndStructuredBuffers',
  'lowPrecision', 'doubleExtensions', 'msad', 'allResourcesBound', 'viewportAndTargetIndex', 'innerCoverage', 'stencilRef',
  'tiledResources', 'typedUavLoadFormats', 'level9ComparisonFiltering', 'manyUavs', 'uavsAtEveryStage',
  'rawAndStructuredViaShader4', 'rasterizerOrderedViews', 'waveOps', 'int64Ops', 'viewId', 'barycentrics',
  'nativeLowPrecision', 'shadingRate', 'raytracingTier11', 'samplerFeedback', 'atomic64OnTypedResource',
  'atomic64OnGroupShared', 'derivativesInMeshShaders', 'resourceHeapIndexing', 'samplerHeapIndexing',
  'atomic64OnHeapResource', 'resourcesMayNotAlias', 'advancedTextureOps', 'writableMsaaTextures', 'reserved',
  'sampleCmpGradientOrBias', 'extendedCommandInfo', 'usesDerivatives', 'requiresGroup',
] as const;
export type ShaderFlag = (typeof SHADER_FLAGS)[number];

export function shaderFlagBit(flag: ShaderFlag): bigint {
  return 1n << BigInt(SHADER_FLAGS.indexOf(flag));
}
