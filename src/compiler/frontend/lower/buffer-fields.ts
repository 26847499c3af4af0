// The members of a constant buffer by name, for the shader's interface.

import type { BufferField, ScalarKind } from '../../ir/shader/interface.ts';
import { slotsOf, strideOf, structLayout } from '../tree/layout.ts';
import { componentCount, isMinimumPrecision, isNumeric, type Scalar, type ShaderType } from '../tree/types.ts';

const INTERFACE_SCALARS = { minI16: 'i16', minU16: 'u16', minF16: 'f16' } as const;

/** Minimum precision is a property of the whole interface. */
export function scalarKind(scalar: Scalar): ScalarKind {
  return isMinimumPrecision(scalar) ? INTERFACE_SCALARS[scalar] : scalar;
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
