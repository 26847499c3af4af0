/** A launch's resources, by their bindings. */
import type { Memory } from './memory.ts';
import type { BoundBuffer } from './results.ts';
import { Trap } from './run-error.ts';

/** As a launch spells it: `t0`, or `u1,space2`. */
export function bindingKey(letter: string, register: number, space: number): string {
  return `${letter}${register}${space === 0 ? '' : `,space${space}`}`;
}

/** Of an element of an array of Vulkan's descriptors: `binding1[2],set3`. The first goes by the array's own key. */
export function elementKey(descriptor: string, index: number): string {
  return index === 0 ? descriptor : descriptor.replace(/^[^,]+/, `$&[${index}]`);
}

/** The number in a key that tells the elements of an array apart: its register, its entry in a heap, or its index. */
export function numberInKey(key: string): number {
  return Number(key.startsWith('binding') ? (/\[(\d+)/.exec(key)?.[1] ?? 0) : /\d+/.exec(key)?.[0]);
}

/** An entry of `ResourceDescriptorHeap` or of `SamplerDescriptorHeap`. */
export function heapKey(index: number, isSampler: boolean): string {
  return `${isSampler ? 'samplerHeap' : 'heap'}${index}`;
}

/** Direct3D's registers, its heaps, and Vulkan's bindings, where an array's elements are `binding1[2]`. */
export const BINDING_KEY =
  /^([btus]\d+(,space\d+)?|(heap|samplerHeap)\d+|binding\d+(\[\d+\])?(,set\d+)?|pushConstants|uniforms)(\.counter)?$/;

/** Space 0, set 0 and element 0 may be spelled out. */
export function spellingsOf(binding: string): string[] {
  if (!binding.startsWith('binding')) return [binding, binding.replace(/^[^,.]+/, '$&,space0')];
  return [binding, binding.replace(/^\w+(?=,|$)/, '$&[0]')].flatMap((key) => [key, `${key},set0`]);
}

export function counterKey(binding: string): string {
  return `${binding}.counter`;
}

export function findResource(buffers: ReadonlyMap<string, BoundBuffer>, binding: string): BoundBuffer | undefined {
  return buffers.get(spellingsOf(binding).find((key) => buffers.has(key)) ?? binding);
}

export function missingResource(binding: string): Trap {
  return new Trap('unsupported', `the launch's "resources" have nothing for ${binding}`);
}

/** A counter that the launch leaves out starts at zero, and joins the results. */
export function counterOf(buffers: Map<string, BoundBuffer>, memory: Memory, binding: string): BoundBuffer {
  const key = counterKey(binding);
  let counter = findResource(buffers, key);
  if (!counter) {
    counter = { type: 'u32', region: memory.allocate(key, 4, { zeroed: true, tracksWriters: true }) };
    buffers.set(key, counter);
  }
  return counter;
}
