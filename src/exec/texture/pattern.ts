/** The test pattern: a tinted chequerboard that brightens to the right and downwards, under a letter F. */
import type { TextureShape } from './shape.ts';

/** Patterns take these in turn, and so do the layers of one. */
const TINTS: readonly (readonly number[])[] = [
  [0.95, 0.5, 0.2],
  [0.2, 0.55, 0.95],
  [0.3, 0.8, 0.35],
  [0.85, 0.3, 0.7],
  [0.95, 0.85, 0.25],
  [0.25, 0.85, 0.85],
  [0.55, 0.4, 0.95],
];

const CELLS = 8;

/** No turn or reflection leaves an F as it was. */
const LETTER = ['........', '..####..', '..#.....', '..###...', '..#.....', '..#.....', '..#.....', '........'];

/** Red, green, blue and alpha from 0 to 1, for each texel of the first mip. */
export function patternTexels({ width, height, depth, samples }: TextureShape, pattern: number): Float32Array {
  const texels = new Float32Array(4 * width * height * depth * samples);
  for (let index = 0; index < texels.length / 4; index++) {
    const texel = Math.floor(index / samples);
    const u = ((texel % width) + 0.5) / width;
    const v = ((Math.floor(texel / width) % height) + 0.5) / height;
    const tint = TINTS[(pattern + Math.floor(texel / (width * height))) % TINTS.length];
    const [column, row] = [Math.floor(u * CELLS), Math.floor(v * CELLS)];
    const isLetter = height > 1 && LETTER[row][column] === '#';
    // Samples differ a little, and so do patterns that share a tint.
    const dimming = 1 - (index % samples) / 32 - (Math.floor(pattern / TINTS.length) % 8) / 16;
    const shade = ((column + row) % 2 ? 0.55 : 0.8) * dimming;
    const slopes = [u, v, 1 - (u + v) / 2];
    for (let channel = 0; channel < 3; channel++) {
      const colour = shade * tint[channel] + 0.2 * slopes[channel];
      texels[4 * index + channel] = isLetter ? 0.8 + 0.2 * colour : colour;
    }
    texels[4 * index + 3] = 1;
  }
  return texels;
}
