/** Settles a launch once, so that every step is run on the same one. */
import type { Module } from '../../compiler/ir/module.ts';
import { defined } from '../../compiler/support/assert.ts';
import { InputError } from '../../compiler/support/diagnostics.ts';
import { isDescribed, shaderForm } from '../../compiler/targets/dxil/description.ts';
import type { Shader } from '../../compiler/targets/dxil/shader.ts';
import { volume, type Dimensions, type Launch } from '../../exec/launch/launch.ts';
import { checkGridSize, parseLaunch } from '../../exec/launch/parse-launch.ts';
import { shaderOf } from '../../exec/simt/dxil/shader-launch.ts';
import { defaultWaveSize, defaultWorkgroupSize, findEntry } from '../../exec/simt/entry.ts';
import { dynamicLdsBytes } from '../../exec/simt/launch-limits.ts';
import { seededLaunch } from '../../exec/simt/seeded-launch.ts';
import {
  isUnavailable,
  type BisectRequest,
  type PictureSize,
  type StraySetting,
  type WaveSize,
} from '../../protocol/index.ts';
import { Recent } from '../recent.ts';
import { asClause } from '../refusals.ts';
import type { Steps } from '../steps.ts';
import { applyNamedSettings, namesOf, withResources, type ShaderNames } from './named-settings.ts';
import { needsSettling, settledShader } from './settled-shader.ts';

/** The page starts with a budget that ends an endless loop within seconds. */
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

function refuseStray({ problem }: StraySetting): never {
  throw new InputError(problem);
}

export function completeLaunch(module: Module, request: LaunchRequest): Launch {
  return new LaunchMaker(module, request).complete(request.launch, refuseStray);
}

/** What completes launches for one function. It is done with the module once it has been made. */
class LaunchMaker {
  readonly names: ShaderNames;
  private readonly madeUp: Launch | undefined;
  private readonly usual: Pick<Launch, 'kernel' | 'waveSize' | 'shader' | 'dynamicLdsBytes'> & {
    workgroupSize: Dimensions;
  };

  /** It serves every launch that differs from the request's only in what it sets by name. */
  constructor(module: Module, { launch, kernel, waveSize: target, settled, size }: LaunchRequest) {
    const fn = findEntry(module, launch?.kernel ?? kernel);
    const waveSize = launch?.waveSize ?? target ?? defaultWaveSize(fn);
    const shader = settled ?? shaderOf(fn);
    this.names = namesOf(shader, module);
    this.madeUp =
      !launch || launch.madeUp ? seededLaunch(fn, waveSize, undefined, shader, launch?.draw?.size ?? size) : undefined;
    this.usual = {
      kernel: fn.name || undefined,
      workgroupSize: this.madeUp?.workgroupSize ?? defaultWorkgroupSize(fn),
      waveSize,
      dynamicLdsBytes: launch && dynamicLdsBytes(fn, this.filled(launch)),
      shader,
    };
  }

  complete(given: Launch | undefined, onStray: (stray: StraySetting) => void): Launch {
    if (!given) return defined(this.madeUp, 'a made-up launch');
    const launch = this.filled(given);
    const whole = { ...launch, ...this.usual, workgroupSize: launch.workgroupSize ?? this.usual.workgroupSize };
    checkGridSize(whole);
    return applyNamedSettings(whole, this.names, onStray);
  }

  private filled(launch: Launch): Launch {
    const { madeUp: _, ...given } = launch;
    const { madeUp } = this;
    if (!madeUp) return given;
    const hasGrid = volume(given.workgroups) > 1 || given.workgroupSize !== undefined;
    if (hasGrid && madeUp.draw)
      throw new InputError('made-up pixels are a draw, so the launch must leave "workgroups" and "workgroupSize" out');
    return {
      ...madeUp,
      ...given,
      workgroups: hasGrid ? given.workgroups : madeUp.workgroups,
      args: [...given.args, ...madeUp.args.slice(given.args.length)],
      resources: withResources(madeUp.resources, given.resources),
      inputs: { ...madeUp.inputs, ...given.inputs },
    };
  }
}

/** The earliest IR that has the function, or any IR if none is named. */
export function firstModule(steps: Steps, functionName: string | undefined): Module {
  let problem = 'there is no IR to run';
  for (const { index, changes } of steps.summaries) {
    if (index > 0 && !changes.some((name) => functionName === undefined || name === functionName)) continue;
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
  return makerFor(steps, request).complete(request.launch, refuseStray);
}

type Completer = Pick<LaunchMaker, 'names' | 'complete'>;

/** Making up inputs takes trial runs, and settling registers takes a compile. A slider changes neither. */
const makers = new WeakMap<Steps, Recent<Completer>>();
const KEPT_MAKERS = 4;

function makerFor(steps: Steps, request: Omit<LaunchRequest, 'waveSize'>): Completer {
  const { launch, kernel, size } = request;
  const recent = makers.get(steps) ?? new Recent<Completer>(KEPT_MAKERS);
  makers.set(steps, recent);
  return recent.get([launch && { ...launch, constants: null, textures: null }, kernel, size], () => {
    const { compilation, signatures } = steps;
    if (signatures) {
      const whole = signatures.launch(request);
      const names = { constants: [], textures: [], unused: new Set<string>() };
      const complete: Completer['complete'] = (given, onStray) =>
        applyNamedSettings({ ...whole, constants: given?.constants, textures: given?.textures }, names, onStray);
      return { names, complete };
    }
    const waveSize = compilation?.plan.options.waveSize;
    const first = firstModule(steps, launch?.kernel ?? kernel);
    if (compilation && needsSettling(first, launch)) {
      return new LaunchMaker(first, {
        ...request,
        waveSize,
        settled: settledShader(compilation.readModule(), compilation.plan),
      });
    }
    const module = shaderForm(first) === 'fragment' ? describedModule(steps, request) : first;
    return new LaunchMaker(module, { ...request, waveSize });
  });
}

/** A dump may show bare functions at first. Group sizes and bindings are then in the metadata of its last step. */
export function describedModule(steps: Steps, request: LaunchRequest): Module {
  const last = steps.summaries.findLast(({ kind, failure }) => kind === 'ir' && !failure);
  const module = last && steps.module(last.index);
  const isUsable = module && !isUnavailable(module) && isDescribed(shaderForm(module));
  return isUsable ? module : firstModule(steps, request.launch?.kernel ?? request.kernel);
}

export interface PageLaunch {
  /** It names a wave size only if the user's did, so it fits any target. */
  readonly shown: Launch;
  /** The one to run. */
  readonly budgeted: Launch;
  /** Whether the user's launch decides how large a picture is. */
  readonly isSizeFixed: boolean;
  readonly names: ShaderNames;
  /** The page runs without them and says so, since a name may be in the middle of an edit. */
  readonly strays: readonly StraySetting[];
}

/** `size` is that of the picture, if one is being drawn. */
export function launchForPage(steps: Steps, request: BisectRequest, size?: PictureSize): PageLaunch {
  const launch = request.launch === null ? undefined : parseLaunch(request.launch);
  const maker = makerFor(steps, { launch, kernel: request.function ?? undefined, size });
  const strays: StraySetting[] = [];
  const whole = maker.complete(launch, (stray) => strays.push(stray));
  return {
    shown: { ...whole, waveSize: launch?.waveSize },
    budgeted: { ...whole, stepBudget: request.budget ?? launch?.stepBudget ?? PAGE_STEP_BUDGET },
    isSizeFixed: launch !== undefined && (!launch.madeUp || launch.draw !== undefined),
    names: maker.names,
    strays,
  };
}
