/** Makes up the buffers and the inputs that a shader declares. */
import { alignTo, type DataLayout } from '../../../compiler/ir/data-layout.ts';
import { I32, memberCount, memberType, type Type } from '../../../compiler/ir/types.ts';
import type { Resource, Shader } from '../../../compiler/targets/dxil/shader.ts';
import { bitsToElement, elementSize, elementToBits, type Element, type ElementType } from '../../launch/elements.ts';
import type { BufferArgument } from '../../launch/launch.ts';
import { Region } from '../../launch/memory.ts';
import { counterKey } from '../../launch/resources.ts';
import { elementTypeFor } from '../element-types.ts';
import { semanticsOf, signatureType } from './signatures.ts';
import { bindingName, isBuffer } from './views.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import type { BufferField } from '../../../compiler/ir/shader/interface.ts';
import { declaredResources } from '../../../compiler/ir/shader/metadata.ts';
import { withoutLayouts } from '../../../compiler/targets/dxil/lower/resources/resource-metadata.ts';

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
/** Nothing says how much of a byte-address buffer each thread takes. */
const RAW_BYTES_PER_ELEMENT = 16;

/** Buffers other than constant ones get `length` elements. */
export function seededResources(
  shader: Shader,
  module: Module,
  length: number,
  source: ElementSource,
): Record<string, BufferArgument> {
  const buffers: Record<string, BufferArgument> = {};
  for (const resource of shader.resources.filter(isBuffer)) {
    const fields = fieldsIn(resource, module);
    for (let index = 0; index < Math.min(resource.count, MAX_ARRAY_ELEMENTS); index++) {
      const binding = bindingName(resource, resource.lowerBound + index);
      buffers[binding] = makeBuffer(resource, fields, length, source);
      if (resource.hasCounter) buffers[counterKey(binding)] = { type: 'u32', buffer: [0] };
    }
  }
  return buffers;
}

export function seededInputs(shader: Shader, lanes: number, source: ElementSource): Record<string, BufferArgument> {
  const entries = shader.inputs.flatMap((element) => {
    const { semantic, componentType, columns } = element;
    const type = signatureType(element);
    const component = (lane: number, column: number): Element => {
      if (semantic === 'Position' && shader.stage === 'pixel') return pixelCentre(lane)[column] ?? 0;
      if (semantic === 'VertexID') return lane;
      return semantic === 'IsFrontFace' || componentType === 'i1' ? (lane >> 2) & 1 : source(type, false);
    };
    return semanticsOf(element).map((name): [string, BufferArgument] => [
      name,
      {
        type,
        buffer: Array.from({ length: lanes * columns }, (_, at) => component(Math.floor(at / columns), at % columns)),
      },
    ]);
  });
  return Object.fromEntries(entries);
}

/** Quads lie four to a row. */
function pixelCentre(lane: number): number[] {
  const [x, y] = [2 * ((lane >> 2) & 3) + (lane & 1), 2 * (lane >> 4) + ((lane >> 1) & 1)];
  return [x + 0.5, y + 0.5, 0.5, 1];
}

function holdsConstants({ shape }: Resource): boolean {
  return shape === 'CBuffer' || shape === 'TBuffer';
}

/** In the order of their offsets. */
function fieldsIn(resource: Resource, module: Module): Field[] {
  if (resource.shape === 'RawBuffer') return wordsOf(RAW_BYTES_PER_ELEMENT);
  const declared = declaredResources(module).find(({ name }) => name === resource.name)?.fields ?? [];
  if (declared.length > 0) return declared.flatMap(scalarsOf).sort((a, b) => a.offset - b.offset);
  return fieldsOf(declaredElement(resource), module.layout, holdsConstants(resource));
}

function scalarsOf({ scalar, offset, rows, columns, orientation, dimensions = [] }: BufferField): Field[] {
  const type = scalar === 'bool' ? 'u32' : scalar;
  const [vectors, lanes] = orientation === 'column_major' ? [columns, rows] : [rows, columns];
  const steps = [...dimensions, { length: vectors, stride: ROW_BYTES }, { length: lanes, stride: elementSize(type) }];
  const offsets = steps.reduce(
    (starts, { length, stride }) =>
      starts.flatMap((start) => {
        const fitting = Math.min(length, Math.ceil((MAX_BUFFER_BYTES - start) / (stride || MAX_BUFFER_BYTES)));
        return Array.from({ length: fitting }, (_, at) => start + at * stride);
      }),
    [offset],
  );
  return offsets.map((each) => ({ type, offset: each }));
}

function makeBuffer(
  resource: Resource,
  fields: readonly Field[],
  length: number,
  source: ElementSource,
): BufferArgument {
  const { shape, bytes } = resource;
  const isConstant = holdsConstants(resource);
  const extent = Math.max(4, ...fields.slice(-1).map(({ type, offset }) => offset + elementSize(type)));
  const stride = Math.min(MAX_BUFFER_BYTES, alignTo(bytes || extent, shape === 'TBuffer' ? ROW_BYTES : 1));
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

function wordsOf(bytes: number): Field[] {
  return Array.from({ length: bytes / 4 }, (_, at) => ({ type: 'u32', offset: 4 * at }));
}

/** The resource's HLSL type is a struct of what it holds. */
function declaredElement({ symbol, element }: Resource): Type {
  if (element) return withoutLayouts(element);
  const pointee = symbol?.type.kind === 'pointer' ? symbol.type.pointee : undefined;
  let type = symbol?.kind === 'variable' ? symbol.valueType : pointee;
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
