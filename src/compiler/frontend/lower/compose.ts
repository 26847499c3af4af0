// Builds a value from the scalars of others: constructors, initialiser lists and casts between aggregates.

import { aggregateConstant, zeroConstant, type Constant } from '../../ir/constants.ts';
import type { Value } from '../../ir/value.ts';
import { sizeOf, slotsOf } from '../tree/layout.ts';
import { componentCount, isNumeric, scalarType, type NumericType, type ShaderType } from '../tree/types.ts';
import { convert, convertShape } from './arithmetic.ts';
import { numberIn, type Emitter } from './emitter.ts';
import { isAggregateType } from './ir-types.ts';
import { componentsOf, inLaneOrder, splat, upTo, vectorOf } from './lanes.ts';
import { MemoryPlace, newLocal } from './places/memory.ts';
import { membersOf, numeric } from './places/parts.ts';
import { copy, liesAlike, type Place } from './places/place.ts';
import { ConstantPlace, storedConstant, ValuePlace } from './places/values.ts';

/** What goes into a value of some type: a place of that type, or this for each member. */
type Contents = Place | readonly Contents[];

/** The parts that are still to be used. An aggregate or vector is broken up only when less than all of it is wanted. */
class Supply {
  private readonly out: Emitter;
  /** The next is last. */
  private readonly parts: Place[];
  /** A lone scalar, which fills everything. */
  private readonly filler: Place | undefined;

  constructor(out: Emitter, parts: readonly Place[]) {
    this.out = out;
    this.parts = parts.toReversed();
    const isLone = parts.length === 1 && isNumeric(parts[0].type) && componentCount(parts[0].type) === 1;
    this.filler = isLone ? new ValuePlace(out, parts[0].type, parts[0].load()) : undefined;
  }

  take(type: ShaderType): Contents {
    if (isNumeric(type)) return new ValuePlace(this.out, type, this.takeNumber(type));
    if (this.filler && this.fillsWithZeros(type)) {
      return new ConstantPlace(this.out, type, zeroConstant(this.out.types.stored(type)), 'zero');
    }
    if (type.kind === 'resource') return this.nextLeaf();
    const next = this.parts.at(-1);
    if (next && isSameAggregate(next.type, type)) return this.parts.pop() ?? next;
    if (type.kind === 'array') return upTo(type.length).map(() => this.take(type.element));
    return type.kind === 'struct'
      ? type.fields.filter(({ bits }) => bits !== 0).map((field) => this.take(field.type))
      : [];
  }

  private fillsWithZeros(type: ShaderType): boolean {
    const value = this.filler?.load();
    return type.kind === 'resource' || (value !== undefined && value === numberIn(value.type, 0));
  }

  private takeNumber(type: NumericType): Value {
    const { out, filler } = this;
    const count = componentCount(type);
    if (filler) return splat(out, convert(out, filler.load(), numeric(filler.type).scalar, type.scalar), count);
    const scalars: Value[] = [];
    while (scalars.length < count) {
      const next = this.nextLeaf();
      const from = isNumeric(next.type) ? next.type : out.refuse('a resource cannot be converted to a number');
      if (scalars.length === 0 && componentCount(from) === count) return convertShape(out, next.load(), from, type);
      const components = componentsOf(out, next.load(), from);
      for (const each of components.splice(0, count - scalars.length))
        scalars.push(convert(out, each, from.scalar, type.scalar));
      for (const rest of components.reverse()) this.parts.push(new ValuePlace(out, scalarType(from.scalar), rest));
    }
    return vectorOf(out, inLaneOrder(type, scalars));
  }

  private nextLeaf(): Place {
    for (let next = this.parts.pop(); next; next = this.parts.pop()) {
      if (!isAggregateType(next.type)) return next;
      for (const member of membersOf(next).reverse()) this.parts.push(member);
    }
    return this.out.refuse('there are too few values to fill this type');
  }
}

export function isSameAggregate(one: ShaderType, other: ShaderType): boolean {
  if (one.kind !== 'array' || other.kind !== 'array') return one.kind === 'struct' && one === other;
  return one.length === other.length && isSameType(one.element, other.element);
}

/** Alike in memory too. */
export function isSameType(one: ShaderType, other: ShaderType): boolean {
  if (one.kind === 'resource' || other.kind === 'resource') return one.kind === other.kind;
  if (!isNumeric(one) || !isNumeric(other)) return isSameAggregate(one, other);
  const rowsOf = (type: NumericType): number => (type.kind === 'matrix' ? type.rows : 0);
  const isSameShape = componentCount(one) === componentCount(other) && rowsOf(one) === rowsOf(other);
  return one.scalar === other.scalar && isSameShape && liesAlike(one, other);
}

/** `into` is a new variable that may be filled directly. The result is then that place. */
export function compose(out: Emitter, type: ShaderType, parts: readonly Place[], into?: () => Place): Place {
  const address =
    parts.length === 1 && !(parts[0] instanceof ConstantPlace) && hasSameRun(parts[0].type, type)
      ? parts[0].address()
      : undefined;
  if (address) return new MemoryPlace(out, type, address);
  const contents = new Supply(out, parts).take(type);
  if (!isList(contents)) return contents;
  const constant = constantOf(out, type, contents);
  if (constant) return new ConstantPlace(out, type, constant, 'constant');
  const place = into?.() ?? newLocal(out, type, 'composed');
  fill(place, contents);
  return place;
}

/**
 * Whether two aggregates are each a run of one scalar or vector type, so that the memory of one can be read as the
 * other.
 */
function hasSameRun(from: ShaderType, to: ShaderType): boolean {
  if (!isAggregateType(from) || !isAggregateType(to) || isSameAggregate(from, to)) return false;
  const leaves = [from, to].flatMap(leafTypesOf);
  const isPlain = leaves.every(
    (leaf) => (leaf.kind === 'scalar' || leaf.kind === 'vector') && isSameType(leaf, leaves[0]),
  );
  return isPlain && sizeOf(to, 'packed') <= sizeOf(from, 'packed');
}

/** Those of an array's elements count once. A struct with bit-fields is not looked into. */
function leafTypesOf(type: ShaderType): ShaderType[] {
  if (type.kind === 'array') return leafTypesOf(type.element);
  const isOpen = type.kind === 'struct' && type.fields.every(({ bits }) => bits === undefined);
  return isOpen ? type.fields.flatMap((field) => leafTypesOf(field.type)) : [type];
}

/** The same scalars as another type, as when an argument is copied in or out. */
export function converted(place: Place, type: ShaderType): Place {
  return isSameType(place.type, type) ? place : compose(place.out, type, [place]);
}

function isList(contents: Contents): contents is readonly Contents[] {
  return Array.isArray(contents);
}

function fill(place: Place, contents: Contents): void {
  if (!isList(contents)) return copy(place, contents);
  const { out, type } = place;
  if (type.kind === 'struct') {
    // A bit-field is written by changing its word, which must not be undefined.
    const words = new Set(
      slotsOf(type)
        .fields.filter((_, at) => type.fields[at].bits)
        .map(({ slot }) => slot),
    );
    for (const word of [...words].map((slot) => place.slot(slot))) word.store(zeroConstant(out.types.value(word.type)));
  }
  for (const [index, member] of membersOf(place).entries()) fill(member, contents[index]);
}

function constantOf(out: Emitter, type: ShaderType, contents: Contents): Constant | undefined {
  if (!isList(contents)) return storedConstant(contents, type);
  if (type.kind === 'struct' && type.fields.some(({ bits }) => bits !== undefined)) return undefined;
  const members: Constant[] = [];
  for (const [index, each] of contents.entries()) {
    const memberType = type.kind === 'struct' ? type.fields[index].type : type.kind === 'array' ? type.element : type;
    const member = constantOf(out, memberType, each);
    if (!member) return undefined;
    members.push(member);
  }
  return aggregateConstant(out.types.stored(type), members);
}
