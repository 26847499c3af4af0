// Helpers for tests that run a DXIL compute shader before, during and after its compilation to GCN.

import { runToEnd } from '../../compiler/pass/driver.ts';
import { dxilToGcnPipeline } from '../../compiler/targets/amdgpu/dxil/pipeline.ts';
import { printModule } from '../../compiler/text/printer.ts';
import { planFor, startProgram, type PlanRequest } from '../../engine/plan.ts';
import { completeLaunch } from '../../engine/run/launches.ts';
import type { Element } from '../../exec/launch/elements.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { resultElements } from '../../exec/launch/results.ts';
import { interpret } from '../../exec/simt/interpret.ts';
import { emulate } from '../../exec/wave/emulate.ts';
import { compileToGcn } from '../amdgpu/compile.ts';
import { launchOf } from '../ir/behaviour.ts';
import { parseIr } from '../ir/text.ts';

export const SHADER_TARGETS: readonly string[] = ['gfx900', 'gfx1030', 'gfx1100', 'gfx1201'];

/** The amdgcn IR that a shader becomes. */
export function lowerShader(text: string, request: PlanRequest): string {
  const module = parseIr(text);
  const plan = planFor(module, { ...request, verifyEach: true });
  runToEnd(startProgram(module, plan), dxilToGcnPipeline(plan.options, module), plan.options);
  return printModule(module);
}

type Buffers = Record<string, Element[]>;

/** The buffers that the shader leaves: interpreted as DXIL, interpreted as amdgcn IR, and emulated as assembly. */
export function runShader(
  text: string,
  given: Partial<Launch>,
  request: PlanRequest,
): Record<'dxil' | 'lowered' | 'assembly', Buffers> {
  const module = parseIr(text);
  const plan = planFor(module, { ...request, verifyEach: true });
  const { cpu, waveSize } = plan.options;
  const launch = completeLaunch(parseIr(text), { launch: launchOf(given), waveSize });
  const dxil = resultElements(interpret(module, launch));
  runToEnd(startProgram(module, plan), dxilToGcnPipeline(plan.options, module), plan.options);
  const lowered = resultElements(interpret(module, launch));
  return { dxil, lowered, assembly: resultElements(emulate(compileToGcn(text, request), launch, { cpu })) };
}
