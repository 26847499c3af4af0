/** Reads an image file as a texture: small enough, the right way up, and with its channels independent. */
import { toBase64 } from '@exodus/bytes/base64.js';
import { decode, encode, hasPngSignature } from 'fast-png';

export interface TextureImage {
  readonly width: number;
  readonly height: number;
  /** In base64. */
  readonly png: string;
  readonly isScaled: boolean;
}

export async function readImage(file: File, maxSide: number, isFlipped: boolean): Promise<TextureImage> {
  const image = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  const scale = Math.min(1, maxSide / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const fitted = (source: ImageBitmap): Uint8ClampedArray => {
    const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
    context.imageSmoothingQuality = 'high';
    if (isFlipped) context.setTransform(1, 0, 0, -1, 0, height);
    context.drawImage(source, 0, 0, width, height);
    return context.getImageData(0, 0, width, height).data;
  };
  const data = fitted(image);
  // A canvas multiplies colours by alpha, which loses them where alpha is data, such as roughness or a mask.
  const isOpaque = data.every((byte, at) => at % 4 < 3 || byte === 255);
  const opaque = isOpaque ? undefined : withoutAlpha(new Uint8Array(await file.arrayBuffer()));
  if (opaque) {
    const colours = fitted(await createImageBitmap(opaque));
    for (let at = 0; at < data.length; at++) if (at % 4 < 3) data[at] = colours[at];
  }
  return {
    width,
    height,
    png: toBase64(await pngOf(new ImageData(data.slice(), width, height), isOpaque)),
    isScaled: scale < 1,
  };
}

/** The browser's encoder filters rows, which makes a photograph's link shorter, but it goes through a canvas. */
async function pngOf(image: ImageData, isOpaque: boolean): Promise<Uint8Array> {
  const { width, height, data } = image;
  if (!isOpaque) return encode({ width, height, data, channels: 4 });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.putImageData(image, 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

/** Undefined unless it is a PNG with an alpha channel. */
function withoutAlpha(bytes: Uint8Array): ImageData | undefined {
  if (!hasPngSignature(bytes)) return undefined;
  const { width, height, channels, depth, data } = decode(bytes);
  if (channels % 2 === 1) return undefined;
  const opaque = new ImageData(width, height);
  opaque.data.fill(255);
  const toByte = 255 / (2 ** depth - 1);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let at = 0; at < 3; at++)
      opaque.data[4 * pixel + at] = toByte * data[channels * pixel + (channels === 4 ? at : 0)];
  }
  return opaque;
}
