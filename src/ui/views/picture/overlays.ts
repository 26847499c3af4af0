/** What each overlay paints over a picture, and how its legend and its reading of one pixel explain that. */
import type { PictureOverlay } from '../../../formats/picture.ts';
import { PixelState, Reach, type Layer, type PictureFrame } from '../../../protocol/index.ts';
import { counted } from '../../controls/words.ts';
import { ACTIVITY, along, faded, GREYS, HEAT, mix, RAN, WAITED, type Colour, type Ramp } from './colours.ts';
import {
  channelsOf,
  differenceAt,
  hasState,
  hasValue,
  rangeOf,
  shareOf,
  spellNumber,
  spellPixel,
  valueOf,
} from './layers.ts';

export type LegendEntry =
  | { readonly text: string; readonly swatch?: Colour }
  | { readonly text: string; readonly ramp: Ramp; readonly ends: readonly [string, string] };

export interface Rendition {
  /** `under` is the picture's own colour there. */
  readonly colourAt: (pixel: number, under: Colour) => Colour;
  readonly readAt: (pixel: number) => string;
  readonly legend: readonly LegendEntry[];
  /** Whether its own NaNs and undefined values are marked, in place of the picture's. */
  readonly isMarked?: boolean;
}

interface Overlay {
  readonly title: string;
  readonly group?: string;
  readonly render?: (probed: Layer, frame: PictureFrame) => Rendition;
}

/** The powers of ten that the scale of differences runs between: from a float's last bit to all of a colour's range. */
const DIFFERENCE_SCALE = [-7, 0] as const;

const percent = (share: number): string => `${Math.round(100 * share)}%`;

function mean(layer: Layer): number {
  let [sum, count] = [0, 0];
  for (let pixel = 0; pixel < layer.states.length; pixel++) {
    if (!hasValue(layer, pixel)) continue;
    sum += valueOf(layer, pixel);
    count++;
  }
  return count === 0 ? 0 : sum / count;
}

/** A little of the picture shows through, so that a wave can be told by what it drew. */
function tinted(layer: Layer, colourOf: (value: number) => Colour): Rendition['colourAt'] {
  return (pixel, under) => (hasValue(layer, pixel) ? mix(colourOf(valueOf(layer, pixel)), under, 0.1) : faded(under));
}

function instructions(layer: Layer): Rendition {
  const range = rangeOf(layer, [0]);
  return {
    colourAt: tinted(layer, (count) => along(HEAT, shareOf(count, range))),
    readAt: (pixel) => (hasValue(layer, pixel) ? `its wave ran ${counted(valueOf(layer, pixel), 'instruction')}` : ''),
    legend: [
      { text: 'Instructions that the wave ran', ramp: HEAT, ends: [String(range[0]), String(range[1])] },
      { text: `${Math.round(mean(layer))} on average` },
    ],
  };
}

function activity(layer: Layer): Rendition {
  return {
    colourAt: tinted(layer, (share) => along(ACTIVITY, share)),
    readAt: (pixel) => (hasValue(layer, pixel) ? `${percent(valueOf(layer, pixel))} of its wave’s lanes active` : ''),
    legend: [
      { text: 'Lanes active, over the wave’s instructions', ramp: ACTIVITY, ends: ['0%', '100%'] },
      { text: `${percent(mean(layer))} on average` },
    ],
  };
}

function ran(layer: Layer, { subject }: PictureFrame): Rendition {
  const readings = { [Reach.skipped]: 'its wave skipped it', [Reach.waited]: 'masked off', [Reach.ran]: 'ran it' };
  const share = (reach: number): string =>
    percent(
      layer.values.filter((value, pixel) => value === reach && hasValue(layer, pixel)).length /
        (layer.states.filter((_, pixel) => hasValue(layer, pixel)).length || 1),
    );
  return {
    colourAt(pixel, under) {
      const reach = hasValue(layer, pixel) ? valueOf(layer, pixel) : Reach.skipped;
      return reach === Reach.skipped ? faded(under) : mix(reach === Reach.ran ? RAN : WAITED, under, 0.22);
    },
    readAt: (pixel) => (hasValue(layer, pixel) ? readings[valueOf(layer, pixel) as keyof typeof readings] : ''),
    legend: [
      { text: `ran ${subject}: ${share(Reach.ran)}`, swatch: RAN },
      { text: `masked off while its wave did: ${share(Reach.waited)}`, swatch: WAITED },
      { text: `its wave skipped it: ${share(Reach.skipped)}`, swatch: faded([90, 90, 90]) },
    ],
  };
}

function value(layer: Layer, { subject = '' }: PictureFrame): Rendition {
  const range = rangeOf(layer, channelsOf(layer).slice(0, 3));
  const level = (pixel: number, channel: number): number =>
    channel < layer.channels ? 255 * shareOf(valueOf(layer, pixel, channel), range) : 0;
  const isScalar = layer.channels === 1;
  return {
    colourAt(pixel, under) {
      if (!hasValue(layer, pixel)) return faded(under);
      return isScalar ? along(HEAT, level(pixel, 0) / 255) : [level(pixel, 0), level(pixel, 1), level(pixel, 2)];
    },
    readAt: (pixel) => `value ${spellPixel(layer, pixel, 'not computed')}`,
    legend: [
      {
        text: isScalar ? subject : `${subject}, as ${layer.channels === 2 ? 'red and green' : 'red, green and blue'}`,
        ramp: isScalar ? HEAT : GREYS,
        ends: [spellNumber(range[0]), spellNumber(range[1])],
      },
      ...(layer.states.some((state) => state & PixelState.absent)
        ? [{ text: 'not computed', swatch: faded([90, 90, 90]) }]
        : []),
    ],
    isMarked: true,
  };
}

function difference(other: Layer, { image, subject, progress }: PictureFrame): Rendition {
  let [count, most] = [0, 0];
  for (let pixel = 0; pixel < image.states.length; pixel++) {
    const amount = differenceAt(image, other, pixel);
    if (amount) [count, most] = [count + 1, Math.max(most, amount)];
  }
  const ramp = HEAT.slice(1);
  const extent = Number.isFinite(most) ? `, by up to ${spellNumber(most, 2)}` : '';
  return {
    colourAt(pixel, under) {
      const amount = differenceAt(image, other, pixel);
      return amount ? along(ramp, shareOf(Math.log10(amount), DIFFERENCE_SCALE)) : faded(under);
    },
    readAt(pixel) {
      if (!hasState(other, pixel, PixelState.final)) return '';
      return differenceAt(image, other, pixel) ? `was ${spellPixel(other, pixel, 'without a value')}` : 'the same';
    },
    legend: [
      count === 0
        ? { text: `No pixel differs from ${subject}${progress < 1 ? ' so far' : ''}` }
        : {
            text: `${counted(count, 'pixel differs', 'pixels differ')} from ${subject}${extent}`,
            ramp,
            ends: ['1e-7', '1'],
          },
    ],
  };
}

export const OVERLAYS: Record<PictureOverlay, Overlay> = {
  none: { title: 'No overlay' },
  instructions: { title: 'Instructions run', group: 'Each wave', render: instructions },
  activity: { title: 'Active lanes', group: 'Each wave', render: activity },
  ran: { title: 'Where it ran', group: 'The selection', render: ran },
  value: { title: 'Its value', group: 'The selection', render: value },
  step: { title: 'Change by this step', group: 'Differences', render: difference },
  pinned: { title: 'Change since the pin', group: 'Differences', render: difference },
};
