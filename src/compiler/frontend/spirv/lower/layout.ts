// Where the members of a block lie, as its decorations say.

import { SCALAR_KINDS, type BufferField } from '../../../ir/shader/interface.ts';
import { scalarBits } from '../../../ir/types.ts';
import { ROW_BYTES } from '../../tree/layout.ts';
import type { SpirvInstruction } from '../instruction.ts';
import type { SpirvModule } from '../module.ts';
import type { MatrixLayout } from './operands.ts';
import { innermost, type ArrayType, type NumberType, type SpirvType, type StructType } from './types.ts';

const MAX_FIELDS = 4096;

export function scalarBytes({ ir }: NumberType): number {
  return scalarBits(ir) / 8;
}

type Position = Pick<BufferField, 'name' | 'offset'> & Required<Pick<BufferField, 'dimensions'>>;

export class Layout {
  private readonly source: SpirvModule;
  /** Is blamed for a decoration that is missing. */
  private readonly user: SpirvInstruction;

  constructor(source: SpirvModule, user: SpirvInstruction) {
    this.source = source;
    this.user = user;
  }

  member(type: StructType, index: number): { offset: number; matrix?: MatrixLayout } {
    const offset = this.stated('Offset', type.id, index);
    if (innermost(type.members[index]).kind !== 'matrix') return { offset };
    const isRowMajor = this.source.decoration('RowMajor', type.id, index) !== undefined;
    return { offset, matrix: { stride: this.stated('MatrixStride', type.id, index), isRowMajor } };
  }

  stride(type: ArrayType): number {
    return this.stated('ArrayStride', type.id);
  }

  /** In bytes, to the end of its last scalar. */
  size(type: SpirvType, matrix?: MatrixLayout): number {
    if (type.kind === 'number') return type.length * scalarBytes(type);
    if (type.kind === 'array')
      return this.stride(type) * Math.max(0, type.length - 1) + this.size(type.element, matrix);
    if (type.kind === 'matrix' && matrix) {
      const [count, length] = storedShape(type.length, type.element.length, matrix);
      return (count - 1) * matrix.stride + length * scalarBytes(type.element);
    }
    if (type.kind !== 'struct' || type.members.length === 0) return 0;
    const members = type.members.map((_, index) => ({ index, ...this.member(type, index) }));
    const last = members.reduce((latest, each) => (each.offset > latest.offset ? each : latest));
    return last.offset + this.size(type.members[last.index], last.matrix);
  }

  /** By name, for launches that are made up. Bytes are left out. */
  fields(block: StructType): BufferField[] {
    const fields: BufferField[] = [];
    let visits = 0;
    const visit = (type: SpirvType, at: Position, matrix?: MatrixLayout): void => {
      if (visits++ > MAX_FIELDS) return;
      if (type.kind === 'array') return visit(type.element, within(at, type.length, this.stride(type)), matrix);
      if (type.kind !== 'struct') return void fields.push(...numericField(type, at, matrix));
      for (const [index, member] of type.members.entries()) {
        const placed = this.member(type, index);
        const name = [at.name, this.source.nameOf(type.id, index) || `_${index}`].filter(Boolean).join('.');
        visit(member, { ...at, name, offset: at.offset + placed.offset }, placed.matrix);
      }
    };
    visit(block, { name: '', offset: 0, dimensions: [] });
    return fields;
  }

  private stated(decoration: string, id: string, member?: number): number {
    const subject = member === undefined ? id : `member ${member} of ${id}`;
    const found = this.source.decoration(decoration, id, member);
    return found?.number(0) ?? this.user.refuse(`${subject} lies in a block, so it needs the decoration ${decoration}`);
  }
}

/** How many vectors a matrix is stored as, and their length. */
export function storedShape(columns: number, rows: number, { isRowMajor }: MatrixLayout): [number, number] {
  return isRowMajor ? [rows, columns] : [columns, rows];
}

function within(at: Position, length: number, stride: number): Position {
  return { ...at, name: `${at.name}[]`, dimensions: [...at.dimensions, { length, stride }] };
}

function numericField(type: SpirvType, at: Position, matrix: MatrixLayout | undefined): BufferField[] {
  const vector = type.kind === 'matrix' ? type.element : type;
  const scalar = SCALAR_KINDS.find((kind) => vector.kind === 'number' && kind === vector.scalar);
  if (!scalar || vector.kind !== 'number') return [];
  if (type.kind !== 'matrix' || !matrix) return [{ ...at, scalar, rows: 1, columns: vector.length }];
  if (matrix.stride === ROW_BYTES) {
    const orientation = matrix.isRowMajor ? 'row_major' : 'column_major';
    return [{ ...at, scalar, rows: vector.length, columns: type.length, orientation }];
  }
  const [count, columns] = storedShape(type.length, vector.length, matrix);
  return [{ ...within(at, count, matrix.stride), scalar, rows: 1, columns }];
}
