/** Turns a frame into what the canvas shows. */
import type { PictureChannels } from '../../../formats/picture.ts';
import { PixelState, type Layer, type PictureFrame } from '../../../protocol/index.ts';
import { MARKS, type Colour } from './colours.ts';
import {
  channelsOf,
  hasState,
  hasValue,
  isReached,
  isUndefined,
  rangeOf,
  shareOf,
  valueOf,
  type Range,
} from './layers.ts';
import type { Rendition } from './overlays.ts';

export type Mark = keyof typeof MARKS | 'absent';

export interface Painted {
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
  /** How many final pixels have each mark. */
  readonly marks: ReadonlyMap<Mark, number>;
  /** The values that are shown as black and white. */
  readonly range: Range;
}

const ALPHA = 3;
const BLACK: Colour = [0, 0, 0];
const SHOWN: Record<PictureChannels, readonly number[]> = {
  rgb: [0, 1, 2],
  rgba: [0, 1, 2, ALPHA],
  r: [0],
  g: [1],
  b: [2],
  a: [ALPHA],
};

/** The choices that make sense for a layer. */
export function channelChoices({ channels }: Layer): PictureChannels[] {
  const names = Object.keys(SHOWN) as PictureChannels[];
  return names.filter((name) => name === 'rgb' || (channels > 1 && SHOWN[name].every((each) => each < channels)));
}

function markAt(layer: Layer, pixel: number, shown: readonly number[]): Mark | undefined {
  if (hasState(layer, pixel, PixelState.faulted)) return 'faulted';
  if (!hasValue(layer, pixel)) return hasState(layer, pixel, PixelState.absent) ? 'absent' : undefined;
  let mark: Mark | undefined;
  for (const channel of shown) {
    if (isUndefined(layer, pixel, channel)) return 'undefined';
    if (Number.isNaN(valueOf(layer, pixel, channel))) mark = 'nan';
  }
  return mark;
}

export function paint(frame: PictureFrame, choice: PictureChannels, overlay?: Rendition): Painted {
  const { width, height, image, probed } = frame;
  const shown = SHOWN[choice].filter((channel) => channel < image.channels);
  const range: Range = image.isInteger ? rangeOf(image, shown) : [0, 1];
  const level = (pixel: number, at: number): number => {
    const channel = shown.at(shown.length === 1 ? 0 : at);
    return channel === undefined ? 0 : 255 * Math.min(Math.max(shareOf(valueOf(image, pixel, channel), range), 0), 1);
  };
  const [marked, markedChannels] = overlay?.isMarked && probed ? [probed, channelsOf(probed)] : [image, shown];
  const stripeWidth = Math.ceil(Math.max(width, height) / 128);

  const pixels = new Uint8ClampedArray(4 * width * height);
  const marks = new Map<Mark, number>();
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (!isReached(image, pixel)) continue;
    const found = markAt(marked, pixel, markedChannels);
    const mark = overlay && found === 'absent' ? undefined : found;
    if (mark && hasState(marked, pixel, PixelState.final)) marks.set(mark, (marks.get(mark) ?? 0) + 1);
    if (mark === 'absent') continue;
    const hasColour = hasValue(image, pixel) && !markAt(image, pixel, shown);
    const own: Colour = hasColour ? [level(pixel, 0), level(pixel, 1), level(pixel, 2)] : BLACK;
    const stripe = Math.floor(((pixel % width) + Math.floor(pixel / width)) / stripeWidth) % 2;
    pixels.set(mark ? MARKS[mark][stripe] : (overlay?.colourAt(pixel, own) ?? own), 4 * pixel);
    pixels[4 * pixel + ALPHA] = shown.length > ALPHA && !mark && !overlay ? level(pixel, ALPHA) : 255;
  }
  return { pixels, marks, range };
}
