// The members of a constant buffer by name, for the shader's interface.

import type { BufferField, ScalarKind } from '../../ir/shader/interface.ts';
import type { Variable } from '../tree/program.ts';
import { slotsOf, strideOf, structLayout } from '../tree/layout.ts';
import {
  componentCount,
  isMinimumPrecision,
  isNumeric,
  storedBytes,
  type BlockLayout,
  type Scalar,
  type ShaderType,
} from '../tree/types.ts';
import { inLaneOrder } from './lanes.ts';

const INTERFACE_SCALARS = { i8: 'i16', u8: 'u16', minI16: 'i16', minU16: 'u16', minF16: 'f16' } as const;

/** Minimum precision is a property of the whole interface. */
export function scalarKind(scalar: Scalar): ScalarKind {
  return isMinimumPrecision(scalar) || scalar === 'i8' || scalar === 'u8' ? INTERFACE_SCALARS[scalar] : scalar;
}

type Position = Pick<BufferField, 'name' | 'offset'> & Required<Pick<BufferField, 'dimensions'>>;

/** `offsets` are those of the outermost members, if they were chosen. */
export function bufferFields(contents: ShaderType, offsets?: readonly number[]): BufferField[] {
  return fieldsAt(contents, { name: '', offset: 0, dimensions: [] }, offsets);
}

function fieldsAt(type: ShaderType, at: Position, chosen?: readonly number[]): BufferField[] {
  if (isNumeric(type)) {
    const scalar = scalarKind(type.scalar);
    if (type.kind !== 'matrix') return [{ ...at, scalar, rows: 1, columns: componentCount(type) }];
    return [
      {
        ...at,
        scalar,
        rows: type.rows,
        columns: type.columns,
        orientation: type.isRowMajor ? 'row_major' : 'column_major',
      },
    ];
  }
  if (type.kind === 'array') {
    const dimensions = [...at.dimensions, { length: type.length, stride: strideOf(type.element, 'rows') }];
    return fieldsAt(type.element, { ...at, name: `${at.name}[]`, dimensions });
  }
  if (type.kind !== 'struct') return [];
  const offsets = chosen ?? structLayout(type, 'rows').offsets;
  return slotsOf(type).slots.flatMap((slot, index) =>
    fieldsAt(slot.type, {
      ...at,
      name: at.name ? `${at.name}.${slot.name}` : slot.name,
      offset: at.offset + offsets[index],
    }),
  );
}

/**
 * Of a GLSL block, whose matrices the tree holds transposed. An array without a size has the length 0. Bytes are left
 * out.
 */
export function blockFields(
  type: ShaderType,
  layout: BlockLayout,
  at: Position = { name: '', offset: 0, dimensions: [] },
): BufferField[] {
  const { element, stride, members, isByRows } = layout;
  if (type.kind === 'matrix') {
    const orientation = isByRows ? 'column_major' : 'row_major';
    return [
      {
        ...at,
        scalar: scalarKind(type.scalar),
        rows: type.columns,
        columns: type.rows,
        orientation,
        matrixStride: stride,
      },
    ];
  }
  if (isNumeric(type)) return storedBytes(type.scalar) > 1 ? fieldsAt(type, at) : [];
  if (type.kind === 'array' && element) {
    const dimensions = [...at.dimensions, { length: Number.isFinite(type.length) ? type.length : 0, stride }];
    return blockFields(type.element, element, { ...at, name: `${at.name}[]`, dimensions });
  }
  return (type.kind === 'struct' ? type.fields : []).flatMap((field, index) => {
    const name = at.name ? `${at.name}.${field.name}` : field.name;
    return blockFields(field.type, members[index].layout, { ...at, name, offset: at.offset + members[index].offset });
  });
}

/** Shares out the values that the members of a GLSL block start with. */
export function withInitialValues(fields: readonly BufferField[], members: readonly Variable[]): BufferField[] {
  const byName = new Map<string, number[]>();
  const take = (name: string, type: ShaderType, values: number[]): void => {
    if (isNumeric(type))
      byName.set(name, [...(byName.get(name) ?? []), ...inLaneOrder(type, values.splice(0, componentCount(type)))]);
    else if (type.kind === 'struct') for (const field of type.fields) take(`${name}.${field.name}`, field.type, values);
    else if (type.kind === 'array') for (let at = 0; at < type.length; at++) take(`${name}[]`, type.element, values);
  };
  for (const { name, type, initialValues } of members) if (initialValues) take(name, type, [...initialValues]);
  return fields.map((field) => ({ ...field, initial: byName.get(field.name) }));
}
