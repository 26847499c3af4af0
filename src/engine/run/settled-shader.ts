// A resource gets its register late, and only if the optimised code uses it. A launch goes by those registers.

import type { Module } from '../../compiler/ir/module.ts';
import { runPipeline } from '../../compiler/pass/driver.ts';
import { describedShader, shaderForm } from '../../compiler/targets/dxil/description.ts';
import { boundResources } from '../../compiler/targets/dxil/lower/resources/bound-resources.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { planFor, startProgram, type Plan } from '../plan.ts';
import { DXIL_TARGET } from '../targets.ts';

/** Besides registers that are open, a launch that is given may lack the resources that the finished shader lacks. */
export function needsSettling(module: Module, launch: Launch | undefined): boolean {
  if (shaderForm(module) !== 'declared') return false;
  return launch !== undefined || boundResources(module).some(({ register }) => register === undefined);
}

/**
 * Compiles `copy` until DXIL's metadata describes it: by the plan, and where that stops short, as usual from there.
 * Undefined if a pass refuses it first.
 */
export function settledShader(copy: Module, plan: Plan): Shader | undefined {
  const outcome = runUntilDescribed(copy, plan);
  if (outcome === 'ended') runUntilDescribed(copy, planFor(copy, { ...plan.options, target: DXIL_TARGET.name }));
  const shader = shaderForm(copy) === 'dxil' ? describedShader(copy) : undefined;
  return shader?.stage === 'library' ? undefined : shader;
}

function runUntilDescribed(module: Module, plan: Plan): 'described' | 'failed' | 'ended' {
  const options = { ...plan.options, verifyEach: false };
  for (const { failure } of runPipeline(startProgram(module, plan), plan.passes, options)) {
    if (failure) return 'failed';
    if (shaderForm(module) === 'dxil') return 'described';
  }
  return 'ended';
}
