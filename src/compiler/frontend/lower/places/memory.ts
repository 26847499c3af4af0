// Places that have an address.

import { FALSE, i32Constant } from '../../../ir/constants.ts';
import { addressSpaceOf, I32, memberType, scalarOf, VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { slotsOf, storedVectors } from '../../tree/layout.ts';
import { componentCount, isNumeric, scalarType, type MatrixType, type ShaderType } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';
import { irScalar, isAggregateType, lanesOf, storedScalar } from '../ir-types.ts';
import { transposed } from '../lanes.ts';
import { Place, slotType, type Cell } from './place.ts';

export const GROUP_SHARED_SPACE = 3;

/**
 * A lane's own variable that is no aggregate. It holds a register's type and is read and written whole, as `mem2reg`
 * wants.
 */
export class VariablePlace extends Place {
  readonly pointer: Value;

  constructor(out: Emitter, type: ShaderType, pointer: Value) {
    super(out, type);
    this.pointer = pointer;
  }

  load(): Value {
    return this.out.builder.load(this.out.types.value(this.type), this.pointer);
  }

  override store(value: Value): void {
    this.out.builder.store(value, this.pointer);
  }
}

/** An aggregate or a part of one, group-shared memory, or a constant buffer. */
export class MemoryPlace extends Place {
  readonly pointer: Value;

  constructor(out: Emitter, type: ShaderType, pointer: Value) {
    super(out, type);
    this.pointer = pointer;
  }

  load(): Value {
    const { out, type, pointer } = this;
    if (!isNumeric(type)) return out.builder.load(out.types.stored(type), pointer);
    const stored = isSeveralVectors(type) ? this.loadMatrix(type) : out.builder.load(out.types.stored(type), pointer);
    return convert(out, stored, storedScalar(type.scalar), type.scalar);
  }

  override store(value: Value): void {
    const { out, type, pointer } = this;
    const stored = isNumeric(type) ? convert(out, value, type.scalar, storedScalar(type.scalar)) : value;
    if (!isSeveralVectors(type)) return void out.builder.store(stored, pointer);
    const vectors = type.isRowMajor ? transposed(out, stored, type.rows, type.columns) : stored;
    out.call(
      'matrix.column.major.store',
      VOID,
      [vectors, ...this.matrixOperands(type)],
      [vectors.type, I32, pointer.type],
    );
  }

  override slot(index: number): Place {
    const name = this.type.kind === 'struct' ? slotsOf(this.type).slots[index].name : '';
    return this.part(slotType(this.type, index), [index], name);
  }

  override element(index: Value): Place {
    return this.part(slotType(this.type, 0), [index], 'arrayidx');
  }

  override cell({ row, column }: Cell): Place | undefined {
    const { type } = this;
    if (!isNumeric(type) || componentCount(type) === 1) return undefined;
    if (type.kind !== 'matrix') return this.part(scalarType(type.scalar), [column], '');
    const { count, length } = storedVectors(type);
    const [vector, lane] = type.isRowMajor ? [row, column] : [column, row];
    return this.part(scalarType(type.scalar), [...(count > 1 ? [vector] : []), ...(length > 1 ? [lane] : [])], '');
  }

  override get isCheapToIndex(): boolean {
    return addressSpaceOf(this.pointer.type) === GROUP_SHARED_SPACE;
  }

  override address(): Value {
    return this.pointer;
  }

  private part(type: ShaderType, path: readonly (Value | number)[], name: string): Place {
    const { out } = this;
    return new MemoryPlace(out, type, out.gep(out.types.stored(this.type), this.pointer, [0, ...path], name));
  }

  private loadMatrix(type: MatrixType): Value {
    const { out } = this;
    const flat = lanesOf(irScalar(storedScalar(type.scalar)), componentCount(type));
    const vectors = out.call('matrix.column.major.load', flat, this.matrixOperands(type), [
      flat,
      I32,
      this.pointer.type,
    ]);
    return type.isRowMajor ? transposed(out, vectors, type.columns, type.rows) : vectors;
  }

  /** The address, the stride in scalars, that it is not volatile, and the shape. */
  private matrixOperands(type: MatrixType): Value[] {
    const { layout } = this.out.fn.module;
    const vector = defined(memberType(this.out.types.stored(type), 0), "a matrix's vectors");
    const stride = layout.allocSize(vector) / layout.allocSize(scalarOf(vector));
    const { count, length } = storedVectors(type);
    return [this.pointer, i32Constant(stride), FALSE, i32Constant(length), i32Constant(count)];
  }
}

function isSeveralVectors(type: ShaderType): type is MatrixType {
  return type.kind === 'matrix' && storedVectors(type).count > 1;
}

export type PrivatePlace = VariablePlace | MemoryPlace;

/** `pointer` leads to `out.types.value(type)`. */
export function privatePlace(out: Emitter, type: ShaderType, pointer: Value): PrivatePlace {
  return isAggregateType(type) ? new MemoryPlace(out, type, pointer) : new VariablePlace(out, type, pointer);
}

export function newLocal(out: Emitter, type: ShaderType, name: string): PrivatePlace {
  if (type.kind === 'array' && type.length === Infinity) out.refuse('an array without a size cannot be copied');
  return privatePlace(out, type, out.alloca(out.types.value(type), name));
}
