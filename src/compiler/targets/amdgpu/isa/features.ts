/** What sets processors apart, and the values for the first member of each family. */
import {
  CDNA2_CACHES,
  CDNA3_CACHES,
  GCN_CACHES,
  RDNA2_CACHES,
  RDNA3_CACHES,
  RDNA4_CACHES,
  type Caches,
} from './caches.ts';
import { revised, type Extension } from './extensions.ts';
import { CDNA_TIMINGS, GCN_TIMINGS, RDNA3_TIMINGS, RDNA_TIMINGS, type Timings } from './timing.ts';

export interface OffsetRange {
  readonly min: number;
  readonly max: number;
}

export interface RegisterFile {
  readonly size: number;
  readonly granule: number;
}

/** As `s_waitcnt` names them. RDNA 4 splits `sample` off `vm` and `km` off `lgkm`, and has other names for the rest. */
export type Counter = 'vm' | 'exp' | 'lgkm' | 'vs' | 'sample' | 'km';

/** What a memory instruction is, to the counters. An atomic that returns a value is a load. */
export type CountedAccess = 'load' | 'sample' | 'store' | 'lds' | 'scalar' | 'export';

/** late/hazards.ts says what each one is. */
export type HazardName =
  | 'vectorSgprToMemory'
  | 'vectorSgprToScalarLoad'
  | 'scalarSgprToBufferLoad'
  | 'laneSelect'
  | 'divFmas'
  | 'dpp'
  | 'm0'
  | 'setreg'
  | 'wideStore'
  | 'replay'
  | 'transcendentalUse'
  | 'attributeOverVector'
  | 'attributeOverMemory'
  | 'partialForwarding'
  | 'maskOverwrite'
  | 'dotResult'
  | 'slowWideStore'
  | 'transcendentalForwarding'
  | 'vectorSgprToVector'
  | 'vectorToLaneRead'
  | 'shiftAmountAtEnd'
  | 'mfma'
  | 'wmma'
  | 'sgprRewrite';

export interface Features {
  readonly extensions: ReadonlySet<Extension>;
  readonly hazards: readonly HazardName[];
  readonly caches: Caches;
  readonly timings: Timings;
  /** Where a tuple of VGPRs may start. */
  readonly vgprAlignment: 1 | 2;
  /** A second bank of 256 vector registers, which a wave takes from the same file, after its VGPRs. */
  readonly hasAgprs: boolean;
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
  /** FLAT_SCRATCH is a pair of the wave's SGPRs, and not a hardware register for `s_setreg`. */
  readonly hasFlatScratchRegister: boolean;
  /** No memory operation may be in flight at `s_barrier`. */
  readonly barrierNeedsWait: boolean;
  /** The three work-item ids arrive in ten-bit fields of v0. */
  readonly hasPackedWorkitemIds: boolean;
  /** The workgroup's ids arrive in ttmp9 and ttmp7, and not in numbered SGPRs. */
  readonly hasArchitectedWorkgroupIds: boolean;
  /** A kernel's first arguments can arrive in SGPRs. */
  readonly preloadsArguments: boolean;
  /** MODE has the IEEE and DX10_CLAMP bits. Without them, a NaN always loses a minimum, and clamps to zero. */
  readonly hasIeeeMode: boolean;
  /** `s_getpc_b64` gives 48 bits, and does not extend their sign. */
  readonly hasShortPc: boolean;
  /** A buffer's scalar offset can be an inline constant other than zero. */
  readonly hasConstantBufferOffsets: boolean;
  /** The counter that each kind of access raises. */
  readonly counters: Readonly<Record<CountedAccess, Counter>>;
  /** Loads that finish in turn also write their registers in turn, so one may overwrite another's result. */
  readonly ordersLoadResults: boolean;
  /** That goes for a sample and another kind of load too. Otherwise only their counter keeps their order. */
  readonly ordersSampleResults: boolean;
  /** Store data stays locked until expcnt drains. */
  readonly locksStoreData: boolean;
  /** LDS addresses are clamped to M0. */
  readonly ldsNeedsM0: boolean;
  /** An LDS offset may be folded even when the base could be negative. */
  readonly hasUsableLdsOffset: boolean;
  /** Instructions marked `earlyClobber` write part of their result before they have read all their operands. */
  readonly hasEarlyClobberBug: boolean;
  /** VCCZ follows only a write of all of VCC. */
  readonly hasStaleVccz: boolean;
  /** A scalar load in flight corrupts it too. */
  readonly hasVcczBug: boolean;
  /** A workgroup may span two compute units, each with its own first-level cache. */
  readonly hasWorkgroupProcessors: boolean;
  /** A memory instruction that meets a page fault can be replayed, which LLVM calls `xnack`. */
  readonly canReplay: boolean;
  /** Registers and caches can correct errors, which LLVM calls `sramecc`. */
  readonly canCorrectErrors: boolean;
  /** `v_frexp_*` mishandle infinities. */
  readonly hasFrexpBug: boolean;
  /** The flag of `v_div_scale_f64` is unusable. */
  readonly hasDivScaleBug: boolean;
  /** Minimum and maximum never flush a denormal. */
  readonly extremesKeepDenormals: boolean;
  /** `v_sin` and `v_cos` take at most 256 turns. */
  readonly limitsAngles: boolean;
  /** DPP can shift a whole wave. Otherwise it has `row_share` and `row_xmask`. */
  readonly hasWaveDpp: boolean;
  /** How many lanes `ds_bpermute` reaches, or zero where it does not exist. */
  readonly ldsPermuteLanes: 0 | 32 | 64;
  /** The assembler's names for the hardware registers that we use. */
  readonly hardwareRegisters: Partial<Record<number, string>>;
  /** Instructions are fetched ahead, so the code ends with some cache lines of this word. */
  readonly codePadding: { readonly lineBytes: number; readonly lines: number; readonly word: number } | undefined;
  /** An image instruction names its dimension. Otherwise it only says whether there are layers. */
  readonly namesImageDimension: boolean;
  /** How many registers of a sample's address, and of another image access's, can be named one by one. */
  readonly imageAddressFields: readonly [sample: number, other: number];
  /** There is a fifth position export, and one for primitives. */
  readonly hasPrimitiveExport: boolean;
  /** An export can hold pairs of halves, and says itself that EXEC is the mask of valid pixels. */
  readonly hasExportFlags: boolean;
  /** A vertex shader's parameters go through memory, and not through exports. */
  readonly hasAttributeRing: boolean;
  /** Where a vertex shader's export holds the width and the height of a coarse pixel, if shading rates vary. */
  readonly shadingRateShifts: readonly [width: number, height: number] | undefined;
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
  readonly counterLimits: Partial<Record<Counter, number>>;
}

const NO_OFFSETS: OffsetRange = { min: 0, max: 0 };

const S_NOP = 0xbf800000;
const S_CODE_END = 0xbf9f0000;

export const GFX6: Features = {
  // prettier-ignore
  extensions: new Set([
    'gcn1Only', 'gcnOnly', 'mad', 'l1Invalidation', 'clock', 'cmpst', 'cmpk', 'wholeWaits', 'images', 'graphics',
    'rareSamples', 'vintrp', 'shortLegacyMultiply',
  ]),
  // prettier-ignore
  hazards: ['vectorSgprToMemory', 'vectorSgprToScalarLoad', 'scalarSgprToBufferLoad', 'laneSelect', 'divFmas', 'm0', 'setreg'],
  caches: GCN_CACHES,
  timings: GCN_TIMINGS,
  vgprAlignment: 1,
  hasAgprs: false,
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
  counters: { load: 'vm', sample: 'vm', store: 'vm', lds: 'lgkm', scalar: 'lgkm', export: 'exp' },
  ordersLoadResults: true,
  ordersSampleResults: true,
  hasArchitectedWorkgroupIds: false,
  preloadsArguments: false,
  hasIeeeMode: true,
  hasShortPc: false,
  hasConstantBufferOffsets: true,
  locksStoreData: true,
  ldsNeedsM0: true,
  hasUsableLdsOffset: false,
  hasEarlyClobberBug: false,
  hasStaleVccz: true,
  hasVcczBug: true,
  hasWorkgroupProcessors: false,
  canReplay: false,
  canCorrectErrors: false,
  hasFrexpBug: true,
  hasDivScaleBug: true,
  extremesKeepDenormals: true,
  limitsAngles: true,
  hasWaveDpp: true,
  ldsPermuteLanes: 0,
  hardwareRegisters: { 1: 'HW_REG_MODE' },
  codePadding: undefined,
  namesImageDimension: false,
  imageAddressFields: [1, 1],
  hasPrimitiveExport: false,
  hasExportFlags: true,
  hasAttributeRing: false,
  shadingRateShifts: undefined,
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
  counterLimits: { vm: 15, exp: 7, lgkm: 15 },
};

export const GFX9: Features = {
  ...GFX6,
  extensions: revised(GFX6.extensions, ['gcn5', 'gcn5Only', 'volatileInvalidation', 'realTimeClock'], ['gcn1Only']),
  hazards: ['vectorSgprToMemory', 'laneSelect', 'divFmas', 'dpp', 'm0', 'setreg', 'wideStore', 'replay'],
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
  hasFrexpBug: false,
  hasDivScaleBug: false,
  extremesKeepDenormals: false,
  ldsPermuteLanes: 64,
  scalarOffsetUnit: 1,
  scalarOffsets: { min: 0, max: 0xfffff },
  globalOffsets: { min: -4096, max: 4095 },
  flatOffsets: { min: 0, max: 4095 },
  addressableSgprs: 102,
  sgprFile: { size: 800, granule: 4 },
  ldsBytes: 65536,
  ldsGranule: 512,
  counterLimits: { vm: 63, exp: 7, lgkm: 15 },
};

export const GFX90A: Features = {
  ...GFX9,
  extensions: revised(
    GFX9.extensions,
    ['cdna2', 'cdna2Only', 'deepLearning', 'signedDots', 'l2Invalidation'],
    ['graphics', 'rareSamples', 'vintrp', 'shortLegacyMultiply'],
  ),
  hazards: [...GFX9.hazards, 'dotResult', 'mfma', 'shiftAmountAtEnd'],
  caches: CDNA2_CACHES,
  timings: CDNA_TIMINGS,
  vgprAlignment: 2,
  hasAgprs: true,
  needsPixelExport: false,
  barrierNeedsWait: false,
  hasPackedWorkitemIds: true,
  preloadsArguments: true,
  canCorrectErrors: true,
  codePadding: { lineBytes: 64, lines: 16, word: S_NOP },
  vgprFile: { size: 512, granule: 8 },
  maxWavesPerSimd: 8,
};

export const GFX942: Features = {
  ...GFX90A,
  extensions: revised(
    GFX90A.extensions,
    ['cdna3', 'cdna3Only', 'literalFma', 'scratch'],
    ['cdna2Only', 'mad', 'images', 'l1Invalidation', 'volatileInvalidation', 'l2Invalidation'],
  ),
  hazards: [
    ...GFX9.hazards,
    'dotResult',
    'mfma',
    'slowWideStore',
    'transcendentalForwarding',
    'vectorSgprToVector',
    'vectorToLaneRead',
  ],
  caches: CDNA3_CACHES,
  hasArchitectedScratch: true,
};

export const GFX10: Features = {
  ...GFX9,
  extensions: revised(
    GFX9.extensions,
    ['rdna', 'literalFma', 'deepLearning', 'signedDots', 'gl1Invalidation', 'vscnt'],
    ['gcnOnly', 'gcn5Only', 'mad', 'l1Invalidation', 'volatileInvalidation'],
  ),
  hazards: ['setreg'],
  caches: RDNA2_CACHES,
  timings: RDNA_TIMINGS,
  constantBusLimit: 2,
  hasVop3Literal: true,
  stores1dAs2d: false,
  needsPixelExport: false,
  scratchFormat: 0x31816000,
  hasFlatScratchRegister: false,
  barrierNeedsWait: false,
  counters: { ...GFX9.counters, store: 'vs' },
  ordersSampleResults: false,
  hasStaleVccz: false,
  limitsAngles: false,
  hasWaveDpp: false,
  ldsPermuteLanes: 32,
  hardwareRegisters: { ...GFX9.hardwareRegisters, 20: 'HW_REG_FLAT_SCR_LO', 21: 'HW_REG_FLAT_SCR_HI' },
  codePadding: { lineBytes: 64, lines: 3, word: S_CODE_END },
  namesImageDimension: true,
  imageAddressFields: [12, 12],
  hasPrimitiveExport: true,
  shadingRateShifts: [2, 4],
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
  extensions: revised(
    GFX10.extensions,
    ['rdna3', 'scratch'],
    ['signedDots', 'clock', 'realTimeClock', 'cmpst', 'rareSamples', 'vintrp'],
  ),
  hazards: [
    'transcendentalUse',
    'attributeOverVector',
    'attributeOverMemory',
    'partialForwarding',
    'maskOverwrite',
    'wmma',
  ],
  caches: RDNA3_CACHES,
  timings: RDNA3_TIMINGS,
  hasHalfRegisterOperands: true,
  hasNullExport: false,
  hasArchitectedScratch: true,
  hasPackedWorkitemIds: true,
  hasEarlyClobberBug: true,
  codePadding: { lineBytes: 128, lines: 3, word: S_CODE_END },
  hasExportFlags: false,
  imageAddressFields: [5, 5],
  hasAttributeRing: true,
  shadingRateShifts: [4, 2],
  padsUserSgprs: true,
  vgprFile: { size: 768, granule: 12 },
  globalOffsets: GFX9.globalOffsets,
  flatOffsets: GFX9.flatOffsets,
};

export const GFX12: Features = {
  ...GFX11,
  extensions: revised(GFX11.extensions, ['rdna4', 'scalarFloats'], ['gl1Invalidation', 'cmpk', 'wholeWaits', 'vscnt']),
  hazards: ['attributeOverVector', 'attributeOverMemory', 'sgprRewrite', 'wmma'],
  caches: RDNA4_CACHES,
  counters: { ...GFX11.counters, sample: 'sample', scalar: 'km' },
  counterLimits: { ...GFX11.counterLimits, sample: 63, km: 31 },
  ordersLoadResults: false,
  imageAddressFields: [4, 5],
  hasArchitectedWorkgroupIds: true,
  hasIeeeMode: false,
  hasShortPc: true,
  hasConstantBufferOffsets: false,
  hasEarlyClobberBug: false,
  padsUserSgprs: false,
  hardwareRegisters: { 1: 'HW_REG_WAVE_MODE' },
  scalarOffsets: { min: 0, max: 2 ** 23 - 1 },
  globalOffsets: { min: -(2 ** 23), max: 2 ** 23 - 1 },
  flatOffsets: { min: 0, max: 2 ** 23 - 1 },
};
