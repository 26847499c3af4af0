// The SFI0 part: the optional hardware features that a shader needs.

import type { Version } from '../../../ir/shader/interface.ts';
import { shaderFlagBit, type ShaderFlag } from '../enumerations.ts';
import type { Shader } from '../shader.ts';
import { u32, type Bytes } from './bytes.ts';

/** A flag's position is its feature's bit. Minimum precision has no flag of its own. */
// prettier-ignore
const FEATURES: readonly (ShaderFlag | 'minimumPrecision' | undefined)[] = [
  'doubles', 'rawAndStructuredViaShader4', 'uavsAtEveryStage', 'manyUavs', 'minimumPrecision', 'doubleExtensions', 'msad',
  'level9ComparisonFiltering', 'tiledResources', 'stencilRef', 'innerCoverage', 'typedUavLoadFormats',
  'rasterizerOrderedViews', 'viewportAndTargetIndex', 'waveOps', 'int64Ops', 'viewId', 'barycentrics', 'nativeLowPrecision',
  'shadingRate', 'raytracingTier11', 'samplerFeedback', 'atomic64OnTypedResource', 'atomic64OnGroupShared',
  'derivativesInMeshShaders', 'resourceHeapIndexing', 'samplerHeapIndexing', undefined, 'atomic64OnHeapResource',
  'advancedTextureOps', 'writableMsaaTextures', 'sampleCmpGradientOrBias', 'extendedCommandInfo',
];

export function hasFlag({ flags }: Shader, flag: ShaderFlag): boolean {
  return (flags & shaderFlagBit(flag)) !== 0n;
}

/** Parts changed shape over time, and the validator version in the metadata says which shape is due. */
export function isAtLeast({ major, minor }: Version, wantedMinor: number): boolean {
  // Version 0.0 means that no validator is asked for, and stands for the newest.
  return major !== 1 || minor >= wantedMinor;
}

export function featurePart(shader: Shader): Bytes {
  const isNative = hasFlag(shader, 'nativeLowPrecision');
  const needs = (feature: (typeof FEATURES)[number]): boolean => {
    if (feature === 'minimumPrecision') return hasFlag(shader, 'lowPrecision') && !isNative;
    if (feature === 'nativeLowPrecision') return hasFlag(shader, 'lowPrecision') && isNative;
    return feature !== undefined && hasFlag(shader, feature);
  };
  const bits = FEATURES.reduce((sum, feature, bit) => sum + (needs(feature) ? 2 ** bit : 0), 0);
  return u32(bits % 2 ** 32, Math.floor(bits / 2 ** 32));
}
