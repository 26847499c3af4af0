// Products of vectors and matrices, column by column.

import { arrayType, scalarBits, scalarCount, scalarOf, vectorType, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { applyBuiltin } from '../../lower/builtins/index.ts';
import type { Emitter } from '../../lower/emitter.ts';
import { allLanes, lane, pickLanes, splatLike, upTo, vectorOf } from '../../lower/lanes.ts';
import type { Scalar, ShaderType } from '../../tree/types.ts';
import { aggregateOf, partOf } from './composites.ts';
import type { Lowerings, Site } from './site.ts';

function columnsAt(site: Site, index: number): Value[] {
  const [{ type }, matrix] = [site.operand(index), site.value(index)];
  if (type.kind !== 'matrix') site.mismatch(index, 'a matrix');
  return upTo(type.length).map((column) => partOf(site.out, matrix, column));
}

export function matrixOf(out: Emitter, columns: readonly Value[]): Value {
  return aggregateOf(out, arrayType(columns[0].type, columns.length), columns);
}

export function transpose(out: Emitter, vectors: readonly Value[]): Value[] {
  return upTo(scalarCount(vectors[0].type)).map((index) =>
    vectorOf(
      out,
      vectors.map((vector) => lane(out, vector, index)),
    ),
  );
}

function scaled(out: Emitter, vector: Value, factor: Value): Value {
  return out.binary('fmul', vector, splatLike(out, factor, vector));
}

/** What a matrix with these columns multiplies. */
function weightsType(columns: readonly Value[]): Type {
  return vectorType(scalarOf(columns[0].type), columns.length);
}

function weightedSum(out: Emitter, columns: readonly Value[], weights: Value): Value {
  return columns
    .map((column, index) => scaled(out, column, lane(out, weights, index)))
    .reduce((sum, term) => out.binary('fadd', sum, term));
}

function dot(site: Site, a: Value, b: Value): Value {
  return site.builtin('dot', scalarOf(a.type), [a, b]);
}

/** The shared builtins take a matrix as one vector of its columns. */
export function onSquareMatrix(site: Site, name: 'determinant' | 'inverse'): Value {
  const [{ out }, columns] = [site, columnsAt(site, 0)];
  const size = columns.length;
  if (scalarCount(columns[0].type) !== size) site.mismatch(0, 'a square matrix');
  const scalar = `f${scalarBits(columns[0].type)}` as Scalar;
  const type: ShaderType = { kind: 'matrix', scalar, rows: size, columns: size, isRowMajor: false };
  const flat = vectorOf(
    out,
    columns.flatMap((column) => allLanes(out, column)),
  );
  if (name === 'determinant') return applyBuiltin(out, name, { kind: 'scalar', scalar }, [type], [flat]);
  const inverse = applyBuiltin(out, name, type, [type], [flat]);
  const picks = (column: number): number[] => upTo(size).map((row) => column * size + row);
  return matrixOf(
    out,
    upTo(size).map((column) => pickLanes(out, inverse, picks(column))),
  );
}

export const MATRICES: Lowerings = {
  Dot: (site) => dot(site, site.number(0, 'float'), site.value(1, site.number(0).type)),
  VectorTimesScalar: (site) =>
    scaled(site.out, site.value(0, site.result('float')), site.value(1, scalarOf(site.result()))),
  MatrixTimesScalar(site) {
    const columns = columnsAt(site, 0);
    const factor = site.value(1, scalarOf(columns[0].type));
    return matrixOf(
      site.out,
      columns.map((column) => scaled(site.out, column, factor)),
    );
  },
  MatrixTimesVector(site) {
    const columns = columnsAt(site, 0);
    return weightedSum(site.out, columns, site.value(1, weightsType(columns)));
  },
  VectorTimesMatrix(site) {
    const columns = columnsAt(site, 1);
    const row = site.value(0, columns[0].type);
    return vectorOf(
      site.out,
      columns.map((column) => dot(site, row, column)),
    );
  },
  MatrixTimesMatrix(site) {
    const [left, right] = [columnsAt(site, 0), columnsAt(site, 1)];
    if (right[0].type !== weightsType(left)) site.mismatch(1, `a matrix with ${left.length} rows`);
    return matrixOf(
      site.out,
      right.map((weights) => weightedSum(site.out, left, weights)),
    );
  },
  OuterProduct(site) {
    const [column, row] = [site.number(0, 'float'), site.number(1, 'float')];
    if (scalarOf(row.type) !== scalarOf(column.type)) site.mismatch(1, 'floats as wide as the first');
    return matrixOf(
      site.out,
      allLanes(site.out, row).map((factor) => scaled(site.out, column, factor)),
    );
  },
  Transpose: (site) => matrixOf(site.out, transpose(site.out, columnsAt(site, 0))),
};
