/**
 * What sets a Vulkan shader apart. Its code is that of any other shader, and its resources have registers like any
 * others. One list, which lasts through every pass, says which descriptor each range of registers stands for:
 *
 *     !vulkan.descriptors   !{register letter, register, space, key}
 */
import { InputError } from '../../support/diagnostics.ts';
import type { Func } from '../function.ts';
import { Fields, tupleOf } from '../metadata-fields.ts';
import type { Module } from '../module.ts';
import type { Type } from '../types.ts';
import type { DeclaredResource, Descriptor, ShaderInterface } from './interface.ts';
import { declareInterface } from './metadata.ts';

export const VULKAN_DESCRIPTORS = 'vulkan.descriptors';

/** The semantic of the inputs and outputs that have a location, which is their index. */
export const LOCATION = 'location';

/** The key of the three words that a driver supplies for `NumWorkgroups`. */
export const WORKGROUP_COUNT = 'workgroupCount';

/** The key of the picture's width and height, as floats, for the languages that count rows from the bottom. */
export const PICTURE_SIZE = 'pictureSize';

const LOWER_LEFT_ORIGIN = 'lower-left-origin';

/** The oldest model that has all of Vulkan's operations. */
const MODEL = { major: 6, minor: 8 };

export function isVulkanShader({ namedMetadata }: Module): boolean {
  return namedMetadata.has(VULKAN_DESCRIPTORS);
}

/** Notes a fragment shader from OpenGL. It is a row without registers, so that it lasts as long as the list. */
export function markRowsUpwards({ namedMetadata }: Module): void {
  namedMetadata.set(VULKAN_DESCRIPTORS, [
    ...(namedMetadata.get(VULKAN_DESCRIPTORS) ?? []),
    tupleOf([LOWER_LEFT_ORIGIN]),
  ]);
}

/** Whether its coordinates start at the bottom, so that made-up inputs and images should too. */
export function countsRowsUpwards({ namedMetadata }: Module): boolean {
  return (namedMetadata.get(VULKAN_DESCRIPTORS) ?? []).some(
    ({ operands: [first] }) => first?.kind === 'string' && first.text === LOWER_LEFT_ORIGIN,
  );
}

/** As a launch spells it: `binding1`, `binding1,set2` or `pushConstants`. */
export function descriptorKey(descriptor: Descriptor): string {
  if ('name' in descriptor) return descriptor.name;
  return `binding${descriptor.binding}${descriptor.set === 0 ? '' : `,set${descriptor.set}`}`;
}

/** The key of the descriptor whose registers start here. Undefined in a shader for Direct3D. */
export function descriptorKeyAt(module: Module, letter: string, register: number, space: number): string | undefined {
  return (module.namedMetadata.get(VULKAN_DESCRIPTORS) ?? [])
    .map((node) => new Fields(node, `!${VULKAN_DESCRIPTORS}`))
    .find((row) => row.text(0) === letter && row.number(1) === register && row.number(2) === space)
    ?.text(3);
}

/** In place of `declareInterface`. Each resource must have a `descriptor`, and gets its registers here. */
export function declareVulkanInterface(
  module: Module,
  shader: Omit<ShaderInterface, 'model'> & { readonly entry: Func },
): void {
  const ranges = assignRegisters(shader.resources);
  const resources = ranges.map(({ resource, register, space }) => ({ ...resource, register, space }));
  declareInterface(module, { ...shader, model: MODEL, hasNative16BitTypes: true, resources });
  module.namedMetadata.set(
    VULKAN_DESCRIPTORS,
    ranges.map(({ letter, register, space, descriptor }) =>
      tupleOf([letter, register, space, descriptorKey(descriptor)]),
    ),
  );
}

interface Range {
  readonly resource: DeclaredResource;
  readonly descriptor: Descriptor;
  readonly letter: string;
  readonly count: number;
  register: number;
  space: number;
}

const LAST_REGISTER = 2 ** 31 - 1;

/**
 * The set is the space and the binding is the register. An array takes one binding but many registers, and variables
 * may share a binding, so what would overlap gets a space to itself.
 */
function assignRegisters(resources: readonly DeclaredResource[]): Range[] {
  const ranges = resources.map(wantedRange);
  let freeSpace = ranges.reduce((last, { space }) => Math.max(last, space), 0) + 1;
  const placed: Range[] = [];
  for (const range of ranges.toSorted((a, b) => Number(a.count > 1) - Number(b.count > 1))) {
    if ('name' in range.descriptor || placed.some((other) => overlap(range, other)))
      Object.assign(range, { register: 0, space: freeSpace++ });
    placed.push(range);
  }
  return ranges;
}

function wantedRange(resource: DeclaredResource): Range {
  const { descriptor, name, variable } = resource;
  if (!descriptor) throw new InputError(`'${name}' has no binding`, variable.origin.span);
  const { binding, set } = 'name' in descriptor ? { binding: 0, set: 0 } : descriptor;
  if (Math.max(binding, set) >= LAST_REGISTER / 2)
    throw new InputError(`the binding or set of '${name}' is too large`, variable.origin.span);
  let [handle, count] = [variable.valueType, 1];
  for (; handle.kind === 'array'; handle = handle.element) count *= handle.length || Infinity;
  return { resource, descriptor, letter: registerLetter(handle), count, register: binding, space: set };
}

/** The first integer of a view's handle says whether it may be written. */
function registerLetter(handle: Type): string {
  if (handle.kind !== 'target' || handle.name === 'dx.CBuffer') return 'b';
  if (handle.name === 'dx.Sampler') return 's';
  return handle.integers[0] ? 'u' : 't';
}

function overlap(a: Range, b: Range): boolean {
  const isSameSpace = a.letter === b.letter && a.space === b.space;
  return isSameSpace && a.register < b.register + b.count && b.register < a.register + a.count;
}
