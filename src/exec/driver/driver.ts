/**
 * What a driver does with a launch's resources for a shader that has been lowered for hardware: it writes their
 * descriptors, and the texture unit reads them back. The interpreter and the emulator share it.
 */
import type { Binding, DriverInterface } from '../../compiler/ir/shader/driver-interface.ts';
import { ROW_FORMAT, entryBytes, formatOfBuffer } from '../launch/buffer-formats.ts';
import type { Launch, ValueArgument } from '../launch/launch.ts';
import type { Memory, Region } from '../launch/memory.ts';
import { bindingKey, counterOf, elementKey, heapKey, missingResource, numberInKey } from '../launch/resources.ts';
import type { BoundBuffer } from '../launch/results.ts';
import { Trap } from '../launch/run-error.ts';
import { asLayers, openTexture, type LaunchTextures } from '../texture/launch-textures.ts';
import { Sampler } from '../texture/sampler.ts';
import type { Texture } from '../texture/texture.ts';
import { encodeBuffer, noFormat } from './buffer-descriptors.ts';
import type { DescriptorLayouts } from './descriptor-layouts.ts';
import { IMAGE_WORDS, decodeImage, encodeImage } from './image-descriptors.ts';
import { SAMPLER_WORDS, decodeSampler, encodeSampler, type BorderColours } from './sampler-descriptors.ts';

const BUFFER_WORDS = 4;

/** An array without a size gets this many descriptors, and a longer one is cut to it. */
const MAX_ARRAY_ELEMENTS = 4096;

export interface Machine {
  readonly launch: Launch;
  /** The results, which gain the counters and the written textures. */
  readonly buffers: Map<string, BoundBuffer>;
  readonly textures: LaunchTextures;
  readonly memory: Memory;
  readonly layouts: DescriptorLayouts;
}

export function addressWords({ base }: Region): number[] {
  return [base % 2 ** 32, Math.floor(base / 2 ** 32)];
}

function entryWords({ kind, counter }: Binding): number {
  return kind === 'texture' || counter ? IMAGE_WORDS : BUFFER_WORDS;
}

export class Driver {
  readonly machine: Machine;
  readonly interface: DriverInterface;
  private readonly borders: BorderColours = [];
  private readonly images = new Map<string, Texture | undefined>();
  private readonly samplers = new Map<string, Sampler>();

  constructor(shader: DriverInterface, machine: Machine) {
    this.interface = shader;
    this.machine = machine;
  }

  /** A compute shader takes each entry as an argument. */
  kernelArguments(): ValueArgument[] {
    return this.entries().map((words) => ({ type: 'u32', value: words.map((word) => word >>> 0) }));
  }

  /** The other stages take a table of them, in which a pointer is padded to the size of a buffer's descriptor. */
  descriptorTable(): Region {
    const words = this.entries().flatMap((entry) => (entry.length < BUFFER_WORDS ? [...entry, 0, 0] : entry));
    return this.table('the descriptor table', words.length, [[0, words]]);
  }

  /** Zeros, but for some runs of words, each with its position. */
  table(name: string, length: number, runs: readonly (readonly [number, readonly number[]])[]): Region {
    const region = this.machine.memory.allocate(name, 4 * length, { zeroed: true, readOnly: true });
    for (const [start, words] of runs) words.forEach((word, at) => region.write(4 * (start + at), 4, word));
    return region;
  }

  textureOf(words: readonly number[]): Texture | undefined {
    const key = words.join();
    if (!this.images.has(key)) this.images.set(key, decodeImage(words, this.machine.layouts, this.machine.memory));
    return this.images.get(key);
  }

  samplerOf(words: readonly number[]): Sampler {
    const key = words.join();
    const sampler = this.samplers.get(key) ?? decodeSampler(words, this.machine.layouts, this.borders);
    this.samplers.set(key, sampler);
    return sampler;
  }

  private entries(): number[][] {
    const { bindings, heap } = this.interface;
    const heaps = [false, true].map((isSampler) => heap.filter(({ kind }) => (kind === 'sampler') === isSampler));
    return [
      ...bindings.map((binding) => this.entryOf(binding)),
      ...heaps.filter((views) => views.length > 0).map((views) => this.heapOf(views)),
    ];
  }

  private entryOf(binding: Binding): number[] {
    const { register, space = 0, count, descriptor: first } = binding;
    const keyAt = (index: number): string =>
      first === undefined ? bindingKey(binding.class, register + index, space) : elementKey(first, index);
    if (count === undefined) {
      const descriptor = this.describe(keyAt(0), binding);
      if (!descriptor) throw missingResource(keyAt(0));
      return descriptor;
    }
    const length = Math.min(count || Infinity, MAX_ARRAY_ELEMENTS);
    const describe = (index: number): number[] | undefined => this.describe(keyAt(index), binding);
    return this.array(keyAt(0), length, entryWords(binding), numberInKey(keyAt(0)), describe);
  }

  private heapOf(views: readonly Binding[]): number[] {
    const isSampler = views[0].kind === 'sampler';
    const length = Math.max(MAX_ARRAY_ELEMENTS, ...views.map(({ register }) => Math.min(register + 1, 2 ** 20)));
    return this.array(heapKey(0, isSampler), length, isSampler ? SAMPLER_WORDS : IMAGE_WORDS, 0, (index) => {
      const view = this.viewOfHeap(views, index, heapKey(index, isSampler));
      return view && this.describe(heapKey(index, isSampler), view);
    });
  }

  /** The address of the descriptors. Those that the launch leaves out are null. */
  private array(
    firstKey: string,
    length: number,
    words: number,
    first: number,
    describe: (index: number) => number[] | undefined,
  ): number[] {
    const numbers = Object.keys(this.machine.launch.resources).map(numberInKey);
    const indices = [...new Set(numbers)].map((number) => number - first).filter((at) => at >= 0 && at < length);
    const runs = indices.map((index) => [index * words, describe(index) ?? []] as const);
    return addressWords(this.table(`the descriptors from ${firstKey} on`, length * words, runs));
  }

  /** An entry holds one descriptor, so the views that could lead to it must agree on its stride and its format. */
  private viewOfHeap(views: readonly Binding[], index: number, key: string): Binding | undefined {
    const given = this.machine.textures.argument(key);
    if (!given) return undefined;
    const named = views.filter(({ register, count }) => count === undefined && register === index);
    const open = views.filter(({ count, kind }) => count !== undefined && (kind === 'texture') === 'texture' in given);
    const fitting = open.filter(({ kind }) => (kind === 'typed' || kind === 'texture') === 'channels' in given);
    const candidates = [named, fitting, open].find((list) => list.length > 0) ?? [];
    const spellings = new Set(candidates.map(({ kind, stride, component }) => `${kind} ${stride} ${component}`));
    if (spellings.size > 1) {
      throw new Trap('unsupported', `the shader may view ${key} in ${spellings.size} ways, and a descriptor has one`);
    }
    return candidates.find((view) => view.counter) ?? candidates.find((view) => view.class === 'u') ?? candidates.at(0);
  }

  private describe(key: string, binding: Binding): number[] | undefined {
    const { textures, buffers, memory, layouts } = this.machine;
    const { kind, component, counter } = binding;
    if (kind === 'sampler') {
      const settings = textures.sampler(key);
      return settings && encodeSampler(new Sampler(settings), layouts, this.borders);
    }
    if (kind === 'texture') {
      const bound = textures.texture(key, binding.class === 'u');
      if (!bound) return undefined;
      const texture = openTexture((binding.class === 'u' && asLayers(bound, '2darray')) || bound, component);
      const words = encodeImage(texture, layouts);
      if (!words) throw noFormat(key, texture.format);
      return words;
    }
    const buffer = textures.buffer(key);
    if (!buffer || buffer.shape) return undefined;
    const format = kind === 'typed' ? formatOfBuffer(buffer, component) : ROW_FORMAT;
    const stride = kind === 'typed' || kind === 'tbuffer' ? entryBytes(format) : binding.stride;
    // The scalar unit loads constants in whole words.
    const bytes = binding.class === 'b' ? 4 * Math.ceil(buffer.region.size / 4) : buffer.region.size;
    const own = encodeBuffer(buffer.region, { stride, format, bytes }, layouts);
    return counter ? [...own, ...encodeBuffer(counterOf(buffers, memory, key).region, {}, layouts)] : own;
  }
}
