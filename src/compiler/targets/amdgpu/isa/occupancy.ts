/** How many waves fit on one SIMD at once. More waves hide more memory latency. */
import { alignTo } from '../../../ir/data-layout.ts';
import type { RegisterFile } from './features.ts';
import { VGPR_COUNT } from './registers.ts';
import type { Subtarget } from './subtarget.ts';

const LDS_BYTES_PER_COMPUTE_UNIT = 65536;
const BARRIERS_PER_COMPUTE_UNIT = 16;

export interface Demand {
  /** With VCC. */
  readonly sgprs: number;
  /** With any AGPRs, as `vectorRegisters` counts them. */
  readonly vgprs: number;
  readonly ldsBytes: number;
  readonly workgroupSize: number;
  /** Otherwise `workgroupSize` is only the largest that a launch may choose. */
  readonly isSizeFixed?: boolean;
  /** The upper bound of `"amdgpu-waves-per-eu"`. */
  readonly mostWaves?: number;
}

export interface Occupancy {
  readonly waves: number;
  readonly maxWaves: number;
  /** `hardware` when nothing that the code does costs a wave. */
  readonly limitedBy: 'hardware' | 'VGPRs' | 'SGPRs' | 'LDS' | 'workgroup size' | 'amdgpu-waves-per-eu';
}

export interface OccupancyStep {
  readonly fewerRegisters: number;
  readonly waves: number;
}

export function occupancyOf(demand: Demand, subtarget: Subtarget): Occupancy {
  const maxWaves = subtarget.maxWavesPerSimd;
  const bounds: [Occupancy['limitedBy'], number][] = [
    ['hardware', maxWaves],
    ['amdgpu-waves-per-eu', demand.mostWaves ?? Infinity],
    ['VGPRs', wavesThatFit(demand.vgprs, vgprFileOf(subtarget))],
    ['SGPRs', subtarget.sgprFile ? wavesThatFit(demand.sgprs, subtarget.sgprFile) : Infinity],
    ['LDS', wavesInWorkgroups(workgroupsThatFitInLds(demand, subtarget), demand, subtarget)],
    ['workgroup size', wavesInWorkgroups(workgroupsThatCanBeResident(demand, subtarget), demand, subtarget)],
  ];
  const [limitedBy, waves] = bounds.reduce((tightest, bound) => (bound[1] < tightest[1] ? bound : tightest));
  return { waves, maxWaves, limitedBy };
}

/** The fewest registers to give up, of the bank that limits occupancy, for more waves to fit. */
export function nextOccupancy(demand: Demand, subtarget: Subtarget): OccupancyStep | undefined {
  const current = occupancyOf(demand, subtarget);
  if (current.limitedBy !== 'VGPRs' && current.limitedBy !== 'SGPRs') return undefined;
  const bank = current.limitedBy === 'VGPRs' ? 'vgprs' : 'sgprs';
  for (let fewerRegisters = 1; fewerRegisters < demand[bank]; fewerRegisters++) {
    const { waves } = occupancyOf({ ...demand, [bank]: demand[bank] - fewerRegisters }, subtarget);
    if (waves > current.waves) return { fewerRegisters, waves };
  }
  return undefined;
}

/** The most VGPRs that still let every wave of one workgroup be resident, without which it cannot start. */
export function vgprBudget(workgroupSize: number, subtarget: Subtarget): number {
  return vgprsForWaves(wavesForWorkgroup(workgroupSize, subtarget), subtarget);
}

/** How many waves one workgroup puts on each SIMD. */
export function wavesForWorkgroup(workgroupSize: number, subtarget: Subtarget): number {
  return Math.ceil(workgroupSize / subtarget.waveSize / simdsFor(subtarget));
}

/** The most VGPRs that let as many waves run as `vgprs` do. */
export function vgprsAtSameOccupancy(vgprs: number, subtarget: Subtarget): number {
  const waves = Math.min(subtarget.maxWavesPerSimd, wavesThatFit(vgprs, vgprFileOf(subtarget)));
  return vgprsForWaves(Math.max(1, waves), subtarget);
}

export function vgprsForWaves(wavesPerSimd: number, subtarget: Subtarget): number {
  const { size, granule } = vgprFileOf(subtarget);
  return Math.min(mostVectorRegisters(subtarget), Math.floor(size / wavesPerSimd / granule) * granule);
}

export function mostVectorRegisters({ hasAgprs }: Subtarget): number {
  return hasAgprs ? 2 * VGPR_COUNT : VGPR_COUNT;
}

/** A wave's AGPRs follow its VGPRs, at a multiple of this. */
export const AGPR_START_ALIGNMENT = 4;

/** What a wave takes of the vector register file. */
export function vectorRegisters({ vgprs, agprs }: { readonly vgprs: number; readonly agprs: number }): number {
  return agprs > 0 ? alignTo(Math.max(1, vgprs), AGPR_START_ALIGNMENT) + agprs : vgprs;
}

function vgprFileOf({ vgprFile, waveSize }: Subtarget): RegisterFile {
  return waveSize === 64 ? vgprFile : { size: 2 * vgprFile.size, granule: 2 * vgprFile.granule };
}

function wavesThatFit(registers: number, { size, granule }: RegisterFile): number {
  return Math.floor(size / alignTo(Math.max(1, registers), granule));
}

/** How many compute units, and how many SIMDs, the waves of one workgroup are spread over. */
function computeUnitsFor({ spansComputeUnits }: Subtarget): number {
  return spansComputeUnits ? 2 : 1;
}

function simdsFor(subtarget: Subtarget): number {
  return subtarget.hasWorkgroupProcessors ? 2 * computeUnitsFor(subtarget) : 4;
}

function workgroupsThatFitInLds({ ldsBytes }: Demand, subtarget: Subtarget): number {
  const available = Math.max(LDS_BYTES_PER_COMPUTE_UNIT, subtarget.ldsBytes) * computeUnitsFor(subtarget);
  return Math.floor(available / alignTo(ldsBytes, subtarget.ldsGranule));
}

/** Only whole workgroups are resident, and each that has several waves takes one of the unit's barriers. */
function workgroupsThatCanBeResident({ workgroupSize, isSizeFixed }: Demand, subtarget: Subtarget): number {
  const waves = Math.ceil(workgroupSize / subtarget.waveSize);
  if (!isSizeFixed || waves === 1) return Infinity;
  const barriers = BARRIERS_PER_COMPUTE_UNIT * computeUnitsFor(subtarget);
  return Math.min(barriers, Math.floor((subtarget.maxWavesPerSimd * simdsFor(subtarget)) / waves));
}

function wavesInWorkgroups(workgroups: number, { workgroupSize }: Demand, subtarget: Subtarget): number {
  return Math.max(1, Math.ceil((workgroups * Math.ceil(workgroupSize / subtarget.waveSize)) / simdsFor(subtarget)));
}
