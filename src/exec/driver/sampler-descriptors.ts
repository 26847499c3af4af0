/** The four words that describe a sampler. Its border colour lies in a table that the driver keeps. */
import { Trap } from '../launch/run-error.ts';
import { COMPARISONS, type AddressMode, type Filter } from '../launch/texture-arguments.ts';
import { Sampler } from '../texture/sampler.ts';
import { packFields, unpackFields } from './bit-fields.ts';
import type { DescriptorLayouts } from './descriptor-layouts.ts';

export const SAMPLER_WORDS = 4;

/** By their codes. The gaps are modes that blend half of the border in. */
const CLAMP_MODES = ['wrap', 'mirror', 'clamp', 'mirrorOnce', undefined, undefined, 'border'] as const;
const POINT_MIP = 1;
const LINEAR_MIP = 2;
const BORDER_FROM_TABLE = 3;

/** Levels of detail have eight bits of fraction. */
const LOD_UNIT = 256;
const LOD_LIMIT = 16 * LOD_UNIT;
const BIAS_LIMIT = 32 * LOD_UNIT;

export type BorderColours = (readonly number[])[];

function fixedPoint(value: number, low: number, limit: number): number {
  return Math.max(low, Math.min(limit - 1, Math.round(value * LOD_UNIT)));
}

export function encodeSampler(sampler: Sampler, layouts: DescriptorLayouts, borders: BorderColours): number[] {
  const [clampX, clampY, clampZ] = sampler.address.map((mode) => CLAMP_MODES.indexOf(mode));
  const hasBorder = sampler.border.some((channel) => channel !== 0);
  const fields = {
    clampX,
    clampY,
    clampZ,
    comparison: Math.max(0, sampler.comparison),
    minLod: fixedPoint(sampler.minLod, 0, LOD_LIMIT),
    maxLod: fixedPoint(sampler.maxLod, 0, LOD_LIMIT),
    lodBias: fixedPoint(sampler.lodBias, -BIAS_LIMIT, BIAS_LIMIT),
    magFilter: Number(sampler.linearMag),
    minFilter: Number(sampler.linearMin),
    mipFilter: sampler.linearMip ? LINEAR_MIP : POINT_MIP,
    borderIndex: hasBorder ? borders.push([...sampler.border]) - 1 : 0,
    borderType: hasBorder ? BORDER_FROM_TABLE : 0,
  };
  return packFields(layouts.sampler, fields, SAMPLER_WORDS);
}

function notASampler(): never {
  throw new Trap('hardware-rule', "these four words are not a sampler's descriptor");
}

export function decodeSampler(words: readonly number[], layouts: DescriptorLayouts, borders: BorderColours): Sampler {
  const field = unpackFields(layouts.sampler, words) ?? notASampler();
  const filter = (isLinear: boolean): Filter => (isLinear ? 'linear' : 'point');
  const mode = (code: number): AddressMode => CLAMP_MODES.at(code) ?? notASampler();
  const bias = field('lodBias');
  return new Sampler({
    min: filter(field('minFilter') === 1),
    mag: filter(field('magFilter') === 1),
    mip: filter(field('mipFilter') === LINEAR_MIP),
    address: [field('clampX'), field('clampY'), field('clampZ')].map(mode),
    border: field('borderType') === BORDER_FROM_TABLE ? (borders.at(field('borderIndex')) ?? notASampler()) : [],
    compare: COMPARISONS[field('comparison')],
    lodBias: (bias < BIAS_LIMIT ? bias : bias - 2 * BIAS_LIMIT) / LOD_UNIT,
    minLod: field('minLod') / LOD_UNIT,
    maxLod: field('maxLod') / LOD_UNIT,
  });
}
