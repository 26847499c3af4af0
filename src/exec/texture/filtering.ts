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
const SNAP = 2 ** -22;

/** Where three faces of a cube meet, a footprint has no fourth texel. */
const CUBE_CORNER = -2;

/** The order in which a gather returns the footprint. */
const GATHERED = [2, 3, 1, 0];

const sum = new Float64Array(4);
/** From 0 to 1 on the texture or on the cube's face, without tiling. */
const position = new Float64Array(3);
/** Top left, top right, bottom left, bottom right. */
const footprint = new Int32Array(4);
/** The layer or, for a cube, the first of its six. */
let layer = 0;
let face = 0;

function locate(texture: Texture, { address }: Sampler, lookup: Lookup): void {
  const { at } = lookup;
  const { kind, depth } = texture.shape;
  const faces = texture.isCube ? CUBE_FACES : 1;
  const last = kind === '3d' ? 0 : depth / faces - 1;
  layer = last > 0 && lookup.layer > 0 ? faces * Math.min(last, roundToIntegral(lookup.layer)) : 0;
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

function addTap(texture: Texture, sampler: Sampler, lookup: Lookup, texel: number, weight: number): void {
  if (weight === 0) return;
  if (texel === CUBE_CORNER) {
    for (const other of footprint) if (other !== CUBE_CORNER) addTap(texture, sampler, lookup, other, weight / 3);
  } else if (lookup.compares) {
    sum[0] += weight * tapValue(texture, sampler, lookup, texel, 0);
  } else if (texel === OUT_OF_RANGE) {
    for (let channel = 0; channel < 4; channel++)
      sum[channel] += weight * tapValue(texture, sampler, lookup, texel, channel);
  } else {
    texture.accumulate(texel, weight, sum);
  }
}

function nearest(texture: Texture, sampler: Sampler, lookup: Lookup, axis: number, extent: number): number {
  const texel = Math.floor((position[axis] + SNAP) * extent);
  if (texture.isCube) return Math.min(texel, extent - 1);
  return addressed(texel + lookup.offset[axis], extent, sampler.address[axis]);
}

function addNearest(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip, weight: number): void {
  const x = nearest(texture, sampler, lookup, 0, mip.width);
  const y = texture.axes > 1 ? nearest(texture, sampler, lookup, 1, mip.height) : 0;
  const z = texture.isCube ? layer + face : texture.axes > 2 ? nearest(texture, sampler, lookup, 2, mip.depth) : layer;
  addTap(texture, sampler, lookup, texelOf(mip, x, y, z), weight);
}

function addBilinear(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip, z: number, weight: number): void {
  const across = position[0] * mip.width - 0.5;
  const down = texture.axes > 1 ? position[1] * mip.height - 0.5 : 0;
  const x = Math.floor(across);
  const y = Math.floor(down);
  findFootprint(texture, sampler, lookup, mip, x, y, z);
  const right = across - x;
  const bottom = (down - y) * weight;
  const top = weight - bottom;
  addTap(texture, sampler, lookup, footprint[0], top * (1 - right));
  addTap(texture, sampler, lookup, footprint[1], top * right);
  addTap(texture, sampler, lookup, footprint[2], bottom * (1 - right));
  addTap(texture, sampler, lookup, footprint[3], bottom * right);
}

function addMip(texture: Texture, sampler: Sampler, lookup: Lookup, mip: Mip, isLinear: boolean, weight: number): void {
  if (!isLinear) return addNearest(texture, sampler, lookup, mip, weight);
  if (texture.axes < 3 || texture.isCube) return addBilinear(texture, sampler, lookup, mip, layer, weight);
  const deep = position[2] * mip.depth - 0.5;
  const slice = Math.floor(deep);
  for (let step = 0; step < 2; step++) {
    const z = addressed(slice + step + lookup.offset[2], mip.depth, sampler.address[2]);
    addBilinear(texture, sampler, lookup, mip, z, weight * (step ? deep - slice : 1 - (deep - slice)));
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
  const first = Math.floor(blendsMips ? level : level + 0.5);
  const share = blendsMips ? level - first : 0;
  locate(texture, sampler, lookup);
  // Adding to a negative zero keeps the sign of a texel that is zero.
  sum[0] = sum[1] = sum[2] = sum[3] = -0;
  addMip(texture, sampler, lookup, mips[first], isLinear, 1 - share);
  if (share > 0) addMip(texture, sampler, lookup, mips[first + 1], isLinear, share);
  for (let channel = 0; channel < 4; channel++) out[channel] = texture.wordOf(sum[lookup.compares ? 0 : channel]);
}

/** One channel of the four texels that a linear filter would blend in the first mip, anticlockwise from bottom left. */
export function gather(texture: Texture, sampler: Sampler, lookup: Lookup, channel: number, out: Uint32Array): void {
  const mip = texture.mips[0];
  locate(texture, sampler, lookup);
  const x = Math.floor((position[0] + SNAP) * mip.width - 0.5);
  const y = Math.floor((position[1] + SNAP) * mip.height - 0.5);
  findFootprint(texture, sampler, lookup, mip, x, y, layer);
  let total = 0;
  for (let tap = 0; tap < 4; tap++) {
    sum[tap] = footprint[tap] === CUBE_CORNER ? 0 : tapValue(texture, sampler, lookup, footprint[tap], channel);
    total += sum[tap];
  }
  for (let at = 0; at < 4; at++) {
    const tap = GATHERED[at];
    out[at] = texture.wordOf(footprint[tap] === CUBE_CORNER ? total / 3 : sum[tap]);
  }
}
