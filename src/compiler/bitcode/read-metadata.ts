// Tuples, strings and values. Debug info is left out: DXC keeps it in a separate copy of the module.

import {
  stringMetadata,
  tupleMetadata,
  valueMetadata,
  type Attachment,
  type Metadata,
  type MetadataNode,
} from '../ir/metadata.ts';
import type { Module } from '../ir/module.ts';
import { corrupt, Cursor, recordsOf, type BitBlock } from './bitstream.ts';
import { MetadataCode } from './codes.ts';
import type { ValueTable } from './read-values.ts';

export class MetadataTable {
  /** Null stands for a debug-info node. */
  private readonly items: (Metadata | null)[] = [];
  private readonly kindNames = new Map<number, string>();

  constructor(blocks: readonly BitBlock[], values: ValueTable, module: Module) {
    // Nodes may refer forwards and in cycles, so their operands are filled in once all exist.
    const fillers: (() => void)[] = [];
    let name = '';
    for (const record of blocks.flatMap(recordsOf)) {
      const cursor = new Cursor(record);
      switch (record.code) {
        case MetadataCode.string:
          this.items.push(stringMetadata(cursor.text()));
          break;
        case MetadataCode.value:
          cursor.number();
          this.items.push(valueMetadata(values.constant(cursor.number())));
          break;
        case MetadataCode.tuple:
        case MetadataCode.distinctTuple: {
          const node = tupleMetadata([], record.code === MetadataCode.distinctTuple);
          this.items.push(node);
          fillers.push(() => (node.operands = cursor.rest(() => this.operand(cursor.number()))));
          break;
        }
        case MetadataCode.kind:
          this.kindNames.set(cursor.number(), cursor.text());
          break;
        case MetadataCode.name:
          name = cursor.text();
          break;
        case MetadataCode.named: {
          const listName = name;
          fillers.push(() => this.addNamed(module, listName, cursor));
          break;
        }
        default:
          this.items.push(null);
      }
    }
    for (const fill of fillers) fill();
  }

  /** Reads pairs of a kind and a node to the end of the record. */
  attachments(cursor: Cursor): Attachment[] {
    const pairs = cursor.rest(() => ({ name: this.kindNames.get(cursor.number()), node: this.node(cursor.number()) }));
    return pairs.flatMap(({ name, node }) => (name && node ? [{ name, node }] : []));
  }

  private addNamed(module: Module, name: string, cursor: Cursor): void {
    const nodes = cursor.rest(() => this.node(cursor.number()));
    if (nodes.every((node) => node !== undefined)) module.namedMetadata.set(name, nodes);
  }

  /** Operands count from 1, and 0 is null. */
  private operand(field: number): Metadata | null {
    if (field > this.items.length) corrupt(`there is no metadata ${field - 1}`);
    return field === 0 ? null : this.items[field - 1];
  }

  private node(id: number): MetadataNode | undefined {
    const item = this.operand(id + 1);
    return item?.kind === 'node' ? item : undefined;
  }
}
