// Taking vectors apart and putting them together. A scalar counts as a vector of one lane.

import { aggregateConstant, i32Constant, isConstant, poisonConstant } from '../../ir/constants.ts';
import { scalarCount, vectorType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { componentCount, type NumericType } from '../tree/types.ts';
import type { Emitter } from './emitter.ts';

export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

/** The tree counts a matrix's components by rows, and its register holds them by columns. */
export function laneOfComponent(type: NumericType, component: number): number {
  if (type.kind !== 'matrix') return component;
  return (component % type.columns) * type.rows + Math.floor(component / type.columns);
}

/** Orders one thing for each component as a register of `type` holds them. */
export function inLaneOrder<T>(type: NumericType, components: readonly T[]): T[] {
  const lanes = [...components];
  for (const [component, each] of components.entries()) lanes[laneOfComponent(type, component)] = each;
  return lanes;
}

export function lane(out: Emitter, vector: Value, index: Value | number): Value {
  return vector.type.kind === 'vector' ? out.folded(out.builder.extractElement(vector, index)) : vector;
}

export function withLane(out: Emitter, vector: Value, index: Value | number, scalar: Value): Value {
  return vector.type.kind === 'vector' ? out.folded(out.builder.insertElement(vector, scalar, index)) : scalar;
}

export function allLanes(out: Emitter, vector: Value): Value[] {
  return upTo(scalarCount(vector.type)).map((index) => lane(out, vector, index));
}

/** The scalars of a value in the tree's order. */
export function componentsOf(out: Emitter, value: Value, type: NumericType): Value[] {
  return upTo(componentCount(type)).map((component) => lane(out, value, laneOfComponent(type, component)));
}

export function vectorOf(out: Emitter, lanes: readonly Value[]): Value {
  if (lanes.length === 1) return lanes[0];
  const type = vectorType(lanes[0].type, lanes.length);
  const constants = lanes.map((each) => (isConstant(each) ? each : poisonConstant(each.type)));
  return lanes.reduce<Value>(
    (vector, each, index) => (isConstant(each) ? vector : out.builder.insertElement(vector, each, index)),
    aggregateConstant(type, constants),
  );
}

export function pickLanes(out: Emitter, vector: Value, picks: readonly number[], name = ''): Value {
  if (picks.length === scalarCount(vector.type) && picks.every((pick, index) => pick === index)) return vector;
  if (picks.length === 1) return lane(out, vector, picks[0]);
  if (isConstant(vector))
    return vectorOf(
      out,
      picks.map((pick) => lane(out, vector, pick)),
    );
  const source =
    vector.type.kind === 'vector'
      ? vector
      : out.builder.insertElement(poisonConstant(vectorType(vector.type, 1)), vector, i32Constant(0));
  return out.builder.shuffleVector(source, poisonConstant(source.type), picks, name);
}

export function splat(out: Emitter, scalar: Value, count: number): Value {
  return pickLanes(out, scalar, upTo(count).fill(0), 'splat');
}

/** `scalar` in as many lanes as `like` has. */
export function splatLike(out: Emitter, scalar: Value, like: Value): Value {
  return splat(out, scalar, scalarCount(like.type));
}

/** Of a matrix with this many rows and columns. */
export function transposed(out: Emitter, matrix: Value, rows: number, columns: number): Value {
  if (rows === 1 || columns === 1) return matrix;
  if (!isConstant(matrix)) return out.apply('matrix.transpose', matrix, i32Constant(rows), i32Constant(columns));
  const picks = upTo(rows * columns).map((index) => (index % columns) * rows + Math.floor(index / columns));
  return pickLanes(out, matrix, picks);
}
