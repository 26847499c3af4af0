/** Where one lane samples, and the level of detail that its gradients ask for. */
import { faceOf, toFace } from './cube.ts';
import type { Texture } from './texture.ts';

/** Make one for an instruction and fill it again for each lane. Axes that the texture lacks are not read. */
export class Lookup {
  /** From 0 to 1 across the texture, or a direction for a cube. */
  readonly at = new Float64Array(3);
  /** How `at` changes from one pixel to the next. Only `gradientLod` reads them. */
  readonly ddx = new Float64Array(3);
  readonly ddy = new Float64Array(3);
  /** In texels. */
  readonly offset = new Int32Array(3);
  /** Not yet rounded or clamped. It counts cubes, not faces. */
  layer = 0;
  /** With the instruction's bias, but without the sampler's. */
  lod = 0;
  minLod = -Infinity;
  compares = false;
  reference = 0;
}

const direction = new Float64Array(3);
const change = new Float64Array(3);

function squaredStep({ shape, axes }: Texture, gradient: Float64Array): number {
  const across = gradient[0] * shape.width;
  const down = axes > 1 ? gradient[1] * shape.height : 0;
  const deep = axes > 2 ? gradient[2] * shape.depth : 0;
  return across * across + down * down + deep * deep;
}

function squaredStepOnFace(face: number, size: number, gradient: Float64Array): number {
  toFace(face, gradient[0], gradient[1], gradient[2], change);
  const distance = direction[2];
  const scale = size / (2 * distance * distance);
  const across = (distance * change[0] - direction[0] * change[2]) * scale;
  const down = (distance * change[1] - direction[1] * change[2]) * scale;
  return across * across + down * down;
}

/** The logarithm of the longer step, in texels of the first mip. A step that is NaN does not count. */
export function gradientLod(texture: Texture, { at, ddx, ddy }: Lookup): number {
  let alongX: number;
  let alongY: number;
  if (texture.isCube) {
    const face = faceOf(at[0], at[1], at[2]);
    toFace(face, at[0], at[1], at[2], direction);
    alongX = squaredStepOnFace(face, texture.shape.width, ddx);
    alongY = squaredStepOnFace(face, texture.shape.width, ddy);
  } else {
    alongX = squaredStep(texture, ddx);
    alongY = squaredStep(texture, ddy);
  }
  return Math.log2(Math.max(alongX || 0, alongY || 0)) / 2;
}

/**
 * Sets the gradients from where a quad's top left, top right and bottom left lanes sample. Directions are first scaled
 * to lie on the cube, since hardware sees no more of them than that.
 */
export function setQuadGradients(
  texture: Texture,
  lookup: Lookup,
  corner: Float64Array,
  right: Float64Array,
  below: Float64Array,
): void {
  const { at, ddx, ddy } = lookup;
  const own = texture.isCube ? reach(at) : 1;
  const cornerScale = texture.isCube ? own / reach(corner) : 1;
  const rightScale = texture.isCube ? own / reach(right) : 1;
  const belowScale = texture.isCube ? own / reach(below) : 1;
  for (let axis = 0; axis < texture.axes; axis++) {
    ddx[axis] = right[axis] * rightScale - corner[axis] * cornerScale;
    ddy[axis] = below[axis] * belowScale - corner[axis] * cornerScale;
  }
}

function reach(vector: Float64Array): number {
  return Math.max(Math.abs(vector[0]), Math.abs(vector[1]), Math.abs(vector[2]));
}

export function limitedBias(bias: number): number {
  return Math.max(-16, Math.min(16, bias));
}

/** Unclamped, a level is still within what 8 integer bits hold. */
export function limitedLod(lod: number): number {
  return Math.max(-128, Math.min(128, lod));
}
