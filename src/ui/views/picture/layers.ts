/** Reads the pixels of a layer. */
import { PixelState, type Layer } from '../../../protocol/index.ts';

export type Range = readonly [least: number, greatest: number];

export function isReached({ states }: Layer, pixel: number): boolean {
  return states[pixel] !== 0;
}

export function hasState({ states }: Layer, pixel: number, state: number): boolean {
  return (states[pixel] & state) !== 0;
}

export function hasValue(layer: Layer, pixel: number): boolean {
  return isReached(layer, pixel) && !hasState(layer, pixel, PixelState.absent | PixelState.faulted);
}

export function isUndefined(layer: Layer, pixel: number, channel: number): boolean {
  return hasState(layer, pixel, PixelState.undefined << channel);
}

export function valueOf({ values, channels }: Layer, pixel: number, channel = 0): number {
  return values[pixel * channels + channel];
}

export function channelsOf({ channels }: Layer): number[] {
  return Array.from({ length: channels }, (_, channel) => channel);
}

/** Of the finite values in these channels, or 0 to 0 if there is none. */
export function rangeOf(layer: Layer, channels: readonly number[]): Range {
  let [least, greatest] = [Infinity, -Infinity];
  for (let pixel = 0; pixel < layer.states.length; pixel++) {
    if (!hasValue(layer, pixel)) continue;
    for (const channel of channels) {
      const value = valueOf(layer, pixel, channel);
      if (!Number.isFinite(value) || isUndefined(layer, pixel, channel)) continue;
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
  }
  return least <= greatest ? [least, greatest] : [0, 0];
}

export function shareOf(value: number, [least, greatest]: Range): number {
  return greatest > least ? (value - least) / (greatest - least) : Number(value > 0);
}

/**
 * The most that a channel differs by between two pictures. It is infinite where only one has a number, and undefined
 * until both pixels are final.
 */
export function differenceAt(a: Layer, b: Layer, pixel: number): number | undefined {
  if (!hasState(a, pixel, PixelState.final) || !hasState(b, pixel, PixelState.final)) return undefined;
  if (a.states[pixel] !== b.states[pixel] || a.channels !== b.channels) return Infinity;
  let most = 0;
  for (let channel = 0; channel < a.channels && hasValue(a, pixel); channel++) {
    const [x, y] = [valueOf(a, pixel, channel), valueOf(b, pixel, channel)];
    if (isUndefined(a, pixel, channel) || x === y || Object.is(x, y)) continue;
    most = Math.max(most, Number.isNaN(x - y) ? Infinity : Math.abs(x - y));
  }
  return most;
}

export function spellNumber(value: number, digits = 4): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e10) return String(value);
  if (!Number.isFinite(value)) return String(value).replace('Infinity', 'inf');
  const rounded = Number(value.toPrecision(digits));
  return Math.abs(rounded) < 1e-4 || Math.abs(rounded) >= 1e7 ? rounded.toExponential() : String(rounded);
}

/** `absence` is what to call a pixel without a value. */
export function spellPixel(layer: Layer, pixel: number, absence: string): string {
  if (!hasState(layer, pixel, PixelState.final)) return '…';
  if (hasState(layer, pixel, PixelState.faulted)) return 'its wave stopped at a fault';
  if (hasState(layer, pixel, PixelState.absent)) return absence;
  return channelsOf(layer)
    .map((channel) =>
      isUndefined(layer, pixel, channel) ? 'undefined' : spellNumber(valueOf(layer, pixel, channel), 6),
    )
    .join(', ');
}
