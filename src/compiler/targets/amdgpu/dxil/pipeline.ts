/** From DXIL to amdgcn IR, after which the backend treats it like any other. */
import type { Module } from '../../../ir/module.ts';
import { schedule, type Options, type Pass, type ScheduledPass } from '../../../pass/pass.ts';
import { mergeReturn } from '../../../passes/cfg/mergereturn.ts';
import { adce } from '../../../passes/scalar/adce.ts';
import { earlyCse } from '../../../passes/scalar/early-cse.ts';
import { inferAddressSpaces } from '../../../passes/scalar/infer-address-spaces.ts';
import { instCombine } from '../../../passes/scalar/instcombine/instcombine.ts';
import { sroa } from '../../../passes/scalar/sroa/sroa.ts';
import { isForDxil } from '../../dxil/backend.ts';
import { dxilLowering } from '../../dxil/pipeline.ts';
import { hasShaderMetadata, type Shader } from '../../dxil/shader.ts';
import { finishDxil } from './finish.ts';
import { hasGcnStage } from './lowering.ts';
import { lowerDxilMath } from './math.ts';
import { lowerDxilResources } from './resources/resources.ts';
import { declaredShader, retargetDxil } from './retarget.ts';
import { useScalarLoads } from './scalar-loads.ts';
import { lowerDxilStage } from './stages/stages.ts';
import { lowerDxilWave } from './wave.ts';

/** Wave operations come last, when it can be told which values are the same in all lanes. */
const LOWERINGS = [lowerDxilMath, lowerDxilStage, lowerDxilResources, lowerDxilWave, finishDxil];

/** Each call was lowered by itself, so descriptors are loaded again and again until these have run. */
const OPTIMISATIONS = [sroa, useScalarLoads, earlyCse, instCombine, earlyCse, adce];

export const dxilToGcnPasses: readonly Pass[] = [retargetDxil, ...LOWERINGS, useScalarLoads];

/** DXC's output, or modern IR that is written for DXIL. */
export function goesThroughDxil(module: Module): boolean {
  return hasShaderMetadata(module) || isForDxil(module);
}

/** Empty for any other module. */
export function dxilToGcnPipeline(options: Options, module: Module): ScheduledPass[] {
  if (!goesThroughDxil(module)) return [];
  const passes = [retargetDxil, inferAddressSpaces, mergeReturn, ...LOWERINGS];
  if (options.optLevel !== 0) passes.push(...OPTIMISATIONS);
  return [...(hasShaderMetadata(module) ? [] : dxilLowering(options)), ...passes.map((pass) => schedule(pass))];
}

/** The shader, if the module is DXC's final output for a stage that compiles to GCN. */
export function gcnShaderOf(module: Module): Shader | undefined {
  const shader = module.dialect === 'dxc' && isForDxil(module) ? declaredShader(module) : undefined;
  return shader && hasGcnStage(shader) ? shader : undefined;
}
