// Values that are already computed, and constants, seen as places that can only be read.

import { aggregateConstant, constantMember, isConstant, type Constant } from '../../../ir/constants.ts';
import type { GlobalVariable } from '../../../ir/globals.ts';
import type { Module } from '../../../ir/module.ts';
import { sourceOrigin } from '../../../ir/origin.ts';
import type { Value } from '../../../ir/value.ts';
import { assert, defined } from '../../../support/assert.ts';
import { storedVectors } from '../../tree/layout.ts';
import { isNumeric, type ShaderType } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';
import { storedScalar } from '../ir-types.ts';
import { allLanes, pickLanes, transposed, upTo, vectorOf } from '../lanes.ts';
import { MemoryPlace } from './memory.ts';
import { Place, slotCount, slotType } from './place.ts';

/** A number or a resource. */
export class ValuePlace extends Place {
  readonly value: Value;

  constructor(out: Emitter, type: ShaderType, value: Value) {
    super(out, type);
    this.value = value;
  }

  load(): Value {
    return this.value;
  }
}

/** What an assignment yields: its value, though it can be assigned to again. */
export class AssignedPlace extends Place {
  private readonly target: Place;
  private value: Value;

  constructor(target: Place, value: Value) {
    super(target.out, target.type);
    this.target = target;
    this.value = value;
  }

  load(): Value {
    return this.value;
  }

  override store(value: Value): void {
    this.target.store((this.value = value));
  }
}

const tables = new WeakMap<Module, Map<Constant, GlobalVariable>>();

/** A constant in its stored type. It gets a global variable only if it is indexed by a variable or copied. */
export class ConstantPlace extends Place {
  readonly constant: Constant;
  private readonly name: string;

  constructor(out: Emitter, type: ShaderType, constant: Constant, name: string) {
    super(out, type);
    this.constant = constant;
    this.name = name;
  }

  load(): Value {
    const { out, type, constant } = this;
    if (!isNumeric(type)) return constant;
    let stored: Value = constant;
    if (type.kind === 'matrix' && constant.type.kind === 'array') {
      const vectors = upTo(constant.type.length).map((index) => member(constant, index));
      stored = vectorOf(
        out,
        vectors.flatMap((vector) => allLanes(out, vector)),
      );
      if (type.isRowMajor) stored = transposed(out, stored, type.columns, type.rows);
    }
    return convert(out, stored, storedScalar(type.scalar), type.scalar);
  }

  override slot(index: number): Place {
    return new ConstantPlace(this.out, slotType(this.type, index), member(this.constant, index), this.name);
  }

  override element(index: Value): Place {
    if (index.kind === 'int' && index.value < slotCount(this.type)) return this.slot(Number(index.value));
    return new MemoryPlace(this.out, this.type, this.address()).element(index);
  }

  override address(): Value {
    const { module } = this.out.fn;
    const known = tables.get(module) ?? new Map<Constant, GlobalVariable>();
    tables.set(module, known);
    let table = known.get(this.constant);
    if (!table) {
      table = module.createVariable(this.name, this.constant.type);
      Object.assign(table, { initializer: this.constant, isConstant: true, linkage: 'internal' });
      if (this.out.span) table.origin = sourceOrigin(this.out.span);
      known.set(this.constant, table);
    }
    return table;
  }
}

function member(constant: Constant, index: number): Constant {
  return defined(constantMember(constant, index), "a constant's member");
}

/** What memory would hold for a place that is known at compile time. Undefined for any other. */
export function storedConstant(place: Place, type: ShaderType = place.type): Constant | undefined {
  if (place instanceof ConstantPlace && !isNumeric(type)) return place.constant;
  const isKnown = place instanceof ConstantPlace || (place instanceof ValuePlace && isConstant(place.value));
  if (!isKnown || !isNumeric(type)) return undefined;
  const { out } = place;
  let stored = convert(out, place.load(), type.scalar, storedScalar(type.scalar));
  if (type.kind === 'matrix' && storedVectors(type).count > 1) {
    const { count, length } = storedVectors(type);
    const flat = type.isRowMajor ? transposed(out, stored, type.rows, type.columns) : stored;
    const vectors = upTo(count).map((vector) =>
      pickLanes(
        out,
        flat,
        upTo(length).map((at) => vector * length + at),
      ),
    );
    stored = aggregateConstant(out.types.stored(type), vectors.filter(isConstant));
  }
  assert(isConstant(stored), 'converting a constant gives a constant');
  return stored;
}

/** A place for a constant variable, if its value is known at compile time. `name` is for the table that it may need. */
export function knownValue(place: Place, name: string): ConstantPlace | undefined {
  const constant = storedConstant(place);
  return constant && new ConstantPlace(place.out, place.type, constant, name);
}
