/** A sampler's state, and what it makes of a texel's address and of a level of detail. */
import { COMPARISONS, type AddressMode, type SamplerSettings } from '../launch/texture-arguments.ts';
import { OUT_OF_RANGE } from './texture.ts';

export class Sampler {
  readonly linearMin: boolean;
  readonly linearMag: boolean;
  readonly linearMip: boolean;
  /** By axis. */
  readonly address: readonly AddressMode[];
  readonly border: Float32Array;
  /** A place in `COMPARISONS`, or −1 without one. */
  readonly comparison: number;
  readonly lodBias: number;
  readonly minLod: number;
  readonly maxLod: number;

  constructor(settings: SamplerSettings) {
    const { address = 'clamp', border = [], compare } = settings;
    const modes = typeof address === 'string' ? [address] : address;
    this.linearMin = settings.min !== 'point';
    this.linearMag = settings.mag !== 'point';
    this.linearMip = settings.mip !== 'point';
    this.address = [0, 1, 2].map((axis) => modes[Math.min(axis, modes.length - 1)]);
    this.border = Float32Array.from({ length: 4 }, (_, channel) => border.at(channel) ?? 0);
    this.comparison = compare ? COMPARISONS.indexOf(compare) : -1;
    this.lodBias = settings.lodBias ?? 0;
    this.minLod = settings.minLod ?? -Infinity;
    this.maxLod = settings.maxLod ?? Infinity;
  }

  /** Where the limits cross, the lower one wins. NaN goes to the upper. */
  clampedLod(lod: number, minLod: number): number {
    const biased = lod + this.lodBias;
    const lowest = minLod > this.minLod ? minLod : this.minLod;
    return Math.max(lowest, biased < this.maxLod ? biased : this.maxLod);
  }

  passes(reference: number, texel: number): boolean {
    const outcome = reference < texel ? 1 : reference === texel ? 2 : reference > texel ? 4 : 5;
    // What is unordered passes only where both less and greater would.
    return (this.comparison & outcome) === outcome;
  }
}

/** Takes the tiling out of a coordinate, so that any float leads to a small texel number. */
export function reducedCoordinate(coordinate: number, mode: AddressMode): number {
  if (coordinate >= 0 && coordinate <= 1) return coordinate;
  if (mode === 'wrap') return coordinate - Math.floor(coordinate) || 0;
  if (mode === 'mirror') return coordinate % 2 || 0;
  return Math.max(-64, Math.min(64, coordinate)) || 0;
}

/** `OUT_OF_RANGE` stands for the border. */
export function addressed(texel: number, extent: number, mode: AddressMode): number {
  if (texel >= 0 && texel < extent) return texel;
  if (mode === 'clamp') return texel < 0 ? 0 : extent - 1;
  if (mode === 'wrap') return ((texel % extent) + extent) % extent;
  if (mode === 'border') return OUT_OF_RANGE;
  const mirrored = texel < 0 ? -texel - 1 : texel;
  if (mode === 'mirrorOnce') return Math.min(mirrored, extent - 1);
  const within = mirrored % (2 * extent);
  return within < extent ? within : 2 * extent - 1 - within;
}
