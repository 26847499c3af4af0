import { InputError } from '../support/diagnostics.ts';
import { BITCODE_MAGIC, corrupt, Entry, type BitBlock, type BitRecord, type Field } from './bitstream.ts';

type Operand =
  | { readonly kind: 'literal'; readonly value: Field }
  | { readonly kind: 'fixed' | 'variable'; readonly width: number }
  | { readonly kind: 'array' | 'char6' | 'blob' };
type Abbreviation = readonly Operand[];

const ENCODINGS = [undefined, 'fixed', 'variable', 'array', 'char6', 'blob'] as const;
const CHAR6 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._';
/** The block that holds abbreviations for other blocks, and its record that says for which. */
const BLOCK_INFO = 0;
const SET_BLOCK_ID = 1;
const MAX_BLOCK_DEPTH = 8;
/** An abbreviation can spell many fields in few bits, so a small file could otherwise fill memory. */
const MAX_FIELDS_PER_BIT = 4;

/** The first block of a bitcode file. */
export function readBitstream(bytes: Uint8Array): BitBlock {
  if (BITCODE_MAGIC.some((byte, at) => bytes[at] !== byte)) corrupt('it does not start as bitcode does');
  const reader = new BitReader(bytes, BITCODE_MAGIC.length * 8);
  if (reader.fixed(2) !== Entry.enterBlock) corrupt('it does not start with a block');
  return reader.block(0);
}

class BitReader {
  private readonly bytes: Uint8Array;
  private position: number;
  private fieldsLeft: number;
  private readonly shared = new Map<number, Abbreviation[]>();

  constructor(bytes: Uint8Array, position: number) {
    this.bytes = bytes;
    this.position = position;
    this.fieldsLeft = bytes.length * 8 * MAX_FIELDS_PER_BIT;
  }

  block(depth: number): BitBlock {
    if (depth > MAX_BLOCK_DEPTH) corrupt('its blocks nest too deeply');
    const block: BitBlock = { id: Number(this.variable(8)), entries: [] };
    const width = this.width(this.variable(4));
    this.alignToWord();
    this.fixed(32);
    const abbreviations = [...(this.shared.get(block.id) ?? [])];
    this.spend(abbreviations.length);
    let defining = abbreviations;

    for (let entry = this.fixed(width); entry !== Entry.endBlock; entry = this.fixed(width)) {
      if (entry === Entry.enterBlock) {
        block.entries.push(this.block(depth + 1));
      } else if (entry === Entry.defineAbbreviation) {
        defining.push(this.abbreviation());
      } else {
        const record =
          entry === Entry.record
            ? this.plainRecord()
            : this.abbreviatedRecord(abbreviations[entry - Entry.firstAbbreviation]);
        if (block.id === BLOCK_INFO && record.code === SET_BLOCK_ID)
          this.shared.set(Number(record.fields[0]), (defining = []));
        block.entries.push(record);
      }
    }
    this.alignToWord();
    return block;
  }

  /** At most 32 bits. */
  fixed(width: number): number {
    if (this.position + width > this.bytes.length * 8) throw new InputError('this bitcode is cut short');
    let value = 0;
    for (let done = 0; done < width;) {
      const offset = this.position % 8;
      const count = Math.min(8 - offset, width - done);
      value += ((this.bytes[(this.position - offset) / 8] >> offset) & ((1 << count) - 1)) * 2 ** done;
      done += count;
      this.position += count;
    }
    return value;
  }

  /** Chunks whose top bit says that another follows. */
  private variable(width: number): Field {
    if (width === 0) return 0;
    const more = 2 ** (width - 1);
    let chunk = this.fixed(width);
    if (chunk < more) return chunk;
    let value = BigInt(chunk - more);
    for (let shift = width - 1; chunk >= more; shift += width - 1) {
      if (shift > 64) corrupt('a number is too long');
      chunk = this.fixed(width);
      value |= BigInt(chunk % more) << BigInt(shift);
    }
    return value <= Number.MAX_SAFE_INTEGER ? Number(value) : BigInt.asUintN(64, value);
  }

  private width(field: Field): number {
    return field <= 32 ? Number(field) : corrupt('a field is wider than 32 bits');
  }

  private alignToWord(): void {
    this.position = Math.ceil(this.position / 32) * 32;
  }

  private spend(fields: number): void {
    this.fieldsLeft -= fields;
    if (this.fieldsLeft < 0) corrupt('a record is longer than the file');
  }

  private list(read: () => Field): Field[] {
    const length = Number(this.variable(6));
    this.spend(length);
    return Array.from({ length }, read);
  }

  private abbreviation(): Abbreviation {
    const operands: Operand[] = [];
    for (let left = Number(this.variable(5)); left > 0; left--) {
      const kind = this.fixed(1) ? 'literal' : (ENCODINGS[this.fixed(3)] ?? corrupt('unknown field encoding'));
      if (kind === 'literal') operands.push({ kind, value: this.variable(8) });
      else
        operands.push(
          kind === 'fixed' || kind === 'variable' ? { kind, width: this.width(this.variable(5)) } : { kind },
        );
    }
    return operands;
  }

  private plainRecord(): BitRecord {
    return { code: Number(this.variable(6)), fields: this.list(() => this.variable(6)) };
  }

  private abbreviatedRecord(abbreviation: Abbreviation | undefined): BitRecord {
    if (!abbreviation?.length) corrupt('a record uses an abbreviation that is not defined');
    this.spend(abbreviation.length);
    let fields: Field[] = [];
    for (let at = 0; at < abbreviation.length; at++) {
      const operand = abbreviation[at];
      if (operand.kind === 'array') {
        const element = abbreviation.at(++at);
        fields = fields.concat(this.list(() => this.scalar(element)));
      } else if (operand.kind === 'blob') {
        this.skipBlob();
      } else {
        fields.push(this.scalar(operand));
      }
    }
    return { code: Number(fields[0]), fields: fields.slice(1) };
  }

  /** LLVM 3.7 puts nothing that we need in a blob. */
  private skipBlob(): void {
    const length = Number(this.variable(6));
    this.alignToWord();
    this.position += length * 8;
    this.alignToWord();
  }

  private scalar(operand: Operand | undefined): Field {
    switch (operand?.kind) {
      case 'literal':
        return operand.value;
      case 'fixed':
        return this.fixed(operand.width);
      case 'variable':
        return this.variable(operand.width);
      case 'char6':
        return CHAR6.charCodeAt(this.fixed(6));
      default:
        return corrupt('an array has no element type');
    }
  }
}
