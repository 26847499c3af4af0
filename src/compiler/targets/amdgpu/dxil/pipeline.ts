/** From DXC's output to amdgcn IR, after which the backend treats it like any other. */
import type { Module } from '../../../ir/module.ts';
import { schedule, type Options, type Pass, type ScheduledPass } from '../../../pass/pass.ts';
import { mergeReturn } from '../../../passes/cfg/mergereturn.ts';
import { adce } from '../../../passes/scalar/adce.ts';
import { earlyCse } from '../../../passes/scalar/early-cse.ts';
import { inferAddressSpaces } from '../../../passes/scalar/infer-address-spaces.ts';
import { instCombine } from '../../../passes/scalar/instcombine/instcombine.ts';
import { sroa } from '../../../passes/scalar/sroa/sroa.ts';
import { InputError } from '../../../support/diagnostics.ts';
import { isForDxil } from '../../dxil/backend.ts';
import { hasShaderMetadata, readShader, type Shader } from '../../dxil/shader.ts';
import { finishDxil } from './finish.ts';
import { hasGcnStage } from './lowering.ts';
import { lowerDxilMath } from './math.ts';
import { lowerDxilResources } from './resources/resources.ts';
import { retargetDxil } from './retarget.ts';
import { lowerDxilStage } from './stages/stages.ts';
import { lowerDxilWave } from './wave.ts';

/** Wave operations come last, when it can be told which values are the same in all lanes. */
const LOWERINGS = [lowerDxilMath, lowerDxilStage, lowerDxilResources, lowerDxilWave, finishDxil];

/** Each call was lowered by itself, so descriptors are loaded again and again until these have run. */
const CLEAN_UP = [sroa, earlyCse, instCombine, earlyCse, adce];

export const dxilToGcnPasses: readonly Pass[] = [retargetDxil, ...LOWERINGS];

/** Empty unless the module is DXIL. */
export function dxilToGcnPipeline(options: Options, module: Module): ScheduledPass[] {
  if (!hasShaderMetadata(module)) return [];
  const passes = [
    retargetDxil,
    inferAddressSpaces,
    mergeReturn,
    ...LOWERINGS,
    ...(options.optLevel === 0 ? [] : CLEAN_UP),
  ];
  return passes.map((pass) => schedule(pass));
}

/** The shader, if the module is DXIL of a stage that compiles to GCN. Faults in its metadata are left to the passes. */
export function gcnShaderOf(module: Module): Shader | undefined {
  if (!hasShaderMetadata(module) || !isForDxil(module)) return undefined;
  try {
    const shader = readShader(module);
    return hasGcnStage(shader) ? shader : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
