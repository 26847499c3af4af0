// Attribute lists, both ways. A list is a set of groups, and a group is the attributes of one slot.

import { NO_ATTRIBUTES, type Attribute, type AttributeList, type AttributeSet } from '../ir/attributes.ts';
import {
  blocksOf,
  charactersOf,
  corrupt,
  Cursor,
  recordsOf,
  type BitBlock,
  type BitRecord,
  type Field,
} from './bitstream.ts';
import { AttributeCode, AttributeForm, ATTRIBUTES, BlockId, FUNCTION_SLOT } from './codes.ts';

const MAX_PARAMETERS = 0xffff;

/** The module's lists by number. List 0 is the empty one. */
export function readAttributeLists(module: BitBlock): AttributeList[] {
  const groups = new Map<number, { slot: number; set: AttributeSet }>();
  for (const record of blocksOf(module, BlockId.attributeGroups).flatMap(recordsOf)) {
    const cursor = new Cursor(record);
    groups.set(cursor.number(), { slot: cursor.number(), set: cursor.rest(() => readAttribute(cursor)) });
  }
  const lists = blocksOf(module, BlockId.attributeLists)
    .flatMap(recordsOf)
    .map(({ fields }) => {
      const members = fields.map((id) => groups.get(Number(id)) ?? corrupt(`there is no attribute group ${id}`));
      const sets = new Map(members.map(({ slot, set }) => [slot, set]));
      const length = members.reduce((most, { slot }) => (slot === FUNCTION_SLOT ? most : Math.max(most, slot)), 0);
      if (length > MAX_PARAMETERS) corrupt('an attribute belongs to no parameter');
      const parameters = Array.from({ length }, (_, index) => sets.get(index + 1) ?? []);
      return { function: sets.get(FUNCTION_SLOT) ?? [], result: sets.get(0) ?? [], parameters };
    });
  return [NO_ATTRIBUTES, ...lists];
}

function readAttribute(cursor: Cursor): Attribute {
  const form = cursor.number();
  if (form === AttributeForm.flag) return { name: cursor.choice(ATTRIBUTES, 'attribute') };
  if (form === AttributeForm.integer)
    return { name: cursor.choice(ATTRIBUTES, 'attribute'), value: String(cursor.bigint()) };
  const name = cursor.text(true);
  return { name, quoted: true, value: form === AttributeForm.keyAndValue ? cursor.text(true) : undefined };
}

/** Numbers the lists that a module uses, sharing equal ones. */
export class AttributeWriter {
  private readonly groups = new Map<string, BitRecord>();
  private readonly lists = new Map<string, BitRecord & { readonly id: number }>();

  /** Attributes that LLVM 3.7 lacks are dropped. */
  idOf({ function: own, result, parameters }: AttributeList): number {
    const slots = [...[result, ...parameters].entries(), [FUNCTION_SLOT, own] as const];
    const groupIds = slots.flatMap(([slot, set]) => this.groupId(slot, set.flatMap(encodeAttribute)) ?? []);
    if (groupIds.length === 0) return 0;
    const list = this.lists.get(groupIds.join()) ?? {
      id: this.lists.size + 1,
      code: AttributeCode.list,
      fields: groupIds,
    };
    this.lists.set(groupIds.join(), list);
    return list.id;
  }

  blocks(): BitBlock[] {
    if (this.lists.size === 0) return [];
    return [
      { id: BlockId.attributeGroups, entries: [...this.groups.values()] },
      { id: BlockId.attributeLists, entries: [...this.lists.values()] },
    ];
  }

  private groupId(slot: number, fields: readonly Field[]): Field | undefined {
    if (fields.length === 0) return undefined;
    const key = `${slot} ${fields.join()}`;
    const group = this.groups.get(key) ?? {
      code: AttributeCode.group,
      fields: [this.groups.size + 1, slot, ...fields],
    };
    this.groups.set(key, group);
    return group.fields[0];
  }
}

function encodeAttribute({ name, quoted, value }: Attribute): Field[] {
  if (quoted) {
    const texts = value ? [name, value] : [name];
    return [
      value ? AttributeForm.keyAndValue : AttributeForm.key,
      ...texts.flatMap((text) => [...charactersOf(text), 0]),
    ];
  }
  const code = ATTRIBUTES.indexOf(name);
  if (code < 0) return [];
  return value !== undefined && /^\d+$/.test(value)
    ? [AttributeForm.integer, code, BigInt(value)]
    : [AttributeForm.flag, code];
}
