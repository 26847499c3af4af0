// `!llvm.loop`, on the branch that closes a loop: a node that lists itself, and then the loop's properties.

import { type Metadata, type MetadataNode, tupleMetadata } from './metadata.ts';

export function loopProperties(loopId: MetadataNode | undefined): Metadata[] {
  return loopId?.operands.slice(1).filter((operand) => operand !== null) ?? [];
}

export function makeLoopId(properties: readonly Metadata[]): MetadataNode {
  const loopId = tupleMetadata([], true);
  loopId.operands = [loopId, ...properties];
  return loopId;
}

/** `llvm.loop.unroll.count` for `!{!"llvm.loop.unroll.count", i32 4}`. */
export function propertyName(property: Metadata): string | undefined {
  const first = property.kind === 'node' ? property.operands[0] : undefined;
  return first?.kind === 'string' ? first.text : undefined;
}

export function findLoopProperty(loopId: MetadataNode | undefined, name: string): MetadataNode | undefined {
  return loopProperties(loopId).find((property): property is MetadataNode => propertyName(property) === name);
}
