/** The textures and samplers of one run. */
import { PICTURE_SIZE, WORKGROUP_COUNT } from '../../compiler/ir/shader/vulkan.ts';
import { numberToFloat32 } from '../../compiler/support/float.ts';
import { formatOfBuffer } from '../launch/buffer-formats.ts';
import type { Launch, ResourceArgument } from '../launch/launch.ts';
import type { Memory } from '../launch/memory.ts';
import { findResource, spellingsOf } from '../launch/resources.ts';
import { bindTexture, type BoundBuffer, type BoundTexture } from '../launch/results.ts';
import type { SamplerSettings, TextureKind } from '../launch/texture-arguments.ts';
import { isCube } from './shape.ts';
import { Texture, type TextureFormat } from './texture.ts';

/** `component` is the shader's type as DXIL names it. */
export function formatOfTexture(bound: BoundTexture, component?: string): TextureFormat {
  const format = formatOfBuffer(bound, component);
  return bound.srgb && format.numbers === 'unorm' ? { ...format, srgb: true } : format;
}

export function openTexture(bound: BoundTexture, component?: string): Texture {
  return new Texture(bound.region, bound.shape, formatOfTexture(bound, component));
}

/** Vulkan lets a shader write to a cube, whose faces are then plain layers. */
export function asLayers(bound: BoundTexture, kind: TextureKind): BoundTexture | undefined {
  return kind === '2darray' && isCube(bound.shape.kind) ? { ...bound, shape: { ...bound.shape, kind } } : undefined;
}

/** A texture that is only read gets its memory when it is first asked for, and stays out of the results. */
export class LaunchTextures {
  private readonly resources: Launch['resources'];
  private readonly results: Map<string, BoundBuffer>;
  private readonly memory: Memory;
  /** The words of the blocks that a driver supplies. */
  private readonly supplied: ReadonlyMap<string, readonly number[]>;
  private readonly bound = new Map<string, BoundTexture>();

  /** `results` is what `bindBuffers` gave. */
  constructor({ resources, workgroups, draw }: Launch, results: Map<string, BoundBuffer>, memory: Memory) {
    this.resources = resources;
    this.supplied = new Map<string, readonly number[]>([
      [WORKGROUP_COUNT, workgroups],
      [PICTURE_SIZE, (draw?.size ?? [1, 1]).map(numberToFloat32)],
    ]);
    this.results = results;
    this.memory = memory;
    for (const [key, buffer] of results) if (buffer.shape) this.bound.set(key, { ...buffer, shape: buffer.shape });
  }

  /** Whatever the launch has at a binding. */
  argument(binding: string): ResourceArgument | undefined {
    const key = this.keyOf(binding);
    return key === undefined ? undefined : this.resources[key];
  }

  /** One of the launch's buffers, or one that a driver supplies. */
  buffer(binding: string): BoundBuffer | undefined {
    const words = this.supplied.get(binding);
    if (!words) return findResource(this.results, binding);
    const region = this.memory.allocate(binding, 16, { zeroed: true, readOnly: true });
    words.forEach((word, at) => region.write(4 * at, 4, word));
    return { type: 'u32', region };
  }

  /** One that the shader may write joins the results. */
  texture(binding: string, isWritable: boolean): BoundTexture | undefined {
    const [key, argument] = [this.keyOf(binding), this.argument(binding)];
    if (key === undefined || !argument || !('texture' in argument)) return undefined;
    const texture = this.bound.get(key) ?? bindTexture(key, argument, this.memory, !key.startsWith('t'));
    this.bound.set(key, texture);
    if (isWritable) this.results.set(key, texture);
    return texture;
  }

  sampler(binding: string): SamplerSettings | undefined {
    const argument = this.argument(binding);
    return argument && 'sampler' in argument ? argument.sampler : undefined;
  }

  private keyOf(binding: string): string | undefined {
    return spellingsOf(binding).find((key) => Object.hasOwn(this.resources, key));
  }
}
