/** The PNG that a launch may hold a texture in. */
import { fromBase64 } from '@exodus/bytes/base64.js';
import { convertIndexedToRgb, decode } from 'fast-png';
import { InputError } from '../../compiler/support/diagnostics.ts';

const SIGNATURE_IN_BASE64 = 'iVBORw0KGgo';

/** From the header alone, so that an image of the wrong size is never inflated. Undefined if it is no PNG. */
export function pngSize(base64: string): [width: number, height: number] | undefined {
  if (!base64.startsWith(SIGNATURE_IN_BASE64) || !/^[\w+/]{32}/.test(base64)) return undefined;
  const bytes = fromBase64(base64.slice(0, 32));
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  return [header.getUint32(16), header.getUint32(20)];
}

/** Red, green, blue and alpha from 0 to 1, for each pixel. */
export function pngTexels(base64: string): Float32Array {
  try {
    return decodedTexels(fromBase64(base64));
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    throw new InputError(`the PNG cannot be read: ${error.message}`);
  }
}

function decodedTexels(bytes: Uint8Array): Float32Array {
  const image = decode(bytes);
  const { width, height, palette, transparency } = image;
  const data = palette && image.channels === 1 ? convertIndexedToRgb(image) : image.data;
  const [channels, depth] = data === image.data ? [image.channels, image.depth] : [data.length / (width * height), 8];
  const white = 2 ** depth - 1;
  const rowBits = 8 * Math.ceil((width * depth) / 8);
  const valueAt = (pixel: number, channel: number): number => {
    if (depth >= 8) return data[pixel * channels + channel];
    const bit = Math.floor(pixel / width) * rowBits + (pixel % width) * depth;
    return (data[bit >> 3] >> (8 - depth - (bit & 7))) & white;
  };
  const texels = new Float32Array(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let at = 0; at < 3; at++) texels[4 * pixel + at] = valueAt(pixel, channels < 3 ? 0 : at) / white;
    const isClear = transparency?.every((value, channel) => value === valueAt(pixel, channel));
    texels[4 * pixel + 3] = channels % 2 === 0 ? valueAt(pixel, channels - 1) / white : Number(!isClear);
  }
  return texels;
}
