/** From DXIL to amdgcn IR, after which the backend treats it like any other. */
import type { Module } from '../../../ir/module.ts';
import { schedule, type Options, type Pass, type ScheduledPass } from '../../../pass/pass.ts';
import { mergeReturn } from '../../../passes/cfg/mergereturn.ts';
import { simplifyCfg } from '../../../passes/cfg/simplifycfg.ts';
import { licm } from '../../../passes/loop/licm/licm.ts';
import { loopUnroll } from '../../../passes/loop/unroll/loop-unroll.ts';
import { adce } from '../../../passes/scalar/adce.ts';
import { earlyCse } from '../../../passes/scalar/early-cse.ts';
import { inferAddressSpaces } from '../../../passes/scalar/infer-address-spaces.ts';
import { instCombine } from '../../../passes/scalar/instcombine/instcombine.ts';
import { sccp } from '../../../passes/scalar/sccp.ts';
import { sroa } from '../../../passes/scalar/sroa/sroa.ts';
import { isDescribed, shaderForm } from '../../dxil/description.ts';
import { dxilLowering } from '../../dxil/pipeline.ts';
import { flattenSwitches } from '../prepare/flatten-switches.ts';
import { finishDxil } from './finish.ts';
import { lowerDxilMath } from './math.ts';
import { lowerDxilResources } from './resources/resources.ts';
import { retargetDxil } from './retarget.ts';
import { useScalarLoads } from './scalar-loads.ts';
import { lowerDxilStage } from './stages/stages.ts';
import { lowerDxilWave } from './wave.ts';

/** Wave operations come last, when it can be told which values are the same in all lanes. */
const LOWERINGS = [lowerDxilMath, lowerDxilStage, lowerDxilResources, lowerDxilWave, finishDxil];

/** Each call was lowered by itself, so descriptors are loaded again and again until these have run. */
const CLEANUPS = [sroa, useScalarLoads, earlyCse, instCombine, earlyCse, adce];

/** DXIL leaves unrolling and flattening to the driver, and has no descriptors to load before a loop. */
const OPTIMISATIONS = [loopUnroll, sccp, simplifyCfg, ...CLEANUPS, licm, flattenSwitches];

export const dxilToGcnPasses: readonly Pass[] = [retargetDxil, ...LOWERINGS, useScalarLoads];

/** Empty unless the module holds a shader for Direct3D. */
export function dxilToGcnPipeline(options: Options, module: Module): ScheduledPass[] {
  const form = shaderForm(module);
  if (!isDescribed(form)) return [];
  const passes = [retargetDxil, inferAddressSpaces, mergeReturn, ...LOWERINGS];
  if (options.optLevel !== 0) passes.push(...OPTIMISATIONS);
  return [...(form === 'declared' ? dxilLowering(options) : []), ...passes.map((pass) => schedule(pass))];
}
