// Where the members of a type lie in a buffer, by Direct3D's rules.

import { alignTo } from '../../ir/data-layout.ts';
import type { Variable } from './program.ts';
import { componentCount, isMinimumPrecision, isNumeric, storedBytes } from './types.ts';
import type { MatrixType, ShaderType, StructType } from './types.ts';

/** `packed` is for raw and structured buffers. `rows` is for constant buffers, which are read 16 bytes at a time. */
export type Packing = 'packed' | 'rows';

export const ROW_BYTES = 16;

/** The memory of one field, or of neighbouring bit-fields. */
export interface Slot {
  readonly type: ShaderType;
  readonly name: string;
}

export interface StructSlots {
  readonly slots: readonly Slot[];
  /** For each field, its slot and the first of its bits there. */
  readonly fields: readonly { readonly slot: number; readonly firstBit: number }[];
}

const knownSlots = new WeakMap<StructType, StructSlots>();

/** Bit-fields share a slot while they fit and their types have one size. */
export function slotsOf(struct: StructType): StructSlots {
  const known = knownSlots.get(struct);
  if (known) return known;
  const slots: Slot[] = [];
  let open: { width: number; used: number } | undefined;
  const fields = struct.fields.map(({ name, type, bits }) => {
    const width = bits === undefined ? 0 : 8 * sizeOf(type, 'packed');
    if (bits === undefined || bits === 0) open = undefined;
    if (bits === 0) return { slot: slots.length - 1, firstBit: 0 };
    if (bits === undefined) return { slot: slots.push({ name, type }) - 1, firstBit: 0 };
    if (open?.width !== width || open.used + bits > width) {
      slots.push({ name, type });
      open = { width, used: 0 };
    }
    open.used += bits;
    return { slot: slots.length - 1, firstBit: open.used - bits };
  });
  knownSlots.set(struct, { slots, fields });
  return { slots, fields };
}

/** A matrix is stored as `count` vectors: its rows or its columns. */
export function storedVectors({ rows, columns, isRowMajor }: MatrixType): { count: number; length: number } {
  return isRowMajor ? { count: rows, length: columns } : { count: columns, length: rows };
}

/** Resources take no room. In a constant buffer, the padding after the last element is not counted. */
export function sizeOf(type: ShaderType, packing: Packing): number {
  if (type.kind === 'matrix' && packing === 'rows') {
    const { count, length } = storedVectors(type);
    // DXC reserves four bytes for a 16-bit component of a matrix, though it reads them two bytes apart.
    const bytes = length * Math.max(4, storedBytes(type.scalar));
    return alignTo(bytes, ROW_BYTES) * (count - 1) + bytes;
  }
  if (isNumeric(type)) return componentCount(type) * storedBytes(type.scalar);
  if (type.kind === 'struct') return structLayout(type, packing).size;
  if (type.kind !== 'array') return 0;
  const element = sizeOf(type.element, packing);
  return element && type.length && strideOf(type.element, packing) * (type.length - 1) + element;
}

/** The distance between the elements of an array. */
export function strideOf(element: ShaderType, packing: Packing): number {
  return alignTo(sizeOf(element, packing), packing === 'rows' ? ROW_BYTES : 1);
}

/** That of the widest scalar in it. */
export function alignmentOf(type: ShaderType): number {
  if (isNumeric(type)) return storedBytes(type.scalar);
  if (type.kind === 'array') return alignmentOf(type.element);
  return type.kind === 'struct' ? Math.max(1, ...type.fields.map((field) => alignmentOf(field.type))) : 1;
}

export interface StructLayout {
  /** For each slot. */
  readonly offsets: readonly number[];
  readonly size: number;
}

const knownLayouts = { packed: new WeakMap<StructType, StructLayout>(), rows: new WeakMap<StructType, StructLayout>() };

export function structLayout(struct: StructType, packing: Packing): StructLayout {
  const known = knownLayouts[packing].get(struct);
  if (known) return known;
  let end = 0;
  const offsets = slotsOf(struct).slots.map(({ type }) => {
    const offset = nextOffset(end, type, packing);
    end = offset + sizeOf(type, packing);
    return offset;
  });
  const layout = { offsets, size: packing === 'packed' ? alignTo(end, alignmentOf(struct)) : end };
  knownLayouts[packing].set(struct, layout);
  return layout;
}

/** Members that state no offset follow the last of those that do. No row mixes minimum and full precision. */
export function constantBufferLayout(members: readonly Variable[]): StructLayout {
  const ends = members.map(({ offset, type }) => (offset === undefined ? 0 : offset + sizeOf(type, 'rows')));
  let end = ends.reduce((last, each) => Math.max(last, each), 0);
  let isInMinimumRow = false;
  const offsets = members.map(({ offset, type }) => {
    if (offset !== undefined) return offset;
    const size = sizeOf(type, 'rows');
    if (size > 0 && isNumeric(type) && isMinimumPrecision(type.scalar) !== isInMinimumRow)
      end = alignTo(end, ROW_BYTES);
    if (size > 0 && isNumeric(type)) isInMinimumRow = isMinimumPrecision(type.scalar);
    else if (size > 0 && type.kind === 'struct') isInMinimumRow = false;
    const placed = nextOffset(end, type, 'rows');
    end = placed + size;
    return placed;
  });
  return { offsets, size: end };
}

/** In a constant buffer an aggregate starts a row, and so does a vector that would straddle two. */
function nextOffset(end: number, type: ShaderType, packing: Packing): number {
  const size = sizeOf(type, packing);
  const aligned = alignTo(end, alignmentOf(type));
  if (packing === 'packed' || size === 0) return aligned;
  const isOneVector = isNumeric(type) && (type.kind !== 'matrix' || storedVectors(type).count === 1);
  return isOneVector && (aligned % ROW_BYTES) + size <= ROW_BYTES ? aligned : alignTo(end, ROW_BYTES);
}
