import type { Span } from '../../../support/diagnostics.ts';
import type { BinaryOperator, Expression } from '../../tree/expressions.ts';
import { isNumeric, type NumericType, type ShaderType } from '../../tree/types.ts';
import type { Checker } from './checker.ts';
import { adviceOnIntegers, commonScalar, convert } from './conversions.ts';
import { Maker, numericTypeOf, range } from './maker.ts';
import { isWritable } from './places.ts';
import {
  BOOL,
  contentsOf,
  isInteger,
  isSameType,
  lengthOf,
  matrix,
  spellType,
  UNKNOWN,
  vector,
  withScalar,
} from './types.ts';

/** Comparing whole arrays takes code for every element. */
const MOST_COMPARED = 4096;

function isArithmetic(type: ShaderType): type is NumericType {
  return isNumeric(type) && type.scalar !== 'bool';
}

export function checkUnary(
  c: Checker,
  operator: string,
  operand: Expression,
  span: Span,
  yields: 'old' | 'new',
): Expression {
  const make = new Maker(span);
  const { type } = operand;
  if (type === UNKNOWN) return operand;
  const fits = operator === '!' ? type === BOOL : operator === '~' ? isInteger(type) : isArithmetic(type);
  if (!fits) return c.error(span, `'${operator}' does not work on a '${spellType(type)}'`);
  if (operator === '+') return make.compose(type, [operand]);
  if (operator.length === 1)
    return make.unary(operator === '-' ? 'negate' : operator === '!' ? 'not' : 'complement', operand);
  if (!isWritable(c, operand, span)) return make.unknown;
  const one = make.constant(numericTypeOf(operand), 1);
  return { kind: 'update', type, span, target: operand, operator: operator === '++' ? '+' : '-', operand: one, yields };
}

/** The two with one scalar type, if they can have one. */
function balanced(c: Checker, left: Expression, right: Expression): [Expression, Expression] | undefined {
  if (!isNumeric(left.type) || !isNumeric(right.type))
    return isSameType(left.type, right.type) ? [left, right] : undefined;
  const scalar = commonScalar(c, left.type.scalar, right.type.scalar);
  return scalar && [new Maker(left.span).convert(left, scalar), new Maker(right.span).convert(right, scalar)];
}

function areEqual(make: Maker, left: Expression, right: Expression): Expression {
  const { type } = left;
  if (isNumeric(type)) return make.builtin('all', BOOL, make.binary(left, '==', right));
  const count = type.kind === 'struct' ? type.fields.length : lengthOf(type);
  // In halves, so that a long array makes no deep tree.
  const all = (truths: Expression[]): Expression =>
    truths.length === 1 ? truths[0] : make.binary(all(truths.splice(0, truths.length >> 1)), '&', all(truths));
  return make.once([left, right], (a, b) =>
    all(range(0, count).map((at) => areEqual(make, make.part(a, at), make.part(b, at)))),
  );
}

/** Both are held transposed, so they multiply in the other order. */
function product(make: Maker, left: Expression, right: Expression): Expression | undefined {
  const [a, b] = [left, right].map(numericTypeOf);
  if (lengthOf(a) !== (b.kind === 'matrix' ? b.columns : lengthOf(b))) return undefined;
  const type =
    a.kind !== 'matrix'
      ? vector(a.scalar, lengthOf(b))
      : b.kind === 'matrix'
        ? matrix(a.scalar, b.rows, a.columns)
        : vector(a.scalar, a.columns);
  return make.once([left, right], (x, y) => make.builtin('matrixMultiply', type, y, x));
}

function operation(
  c: Checker,
  make: Maker,
  operator: string,
  given: readonly [Expression, Expression],
): Expression | undefined {
  if (['&&', '||', '^^'].includes(operator)) {
    const [left, right] = given;
    if (left.type !== BOOL || right.type !== BOOL) return undefined;
    if (operator !== '&&' && operator !== '||') return make.binary(left, '!=', right);
    return { kind: 'logical', type: BOOL, span: make.span, operator, left, right };
  }
  const isShift = operator === '<<' || operator === '>>';
  if (
    isShift &&
    (!given.every(({ type }) => isInteger(type)) ||
      (given[0].type.kind === 'scalar' && given[1].type.kind !== 'scalar'))
  )
    return undefined;
  const [left, right] = isShift
    ? [given[0], make.convert(given[1], numericTypeOf(given[0]).scalar)]
    : (balanced(c, ...given) ?? []);
  if (!left || !right) return undefined;
  const [a, b] = [left.type, right.type];
  if (operator === '==' || operator === '!=') {
    const { isOpaque, hasNumbers, count } = contentsOf(a);
    if (!isSameType(a, b) || isOpaque || !hasNumbers) return undefined;
    if (count > MOST_COMPARED)
      return c.error(make.span, `values of more than ${MOST_COMPARED} scalars cannot be compared whole`);
    if (a.kind === 'scalar') return make.binary(left, operator, right);
    return operator === '==' ? areEqual(make, left, right) : make.unary('not', areEqual(make, left, right));
  }
  if (!isArithmetic(a) || !isArithmetic(b)) return undefined;
  const scalars = [a, b].filter(({ kind }) => kind === 'scalar').length;
  if (operator === '*' && scalars === 0 && (a.kind === 'matrix' || b.kind === 'matrix'))
    return product(make, left, right);
  const fits = /^[<>]=?$/.test(operator)
    ? scalars === 2
    : (scalars > 0 || a === b) && ('+-*/'.includes(operator) || isInteger(a));
  return fits ? make.binary(left, operator as BinaryOperator, right) : undefined;
}

function adviceOn(c: Checker, operator: string, types: readonly ShaderType[]): string {
  if (operator === '%' && types.some((type) => isArithmetic(type) && !isInteger(type))) return '; use mod()';
  if (/^[<>]=?$/.test(operator) && types.some(({ kind }) => kind === 'vector')) return '; use lessThan() and its kin';
  return adviceOnIntegers(c, types);
}

export function checkBinary(c: Checker, operator: string, left: Expression, right: Expression, span: Span): Expression {
  const make = new Maker(span);
  const types = [left.type, right.type];
  if (types.includes(UNKNOWN)) return make.unknown;
  return (
    operation(c, make, operator, [left, right]) ??
    c.error(
      span,
      `'${operator}' does not work on a '${spellType(left.type)}' and a '${spellType(right.type)}'${adviceOn(c, operator, types)}`,
    )
  );
}

export function checkAssignment(
  c: Checker,
  operator: string,
  target: Expression,
  value: Expression,
  span: Span,
): Expression {
  const make = new Maker(span);
  if (!isWritable(c, target, span)) return make.unknown;
  if (contentsOf(target.type).count === Infinity) return c.error(span, 'cannot assign to an array without a size');
  return make.settled(target, (place) => {
    if (operator === '=') return make.assign(place, convert(c, value, place.type, span));
    // As in glslang, the right side runs before the target is read.
    return make.once([value], (operand) =>
      make.assign(place, convert(c, checkBinary(c, operator.slice(0, -1), place, operand, span), place.type, span)),
    );
  });
}

export function checkCondition(c: Checker, condition: Expression): Expression {
  if (condition.type === BOOL || condition.type === UNKNOWN) return condition;
  const advice =
    isNumeric(condition.type) && withScalar(condition.type, 'bool') === condition.type ? '; use any() or all()' : '';
  return c.error(condition.span, `a condition must be a 'bool', but this is a '${spellType(condition.type)}'${advice}`);
}

export function checkConditional(
  c: Checker,
  condition: Expression,
  first: Expression,
  second: Expression,
  span: Span,
): Expression {
  if ([checkCondition(c, condition), first, second].some(({ type }) => type === UNKNOWN))
    return new Maker(span).unknown;
  const [ifTrue, ifFalse] = balanced(c, first, second) ?? [first, second];
  if (!isSameType(ifTrue.type, ifFalse.type))
    return c.error(
      span,
      `one side of '?:' is a '${spellType(first.type)}' and the other a '${spellType(second.type)}'`,
    );
  if (contentsOf(ifTrue.type).isOpaque) return c.error(span, `'?:' cannot choose a '${spellType(ifTrue.type)}'`);
  return { kind: 'conditional', type: ifTrue.type, span, condition, ifTrue, ifFalse };
}
