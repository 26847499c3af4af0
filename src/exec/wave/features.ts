/** What sets processors apart in the emulator, and the values for each family. */
import type { AccessKind, CounterName } from './instruction.ts';

/** Pairs of instructions that software must keep apart. checks/wait-states.ts says what each one is. */
export type WaitStateHazard =
  | 'vectorWriteThenScalarLoad'
  | 'scalarWriteThenBufferLoad'
  | 'vectorWriteThenMemory'
  | 'vectorWriteThenLaneSelect'
  | 'vectorWriteThenDivFmas'
  | 'vectorWriteThenDpp'
  | 'execWriteThenDpp'
  | 'm0WriteThenMovrel'
  | 'm0WriteThenInterpolation'
  | 'wideStoreThenOverwrite'
  | 'modeWriteThenRead'
  | 'modeWriteThenWrite'
  | 'dotThenUse'
  | 'vectorWriteThenVectorSgpr'
  | 'vectorWriteThenLaneRead'
  | 'execWriteThenLaneAccess'
  | 'transcendentalThenUse'
  | 'partialWriteThenUse';

/** Where the operand of `s_waitcnt` holds each count: runs of bits, the lowest first. */
export type WaitFields = Partial<Record<CounterName, readonly (readonly [offset: number, width: number])[]>>;

/** How a processor runs pixel and vertex shaders and image instructions. */
export interface GraphicsFeatures {
  /** An image instruction has a `dim`. Otherwise it has `da`, and the descriptor's type says the rest. */
  readonly namesDimension: boolean;
  /** An image's address may lie in registers that are not consecutive. */
  readonly hasAddressLists: boolean;
  /** Gradients of 16 bits have instructions of their own, and `a16` does not touch them. */
  readonly hasNarrowGradients: boolean;
  /** A sample and another load may write their registers in either order. */
  readonly samplesOvertakeLoads: boolean;
  /** Attributes are loaded into registers, and interpolated from there. */
  readonly loadsParameters: boolean;
  readonly hasNullExport: boolean;
  /** Otherwise parameters go through memory. */
  readonly hasParameterExports: boolean;
  /** An export says with `vm` that EXEC holds the surviving pixels. Otherwise `done` does. */
  readonly hasValidMask: boolean;
  /** A wave starts with flat scratch set up, and not with its offset in an SGPR. */
  readonly setsScratchBase: boolean;
}

const GCN_GRAPHICS: GraphicsFeatures = {
  namesDimension: false,
  hasAddressLists: false,
  hasNarrowGradients: false,
  samplesOvertakeLoads: false,
  loadsParameters: false,
  hasNullExport: true,
  hasParameterExports: true,
  hasValidMask: true,
  setsScratchBase: false,
};

const RDNA2_GRAPHICS: GraphicsFeatures = {
  ...GCN_GRAPHICS,
  namesDimension: true,
  hasAddressLists: true,
  hasNarrowGradients: true,
  samplesOvertakeLoads: true,
};

const RDNA3_GRAPHICS: GraphicsFeatures = {
  ...RDNA2_GRAPHICS,
  loadsParameters: true,
  hasNullExport: false,
  hasParameterExports: false,
  hasValidMask: false,
  setsScratchBase: true,
};

export interface Features {
  /** Undefined where they are not modelled. */
  readonly graphics: GraphicsFeatures | undefined;
  /** How many of s0, s1… there are. */
  readonly scalarRegisters: number;
  /** VCC and flat scratch are carved out of the wave's SGPRs, so a kernel must reserve them. */
  readonly carvesSpecialRegisters: boolean;
  /** The SGPRs that VCC and flat scratch then take together. */
  readonly flatScratchSgprs: number;
  /** Likewise with the XNACK mask. */
  readonly xnackSgprs: number;
  readonly hasWave32: boolean;
  /** The three work-item ids arrive in ten-bit fields of v0. */
  readonly hasPackedWorkitemIds: boolean;
  /** The workgroup's ids arrive in ttmp9 and ttmp7. */
  readonly hasArchitectedWorkgroupIds: boolean;
  /** A kernel's first arguments can arrive in SGPRs. */
  readonly preloadsArguments: boolean;
  /** There are AGPRs after a wave's VGPRs, and every tuple of either starts at an even number. */
  readonly hasAgprs: boolean;
  readonly ldsBytes: number;
  /** Without these bits of MODE, a signalling NaN is like any other, and `clamp` makes any NaN zero. */
  readonly hasIeeeMode: boolean;
  /** The generation whose layout of resource descriptors it reads. */
  readonly descriptorGeneration: 6 | 9 | 10 | 11;

  /** The counter that each kind of access raises. */
  readonly counters: Readonly<Record<AccessKind, CounterName>>;
  readonly counterLimits: Partial<Record<CounterName, number>>;
  /** Undefined where each counter has an instruction of its own. */
  readonly waitFields: WaitFields | undefined;
  /** Loads that finish in order also write their registers in order. */
  readonly ordersLoadResults: boolean;
  /** A barrier is a signal and then a wait. */
  readonly hasSplitBarriers: boolean;
  /** A store's data stays in use until `expcnt` says otherwise. */
  readonly locksStoreData: boolean;
  /** A flat access keeps its place among the others on each of its counters. */
  readonly ordersFlatAccesses: boolean;

  /** The wait states that each hazard needs. */
  readonly waitStates: Partial<Record<WaitStateHazard, number>>;
  /** The most wait states that one `s_nop` gives. */
  readonly longestNop: number;
  /** VCCZ follows only a write of all of VCC. */
  readonly hasStaleVccz: boolean;
  /** A scalar load spoils it too. */
  readonly loadsCorruptVccz: boolean;
  /** The hazards of checks/forwarding.ts. */
  readonly hasForwardingHazards: boolean;
  /** Those of them that arise only in wave64. */
  readonly hasWave64Hazards: boolean;
  /** The hazard of checks/sgpr-rewrites.ts. */
  readonly hasSgprRewriteHazard: boolean;
  /** A 64-bit shift goes wrong if its amount is in the wave's very last VGPR. */
  readonly hasShiftBug: boolean;
  /** A transcendental result can be read before it is ready. */
  readonly hasTranscendentalHazard: boolean;

  readonly has16BitInstructions: boolean;
  /** Every 16-bit instruction leaves the other half of its register alone, and not only those with `op_sel`. */
  readonly keepsOtherHalf: boolean;
  readonly hasScalarFloats: boolean;
  /** `v_pk_*` can work on two f32 in a pair of registers. */
  readonly hasPackedSingles: boolean;
  /** MFMA of a single block of narrow elements takes half as long. */
  readonly hasWideMatrixUnit: boolean;
  /** The registers of a 16-bit factor of WMMA, in wave32 and in wave64. */
  readonly wmmaFactorWords: readonly [number, number] | undefined;
  readonly hasSdwa: boolean;
  readonly hasDpp: boolean;
  /** DPP can shift a whole wave, and broadcast from row to row. */
  readonly hasWaveDpp: boolean;
  readonly hasRowPermutes: boolean;
  readonly hasPermlane64: boolean;
  /** How many lanes `ds_permute` and `ds_bpermute` work among, or zero where they do not exist. */
  readonly ldsPermuteLanes: 0 | 32 | 64;
  readonly hasRotatingSwizzles: boolean;
  readonly hasDualIssue: boolean;
  /** `s_set_gpr_idx_on` exists. */
  readonly hasIndexMode: boolean;
  /** `s_waitcnt_depctr` exists. */
  readonly hasDependencyWaits: boolean;
  readonly cmpxWritesOnlyExec: boolean;
  /** Every vector add writes a carry, under names that later processors give to adds that do not. */
  readonly addsAlwaysCarry: boolean;
  /** Minimum, maximum and median never flush a denormal. */
  readonly extremesKeepDenormals: boolean;
  /** An angle of more than 256 turns counts as zero. */
  readonly limitsAngles: boolean;
  /** The flag of `v_div_scale_f64` is unusable. */
  readonly hasDivScaleBug: boolean;

  /** `flat_*`, `global_*` and `scratch_*` exist. Without them, buffers have `addr64`. */
  readonly hasFlatMemory: boolean;
  /** The base of flat scratch is a hardware register, for `s_setreg`. */
  readonly hasScratchBaseRegister: boolean;
  /** The registers of a `scratch_*` instruction may be negative. */
  readonly hasSignedScratch: boolean;
  /** Buffer accesses must be aligned, and the register of a private one must not be negative. */
  readonly hasStrictBuffers: boolean;
  /** LDS addresses must be aligned, not negative, and below the limit in M0. */
  readonly hasStrictLds: boolean;
  /** Bytes in one unit of a scalar load's immediate offset. */
  readonly scalarOffsetUnit: number;
}

export const GFX6: Features = {
  scalarRegisters: 104,
  carvesSpecialRegisters: true,
  flatScratchSgprs: 4,
  xnackSgprs: 0,
  hasWave32: false,
  hasPackedWorkitemIds: false,
  hasArchitectedWorkgroupIds: false,
  preloadsArguments: false,
  hasAgprs: false,
  ldsBytes: 65536,
  hasIeeeMode: true,
  descriptorGeneration: 6,
  graphics: GCN_GRAPHICS,
  counters: { load: 'vmcnt', sample: 'vmcnt', store: 'vmcnt', lds: 'lgkmcnt', scalar: 'lgkmcnt', export: 'expcnt' },
  counterLimits: { vmcnt: 15, lgkmcnt: 15, expcnt: 7 },
  waitFields: { vmcnt: [[0, 4]], expcnt: [[4, 3]], lgkmcnt: [[8, 4]] },
  ordersLoadResults: true,
  hasSplitBarriers: false,
  locksStoreData: true,
  ordersFlatAccesses: false,
  waitStates: {
    vectorWriteThenScalarLoad: 4,
    scalarWriteThenBufferLoad: 4,
    vectorWriteThenLaneSelect: 4,
    vectorWriteThenDivFmas: 4,
    modeWriteThenRead: 2,
    modeWriteThenWrite: 1,
  },
  longestNop: 8,
  hasStaleVccz: true,
  loadsCorruptVccz: true,
  hasForwardingHazards: false,
  hasWave64Hazards: false,
  hasSgprRewriteHazard: false,
  hasShiftBug: false,
  hasTranscendentalHazard: false,
  has16BitInstructions: false,
  keepsOtherHalf: false,
  hasScalarFloats: false,
  hasPackedSingles: false,
  hasWideMatrixUnit: false,
  wmmaFactorWords: undefined,
  hasSdwa: false,
  hasDpp: false,
  hasWaveDpp: false,
  hasRowPermutes: false,
  hasPermlane64: false,
  ldsPermuteLanes: 0,
  hasRotatingSwizzles: false,
  hasDualIssue: false,
  hasIndexMode: false,
  hasDependencyWaits: false,
  cmpxWritesOnlyExec: false,
  addsAlwaysCarry: true,
  extremesKeepDenormals: true,
  limitsAngles: true,
  hasDivScaleBug: true,
  hasFlatMemory: false,
  hasScratchBaseRegister: false,
  hasSignedScratch: false,
  hasStrictBuffers: true,
  hasStrictLds: true,
  scalarOffsetUnit: 4,
};

export const GFX9: Features = {
  ...GFX6,
  scalarRegisters: 102,
  flatScratchSgprs: 6,
  xnackSgprs: 4,
  descriptorGeneration: 9,
  counterLimits: { ...GFX6.counterLimits, vmcnt: 63 },
  // prettier-ignore
  waitFields: { ...GFX6.waitFields, vmcnt: [[0, 4], [14, 2]] },
  locksStoreData: false,
  waitStates: {
    vectorWriteThenMemory: 5,
    vectorWriteThenLaneSelect: 4,
    vectorWriteThenDivFmas: 4,
    vectorWriteThenDpp: 2,
    execWriteThenDpp: 5,
    m0WriteThenMovrel: 1,
    m0WriteThenInterpolation: 1,
    wideStoreThenOverwrite: 1,
    modeWriteThenRead: 2,
    modeWriteThenWrite: 2,
  },
  longestNop: 16,
  loadsCorruptVccz: false,
  has16BitInstructions: true,
  hasSdwa: true,
  hasDpp: true,
  hasWaveDpp: true,
  ldsPermuteLanes: 64,
  hasRotatingSwizzles: true,
  hasIndexMode: true,
  addsAlwaysCarry: false,
  extremesKeepDenormals: false,
  hasDivScaleBug: false,
  hasFlatMemory: true,
  hasStrictBuffers: false,
  hasStrictLds: false,
  scalarOffsetUnit: 1,
};

export const GFX90A: Features = {
  ...GFX9,
  hasPackedWorkitemIds: true,
  preloadsArguments: true,
  hasAgprs: true,
  waitStates: { ...GFX9.waitStates, dotThenUse: 3 },
  hasShiftBug: true,
  hasPackedSingles: true,
};

export const GFX942: Features = {
  ...GFX90A,
  graphics: undefined,
  waitStates: {
    ...GFX90A.waitStates,
    wideStoreThenOverwrite: 2,
    vectorWriteThenVectorSgpr: 2,
    vectorWriteThenLaneRead: 1,
    execWriteThenLaneAccess: 4,
    transcendentalThenUse: 1,
    partialWriteThenUse: 1,
  },
  hasShiftBug: false,
  hasWideMatrixUnit: true,
};

/** gfx10.3 interlocks everything that compute code can do. */
export const GFX10: Features = {
  ...GFX9,
  scalarRegisters: 106,
  carvesSpecialRegisters: false,
  flatScratchSgprs: 0,
  xnackSgprs: 0,
  hasWave32: true,
  descriptorGeneration: 10,
  graphics: RDNA2_GRAPHICS,
  counters: { ...GFX9.counters, store: 'vscnt' },
  counterLimits: { vmcnt: 63, lgkmcnt: 63, expcnt: 7, vscnt: 63 },
  waitFields: { ...GFX9.waitFields, lgkmcnt: [[8, 6]] },
  ordersFlatAccesses: true,
  waitStates: {},
  hasStaleVccz: false,
  keepsOtherHalf: true,
  hasWaveDpp: false,
  hasRowPermutes: true,
  ldsPermuteLanes: 32,
  hasIndexMode: false,
  hasDependencyWaits: true,
  cmpxWritesOnlyExec: true,
  limitsAngles: false,
  hasScratchBaseRegister: true,
};

export const GFX11: Features = {
  ...GFX10,
  hasPackedWorkitemIds: true,
  descriptorGeneration: 11,
  graphics: RDNA3_GRAPHICS,
  waitFields: { vmcnt: [[10, 6]], expcnt: [[0, 3]], lgkmcnt: [[4, 6]] },
  hasForwardingHazards: true,
  hasWave64Hazards: true,
  hasTranscendentalHazard: true,
  hasSdwa: false,
  hasPermlane64: true,
  hasDualIssue: true,
  wmmaFactorWords: [8, 8],
};

export const GFX12: Features = {
  ...GFX11,
  hasArchitectedWorkgroupIds: true,
  hasIeeeMode: false,
  counters: {
    load: 'loadcnt',
    sample: 'samplecnt',
    store: 'storecnt',
    lds: 'dscnt',
    scalar: 'kmcnt',
    export: 'expcnt',
  },
  counterLimits: { loadcnt: 63, samplecnt: 63, storecnt: 63, dscnt: 63, kmcnt: 31, expcnt: 7, bvhcnt: 7 },
  waitFields: undefined,
  ordersLoadResults: false,
  hasSplitBarriers: true,
  hasWave64Hazards: false,
  hasSgprRewriteHazard: true,
  hasTranscendentalHazard: false,
  hasScalarFloats: true,
  hasSignedScratch: true,
  wmmaFactorWords: [4, 2],
};
