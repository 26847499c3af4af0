// The built-in meanings of the operators.

import type { Span } from '../../../support/diagnostics.ts';
import type { BinaryOperator } from '../../tree/expressions.ts';
import { BASES, combineBases, isFloating, isLiteral } from './bases.ts';
import type { Base } from './bases.ts';
import type { Checker } from './checker.ts';
import { classify, convert, convertNumber, requireWritable, shapeConverts } from './conversions.ts';
import { settled } from './literals.ts';
import { BOOL, components, isOpaque, nameOf, numeric, numericOf, SCALAR } from './types.ts';
import type { Numeric, Shape, Type } from './types.ts';
import { binary, builtin, constant, converted, integerOf, unary, unknownValue } from './values.ts';
import type { Value } from './values.ts';

const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=']);
const BITWISE = new Set(['&', '|', '^']);
const SHIFTS = new Set(['<<', '>>']);

/** Undefined if the operator does not take the operand, which is then reported. */
function operandType(c: Checker, operator: string, { type }: Value, span: Span): Numeric | undefined {
  const number = type.kind === 'enum' ? type.underlying : numericOf(type);
  if (!number) {
    if (!isOpaque(type))
      c.error(span, `the operator '${operator}' needs a scalar, a vector or a matrix, not a '${nameOf(type)}'`);
  } else if (isFloating(number.base) && (BITWISE.has(operator) || SHIFTS.has(operator) || operator === '~')) {
    c.error(span, `the operator '${operator}' needs integers, not a '${nameOf(type)}'`);
  } else return number;
  return undefined;
}

function asNumber(value: Value, type: Numeric): Value {
  return value.type === type ? value : { type, node: value.node };
}

/** The larger if the smaller fills it, or else the one that the other is cut down to. */
function combineShapes(left: Shape, right: Shape): Shape | undefined {
  const [larger, smaller] = components(left) >= components(right) ? [left, right] : [right, left];
  return shapeConverts(smaller, larger) ? larger : shapeConverts(larger, smaller) ? smaller : undefined;
}

function workingBase(operator: string, left: Base, right: Base): Base {
  if (SHIFTS.has(operator)) {
    if (isLiteral(left) && !isLiteral(right)) return right === 'uint' ? 'uint' : 'int';
    return left === 'bool' ? 'int' : left;
  }
  const base = combineBases(left, right);
  return base === 'bool' && operator !== '==' && operator !== '!=' && !BITWISE.has(operator) ? 'int' : base;
}

/**
 * In DXC an enum that meets another type has no sign of its own, so `A - 1` is an `int` even if `A` is based on `uint`.
 */
function baseInMix({ type }: Value, { base }: Numeric, isMixed: boolean): Base {
  return isMixed && type.kind === 'enum' && base === 'uint' ? 'int' : base;
}

function checkDivision(c: Checker, operator: string, { base }: Numeric, divisor: Value, span: Span): void {
  if (operator !== '/' && operator !== '%') return;
  if (BASES[base].scalar === 'minI16')
    c.error(span, 'signed minimum-precision integers cannot be divided; cast to int first');
  else if (operator === '%' && base === 'double')
    c.error(span, "the operator '%' cannot be used on doubles; cast to float first");
  else if (integerOf(divisor) === 0n) c.warn(span, 'division by zero');
}

function checkLogical(c: Checker, operator: '&&' | '||', left: Value, right: Value, shape: Shape, span: Span): Value {
  const isShort = c.year >= 2021;
  if (isShort && [left, right].some(({ type }) => type.kind === 'numeric' && components(type) > 1)) {
    return c.error(
      span,
      `the operands of '${operator}' must be scalars; for vectors use ${operator === '&&' ? 'and' : 'or'}()`,
    );
  }
  const type = numeric('bool', isShort ? SCALAR : shape);
  const [a, b] = [convert(c, left, type, span), convert(c, right, type, span)];
  if (!isShort) return binary(operator === '&&' ? '&' : '|', a, b, type, span);
  const known = integerOf(a);
  if (known !== undefined) return { type, node: (known === 1n) === (operator === '&&') ? b.node : a.node };
  return { type, node: { kind: 'logical', type: type.shader, span, operator, left: a.node, right: b.node } };
}

export function checkBinary(c: Checker, operator: string, leftValue: Value, rightValue: Value, span: Span): Value {
  const leftType = operandType(c, operator, leftValue, span);
  const rightType = leftType && operandType(c, operator, rightValue, span);
  if (!leftType || !rightType) return unknownValue(span);
  let [left, right] = [asNumber(leftValue, leftType), asNumber(rightValue, rightType)];
  const shape = combineShapes(leftType, rightType);
  if (!shape)
    return c.error(
      span,
      `cannot convert from '${nameOf(rightType)}' to '${nameOf(leftType)}' for the operator '${operator}'`,
    );
  if (operator === '&&' || operator === '||') return checkLogical(c, operator, left, right, shape, span);

  const isMixed = leftValue.type !== rightValue.type && !SHIFTS.has(operator);
  let base = workingBase(operator, baseInMix(leftValue, leftType, isMixed), baseInMix(rightValue, rightType, isMixed));
  if (
    COMPARISONS.has(operator) &&
    isLiteral(base) &&
    (left.node.kind !== 'constant' || right.node.kind !== 'constant')
  ) {
    [left, right] = [settled(left), settled(right)];
    base = combineBases(numericOf(left.type)?.base ?? base, numericOf(right.type)?.base ?? base);
  }
  const type = numeric(base, shape);
  checkDivision(c, operator, type, right, span);
  const resultType = COMPARISONS.has(operator) ? numeric('bool', shape) : type;
  const result = binary(
    operator as BinaryOperator,
    convert(c, left, type, span),
    convert(c, right, type, span),
    resultType,
    span,
  );
  if (leftValue.type.kind === 'enum' && leftValue.type === rightValue.type && !COMPARISONS.has(operator)) {
    return { type: leftValue.type, node: result.node };
  }
  return base === 'bool' && BITWISE.has(operator) ? converted(result, numeric('int', shape), span) : result;
}

/** `x += y`, and with `yields` also `x++` and `++x`. */
export function checkUpdate(
  c: Checker,
  operator: string,
  target: Value,
  operand: Value,
  span: Span,
  yields: 'old' | 'new' = 'new',
): Value {
  const targetType = operandType(c, operator, target, span);
  const givenType = targetType && operandType(c, operator, operand, span);
  if (!targetType || !givenType || !requireWritable(c, target, span)) return unknownValue(span);
  if (targetType.base === 'bool' && !BITWISE.has(operator))
    return c.error(span, `the operator '${operator}' cannot update a bool`);
  const type = numeric(workingBase(operator, targetType.base, givenType.base), targetType);
  checkDivision(c, operator, type, operand, span);
  const { node } = convert(c, asNumber(operand, givenType), type, span);
  const update = { target: target.node, operator: operator as BinaryOperator, operand: node, yields };
  return { type: target.type, node: { kind: 'update', type: target.type.shader, span, ...update } };
}

export function checkStep(c: Checker, operator: string, target: Value, span: Span, yields: 'old' | 'new'): Value {
  const type = operandType(c, operator, target, span);
  if (!type) return unknownValue(span);
  if (target.type.kind === 'enum') return c.error(span, `the operator '${operator}' cannot be used on an enum`);
  return checkUpdate(c, operator[0], target, constant(numeric(type.base), [1n], span), span, yields);
}

export function checkUnary(c: Checker, operator: string, value: Value, span: Span): Value {
  const given = operandType(c, operator, value, span);
  if (!given) return unknownValue(span);
  const type = numeric(operator === '!' ? 'bool' : given.base === 'bool' ? 'int' : given.base, given);
  const operand = convertNumber(asNumber(value, given), type, span);
  if (operator === '+') return { type, node: operand.node };
  const result = unary(operator === '!' ? 'not' : operator === '-' ? 'negate' : 'complement', operand, type, span);
  return value.type.kind === 'enum' && type === given ? { type: value.type, node: result.node } : result;
}

/** Evaluates one arm. */
export function chosen(condition: Value, ifTrue: Value, ifFalse: Value, type: Type, span: Span): Value {
  const known = integerOf(condition);
  if (known !== undefined) return { type, node: (known ? ifTrue : ifFalse).node };
  const arms = { ifTrue: ifTrue.node, ifFalse: ifFalse.node };
  return { type, node: { kind: 'conditional', type: ifTrue.node.type, span, condition: condition.node, ...arms } };
}

export function checkConditional(c: Checker, condition: Value, ifTrue: Value, ifFalse: Value, span: Span): Value {
  const test = operandType(c, '?:', condition, span);
  if (!test || isOpaque(ifTrue.type) || isOpaque(ifFalse.type)) return unknownValue(span);
  const isShort = c.year >= 2021;
  if (isShort && components(test) > 1)
    return c.error(span, "the condition of '?:' must be a scalar; for vectors use select()");
  const [first, second] = [ifTrue.type, ifFalse.type];
  const choose = (type: Type): Value =>
    chosen(
      convert(c, condition, BOOL, span),
      convert(c, ifTrue, type, span),
      convert(c, ifFalse, type, span),
      type,
      span,
    );
  if (first.kind === 'enum' && first === second && components(test) === 1) return choose(first);
  const object = [first, second].find(({ kind }) => kind === 'resource');
  if (object && classify(c, first, object) && classify(c, second, object)) return choose(object);
  if (first.kind === 'heap' && first === second) return choose(first);

  const [a, b] = [numericOf(first), numericOf(second)];
  const pair = `'${nameOf(first)}' and '${nameOf(second)}'`;
  if (!a || !b)
    return c.error(
      span,
      `the results of '?:' must be scalars, vectors, matrices or resources of one type, not ${pair}`,
    );
  const arms = combineShapes(a, b);
  if (!arms) return c.error(span, `the results of '?:' have dimensions that do not match: ${pair}`);
  if (components(arms) > 1 && components(test) > 1 && (test.rows !== arms.rows || test.columns !== arms.columns)) {
    return c.error(span, `the condition of '?:' is a '${nameOf(test)}', which does not match its results`);
  }
  const shape = components(arms) > 1 ? arms : components(test) > 1 ? test : SCALAR;
  const type = numeric(combineBases(a.base, b.base), shape);
  if (isShort) return choose(type);
  const mask = convert(c, condition, numeric('bool', shape), span);
  return builtin('select', [mask, convert(c, ifTrue, type, span), convert(c, ifFalse, type, span)], type, span);
}
