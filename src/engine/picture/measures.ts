/** Lays what the waves did out by pixel. */
import { floatToNumber, type FloatFormat } from '../../compiler/support/float.ts';
import { toSigned } from '../../compiler/support/integer.ts';
import type { WaveProfile } from '../../exec/launch/run.ts';
import type { TraceValue } from '../../exec/launch/trace.ts';
import { PixelState, Reach, type Layer } from '../../protocol/index.ts';
import type { Rendering } from './rendering.ts';
import { emptyLayer, type Surface } from './surface.ts';

const FLOATS: readonly string[] = ['half', 'float', 'double'] satisfies FloatFormat[];
const MAX_CHANNELS = 4;

/** Calls `visit` for each pixel whose wave has ended. */
function forEachLane(
  rendering: Rendering,
  { width, height, laneOf }: Surface,
  visit: (pixel: number, profile: WaveProfile, lane: number) => void,
): void {
  for (let pixel = 0; pixel < width * height; pixel++) {
    const id = laneOf(pixel);
    const profile = id && rendering.profileOf(id);
    if (profile) visit(pixel, profile, id.lane);
  }
}

const MEASURES = {
  instructions: ({ instructions }) => instructions,
  activity: ({ instructions, activeLanes, reached }) => activeLanes / (instructions * reached.length),
  ran: ({ reached }, lane) => (reached[lane] ? Reach.ran : reached.includes(1) ? Reach.waited : Reach.skipped),
} satisfies Record<string, (profile: WaveProfile, lane: number) => number>;

export function measureLayer(measure: keyof typeof MEASURES, rendering: Rendering, surface: Surface): Layer {
  const layer = emptyLayer(surface.width * surface.height, 1, measure !== 'activity');
  forEachLane(rendering, surface, (pixel, profile, lane) => {
    layer.values[pixel] = MEASURES[measure](profile, lane);
    layer.states[pixel] = PixelState.final;
  });
  return layer;
}

/** Undefined for poison and undef. */
function numberOf(value: TraceValue, type: string): number | undefined {
  if (typeof value !== 'bigint' && typeof value !== 'number') return undefined;
  if (FLOATS.includes(type)) return floatToNumber(type as FloatFormat, BigInt(value));
  const width = Number(type.slice(1));
  return Number(width > 1 ? toSigned(width, BigInt(value)) : value);
}

/** Each rendering has watched one part of the value, and they take the channels in turn. `type` is a scalar's. */
export function valueLayer(renderings: readonly Rendering[], surface: Surface, type = 'float'): Layer {
  const pixels = surface.width * surface.height;
  const parts = Array.from({ length: pixels }, (): (TraceValue | undefined)[] => []);
  const ended = new Uint8Array(pixels);
  for (const rendering of renderings) {
    forEachLane(rendering, surface, (pixel, { values }, lane) => {
      const value = values[lane];
      parts[pixel].push(...(typeof value === 'object' ? value : [value]));
      ended[pixel]++;
    });
  }
  const widest = parts.reduce((most, { length }) => Math.max(most, length), renderings.length);
  const layer = emptyLayer(pixels, Math.min(widest, MAX_CHANNELS), !FLOATS.includes(type));
  parts.forEach((values, pixel) => {
    if (ended[pixel] < renderings.length) return;
    layer.states[pixel] = PixelState.final | (values.includes(undefined) ? PixelState.absent : 0);
    for (let channel = 0; channel < layer.channels && !values.includes(undefined); channel++) {
      const number = numberOf(values[channel] ?? 'undef', type);
      if (number === undefined) layer.states[pixel] |= PixelState.undefined << channel;
      else layer.values[pixel * layer.channels + channel] = number;
    }
  });
  return layer;
}
