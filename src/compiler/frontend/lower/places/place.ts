// A place is where a value is kept: memory, a buffer, a texel or a part of one. Aggregates exist only as places.

import { NO_ATTRIBUTES } from '../../../ir/attributes.ts';
import { FALSE, i32Constant } from '../../../ir/constants.ts';
import { VOID } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { assert } from '../../../support/assert.ts';
import { slotsOf } from '../../tree/layout.ts';
import type { ShaderType } from '../../tree/types.ts';
import type { Emitter } from '../emitter.ts';
import { isAggregateType } from '../ir-types.ts';

/** A component of a numeric value, as two `i32`. A vector has one row. */
export interface Cell {
  readonly row: Value;
  readonly column: Value;
}

export abstract class Place {
  readonly out: Emitter;
  readonly type: ShaderType;

  constructor(out: Emitter, type: ShaderType) {
    this.out = out;
    this.type = type;
  }

  /** Of a number or a resource. */
  abstract load(): Value;

  store(_value: Value): void {
    this.out.refuse('this cannot be assigned to, because it is not writable');
  }

  /** Of a struct, by its index among the slots. */
  slot(_index: number): Place {
    assert(false, 'only a struct has slots');
  }

  /** Of an array. */
  element(_index: Value): Place {
    assert(false, 'only an array has elements');
  }

  /** One scalar that can be written without touching the others. Undefined where only the whole can be written. */
  cell(_cell: Cell): Place | undefined {
    return undefined;
  }

  /** False where a variable index would force into memory what could be in registers. */
  get isCheapToIndex(): boolean {
    return false;
  }

  /** Its address, if it lies in memory in its stored type. */
  address(): Value | undefined {
    return undefined;
  }
}

export function slotCount(type: ShaderType): number {
  if (type.kind === 'array') return type.length;
  return type.kind === 'struct' ? slotsOf(type).slots.length : 0;
}

export function slotType(type: ShaderType, index: number): ShaderType {
  assert(isAggregateType(type), 'only an aggregate has parts');
  return type.kind === 'array' ? type.element : slotsOf(type).slots[index].type;
}

/** A slot of a struct or an element of an array. */
export function partOf(place: Place, index: number): Place {
  return place.type.kind === 'array' ? place.element(i32Constant(index)) : place.slot(index);
}

/** The two have one type, though their matrices may lie differently. */
export function copy(to: Place, from: Place): void {
  const { out, type } = to;
  if (!isAggregateType(type)) return to.store(from.load());
  const stored = out.types.stored(type);
  const isAlike = stored === out.types.stored(from.type) && liesAlike(type, from.type);
  const destination = isAlike ? to.address() : undefined;
  const source = destination && from.address();
  if (!destination || !source) {
    if (slotCount(type) === Infinity) out.refuse('an array without a size cannot be copied');
    for (let index = 0; index < slotCount(type); index++) copy(partOf(to, index), partOf(from, index));
    return;
  }
  const { layout } = out.fn.module;
  const size = i32Constant(layout.allocSize(stored));
  if (size.value === 0n) return;
  const operands = [destination, source, size];
  const call = out.builder.intrinsic(
    'llvm.memcpy',
    operands.map((operand) => operand.type),
    VOID,
    [...operands, FALSE],
  );
  const aligned = [{ name: 'align', value: String(layout.abiAlign(stored)) }];
  call.update({ attributes: { ...NO_ATTRIBUTES, parameters: [aligned, aligned] } });
}

/** Square matrices of either orientation have the same IR type. */
export function liesAlike(one: ShaderType, other: ShaderType): boolean {
  if (one.kind === 'array' && other.kind === 'array') return liesAlike(one.element, other.element);
  return one.kind !== 'matrix' || other.kind !== 'matrix' || one.isRowMajor === other.isRowMajor;
}
