/** The processors we compile for. Passes ask for features, never for a processor's name. */
import { InputError } from '../../../support/diagnostics.ts';

export type Generation = 6 | 9 | 10 | 11;
export type WaveSize = 32 | 64;
/** Who launches the code. It decides how arguments arrive and which metadata we print. */
export type Platform = 'hsa' | 'pal' | 'bare';

export interface OffsetRange {
  readonly min: number;
  readonly max: number;
}

export interface RegisterFile {
  readonly size: number;
  readonly granule: number;
}

export interface Features {
  /** Distinct SGPRs and literals that one vector instruction may read. */
  readonly constantBusLimit: number;
  readonly hasVop3Literal: boolean;
  /** 1/(2π) is an inline constant. */
  readonly hasInv2Pi: boolean;
  readonly has16BitInstructions: boolean;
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
  readonly maxWavesPerSimd: number;
  /** The largest value of each wait counter. */
  readonly counterLimits: { readonly vm: number; readonly exp: number; readonly lgkm: number; readonly vs: number };
}

export interface Subtarget extends Features {
  readonly cpu: string;
  readonly generation: Generation;
  readonly triple: string;
  readonly platform: Platform;
  readonly waveSize: WaveSize;
  /** SGPRs in a lane mask. */
  readonly maskWidth: 1 | 2;
}

const NO_OFFSETS: OffsetRange = { min: 0, max: 0 };

const GFX6: Features = {
  constantBusLimit: 1,
  hasVop3Literal: false,
  hasInv2Pi: false,
  has16BitInstructions: false,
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
  scalarOffsetUnit: 4,
  scalarOffsets: { min: 0, max: 1020 },
  globalOffsets: NO_OFFSETS,
  flatOffsets: NO_OFFSETS,
  padsUserSgprs: false,
  addressableSgprs: 102,
  sgprFile: { size: 512, granule: 8 },
  vgprFile: { size: 256, granule: 4 },
  ldsBytes: 32768,
  maxWavesPerSimd: 10,
  counterLimits: { vm: 15, exp: 7, lgkm: 15, vs: 0 },
};

const GFX9: Features = {
  ...GFX6,
  hasInv2Pi: true,
  has16BitInstructions: true,
  hasFlatMemory: true,
  scratchFormat: 0x800000,
  hasFlatScratchRegister: true,
  locksStoreData: false,
  ldsNeedsM0: false,
  hasUsableLdsOffset: true,
  hasVcczBug: false,
  scalarOffsetUnit: 1,
  scalarOffsets: { min: 0, max: 0xfffff },
  globalOffsets: { min: -4096, max: 4095 },
  flatOffsets: { min: 0, max: 4095 },
  sgprFile: { size: 800, granule: 4 },
  ldsBytes: 65536,
  counterLimits: { vm: 63, exp: 7, lgkm: 15, vs: 0 },
};

const GFX10: Features = {
  ...GFX9,
  constantBusLimit: 2,
  hasVop3Literal: true,
  scratchFormat: 0x31816000,
  hasFlatScratchRegister: false,
  barrierNeedsWait: false,
  hasStoreCounter: true,
  hasWorkgroupProcessors: true,
  globalOffsets: { min: -2048, max: 2047 },
  flatOffsets: { min: 0, max: 2047 },
  addressableSgprs: 106,
  sgprFile: undefined,
  vgprFile: { size: 512, granule: 8 },
  maxWavesPerSimd: 16,
  counterLimits: { vm: 63, exp: 7, lgkm: 63, vs: 63 },
};

const GFX11: Features = {
  ...GFX10,
  hasArchitectedScratch: true,
  hasPackedWorkitemIds: true,
  hasEarlyClobberBug: true,
  padsUserSgprs: true,
  vgprFile: { size: 768, granule: 12 },
  globalOffsets: GFX9.globalOffsets,
  flatOffsets: GFX9.flatOffsets,
};

const PROCESSORS = new Map<string, { generation: Generation; features: Features }>([
  ['gfx600', { generation: 6, features: GFX6 }],
  ['gfx900', { generation: 9, features: GFX9 }],
  ['gfx1030', { generation: 10, features: GFX10 }],
  ['gfx1100', { generation: 11, features: GFX11 }],
]);

export const CPU_NAMES: readonly string[] = [...PROCESSORS.keys()];

export interface SubtargetRequest {
  readonly cpu?: string;
  readonly triple?: string;
  readonly waveSize?: WaveSize;
}

/** The defaults are gfx600, no operating system, and the processor's native wave size. */
export function createSubtarget(request: SubtargetRequest): Subtarget {
  const cpu = !request.cpu || request.cpu === 'tahiti' ? 'gfx600' : request.cpu;
  const processor = PROCESSORS.get(cpu);
  if (!processor) throw new InputError(`unknown processor '${cpu}'; the choices are ${CPU_NAMES.join(', ')}`);
  const { generation, features } = processor;
  const waveSize = request.waveSize ?? (generation >= 10 ? 32 : 64);
  if (waveSize === 32 && generation < 10) throw new InputError(`${cpu} has no wave32 mode`);
  const triple = request.triple ?? 'amdgcn--';
  const maskWidth = waveSize === 64 ? 2 : 1;
  return { ...features, cpu, generation, triple, platform: platformOf(triple), waveSize, maskWidth };
}

function platformOf(triple: string): Platform {
  if (triple.includes('amdhsa')) return 'hsa';
  return triple.includes('amdpal') ? 'pal' : 'bare';
}
