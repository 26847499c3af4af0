// The types and constants that HLSL has built in.

import type { ResourceType } from '../../tree/types.ts';
import type { NameKind } from '../syntax/known-names.ts';
import type { Base } from './bases.ts';
import { matrixShape, SCALAR, vectorShape } from './types.ts';
import type { Shape } from './types.ts';

// prettier-ignore
export const SCALAR_NAMES: Readonly<Record<string, Base>> = {
  bool: 'bool', int: 'int', uint: 'uint', dword: 'uint', half: 'half', float: 'float', double: 'double',
  min16float: 'min16float', min10float: 'min10float', min16int: 'min16int', min12int: 'min12int', min16uint: 'min16uint',
  int16_t: 'int16_t', uint16_t: 'uint16_t', int32_t: 'int', uint32_t: 'uint', int64_t: 'int64_t', uint64_t: 'uint64_t',
  float16_t: 'float16_t', float32_t: 'float', float64_t: 'double',
  int8_t4_packed: 'int8_t4_packed', uint8_t4_packed: 'uint8_t4_packed',
};

const SIZES = [1, 2, 3, 4];
const SUFFIXES: readonly (readonly [string, Shape])[] = [
  ['', SCALAR],
  ...SIZES.map((length) => [`${length}`, vectorShape(length)] as const),
  ...SIZES.flatMap((rows) => SIZES.map((columns) => [`${rows}x${columns}`, matrixShape(rows, columns)] as const)),
];

export const NUMERIC_NAMES: ReadonlyMap<string, { readonly base: Base; readonly shape: Shape }> = new Map(
  Object.entries(SCALAR_NAMES).flatMap(([name, base]) =>
    SUFFIXES.map(([suffix, shape]) => [name + suffix, { base, shape }] as const),
  ),
);

export type ResourceKind = Omit<ResourceType, 'kind' | 'element'>;

function withWritableForms(name: string, shape: ResourceType['shape']): [string, ResourceKind][] {
  return [
    [name, { shape, isWritable: false }],
    [`RW${name}`, { shape, isWritable: true }],
    [`RasterizerOrdered${name}`, { shape, isWritable: true, isRasterizerOrdered: true }],
  ];
}

export const RESOURCE_NAMES: ReadonlyMap<string, ResourceKind> = new Map([
  ...(['Texture1D', 'Texture1DArray', 'Texture2D', 'Texture2DArray', 'Texture3D'] as const).flatMap((shape) =>
    withWritableForms(shape, shape),
  ),
  ...(['Texture2DMS', 'Texture2DMSArray'] as const).flatMap((shape) => withWritableForms(shape, shape).slice(0, 2)),
  ...withWritableForms('Buffer', 'TypedBuffer'),
  ...withWritableForms('ByteAddressBuffer', 'RawBuffer'),
  ...withWritableForms('StructuredBuffer', 'StructuredBuffer'),
  ['TextureCube', { shape: 'TextureCube', isWritable: false }],
  ['TextureCubeArray', { shape: 'TextureCubeArray', isWritable: false }],
  ['AppendStructuredBuffer', { shape: 'StructuredBuffer', isWritable: true, hasCounter: true }],
  ['ConsumeStructuredBuffer', { shape: 'StructuredBuffer', isWritable: true, hasCounter: true }],
  ['ConstantBuffer', { shape: 'CBuffer', isWritable: false }],
  ['TextureBuffer', { shape: 'TBuffer', isWritable: false }],
  ['SamplerState', { shape: 'Sampler', isWritable: false }],
  ['sampler', { shape: 'Sampler', isWritable: false }],
  ['SamplerComparisonState', { shape: 'Sampler', isWritable: false, compares: true }],
]);

// prettier-ignore
const FOREIGN_FAMILIES: Readonly<Record<string, readonly string[]>> = {
  'ray queries are not supported': ['RayQuery'],
  'ray tracing is not supported': [
    'RaytracingAccelerationStructure', 'StateObjectConfig', 'GlobalRootSignature',
    'LocalRootSignature', 'SubobjectToExportsAssociation', 'RaytracingShaderConfig', 'RaytracingPipelineConfig',
    'RaytracingPipelineConfig1', 'TriangleHitGroup', 'ProceduralPrimitiveHitGroup',
  ],
  'sampler feedback is not supported': ['FeedbackTexture2D', 'FeedbackTexture2DArray'],
  'geometry shaders are not supported': ['PointStream', 'LineStream', 'TriangleStream'],
  'hull and domain shaders are not supported': ['InputPatch', 'OutputPatch'],
  'work graphs are not supported': [
    'DispatchNodeInputRecord', 'RWDispatchNodeInputRecord', 'GroupNodeInputRecords', 'RWGroupNodeInputRecords',
    'ThreadNodeInputRecord', 'RWThreadNodeInputRecord', 'EmptyNodeInput', 'NodeOutput', 'NodeOutputArray', 'EmptyNodeOutput',
    'EmptyNodeOutputArray', 'ThreadNodeOutputRecords', 'GroupNodeOutputRecords',
  ],
  "Direct3D 9's samplers do not exist in shader model 6; use a texture with a SamplerState": [
    'sampler1D', 'sampler2D', 'sampler3D', 'samplerCUBE',
  ],
  'objects of the effects framework cannot be used in a shader': [
    'texture', 'Texture', 'texture1D', 'texture2D', 'texture3D', 'textureCUBE', 'BlendState', 'DepthStencilState', 'DepthStencilView',
    'RasterizerState', 'RenderTargetView', 'ComputeShader', 'DomainShader', 'GeometryShader', 'HullShader', 'PixelShader',
    'VertexShader', 'pixelfragment', 'vertexfragment', 'pixelshader', 'vertexshader', 'stateblock', 'stateblock_state',
  ],
};

/** Of ray tracing, but plain data that other stages may use too. Each field has so many floats. */
export const STRUCT_NAMES = new Map<string, Readonly<Record<string, number>>>([
  ['RayDesc', { Origin: 3, TMin: 1, Direction: 3, TMax: 1 }],
  ['BuiltInTriangleIntersectionAttributes', { barycentrics: 2 }],
]);

/** With why each is refused. */
export const FOREIGN_NAMES: ReadonlyMap<string, string> = new Map(
  Object.entries(FOREIGN_FAMILIES).flatMap(([refusal, names]) => names.map((name) => [name, refusal] as const)),
);

// prettier-ignore
export const FLAG_TYPES: ReadonlySet<string> = new Set([
  'MEMORY_TYPE_FLAG', 'BARRIER_SEMANTIC_FLAG', 'RAY_FLAG', 'RAYQUERY_FLAG', 'COMMITTED_STATUS', 'CANDIDATE_TYPE',
]);

// prettier-ignore
export const FLAGS: ReadonlyMap<string, number> = new Map(Object.entries({
  UAV_MEMORY: 1, GROUP_SHARED_MEMORY: 2, NODE_INPUT_MEMORY: 4, NODE_OUTPUT_MEMORY: 8, ALL_MEMORY: 15,
  GROUP_SYNC: 1, GROUP_SCOPE: 2, DEVICE_SCOPE: 4,
  RAY_FLAG_NONE: 0, RAY_FLAG_FORCE_OPAQUE: 1, RAY_FLAG_FORCE_NON_OPAQUE: 2, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH: 4,
  RAY_FLAG_SKIP_CLOSEST_HIT_SHADER: 8, RAY_FLAG_CULL_BACK_FACING_TRIANGLES: 0x10, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES: 0x20,
  RAY_FLAG_CULL_OPAQUE: 0x40, RAY_FLAG_CULL_NON_OPAQUE: 0x80, RAY_FLAG_SKIP_TRIANGLES: 0x100,
  RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES: 0x200, RAY_FLAG_FORCE_OMM_2_STATE: 0x400,
  RAYQUERY_FLAG_NONE: 0, RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS: 1,
  COMMITTED_NOTHING: 0, COMMITTED_TRIANGLE_HIT: 1, COMMITTED_PROCEDURAL_PRIMITIVE_HIT: 2,
  CANDIDATE_NON_OPAQUE_TRIANGLE: 0, CANDIDATE_PROCEDURAL_PRIMITIVE: 1,
  HIT_KIND_NONE: 0, HIT_KIND_TRIANGLE_FRONT_FACE: 254, HIT_KIND_TRIANGLE_BACK_FACE: 255,
  STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS: 1,
  STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS: 2,
  RAYTRACING_PIPELINE_FLAG_NONE: 0, RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES: 0x100,
  RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES: 0x200,
  SAMPLER_FEEDBACK_MIN_MIP: 0, SAMPLER_FEEDBACK_MIP_REGION_USED: 1,
}));

export function builtinNameKind(name: string): NameKind | undefined {
  if (
    NUMERIC_NAMES.has(name) ||
    FLAG_TYPES.has(name) ||
    STRUCT_NAMES.has(name) ||
    ['void', 'string', 'auto'].includes(name)
  )
    return 'type';
  if (name === 'vector' || name === 'matrix' || RESOURCE_NAMES.has(name) || FOREIGN_NAMES.has(name))
    return 'typeTemplate';
  return name === 'Load' || name === 'Store' ? 'functionTemplate' : undefined;
}
