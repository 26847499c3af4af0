// Functions of whole vectors and matrices.

import { i32Constant } from '../../../ir/constants.ts';
import { I1, scalarBits, scalarCount, scalarOf } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { GeometryBuiltin } from '../../tree/builtins.ts';
import { componentCount, isFloat, type NumericType } from '../../tree/types.ts';
import { bySign, operate } from '../arithmetic.ts';
import { numberIn, type Emitter } from '../emitter.ts';
import { allLanes, componentsOf, lane, splatLike, transposed, upTo, vectorOf } from '../lanes.ts';
import { numeric } from '../places/parts.ts';
import { inverseRoot, squareRoot } from './floats.ts';
import { power } from './math.ts';
import { intrinsic, type Lowering, type Lowerings, type Site } from './site.ts';

/** Direct3D has no dot product of doubles. */
function dot({ out, scalar }: Site, a: Value, b: Value): Value {
  const count = scalarCount(a.type);
  const hasOperation = count > 1 && count <= 4 && !(isFloat(scalar) && scalarBits(a.type) === 64);
  if (hasOperation)
    return out.call(bySign(scalar, 'dx.fdot', 'dx.sdot', 'dx.udot'), scalarOf(a.type), [a, b], [a.type]);
  return allLanes(out, operate(out, '*', scalar, a, b)).reduce((sum, term) => operate(out, '+', scalar, sum, term));
}

function length({ out }: Site, x: Value): Value {
  if (scalarCount(x.type) === 1) return out.apply('fabs', x);
  const squares = allLanes(out, out.binary('fmul', x, x));
  return squareRoot(
    out,
    squares.reduce((sum, square) => out.binary('fadd', sum, square)),
  );
}

function scaled({ out }: Site, vector: Value, factor: Value): Value {
  return out.binary('fmul', vector, splatLike(out, factor, vector));
}

function refract(site: Site, incident: Value, normal: Value, ratio: Value): Value {
  const { out } = site;
  const oneLess = (value: Value): Value => out.binary('fsub', numberIn(value.type, 1), value);
  const square = (value: Value): Value => out.binary('fmul', value, value);
  const cosine = dot(site, incident, normal);
  const radicand = oneLess(out.binary('fmul', oneLess(square(cosine)), square(ratio)));
  const along = out.binary('fadd', out.binary('fmul', ratio, cosine), squareRoot(out, radicand));
  const refracted = out.binary('fsub', scaled(site, incident, ratio), scaled(site, normal, along));
  return out.select(out.fcmp('oge', radicand, 0), refracted, numberIn(refracted.type, 0), 'refract');
}

/**
 * The determinant of what some rows and columns of a square matrix leave, by expansion along the first of those rows.
 */
export function minorOf(
  out: Emitter,
  components: readonly Value[],
  rows: readonly number[],
  columns: readonly number[],
): Value {
  const inRow = (column: number): Value => components[rows[0] * Math.sqrt(components.length) + column];
  if (columns.length === 1) return inRow(columns[0]);
  const terms = columns.map((column, at) =>
    out.binary('fmul', inRow(column), minorOf(out, components, rows.slice(1), columns.toSpliced(at, 1))),
  );
  return terms.reduce((sum, term, at) => out.binary(at % 2 ? 'fsub' : 'fadd', sum, term));
}

function determinant({ out, argumentTypes }: Site, matrix: Value): Value {
  const type = numeric(argumentTypes[0]);
  const all = upTo(Math.sqrt(componentCount(type)));
  return minorOf(out, componentsOf(out, matrix, type), all, all);
}

function matrixMultiply({ out, argumentTypes, result, scalar }: Site, left: Value, right: Value): Value {
  const [a, b] = argumentTypes.map(numeric);
  const [rows, inner] = a.kind === 'matrix' ? [a.rows, a.columns] : [1, componentCount(a)];
  const columns = b.kind === 'matrix' ? b.columns : 1;
  if ([left.type, right.type, result].every(({ kind }) => kind === 'vector')) {
    const shape = [rows, inner, columns].map(i32Constant);
    return out.call('matrix.multiply', result, [left, right, ...shape], [result, left.type, right.type]);
  }
  // LLVM's intrinsic takes no scalars.
  const [x, y] = [allLanes(out, left), allLanes(out, right)];
  const cells = upTo(rows * columns).map((at) =>
    upTo(inner)
      .map((k) => operate(out, '*', scalar, x[k * rows + (at % rows)], y[Math.floor(at / rows) * inner + k]))
      .reduce((sum, term) => operate(out, '+', scalar, sum, term)),
  );
  return vectorOf(out, cells);
}

function transpose({ out, argumentTypes }: Site, matrix: Value): Value {
  const type: NumericType = numeric(argumentTypes[0]);
  return type.kind === 'matrix' ? transposed(out, matrix, type.rows, type.columns) : matrix;
}

function lighting({ out }: Site, diffuse: Value, specular: Value, exponent: Value): Value {
  const [zero, one] = [0, 1].map((number) => numberIn(diffuse.type, number));
  const isUnlit = out.fcmp('olt', diffuse, zero);
  const isDull = out.binary('or', isUnlit, out.fcmp('olt', specular, zero));
  return vectorOf(out, [
    one,
    out.select(isUnlit, zero, diffuse),
    out.select(isDull, zero, power(out, specular, exponent)),
    one,
  ]);
}

function truthOf(name: string): Lowering {
  return ({ out }, x) => (x.type.kind === 'vector' ? out.call(name, I1, [x], [x.type]) : x);
}

export const GEOMETRY: Lowerings<GeometryBuiltin> = {
  cross: intrinsic('dx.cross'),
  normalize: (site, x) => scaled(site, x, inverseRoot(site.out, dot(site, x, x))),
  reflect(site, incident, normal) {
    const twice = site.out.binary('fmul', dot(site, incident, normal), 2);
    return site.out.binary('fsub', incident, scaled(site, normal, twice), 'reflect');
  },
  faceForward: (site, normal, incident, reference) =>
    site.out.select(site.out.fcmp('olt', dot(site, incident, reference), 0), normal, site.out.negate(normal)),
  dst({ out, scalar }, a, b) {
    const product = operate(out, '*', scalar, lane(out, a, 1), lane(out, b, 1));
    return vectorOf(out, [numberIn(product.type, 1), product, lane(out, a, 2), lane(out, b, 3)]);
  },
  dot,
  length,
  distance: (site, a, b) => length(site, site.out.binary('fsub', a, b)),
  determinant,
  any: truthOf('dx.any'),
  all: truthOf('dx.all'),
  refract,
  matrixMultiply,
  transpose,
  lit: lighting,
};
