/** The picture that a run made, as a PNG file. */
import { encode } from 'fast-png';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { ALPHA_CHANNEL } from '../../exec/launch/buffer-formats.ts';
import { DISCARDED_KEY, outputKey } from '../../exec/launch/draw.ts';
import { elementFormat, elementSize } from '../../exec/launch/elements.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { elementAt, type BoundBuffer, type RunResult } from '../../exec/launch/results.ts';

/** For a pixel that is NaN or not defined. */
const MAGENTA = [255, 0, 255];

interface Surface {
  readonly key: string;
  readonly buffer: BoundBuffer;
  readonly width: number;
  readonly height: number;
  /** How many elements lie between one pixel and the next. */
  readonly stride: number;
}

function surfaceOf({ draw }: Launch, { buffers }: RunResult): Surface {
  const outputs = [...buffers].filter(([key]) => key.startsWith(outputKey('')));
  const targets = outputs.filter(([key]) => key.startsWith(outputKey('SV_Target')));
  const output = targets.sort(([a], [b]) => a.localeCompare(b)).at(0) ?? outputs.at(0);
  if (draw && output) {
    const [[key, buffer], [width, height]] = [output, draw.size];
    return { key, buffer, width, height, stride: buffer.channels ?? 1 };
  }
  const textures = [...buffers].filter(([, { shape }]) => shape);
  const [key, buffer] =
    textures.find(([, { region }]) => region.writers?.some(Boolean) ?? true) ?? textures.at(0) ?? [];
  if (key !== undefined && buffer?.shape) {
    const { width, height, depth, samples } = buffer.shape;
    return { key, buffer, width, height: height * depth, stride: samples * (buffer.channels ?? 1) };
  }
  if (buffers.has(DISCARDED_KEY) && !draw)
    throw new InputError('there is no picture to save: the launch has no "draw"');
  throw new InputError(
    'there is no picture to save: only a pixel shader with an output, or a shader that writes a texture, makes one',
  );
}

/** The value that is shown as white. Narrow integers stand for fractions, and wide ones go by the largest. */
function whiteOf({ type }: BoundBuffer, values: Float64Array): number {
  if (elementFormat(type)) return 1;
  if (elementSize(type) < 4) return 2 ** (8 * elementSize(type) - Number(type.startsWith('i'))) - 1;
  return values.reduce((most, value) => (value > most ? value : most), 1);
}

export interface SavedPicture {
  readonly png: Uint8Array;
  /** Set if some pixels have no colour. */
  readonly warning: string | undefined;
}

/** A draw's first target, or the first mip of the texture that was written. Only discarded pixels are transparent. */
export function pictureAsPng(launch: Launch, result: RunResult): SavedPicture {
  const { key, buffer, width, height, stride } = surfaceOf(launch, result);
  const channels = Math.min(ALPHA_CHANNEL, buffer.channels ?? 1);
  const values = Float64Array.from({ length: width * height * channels }, (_, at) => {
    const element = elementAt(buffer, Math.floor(at / channels) * stride + (at % channels));
    return element === 'inf' ? Infinity : element === '-inf' ? -Infinity : Number(element);
  });
  const white = whiteOf(buffer, values);
  const discarded = buffer.shape ? undefined : result.buffers.get(DISCARDED_KEY);
  const data = new Uint8ClampedArray(4 * width * height);
  let colourless = 0;
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (discarded?.region.read(4 * pixel, 4)) continue;
    const own = values.subarray(pixel * channels, (pixel + 1) * channels);
    const hasColour = !own.includes(NaN);
    if (!hasColour) colourless++;
    for (let at = 0; at < ALPHA_CHANNEL; at++) {
      data[4 * pixel + at] = hasColour ? (255 * (own.at(channels === 1 ? 0 : at) ?? 0)) / white : MAGENTA[at];
    }
    data[4 * pixel + ALPHA_CHANNEL] = 255;
  }
  const warning = `${key} is NaN or not defined in ${colourless} of ${width * height} pixels, which are drawn in magenta`;
  return { png: encode({ width, height, data, channels: 4 }), warning: colourless > 0 ? warning : undefined };
}
