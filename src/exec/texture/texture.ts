/** A texture's bytes seen through a format: addresses, loads and sizes. */
import { float32ToNumber } from '../../compiler/support/float.ts';
import { ALPHA_CHANNEL, channelToWord, entryBytes, type BufferFormat } from '../launch/buffer-formats.ts';
import type { Region } from '../launch/memory.ts';
import { CUBE_FACES, axesOf, isArrayed, isCube, mipsOf, type Mip, type TextureShape } from './shape.ts';
import { srgbToLinear } from './srgb.ts';

export interface TextureFormat extends BufferFormat {
  /** Of the colour channels, which are then 8-bit `unorm`. */
  readonly srgb?: boolean;
}

export const OUT_OF_RANGE = -1;

const NO_TABLE = new Float32Array(0);
const tables = new Map<string, Float32Array>();

/** The value of each bit pattern of a narrow channel. */
function decodingTable(format: BufferFormat, srgb: boolean): Float32Array {
  if (format.bytes === 4) return NO_TABLE;
  const key = `${format.numbers} ${format.bytes} ${srgb}`;
  const decode = (_: unknown, bits: number): number => {
    const word = Number(channelToWord(format, BigInt(bits)));
    if (format.numbers.endsWith('int')) return word | 0;
    return srgb ? srgbToLinear(bits / 255) : float32ToNumber(word);
  };
  const table = tables.get(key) ?? Float32Array.from({ length: 256 ** format.bytes }, decode);
  tables.set(key, table);
  return table;
}

const scratchFloat = new Float32Array(1);
const scratchWord = new Uint32Array(scratchFloat.buffer);

export class Texture {
  readonly region: Region;
  readonly shape: TextureShape;
  readonly format: TextureFormat;
  readonly mips: readonly Mip[];
  readonly axes: number;
  readonly isCube: boolean;
  readonly isInteger: boolean;
  readonly texelBytes: number;
  private readonly channels: number;
  private readonly channelBytes: number;
  readonly bytes: Uint8Array;
  private readonly halves: Uint16Array;
  private readonly words: Uint32Array;
  private readonly floats: Float32Array;
  /** The value of each bit pattern, if channels are narrower than a word. */
  readonly colourTable: Float32Array;
  readonly alphaTable: Float32Array;

  /** The region must hold every mip. */
  constructor(region: Region, shape: TextureShape, format: TextureFormat) {
    this.region = region;
    this.shape = shape;
    this.format = format;
    this.mips = mipsOf(shape);
    this.axes = axesOf(shape.kind);
    this.isCube = isCube(shape.kind);
    this.isInteger = format.numbers.endsWith('int');
    this.texelBytes = entryBytes(format);
    this.channels = format.channels;
    this.channelBytes = format.bytes;
    const { buffer, byteOffset, length } = region.bytes;
    this.bytes = region.bytes;
    this.halves = new Uint16Array(buffer, byteOffset, length >> 1);
    this.words = new Uint32Array(buffer, byteOffset, length >> 2);
    this.floats = new Float32Array(buffer, byteOffset, length >> 2);
    this.colourTable = decodingTable(format, format.srgb ?? false);
    this.alphaTable = decodingTable(format, false);
  }

  /** The texel's number, which times `texelBytes` is its offset, or `OUT_OF_RANGE`. `z` is the slice or the layer. */
  texelAt(x: number, y: number, z: number, level: number, sample: number): number {
    if (level >>> 0 >= this.mips.length || sample >>> 0 >= this.shape.samples) return OUT_OF_RANGE;
    const { width, height, depth, start } = this.mips[level];
    if (x >>> 0 >= width || y >>> 0 >= height || z >>> 0 >= depth) return OUT_OF_RANGE;
    return start + ((z * height + y) * width + x) * this.shape.samples + sample;
  }

  /** A channel as a number. Integers come as their low 32 bits would read, signed or not. */
  value(texel: number, channel: number): number {
    if (channel >= this.channels) return channel === ALPHA_CHANNEL ? 1 : 0;
    const at = texel * this.channels + channel;
    if (this.channelBytes === 4) return this.isInteger ? this.words[at] : this.floats[at];
    const table = channel === ALPHA_CHANNEL ? this.alphaTable : this.colourTable;
    return table[this.channelBytes === 1 ? this.bytes[at] : this.halves[at]];
  }

  /** Sums texels by their weights, if they are of four bytes and none is out of range. Otherwise it returns false. */
  blend(texels: Int32Array, weights: Float64Array, count: number, sum: Float64Array): boolean {
    if (this.channelBytes !== 1 || this.channels !== 4) return false;
    const { bytes, colourTable, alphaTable } = this;
    let red = 0;
    let green = 0;
    let blue = 0;
    let alpha = 0;
    for (let tap = 0; tap < count; tap++) {
      const at = texels[tap] << 2;
      if (at < 0) return false;
      const weight = weights[tap];
      red += weight * colourTable[bytes[at]];
      green += weight * colourTable[bytes[at + 1]];
      blue += weight * colourTable[bytes[at + 2]];
      alpha += weight * alphaTable[bytes[at + 3]];
    }
    sum[0] = red;
    sum[1] = green;
    sum[2] = blue;
    sum[3] = alpha;
    return true;
  }

  /** `wordOf` for four channels. */
  toWords(values: Float64Array, out: Uint32Array): void {
    for (let channel = 0; channel < 4; channel++) out[channel] = this.wordOf(values[channel]);
  }

  /** What a register holds for a channel's value. */
  wordOf(value: number): number {
    if (this.isInteger) return value >>> 0;
    if (Number.isNaN(value)) return 0x7fc00000;
    scratchFloat[0] = value;
    return scratchWord[0];
  }

  /** Four words. Out of range they are zero, but for the 1 of an alpha channel that the format lacks. */
  load(texel: number, out: Uint32Array): void {
    for (let channel = 0; channel < 4; channel++) {
      if (channel >= this.channels) out[channel] = this.wordOf(this.value(0, channel));
      else if (texel === OUT_OF_RANGE) out[channel] = 0;
      else if (this.channelBytes === 4) out[channel] = this.words[texel * this.channels + channel];
      else out[channel] = this.wordOf(this.value(texel, channel));
    }
  }

  /**
   * The extents that the kind has, then its layers or cubes, and in the last word the mips. Zeros past the last mip.
   */
  dimensions(level: number, out: Uint32Array): void {
    out.fill(0);
    out[3] = this.mips.length;
    if (level >>> 0 >= this.mips.length) return;
    const { width, height, depth } = this.mips[level];
    const extents = this.isCube ? 2 : this.axes;
    out[0] = width;
    if (extents > 1) out[1] = height;
    if (extents > 2) out[2] = depth;
    if (isArrayed(this.shape.kind)) out[extents] = this.isCube ? depth / CUBE_FACES : depth;
  }
}
