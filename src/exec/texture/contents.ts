/** The bytes that a launch's texture starts with. */
import { numberToFloat16 } from '../../compiler/support/float.ts';
import { ALPHA_CHANNEL } from '../launch/buffer-formats.ts';
import { elementSize, elementsToBytes, type ElementType } from '../launch/elements.ts';
import type { TextureArgument } from '../launch/texture-arguments.ts';
import { patternTexels } from './pattern.ts';
import { pngTexels } from './png.ts';
import { mipsOf, shapeOf, texelCount, type Mip } from './shape.ts';
import { linearToSrgb, srgbToLinear } from './srgb.ts';

/** A page runs the same launch again and again, and parses it anew each time. */
const CACHED_BYTES = 64 * 2 ** 20;
let cache: { readonly layout: string; readonly png: string | undefined; readonly bytes: Uint8Array }[] = [];

export function elementsInTexture(texture: TextureArgument): number {
  return texelCount(shapeOf(texture)) * (texture.channels ?? 1);
}

/** The result is shared, and must not be changed. */
export function textureBytes(texture: TextureArgument): Uint8Array {
  const { type, buffer, png, pattern, channels, srgb } = texture;
  if (buffer) return elementsToBytes(type, buffer);
  if (png === undefined && pattern === undefined) return new Uint8Array(elementsInTexture(texture) * elementSize(type));
  const layout = JSON.stringify([shapeOf(texture), type, channels, srgb, pattern]);
  const entry = cache.find((each) => each.layout === layout && each.png === png) ?? {
    layout,
    png,
    bytes: withMips(texture, png === undefined ? patternTexels(shapeOf(texture), pattern ?? 0) : pngTexels(png)),
  };
  let room = CACHED_BYTES;
  cache = [entry, ...cache.filter((each) => each !== entry)].filter(
    ({ bytes }) => (room -= bytes.length + 2 ** 16) >= 0,
  );
  return entry.bytes;
}

function withMips(texture: TextureArgument, top: Float32Array): Uint8Array {
  const { type, channels = 1, srgb = false } = texture;
  const bytes = new Uint8Array(elementsInTexture(texture) * elementSize(type));
  // Integers too wide to stand for fractions often serve as indices, so a pattern keeps them small.
  const write = channelWriter(new DataView(bytes.buffer), type, texture.png === undefined ? 7 : 255);
  const mips = mipsOf(shapeOf(texture));
  // Light is averaged, not its encoding.
  let texels = srgb ? top.map((value, at) => (at % 4 === ALPHA_CHANNEL ? value : srgbToLinear(value))) : top;
  mips.forEach((mip, level) => {
    if (level > 0) texels = shrunk(texels, mips[level - 1], mip);
    for (let texel = 0; texel < texels.length / 4; texel++) {
      for (let channel = 0; channel < channels; channel++) {
        const value = texels[4 * texel + channel];
        write(
          (mip.start + texel) * channels + channel,
          srgb && channel !== ALPHA_CHANNEL ? linearToSrgb(value) : value,
        );
      }
    }
  });
  return bytes;
}

/** Writes a number from 0 to 1 as an element. `wideOne` is what 1 becomes in an integer of 32 bits or more. */
function channelWriter(view: DataView, type: ElementType, wideOne: number): (index: number, value: number) => void {
  const size = elementSize(type);
  if (type === 'f16') return (index, value) => view.setUint16(2 * index, numberToFloat16(value), true);
  if (type === 'f32') return (index, value) => view.setFloat32(4 * index, value, true);
  if (type === 'f64') return (index, value) => view.setFloat64(8 * index, value, true);
  const one = size >= 4 ? wideOne : 2 ** (8 * size - Number(type.startsWith('i'))) - 1;
  if (size === 1) return (index, value) => view.setUint8(index, Math.round(value * one));
  return (index, value) => view.setUint16(size * index, Math.round(value * one), true);
}

/** Each texel is the mean of those that it covers in the larger mip. */
function shrunk(texels: Float32Array, from: Mip, to: Mip): Float32Array {
  const sums = new Float32Array(4 * to.width * to.height * to.depth);
  const counts = new Uint8Array(sums.length / 4);
  let source = 0;
  for (let z = 0; z < from.depth; z++) {
    for (let y = 0; y < from.height; y++) {
      const row = Math.floor((z * to.depth) / from.depth) * to.height + Math.floor((y * to.height) / from.height);
      for (let x = 0; x < from.width; x++) {
        const target = row * to.width + Math.floor((x * to.width) / from.width);
        counts[target]++;
        for (let channel = 0; channel < 4; channel++) sums[4 * target + channel] += texels[source++];
      }
    }
  }
  return sums.map((sum, at) => sum / counts[at >> 2]);
}
