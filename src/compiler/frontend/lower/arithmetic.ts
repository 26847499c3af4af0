// Operators and conversions on numeric values, lane by lane.

import { isConstant } from '../../ir/constants.ts';
import type { BinaryOpcode, FloatPredicate, IntPredicate } from '../../ir/opcodes.ts';
import { scalarBits, withScalar } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { BinaryOperator, Comparison } from '../tree/expressions.ts';
import { componentCount, isFloat, isSigned, type NumericType, type Scalar } from '../tree/types.ts';
import type { Emitter } from './emitter.ts';
import { irScalar } from './ir-types.ts';
import { inLaneOrder, laneOfComponent, pickLanes, upTo } from './lanes.ts';

/** One of three things, for floats, signed integers and the rest. */
export function bySign<F, S, U>(scalar: Scalar, float: F, signed: S, unsigned: U): F | S | U {
  return isFloat(scalar) ? float : isSigned(scalar) ? signed : unsigned;
}

type Row = readonly [name: string, float: BinaryOpcode, signed: BinaryOpcode, unsigned: BinaryOpcode];

const OPERATORS: Readonly<Record<Exclude<BinaryOperator, Comparison>, Row>> = {
  '+': ['add', 'fadd', 'add', 'add'],
  '-': ['sub', 'fsub', 'sub', 'sub'],
  '*': ['mul', 'fmul', 'mul', 'mul'],
  '/': ['div', 'fdiv', 'sdiv', 'udiv'],
  '%': ['rem', 'frem', 'srem', 'urem'],
  '&': ['and', 'and', 'and', 'and'],
  '|': ['or', 'or', 'or', 'or'],
  '^': ['xor', 'xor', 'xor', 'xor'],
  '<<': ['shl', 'shl', 'shl', 'shl'],
  '>>': ['shr', 'lshr', 'ashr', 'lshr'],
};

const COMPARISONS: Readonly<Record<Comparison, readonly [FloatPredicate, IntPredicate, IntPredicate]>> = {
  '==': ['oeq', 'eq', 'eq'],
  '!=': ['une', 'ne', 'ne'],
  '<': ['olt', 'slt', 'ult'],
  '<=': ['ole', 'sle', 'ule'],
  '>': ['ogt', 'sgt', 'ugt'],
  '>=': ['oge', 'sge', 'uge'],
};

function isComparison(operator: BinaryOperator): operator is Comparison {
  return operator in COMPARISONS;
}

export function operate(out: Emitter, operator: BinaryOperator, scalar: Scalar, left: Value, right: Value): Value {
  if (isComparison(operator)) {
    const [float, signed, unsigned] = COMPARISONS[operator];
    return isFloat(scalar) ? out.fcmp(float, left, right) : out.icmp(isSigned(scalar) ? signed : unsigned, left, right);
  }
  const [name, ...opcodes] = OPERATORS[operator];
  const isShift = operator === '<<' || operator === '>>';
  const operand = isShift ? out.binary('and', right, scalarBits(left.type) - 1, 'amount') : right;
  return out.binary(bySign(scalar, ...opcodes), left, operand, name);
}

export function convert(out: Emitter, value: Value, from: Scalar, to: Scalar): Value {
  if (from === to) return value;
  if (to === 'bool') return isFloat(from) ? out.fcmp('une', value, 0, 'tobool') : out.icmp('ne', value, 0, 'tobool');
  const type = withScalar(value.type, irScalar(to));
  const isNarrowing = scalarBits(type) < scalarBits(value.type);
  if (!isFloat(from)) {
    const widening = isSigned(from) ? 'sext' : 'zext';
    const toFloat = isSigned(from) ? 'sitofp' : 'uitofp';
    return out.cast(isFloat(to) ? toFloat : isNarrowing ? 'trunc' : widening, value, type, 'conv');
  }
  if (isFloat(to)) return out.cast(isNarrowing ? 'fptrunc' : 'fpext', value, type, 'conv');
  const opcode = isSigned(to) ? 'fptosi' : 'fptoui';
  // Direct3D clamps what is out of range, where the plain instruction would fold to poison.
  if (isConstant(value)) return out.call(`${opcode}.sat`, type, [value], [type, value.type]);
  return out.cast(opcode, value, type, 'conv');
}

/** Between two types with as many components. */
export function convertShape(out: Emitter, value: Value, from: NumericType, to: NumericType): Value {
  const picks = upTo(componentCount(to)).map((component) => laneOfComponent(from, component));
  return convert(out, pickLanes(out, value, inLaneOrder(to, picks)), from.scalar, to.scalar);
}
