// `.xyz`, `.rgb`, `._m00_m11` and `._11_22`.

import type { Numeric } from './types.ts';

export const SWIZZLE_SETS = ['xyzw', 'rgba'] as const;

function matrixComponents({ rows, columns }: Numeric, text: string): number[] | string {
  const isFromZero = /^(_m[0-3][0-3])+$/.test(text);
  if (!isFromZero && !/^(_[1-4][1-4])+$/.test(text)) return 'expected positions such as _m00_m11, or such as _11_22';
  const cells = text
    .split('_')
    .slice(1)
    .map((cell) => Array.from(cell.slice(-2), (digit) => Number(digit) - (isFromZero ? 0 : 1)));
  return cells.some(([row, column]) => row >= rows || column >= columns)
    ? 'it is out of bounds'
    : cells.map(([row, column]) => row * columns + column);
}

function vectorComponents({ columns }: Numeric, text: string): number[] | string {
  const names = SWIZZLE_SETS.find((set) => set.includes(text[0])) ?? '';
  const picks = Array.from(text, (letter) => names.indexOf(letter));
  if (picks.includes(-1)) return 'expected letters from xyzw, or from rgba';
  return picks.some((pick) => pick >= columns) ? 'it is out of bounds' : picks;
}

/** The components that a swizzle picks, or what is wrong with it. */
export function readSwizzle(type: Numeric, text: string): number[] | string {
  const picks = type.shape === 'matrix' ? matrixComponents(type, text) : vectorComponents(type, text);
  return typeof picks !== 'string' && picks.length > 4 ? 'it picks more than four components' : picks;
}
