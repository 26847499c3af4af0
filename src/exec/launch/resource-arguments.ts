/**
 * What a driver does for a DXIL shader that has become a kernel. Each argument's name says what to bind to it, such as
 * `t0.raw` or `u1.space2.stride16.counter`. It takes a buffer descriptor or, for an array, the address of several.
 */
import { ROW_FORMAT, entryBytes, formatOfBuffer } from './buffer-formats.ts';
import { encodeFormat } from './descriptor-formats.ts';
import { elementsToBytes } from './elements.ts';
import type { ValueArgument } from './launch.ts';
import type { Memory } from './memory.ts';
import { bindingKey, counterOf, findResource, missingResource, noHeap } from './resources.ts';
import type { BoundBuffer } from './results.ts';
import { Trap } from './run-error.ts';

const RESOURCE_NAME =
  /^([btus])(\d+)(?:\.space(\d+))?\.(raw|stride\d+|typed(?:\.\w*\d+)?|tbuffer|texture|sampler)(\.counter)?(?:\.array(\d*))?$/;
const HEAP_NAME = /^(resource|sampler)\.heap$/;

const NULL_DESCRIPTOR: readonly number[] = [0, 0, 0, 0];
const MAX_STRIDE = 0x3fff;
/** An array without a size gets this many descriptors, and a longer one is cut to it. */
const MAX_ARRAY_ELEMENTS = 4096;

/** From gfx10 on, the descriptor chooses whether an index or an offset is checked against its size. */
const CHECKS_INDEX = 1 << 28;
const CHECKS_OFFSET = 3 << 28;
/** Must be set on gfx10. */
const RESOURCE_LEVEL = 1 << 24;

export interface ResourceContext {
  /** Gains the counters that the launch leaves out. */
  readonly buffers: Map<string, BoundBuffer>;
  readonly memory: Memory;
  /** The major number of the instruction set. */
  readonly generation: number;
}

export function namesResources(argumentNames: readonly string[]): boolean {
  return argumentNames.length > 0 && argumentNames.every((name) => RESOURCE_NAME.test(name) || HEAP_NAME.test(name));
}

/** For a name that `namesResources` accepts. */
export function resourceArgument(name: string, context: ResourceContext): ValueArgument {
  const match = RESOURCE_NAME.exec(name);
  if (!match) throw noHeap();
  const [, letter, first, space = '0', kind, hasCounter] = match;
  const length = match.at(6);
  const bindingAt = (index: number): string => bindingKey(letter, Number(first) + index, Number(space));
  if (kind === 'texture' || kind === 'sampler') {
    throw new Trap('unsupported', `${bindingAt(0)} is a ${kind}, and a launch has only buffers`);
  }
  const entry = (binding: string): readonly number[] => {
    const buffer = findResource(context.buffers, binding);
    if (!buffer && length === undefined) throw missingResource(binding);
    if (!buffer) return hasCounter ? [...NULL_DESCRIPTOR, ...NULL_DESCRIPTOR] : NULL_DESCRIPTOR;
    const counter = hasCounter ? counterOf(context.buffers, context.memory, binding) : undefined;
    const own = descriptorOf(binding, buffer, kind, context.generation);
    return counter ? [...own, ...descriptorOf(binding, counter, 'raw', context.generation)] : own;
  };
  if (length === undefined) return { type: 'u32', value: entry(bindingAt(0)) };
  const count = Math.min(Number(length) || Infinity, MAX_ARRAY_ELEMENTS);
  const bytes = elementsToBytes('u32', Array.from({ length: count }, (_, index) => entry(bindingAt(index))).flat());
  const table = context.memory.allocate(`the descriptors from ${bindingAt(0)} on`, bytes.length, { readOnly: true });
  table.writeBytes(0, bytes);
  return { type: 'u64', value: String(table.base) };
}

function descriptorOf(binding: string, buffer: BoundBuffer, kind: string, generation: number): number[] {
  const { base, size } = buffer.region;
  const isTyped = kind.startsWith('t');
  const format = kind.startsWith('typed') ? formatOfBuffer(buffer, kind.split('.').at(1)) : ROW_FORMAT;
  const formatBits = encodeFormat(format, generation);
  if (formatBits === undefined) {
    throw new Trap('unsupported', `${binding} has ${buffer.channels} channels of ${buffer.type}, which no format has`);
  }
  const stride = isTyped ? entryBytes(format) : Number(/\d+/.exec(kind)?.[0] ?? 0);
  if (stride > MAX_STRIDE) throw new Trap('unsupported', `a descriptor cannot hold the stride of ${binding}`);
  // The scalar unit loads constants in whole words.
  const bytes = binding.startsWith('b') ? 4 * Math.ceil(size / 4) : size;
  const check = generation < 10 ? 0 : stride === 0 ? CHECKS_OFFSET : CHECKS_INDEX;
  return [
    base % 2 ** 32,
    Math.floor(base / 2 ** 32) | (stride << 16),
    Math.floor(bytes / (stride || 1)),
    formatBits | check | (generation === 10 ? RESOURCE_LEVEL : 0),
  ];
}
