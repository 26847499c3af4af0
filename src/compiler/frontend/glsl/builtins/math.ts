// Functions of numbers, vectors and matrices.

import type { Builtin } from '../../tree/builtins.ts';
import type { Comparison } from '../../tree/expressions.ts';
import type { NumericType } from '../../tree/types.ts';
import { numericTypeOf } from '../check/maker.ts';
import { FLOATS, INTEGERS, matrix, SIGNED, SIZES, vector } from '../check/types.ts';
import { anySize, calling, define, eachComponent, lazily, vectorsOf } from './forms.ts';
import type { Build, Entry, Form } from './forms.ts';

const SINGLE = anySize(['f32', 'f16']);
const REAL = anySize(FLOATS);
const WITH_SIGN = anySize([...FLOATS, ...SIGNED]);
const NUMBERS = [...FLOATS, ...INTEGERS];
const MATRICES = FLOATS.flatMap((scalar) =>
  SIZES.flatMap((columns) => SIZES.map((rows) => matrix(scalar, columns, rows))),
);
const SQUARE = MATRICES.filter(({ rows, columns }) => rows === columns);

// prettier-ignore
const OF_ONE: readonly (readonly [string, Builtin, readonly NumericType[], string])[] = [
  ['radians', 'radians', SINGLE, 'Converts degrees to radians.'],
  ['degrees', 'degrees', SINGLE, 'Converts radians to degrees.'],
  ['sin', 'sin', SINGLE, 'The sine of an angle in radians.'],
  ['cos', 'cos', SINGLE, 'The cosine of an angle in radians.'],
  ['tan', 'tan', SINGLE, 'The tangent of an angle in radians.'],
  ['asin', 'asin', SINGLE, 'The angle that has this sine.'],
  ['acos', 'acos', SINGLE, 'The angle that has this cosine.'],
  ['sinh', 'sinh', SINGLE, 'The hyperbolic sine.'],
  ['cosh', 'cosh', SINGLE, 'The hyperbolic cosine.'],
  ['tanh', 'tanh', SINGLE, 'The hyperbolic tangent.'],
  ['asinh', 'asinh', SINGLE, 'The inverse of sinh.'],
  ['acosh', 'acosh', SINGLE, 'The inverse of cosh.'],
  ['atanh', 'atanh', SINGLE, 'The inverse of tanh.'],
  ['exp', 'exp', SINGLE, 'e to the power x.'],
  ['exp2', 'exp2', SINGLE, '2 to the power x.'],
  ['log', 'log', SINGLE, 'The natural logarithm.'],
  ['log2', 'log2', SINGLE, 'The logarithm to base 2.'],
  ['sqrt', 'sqrt', REAL, 'The square root.'],
  ['inversesqrt', 'rsqrt', REAL, '1 over the square root.'],
  ['abs', 'abs', WITH_SIGN, 'The value without its sign.'],
  ['sign', 'sign', WITH_SIGN, '-1, 0 or 1.'],
  ['floor', 'floor', REAL, 'Rounds down.'],
  ['ceil', 'ceil', REAL, 'Rounds up.'],
  ['trunc', 'trunc', REAL, 'Rounds towards zero.'],
  ['round', 'round', REAL, 'Rounds to the nearest whole number. Here a tie goes to the even one.'],
  ['roundEven', 'round', REAL, 'Rounds to the nearest whole number, and a tie to the even one.'],
  ['fract', 'frac', REAL, 'x - floor(x).'],
  ['normalize', 'normalize', REAL, 'The vector divided by its length.'],
  ['inverse', 'inverse', SQUARE, 'The matrix that undoes this one.'],
];

/** With a second form, in which the parameters marked `?` are scalars. */
function orScalars(signature: string, types: readonly NumericType[], builtin: Builtin): Form[] {
  return [
    [signature.replaceAll('?', 'T'), types, builtin],
    [signature.replaceAll('?', 'S'), types.filter(({ kind }) => kind === 'vector'), eachComponent(builtin)],
  ];
}

const chooseByMask: Build = ({ make, result }, ...given) =>
  make.once(given, (x, y, mask) => make.builtin('select', result, mask, y, x));

const splitWhole: Build = ({ make, result }, value, whole) =>
  make.once([value], (x) => make.binary(x, '-', make.assign(whole, make.builtin('trunc', result, x))));

const splitExponent: Build = ({ make, result }, value, exponent) =>
  make.once([value], (x) =>
    make.sequence([
      make.assign(exponent, make.builtin('exponent', make.convert(x, 'i32').type, x)),
      make.builtin('significand', result, x),
    ]),
  );

/** The result is held transposed, so the row comes first, as a matrix of one column. */
const outerProduct: Build = ({ make, result }, ...given) =>
  make.once(given, (column, row) => {
    const { scalar } = numericTypeOf(column);
    const [rows, columns] = result.kind === 'matrix' ? [result.columns, result.rows] : [1, 1];
    return make.builtin(
      'matrixMultiply',
      result,
      make.compose(matrix(scalar, columns, 1), [row]),
      make.compose(matrix(scalar, 1, rows), [column]),
    );
  });

// prettier-ignore
const COMPARISONS: readonly (readonly [string, Comparison])[] = [
  ['lessThan', '<'], ['lessThanEqual', '<='], ['greaterThan', '>'], ['greaterThanEqual', '>='], ['equal', '=='], ['notEqual', '!='],
];

// prettier-ignore
export const MATH_FUNCTIONS: readonly Entry[] = [
  ...OF_ONE.map(([name, builtin, types, meaning]) => define(name, meaning, ['T(T x)', types, builtin])),
  define('atan', 'The angle that has this tangent, or the angle of the point (x, y).', ['T(T y, T x)', SINGLE, 'atan2'], ['T(T x)', SINGLE, 'atan']),
  define('pow', 'x to the power y. It is undefined for a negative x.', ['T(T x, T y)', SINGLE, 'pow']),
  define('mod', 'x - y * floor(x / y).', ...orScalars('T(T x, ? y)', REAL, 'mod')),
  define('modf', 'Gives the fraction, and stores the whole part. Both have the sign of x.', ['T(T x, out T whole)', REAL, splitWhole]),
  define('min', 'The smaller of the two.', ...orScalars('T(T x, ? y)', anySize(NUMBERS), 'min')),
  define('max', 'The larger of the two.', ...orScalars('T(T x, ? y)', anySize(NUMBERS), 'max')),
  define('clamp', 'Keeps x between the two limits.', ...orScalars('T(T x, ? low, ? high)', anySize(NUMBERS), 'clamp')),
  define('mix', 'Goes from x to y as a goes from 0 to 1. A boolean chooses y where it is true.',
    ...orScalars('T(T x, T y, ? a)', REAL, 'lerp'), ['T(T x, T y, B a)', anySize([...NUMBERS, 'bool']), chooseByMask]),
  define('step', '0 below the edge, and 1 from there on.', ...orScalars('T(? edge, T x)', REAL, 'step')),
  define('smoothstep', 'Rises smoothly from 0 to 1 between the edges.', ...orScalars('T(? edge0, ? edge1, T x)', REAL, 'smoothstep')),
  define('isnan', 'Whether it is not a number.', ['B(T x)', REAL, 'isNan']),
  define('isinf', 'Whether it is infinite.', ['B(T x)', REAL, 'isInf']),
  define('fma', 'a * b + c.', ['T(T a, T b, T c)', REAL, 'fma']),
  define('frexp', 'Gives a significand from 0.5 up to 1, and stores the power of two.', ['T(T x, out I exponent)', REAL, splitExponent]),
  define('ldexp', 'x times a power of two.', ['T(T x, I exponent)', REAL, 'scaleByPowerOfTwo']),

  define('length', "The vector's length.", ['S(T x)', REAL, 'length']),
  define('distance', 'The distance between two points.', ['S(T a, T b)', REAL, 'distance']),
  define('dot', 'The sum of the products of the components.', ['S(T a, T b)', REAL, 'dot']),
  define('cross', 'The cross product.', ['T(T a, T b)', FLOATS.map((scalar) => vector(scalar, 3)), 'cross']),
  define('faceforward', 'The normal, reversed unless the reference faces the incident vector.', ['T(T normal, T incident, T reference)', REAL, 'faceForward']),
  define('reflect', 'The direction after a bounce. The normal must have length 1.', ['T(T incident, T normal)', REAL, 'reflect']),
  define('refract', 'The direction after bending, or zero if it is all reflected.', ['T(T incident, T normal, S ratio)', REAL, 'refract']),

  define('matrixCompMult', 'Multiplies component by component.', ['T(T x, T y)', MATRICES, ({ make }, x, y) => make.binary(x, '*', y)]),
  define('determinant', "The matrix's determinant.", ['S(T m)', SQUARE, 'determinant']),
  lazily('transpose', 'Swaps rows and columns.', () => MATRICES.map((type) => ({
    result: matrix(type.scalar, type.columns, type.rows),
    parameters: [{ name: 'm', type, direction: 'in' }],
    build: calling('transpose'),
  }))),
  lazily('outerProduct', 'The matrix product of a column and a row.', () => MATRICES.map((result) => ({
    result,
    parameters: [
      { name: 'column', type: vector(result.scalar, result.columns), direction: 'in' },
      { name: 'row', type: vector(result.scalar, result.rows), direction: 'in' },
    ],
    build: outerProduct,
  }))),

  ...COMPARISONS.map(([name, operator]) => define(name, `x ${operator} y, for each component.`,
    ['B(T x, T y)', vectorsOf(/^[=!]/.test(operator) ? [...NUMBERS, 'bool'] : NUMBERS), ({ make }, x, y) => make.binary(x, operator, y)])),
  define('any', 'Whether some component is true.', ['bool(T x)', vectorsOf(['bool']), 'any']),
  define('all', 'Whether every component is true.', ['bool(T x)', vectorsOf(['bool']), 'all']),
  define('not', '!x, for each component.', ['T(T x)', vectorsOf(['bool']), ({ make }, x) => make.unary('not', x)]),
];
