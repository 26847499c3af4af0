// What a DXIL module's metadata says about it: its stage, entry point, signatures and resources.

import { constantMember } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { Fields } from '../../ir/metadata-fields.ts';
import type { Module } from '../../ir/module.ts';
import { STAGES, type ShaderOutline, type Version } from '../../ir/shader/interface.ts';
import { descriptorKeyAt, isVulkanShader, LOCATION } from '../../ir/shader/vulkan.ts';
import { addressSpaceOf, memberCount, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { InputError } from '../../support/diagnostics.ts';
import {
  COMPONENT_TYPES,
  REGISTER_LETTERS,
  RESOURCE_CLASSES,
  RESOURCE_SHAPES,
  SEMANTICS,
  STAGE_PREFIXES,
} from './enumerations.ts';
import type { ComponentType, ResourceClass, ResourceShape, Semantic } from './enumerations.ts';

export interface SignatureElement {
  /** What `loadInput` and `storeOutput` call it. */
  readonly id: number;
  readonly name: string;
  readonly componentType: ComponentType;
  readonly semantic: Semantic;
  /** One for each row. */
  readonly semanticIndices: readonly number[];
  /** An index into `INTERPOLATION_MODES`. */
  readonly interpolation: number;
  readonly rows: number;
  readonly columns: number;
  /** Both are -1 for a value that takes no register, such as depth. */
  readonly startRow: number;
  readonly startColumn: number;
  readonly stream: number;
  /** Masks of its own columns. */
  readonly dynamicallyIndexed: number;
  readonly used: number;
  /** What a launch calls it, where that is not its name. */
  readonly alias?: string;
}

export interface Resource {
  readonly resourceClass: ResourceClass;
  /** What `createHandle` calls it, within its class. */
  readonly id: number;
  /** A global, or an undef of its pointer type. */
  readonly symbol: Value | undefined;
  /** Empty once DXC has stripped reflection data. */
  readonly name: string;
  readonly space: number;
  readonly lowerBound: number;
  /** `UNBOUNDED` for an array without a size. */
  readonly count: number;
  readonly shape: ResourceShape;
  /** What it holds, where a handle's type says so. In DXIL only the symbol's does. */
  readonly element?: Type;
  /** Of a texture or typed buffer. */
  readonly componentType?: ComponentType;
  /** Of a structured buffer's elements, or of a whole constant buffer. */
  readonly bytes?: number;
  readonly isGloballyCoherent?: boolean;
  readonly isRasterizerOrdered?: boolean;
  /** 1 for a comparison sampler. */
  readonly samplerMode?: number;
  readonly hasCounter: boolean;
  readonly usesAtomic64: boolean;
  /** In a Vulkan shader, the launch's key for it: `binding1,set2`. */
  readonly descriptor?: string;
}

export interface Shader extends ShaderOutline {
  /** Unless it is written for Direct3D. */
  readonly api?: 'vulkan';
  readonly validator: Version;
  readonly entryName: string;
  /** Bit positions are those of `SHADER_FLAGS`. */
  readonly flags: bigint;
  readonly inputs: readonly SignatureElement[];
  readonly outputs: readonly SignatureElement[];
  /** A mesh shader keeps its per-primitive outputs here. */
  readonly patchConstants: readonly SignatureElement[];
  readonly resources: readonly Resource[];
  /** The fields of a geometry, domain, hull, mesh or amplification shader's state. Those that are not numbers are 0. */
  readonly stageState: readonly number[];
  /** Which outputs depend on which inputs, as `dx.viewIdState` packs it. */
  readonly viewIdState: readonly number[];
}

export const UNBOUNDED = 0xffffffff;
export const GROUP_SHARED_SPACE = 3;
export const CBUFFER_ROW_BYTES = 16;

/** Keys in an entry point's list of properties. */
export const EntryProperty = {
  flags: 0,
  geometry: 1,
  domain: 2,
  hull: 3,
  groupSize: 4,
  stage: 8,
  mesh: 9,
  amplification: 10,
  waveSize: 11,
  waveSizeRange: 23,
} as const;

/** Keys in a resource's list of properties. */
export const ResourceProperty = { componentType: 0, stride: 1, atomic64: 3 } as const;

export const ElementProperty = { stream: 0, dynamicallyIndexed: 2, used: 3 } as const;

/** Throws an `InputError` if the metadata is missing or malformed. `fn` picks one of a library's entry points. */
export function readShader(module: Module, fn?: Func): Shader {
  const named = (name: string): Fields => new Fields(module.namedMetadata.get(name)?.at(0), `!${name}`);
  const model = named('dx.shaderModel');
  const profile = STAGE_PREFIXES.get(model.text(0)) ?? model.refuse(`names the unknown stage '${model.text(0)}'`);
  const entryPoints = (module.namedMetadata.get('dx.entryPoints') ?? []).map(
    (node) => new Fields(node, '!dx.entryPoints'),
  );
  if (entryPoints.length === 0) {
    throw new InputError(`this shader has no entry point: give one function the attribute "hlsl.shader"="${profile}"`);
  }
  const entryPoint = entryPoints.find((each) => fn && each.value(0) === fn) ?? named('dx.entryPoints');
  const entry = entryPoint.value(0);
  const signatures = entryPoint.tuple(2);
  const properties = entryPoint.tuple(4);
  const stage = (profile === 'library' && STAGES.at(properties.numberFor(EntryProperty.stage) ?? Infinity)) || profile;
  const validator = named('dx.valver');
  const stageState = properties.tupleFor(
    stage in EntryProperty ? EntryProperty[stage as keyof typeof EntryProperty] : -1,
  );
  const groupSize =
    stage === 'mesh' || stage === 'amplification' ? stageState.tuple(0) : properties.tupleFor(EntryProperty.groupSize);
  const flags = properties.value(properties.indexFor(EntryProperty.flags));
  return withVulkanNames(module, {
    stage,
    model: { major: model.number(1), minor: model.number(2) },
    validator:
      validator.length > 0 ? { major: validator.number(0), minor: validator.number(1) } : { major: 1, minor: 0 },
    entry: entry?.kind === 'function' ? entry : undefined,
    entryName: entryPoint.text(1),
    flags: flags?.kind === 'int' ? flags.value : 0n,
    inputs: signatures.tuple(0).tuples().map(readElement),
    outputs: signatures.tuple(1).tuples().map(readElement),
    patchConstants: signatures.tuple(2).tuples().map(readElement),
    resources: readResources(module),
    groupSize: groupSize.length > 0 ? [0, 1, 2].map((axis) => groupSize.number(axis)) : undefined,
    waveSizes: readWaveSizes(properties),
    stageState: stageState.numbers(),
    viewIdState: integersOf(named('dx.viewIdState').value(0)),
  });
}

/** Direct3D insists on its own name for a render target, which to Vulkan is a location. */
export function withVulkanNames(module: Module, shader: Shader): Shader {
  if (!isVulkanShader(module)) return shader;
  const outputs = shader.outputs.map((each) => (each.semantic === 'Target' ? { ...each, alias: LOCATION } : each));
  return { ...shader, api: 'vulkan', outputs };
}

export function withDescriptor<R extends Resource>(module: Module, resource: R): R {
  const { resourceClass, lowerBound, space } = resource;
  const descriptor = descriptorKeyAt(module, REGISTER_LETTERS[resourceClass], lowerBound, space);
  return descriptor === undefined ? resource : { ...resource, descriptor };
}

export function describeShader({ stage, model }: Shader): string {
  return `a ${stage} shader for model ${model.major}.${model.minor}`;
}

/** As HLSL spells it: `t0`, or `u1,space2`. */
export function bindingOf({ resourceClass, lowerBound, space }: Resource): string {
  return `${REGISTER_LETTERS[resourceClass]}${lowerBound}${space === 0 ? '' : `,space${space}`}`;
}

export function overlap(a: Resource, b: Resource): boolean {
  const isSameSpace = a.resourceClass === b.resourceClass && a.space === b.space;
  return isSameSpace && a.lowerBound < b.lowerBound + b.count && b.lowerBound < a.lowerBound + a.count;
}

export function groupSharedBytes({ variables, layout }: Module): number {
  const shared = [...variables].filter(({ type }) => addressSpaceOf(type) === GROUP_SHARED_SPACE);
  return shared.reduce((sum, { valueType }) => sum + layout.allocSize(valueType), 0);
}

/** In the order of `RESOURCE_CLASSES`. */
export function readResources(module: Module): Resource[] {
  const lists = new Fields(module.namedMetadata.get('dx.resources')?.at(0), '!dx.resources');
  return RESOURCE_CLASSES.flatMap((resourceClass, at) =>
    lists
      .tuple(at)
      .tuples()
      .map((fields) => withDescriptor(module, readResource(fields, resourceClass))),
  );
}

function readResource(fields: Fields, resourceClass: ResourceClass): Resource {
  const isView = resourceClass === 'SRV' || resourceClass === 'UAV';
  const properties = fields.tuple(fields.length - 1);
  const componentType = properties.numberFor(ResourceProperty.componentType);
  return {
    resourceClass,
    id: fields.number(0),
    symbol: fields.value(1),
    name: fields.text(2),
    space: fields.number(3),
    lowerBound: fields.number(4),
    count: fields.number(5),
    shape: isView ? fields.choice(6, RESOURCE_SHAPES) : resourceClass,
    componentType: isView && componentType !== undefined ? COMPONENT_TYPES[componentType] : undefined,
    bytes: resourceClass === 'CBuffer' ? fields.number(6) : properties.numberFor(ResourceProperty.stride),
    samplerMode: resourceClass === 'Sampler' ? fields.numbers().at(6) : undefined,
    isGloballyCoherent: resourceClass === 'UAV' && fields.number(7) !== 0,
    hasCounter: resourceClass === 'UAV' && fields.number(8) !== 0,
    isRasterizerOrdered: resourceClass === 'UAV' && fields.number(9) !== 0,
    usesAtomic64: resourceClass === 'UAV' && Boolean(properties.numberFor(ResourceProperty.atomic64)),
  };
}

function readElement(fields: Fields): SignatureElement {
  const properties = fields.tuple(10);
  const startRow = fields.number(8) | 0;
  return {
    id: fields.number(0),
    name: fields.text(1),
    componentType: fields.choice(2, COMPONENT_TYPES),
    semantic: fields.choice(3, SEMANTICS),
    semanticIndices: fields.tuple(4).numbers(),
    interpolation: fields.number(5),
    rows: fields.number(6),
    columns: fields.number(7),
    startRow,
    startColumn: startRow < 0 ? -1 : fields.number(9),
    stream: properties.numberFor(ElementProperty.stream) ?? 0,
    dynamicallyIndexed: properties.numberFor(ElementProperty.dynamicallyIndexed) ?? 0,
    used: properties.numberFor(ElementProperty.used) ?? 0,
  };
}

function readWaveSizes(properties: Fields): Shader['waveSizes'] {
  const [least, most] = [EntryProperty.waveSize, EntryProperty.waveSizeRange].flatMap((key) =>
    properties.tupleFor(key).numbers(),
  );
  return least ? { least, most: most || least } : undefined;
}

function integersOf(array: Value | undefined): number[] {
  if (array?.kind !== 'aggregate' && array?.kind !== 'zero') return [];
  const members = Array.from({ length: memberCount(array.type) }, (_, at) => constantMember(array, at));
  return members.map((member) => (member?.kind === 'int' ? Number(member.value) : 0));
}
