import type { Metadata, ValueMetadata } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';

/** Every value in a tuple that named metadata or an instruction reaches. */
export function metadataValuesOf(module: Module): ValueMetadata[] {
  const attached = module.definitions().flatMap((fn) => fn.instructions().flatMap(({ attachments }) => attachments));
  const reached = new Set<Metadata>([
    ...[...module.namedMetadata.values()].flat(),
    ...attached.map(({ node }) => node),
  ]);
  for (const item of reached) {
    if (item.kind === 'node') for (const operand of item.operands) if (operand) reached.add(operand);
  }
  return [...reached].filter((item) => item.kind === 'value');
}
