/** Checks the textures and samplers of a launch file. */
import * as v from 'valibot';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { elementsInTexture, textureBytes } from '../texture/contents.ts';
import { pngSize } from '../texture/png.ts';
import { SAMPLE_COUNTS } from '../texture/sample-positions.ts';
import { CUBE_FACES, fullMipCount, isArrayed, isCube, isMultisampled, shapeOf } from '../texture/shape.ts';
import { elementSize } from './elements.ts';
import { choice, elementList, elementType, fields, wholeNumber } from './schema.ts';
import {
  ADDRESS_MODES,
  COMPARISONS,
  FILTERS,
  MAX_TEXTURE_BYTES,
  MAX_TEXTURE_EXTENT,
  TEXTURE_KINDS,
  type SamplerSettings,
  type TextureArgument,
} from './texture-arguments.ts';

function list<Item>(
  item: v.GenericSchema<Item>,
  least: number,
  most: number,
  message: string,
): v.GenericSchema<Item[]> {
  return v.pipe(v.array(item, message), v.minLength(least, message), v.maxLength(most, message));
}

export function samplerSchema(): v.GenericSchema<SamplerSettings> {
  const [filter, mode, number] = [v.optional(choice(FILTERS)), choice(ADDRESS_MODES), v.number('expected a number')];
  const modes = list(mode, 1, 3, 'expected a mode for each of one to three axes');
  return fields({
    min: filter,
    mag: filter,
    mip: filter,
    address: v.optional(v.lazy((input) => (Array.isArray(input) ? modes : mode))),
    border: v.optional(list(number, 1, 4, 'expected a colour, such as [0, 0, 0, 1]')),
    compare: v.optional(choice(COMPARISONS)),
    lodBias: v.optional(number),
    minLod: v.optional(number),
    maxLod: v.optional(number),
  });
}

export function textureSchema(): v.GenericSchema<TextureArgument> {
  return fields({
    texture: choice(TEXTURE_KINDS),
    size: list(wholeNumber(1, MAX_TEXTURE_EXTENT), 1, 3, 'expected one to three sizes, such as [64, 64]'),
    mips: v.optional(wholeNumber(1, 15)),
    samples: v.optional(choice(SAMPLE_COUNTS)),
    type: elementType(),
    channels: v.optional(wholeNumber(1, 4)),
    srgb: v.optional(v.boolean('expected true or false')),
    buffer: v.optional(elementList()),
    png: v.optional(v.string('expected a PNG file in base 64')),
    pattern: v.optional(wholeNumber(0, 2 ** 16)),
    sampler: v.optional(samplerSchema()),
  });
}

export type FieldProblem = readonly [field: keyof TextureArgument, problem: string];

/** How the fields contradict each other, if they do. */
export function textureProblem(key: string, texture: TextureArgument): FieldProblem | undefined {
  return shapeProblem(texture) ?? formatProblem(key, texture) ?? contentsProblem(texture);
}

function shapeProblem(texture: TextureArgument): FieldProblem | undefined {
  const shape = shapeOf(texture);
  const { kind, width, height, depth, mips, samples } = shape;
  if (kind.startsWith('1d') && height > 1) return ['size', `a ${kind} texture is one texel high`];
  if (isCube(kind)) {
    if (width !== height) return ['size', "a cube's faces are square"];
    if (kind === 'cube' ? depth !== CUBE_FACES : depth % CUBE_FACES !== 0) return ['size', 'each cube has 6 layers'];
  } else if (depth > 1 && kind !== '3d' && !isArrayed(kind)) {
    return ['size', `a ${kind} texture has one layer; a ${kind}array has more`];
  }
  if (samples > 1 && !isMultisampled(kind)) return ['samples', 'only a 2dms or 2dmsarray texture has several'];
  const most = isMultisampled(kind) ? 1 : fullMipCount(shape);
  if (mips > most) return ['mips', `this texture can have at most ${most}`];
  const bytes = elementsInTexture(texture) * elementSize(texture.type);
  if (bytes <= MAX_TEXTURE_BYTES) return undefined;
  return ['size', `the texture takes ${bytes} bytes, which is beyond the limit of ${MAX_TEXTURE_BYTES}`];
}

function formatProblem(key: string, { type, channels = 1, srgb }: TextureArgument): FieldProblem | undefined {
  if (elementSize(type) === 8 && channels > 2) return ['channels', `a texel holds at most two of ${type}`];
  if (srgb && type !== 'u8') return ['srgb', 'only a texture of u8 can be sRGB'];
  return srgb && key.startsWith('u') ? ['srgb', 'a texture that may be written cannot be sRGB'] : undefined;
}

function contentsProblem(texture: TextureArgument): FieldProblem | undefined {
  const sources = (['buffer', 'png', 'pattern'] as const).filter((field) => texture[field] !== undefined);
  if (sources.length > 1) return [sources[1], `the texels already come from "${sources[0]}"`];
  const { buffer, png } = texture;
  const needed = elementsInTexture(texture);
  if (buffer && buffer.length !== needed) {
    return ['buffer', `${buffer.length} values, but its size, mips and channels call for ${needed}`];
  }
  return png === undefined ? undefined : pngProblem(texture, png);
}

function pngProblem(texture: TextureArgument, png: string): FieldProblem | undefined {
  const { width, height, depth, samples } = shapeOf(texture);
  if (samples > 1) return ['png', 'a PNG has one sample for each texel'];
  const [found, needed] = [pngSize(png)?.join('×'), `${width}×${height * depth}`];
  if (!found) return ['png', 'expected a PNG file in base 64'];
  if (found !== needed) return ['png', `the image is ${found}, but "size" calls for ${needed}`];
  try {
    textureBytes(texture);
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return ['png', error.message];
    throw error;
  }
}
