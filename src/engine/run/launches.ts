/** Settles a launch once, so that every step is run on the same one. */
import type { Module } from '../../compiler/ir/module.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { isDescribed, shaderForm } from '../../compiler/targets/dxil/description.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import type { Launch } from '../../exec/launch/launch.ts';
import { checkGridSize, parseLaunch } from '../../exec/launch/parse-launch.ts';
import type { PictureSize } from '../../exec/simt/dxil/seeded/plan.ts';
import { shaderOf } from '../../exec/simt/dxil/shader-launch.ts';
import { defaultWaveSize, defaultWorkgroupSize, findEntry } from '../../exec/simt/entry.ts';
import { dynamicLdsBytes } from '../../exec/simt/launch-limits.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import { isUnavailable, type BisectRequest, type WaveSize } from '../../protocol/index.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { asClause } from '../refusals.ts';
import type { Steps } from '../steps.ts';
import { needsSettling, settledShader } from './settled-shader.ts';

/** A run cannot be interrupted, so the page starts with a budget that ends an endless loop within seconds. */
export const PAGE_STEP_BUDGET = 250_000;

export interface LaunchRequest {
  /** Without one, it is seeded from the signature. */
  readonly launch?: Launch;
  /** The function to run, unless the launch names one. */
  readonly kernel?: string;
  /** The target's wave size, unless the launch names one. */
  readonly waveSize?: WaveSize;
  /** The finished shader, if the module has yet to choose registers. */
  readonly settled?: Shader;
  /** Of the picture that made-up inputs are for. */
  readonly size?: PictureSize;
}

export function completeLaunch(module: Module, request: LaunchRequest): Launch {
  const { launch, kernel, waveSize, settled } = request;
  const fn = findEntry(module, launch?.kernel ?? kernel);
  const size = launch?.waveSize ?? waveSize ?? defaultWaveSize(fn);
  const shader = settled ?? shaderOf(fn);
  if (!launch) return seededLaunch(fn, size, undefined, shader, request.size);
  const workgroupSize = launch.workgroupSize ?? defaultWorkgroupSize(fn);
  checkGridSize({ ...launch, workgroupSize });
  return {
    ...launch,
    kernel: fn.name || undefined,
    workgroupSize,
    waveSize: size,
    dynamicLdsBytes: dynamicLdsBytes(fn, launch),
    shader,
  };
}

/** The earliest IR that has the function, or any IR if none is named. */
export function firstModule(steps: Steps, functionName: string | undefined): Module {
  let problem = 'there is no IR to run';
  for (const { index, changes } of steps.summaries) {
    if (index > 0 && !changes.some((change) => functionName === undefined || change.function === functionName))
      continue;
    const module = steps.module(index);
    if (isUnavailable(module)) problem = asClause(module.unavailable);
    else if (module.definitions().some(({ name }) => functionName === undefined || name === functionName))
      return module;
  }
  // The entry's own error lists the functions that there are.
  if (functionName !== undefined && !steps.functionNames().includes(functionName)) return firstModule(steps, undefined);
  throw new InputError(problem);
}

export function launchForSteps(steps: Steps, request: Omit<LaunchRequest, 'waveSize'>): Launch {
  const waveSize = steps instanceof CompiledSteps ? steps.plan.options.waveSize : undefined;
  const first = firstModule(steps, request.launch?.kernel ?? request.kernel);
  if (steps instanceof CompiledSteps && needsSettling(first, request.launch)) {
    return completeLaunch(first, { ...request, waveSize, settled: settledShader(steps.readModule(), steps.plan) });
  }
  const module = shaderForm(first) === 'fragment' ? describedModule(steps, request) : first;
  return completeLaunch(module, { ...request, waveSize });
}

/** A dump may show bare functions at first. Group sizes and bindings are then in the metadata of its last step. */
function describedModule(steps: Steps, request: LaunchRequest): Module {
  const last = steps.summaries.findLast(({ kind, failure }) => kind === 'ir' && !failure);
  const module = last && steps.module(last.index);
  const isUsable = module && !isUnavailable(module) && isDescribed(shaderForm(module));
  return isUsable ? module : firstModule(steps, request.launch?.kernel ?? request.kernel);
}

/** The launch to show and the one to run. What is shown names a wave size only if the user's did, so it fits any target. */
export function launchForPage(steps: Steps, request: BisectRequest): { shown: Launch; budgeted: Launch } {
  const launch = request.launch === null ? undefined : parseLaunch(request.launch);
  const whole = launchForSteps(steps, { launch, kernel: request.function ?? undefined });
  return {
    shown: { ...whole, waveSize: launch?.waveSize },
    budgeted: { ...whole, stepBudget: request.budget ?? whole.stepBudget ?? PAGE_STEP_BUDGET },
  };
}
