/** Where each family keeps the fields of its image and sampler descriptors, by bit from the first word's lowest. */
import type { Layout } from './bit-fields.ts';

export type ImageField =
  'base' | 'format' | 'width' | 'height' | 'selectors' | 'lastLevel' | 'type' | 'depth' | 'resourceLevel';

export type SamplerField =
  | 'clampX'
  | 'clampY'
  | 'clampZ'
  | 'comparison'
  | 'minLod'
  | 'maxLod'
  | 'lodBias'
  | 'magFilter'
  | 'minFilter'
  | 'mipFilter'
  | 'borderIndex'
  | 'borderType';

export interface DescriptorLayouts {
  /** Whose buffer formats it has. */
  readonly generation: number;
  readonly image: Layout<ImageField>;
  readonly sampler: Layout<SamplerField>;
  /** The code of `8_SRGB`, which `8_8_SRGB` and `8_8_8_8_SRGB` follow. Without it, a format has two fields. */
  readonly firstSrgbFormat: number | undefined;
  /** A 1D texture is described as a 2D one of one row. */
  readonly stores1dAs2d: boolean;
  /** A buffer's descriptor chooses whether an index or an offset is checked against its size. */
  readonly choosesBoundsCheck: boolean;
  /** Bits that must be set in the last word of a buffer's descriptor. */
  readonly bufferFlags: number;
}

const GCN: DescriptorLayouts = {
  generation: 9,
  image: {
    base: [0, 40],
    format: [52, 10],
    width: [64, 14],
    height: [78, 14],
    resourceLevel: [95, 0],
    selectors: [96, 12],
    lastLevel: [112, 4],
    type: [124, 4],
    depth: [128, 13],
  },
  sampler: {
    clampX: [0, 3],
    clampY: [3, 3],
    clampZ: [6, 3],
    comparison: [12, 3],
    minLod: [32, 12],
    maxLod: [44, 12],
    lodBias: [64, 14],
    magFilter: [84, 2],
    minFilter: [86, 2],
    mipFilter: [90, 2],
    borderIndex: [96, 12],
    borderType: [126, 2],
  },
  firstSrgbFormat: undefined,
  stores1dAs2d: true,
  choosesBoundsCheck: false,
  bufferFlags: 0,
};

const RDNA2: DescriptorLayouts = {
  generation: 10,
  image: { ...GCN.image, format: [52, 9], width: [62, 14], resourceLevel: [95, 1] },
  sampler: GCN.sampler,
  firstSrgbFormat: 128,
  stores1dAs2d: false,
  choosesBoundsCheck: true,
  bufferFlags: 1 << 24,
};

const RDNA3: DescriptorLayouts = {
  ...RDNA2,
  generation: 11,
  image: { ...RDNA2.image, format: [52, 8], resourceLevel: [95, 0] },
  sampler: { ...GCN.sampler, borderIndex: [102, 12] },
  firstSrgbFormat: 64,
  bufferFlags: 0,
};

/** By a processor's `descriptorGeneration`. */
export const DESCRIPTOR_LAYOUTS = { 6: { ...GCN, stores1dAs2d: false }, 9: GCN, 10: RDNA2, 11: RDNA3 } as const;

/** IR does not say which processor it is for, so its descriptors are gfx9's, with 1D textures as they are. */
export const IR_DESCRIPTORS: DescriptorLayouts = DESCRIPTOR_LAYOUTS[6];
