/** How the last word of a buffer descriptor spells a format, and which channel each component reads. */
import type { BufferFormat, NumberFormat } from './buffer-formats.ts';
import { Trap } from './run-error.ts';

/** A channel of the format, or a constant. */
export type Selector = number | 'zero' | 'one';

export interface DescriptorFormat {
  /** Undefined in a null descriptor. */
  readonly format: BufferFormat | undefined;
  readonly selectors: readonly Selector[];
}

/**
 * Channels and their size; the code of that layout before gfx10; and the first code of its formats on gfx10 and gfx11.
 */
const LAYOUTS = [
  [1, 1, 1, 1, 1],
  [1, 2, 2, 7, 7],
  [2, 1, 3, 14, 14],
  [1, 4, 4, 20, 20],
  [2, 2, 5, 23, 23],
  [4, 1, 10, 56, 42],
  [2, 4, 11, 62, 48],
  [4, 2, 12, 65, 51],
  [3, 4, 13, 72, 58],
  [4, 4, 14, 75, 61],
] as const;

const NUMBER_FORMATS: readonly NumberFormat[] = ['unorm', 'snorm', 'uscaled', 'sscaled', 'uint', 'sint', 'float'];
const OLD_FLOAT_CODE = 7;
const FORMAT_SHIFT = 12;
const COMPONENTS = [0, 1, 2, 3];
/** Selectors 0 and 1 are those constants. */
const FIRST_CHANNEL_SELECTOR = 4;

function formatsByCode(generation: number): Map<number, BufferFormat> {
  const entries = LAYOUTS.flatMap(([channels, bytes, layout, onGfx10, onGfx11]) =>
    // Words are never normalised or scaled, and bytes are never floats.
    NUMBER_FORMATS.slice(bytes === 4 ? 4 : 0, bytes === 1 ? -1 : undefined).map((numbers, at) => {
      const old = (layout << 3) | (numbers === 'float' ? OLD_FLOAT_CODE : NUMBER_FORMATS.indexOf(numbers));
      const code = generation < 10 ? old : (generation === 10 ? onGfx10 : onGfx11) + at;
      return [code, { channels, bytes, numbers }] as const;
    }),
  );
  return new Map(entries);
}

const FORMATS = [9, 10, 11].map(formatsByCode);

function formatsOn(generation: number): ReadonlyMap<number, BufferFormat> {
  return FORMATS[Math.max(0, generation - 9)];
}

/** Components that the format lacks read as 0, 0, 0 and 1. Undefined if the hardware has no such format. */
export function encodeFormat({ channels, bytes, numbers }: BufferFormat, generation: number): number | undefined {
  const found = [...formatsOn(generation)].find(
    ([, format]) => format.channels === channels && format.bytes === bytes && format.numbers === numbers,
  );
  const selectors = COMPONENTS.map((at) => (at < channels ? FIRST_CHANNEL_SELECTOR + at : Number(at === 3)));
  return found && selectors.reduce((word, selector, at) => word | (selector << (3 * at)), found[0] << FORMAT_SHIFT);
}

export function decodeFormat(word: number, generation: number): DescriptorFormat {
  const code = (word >>> FORMAT_SHIFT) & (generation >= 11 ? 0x3f : 0x7f);
  const format = formatsOn(generation).get(code);
  if (!format && code !== 0) throw new Trap('unsupported', `the buffer format with the code ${code} is not modelled`);
  const selectors = COMPONENTS.map((at): Selector => {
    const selector = (word >>> (3 * at)) & 7;
    return selector >= FIRST_CHANNEL_SELECTOR ? selector - FIRST_CHANNEL_SELECTOR : selector === 1 ? 'one' : 'zero';
  });
  return { format, selectors };
}
