/** What all parts of a shader's made-up launch go by. */
import type { Module } from '../../../../compiler/ir/module.ts';
import type { Random } from '../../../../compiler/support/random.ts';
import type { Scale } from '../../seeded-elements.ts';

export type PictureSize = readonly [width: number, height: number];

/** A texture of this size, with four floats in each texel, is still within the limit for one. */
export const MAX_MADE_UP_SIZE = 1024;

export interface SeedPlan {
  readonly module: Module;
  readonly scale: Scale;
  readonly random: Random;
  /** Of the draw, or of the textures that are written. Undefined for a shader that only computes. */
  readonly picture: PictureSize | undefined;
  /** How many elements a buffer gets. */
  readonly length: number;
  /** Set where indices lead into a descriptor heap, in which no two kinds of resource can share an entry. */
  readonly nextHeapIndex: (() => number) | undefined;
}
