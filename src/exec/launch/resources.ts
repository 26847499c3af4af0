/** A launch's resources, by their bindings. */
import type { Memory } from './memory.ts';
import type { BoundBuffer } from './results.ts';
import { Trap } from './run-error.ts';

/** As a launch spells it: `t0`, or `u1,space2`. */
export function bindingKey(letter: string, register: number, space: number): string {
  return `${letter}${register}${space === 0 ? '' : `,space${space}`}`;
}

/** An entry of `ResourceDescriptorHeap` or of `SamplerDescriptorHeap`. */
export function heapKey(index: number, isSampler: boolean): string {
  return `${isSampler ? 'samplerHeap' : 'heap'}${index}`;
}

/** Direct3D's registers, its heaps, and Vulkan's bindings, where an array's elements are `binding1[2]`. */
export const BINDING_KEY = /^([btus]\d+(,space\d+)?|(heap|samplerHeap)\d+|binding\d+(\[\d+\])?(,set\d+)?)(\.counter)?$/;

/** Space 0 and set 0 may be spelled out. */
export function spellingsOf(binding: string): string[] {
  return [binding, binding.replace(/^[^,.]+/, binding.startsWith('binding') ? '$&,set0' : '$&,space0')];
}

export function counterKey(binding: string): string {
  return `${binding}.counter`;
}

export function findResource(buffers: ReadonlyMap<string, BoundBuffer>, binding: string): BoundBuffer | undefined {
  const [short, long] = spellingsOf(binding);
  return buffers.get(short) ?? buffers.get(long);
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
