/** The commonest samples, for many lanes at once. It gives what `sample` does, to the bit, or else declines. */
import { roundToIntegral } from '../../compiler/support/float.ts';
import { ALPHA_CHANNEL } from '../launch/buffer-formats.ts';
import { faceOf, toFace } from './cube.ts';
import { SNAP, usesLod } from './filtering.ts';
import { addressed, reducedCoordinate, type Sampler } from './sampler.ts';
import { CUBE_FACES } from './shape.ts';
import type { Texture } from './texture.ts';

const MAX_LANES = 64;
/** What a channel that the format lacks reads as, whatever the byte. */
const ZEROS = new Float32Array(256);
const ONES = new Float32Array(256).fill(1);

/** By lane: where it samples, from 0 to 1 on the texture or on a cube's face, and in which layer. */
const across = new Float64Array(MAX_LANES);
const down = new Float64Array(MAX_LANES);
const layers = new Int32Array(MAX_LANES);
/** By lane: its first mip, the weight of the next, and whether it blends texels. */
const levels = new Int32Array(MAX_LANES);
const nextShares = new Float64Array(MAX_LANES);
const areLinear = new Uint8Array(MAX_LANES);
const onFace = new Float64Array(3);

/** Channels of one byte that can be blended, in a texture that has rows and no slices. */
export function canSampleLanes({ format, isInteger, axes, isCube }: Texture): boolean {
  return format.bytes === 1 && !isInteger && (axes === 2 || isCube);
}

export class LaneSampler {
  /** The caller fills this by lane, as it would `Lookup.lod`, if the level of detail matters. */
  readonly lods = new Float64Array(MAX_LANES);
  readonly usesLod: boolean;
  private readonly texture: Texture;
  private readonly sampler: Sampler;
  private readonly tables: readonly Float32Array[];

  constructor(texture: Texture, sampler: Sampler) {
    this.texture = texture;
    this.sampler = sampler;
    this.usesLod = usesLod(texture, sampler);
    this.tables = [0, 1, 2, ALPHA_CHANNEL].map((channel) => {
      if (channel >= texture.format.channels) return channel === ALPHA_CHANNEL ? ONES : ZEROS;
      return channel === ALPHA_CHANNEL ? texture.alphaTable : texture.colourTable;
    });
  }

  /**
   * A layer follows the coordinates, if there is one. False if a lane reaches a border, or the edge of a cube's face.
   */
  sample(lanes: readonly number[], coordinates: readonly Float32Array[], colour: readonly Float32Array[]): boolean {
    const { texture } = this;
    this.chooseLayers(lanes, coordinates.at(texture.axes));
    if (texture.isCube) locateOnCube(lanes, coordinates[0], coordinates[1], coordinates[2]);
    else this.locate(lanes, coordinates[0], coordinates[1]);
    this.chooseMips(lanes);
    return this.blend(lanes, colour[0], colour[1], colour[2], colour[3]);
  }

  private chooseLayers(lanes: readonly number[], asked: Float32Array | undefined): void {
    const faces = this.texture.isCube ? CUBE_FACES : 1;
    const last = this.texture.shape.depth / faces - 1;
    for (const lane of lanes)
      layers[lane] = asked && asked[lane] > 0 ? faces * Math.min(last, roundToIntegral(asked[lane])) : 0;
  }

  private locate(lanes: readonly number[], u: Float32Array, v: Float32Array): void {
    const [modeX, modeY] = this.sampler.address;
    for (const lane of lanes) {
      across[lane] = reducedCoordinate(u[lane], modeX);
      down[lane] = reducedCoordinate(v[lane], modeY);
    }
  }

  private chooseMips(lanes: readonly number[]): void {
    const { sampler, lods } = this;
    const last = this.texture.mips.length - 1;
    if (!this.usesLod) return;
    for (const lane of lanes) {
      const lod = sampler.clampedLod(lods[lane], -Infinity);
      const level = lod > 0 ? (lod < last ? lod : last) : 0;
      const first = (sampler.linearMip ? level : level + 0.5) | 0;
      levels[lane] = first;
      nextShares[lane] = sampler.linearMip ? level - first : 0;
      areLinear[lane] = +(lod > 0 ? sampler.linearMin : sampler.linearMag);
    }
  }

  private blend(
    lanes: readonly number[],
    red: Float32Array,
    green: Float32Array,
    blue: Float32Array,
    alpha: Float32Array,
  ): boolean {
    const { bytes, mips, isCube, texelBytes } = this.texture;
    const { address, linearMag } = this.sampler;
    const modeX = isCube ? 'border' : address[0];
    const modeY = isCube ? 'border' : address[1];
    const { tables, usesLod: hasLevels } = this;
    const [reds, greens, blues, alphas] = tables;
    // Where each channel lies in a texel.
    const g = texelBytes > 1 ? 1 : 0;
    const b = texelBytes > 2 ? 2 : 0;
    const a = texelBytes > 3 ? 3 : 0;
    for (let at = 0; at < lanes.length; at++) {
      const lane = lanes[at];
      const isLinear = hasLevels ? areLinear[lane] === 1 : linearMag;
      const nextShare = hasLevels ? nextShares[lane] : 0;
      let sumRed = 0;
      let sumGreen = 0;
      let sumBlue = 0;
      let sumAlpha = 0;
      for (let pass = 0; pass < (nextShare > 0 ? 2 : 1); pass++) {
        const { width, height, start } = mips[hasLevels ? levels[lane] + pass : 0];
        const share = pass === 0 ? 1 - nextShare : nextShare;
        const exactX = isLinear ? across[lane] * width - 0.5 : (across[lane] + SNAP) * width;
        const exactY = isLinear ? down[lane] * height - 0.5 : (down[lane] + SNAP) * height;
        const x = Math.floor(exactX) | 0;
        const y = Math.floor(exactY) | 0;
        const left = addressed(x, width, modeX);
        const right = isLinear ? addressed(x + 1, width, modeX) : left;
        const top = addressed(y, height, modeY);
        const bottom = isLinear ? addressed(y + 1, height, modeY) : top;
        if ((left | right | top | bottom) < 0) return false;
        const upperRow = start + (layers[lane] * height + top) * width;
        const lowerRow = upperRow + (bottom - top) * width;
        const east = isLinear ? exactX - x : 0;
        const south = isLinear ? (exactY - y) * share : 0;
        // The four texels, and their weights.
        const i = (upperRow + left) * texelBytes;
        const j = (upperRow + right) * texelBytes;
        const k = (lowerRow + left) * texelBytes;
        const l = (lowerRow + right) * texelBytes;
        const p = (share - south) * (1 - east);
        const q = (share - south) * east;
        const r = south * (1 - east);
        const s = south * east;
        sumRed = sumRed + p * reds[bytes[i]] + q * reds[bytes[j]] + r * reds[bytes[k]] + s * reds[bytes[l]];
        sumGreen =
          sumGreen +
          p * greens[bytes[i + g]] +
          q * greens[bytes[j + g]] +
          r * greens[bytes[k + g]] +
          s * greens[bytes[l + g]];
        sumBlue =
          sumBlue +
          p * blues[bytes[i + b]] +
          q * blues[bytes[j + b]] +
          r * blues[bytes[k + b]] +
          s * blues[bytes[l + b]];
        sumAlpha =
          sumAlpha +
          p * alphas[bytes[i + a]] +
          q * alphas[bytes[j + a]] +
          r * alphas[bytes[k + a]] +
          s * alphas[bytes[l + a]];
      }
      red[lane] = sumRed;
      green[lane] = sumGreen;
      blue[lane] = sumBlue;
      alpha[lane] = sumAlpha;
    }
    return true;
  }
}

function locateOnCube(lanes: readonly number[], x: Float32Array, y: Float32Array, z: Float32Array): void {
  for (const lane of lanes) {
    const face = faceOf(x[lane], y[lane], z[lane]);
    toFace(face, x[lane], y[lane], z[lane], onFace);
    across[lane] = (onFace[0] / onFace[2] || 0) / 2 + 0.5;
    down[lane] = (onFace[1] / onFace[2] || 0) / 2 + 0.5;
    layers[lane] += face;
  }
}
