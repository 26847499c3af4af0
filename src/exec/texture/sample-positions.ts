/** Direct3D's standard multisampling patterns. */

/** By sample count: x and y of each sample, in sixteenths of a pixel from its centre. */
const PATTERNS: Readonly<Record<number, readonly number[]>> = {
  1: [0, 0],
  2: [4, 4, -4, -4],
  4: [-2, -6, 6, -2, -6, 2, 2, 6],
  8: [1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7],
  16: [1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5, -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8],
};

export const SAMPLE_COUNTS: readonly number[] = Object.keys(PATTERNS).map(Number);

/** In pixels from the centre. Zero for a sample that the texture lacks. */
export function samplePosition(samples: number, index: number, axis: 0 | 1): number {
  return index >= 0 && index < samples ? PATTERNS[samples][2 * index + axis] / 16 : 0;
}
