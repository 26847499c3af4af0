// The geometry of resources, and their elements as places.

import { defined } from '../../../support/assert.ts';
import type { Span } from '../../../support/diagnostics.ts';
import type { Expression } from '../../tree/expressions.ts';
import type { Checker } from '../check/checker.ts';
import type { Resource, Type } from '../check/types.ts';
import type { Value } from '../check/values.ts';

export function isCube({ shader }: Resource): boolean {
  return shader.shape.startsWith('TextureCube');
}

export function isMultisampled({ shader }: Resource): boolean {
  return shader.shape === 'Texture2DMS' || shader.shape === 'Texture2DMSArray';
}

export function isLayered({ shader }: Resource): boolean {
  return shader.shape.endsWith('Array');
}

// prettier-ignore
const AXES: Partial<Record<Resource['shader']['shape'], number>> = {
  Texture2D: 2, Texture2DArray: 2, Texture2DMS: 2, Texture2DMSArray: 2, Texture3D: 3, TextureCube: 3, TextureCubeArray: 3,
};

/** Without the layer. */
export function axisCount({ shader }: Resource): number {
  return AXES[shader.shape] ?? 1;
}

export function coordinateCount(resource: Resource): number {
  return axisCount(resource) + Number(isLayered(resource));
}

export function objectNode(object: Value | undefined): Expression {
  return defined(object, "a method's object").node;
}

/** Only a gather may reach further. */
export function checkTexelOffset(c: Checker, offset: Expression | undefined, span: Span): void {
  if (offset?.kind === 'constant' && offset.components.some((each) => each < -8 || each > 7)) {
    c.refuse(span, 'the offset of a texture access must be from -8 to 7');
  }
}

export interface Address {
  readonly index: Value;
  readonly level?: Value;
  readonly offset?: Value;
  readonly status?: Value;
}

export function elementAt(
  object: Value | undefined,
  resource: Resource,
  span: Span,
  address: Address,
  type: Type = resource.element,
): Value {
  const { index, level, offset, status } = address;
  const node: Expression = {
    kind: 'element',
    type: type.shader,
    span,
    resource: objectNode(object),
    index: index.node,
    level: level?.node,
    offset: offset?.node,
    status: status?.node,
  };
  return { type, node, access: resource.shader.isWritable || `an element of a ${resource.name}, which is read-only` };
}
