/** Sampling and gathering, after section 7.18 of the Direct3D 11.3 functional specification. Nothing here allocates. */
import { roundToIntegral } from '../../compiler/support/float.ts';
import { cubeTexel, faceOf, toFace } from './cube.ts';
import type { Lookup } from './lookup.ts';
import { addressed, reducedCoordinate, type Sampler } from './sampler.ts';
import { CUBE_FACES, type Mip } from './shape.ts';
import { OUT_OF_RANGE, type Texture } from './texture.ts';

/**
 * Hardware rounds a position to fixed point before it picks a texel, so a coordinate that falls short of a boundary by
 * a float's error still reaches it.
 */
export const SNAP = 2 ** -22;

/** Where three faces of a cube meet, a footprint has no fourth texel. */
const CUBE_CORNER = -2;

/** The order in which a gather returns the footprint. */
const GATHERED = [2, 3, 1, 0];

const sum = new Float64Array(4);
const gathered = new Float64Array(4);
/** From 0 to 1 on the texture or on the cube's face, without tiling. */
const position = new Float64Array(3);
/** Top left, top right, bottom left, bottom right. */
const footprint = new Int32Array(4);
/** The layer or, for a cube, the first of its six. */
let layer = 0;
let face = 0;

/** The texels that a sample blends, with their weights: up to eight from each of two mips. */
const taps = new Int32Array(16);
const weights = new Float64Array(16);
let tapCount = 0;
/** The weight of the mip at hand, and of its slice at hand. Passed as arguments, they would be boxed. */
const shares = new Float64Array(2);

function locate(texture: Texture, { address }: Sampler, lookup: Lookup): void {
  const { at } = lookup;
  const { kind, depth } = texture.shape;
  const faces = texture.isCube ? CUBE_FACES : 1;
  const last = kind === '3d' ? 0 : depth / faces - 1;
  layer = last > 0 && lookup.layer > 0 ? (faces * Math.min(last, roundToIntegral(lookup.layer))) | 0 : 0;
  if (texture.isCube) {
    face = faceOf(at[0], at[1], at[2]);
    toFace(face, at[0], at[1], at[2], position);
    position[0] = (position[0] / position[2] || 0) / 2 + 0.5;
    position[1] = (position[1] / position[2] || 0) / 2 + 0.5;
  } else {
    for (let axis = 0; axis < texture.axes; axis++) position[axis] = reducedCoordinate(at[axis], address[axis]);
  }
}

function texelOf(mip: Mip, x: number, y: number, z: number): number {
  return (x | y | z) < 0 ? OUT_OF_RANGE : mip.start + (z * mip.height + y) * mip.width + x;
}

/** Of the two by two texels from `x` and `y` on. */
function findFootprint(
  texture: Texture,
  sampler: Sampler,
  lookup: Lookup,
  mip: Mip,
  x: number,
  y: number,
  z: number,
): void {
  const { width, height } = mip;
  if (texture.isCube) {
    for (let tap = 0; tap < 4; tap++) {
      const column = x + (tap & 1);
      const row = y + (tap >> 1);
      const isCorner = column >>> 0 >= width && row >>> 0 >= width;
      footprint[tap] = isCorner ? CUBE_CORNER : mip.start + z * width * width + cubeTexel(face, column, row, width);
    }
    return;
  }
  const { address } = sampler;
  const { offset } = lookup;
  const left = addressed(x + offset[0], width, address[0]);
  const right = addressed(x + offset[0] + 1, width, address[0]);
  const top = texture.axes > 1 ? addressed(y + offset[1], height, address[1]) : 0;
  const bottom = texture.axes > 1 ? addressed(y + offset[1] + 1, height, address[1]) : 0;
  footprint[0] = texelOf(mip, left, top, z);
  footprint[1] = texelOf(mip, right, top, z);
  footprint[2] = texelOf(mip, left, bottom, z);
  footprint[3] = texelOf(mip, right, bottom, z);
}

/** Border colours and references are brought into the range of a normalised format. */
function inFormatRange({ format: { numbers } }: Texture, value: number): number {
  if (numbers !== 'unorm' && numbers !== 'snorm') return value;
  return Math.max(numbers === 'unorm' ? 0 : -1, Math.min(1, value)) || 0;
}

/** One channel of a texel or of the border, or the outcome of comparing with it. */
function tapValue(texture: Texture, sampler: Sampler, lookup: Lookup, texel: number, channel: number): number {
  const isBorder = texel === OUT_OF_RANGE && channel < texture.format.channels;
  const value = isBorder ? inFormatRange(texture, sampler.border[channel]) : texture.value(texel, channel);
  return lookup.compares ? Number(sampler.passes(inFormatRange(texture, lookup.reference), value)) : value;
}

/** Sets `sum` to the weighted sum of the taps. */
function blend(texture: Texture, sampler: Sampler, lookup: Lookup): void {
  if (!lookup.compares && texture.blend(taps, weights, tapCount, sum)) return;
  for (let channel = 0; channel < (lookup.compares ? 1 : 4); channel++) {
    // Adding to a negative zero keeps the sign of a texel that is zero.
    let total = -0;
    for (let tap = 0; tap < tapCount; tap++) {
      if (weights[tap] !== 0) total += weights[tap] * tapValue(texture, sampler, lookup, taps[tap], channel);
    }
    sum[channel] = total;
  }
}

/** The three texels at a cube's corner share the weight of the fourth. */
function shareCorner(): void {
  const first = tapCount - 4;
  const corner = first + footprint.indexOf(CUBE_CORNER);
  const third = weights[corner] / 3;
  taps.copyWithin(corner + 3, corner + 1, tapCount);
  weights.copyWithin(corner + 3, corner + 1, tapCount);
  taps.set(
    footprint.filter((texel) => texel !== CUBE_CORNER),
    corner,
  );
  weights.fill(third, corner, corner + 3);
  tapCount += 2;
}

function nearest(texture: Texture, sampler: Sampler, lookup: Lookup, axis: number, extent: number): number {
  const texel = Math.floor((position[axis] + SNAP) * extent) | 0;
  if (texture.isCube) return Math.min(texel, extent - 1);
  return addressed(texel + lookup.offset[axis], extent, sampler.address[axis]);
}

function addNearest(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip): void {
  const x = nearest(texture, sampler, lookup, 0, mip.width);
  const y = texture.axes > 1 ? nearest(texture, sampler, lookup, 1, mip.height) : 0;
  const z = texture.isCube ? layer + face : texture.axes > 2 ? nearest(texture, sampler, lookup, 2, mip.depth) : layer;
  taps[tapCount] = texelOf(mip, x, y, z);
  weights[tapCount++] = shares[0];
}

function addBilinear(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip, z: number): void {
  const across = position[0] * mip.width - 0.5;
  const down = texture.axes > 1 ? position[1] * mip.height - 0.5 : 0;
  const x = Math.floor(across) | 0;
  const y = Math.floor(down) | 0;
  findFootprint(texture, sampler, lookup, mip, x, y, z);
  const right = across - x;
  const bottom = (down - y) * shares[1];
  const top = shares[1] - bottom;
  const first = tapCount;
  weights[first] = top * (1 - right);
  weights[first + 1] = top * right;
  weights[first + 2] = bottom * (1 - right);
  weights[first + 3] = bottom * right;
  let isAtCorner = false;
  for (let tap = 0; tap < 4; tap++) {
    taps[first + tap] = footprint[tap];
    if (footprint[tap] === CUBE_CORNER) isAtCorner = true;
  }
  tapCount = first + 4;
  if (isAtCorner) shareCorner();
}

function addMip(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip, isLinear: boolean): void {
  if (!isLinear) return addNearest(texture, sampler, lookup, mip);
  shares[1] = shares[0];
  if (texture.axes < 3 || texture.isCube) return addBilinear(texture, sampler, lookup, mip, layer);
  const deep = position[2] * mip.depth - 0.5;
  const slice = Math.floor(deep) | 0;
  for (let step = 0; step < 2; step++) {
    const z = addressed(slice + step + lookup.offset[2], mip.depth, sampler.address[2]);
    shares[1] = shares[0] * (step ? deep - slice : 1 - (deep - slice));
    addBilinear(texture, sampler, lookup, mip, z);
  }
}

/** Whether a sample's result can depend on its level of detail. */
export function usesLod(texture: Texture, sampler: Sampler): boolean {
  return texture.mips.length > 1 || sampler.linearMin !== sampler.linearMag;
}

/** The level that a sample at `lookup.lod` would read, as a fraction. */
export function sampledLevel(texture: Texture, sampler: Sampler, { lod, minLod }: Lookup): number {
  return Math.max(0, Math.min(texture.mips.length - 1, sampler.clampedLod(lod, minLod)));
}

/** Writes four words. A comparison's outcome is in the first. Integers are never blended. */
export function sample(texture: Texture, sampler: Sampler, lookup: Lookup, out: Uint32Array): void {
  const { mips, isInteger } = texture;
  const lod = sampler.clampedLod(lookup.lod, lookup.minLod);
  const level = Math.max(0, Math.min(mips.length - 1, lod));
  const isLinear = !isInteger && (lod > 0 ? sampler.linearMin : sampler.linearMag);
  const blendsMips = sampler.linearMip && !isInteger;
  const first = Math.floor(blendsMips ? level : level + 0.5) | 0;
  const share = blendsMips ? level - first : 0;
  locate(texture, sampler, lookup);
  tapCount = 0;
  shares[0] = 1 - share;
  addMip(texture, sampler, lookup, mips[first], isLinear);
  shares[0] = share;
  if (share > 0) addMip(texture, sampler, lookup, mips[first + 1], isLinear);
  blend(texture, sampler, lookup);
  if (lookup.compares) sum[1] = sum[2] = sum[3] = sum[0];
  texture.toWords(sum, out);
}

/** One channel of the four texels that a linear filter would blend in the first mip, anticlockwise from bottom left. */
export function gather(texture: Texture, sampler: Sampler, lookup: Lookup, channel: number, out: Uint32Array): void {
  const mip = texture.mips[0];
  locate(texture, sampler, lookup);
  const x = Math.floor((position[0] + SNAP) * mip.width - 0.5) | 0;
  const y = Math.floor((position[1] + SNAP) * mip.height - 0.5) | 0;
  findFootprint(texture, sampler, lookup, mip, x, y, layer);
  let total = 0;
  for (let tap = 0; tap < 4; tap++) {
    gathered[tap] = footprint[tap] === CUBE_CORNER ? 0 : tapValue(texture, sampler, lookup, footprint[tap], channel);
    total += gathered[tap];
  }
  for (let at = 0; at < 4; at++) {
    const tap = GATHERED[at];
    sum[at] = footprint[tap] === CUBE_CORNER ? total / 3 : gathered[tap];
  }
  texture.toWords(sum, out);
}
