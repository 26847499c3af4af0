// Samplers, textures, images and input attachments. A combined sampler is a struct of a texture and a sampler.

import { VOID_TYPE, type ResourceType, type ShaderType } from '../../tree/types.ts';

interface Geometry {
  readonly shape: ResourceType['shape'];
  /** Without the layer. */
  readonly axes: number;
  readonly isLayered?: boolean;
  readonly isCube?: boolean;
  readonly isMultisampled?: boolean;
  /** Its coordinates count texels. */
  readonly isRectangle?: boolean;
}

const GEOMETRIES: Readonly<Record<string, Geometry>> = {
  '1D': { shape: 'Texture1D', axes: 1 },
  '2D': { shape: 'Texture2D', axes: 2 },
  '3D': { shape: 'Texture3D', axes: 3 },
  Cube: { shape: 'TextureCube', axes: 3, isCube: true },
  '2DRect': { shape: 'Texture2D', axes: 2, isRectangle: true },
  '1DArray': { shape: 'Texture1DArray', axes: 1, isLayered: true },
  '2DArray': { shape: 'Texture2DArray', axes: 2, isLayered: true },
  CubeArray: { shape: 'TextureCubeArray', axes: 3, isCube: true, isLayered: true },
  Buffer: { shape: 'TypedBuffer', axes: 1 },
  '2DMS': { shape: 'Texture2DMS', axes: 2, isMultisampled: true },
  '2DMSArray': { shape: 'Texture2DMSArray', axes: 2, isMultisampled: true, isLayered: true },
};

export interface Opaque extends Geometry {
  /** A `sampler` here has a texture. One without has no `Opaque`. */
  readonly role: 'sampler' | 'texture' | 'image' | 'subpassInput';
  readonly scalar: 'f32' | 'i32' | 'u32';
  readonly isShadow: boolean;
  /** The type of the texture that it is or has. */
  readonly texture: ResourceType;
}

const descriptions = new Map<ShaderType, Opaque>();

export function opaqueOf(type: ShaderType): Opaque | undefined {
  return descriptions.get(type);
}

function samplerType(compares: boolean): ResourceType {
  return { kind: 'resource', shape: 'Sampler', element: VOID_TYPE, isWritable: false, compares };
}

const [SAMPLER, SHADOW_SAMPLER] = [false, true].map(samplerType);

export function isBareSampler(type: ShaderType): boolean {
  return type === SAMPLER || type === SHADOW_SAMPLER;
}

function opaqueType(
  name: string,
  geometry: Geometry,
  role: Opaque['role'],
  scalar: Opaque['scalar'],
  isShadow = false,
): [string, ShaderType] {
  const isWritable = role === 'image';
  // A cube that is written to is six layers.
  const shape = isWritable && geometry.isCube ? 'Texture2DArray' : geometry.shape;
  const texture: ResourceType = { kind: 'resource', shape, element: { kind: 'vector', scalar, length: 4 }, isWritable };
  const span = { line: 1, column: 1 };
  const fields = [
    { name: '', type: texture, span },
    { name: 'sampler', type: isShadow ? SHADOW_SAMPLER : SAMPLER, span },
  ];
  const isFiltered = role === 'sampler' && !geometry.isMultisampled && shape !== 'TypedBuffer';
  const type: ShaderType = isFiltered ? { kind: 'struct', name, fields } : texture;
  descriptions.set(type, { ...geometry, role, scalar, isShadow, texture });
  return [name, type];
}

function* opaqueTypes(): Generator<[string, ShaderType]> {
  yield ['sampler', SAMPLER];
  yield ['samplerShadow', SHADOW_SAMPLER];
  yield opaqueType('samplerExternalOES', GEOMETRIES['2D'], 'sampler', 'f32');
  for (const [prefix, scalar] of [
    ['', 'f32'],
    ['i', 'i32'],
    ['u', 'u32'],
  ] as const) {
    yield opaqueType(`${prefix}subpassInput`, GEOMETRIES['2D'], 'subpassInput', scalar);
    yield opaqueType(`${prefix}subpassInputMS`, GEOMETRIES['2DMS'], 'subpassInput', scalar);
    for (const [suffix, geometry] of Object.entries(GEOMETRIES)) {
      for (const role of ['sampler', 'texture', 'image'] as const)
        yield opaqueType(prefix + role + suffix, geometry, role, scalar);
      if (scalar === 'f32' && !/3D|MS|Buffer/.test(suffix))
        yield opaqueType(`sampler${suffix}Shadow`, geometry, 'sampler', scalar, true);
    }
  }
}

export const OPAQUE_TYPES: ReadonlyMap<string, ShaderType> = new Map(opaqueTypes());
