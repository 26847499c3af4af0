/** The numbers that made-up launches are filled with. */
import type { Random } from '../../compiler/support/random.ts';
import { elementFormat, elementSize, type Element, type ElementType } from '../launch/elements.ts';

/** How much data to make. Integers stay small and above zero, since kernels use them as sizes, indices and divisors. */
export interface Scale {
  readonly bufferLength: number;
  readonly largestElement: number;
  readonly scalars: readonly [low: number, high: number];
}

/**
 * Tried in turn. Shorter buffers are easier to read and edit, and scalars within a wave's size make its lanes diverge.
 */
export const SCALES: readonly Scale[] = [
  { bufferLength: 128, largestElement: 63, scalars: [33, 60] },
  { bufferLength: 1024, largestElement: 63, scalars: [33, 60] },
  { bufferLength: 1024, largestElement: 7, scalars: [2, 7] },
  { bufferLength: 16384, largestElement: 7, scalars: [2, 7] },
  { bufferLength: 16384, largestElement: 1, scalars: [1, 1] },
  { bufferLength: 1024, largestElement: 63, scalars: [0, 0] },
];

export const TRIAL_STEP_BUDGET = 25_000;

/** The bounds are for integers. */
export function makeElement(type: ElementType, low: number, high: number, random: Random): Element {
  if (elementFormat(type)) return random.between(-16, 64) / 16;
  return elementSize(type) === 8 ? String(random.between(low, high)) : random.between(low, high);
}
