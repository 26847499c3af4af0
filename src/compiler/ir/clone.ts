import type { Block } from './block.ts';
import type { Func } from './function.ts';
import { Instruction } from './instruction.ts';
import { MetadataValue, valueMetadata, type Metadata } from './metadata.ts';
import { setIncomingBlock } from './phi.ts';
import { copyVariables } from './source-variables.ts';
import type { Value } from './value.ts';

/** What stands for each value or block in a copy. One that is absent stands for itself. */
export type ValueMap = Map<Value, Value>;

/** An unplaced, unnamed copy with the same operands. */
export function cloneInstruction(inst: Instruction): Instruction {
  const data = inst.is('phi') ? { blocks: [...inst.data.blocks] } : inst.data;
  const copy = new Instruction(inst.opcode, inst.type, inst.operands(), data, inst.flags);
  copy.attachments = inst.attachments;
  copy.debugRecords = inst.debugRecords;
  copy.origin = inst.function.module.identities.derive(inst);
  return copy;
}

/** Rewrites operands, incoming blocks and the values in debug info through `map`. */
export function remapInstruction(inst: Instruction, map: ValueMap): void {
  for (const use of inst.operandUses) {
    const { value } = use;
    const mapped = value.kind === 'metadata' ? new MetadataValue(remapMetadata(value.metadata, map)) : map.get(value);
    if (mapped && mapped !== value) use.set(mapped);
  }
  if (inst.is('phi')) {
    inst.data.blocks.forEach((block, index) => setIncomingBlock(inst, index, (map.get(block) ?? block) as Block));
  }
  if (inst.debugRecords.length > 0) {
    inst.debugRecords = inst.debugRecords.map((record) => ({
      ...record,
      operands: record.operands.map((operand) => remapMetadata(operand, map)),
    }));
  }
}

/**
 * Copies blocks into `fn`, in front of `before` or at the end, and records every copy in `map`. The copies refer to
 * one another. Phis in blocks that the copies branch out to are the caller's to extend.
 */
export function cloneBlocks(
  blocks: readonly Block[],
  map: ValueMap,
  suffix: string,
  fn: Func,
  before?: Block,
): Block[] {
  const renamed = (name: string): string => name && name + suffix;
  const copies = blocks.map((block) => {
    const copy = fn.createBlock(renamed(block.name), before, block);
    map.set(block, copy);
    for (const inst of block.instructions) {
      const clone = cloneInstruction(inst);
      clone.name = renamed(inst.name);
      copyVariables(clone, inst);
      copy.insert(clone);
      map.set(inst, clone);
    }
    return copy;
  });
  for (const copy of copies) for (const inst of copy.instructions) remapInstruction(inst, map);
  return copies;
}

/** Local values stand in metadata only directly or in a `!DIArgList`. */
function remapMetadata(metadata: Metadata, map: ValueMap): Metadata {
  if (metadata.kind === 'value') return valueMetadata(map.get(metadata.value) ?? metadata.value);
  if (metadata.kind !== 'node' || metadata.specialisation !== 'DIArgList') return metadata;
  const fields = metadata.fields.map((field) => {
    const { value } = field;
    const isMetadata = value !== null && typeof value === 'object' && !Array.isArray(value);
    return isMetadata ? { ...field, value: remapMetadata(value, map) } : field;
  });
  return { ...metadata, fields };
}

/** Alias scopes hold within one run of the code that declares them, so two copies of it must not share them. */
export function dropAliasScopes(copy: Instruction): void {
  copy.setAttachment('alias.scope', undefined);
  copy.setAttachment('noalias', undefined);
}
