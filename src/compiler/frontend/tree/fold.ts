// Arithmetic on the components of constants.

import { integerToNumber } from '../../support/float-arithmetic.ts';
import { floatToNumber, numberToFloat, roundTo, roundToIntegral } from '../../support/float.ts';
import type { FloatFormat } from '../../support/float.ts';
import type { Builtin } from './builtins.ts';
import type { BinaryOperator, Unary } from './expressions.ts';
import { isFloat, isSigned } from './types.ts';
import type { Scalar } from './types.ts';

export type Component = number | bigint;

// prettier-ignore
const WIDTHS: Readonly<Record<Scalar, number>> = {
  bool: 1, i8: 8, u8: 8, i16: 16, u16: 16, i32: 32, u32: 32, i64: 64, u64: 64, f16: 16, f32: 32, f64: 64, minI16: 16, minU16: 16, minF16: 16,
};

function formatOf(scalar: Scalar): FloatFormat {
  return scalar === 'f64' ? 'double' : scalar === 'f32' ? 'float' : 'half';
}

/** Converts a component of any type. A float that is out of an integer's range saturates. */
export function convertComponent(value: Component, to: Scalar): Component {
  if (to === 'bool') return value === 0 || value === 0n ? 0n : 1n;
  if (isFloat(to)) {
    if (typeof value === 'bigint') {
      return Number.isSafeInteger(Number(value))
        ? convertComponent(Number(value), to)
        : integerToNumber(formatOf(to), value);
    }
    return to === 'f32' ? Math.fround(value) : to === 'f64' ? value : roundTo('half', value);
  }
  const width = WIDTHS[to];
  if (typeof value === 'bigint') return isSigned(to) ? BigInt.asIntN(width, value) : BigInt.asUintN(width, value);
  const limit = 1n << BigInt(isSigned(to) ? width - 1 : width);
  const least = isSigned(to) ? -limit : 0n;
  if (Number.isNaN(value)) return 0n;
  return value >= limit ? limit - 1n : value <= least ? least : BigInt(Math.trunc(value));
}

export function foldUnary(operator: Unary['operator'], value: Component, scalar: Scalar): Component {
  if (operator === 'not') return value ? 0n : 1n;
  return convertComponent(operator === 'negate' ? -value : ~value, scalar);
}

function compare(operator: BinaryOperator, a: Component, b: Component): boolean | undefined {
  // prettier-ignore
  switch (operator) {
    case '==': return a === b;
    case '!=': return a !== b;
    case '<': return a < b;
    case '<=': return a <= b;
    case '>': return a > b;
    case '>=': return a >= b;
    default: return undefined;
  }
}

function floatArithmetic(operator: BinaryOperator, a: number, b: number): number | undefined {
  // prettier-ignore
  switch (operator) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '%': return a % b;
    default: return undefined;
  }
}

function integerArithmetic(operator: BinaryOperator, a: bigint, b: bigint, width: number): bigint | undefined {
  // prettier-ignore
  switch (operator) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return b ? a / b : undefined;
    case '%': return b ? a % b : undefined;
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    case '<<': return a << (b & BigInt(width - 1));
    case '>>': return a >> (b & BigInt(width - 1));
    default: return undefined;
  }
}

/** Undefined for an integer division by zero. */
export function foldBinary(
  operator: BinaryOperator,
  a: Component,
  b: Component,
  scalar: Scalar,
): Component | undefined {
  const truth = compare(operator, a, b);
  if (truth !== undefined) return BigInt(truth);
  const result =
    typeof a === 'number'
      ? floatArithmetic(operator, a, Number(b))
      : integerArithmetic(operator, a, BigInt(b), WIDTHS[scalar]);
  return result === undefined ? undefined : convertComponent(result, scalar);
}

/** Those that DXC works out exactly when their arguments are constant, where a GPU would approximate. */
// prettier-ignore
const FLOAT_FUNCTIONS: Partial<Record<Builtin, (a: number, b: number) => number>> = {
  sin: Math.sin, cos: Math.cos, tan: Math.tan, asin: Math.asin, acos: Math.acos, atan: Math.atan, atan2: Math.atan2,
  sinh: Math.sinh, cosh: Math.cosh, tanh: Math.tanh, sqrt: Math.sqrt, rsqrt: (a) => 1 / Math.sqrt(a), rcp: (a) => 1 / a,
  exp: Math.exp, exp2: (a) => 2 ** a, log: Math.log, log2: Math.log2, log10: Math.log10, pow: Math.pow,
  floor: Math.floor, ceil: Math.ceil, trunc: Math.trunc, round: (a) => roundToIntegral(a), frac: (a) => a - Math.floor(a),
};

const least = (a: Component, b: Component): Component => (b < a || Number.isNaN(a) ? b : a);
const greatest = (a: Component, b: Component): Component => (b > a || Number.isNaN(a) ? b : a);

function bitcast(value: Component, from: Scalar, to: Scalar): Component | undefined {
  const bits = typeof value === 'number' ? numberToFloat(formatOf(from), value) : BigInt.asUintN(WIDTHS[from], value);
  const result = isFloat(to) ? floatToNumber(formatOf(to), bits) : bits;
  // A number cannot hold the payload of a NaN.
  return Number.isNaN(result) || Number.isNaN(value) ? undefined : result;
}

function applyBuiltin(
  builtin: Builtin,
  [a, b, c]: readonly Component[],
  from: Scalar,
  to: Scalar,
): Component | undefined {
  // prettier-ignore
  switch (builtin) {
    case 'abs': return typeof a === 'number' ? Math.abs(a) : a < 0n ? -a : a;
    case 'min': return least(a, b);
    case 'max': return greatest(a, b);
    case 'clamp': return least(greatest(a, b), c);
    case 'select': return a ? b : c;
    case 'bitcast': return bitcast(a, from, to);
    default: return FLOAT_FUNCTIONS[builtin]?.(Number(a), Number(b));
  }
}

/** One component of a builtin that works component by component, if it is one that we fold. */
export function foldBuiltin(
  builtin: Builtin,
  values: readonly Component[],
  from: Scalar,
  to: Scalar,
): Component | undefined {
  const result = applyBuiltin(builtin, values, from, to);
  return result === undefined ? undefined : convertComponent(result, to);
}
