// Assignments, with the targets that are places in HLSL but not in the tree: `(a = b) += c` and `(float[2])array = b`.
// Those mention a place more than once, so finding it must have no effects.

import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { BinaryExpr } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { cast, convert, requireWritable } from './conversions.ts';
import { contentsOf, numeric, UINT, UNKNOWN } from './types.ts';
import { assigned, constant, fieldOf, once, sequence, swizzled, unknownValue } from './values.ts';
import type { Value } from './values.ts';

const MOST_LEAVES = 1024;

function isRepeatable(node: Expression): boolean {
  switch (node.kind) {
    case 'field':
    case 'swizzle':
      return isRepeatable(node.object);
    case 'index':
      return isRepeatable(node.object) && isRepeatable(node.index);
    case 'element':
      return isRepeatable(node.resource) && (!node.index || isRepeatable(node.index));
    default:
      return node.kind === 'variable' || node.kind === 'constant';
  }
}

/** Applies `write` to the target, or to the place that the target has just written. */
export function writing(target: Value, span: Span, write: (place: Value) => Value): Value {
  const place = target.written && isRepeatable(target.written.node) ? target.written : target;
  const result = write(place);
  const { type, node } = place === target ? result : sequence([target, result], span);
  return result.type === UNKNOWN ? result : { type, node, written: place };
}

/** The scalar or resource at a position of the flattened value. */
function leafOf(value: Value, position: number, span: Span): Value {
  const { type, node, access } = value;
  if (type.kind === 'numeric')
    return type.shape === 'scalar' ? value : swizzled(value, [position], numeric(type.base), span);
  if (type.kind === 'array') {
    const { element } = type;
    const { count } = contentsOf(element);
    const index = constant(UINT, [Math.floor(position / count)], span).node;
    return leafOf(
      { type: element, node: { kind: 'index', type: element.shader, span, object: node, index }, access },
      position % count,
      span,
    );
  }
  let rest = position;
  for (const field of type.kind === 'struct' ? type.fields : []) {
    const { count } = contentsOf(field.type);
    if (rest < count) return leafOf(fieldOf(value, field.index, field.type, span), rest, span);
    rest -= count;
  }
  return value;
}

/** Undefined unless the target is an aggregate that is cast to something smaller or as large. */
function assignThroughCast(c: Checker, target: Value, value: Value, span: Span): Value | undefined {
  const place = target.flattenedFrom;
  if (!place || contentsOf(place.type).hasBitFields) return undefined;
  const { count } = contentsOf(target.type);
  if (place.access !== true || !isRepeatable(place.node) || count > Math.min(MOST_LEAVES, contentsOf(place.type).count))
    return undefined;
  return once(value, 'value', (source) => {
    const writes = Array.from({ length: count }, (_, at) => {
      const leaf = leafOf(place, at, span);
      return assigned(leaf, cast(c, leafOf(source, at, span), leaf.type, span), span);
    });
    return sequence([...writes, source], span);
  });
}

export function checkAssignment(c: Checker, { left, right, span }: BinaryExpr): Value {
  const target = c.expression(left);
  if (right.kind === 'list') return c.error(right.span, 'a list in braces can only initialise a variable');
  const value = convert(c, c.expression(right), target.type, span, 'in the assignment');
  const write = (place: Value): Value =>
    requireWritable(c, place, span) ? assigned(place, value, span) : unknownValue(span);
  return assignThroughCast(c, target, value, span) ?? writing(target, span, write);
}
