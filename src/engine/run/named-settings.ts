/**
 * Applies what a launch sets by name. Names are looked up in each compile, so a value follows its field when that
 * moves.
 */
import type { Module } from '../../compiler/ir/module.ts';
import { declaredResources } from '../../compiler/ir/shader/metadata.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import {
  bitsToElement,
  elementProblem,
  elementSize,
  elementsToBytes,
  type Element,
  type ElementType,
} from '../../exec/launch/elements.ts';
import { isBufferArgument, type BufferArgument, type Launch, type ResourceArgument } from '../../exec/launch/launch.ts';
import { Region } from '../../exec/launch/memory.ts';
import { spellingsOf } from '../../exec/launch/resources.ts';
import type { SamplerSettings } from '../../exec/launch/texture-arguments.ts';
import type { StraySetting } from '../../protocol/index.ts';
import { namedConstants, namedTextures, type NamedConstant, type NamedTexture } from './shader-names.ts';

/** What a launch can name in one shader. */
export interface ShaderNames {
  readonly constants: readonly NamedConstant[];
  readonly textures: readonly NamedTexture[];
  /** Those of the source that the compiled shader has no use for. */
  readonly unused: ReadonlySet<string>;
}

export function namesOf(shader: Shader | undefined, module: Module): ShaderNames {
  const declared = shader ? declaredResources(module) : [];
  const isUnused = ({ name }: { name: string }): boolean => !shader?.resources.some((other) => other.name === name);
  return {
    constants: shader ? namedConstants(shader, module) : [],
    textures: shader ? namedTextures(shader) : [],
    unused: new Set(
      declared.filter(isUnused).flatMap(({ name, fields = [] }) => [name, ...fields.map((field) => field.name)]),
    ),
  };
}

export function resourceAt({ resources }: Pick<Launch, 'resources'>, binding: string): ResourceArgument | undefined {
  return spellingsOf(binding)
    .map((key) => resources[key])
    .find(Boolean);
}

/** One that is combined with a texture outlasts the texture's replacement. */
function samplerAt(launch: Pick<Launch, 'resources'>, binding: string): SamplerSettings | undefined {
  const resource = resourceAt(launch, binding);
  return resource && 'sampler' in resource ? resource.sampler : undefined;
}

/** `extra` takes the place of whatever `resources` has at the same bindings, however they are spelled. */
export function withResources(resources: Launch['resources'], extra: Launch['resources']): Launch['resources'] {
  const kept = Object.entries(resources).filter(([binding]) => !resourceAt({ resources: extra }, binding));
  return { ...Object.fromEntries(kept), ...extra };
}

/** A buffer's bytes, and zeros after them up to `size`. */
export function regionOf(buffer: ResourceArgument | undefined, size: number): Region {
  const bytes = buffer && isBufferArgument(buffer) ? elementsToBytes(buffer.type, buffer.buffer) : new Uint8Array();
  const region = new Region('constants', 0, 8 * Math.ceil(Math.max(size, bytes.length) / 8), { zeroed: true });
  region.bytes.set(bytes);
  return region;
}

export function endOf({ offsets, type }: NamedConstant): number {
  return Math.max(...offsets) + elementSize(type);
}

function misfit({ type, offsets }: NamedConstant, values: readonly Element[]): string | undefined {
  if (values.length !== offsets.length)
    return `it takes ${offsets.length} number${offsets.length > 1 ? 's' : ''}, not ${values.length}`;
  return values.map((value) => elementProblem(type, value)).find(Boolean);
}

/** As words, which keep every bit of fields of mixed types, unless all that is there is of one type. */
function withConstants(buffer: ResourceArgument | undefined, settings: [NamedConstant, Element[]][]): BufferArgument {
  const region = regionOf(buffer, Math.max(...settings.map(([field]) => endOf(field))));
  for (const [{ type, offsets }, values] of settings) {
    values.forEach((value, at) => region.writeBytes(offsets[at], elementsToBytes(type, [value])));
  }
  const own = buffer && isBufferArgument(buffer) ? buffer.type : 'u32';
  const type: ElementType = settings.every(([field]) => field.type === own) ? own : 'u32';
  const size = elementSize(type);
  const elements = Array.from({ length: region.size / size }, (_, at) =>
    bitsToElement(type, region.readBits(at * size, size)),
  );
  return { type, buffer: elements };
}

/** What fits nothing goes to `onStray`, and is left out. */
export function applyNamedSettings(whole: Launch, names: ShaderNames, onStray: (stray: StraySetting) => void): Launch {
  const { constants = {}, textures = {}, ...launch } = whole;
  const reject = (section: StraySetting['section'], name: string, why: string): void => {
    if (!names.unused.has(name.replaceAll(/\[\d+]/g, section === 'constants' ? '[]' : '')))
      onStray({ section, name, problem: `the launch sets ${name}, but ${why}` });
  };
  const changed: Record<string, ResourceArgument> = {};

  const byBinding = new Map<string, [NamedConstant, Element[]][]>();
  for (const [name, value] of Object.entries(constants)) {
    const field = names.constants.find((other) => other.name === name);
    const values = [value].flat();
    const problem = field ? misfit(field, values) : 'the shader uses no constant of that name';
    if (problem) reject('constants', name, problem);
    else if (field) byBinding.set(field.binding, [...(byBinding.get(field.binding) ?? []), [field, values]]);
  }
  for (const [binding, settings] of byBinding) changed[binding] = withConstants(resourceAt(launch, binding), settings);

  for (const [name, texture] of Object.entries(textures)) {
    const slot = names.textures.find((other) => other.name === name);
    if (!slot) reject('textures', name, 'the shader reads no texture of that name');
    else if (slot.kind !== texture.texture)
      reject('textures', name, `it is a ${slot.kind} texture, not ${texture.texture}`);
    else changed[slot.binding] = { ...texture, sampler: texture.sampler ?? samplerAt(launch, slot.binding) };
  }
  return { ...launch, resources: withResources(launch.resources, changed) };
}
