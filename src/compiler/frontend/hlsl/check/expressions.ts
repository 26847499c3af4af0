// Hands each kind of expression to its part of the checker.

import type { Span } from '../../../support/diagnostics.ts';
import { sizeOf } from '../../tree/layout.ts';
import { lastPart } from '../syntax/nodes.ts';
import type { BinaryExpr, Expr, Path, TemplateArgument, UnaryExpr } from '../syntax/nodes.ts';
import { checkAssignment, writing } from './assignments.ts';
import { isLiteral } from './bases.ts';
import { callOperator, checkCall } from './calls.ts';
import type { Checker } from './checker.ts';
import { cast } from './conversions.ts';
import { construct, initialise } from './initialisers.ts';
import { checkLiteral, settled } from './literals.ts';
import { checkObject, checkSpecialIndex, indexValue, useFound, useMember } from './members.ts';
import { find, namesType, typeOfFound } from './names.ts';
import { checkBinary, checkConditional, checkStep, checkUnary, checkUpdate } from './operators.ts';
import { requireComplete } from './structs.ts';

import { contentsOf, elementOf, isOpaque, nameOf, UINT, UNKNOWN } from './types.ts';
import type { Type } from './types.ts';
import { constant, sequence, unknownValue } from './values.ts';
import type { Value } from './values.ts';

const UPDATES = new Set(['+=', '-=', '*=', '/=', '%=', '&=', '|=', '^=', '<<=', '>>=']);

function checkInfix(c: Checker, node: BinaryExpr): Value {
  const { operator, span } = node;
  if (operator === '=') return checkAssignment(c, node);
  const left = c.expression(node.left);
  const right = c.expression(node.right);
  if (UPDATES.has(operator))
    return writing(left, span, (place) => checkUpdate(c, operator.slice(0, -1), place, right, span));
  const overloaded = callOperator(c, operator, left, () => [right], span);
  if (overloaded) return overloaded;
  return operator === ',' ? sequence([settled(left), right], span) : checkBinary(c, operator, left, right, span);
}

function checkAffix(c: Checker, { kind, operator, operand, span }: UnaryExpr): Value {
  const value = c.expression(operand);
  if (operator === '++' || operator === '--') {
    const result = writing(value, span, (place) =>
      checkStep(c, operator, place, span, kind === 'prefix' ? 'new' : 'old'),
    );
    return kind === 'prefix' ? result : { ...result, written: undefined };
  }
  return callOperator(c, operator, value, () => [], span) ?? checkUnary(c, operator, value, span);
}

function subscript(c: Checker, object: Value, index: Expr, span: Span): Value {
  return callOperator(c, '[]', object, () => [c.expression(index)], span) ?? indexValue(c, object, index, span);
}

function typeOfPathOrValue(c: Checker, path: Path): Type {
  const found = find(c, path, 'any');
  if (!found) return UNKNOWN;
  return namesType(c, found, lastPart(path).name.text)
    ? typeOfFound(c, found, lastPart(path))
    : useFound(c, found, path).type;
}

function checkSizeof(c: Checker, operand: TemplateArgument, span: Span): Value {
  const type = c.unevaluated(() => {
    if (operand.kind === 'type') return c.type(operand);
    return operand.kind === 'path' ? typeOfPathOrValue(c, operand) : c.expression(operand).type;
  });
  if (!requireComplete(c, type, span, "the operand of 'sizeof'")) return unknownValue(span);
  const { hasResources, count, isOpaque: isUnknown } = contentsOf(type);
  if (isUnknown) return unknownValue(span);
  if (hasResources || count === Infinity || (type.kind === 'numeric' && isLiteral(type.base))) {
    return c.error(span, `a '${nameOf(type)}' has no size`);
  }
  return constant(UINT, [BigInt(sizeOf(type.shader, 'packed'))], span);
}

function checkCast(c: Checker, type: Type, operand: Expr, span: Span): Value {
  const element = elementOf(type);
  if (element.kind === 'foreign') return c.refuse(span, element.refusal);
  if (type.kind !== 'void' && !requireComplete(c, type, span, 'the cast')) return unknownValue(span);
  if (operand.kind === 'list') return initialise(c, operand, type, span, '');
  return isOpaque(type) ? { ...c.expression(operand), type } : cast(c, c.expression(operand), type, span);
}

export function checkExpression(c: Checker, node: Expr): Value {
  const { span } = node;
  switch (node.kind) {
    case 'error':
      return unknownValue(span);
    case 'literal':
      return checkLiteral(c, node.token);
    case 'path': {
      const found = find(c, node, 'any');
      return found ? useFound(c, found, node) : unknownValue(span);
    }
    case 'this':
      return c.place.self ?? c.error(span, "'this' can only be used in a method that is not static");
    case 'member': {
      const object = checkObject(c, node);
      return node.member ? useMember(c, object, node.member) : unknownValue(span);
    }
    case 'index':
      return checkSpecialIndex(c, node, subscript) ?? subscript(c, c.expression(node.object), node.index, span);
    case 'call':
      return checkCall(c, node);
    case 'binary':
      return checkInfix(c, node);
    case 'prefix':
    case 'postfix':
      return checkAffix(c, node);
    case 'conditional':
      return checkConditional(
        c,
        c.expression(node.condition),
        c.expression(node.ifTrue),
        c.expression(node.ifFalse),
        span,
      );
    case 'cast':
      return checkCast(c, c.type(node.type), node.operand, span);
    case 'construct':
      return construct(c, c.type(node.type), node.arguments, span);
    case 'sizeof':
      return checkSizeof(c, node.operand, span);
    case 'list':
      return c.error(span, 'a list in braces can only initialise a variable');
  }
}
