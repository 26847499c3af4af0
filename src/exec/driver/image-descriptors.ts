/** The eight words that describe a texture. Its texels lie as in a launch, since no shader can see their tiling. */
import { entryBytes } from '../launch/buffer-formats.ts';
import { decodeFormat, encodeFormat } from '../launch/descriptor-formats.ts';
import type { Memory } from '../launch/memory.ts';
import { Trap } from '../launch/run-error.ts';
import type { TextureKind } from '../launch/texture-arguments.ts';
import { CUBE_FACES, isMultisampled, texelCount, type TextureShape } from '../texture/shape.ts';
import { Texture, type TextureFormat } from '../texture/texture.ts';
import { packFields, unpackFields } from './bit-fields.ts';
import type { DescriptorLayouts } from './descriptor-layouts.ts';

export const IMAGE_WORDS = 8;

/** The hardware's types, in the order of their codes. A cube of more than six faces is an array. */
const TYPES: readonly TextureKind[] = ['1d', '2d', '3d', 'cube', '1darray', '2darray', '2dms', '2dmsarray'];
const FIRST_TYPE = 8;
const BASE_UNIT = 256;

/** In the last word of a buffer's descriptor, a format follows the selectors. */
const SELECTOR_BITS = 12;
const SRGB_CHANNELS = [1, 2, 4];
/** Where a format has two fields, the second is its kind of number. */
const NUMBERS_SHIFT = 6;
const SRGB_NUMBERS = 9;

export function withRow(kind: TextureKind): TextureKind {
  return kind === '1d' ? '2d' : kind === '1darray' ? '2darray' : kind;
}

/** An image's formats have the codes of a buffer's, in fields of their own, and sRGB besides. */
function formatCode(bufferCode: number, { srgb, channels }: TextureFormat, layouts: DescriptorLayouts): number {
  const { firstSrgbFormat } = layouts;
  if (firstSrgbFormat !== undefined) return srgb ? firstSrgbFormat + SRGB_CHANNELS.indexOf(channels) : bufferCode;
  return (bufferCode >> 3) | ((srgb ? SRGB_NUMBERS : bufferCode & 7) << NUMBERS_SHIFT);
}

function formatWithCode(code: number, { firstSrgbFormat, generation }: DescriptorLayouts): TextureFormat | undefined {
  const ofBuffer = (bits: number): TextureFormat | undefined => decodeFormat(bits << SELECTOR_BITS, generation).format;
  if (firstSrgbFormat === undefined) {
    const [layout, numbers] = [code & 0x3f, code >> NUMBERS_SHIFT];
    const srgb = numbers === SRGB_NUMBERS;
    const format = ofBuffer((layout << 3) | (srgb ? 0 : numbers));
    return format && { ...format, srgb };
  }
  if (code < firstSrgbFormat) return ofBuffer(code);
  const channels = SRGB_CHANNELS.at(code - firstSrgbFormat);
  return channels === undefined ? undefined : { channels, bytes: 1, numbers: 'unorm', srgb: true };
}

/** Undefined if the hardware lacks the format. */
export function encodeImage({ region, shape, format }: Texture, layouts: DescriptorLayouts): number[] | undefined {
  const formatWord = encodeFormat(format, layouts.generation);
  if (formatWord === undefined) return undefined;
  const kind = layouts.stores1dAs2d ? withRow(shape.kind) : shape.kind;
  const fields = {
    base: region.base / BASE_UNIT,
    format: formatCode(formatWord >>> SELECTOR_BITS, format, layouts),
    width: shape.width - 1,
    height: shape.height - 1,
    depth: shape.depth - 1,
    selectors: formatWord,
    lastLevel: isMultisampled(kind) ? Math.log2(shape.samples) : shape.mips - 1,
    type: FIRST_TYPE + TYPES.indexOf(kind === 'cubearray' ? 'cube' : kind),
    resourceLevel: 1,
  };
  return packFields(layouts.image, fields, IMAGE_WORDS);
}

/** Undefined for a null descriptor, through which everything reads as zero. */
export function decodeImage(words: readonly number[], layouts: DescriptorLayouts, memory: Memory): Texture | undefined {
  if (words.every((word) => word === 0)) return undefined;
  const field = unpackFields(layouts.image, words);
  const format = field && field('type') >= FIRST_TYPE ? formatWithCode(field('format'), layouts) : undefined;
  if (!field || !format) throw new Trap('hardware-rule', "these eight words are not a texture's descriptor");
  const [type, depth] = [TYPES[field('type') - FIRST_TYPE], field('depth') + 1];
  const shape: TextureShape = {
    kind: type === 'cube' && depth > CUBE_FACES ? 'cubearray' : type,
    width: field('width') + 1,
    height: field('height') + 1,
    depth,
    mips: isMultisampled(type) ? 1 : field('lastLevel') + 1,
    samples: isMultisampled(type) ? 2 ** field('lastLevel') : 1,
  };
  const base = field('base') * BASE_UNIT;
  const region = memory.locate(base, texelCount(shape) * entryBytes(format), 'load', false);
  if (region.base !== base) throw new Trap('hardware-rule', `the descriptor points into the middle of ${region.name}`);
  return new Texture(region, shape, format);
}
