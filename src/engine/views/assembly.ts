import type { Module } from '../../compiler/ir/module.ts';
import { snapshotName } from '../../compiler/pass/snapshot.ts';
import { summarize } from '../../compiler/targets/amdgpu/asm/summary.ts';
import type { MachineFunction } from '../../compiler/targets/amdgpu/mir/function.ts';
import { MachineModule } from '../../compiler/targets/amdgpu/mir/module.ts';
import { pressureOf } from '../../compiler/targets/amdgpu/regalloc/pressure.ts';
import {
  isUnavailable,
  type Answer,
  type Assembly,
  type AssemblyLine,
  type Holder,
  type RegisterSummary,
} from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { DXIL_TARGET } from '../targets.ts';
import { holdersAt } from '../values/holders.ts';
import { dxilOutput } from './dxil-output.ts';
import { viewListing } from './listing.ts';
import { vectorRegisters } from '../../compiler/targets/amdgpu/isa/occupancy.ts';

/** The backend's output for one function, or the whole file. */
export function assemblyOf(steps: Steps, functionName: string | null): Answer<Assembly> {
  const dxil = finishedDxil(steps);
  if (dxil) return dxilOutput(dxil);
  const module = finishedModule(steps);
  if (isUnavailable(module)) return module;
  const functions = module.machineFunctions.filter(
    ({ source }) => functionName === null || snapshotName(source) === functionName,
  );
  const listing = functionName === null ? module.wholeListing : module.assemblyParts.get(functions[0])?.listing();
  if (!listing) return { unavailable: `@${functionName} has no code of its own: it was inlined or removed.` };

  const notes = new Map<number | undefined, Pick<AssemblyLine, 'pressure' | 'meaning'>>();
  for (const fn of functions) {
    for (const [{ id, opcode }, { sgpr, vgpr, agpr }] of pressureOf(fn)) {
      notes.set(id, { pressure: { sgprs: sgpr, vgprs: vgpr + agpr }, meaning: opcode.description });
    }
  }
  const lines = viewListing({ kind: 'assembly', listing }).lines.map((line) => ({ ...line, ...notes.get(line.id) }));
  return { lines, summaries: functions.map(viewSummary) };
}

export function liveValuesOf(steps: Steps, id: number): Answer<{ holders: Holder[] }> {
  const module = finishedModule(steps);
  if (isUnavailable(module)) return module;
  for (const fn of module.machineFunctions) {
    const instr = fn.instructions().find((candidate) => candidate.id === id);
    if (instr) return { holders: holdersAt(steps, fn, instr) };
  }
  return { unavailable: 'This is not an instruction of the assembly.' };
}

export function finishedDxil({ compilation }: Steps): Module | undefined {
  return compilation?.plan.target === DXIL_TARGET ? compilation.output?.module : undefined;
}

export function finishedModule({ compilation, summaries }: Steps): Answer<MachineModule> {
  if (!compilation) return { unavailable: 'Another compiler made this code.' };
  const { name, failure } = summaries[summaries.length - 1];
  if (failure) return { unavailable: `There is no assembly, because ${name} failed: ${failure.message}.` };
  if (compilation.plan.target.name === 'none')
    return { unavailable: 'No backend ran. Choose a target to see assembly.' };
  const machine = compilation.output?.machine;
  const isFinished = machine instanceof MachineModule && machine.assembly !== undefined;
  return isFinished ? machine : { unavailable: 'The backend has not finished.' };
}

function viewSummary(fn: MachineFunction): RegisterSummary {
  const { sgprs, scratchBytes, ldsBytes, codeBytes, occupancy, nextStep, whyGuessed } = summarize(fn);
  const limiter = occupancy?.limitedBy === 'hardware' ? null : (occupancy?.limitedBy ?? null);
  return {
    function: snapshotName(fn.source),
    processor: { cpu: fn.subtarget.cpu, waveSize: fn.subtarget.waveSize },
    sgprs,
    vgprs: vectorRegisters(fn.usage),
    scratchBytes,
    ldsBytes,
    codeBytes,
    occupancy: occupancy && { waves: occupancy.waves, maximum: occupancy.maxWaves, limiter },
    nextOccupancy: nextStep,
    whyGuessed,
  };
}
