// Constructors and initialiser lists. Both flatten what they are given, whatever its braces.

import type { Span } from '../../../support/diagnostics.ts';
import { counted } from '../../c-family/reporter.ts';
import type { Expr } from '../syntax/nodes.ts';
import { isLiteral } from './bases.ts';
import type { Checker } from './checker.ts';
import { cast, contentsOfBuffer, convert, convertNumber, leafConverts } from './conversions.ts';
import { settled } from './literals.ts';
import { arrayOf, components, contentsOf, isConstantBuffer, isOpaque, leafAt, nameOf, numeric } from './types.ts';
import type { Numeric, Type } from './types.ts';
import { constant, emptyValue, unknownValue } from './values.ts';
import type { Value } from './values.ts';

function flattened(c: Checker, nodes: readonly Expr[]): Value[] {
  return nodes.flatMap((node) => (node.kind === 'list' ? flattened(c, node.elements) : c.expression(node)));
}

function countOf(parts: readonly Value[]): number {
  return parts.reduce((sum, { type }) => sum + contentsOf(type).count, 0);
}

function composeNumber(parts: readonly Value[], type: Numeric, span: Span): Value {
  const values = parts.map((part) =>
    part.type.kind === 'numeric' ? convertNumber(part, numeric(type.base, part.type), span) : part,
  );
  const nodes = values.map(({ node }) => node);
  if (nodes.every((node) => node.kind === 'constant'))
    return constant(
      type,
      nodes.flatMap((node) => node.components),
      span,
    );
  if (values.length === 1 && values[0].type.key === type.key) return { type, node: nodes[0] };
  return { type, node: { kind: 'compose', type: type.shader, span, parts: nodes } };
}

/** A part that starts at a position of the flattened type. */
function fitted(c: Checker, part: Value, type: Type, position: number): Value {
  const { span } = part.node;
  const [from, to] = [leafAt(part.type, 0), leafAt(type, position)];
  if (!leafConverts(from, to) || from.kind === 'heap')
    return convert(c, { ...part, type: from }, to, span, 'in the list');
  if (part.type.kind !== 'numeric' || !isLiteral(part.type.base)) return part;
  const isUniform = leafAt(type, position + components(part.type) - 1).key === to.key;
  return to.kind === 'numeric' && isUniform ? convertNumber(part, numeric(to.base, part.type), span) : settled(part);
}

function compose(c: Checker, given: readonly Value[], declared: Type, span: Span): Value {
  const wanted = contentsOf(declared);
  const parts = given.map((part) =>
    isConstantBuffer(part.type) && !wanted.hasResources ? contentsOfBuffer(part, part.type, span) : part,
  );
  const isUnsized = declared.kind === 'array' && declared.length === Infinity;
  if (wanted.isOpaque || parts.some(({ type }) => contentsOf(type).isOpaque)) {
    return isUnsized ? unknownValue(span) : emptyValue(declared, span);
  }
  const count = countOf(parts);
  const each = isUnsized ? contentsOf(declared.element).count : 0;
  const type = isUnsized ? arrayOf(declared.element, Math.max(1, Math.ceil(count / (each || 1)))) : declared;
  const needed = contentsOf(type).count;
  if (count !== needed || count === Infinity) {
    c.error(
      span,
      `too ${count < needed ? 'few' : 'many'} elements for '${nameOf(type)}': expected ${counted(needed, 'element')}, but found ${count}`,
    );
    return emptyValue(type, span);
  }
  let position = 0;
  const values = parts.map((part) => {
    const size = contentsOf(part.type).count;
    position += size;
    return size === 0 ? part : fitted(c, part, type, position - size);
  });
  if (type.kind === 'numeric') return composeNumber(values, type, span);
  if (values.length === 1 && values[0].type.key === type.key) return values[0];
  return { type, node: { kind: 'compose', type: type.shader, span, parts: values.map(({ node }) => node) } };
}

/** The result has the type, with the length that an array without one turns out to have. */
export function initialise(c: Checker, node: Expr, type: Type, span: Span, purpose: string): Value {
  if (node.kind === 'list') return compose(c, flattened(c, node.elements), type, node.span);
  const value = c.expression(node);
  const isUnsized = type.kind === 'array' && type.length === Infinity;
  const sized = isUnsized && value.type.kind === 'array' ? arrayOf(type.element, value.type.length) : type;
  return convert(c, value, sized, span, purpose);
}

/** `float4(a, b)`. With one argument, it is a cast unless it makes a vector or a matrix. */
export function construct(c: Checker, type: Type, nodes: readonly Expr[], span: Span): Value {
  const parts = flattened(c, nodes);
  if (isOpaque(type)) return type.kind === 'foreign' ? c.refuse(span, type.refusal) : unknownValue(span);
  if (parts.length === 1 && (type.kind !== 'numeric' || type.shape === 'scalar')) {
    return { type, node: cast(c, parts[0], type, span).node };
  }
  if (type.kind !== 'numeric')
    return c.error(span, `'${nameOf(type)}' has no constructor; use a cast or a list in braces`);
  if (parts.length === 0) return c.error(span, `the constructor of '${nameOf(type)}' needs arguments`);
  return compose(c, parts, type, span);
}
