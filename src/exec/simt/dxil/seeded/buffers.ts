/** Makes up the buffers that a shader declares. */
import { alignTo } from '../../../../compiler/ir/data-layout.ts';
import type { Module } from '../../../../compiler/ir/module.ts';
import { declaredResources } from '../../../../compiler/ir/shader/metadata.ts';
import { CBUFFER_ROW_BYTES, type Resource } from '../../../../compiler/targets/dxil/shader.ts';
import { bitsToElement, elementSize, elementToBits, type Element, type ElementType } from '../../../launch/elements.ts';
import type { BufferArgument } from '../../../launch/launch.ts';
import { Region } from '../../../launch/memory.ts';
import { makeElement } from '../../seeded-elements.ts';
import { MAX_BUFFER_BYTES, holdsConstants, resourceFields, type ResourceField } from '../resource-fields.ts';
import { guessedConstant } from './constants.ts';
import type { SeedPlan } from './plan.ts';

/** Nothing says how much of a byte-address buffer each thread takes. */
const RAW_BYTES_PER_ELEMENT = 16;

/** Where only a size is known. Small integers are harmless as floats, but floats would be huge as integers. */
function wordsOf(bytes: number, type: 'u32' | 'f32'): ResourceField[] {
  const scalar = { name: '', scalar: type, type, rows: 1, columns: 1 };
  return Array.from({ length: Math.min(bytes, MAX_BUFFER_BYTES) / 4 }, (_, at) => ({ ...scalar, offsets: [4 * at] }));
}

/** A Vulkan storage block says what lies where, to the end of its last array. */
function isBlock({ shape, name }: Resource, module: Module): boolean {
  return shape === 'RawBuffer' && declaredResources(module).some((each) => each.name === name && each.fields?.length);
}

function fieldsIn(resource: Resource, { module, length }: SeedPlan): ResourceField[] {
  const { shape, symbol, element, bytes, componentType } = resource;
  if (shape === 'RawBuffer')
    return isBlock(resource, module) ? resourceFields(resource, module, length) : wordsOf(RAW_BYTES_PER_ELEMENT, 'u32');
  if (symbol || element) return resourceFields(resource, module);
  return wordsOf(bytes || CBUFFER_ROW_BYTES, componentType?.includes('f') ? 'f32' : 'u32');
}

export function seededBuffer(resource: Resource, plan: SeedPlan): BufferArgument {
  const [{ shape, bytes }, { scale, random, picture }] = [resource, plan];
  const fields = fieldsIn(resource, plan);
  const isConstant = holdsConstants(resource);
  const extent = Math.max(4, ...fields.slice(-1).map(({ type, offsets }) => Math.max(...offsets) + elementSize(type)));
  const stride = Math.min(MAX_BUFFER_BYTES, alignTo(bytes || extent, shape === 'TBuffer' ? CBUFFER_ROW_BYTES : 1));
  const count =
    isConstant || isBlock(resource, plan.module) ? 1 : Math.min(plan.length, Math.floor(MAX_BUFFER_BYTES / stride));
  const [low, high] = isConstant ? scale.scalars : [1, scale.largestElement];
  const region = new Region(resource.name, 0, alignTo(count * stride, 8), { zeroed: true });
  for (let index = 0; index < count; index++) {
    fields.forEach((field, variant) => {
      const { type, offsets } = field;
      const isGuessed = isConstant || (picture && type.startsWith('f'));
      const guessed = field.initial ?? (isGuessed ? guessedConstant(field, plan, index + variant) : undefined);
      offsets.forEach((offset, at) => {
        if (offset + elementSize(type) > stride) return;
        const element = guessed?.[at] ?? makeElement(type, low, high, random);
        region.writeBits(index * stride + offset, elementSize(type), elementToBits(type, element));
      });
    });
  }
  // A launch gives a buffer one type, so mixed fields show as words.
  const type = fields.length > 0 && fields.every((field) => field.type === fields[0].type) ? fields[0].type : 'u32';
  const size = elementSize(type);
  const buffer = Array.from({ length: Math.ceil((count * stride) / size) }, (_, index) =>
    shortened(type, bitsToElement(type, region.readBits(index * size, size))),
  );
  const channels = fields.reduce((sum, { offsets }) => sum + offsets.length, 0);
  return { type, buffer, channels: shape === 'TypedBuffer' ? Math.min(4, channels) || 1 : undefined };
}

/** 0.1 rather than 0.10000000149011612, which is the same float. */
function shortened(type: ElementType, element: Element): Element {
  if (type !== 'f32' || typeof element !== 'number') return element;
  const short = Number(element.toPrecision(7));
  return Math.fround(short) === element ? short : element;
}
