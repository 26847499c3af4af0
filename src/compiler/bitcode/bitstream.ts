// LLVM's bitstream: nested blocks of records of integers. It knows nothing of what they mean.

import { InputError } from '../support/diagnostics.ts';

/** A field that does not fit a double is a bigint. */
export type Field = number | bigint;

export interface BitRecord {
  readonly code: number;
  readonly fields: readonly Field[];
}

export interface BitBlock {
  readonly id: number;
  readonly entries: (BitRecord | BitBlock)[];
}

export const BITCODE_MAGIC = [0x42, 0x43, 0xc0, 0xde];

/** What can start an entry, besides a block's own abbreviations. */
export const Entry = { endBlock: 0, enterBlock: 1, defineAbbreviation: 2, record: 3, firstAbbreviation: 4 } as const;

export function isBlock(entry: BitRecord | BitBlock): entry is BitBlock {
  return 'entries' in entry;
}

export function recordsOf(block: BitBlock): BitRecord[] {
  return block.entries.filter((entry): entry is BitRecord => !isBlock(entry));
}

export function blocksOf(block: BitBlock, id: number): BitBlock[] {
  return block.entries.filter((entry): entry is BitBlock => isBlock(entry) && entry.id === id);
}

export function corrupt(problem: string): never {
  throw new InputError(`this bitcode is corrupt: ${problem}`);
}

export function charactersOf(bytes: string): number[] {
  return Array.from(bytes, (byte) => byte.charCodeAt(0));
}

/** Signed fields keep their sign in the lowest bit. */
export function encodeSigned(value: bigint): bigint {
  return BigInt.asUintN(64, value < 0n ? (-value << 1n) | 1n : value << 1n);
}

export function decodeSigned(field: bigint): bigint {
  if (field === 1n) return -(1n << 63n);
  return field & 1n ? -(field >> 1n) : field >> 1n;
}

/** Reads a record's fields in order. */
export class Cursor {
  private readonly fields: readonly Field[];
  private position = 0;

  constructor({ fields }: BitRecord) {
    this.fields = fields;
  }

  get remaining(): number {
    return this.fields.length - this.position;
  }

  bigint(): bigint {
    return BigInt(this.fields[this.position++] ?? corrupt('a record is too short'));
  }

  number(): number {
    return Number(this.fields[this.position++] ?? corrupt('a record is too short'));
  }

  /** For trailing fields that older writers leave out. */
  optional(): number {
    return this.remaining > 0 ? this.number() : 0;
  }

  choice<T>(choices: readonly (T | undefined)[], what: string): T {
    return choices[this.number()] ?? corrupt(`unknown ${what}`);
  }

  /** Applies `read` until no field is left. */
  rest<T>(read: () => T): T[] {
    const values: T[] = [];
    while (this.remaining > 0) values.push(read());
    return values;
  }

  /** Bytes up to the end, or up to a zero if `terminated`. */
  text(terminated = false): string {
    let text = '';
    while (this.remaining > 0) {
      const byte = this.number() & 0xff;
      if (terminated && byte === 0) break;
      text += String.fromCharCode(byte);
    }
    return text;
  }
}
