// Which target and wave size a compilation gets: the user's, or else the module's, and never a stand-in for either.

import type { Func } from '../compiler/ir/function.ts';
import type { Module } from '../compiler/ir/module.ts';
import { FROM_SHADER_SOURCE } from '../compiler/ir/shader/markers.ts';
import { entryStage } from '../compiler/ir/shader/triple.ts';
import { InputError } from '../compiler/support/diagnostics.ts';
import { hasGcnStage } from '../compiler/targets/amdgpu/dxil/lowering.ts';
import { findProcessor, nearestProcessor } from '../compiler/targets/amdgpu/isa/processors.ts';
import { lacksProcessor } from '../compiler/targets/amdgpu/isa/subtarget.ts';
import { kindOf } from '../compiler/targets/amdgpu/mir/function.ts';
import { statedProcessor, statedWaveSizes } from '../compiler/targets/amdgpu/target-attributes.ts';
import { outlineOf, shaderForm } from '../compiler/targets/dxil/description.ts';
import type { TargetOffer, WaveSize } from '../protocol/index.ts';
import { OptionError } from './pipelines/parse.ts';
import { DXIL_TARGET, findTarget, NO_TARGET, type Target } from './targets.ts';

export interface TargetRequest {
  /** Undefined follows the module. `none` runs no backend. */
  readonly target?: string;
  readonly waveSize?: WaveSize;
  /** Overrides the module's triple. */
  readonly triple?: string;
}

/** Why the module cannot be compiled as it asks, and the choices that would settle it. */
export interface Obstacle {
  readonly error: InputError;
  readonly offers: readonly TargetOffer[];
}

export interface TargetChoice {
  readonly target: Target;
  readonly waveSize?: WaveSize;
  readonly obstacle?: Obstacle;
}

/** For a shader's source and DXC's output, and for IR that asks for wave32 on no particular processor. */
const DEFAULT_RDNA = 'gfx1100';

/** Throws an `OptionError` if the request makes no sense. */
export function chooseTarget(module: Module, request: TargetRequest = {}): TargetChoice {
  const isChosen = request.target !== undefined;
  const choice = isChosen ? { target: findTarget(request.target) } : targetOf(module, request.triple);
  const { target } = choice;
  if (target.waveSizes.length === 0) return { ...choice, waveSize: request.waveSize };
  if (!request.waveSize) return { target, ...waveSizeOf(module, target, isChosen) };
  if (target.waveSizes.includes(request.waveSize)) return { target, waveSize: request.waveSize };
  throw new OptionError(`${target.name} has no wave${request.waveSize} mode`);
}

/** Whether it is DXC's final output, for a stage that can be taken on to GCN. */
export function isCompiledForGcnStage(module: Module): boolean {
  const outline = module.dialect === 'dxc' && shaderForm(module) === 'dxil' ? outlineOf(module) : undefined;
  return outline !== undefined && hasGcnStage(outline);
}

function isFromShaderSource(module: Module): boolean {
  return module.namedMetadata.has(FROM_SHADER_SOURCE) && module.definitions().some((fn) => entryStage(fn));
}

function targetOf(module: Module, triple: string | undefined): TargetChoice {
  const form = shaderForm(module);
  if (!triple && (isCompiledForGcnStage(module) || isFromShaderSource(module))) {
    const target = findTarget(DEFAULT_RDNA);
    return { target: waveSizesFor(target, module).length > 0 ? target : DXIL_TARGET };
  }
  if (!triple?.startsWith('amdgcn') && !isForAmdgpu(module)) {
    return { target: form === 'declared' || form === 'dxil' ? DXIL_TARGET : NO_TARGET };
  }
  const named = [...firstToState(module, (fn) => [statedProcessor(fn) ?? []].flat())];
  if (named.length === 0) return { target: findTarget(defaultProcessor(module, triple)) };
  const [[name, fn]] = named;
  if (named.length === 1 && findProcessor(name)) return { target: findTarget(name) };

  const offers = new Set(named.map(([each]) => (findProcessor(each) ? each : nearestProcessor(each))));
  const error = named.length > 1 ? disagreement(named, 'target') : new InputError(lacksProcessor(name), fn.origin.span);
  const obstacle = { error, offers: [...offers].map((target) => ({ target })) };
  return { target: { ...NO_TARGET, name }, obstacle };
}

function defaultProcessor(module: Module, triple: string | undefined): string {
  if (module.definitions().some((fn) => statedWaveSizes(fn).includes(32))) return DEFAULT_RDNA;
  // As in llc, a triple on the command line means the oldest processor.
  return triple ? 'gfx600' : 'gfx900';
}

function isForAmdgpu(module: Module): boolean {
  if (module.triple) return module.triple.startsWith('amdgcn');
  return [...module.functions].some(
    (fn) => fn.callingConvention?.startsWith('amdgpu_') || fn.name.startsWith('llvm.amdgcn.'),
  );
}

/** The target's wave sizes that the module allows, its default first. A DXIL shader may insist on some. */
function waveSizesFor(target: Target, module: Module): readonly WaveSize[] {
  const wanted = outlineOf(module)?.waveSizes;
  return target.waveSizes.filter((size) => !wanted || (wanted.least <= size && size <= wanted.most));
}

function waveSizeOf(module: Module, target: Target, isChosen: boolean): Omit<TargetChoice, 'target'> {
  const usual = waveSizesFor(target, module).at(0) ?? target.waveSizes[0];
  if (isChosen && target.waveSizes.length === 1) return { waveSize: usual };
  const stated = [...firstToState(module, (fn) => waveSizesMeantBy(fn, target))];
  if (stated.length > 1) {
    const error = disagreement(
      stated.map(([size, fn]) => [`wave${size}`, fn]),
      'wave size',
    );
    const offers = target.waveSizes.map((waveSize) => ({ target: target.name, waveSize }));
    return { waveSize: usual, obstacle: { error, offers } };
  }
  const [waveSize = usual, fn] = stated.at(0) ?? [];
  if (target.waveSizes.includes(waveSize)) return { waveSize };
  const error = new InputError(`${target.name} has no wave${waveSize} mode; choose a target`, fn?.origin.span);
  return { waveSize: usual, obstacle: { error, offers: [{ target: target.name }, { target: DEFAULT_RDNA }] } };
}

/** An entry point that names the target and no wave size means the native one. Other functions go along with any. */
function waveSizesMeantBy(fn: Func, target: Target): readonly WaveSize[] {
  const stated = statedWaveSizes(fn);
  const meansNative = kindOf(fn.callingConvention) !== 'function' && statedProcessor(fn) === target.name;
  return stated.length === 0 && meansNative ? target.waveSizes.slice(0, 1) : stated;
}

/** Each value that a function states, with the first function that does. */
function firstToState<T>(module: Module, statedBy: (fn: Func) => readonly T[]): Map<T, Func> {
  const first = new Map<T, Func>();
  for (const fn of module.definitions()) for (const value of statedBy(fn)) if (!first.has(value)) first.set(value, fn);
  return first;
}

function disagreement([[one, first], [other, second]]: readonly (readonly [string, Func])[], what: string): InputError {
  const message = `@${first.name} is for ${one} and @${second.name} for ${other}; choose one ${what} for the module`;
  return new InputError(message, second.origin.span);
}
