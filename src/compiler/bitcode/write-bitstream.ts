import { BITCODE_MAGIC, Entry, isBlock, type BitBlock, type Field } from './bitstream.ts';

/** Enough for the four built-in entries. Abbreviations would only save space, so none are written. */
const ENTRY_WIDTH = 2;

export function writeBitstream(root: BitBlock): Uint8Array {
  const writer = new BitWriter();
  for (const byte of BITCODE_MAGIC) writer.fixed(byte, 8);
  writer.block(root);
  return writer.bytes();
}

class BitWriter {
  private readonly words: number[] = [];
  /** Bits of the last word that are in use; 32 when it is full. */
  private used = 32;

  block({ id, entries }: BitBlock): void {
    this.fixed(Entry.enterBlock, ENTRY_WIDTH);
    this.variable(id, 8);
    this.variable(ENTRY_WIDTH, 4);
    this.used = 32;
    const start = this.words.push(0);
    for (const entry of entries) {
      if (isBlock(entry)) {
        this.block(entry);
        continue;
      }
      this.fixed(Entry.record, ENTRY_WIDTH);
      for (const field of [entry.code, entry.fields.length, ...entry.fields]) this.variable(field, 6);
    }
    this.fixed(Entry.endBlock, ENTRY_WIDTH);
    this.used = 32;
    this.words[start - 1] = this.words.length - start;
  }

  fixed(value: number, width: number): void {
    const room = 32 - this.used;
    if (room > 0) this.words[this.words.length - 1] |= value << this.used;
    if (width > room) this.words.push(value >>> room);
    this.used = width > room ? width - room : this.used + width;
  }

  bytes(): Uint8Array {
    const view = new DataView(new ArrayBuffer(this.words.length * 4));
    this.words.forEach((word, at) => view.setInt32(at * 4, word, true));
    return new Uint8Array(view.buffer);
  }

  private variable(field: Field, width: number): void {
    const more = 1 << (width - 1);
    let rest = BigInt(field);
    for (; rest >= more; rest >>= BigInt(width - 1)) this.fixed(Number(rest % BigInt(more)) | more, width);
    this.fixed(Number(rest), width);
  }
}
