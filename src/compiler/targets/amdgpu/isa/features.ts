/** What sets processors apart, and the values for the first member of each family. */

export interface OffsetRange {
  readonly min: number;
  readonly max: number;
}

export interface RegisterFile {
  readonly size: number;
  readonly granule: number;
}

export interface CacheBits {
  readonly glc?: boolean;
  readonly slc?: boolean;
  readonly dlc?: boolean;
}

/** The bits that each kind of access sets. A `coherent` one is an atomic that the whole device must agree on. */
export type CachePolicies = Record<'volatile' | 'nontemporal' | 'coherent', Record<'load' | 'store', CacheBits>>;

export interface Features {
  readonly cachePolicies: CachePolicies;
  /** A cache lies between the first level and L2, and the `dlc` bit exists. */
  readonly hasMiddleCache: boolean;
  /** Distinct SGPRs and literals that one vector instruction may read. */
  readonly constantBusLimit: number;
  readonly hasVop3Literal: boolean;
  /** 1/(2π) is an inline constant. */
  readonly hasInv2Pi: boolean;
  readonly has16BitInstructions: boolean;
  /** In the 32-bit form of a 16-bit operation, the top bit of a VGPR's number picks a half, so v127 is the last. */
  readonly hasHalfRegisterOperands: boolean;
  /** 1D textures lie in memory as 2D ones that are one texel high, and must be addressed so. */
  readonly stores1dAs2d: boolean;
  /** An export may name no target, and only say which pixels survive. */
  readonly hasNullExport: boolean;
  /** A pixel shader must export even if the pipeline expects nothing from it. */
  readonly needsPixelExport: boolean;
  /** `flat_*` and `global_*` exist. Without them, global memory is reached by `buffer_* … addr64`. */
  readonly hasFlatMemory: boolean;
  /** Hardware sets up `scratch_*` addressing. Without it, private memory is a buffer in s[0:3]. */
  readonly hasArchitectedScratch: boolean;
  /** The last word of that buffer's descriptor, without the field that gives the wave size. */
  readonly scratchFormat: number;
  /** FLAT_SCRATCH is an SGPR pair, and not a hardware register for `s_setreg`. */
  readonly hasFlatScratchRegister: boolean;
  /** No memory operation may be in flight at `s_barrier`. */
  readonly barrierNeedsWait: boolean;
  /** The three work-item ids arrive in ten-bit fields of v0. */
  readonly hasPackedWorkitemIds: boolean;
  /** Stores are counted by vscnt, apart from loads. */
  readonly hasStoreCounter: boolean;
  /** Store data stays locked until expcnt drains. */
  readonly locksStoreData: boolean;
  /** LDS addresses are clamped to M0. */
  readonly ldsNeedsM0: boolean;
  /** An LDS offset may be folded even when the base could be negative. */
  readonly hasUsableLdsOffset: boolean;
  /** Instructions marked `earlyClobber` write part of their result before they have read all their operands. */
  readonly hasEarlyClobberBug: boolean;
  /** A scalar load in flight corrupts VCCZ. */
  readonly hasVcczBug: boolean;
  /** A workgroup may span two compute units, each with its own first-level cache. */
  readonly hasWorkgroupProcessors: boolean;
  /** A memory instruction that meets a page fault can be replayed, which LLVM calls `xnack`. */
  readonly canReplay: boolean;
  /** Registers and caches can correct errors, which LLVM calls `sramecc`. */
  readonly canCorrectErrors: boolean;
  /** Has the opcodes marked `deepLearning`, though its generation is too early for them. */
  readonly hasDeepLearningOpcodes: boolean;
  /** A transcendental result can be read before it is ready. */
  readonly hasTranscendentalHazard: boolean;
  /** A wave must lower its priority after its exports, or they can deadlock. */
  readonly needsExportPriority: boolean;
  /** Bytes in one unit of an encoded scalar load offset. Machine IR always counts bytes. */
  readonly scalarOffsetUnit: number;
  readonly scalarOffsets: OffsetRange;
  readonly globalOffsets: OffsetRange;
  readonly flatOffsets: OffsetRange;
  /** Hardware loses a wave32 kernel's preloaded SGPRs unless there are at least 16. */
  readonly padsUserSgprs: boolean;
  /** Numbered SGPRs that a wave may use, besides VCC. */
  readonly addressableSgprs: number;
  /** SGPRs that the waves on one SIMD share, where that limits occupancy, and the unit they are handed out in. */
  readonly sgprFile: RegisterFile | undefined;
  /** Likewise for VGPRs, counted for wave64. Wave32 has twice as many. */
  readonly vgprFile: RegisterFile;
  readonly ldsBytes: number;
  /** A workgroup's LDS is handed out in blocks of this many bytes. */
  readonly ldsGranule: number;
  readonly maxWavesPerSimd: number;
  /** The largest value of each wait counter. */
  readonly counterLimits: { readonly vm: number; readonly exp: number; readonly lgkm: number; readonly vs: number };
}

const NO_OFFSETS: OffsetRange = { min: 0, max: 0 };

export const GFX6: Features = {
  cachePolicies: {
    volatile: { load: { glc: true }, store: {} },
    nontemporal: { load: { glc: true, slc: true }, store: { glc: true, slc: true } },
    coherent: { load: { glc: true }, store: {} },
  },
  hasMiddleCache: false,
  constantBusLimit: 1,
  hasVop3Literal: false,
  hasInv2Pi: false,
  has16BitInstructions: false,
  hasHalfRegisterOperands: false,
  stores1dAs2d: false,
  hasNullExport: true,
  needsPixelExport: true,
  hasFlatMemory: false,
  hasArchitectedScratch: false,
  scratchFormat: 0x88f000,
  hasFlatScratchRegister: false,
  barrierNeedsWait: true,
  hasPackedWorkitemIds: false,
  hasStoreCounter: false,
  locksStoreData: true,
  ldsNeedsM0: true,
  hasUsableLdsOffset: false,
  hasEarlyClobberBug: false,
  hasVcczBug: true,
  hasWorkgroupProcessors: false,
  canReplay: false,
  canCorrectErrors: false,
  hasDeepLearningOpcodes: false,
  hasTranscendentalHazard: false,
  needsExportPriority: false,
  scalarOffsetUnit: 4,
  scalarOffsets: { min: 0, max: 1020 },
  globalOffsets: NO_OFFSETS,
  flatOffsets: NO_OFFSETS,
  padsUserSgprs: false,
  // Of 104, the assembler sets four aside for VCC and a FLAT_SCRATCH that gfx6 cannot decline.
  addressableSgprs: 100,
  sgprFile: { size: 512, granule: 8 },
  vgprFile: { size: 256, granule: 4 },
  ldsBytes: 32768,
  ldsGranule: 256,
  maxWavesPerSimd: 10,
  counterLimits: { vm: 15, exp: 7, lgkm: 15, vs: 0 },
};

export const GFX9: Features = {
  ...GFX6,
  hasInv2Pi: true,
  has16BitInstructions: true,
  stores1dAs2d: true,
  hasFlatMemory: true,
  scratchFormat: 0x800000,
  hasFlatScratchRegister: true,
  locksStoreData: false,
  ldsNeedsM0: false,
  hasUsableLdsOffset: true,
  hasVcczBug: false,
  canReplay: true,
  scalarOffsetUnit: 1,
  scalarOffsets: { min: 0, max: 0xfffff },
  globalOffsets: { min: -4096, max: 4095 },
  flatOffsets: { min: 0, max: 4095 },
  addressableSgprs: 102,
  sgprFile: { size: 800, granule: 4 },
  ldsBytes: 65536,
  ldsGranule: 512,
  counterLimits: { vm: 63, exp: 7, lgkm: 15, vs: 0 },
};

export const GFX10: Features = {
  ...GFX9,
  cachePolicies: {
    volatile: { load: { glc: true, dlc: true }, store: {} },
    nontemporal: { load: { slc: true }, store: { glc: true, slc: true } },
    coherent: { load: { glc: true, dlc: true }, store: {} },
  },
  hasMiddleCache: true,
  constantBusLimit: 2,
  hasVop3Literal: true,
  stores1dAs2d: false,
  needsPixelExport: false,
  scratchFormat: 0x31816000,
  hasFlatScratchRegister: false,
  barrierNeedsWait: false,
  hasStoreCounter: true,
  hasWorkgroupProcessors: true,
  canReplay: false,
  globalOffsets: { min: -2048, max: 2047 },
  flatOffsets: { min: 0, max: 2047 },
  addressableSgprs: 106,
  sgprFile: undefined,
  vgprFile: { size: 512, granule: 8 },
  maxWavesPerSimd: 16,
  counterLimits: { vm: 63, exp: 7, lgkm: 63, vs: 63 },
};

export const GFX11: Features = {
  ...GFX10,
  // Here `dlc` asks the last-level cache not to keep the line.
  cachePolicies: {
    volatile: { load: { glc: true, dlc: true }, store: { dlc: true } },
    nontemporal: { load: { slc: true, dlc: true }, store: { glc: true, slc: true, dlc: true } },
    coherent: { load: { glc: true }, store: {} },
  },
  hasHalfRegisterOperands: true,
  hasNullExport: false,
  hasArchitectedScratch: true,
  hasPackedWorkitemIds: true,
  hasEarlyClobberBug: true,
  hasTranscendentalHazard: true,
  padsUserSgprs: true,
  vgprFile: { size: 768, granule: 12 },
  globalOffsets: GFX9.globalOffsets,
  flatOffsets: GFX9.flatOffsets,
};
