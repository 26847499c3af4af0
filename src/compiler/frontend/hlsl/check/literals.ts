// Before HLSL 202x, a number without a suffix has no width until it meets a type. Constants are worked out in 64 bits.
// What is not constant, such as `c ? 1 : 2`, is narrowed here once its type is known, so that no 64-bit code is left.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import { isNumeric } from '../../tree/types.ts';
import type { Scalar } from '../../tree/types.ts';
import type { Token } from '../../c-family/preprocess/lexer.ts';
import { readCharacter, readNumber } from '../../c-family/preprocess/numbers.ts';
import type { NumberLiteral } from '../../c-family/preprocess/numbers.ts';
import { BASES, isFloating, isLiteral } from './bases.ts';
import type { Base } from './bases.ts';
import type { Checker } from './checker.ts';
import { convertComponent } from '../../tree/fold.ts';
import { BOOL, INT, numeric, STRING } from './types.ts';
import type { Numeric, Type } from './types.ts';
import { constant, converted, emptyValue } from './values.ts';
import type { Value } from './values.ts';

function baseOfNumber(c: Checker, number: NumberLiteral): Base {
  const isModern = c.year > 2021;
  if (number.kind === 'float') {
    if (number.suffix === 'h') return c.options.has16BitTypes ? 'float16_t' : isModern ? 'half' : 'float';
    return number.suffix === 'l' ? 'double' : number.suffix === 'f' || isModern ? 'float' : 'literal float';
  }
  const { value, isUnsigned, isDecimal, longs } = number;
  if (!isModern) {
    if (longs === 2) return isUnsigned ? 'uint64_t' : 'int64_t';
    if (!isUnsigned && longs === 0) return 'literal int';
    return isUnsigned || !isDecimal ? 'uint' : 'int';
  }
  if (longs === 0 && !isUnsigned && value < 2n ** 31n) return 'int';
  if (longs === 0 && (isUnsigned || !isDecimal) && value < 2n ** 32n) return 'uint';
  return isUnsigned || value >= 2n ** 63n ? 'uint64_t' : 'int64_t';
}

export function checkLiteral(c: Checker, { kind, text, span }: Token): Value {
  if (kind === 'word') return constant(BOOL, [BigInt(text === 'true')], span);
  if (kind === 'string') {
    return text.length > 1 && text.endsWith('"')
      ? emptyValue(STRING, span)
      : c.error(span, 'the string has no closing quote');
  }
  if (kind === 'character') {
    const code = readCharacter(text);
    return code === undefined
      ? c.error(span, 'expected one character between single quotes')
      : constant(INT, [code], span);
  }
  const number = readNumber(text);
  if (typeof number === 'string') return c.error(span, number);
  return constant(numeric(baseOfNumber(c, number)), [number.value], span);
}

function isWide({ type }: Expression): boolean {
  return isNumeric(type) && (type.scalar === 'i64' || type.scalar === 'f64');
}

/** Rebuilds a node of a literal type, with `change` applied to those of its operands that are literals too. */
function withOperands(node: Expression, change: (operand: Expression) => Expression): Expression {
  switch (node.kind) {
    case 'conditional':
      return { ...node, ifTrue: change(node.ifTrue), ifFalse: change(node.ifFalse) };
    case 'builtin':
      return { ...node, arguments: node.arguments.map((operand) => (isWide(operand) ? change(operand) : operand)) };
    case 'binary':
      return { ...node, left: change(node.left), right: change(node.right) };
    case 'unary':
      return { ...node, operand: change(node.operand) };
    case 'swizzle':
    case 'index':
      return { ...node, object: change(node.object) };
    case 'sequence':
      return { ...node, expressions: [...node.expressions.slice(0, -1), ...node.expressions.slice(-1).map(change)] };
    default:
      return node;
  }
}

function narrowed(node: Expression, scalar: Scalar): Expression {
  const type = isNumeric(node.type) ? { ...node.type, scalar } : node.type;
  if (node.kind !== 'constant') return { ...withOperands(node, (operand) => narrowed(operand, scalar)), type };
  return { ...node, type, components: node.components.map((value) => convertComponent(value, scalar)) };
}

/** The constants in a literal, and whether it only chooses among them. */
function survey(root: Expression): { values: (number | bigint)[]; onlyChooses: boolean } {
  const found = { values: [] as (number | bigint)[], onlyChooses: true };
  const visit = (node: Expression): Expression => {
    if (node.kind === 'constant') found.values.push(...node.components);
    const computes =
      node.kind === 'builtin' ? node.builtin !== 'select' : ['binary', 'unary', 'convert'].includes(node.kind);
    if (computes) found.onlyChooses = false;
    return withOperands(node, visit);
  };
  visit(root);
  return found;
}

function fitAll(values: readonly (number | bigint)[], least: number, limit: number): boolean {
  return values.every((value) => value >= least && value < limit);
}

/** Converts a value of a literal type to another base. */
export function literalAs(value: Value, from: Numeric, base: Base, span: Span): Value {
  const to = numeric(base, from);
  if (value.node.kind === 'constant') return converted(value, to, span);
  const { onlyChooses } = survey(value.node);
  let working: Base;
  if (onlyChooses || (from.base === 'literal float' && isFloating(base))) working = base;
  else if (from.base === 'literal float') working = 'float';
  else working = BASES[base].bits < 64 || isFloating(base) ? 'int' : 'int64_t';
  return converted({ type: numeric(working, from), node: narrowed(value.node, BASES[working].scalar) }, to, span);
}

/** The base that a literal takes where nothing gives it one. */
export function defaultBase(value: Value, base: Base): Base {
  if (base !== 'literal int') return base === 'literal float' ? 'float' : base;
  const { values } = survey(value.node);
  return fitAll(values, -(2 ** 31), 2 ** 31) ? 'int' : fitAll(values, 0, 2 ** 32) ? 'uint' : 'int64_t';
}

/** What a template deduces from a literal, however large it is. */
export function concrete(type: Type): Type {
  return type.kind === 'numeric' && isLiteral(type.base)
    ? numeric(isFloating(type.base) ? 'float' : 'int', type)
    : type;
}

export function settled(value: Value): Value {
  const { type, node } = value;
  if (type.kind !== 'numeric' || !isLiteral(type.base)) return value;
  return literalAs(value, type, defaultBase(value, type.base), node.span);
}
