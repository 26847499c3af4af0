// Helpers for tests that compile HLSL and run it at each stage.

import type { Module } from '../../compiler/ir/module.ts';
import { runToEnd } from '../../compiler/pass/driver.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import type { Reading } from '../../engine/frontends/frontend.ts';
import { hlslFrontend } from '../../engine/frontends/hlsl.ts';
import { planFor, startProgram, type PlanRequest } from '../../engine/plan.ts';
import { runProgram } from '../../engine/run/executable.ts';
import { completeLaunch } from '../../engine/run/launches.ts';
import type { Element } from '../../exec/launch/elements.ts';
import { checkedLaunch } from '../../exec/launch/parse-launch.ts';
import { resultElements } from '../../exec/launch/results.ts';

export type Buffers = Record<string, Element[]>;

/** Throws the first error. */
export function lowerHlsl(text: string, flags: readonly string[] = []): Reading & { module: Module } {
  const reading = hlslFrontend.read({ text, flags });
  const error = reading.diagnostics.find(({ severity }) => severity === 'error');
  if (!reading.module) throw new InputError(`${error?.span?.line}: ${error?.message}`, error?.span);
  return { ...reading, module: reading.module };
}

/** The module after a plan's passes. */
export function compileHlsl(text: string, request: PlanRequest = { target: 'dxil' }): Module {
  const { module } = lowerHlsl(text);
  const plan = planFor(module, { ...request, verifyEach: true });
  runToEnd(startProgram(module, plan), plan.passes, plan.options);
  return module;
}

/** `launch` is as in a launch file. */
export function runModule(module: Module, launch: object, request: PlanRequest): Buffers {
  const plan = planFor(module, { ...request, verifyEach: true });
  const complete = completeLaunch(module, { launch: checkedLaunch(launch), waveSize: plan.options.waveSize });
  const program = startProgram(module, plan);
  runToEnd(program, plan.passes, plan.options);
  return resultElements(runProgram(program, plan, complete));
}

/** The stages at which a shader must give one result. */
export const STAGES: Readonly<Record<string, PlanRequest>> = {
  'front end': { target: 'none' },
  'unoptimised DXIL': { target: 'dxil', optLevel: 0 },
  DXIL: { target: 'dxil' },
  gfx1100: { target: 'gfx1100' },
};
