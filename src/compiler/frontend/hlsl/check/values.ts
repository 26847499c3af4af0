// Checked expressions, and how they are put together. Whatever has constant operands is folded as it is made, so an
// expression is constant exactly if its node is.

import type { Span } from '../../../support/diagnostics.ts';
import type { Builtin } from '../../tree/builtins.ts';
import type { BinaryOperator, Constant, Expression, Unary } from '../../tree/expressions.ts';
import type { Variable } from '../../tree/program.ts';
import { isNumeric, VOID_TYPE } from '../../tree/types.ts';
import type { Scalar } from '../../tree/types.ts';
import { convertComponent, foldBinary, foldBuiltin, foldUnary } from '../../tree/fold.ts';
import type { Component } from '../../tree/fold.ts';
import { components, UNKNOWN, VOID } from './types.ts';
import type { Enum, Numeric, Type } from './types.ts';

export interface Value {
  readonly type: Type;
  readonly node: Expression;
  /** True if it can be assigned to, or else why a place cannot. Undefined for a temporary. */
  readonly access?: true | string;
  /** The place that an assignment stands for. */
  readonly written?: Value;
  /** What a cast between aggregates was applied to. */
  readonly flattenedFrom?: Value;
}

/** Stands for no code. */
export function emptyValue(type: Type, span: Span): Value {
  return { type, node: { kind: 'sequence', type: VOID_TYPE, span, expressions: [] } };
}

export function unknownValue(span: Span): Value {
  return { ...emptyValue(UNKNOWN, span), access: true };
}

export function constant(type: Numeric | Enum, values: readonly Component[], span: Span): Value & { node: Constant } {
  const { shader } = type;
  const converted = values.map((value) => convertComponent(value, shader.scalar));
  return { type, node: { kind: 'constant', type: shader, span, components: converted } };
}

export function integerOf({ node }: Value): bigint | undefined {
  const value = node.kind === 'constant' && node.components.length === 1 ? node.components[0] : undefined;
  return typeof value === 'bigint' ? value : undefined;
}

function scalarOf({ node: { type } }: Value): Scalar {
  return isNumeric(type) ? type.scalar : 'bool';
}

function folded(
  type: Numeric,
  operands: readonly Value[],
  span: Span,
  fold: (values: Component[]) => Component | undefined,
): Value | undefined {
  const constants: (readonly Component[])[] = [];
  for (const { node } of operands) {
    if (node.kind !== 'constant') return undefined;
    constants.push(node.components);
  }
  const results: Component[] = [];
  for (let at = 0; at < components(type); at++) {
    const result = fold(constants.map((values) => values[at]));
    if (result === undefined) return undefined;
    results.push(result);
  }
  return { type, node: { kind: 'constant', type: type.shader, span, components: results } };
}

export function unary(operator: Unary['operator'], operand: Value, type: Numeric, span: Span): Value {
  const result = folded(type, [operand], span, ([value]) => foldUnary(operator, value, type.shader.scalar));
  return result ?? { type, node: { kind: 'unary', type: type.shader, span, operator, operand: operand.node } };
}

export function binary(operator: BinaryOperator, left: Value, right: Value, type: Numeric, span: Span): Value {
  const result = folded(type, [left, right], span, ([a, b]) => foldBinary(operator, a, b, scalarOf(left)));
  return (
    result ?? { type, node: { kind: 'binary', type: type.shader, span, operator, left: left.node, right: right.node } }
  );
}

export function builtin(name: Builtin, operands: readonly Value[], type: Type, span: Span): Value {
  const result =
    type.kind === 'numeric' && operands.length > 0
      ? folded(type, operands, span, (values) => foldBuiltin(name, values, scalarOf(operands[0]), type.shader.scalar))
      : undefined;
  if (result) return result;
  return {
    type,
    node: { kind: 'builtin', type: type.shader, span, builtin: name, arguments: operands.map(({ node }) => node) },
  };
}

/** Between types with as many components. */
export function converted({ node }: Value, type: Numeric | Enum, span: Span): Value {
  if (node.kind === 'constant') return constant(type, node.components, node.span);
  const { shader } = type;
  const isSame = isNumeric(node.type) && node.type.kind === shader.kind && node.type.scalar === shader.scalar;
  return { type, node: isSame ? node : { kind: 'convert', type: shader, span, operand: node } };
}

export function swizzled({ node, access }: Value, picks: readonly number[], type: Numeric, span: Span): Value {
  const repeats = picks.some((pick, at) => picks.indexOf(pick) < at);
  const result = access && (access === true && repeats ? 'a swizzle that repeats a component' : access);
  if (node.kind !== 'constant') {
    return {
      type,
      node: { kind: 'swizzle', type: type.shader, span, object: node, components: picks },
      access: result,
    };
  }
  const picked = picks.map((pick) => node.components[pick]);
  return { type, node: { kind: 'constant', type: type.shader, span, components: picked }, access: result };
}

export function fieldOf(object: Value, index: number, type: Type, span: Span): Value {
  return { type, node: { kind: 'field', type: type.shader, span, object: object.node, index }, access: object.access };
}

export function assigned(target: Value, value: Value, span: Span): Value {
  const { type, node } = target;
  return { type, node: { kind: 'assign', type: type.shader, span, target: node, value: value.node } };
}

/** Evaluates all, and yields the last. */
export function sequence(values: readonly Value[], span: Span): Value {
  const { type, node } = values[values.length - 1];
  return { type, node: { kind: 'sequence', type: node.type, span, expressions: values.map((value) => value.node) } };
}

export function discarded(value: Value): Value {
  return { type: VOID, node: value.node };
}

/** Lets `use` mention a value several times, though it is evaluated once. */
export function once(value: Value, name: string, use: (value: Value) => Value): Value {
  const holder = held(value, name);
  return holder.around(use(holder.value));
}

/** The halves of `once`: what stands for the value, and what evaluates it before a body that uses that. */
export function held(value: Value, name: string): { value: Value; around: (body: Value) => Value } {
  const { type, node } = value;
  const { span } = node;
  if (node.kind === 'constant' || (node.kind === 'variable' && node.variable.storage === 'uniform'))
    return { value, around: (body) => body };
  const variable: Variable = { name, type: node.type, span, storage: 'local', isConstant: true };
  return {
    value: { type, node: { kind: 'variable', type: node.type, span, variable } },
    around: (body) => ({
      type: body.type,
      node: { kind: 'let', type: body.node.type, span, variable, value: node, body: body.node },
    }),
  };
}
