// The registers, memory and occupancy of another compiler's function.

import { nextOccupancy, occupancyOf, vectorRegisters } from '../../compiler/targets/amdgpu/isa/occupancy.ts';
import { findProcessor } from '../../compiler/targets/amdgpu/isa/processors.ts';
import { createSubtarget, type Subtarget, type WaveSize } from '../../compiler/targets/amdgpu/isa/subtarget.ts';
import type { RegisterSummary } from '../../protocol/index.ts';
import type { CodeFunction } from './code.ts';
import { namesIn, setOf } from './liveness.ts';

/** What the text says of a function. The rest is counted, or left out. */
export interface Stated {
  readonly isEntry: boolean;
  /** With AGPRs. */
  readonly vgprs?: number;
  /** With the special registers that come out of the same file. */
  readonly sgprs?: number;
  readonly scratchBytes?: number;
  readonly ldsBytes?: number;
  readonly codeBytes?: number;
  readonly workgroupSize?: number;
  readonly isSizeFixed?: boolean;
  readonly mostWaves?: number;
}

const USUAL_WORKGROUP_SIZE = 1024;

/** Undefined for a processor that we lack. The wave size counts only where the processor has a choice. */
export function subtargetNamed(cpu: string | undefined, waveSize?: WaveSize, triple?: string): Subtarget | undefined {
  const processor = findProcessor(cpu ?? '');
  return processor && createSubtarget({ cpu, triple, waveSize: processor.waveSizes.find((size) => size === waveSize) });
}

/** The SGPRs that a processor stacks above the numbered ones. */
export function specialSgprs(subtarget: Subtarget | undefined, usesVcc: boolean, usesFlatScratch: boolean): number {
  if (subtarget?.hasFlatScratchRegister && (usesFlatScratch || subtarget.hasArchitectedScratch)) return 6;
  return subtarget?.mayReplay ? 4 : usesVcc ? 2 : 0;
}

export function summaryOf(
  name: string,
  effects: CodeFunction['effects'],
  stated: Stated,
  subtarget: Subtarget | undefined,
): RegisterSummary {
  const named = new Set(effects.flatMap((each) => (each?.mnemonic ? [...each.reads, ...each.writes] : [])));
  const words = namesIn(setOf([...named]));
  const count = (bank: RegExp): number => Number(words.findLast((word) => bank.test(word))?.slice(1) ?? -1) + 1;
  const uses = (prefix: string): boolean => [...named].some((register) => register.startsWith(prefix));
  const vgprs = Math.max(stated.vgprs ?? 0, vectorRegisters({ vgprs: count(/^v\d/), agprs: count(/^a/) }));
  const sgprs = stated.sgprs ?? count(/^s/) + specialSgprs(subtarget, uses('vcc'), uses('flat_scratch'));
  const { scratchBytes, ldsBytes, codeBytes, workgroupSize = USUAL_WORKGROUP_SIZE, isSizeFixed } = stated;
  const processor = subtarget && { cpu: subtarget.cpu, waveSize: subtarget.waveSize };
  const summary = { function: name, processor, sgprs, vgprs, scratchBytes, ldsBytes, codeBytes };
  if (!subtarget || !stated.isEntry) return summary;

  const demand = { sgprs, vgprs, ldsBytes: ldsBytes ?? 0, workgroupSize, isSizeFixed, mostWaves: stated.mostWaves };
  const { waves, maxWaves, limitedBy } = occupancyOf(demand, subtarget);
  const calls = effects.some((each) => /^(?:s_swappc|s_call|si_call)/.test(each?.mnemonic ?? ''));
  const unseen = [
    ...(calls && stated.vgprs === undefined ? ['the functions that it calls are not counted'] : []),
    ...(ldsBytes === undefined && effects.some((each) => each?.mnemonic?.startsWith('ds_'))
      ? ['the text does not say how much LDS it has']
      : []),
  ];
  return {
    ...summary,
    occupancy: { waves, maximum: maxWaves, limiter: limitedBy === 'hardware' ? null : limitedBy },
    nextOccupancy: nextOccupancy(demand, subtarget),
    whyGuessed: unseen.join(' and ') || undefined,
  };
}
