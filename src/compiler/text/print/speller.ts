import type { Attribute, AttributeSet } from '../../ir/attributes.ts';
import type { Constant } from '../../ir/constants.ts';
import type { Func, Local } from '../../ir/function.ts';
import type { Global } from '../../ir/globals.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { LocalTable } from '../../ir/local-tables.ts';
import type { Attachment, Metadata, MetadataField, MetadataNode } from '../../ir/metadata.ts';
import type { Module } from '../../ir/module.ts';
import type { Opcode } from '../../ir/opcodes.ts';
import type { StructType, Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { quote, spellMetadataName, spellName } from '../escapes.ts';
import { ATTACHMENT_RANKS, ATTRIBUTE_RANKS, FLAG_WORDS, modernFlags } from '../keywords.ts';
import { spellConstant } from './constants.ts';
import { Numbering, numberLocals } from './numbering.ts';
import { printType } from './types.ts';

/** What stands for a value that is in no function, which only a broken pass leaves behind. */
const DETACHED = '<badref>';

/** Spells the parts that lines are made of, in a module's dialect. It remembers, so make a new one after an edit. */
export class Speller {
  readonly module: Module;
  readonly numbering: Numbering;
  /** The named structs that have been spelled so far. */
  readonly structs = new Set<StructType>();
  /** Of the function being printed. */
  private locals: LocalTable<string> | undefined;
  private readonly types = new Map<Type, string>();
  private readonly constants = new Map<Constant, string>();

  constructor(module: Module, numbering = new Numbering(module)) {
    this.module = module;
    this.numbering = numbering;
  }

  get isDxc(): boolean {
    return this.module.dialect === 'dxc';
  }

  /** Spells the function's locals, and tells `onLocal` of each. */
  enter(fn: Func, onLocal?: (local: Local, text: string) => void): void {
    const locals = (this.locals = new LocalTable<string>(fn));
    numberLocals(fn, (local, number) => {
      const text = `%${local.name === '' ? number : this.name(local.name)}`;
      locals.set(local, text);
      onLocal?.(local, text);
    });
  }

  string(bytes: string): string {
    return quote(bytes, this.module.dialect);
  }

  type(type: Type): string {
    let text = this.types.get(type);
    if (text === undefined) this.types.set(type, (text = printType(type, (struct) => this.struct(struct))));
    return text;
  }

  private struct(struct: StructType): string {
    this.structs.add(struct);
    return `%${struct.name ? this.name(struct.name) : this.numbering.unnamedStructs.numberOf(struct)}`;
  }

  name(name: string): string {
    return spellName(name, this.module.dialect);
  }

  /** The name that an intrinsic is called by, if it is to go without a declaration. LLVM 3.7 would not allow that. */
  undeclaredName(global: Global): string | undefined {
    return global.kind === 'function' && !this.isDxc ? global.undeclaredAs : undefined;
  }

  global(global: Global): string {
    const name = this.undeclaredName(global) ?? global.name;
    return `@${name === '' ? this.numbering.globals.numberOf(global) : this.name(name)}`;
  }

  local(local: Local): string {
    return this.locals?.get(local) ?? `%${local.name === '' ? DETACHED : this.name(local.name)}`;
  }

  value(value: Value): string {
    switch (value.kind) {
      case 'instruction':
      case 'argument':
      case 'block':
        return this.local(value);
      case 'metadata':
        return this.metadata(value.metadata);
      case 'asm':
        return `${['asm', ...value.keywords, this.string(value.text)].join(' ')}, ${this.string(value.constraints)}`;
      default: {
        let text = this.constants.get(value);
        if (text === undefined) this.constants.set(value, (text = spellConstant(this, value)));
        return text;
      }
    }
  }

  typed(value: Value): string {
    return `${this.type(value.type)} ${this.value(value)}`;
  }

  typedList(values: readonly Value[]): string {
    return values.map((value) => this.typed(value)).join(', ');
  }

  /** The same for an instruction's operands, without copying them. */
  typedOperands({ operandUses }: Instruction): string {
    let text = '';
    for (let at = 0; at < operandUses.length; at++) text += (at === 0 ? '' : ', ') + this.typed(operandUses[at].value);
    return text;
  }

  /** Each word comes with a space before it. Flags that a pass added are left out where the dialect lacks them. */
  flags(opcode: Opcode, flags: number): string {
    if (flags === 0) return '';
    return spellFlags(this.module.hasModernSpelling ? flags : flags & ~modernFlags(opcode, flags));
  }

  /** Each attribute comes with a space before it. */
  attributes(set: AttributeSet | undefined, inGroup = false): string {
    if (!set || set.length === 0) return '';
    const ordered = this.isDxc || set.length === 1 ? set : set.toSorted(compareAttributes);
    let text = '';
    for (const attribute of ordered) text += ` ${this.attribute(attribute, inGroup)}`;
    return text;
  }

  private attribute({ name, quoted, value, type }: Attribute, inGroup: boolean): string {
    if (quoted) return value ? `${this.string(name)}=${this.string(value)}` : this.string(name);
    if (type) return `${name}(${this.type(type)}${value ? ` ${value}` : ''})`;
    if (value === undefined) return name;
    if (inGroup && (name === 'align' || name === 'alignstack')) return `${name}=${value}`;
    if (name === 'allocsize') return `${name}(${value.replace(' ', '')})`;
    return name === 'align' ? `align ${value}` : `${name}(${value})`;
  }

  /** ` #0`, or nothing for an empty set. */
  attributeGroup(set: AttributeSet): string {
    if (set.length === 0) return '';
    const { groupsBySet, attributeGroups } = this.numbering;
    let text = groupsBySet.get(set);
    if (text === undefined) groupsBySet.set(set, (text = ` #${attributeGroups.numberOf(this.attributes(set, true))}`));
    return text;
  }

  metadata(metadata: Metadata | null): string {
    if (metadata === null) return 'null';
    if (metadata.kind === 'string') return `!${this.string(metadata.text)}`;
    if (metadata.kind === 'value') return this.typed(metadata.value);
    return this.numbering.isInline(metadata) ? this.nodeContents(metadata) : `!${this.numbering.nodeNumber(metadata)}`;
  }

  metadataList(list: readonly (Metadata | null)[]): string {
    return list.map((metadata) => this.metadata(metadata)).join(', ');
  }

  nodeContents({ distinct, specialisation, operands, fields }: MetadataNode): string {
    const prefix = distinct ? 'distinct ' : '';
    if (specialisation === undefined) return `${prefix}!{${this.metadataList(operands)}}`;
    return `${prefix}!${specialisation}(${fields.map((field) => this.field(field)).join(', ')})`;
  }

  private field({ name, value }: MetadataField): string {
    const label = name === '' ? '' : `${name}: `;
    if (Array.isArray(value)) return `${label}{${this.metadataList(value)}}`;
    return label + (typeof value === 'string' ? value : this.metadata(value));
  }

  /** Each attachment comes with `separator` before it. */
  attachments(attachments: readonly Attachment[], separator: string): string {
    if (attachments.length === 0) return '';
    const rank = ({ name }: Attachment): number =>
      this.isDxc ? Number(name !== 'dbg') : (ATTACHMENT_RANKS.get(name) ?? ATTACHMENT_RANKS.size);
    let text = '';
    for (const { name, node } of attachments.length === 1
      ? attachments
      : attachments.toSorted((a, b) => rank(a) - rank(b))) {
      text += `${separator}!${ATTACHMENT_RANKS.has(name) ? name : spellMetadataName(name)} ${this.metadata(node)}`;
    }
    return text;
  }
}

const spelledFlags = new Map<number, string>();

function spellFlags(flags: number): string {
  let text = spelledFlags.get(flags);
  if (text !== undefined) return text;
  text = '';
  let left = flags;
  for (const [word, bits] of FLAG_WORDS) {
    if ((left & bits) !== bits) continue;
    text += ` ${word}`;
    left &= ~bits;
  }
  spelledFlags.set(flags, text);
  return text;
}

/** Keywords in LLVM's order, and then strings by name. */
function compareAttributes(a: Attribute, b: Attribute): number {
  if (a.quoted && b.quoted) return a.name < b.name ? -1 : Number(a.name > b.name);
  const rank = ({ name, quoted }: Attribute): number =>
    quoted ? ATTRIBUTE_RANKS.size + 1 : (ATTRIBUTE_RANKS.get(name) ?? ATTRIBUTE_RANKS.size);
  return rank(a) - rank(b);
}
