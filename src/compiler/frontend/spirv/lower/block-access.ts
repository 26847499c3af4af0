// Follows a pointer into a block, and moves whole values between a block's layout and the IR's.

import { i32Constant } from '../../../ir/constants.ts';
import { scalarOf, vectorType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { constantOffset, scaled, sum, variableOffset } from '../../../targets/dxil/lower/memory/offsets.ts';
import { lane, upTo, vectorOf } from '../../lower/lanes.ts';
import { loadFromBlock, storeToBlock } from '../../lower/vulkan/blocks.ts';
import { aggregateOf, partOf } from './composites.ts';
import { Layout, scalarBytes } from './layout.ts';
import { matrixOf, transpose } from './matrices.ts';
import type { BlockPointer } from './operands.ts';
import type { Site } from './site.ts';
import { partCount, partType, type SpirvType } from './types.ts';

/** `type` is that of the part. A struct's index is a constant. */
export function partInBlock(site: Site, pointer: BlockPointer, index: Value, type: SpirvType): BlockPointer {
  const { type: whole, offset } = pointer;
  const layout = new Layout(site.program.source, site.inst);
  if (whole.kind === 'struct' && index.kind === 'int') {
    const member = layout.member(whole, Number(index.value));
    return { ...pointer, type, offset: sum(offset, constantOffset(member.offset)), matrix: member.matrix };
  }
  return { ...pointer, type, offset: sum(offset, scaled(variableOffset(index), strideIn(pointer, layout))) };
}

/** In a matrix that lies by rows, it is a column's components that are far apart. */
function strideIn({ type, matrix }: BlockPointer, layout: Layout): number {
  if (type.kind === 'array') return layout.stride(type);
  if (type.kind === 'matrix') return matrix?.isRowMajor === false ? matrix.stride : scalarBytes(type.element);
  return matrix?.isRowMajor ? matrix.stride : type.kind === 'number' ? scalarBytes(type) : 0;
}

function partsOf(site: Site, pointer: BlockPointer): BlockPointer[] {
  const { type } = pointer;
  return upTo(partCount(type)).map((at) => partInBlock(site, pointer, i32Constant(at), partType(type, at) ?? type));
}

/** Undefined unless it leads to a matrix that lies by rows. */
function rowsOf(pointer: BlockPointer): BlockPointer[] | undefined {
  const { type, matrix, offset } = pointer;
  if (type.kind !== 'matrix' || !matrix?.isRowMajor) return undefined;
  const row = { ...type.element, length: type.length, ir: vectorType(scalarOf(type.element.ir), type.length) };
  return upTo(type.element.length).map((at) => ({
    ...pointer,
    type: row,
    matrix: undefined,
    offset: sum(offset, constantOffset(at * matrix.stride)),
  }));
}

function isInOnePiece(site: Site, { type, matrix }: BlockPointer): boolean {
  if (type.kind === 'number' && type.scalar === 'bool') site.refuse('a block cannot hold a boolean');
  return type.kind === 'number' && (type.length === 1 || !matrix?.isRowMajor);
}

export function loadBlock(site: Site, pointer: BlockPointer): Value {
  const [{ out }, type] = [site, site.irOf(pointer.type)];
  if (isInOnePiece(site, pointer)) return loadFromBlock(out, pointer, type);
  const rows = rowsOf(pointer);
  const parts = (rows ?? partsOf(site, pointer)).map((part) => loadBlock(site, part));
  if (rows) return matrixOf(out, transpose(out, parts));
  return type.kind === 'vector' ? vectorOf(out, parts) : aggregateOf(out, type, parts);
}

export function storeBlock(site: Site, pointer: BlockPointer, value: Value): void {
  const { out } = site;
  if (isInOnePiece(site, pointer)) return storeToBlock(out, pointer, value);
  const rows = rowsOf(pointer);
  const parts = upTo(partCount(pointer.type)).map((at) =>
    (value.type.kind === 'vector' ? lane : partOf)(out, value, at),
  );
  const stored = rows ? transpose(out, parts) : parts;
  for (const [at, part] of (rows ?? partsOf(site, pointer)).entries()) storeBlock(site, part, stored[at]);
}
