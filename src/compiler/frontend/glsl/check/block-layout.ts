// Where the members of a block lie, by GLSL's rules.

import { alignTo } from '../../../ir/data-layout.ts';
import { isNumeric, storedBytes } from '../../tree/types.ts';
import type { BlockKind, BlockLayout, Field, ResourceType, ShaderType } from '../../tree/types.ts';
import { lengthOf, vector } from './types.ts';

export type Packing = 'std140' | 'std430' | 'scalar';

export interface BlockMember {
  readonly field: Field;
  readonly isRowMajor?: boolean;
  readonly offset?: number;
  readonly align?: number;
}

const ROW_BYTES = 16;
const LEAF = { members: [], stride: 0 } as const;

function aggregateAlignment(alignment: number, packing: Packing): number {
  return packing === 'std140' ? Math.max(alignment, ROW_BYTES) : alignment;
}

function repeated(element: BlockLayout, length: number, packing: Packing): BlockLayout {
  const alignment = aggregateAlignment(element.alignment, packing);
  const stride = alignTo(element.size, alignment);
  const count = Number.isFinite(length) ? length : 0;
  const size = packing === 'scalar' && count > 0 ? stride * (count - 1) + element.size : stride * count;
  return { members: [], element, stride, alignment, size };
}

function layoutOf(type: ShaderType, packing: Packing, isRowMajor: boolean): BlockLayout {
  if (type.kind === 'array') return repeated(layoutOf(type.element, packing, isRowMajor), type.length, packing);
  if (type.kind === 'struct')
    return layoutOfMembers(
      type.fields.map((field) => ({ field, isRowMajor })),
      packing,
    );
  if (type.kind === 'matrix') {
    // The tree's rows are GLSL's columns.
    const [count, length] = isRowMajor ? [type.columns, type.rows] : [type.rows, type.columns];
    return {
      ...repeated(layoutOf(vector(type.scalar, length), packing, false), count, packing),
      isByRows: !isRowMajor,
    };
  }
  if (!isNumeric(type)) return { ...LEAF, size: 0, alignment: 1 };
  const [bytes, length] = [storedBytes(type.scalar), lengthOf(type) || 1];
  return {
    ...LEAF,
    size: bytes * length,
    alignment: packing === 'scalar' ? bytes : bytes * (length === 3 ? 4 : length),
  };
}

export function layoutOfMembers(members: readonly BlockMember[], packing: Packing): BlockLayout {
  let end = 0;
  const placed = members.map(({ field, isRowMajor = false, offset: stated, align = 1 }) => {
    const layout = layoutOf(field.type, packing, isRowMajor);
    const offset = stated === undefined ? alignTo(end, Math.max(align, layout.alignment)) : alignTo(stated, align);
    end = offset + layout.size;
    return { offset, layout };
  });
  const alignment = aggregateAlignment(
    placed.reduce((most, { layout }) => Math.max(most, layout.alignment), 1),
    packing,
  );
  const last = placed.reduce((most, { offset, layout }) => Math.max(most, offset + layout.size), 0);
  return { members: placed, stride: 0, alignment, size: packing === 'scalar' ? last : alignTo(last, alignment) };
}

export function blockType(
  kind: BlockKind,
  name: string,
  members: readonly BlockMember[],
  packing: Packing,
): ResourceType {
  return {
    kind: 'resource',
    shape: kind === 'uniform' ? 'CBuffer' : 'RawBuffer',
    element: { kind: 'struct', name, fields: members.map(({ field }) => field) },
    isWritable: kind === 'storage',
    block: { kind, layout: layoutOfMembers(members, packing) },
  };
}
