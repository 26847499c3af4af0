/** The four words that describe a buffer. */
import { ROW_FORMAT, type BufferFormat } from '../launch/buffer-formats.ts';
import { encodeFormat } from '../launch/descriptor-formats.ts';
import type { Region } from '../launch/memory.ts';
import { Trap } from '../launch/run-error.ts';
import type { DescriptorLayouts } from './descriptor-layouts.ts';

const MAX_STRIDE = 0x3fff;
const CHECKS_INDEX = 1 << 28;
const CHECKS_OFFSET = 3 << 28;

export interface BufferView {
  /** Zero for a buffer whose size counts bytes. */
  readonly stride?: number;
  readonly format?: BufferFormat;
  readonly bytes?: number;
}

export function noFormat(name: string, { channels, bytes }: BufferFormat): Trap {
  return new Trap('unsupported', `${name} has ${channels} channels of ${8 * bytes} bits, which no format has`);
}

export function encodeBuffer({ name, base, size }: Region, view: BufferView, layouts: DescriptorLayouts): number[] {
  const { stride = 0, format = ROW_FORMAT, bytes = size } = view;
  const formatBits = encodeFormat(format, layouts.generation);
  if (formatBits === undefined) throw noFormat(name, format);
  if (stride > MAX_STRIDE) throw new Trap('unsupported', `a descriptor cannot hold the stride of ${name}`);
  const check = !layouts.choosesBoundsCheck ? 0 : stride === 0 ? CHECKS_OFFSET : CHECKS_INDEX;
  return [
    base % 2 ** 32,
    Math.floor(base / 2 ** 32) | (stride << 16),
    Math.floor(bytes / (stride || 1)),
    formatBits | check | layouts.bufferFlags,
  ];
}
