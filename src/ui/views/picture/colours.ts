/** Turns numbers into colours. All are red, green and blue from 0 to 255. */

export type Colour = readonly [red: number, green: number, blue: number];

/**
 * Colours at even steps from the least value to the greatest. Each grows lighter, so it reads without telling hues
 * apart.
 */
export type Ramp = readonly Colour[];

export const HEAT: Ramp = [
  [18, 14, 56],
  [88, 28, 135],
  [190, 52, 112],
  [246, 128, 58],
  [253, 240, 170],
];

/** From the page's colour for divergent to its colour for uniform. */
export const ACTIVITY: Ramp = [
  [70, 8, 84],
  [166, 38, 164],
  [128, 128, 214],
  [98, 207, 216],
  [214, 250, 240],
];

export const GREYS: Ramp = [
  [0, 0, 0],
  [255, 255, 255],
];

export const RAN: Colour = [255, 214, 92];
export const WAITED: Colour = [166, 38, 164];

/** Stripes, since a shader can give a pixel any one colour. */
export const MARKS = {
  nan: [
    [255, 0, 200],
    [40, 0, 32],
  ],
  undefined: [
    [0, 225, 255],
    [0, 36, 44],
  ],
  faulted: [
    [255, 70, 60],
    [255, 255, 255],
  ],
} satisfies Record<string, readonly [Colour, Colour]>;

export function mix(from: Colour, to: Colour, share: number): Colour {
  const at = (channel: number): number => from[channel] + (to[channel] - from[channel]) * share;
  return [at(0), at(1), at(2)];
}

export function along(ramp: Ramp, share: number): Colour {
  const position = Math.min(Math.max(share, 0), 1) * (ramp.length - 1);
  const below = Math.min(Math.floor(position), ramp.length - 2);
  return mix(ramp[below], ramp[below + 1], position - below);
}

/** A dark grey that still shows the picture's shapes under an overlay. */
export function faded([red, green, blue]: Colour): Colour {
  const grey = 14 + 0.3 * (0.3 * red + 0.6 * green + 0.1 * blue);
  return [grey, grey + 1, grey + 5];
}

export function cssColour(colour: Colour): string {
  return `rgb(${colour.map(Math.round).join(' ')})`;
}
