/** Textures and samplers as a launch gives them. */
import type { Element, ElementType } from './elements.ts';

export const TEXTURE_KINDS = [
  '1d',
  '2d',
  '3d',
  'cube',
  '1darray',
  '2darray',
  'cubearray',
  '2dms',
  '2dmsarray',
] as const;
export type TextureKind = (typeof TEXTURE_KINDS)[number];

export const FILTERS = ['point', 'linear'] as const;
export type Filter = (typeof FILTERS)[number];

export const ADDRESS_MODES = ['wrap', 'mirror', 'clamp', 'border', 'mirrorOnce'] as const;
export type AddressMode = (typeof ADDRESS_MODES)[number];

/** As in hardware, a comparison's place here has a bit for each of less, equal and greater. */
export const COMPARISONS = [
  'never',
  'less',
  'equal',
  'lessEqual',
  'greater',
  'notEqual',
  'greaterEqual',
  'always',
] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** Filters default to `linear`, and `address` to `clamp`. */
export interface SamplerSettings {
  readonly min?: Filter;
  readonly mag?: Filter;
  readonly mip?: Filter;
  /** For all axes, or for each. The last one listed goes for the rest. */
  readonly address?: AddressMode | readonly AddressMode[];
  readonly border?: readonly number[];
  readonly compare?: Comparison;
  readonly lodBias?: number;
  readonly minLod?: number;
  readonly maxLod?: number;
}

export interface SamplerArgument {
  readonly sampler: SamplerSettings;
}

/** Its texels come from one of `buffer`, `png` and `pattern`, or are zero. */
export interface TextureArgument {
  readonly texture: TextureKind;
  /** Width, height, then depth or layers. A cube has six layers. */
  readonly size: readonly number[];
  readonly mips?: number;
  readonly samples?: number;
  readonly type: ElementType;
  readonly channels?: number;
  readonly srgb?: boolean;
  /** Mip after mip; in each, layer after layer, row after row and, within a texel, sample after sample. */
  readonly buffer?: readonly Element[];
  /** The first mip in base 64, with its layers one below another. The other mips are averaged from it. */
  readonly png?: string;
  /** Which of the test patterns to fill it with. */
  readonly pattern?: number;
  /** Makes it a combined image and sampler. */
  readonly sampler?: SamplerSettings;
}

export const MAX_TEXTURE_EXTENT = 16384;
export const MAX_TEXTURE_BYTES = 32 * 2 ** 20;
