import { reachableFrom } from '../../../graph/orders.ts';
import { findAttribute } from '../../../ir/attributes.ts';
import { globalsUsedBy } from '../../../ir/global-references.ts';
import type { Global } from '../../../ir/globals.ts';
import {
  mostVectorRegisters,
  nextOccupancy,
  occupancyOf,
  vectorRegisters,
  vgprsForWaves,
  wavesForWorkgroup,
  type Occupancy,
  type OccupancyStep,
} from '../isa/occupancy.ts';
import type { MachineFunction } from '../mir/function.ts';
import { codeSizeOf } from './code-size.ts';

/** What a finished function costs, its callees included. */
export interface Summary {
  /** With VCC and the other special registers that come out of the same file. */
  readonly sgprs: number;
  readonly vgprs: number;
  readonly agprs: number;
  readonly spilledSgprs: number;
  readonly spilledVgprs: number;
  readonly scratchBytes: number;
  readonly ldsBytes: number;
  readonly codeBytes: number;
  /** A callable function has none of its own. */
  readonly occupancy: Occupancy | undefined;
  readonly nextStep: OccupancyStep | undefined;
  /** Set when the figures for registers and occupancy are guesses. */
  readonly whyGuessed: string | undefined;
}

export function summarize(fn: MachineFunction): Summary {
  const { subtarget, usage } = fn;
  const { vgprs, agprs, spilledSgprs, spilledVgprs, scratchBytes } = usage;
  const sgprs = usage.sgprs + specialSgprs(fn);
  const ldsBytes = fn.lds.size;
  const codeBytes = codeSizeOf(fn);
  const demand = {
    sgprs,
    vgprs: vectorRegisters(usage),
    ldsBytes,
    workgroupSize: fn.maxWorkgroupSize,
    isSizeFixed: fn.requiredWorkgroupSize !== undefined,
    mostWaves: mostWavesOf(fn),
  };
  const occupancy = fn.kind === 'function' ? undefined : occupancyOf(demand, subtarget);
  const nextStep = occupancy && nextOccupancy(demand, subtarget);
  return {
    sgprs,
    vgprs,
    agprs,
    spilledSgprs,
    spilledVgprs,
    scratchBytes,
    ldsBytes,
    codeBytes,
    occupancy,
    nextStep,
    whyGuessed: missingBodies(fn),
  };
}

/** Names the functions that it may call and whose needs cannot be known, if there are any. */
function missingBodies({ source, usage }: MachineFunction): string | undefined {
  if (!usage.hasDynamicStack) return undefined;
  const [first, ...others] = [...reachableFrom<Global>([source], (global) => [...globalsUsedBy(global)])].filter(
    (global) => global.kind === 'function' && global.isDeclaration && !global.name.startsWith('llvm.'),
  );
  if (!first) return undefined;
  return others.length === 0 ? `@${first.name} has no body` : `@${first.name} and ${others.length} more have no body`;
}

/** The hardware has no field for a most number of waves, so a kernel claims enough VGPRs to keep further ones out. */
export function reservedVgprs(fn: MachineFunction): number {
  const most = mostWavesOf(fn);
  return Math.max(vectorRegisters(fn.usage), most === undefined ? 0 : vgprsForWaves(most + 1, fn.subtarget) + 1);
}

/** Undefined unless a kernel asks for fewer than would fit, and all of its range leaves room for a whole workgroup. */
function mostWavesOf({ kind, source, subtarget, maxWorkgroupSize }: MachineFunction): number | undefined {
  const range = findAttribute(source.attributes.function, 'amdgpu-waves-per-eu')?.value;
  const [least, asked] = range?.split(',').map(Number) ?? [];
  const isPossible =
    least >= wavesForWorkgroup(maxWorkgroupSize, subtarget) && least <= asked && asked < subtarget.maxWavesPerSimd;
  if (kind !== 'kernel' || subtarget.platform !== 'hsa' || !isPossible) return undefined;
  let most = asked;
  while (vgprsForWaves(most + 1, subtarget) === mostVectorRegisters(subtarget)) most++;
  return most;
}

/** The summary as comments, under llc's names where it has them. */
export function describeSummary(fn: MachineFunction, summary: Summary): string[] {
  const { occupancy, spilledSgprs, spilledVgprs, whyGuessed } = summary;
  const guess = whyGuessed === undefined ? '' : ` (a guess: ${whyGuessed.replace(/\s/g, ' ')})`;
  const lines = [
    `; ${fn.kind === 'function' ? 'Function' : 'Kernel'} info:`,
    `; codeLenInByte = ${summary.codeBytes}`,
    `; TotalNumSgprs: ${summary.sgprs}${guess}`,
    `; NumVgprs: ${summary.vgprs}${guess}`,
    ...(fn.subtarget.hasAgprs
      ? [`; NumAgprs: ${summary.agprs}${guess}`, `; TotalNumVgprs: ${vectorRegisters(summary)}${guess}`]
      : []),
    `; ScratchSize: ${summary.scratchBytes}${fn.usage.hasDynamicStack ? ' (a guess: a callee is recursive or unknown)' : ''}`,
  ];
  if (spilledSgprs + spilledVgprs > 0) lines.push(`; Spilled: ${spilledSgprs} SGPRs, ${spilledVgprs} VGPRs`);
  if (occupancy) {
    const limit = occupancy.limitedBy === 'hardware' ? '' : `, limited by ${occupancy.limitedBy}`;
    lines.push(
      `; LDSByteSize: ${summary.ldsBytes} bytes/workgroup`,
      `; Occupancy: ${occupancy.waves} of ${occupancy.maxWaves} waves per SIMD${limit}${guess}`,
    );
  }
  return lines;
}

/** On gfx9 they are stacked above the numbered SGPRs: VCC, then the XNACK mask, then FLAT_SCRATCH. */
function specialSgprs({ subtarget, usage, inputRoles }: MachineFunction): number {
  if (subtarget.hasFlatScratchRegister && (subtarget.hasArchitectedScratch || inputRoles.includes('flatScratchInit')))
    return 6;
  if (subtarget.mayReplay) return 4;
  return usage.usesVcc ? 2 : 0;
}
