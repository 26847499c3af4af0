// Putting vectors, arrays and structs together, and taking them apart.

import { aggregateConstant, isConstant, poisonConstant, undefConstant } from '../../../ir/constants.ts';
import { memberCount, memberType, scalarCount, scalarOf, typeAtPath, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { Emitter } from '../../lower/emitter.ts';
import { allLanes, lane, upTo, vectorOf, withLane } from '../../lower/lanes.ts';
import type { Lowerings, Site } from './site.ts';

/** Of an array or a struct. */
export function partOf(out: Emitter, whole: Value, index: number): Value {
  return out.folded(out.builder.extractValue(whole, [index]));
}

export function aggregateOf(out: Emitter, type: Type, parts: readonly Value[]): Value {
  const constants = parts.map((part) => (isConstant(part) ? part : poisonConstant(part.type)));
  return parts.reduce<Value>(
    (whole, part, index) => (isConstant(part) ? whole : out.builder.insertValue(whole, part, [index])),
    aggregateConstant(type, constants),
  );
}

export function construct(site: Site): Value {
  const [{ out, inst }, type] = [site, site.irOf(site.type)];
  const given = upTo(inst.operands.length);
  const parts =
    type.kind === 'vector'
      ? given.flatMap((index) => allLanes(out, numberLike(site, index, type)))
      : given.map((index) => site.value(index, memberType(type, index)));
  if (parts.length !== memberCount(type) || (site.type.kind === 'number' && type.kind !== 'vector'))
    site.refuse(`${site.type.id} has ${memberCount(type)} parts, and this gives ${parts.length}`);
  return type.kind === 'vector' ? vectorOf(out, parts) : aggregateOf(out, type, parts);
}

function numberLike(site: Site, index: number, like: Type): Value {
  const value = site.number(index);
  return scalarOf(value.type) === scalarOf(like) ? value : site.mismatch(index, "the result's kind of scalar");
}

/** The literal indices from `first` on: those through arrays and structs, and a last one into a vector. */
function pathIn(site: Site, whole: Type, first: number): { path: number[]; component?: number; type: Type } {
  const indices = site.inst.numbersFrom(first);
  let [type, isComponent] = [whole, false];
  for (const [at, index] of indices.entries()) {
    isComponent = type.kind === 'vector';
    type =
      (index < memberCount(type) ? memberType(type, index) : undefined) ??
      site.refuse('this index is out of bounds', first + at);
  }
  return isComponent ? { path: indices.slice(0, -1), component: indices.at(-1), type } : { path: indices, type };
}

function memberAt(out: Emitter, whole: Value, path: readonly number[]): Value {
  return path.length === 0 ? whole : out.folded(out.builder.extractValue(whole, path));
}

function extract(site: Site): Value {
  const whole = site.value(0);
  const { path, component } = pathIn(site, whole.type, 1);
  const member = memberAt(site.out, whole, path);
  return component === undefined ? member : lane(site.out, member, component);
}

function insert(site: Site): Value {
  const [{ out }, whole] = [site, site.value(1)];
  const { path, component, type } = pathIn(site, whole.type, 2);
  const part = site.value(0, type);
  const member = component === undefined ? part : withLane(out, memberAt(out, whole, path), component, part);
  return path.length === 0 ? member : out.folded(out.builder.insertValue(whole, member, path));
}

const UNDEFINED_COMPONENT = 0xffffffff;

function shuffle(site: Site): Value {
  const [{ out, inst }, type] = [site, site.result()];
  const [a, b] = [0, 1].map((index) => numberLike(site, index, type));
  const [picks, first] = [inst.numbersFrom(2), scalarCount(a.type)];
  const stray = picks.findIndex((pick) => pick !== UNDEFINED_COMPONENT && pick >= first + scalarCount(b.type));
  if (stray >= 0) site.refuse('this index is out of bounds', 2 + stray);
  if (picks.length !== scalarCount(type)) site.refuse(`${site.type.id} has ${scalarCount(type)} components`);
  if (a.type === b.type && a.type.kind === 'vector' && picks.length > 1 && !picks.includes(UNDEFINED_COMPONENT))
    return out.folded(out.builder.shuffleVector(a, b, picks));
  const picked = (pick: number): Value => (pick < first ? lane(out, a, pick) : lane(out, b, pick - first));
  return vectorOf(
    out,
    picks.map((pick) => (pick === UNDEFINED_COMPONENT ? undefConstant(scalarOf(type)) : picked(pick))),
  );
}

/** The same members in a type with another layout. */
function copyLogically(site: Site, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (value.type.kind !== type.kind || memberCount(value.type) !== memberCount(type) || !/array|struct/.test(type.kind))
    site.mismatch(0, "the result's members");
  const part = (index: number): Value =>
    copyLogically(site, partOf(site.out, value, index), typeAtPath(type, [index]) ?? type);
  return aggregateOf(site.out, type, upTo(memberCount(type)).map(part));
}

function select(site: Site): Value {
  const type = site.irOf(site.type);
  const condition = site.number(0, 'boolean');
  if (condition.type.kind === 'vector') site.number(0, 'boolean', scalarCount(site.result()));
  return site.out.select(condition, site.value(1, type), site.value(2, type));
}

export const COMPOSITES: Lowerings = {
  Undef: (site) => undefConstant(site.irOf(site.type)),
  CopyObject: (site) => site.operand(0),
  CopyLogical: (site) => copyLogically(site, site.value(0), site.irOf(site.type)),
  CompositeConstruct: construct,
  CompositeExtract: extract,
  CompositeInsert: insert,
  VectorShuffle: shuffle,
  VectorExtractDynamic: (site) => lane(site.out, site.number(0), site.words(1, 1)),
  VectorInsertDynamic: (site) =>
    withLane(site.out, site.value(0, site.result()), site.words(2, 1), site.value(1, scalarOf(site.result()))),
  Select: select,
};
