/** What lies where in a constant buffer or in the element of another resource. */
import { alignTo, type DataLayout } from '../../../compiler/ir/data-layout.ts';
import { Fields } from '../../../compiler/ir/metadata-fields.ts';
import type { Module } from '../../../compiler/ir/module.ts';
import type { BufferField, ScalarKind } from '../../../compiler/ir/shader/interface.ts';
import { declaredInterface, declaredResources } from '../../../compiler/ir/shader/metadata.ts';
import { I32, memberCount, memberType, scalarCount, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { withoutLayouts } from '../../../compiler/targets/dxil/lower/resources/resource-metadata.ts';
import { CBUFFER_ROW_BYTES, type Resource } from '../../../compiler/targets/dxil/shader.ts';
import { elementSize, type ElementType } from '../../launch/elements.ts';
import { elementTypeFor } from '../element-types.ts';

/** A scalar, a vector or a matrix. */
export interface ResourceField {
  /** As in the source, such as `lights[2].colour`. Empty if the module has kept no name. */
  readonly name: string;
  readonly scalar: ScalarKind;
  /** How each component is stored. */
  readonly type: ElementType;
  /** A vector has one row. */
  readonly rows: number;
  readonly columns: number;
  /** Of each component in bytes, row after row. */
  readonly offsets: readonly number[];
  /** What the source says that it starts as. */
  readonly initial?: readonly number[];
}

export const MAX_BUFFER_BYTES = 65536;

export function holdsConstants({ shape }: Pick<Resource, 'shape'>): boolean {
  return shape === 'CBuffer' || shape === 'TBuffer';
}

/** In the order of their offsets, with one for each element of an array. One without a size has `openLength`. */
export function resourceFields(resource: Resource, module: Module, openLength = 1): ResourceField[] {
  const declared = declaredResources(module).find(({ name }) => name === resource.name)?.fields ?? [];
  if (declared.length === 0) return fieldsOfType(declaredElement(resource), module, holdsConstants(resource));
  return declared.flatMap((field) => elementsOf(field, module, openLength)).sort((a, b) => a.offsets[0] - b.offsets[0]);
}

function elementsOf(field: BufferField, module: Module, openLength: number): ResourceField[] {
  const { scalar, rows, columns, orientation, dimensions = [] } = field;
  const isWidened = scalar.endsWith('16') && !declaredInterface(module)?.hasNative16BitTypes;
  const type = scalar === 'bool' ? 'u32' : isWidened ? (`${scalar[0]}32` as ElementType) : scalar;
  const strides = [
    field.matrixStride ??
      CBUFFER_ROW_BYTES *
        Math.ceil((elementSize(type) * (orientation === 'column_major' ? rows : columns)) / CBUFFER_ROW_BYTES),
    elementSize(type),
  ];
  const [down, across] = orientation === 'column_major' ? strides.toReversed() : strides;
  const elements = dimensions.reduce(
    (outer, { length, stride }) =>
      outer.flatMap(({ name, offset }) => {
        const fitting = Math.min(
          length || openLength,
          Math.ceil((MAX_BUFFER_BYTES - offset) / (stride || MAX_BUFFER_BYTES)),
        );
        return Array.from({ length: fitting }, (_, at) => ({
          name: name.replace('[]', `[${at}]`),
          offset: offset + at * stride,
        }));
      }),
    [{ name: field.name, offset: field.offset }],
  );
  return elements.map(({ name, offset }, at) => ({
    name,
    initial: field.initial?.slice(at * rows * columns, (at + 1) * rows * columns),
    scalar,
    type,
    rows,
    columns,
    offsets: gridOf(offset, rows, down, columns, across),
  }));
}

function gridOf(start: number, rows: number, down: number, columns: number, across: number): number[] {
  return Array.from(
    { length: rows * columns },
    (_, at) => start + Math.floor(at / columns) * down + (at % columns) * across,
  );
}

/** The resource's HLSL type is a struct of what it holds. */
function declaredElement({ symbol, element }: Resource): Type {
  if (element) return withoutLayouts(element);
  const pointee = symbol?.type.kind === 'pointer' ? symbol.type.pointee : undefined;
  let type = symbol?.kind === 'variable' ? symbol.valueType : pointee;
  while (type?.kind === 'array') type = type.element;
  return type ?? I32;
}

/** The keys of a member's annotation. */
const [OFFSET_KEY, NAME_KEY] = [3, 6];

/** DXC's reflection data, which lists each struct with its size and then its members. */
function annotatedMembers({ namedMetadata }: Module): Map<Type, Fields[]> {
  const annotations = new Map<Type, Fields[]>();
  for (const node of namedMetadata.get('dx.typeAnnotations') ?? []) {
    const list = new Fields(node, '!dx.typeAnnotations');
    for (let at = 1; at + 1 < list.length; at += 2) {
      const type = list.value(at)?.type;
      if (type?.kind === 'struct')
        annotations.set(
          type,
          list
            .tuple(at + 1)
            .tuples()
            .slice(1),
        );
    }
  }
  return annotations;
}

interface Pending {
  readonly type: Type;
  readonly name: string;
  readonly startsRow: boolean;
  /** Where reflection data says that it lies. */
  readonly offset?: number;
}

/** With `inRows`, by the rules of constant buffers: aggregates start a row of 16 bytes, and no vector straddles one. */
function fieldsOfType(element: Type, module: Module, inRows: boolean): ResourceField[] {
  const [{ layout }, annotations] = [module, annotatedMembers(module)];
  const fields: ResourceField[] = [];
  const pending: Pending[] = [{ type: element, name: '', startsRow: false }];
  let end = 0;
  for (let next = pending.pop(); next && end < MAX_BUFFER_BYTES; next = pending.pop()) {
    const { type, name } = next;
    const straddles = type.kind === 'vector' && (end % CBUFFER_ROW_BYTES) + layout.storeSize(type) > CBUFFER_ROW_BYTES;
    if (inRows && (next.startsRow || straddles || type.kind === 'struct' || type.kind === 'array'))
      end = alignTo(end, CBUFFER_ROW_BYTES);
    end = next.offset ?? end;
    const [rows, row] = isMatrix(type) ? [memberCount(type), memberType(type, 0) ?? type] : [1, type];
    if (scalarOf(row).kind === 'int' || scalarOf(row).kind === 'float') {
      const [scalar, columns] = [storedType(scalarOf(row), layout), scalarCount(row)];
      const size = elementSize(scalar);
      const offsets = gridOf(
        alignTo(end, size),
        rows,
        alignTo(columns * size, inRows ? CBUFFER_ROW_BYTES : 1),
        columns,
        size,
      );
      fields.push({
        name,
        scalar: scalar.endsWith('8') ? 'bool' : (scalar as ScalarKind),
        type: scalar,
        rows,
        columns,
        offsets,
      });
      end = offsets[offsets.length - 1] + size;
      continue;
    }
    for (let index = Math.min(memberCount(type), MAX_BUFFER_BYTES) - 1; index >= 0; index--) {
      const annotation = annotations.get(type)?.at(index);
      const offset = inRows ? annotation?.numberFor(OFFSET_KEY) : undefined;
      pending.push({
        type: memberType(type, index) ?? I32,
        name: memberName(next, index, annotation),
        startsRow: type.kind === 'array',
        offset: offset === undefined ? undefined : end + offset,
      });
    }
  }
  return fields.sort((a, b) => a.offsets[0] - b.offsets[0]);
}

function memberName({ type, name }: Pending, index: number, annotation: Fields | undefined): string {
  if (type.kind === 'array') return name && `${name}[${index}]`;
  const at = annotation?.indexFor(NAME_KEY) ?? -1;
  if (!annotation || at < 0) return memberCount(type) === 1 ? name : '';
  return name ? `${name}.${annotation.text(at)}` : annotation.text(at);
}

/** DXC lays a matrix out as an array of vectors, and the type says no more. */
function isMatrix(type: Type): boolean {
  if (type.kind !== 'array' || scalarOf(type.element).kind !== 'float') return false;
  return [type.length, scalarCount(type.element)].every((extent) => extent === 3 || extent === 4);
}

/** A minimum-precision float is stored as a full one. */
function storedType(type: Type, layout: DataLayout): ElementType {
  return type.kind === 'float' && layout.allocSize(type) === 4 ? 'f32' : elementTypeFor(type, layout);
}
