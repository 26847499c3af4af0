/** Makes up the buffers that a shader declares. */
import { alignTo } from '../../../compiler/ir/data-layout.ts';
import { I32, memberCount, memberType, type Type } from '../../../compiler/ir/types.ts';
import type { DataLayout } from '../../../compiler/ir/data-layout.ts';
import type { Resource, Shader } from '../../../compiler/targets/dxil/shader.ts';
import { bitsToElement, elementSize, elementToBits, type Element, type ElementType } from '../../launch/elements.ts';
import type { BufferArgument } from '../../launch/launch.ts';
import { Region } from '../../launch/memory.ts';
import { elementTypeFor } from '../element-types.ts';
import { bindingName, isBuffer } from './views.ts';

/** A small number of the type. Those in constant buffers tend to be counts and sizes. */
export type ElementSource = (type: ElementType, isConstant: boolean) => Element;

/** A scalar within a resource's element. */
interface Field {
  readonly type: ElementType;
  readonly offset: number;
}

const MAX_ARRAY_ELEMENTS = 8;
const MAX_BUFFER_BYTES = 65536;
const ROW_BYTES = 16;

/** Buffers other than constant ones get `length` elements. */
export function seededResources(
  shader: Shader,
  layout: DataLayout,
  length: number,
  source: ElementSource,
): Record<string, BufferArgument> {
  const entries = shader.resources
    .filter(isBuffer)
    .flatMap((resource) =>
      Array.from({ length: Math.min(resource.count, MAX_ARRAY_ELEMENTS) }, (_, index): [string, BufferArgument] => [
        bindingName(resource, resource.lowerBound + index),
        makeBuffer(resource, layout, length, source),
      ]),
    );
  return Object.fromEntries(entries);
}

function makeBuffer(resource: Resource, layout: DataLayout, length: number, source: ElementSource): BufferArgument {
  const { shape, bytes } = resource;
  const isConstant = shape === 'CBuffer' || shape === 'TBuffer';
  const fields = fieldsOf(declaredElement(resource), layout, isConstant);
  const extent = Math.max(4, ...fields.slice(-1).map(({ type, offset }) => offset + elementSize(type)));
  const stride = Math.min(MAX_BUFFER_BYTES, bytes || extent);
  const count = isConstant ? 1 : Math.min(length, Math.floor(MAX_BUFFER_BYTES / stride));
  const region = new Region(resource.name, 0, alignTo(count * stride, 8), { zeroed: true });
  for (let index = 0; index < count; index++) {
    for (const { type, offset } of fields.filter((field) => field.offset + elementSize(field.type) <= stride)) {
      region.writeBits(index * stride + offset, elementSize(type), elementToBits(type, source(type, isConstant)));
    }
  }
  // A launch gives a buffer one type, so mixed fields show as words.
  const type = fields.length > 0 && fields.every((field) => field.type === fields[0].type) ? fields[0].type : 'u32';
  const size = elementSize(type);
  const buffer = Array.from({ length: Math.ceil((count * stride) / size) }, (_, index) =>
    bitsToElement(type, region.readBits(index * size, size)),
  );
  return { type, buffer, channels: shape === 'TypedBuffer' ? Math.min(4, fields.length) || 1 : undefined };
}

/** The resource's HLSL type is a struct of what it holds. */
function declaredElement({ symbol }: Resource): Type {
  let type = symbol?.type.kind === 'pointer' ? symbol.type.pointee : undefined;
  while (type?.kind === 'array') type = type.element;
  return type ?? I32;
}

/** With `inRows`, by the rules of constant buffers: aggregates start a row of 16 bytes, and no vector straddles one. */
function fieldsOf(element: Type, layout: DataLayout, inRows: boolean): Field[] {
  const fields: Field[] = [];
  const pending = [{ type: element, startsRow: false }];
  let offset = 0;
  for (let next = pending.pop(); next && offset < MAX_BUFFER_BYTES; next = pending.pop()) {
    const { type } = next;
    const straddles = type.kind === 'vector' && (offset % ROW_BYTES) + layout.storeSize(type) > ROW_BYTES;
    if (inRows && (next.startsRow || straddles || type.kind === 'struct')) offset = alignTo(offset, ROW_BYTES);
    if (type.kind === 'int' || type.kind === 'float') {
      const scalar = scalarElementType(type, layout);
      offset = alignTo(offset, elementSize(scalar));
      fields.push({ type: scalar, offset });
      offset += elementSize(scalar);
    }
    for (let index = Math.min(memberCount(type), MAX_BUFFER_BYTES) - 1; index >= 0; index--) {
      pending.push({ type: memberType(type, index) ?? I32, startsRow: type.kind === 'array' });
    }
  }
  return fields;
}

/** A minimum-precision float is stored as a full one. */
function scalarElementType(type: Type, layout: DataLayout): ElementType {
  return type.kind === 'float' && layout.allocSize(type) === 4 ? 'f32' : elementTypeFor(type, layout);
}
