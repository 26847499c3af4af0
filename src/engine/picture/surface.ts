/** An output of a rendering as a grid of pixels, each with its value and the lane that gave it. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import { bindingName } from '../../exec/simt/dxil/views.ts';
import { DISCARDED_KEY, outputKey, type Raster } from '../../exec/launch/draw.ts';
import { elementSize } from '../../exec/launch/elements.ts';
import { volume } from '../../exec/launch/launch.ts';
import { DEFINED } from '../../exec/launch/memory.ts';
import type { BoundBuffer, BoundTexture } from '../../exec/launch/results.ts';
import type { LaneId } from '../../exec/launch/run-error.ts';
import { openTexture } from '../../exec/texture/launch-textures.ts';
import { MAX_PICTURE_SIDE, PixelState, type Layer, type PictureOutput } from '../../protocol/index.ts';
import { Outcome, type Rendering } from './rendering.ts';

export interface Surface {
  readonly width: number;
  readonly height: number;
  /** Undefined for a texel that nothing has stored to. */
  readonly laneOf: (pixel: number) => LaneId | undefined;
  /** The values as they are now. */
  readonly read: () => Layer;
}

export function emptyLayer(pixels: number, channels: number, isInteger: boolean): Layer {
  return { channels, isInteger, values: new Float64Array(pixels * channels), states: new Uint8Array(pixels) };
}

export function checkPictureSize([width, height]: readonly number[]): void {
  if (width * height <= MAX_PICTURE_SIDE ** 2) return;
  throw new InputError(
    `this picture is ${width} by ${height}, and the page draws at most ${MAX_PICTURE_SIDE} by ${MAX_PICTURE_SIDE} pixels; reconverge run --png draws larger ones`,
  );
}

/** A draw's render targets and then its other outputs, or the textures of a dispatch. */
export function outputsOf({ run, launch }: Rendering): PictureOutput[] {
  const buffers = [...run.result().buffers];
  const names = new Map(launch.shader?.resources.map((resource) => [bindingName(resource), resource.name]));
  if (!run.raster) return buffers.flatMap(([key, { shape }]) => (shape ? { key, title: names.get(key) || key } : []));
  const prefix = outputKey('');
  const isTarget = ({ key }: PictureOutput): number => Number(/target/i.test(key));
  return buffers
    .flatMap(([key]) => (key.startsWith(prefix) ? { key, title: key.slice(prefix.length) } : []))
    .sort((a, b) => isTarget(b) - isTarget(a));
}

export function surfaceOf(rendering: Rendering, key: string): Surface | undefined {
  const { raster } = rendering.run;
  const buffer = rendering.run.result().buffers.get(key);
  if (!buffer) return undefined;
  if (buffer.shape) return textureSurface(rendering, key, { ...buffer, shape: buffer.shape });
  return raster && drawSurface(rendering, raster, buffer);
}

/** The bits of `PixelState` for the channels that are not defined. */
function undefinedChannels({ region, type, channels = 1 }: BoundBuffer, entry: number): number {
  const size = elementSize(type);
  let bits = 0;
  for (let channel = 0; channel < channels; channel++) {
    if (region.state((entry * channels + channel) * size, size) !== DEFINED) bits |= PixelState.undefined << channel;
  }
  return bits;
}

function wordsOf({ type, region: { bytes } }: BoundBuffer): Float32Array | Int32Array | Uint32Array {
  const Words = type === 'f32' ? Float32Array : type === 'i32' ? Int32Array : Uint32Array;
  return new Words(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length / 4);
}

function drawSurface({ run, outcomes }: Rendering, raster: Raster, buffer: BoundBuffer): Surface {
  const { width, height, pixelCount } = raster;
  const laneOf = (pixel: number): LaneId => {
    const { wave, lane } = raster.laneAt(pixel % width, Math.floor(pixel / width));
    return { workgroup: wave, wave: 0, lane };
  };
  const read = (): Layer => {
    const layer = emptyLayer(pixelCount, buffer.channels ?? 1, buffer.type !== 'f32');
    const discards = run.result().buffers.get(DISCARDED_KEY);
    const discarded = discards && wordsOf(discards);
    layer.values.set(wordsOf(buffer));
    for (let pixel = 0; pixel < pixelCount; pixel++) {
      const outcome = outcomes[laneOf(pixel).workgroup];
      if (outcome === Outcome.pending) continue;
      const marks = discarded?.[pixel] ? PixelState.absent : undefinedChannels(buffer, pixel);
      layer.states[pixel] = PixelState.final | (outcome === Outcome.faulted ? PixelState.faulted : marks);
    }
    return layer;
  };
  return { width, height, laneOf, read };
}

/** The first mip, with its layers or slices one below another, and the first sample of each texel. */
function textureSurface(rendering: Rendering, key: string, bound: BoundTexture): Surface {
  const { shape, region } = bound;
  const [width, height] = [shape.width, shape.height * shape.depth];
  checkPictureSize([width, height]);
  const declared = rendering.launch.shader?.resources.find((resource) => bindingName(resource) === key);
  const texture = openTexture(bound, declared?.componentType);
  const { channels, numbers } = texture.format;
  const laneOf = (pixel: number): LaneId | undefined => region.writers?.[pixel * shape.samples * texture.texelBytes];
  const read = (): Layer => {
    const layer = emptyLayer(width * height, channels, texture.isInteger);
    const isOver = rendering.progress === 1;
    for (let pixel = 0; pixel < width * height; pixel++) {
      const texel = pixel * shape.samples;
      if (region.writers && !laneOf(pixel)) {
        layer.states[pixel] = isOver ? PixelState.final | PixelState.absent : 0;
        continue;
      }
      layer.states[pixel] = PixelState.final | undefinedChannels(bound, texel);
      for (let channel = 0; channel < channels; channel++) {
        const value = texture.value(texel, channel);
        layer.values[pixel * channels + channel] = numbers === 'sint' ? value | 0 : value;
      }
    }
    return layer;
  };
  return { width, height, laneOf, read };
}

/** As `PictureFrame.threads` counts them. */
export function threadsOf({ launch }: Rendering, { width, height, laneOf }: Surface): Int32Array {
  const { workgroupSize = [1, 1, 1], waveSize = 32 } = launch;
  return Int32Array.from({ length: width * height }, (_, pixel) => {
    const id = laneOf(pixel);
    return id ? id.workgroup * volume(workgroupSize) + id.wave * waveSize + id.lane : -1;
  });
}
