import { hasPromotableAllocas } from '../compiler/analysis/promotable-allocas.ts';
import { markDebugVariables } from '../compiler/ir/debug-variables.ts';
import type { Module } from '../compiler/ir/module.ts';
import { FROM_SHADER_SOURCE, SPEC_CONSTANT } from '../compiler/ir/shader/markers.ts';
import { entryStage } from '../compiler/ir/shader/triple.ts';
import { schedule, type Options, type Program, type ScheduledPass } from '../compiler/pass/pass.ts';
import { isDescribed, shaderForm } from '../compiler/targets/dxil/description.ts';
import { chooseTarget, type Obstacle, type TargetRequest } from './choose-target.ts';
import { parsePipeline } from './pipelines/parse.ts';
import { PLAIN_PREPARATION, SHADER_PREPARATION } from './pipelines/shader.ts';
import { DXIL_TARGET, type Target } from './targets.ts';

export interface PlanRequest extends Omit<Options, 'cpu'>, TargetRequest {
  /** What runs before the backend. */
  readonly passes?: readonly ScheduledPass[];
  /** Adds nothing to `passes`, even if they leave variables in memory. */
  readonly exact?: boolean;
}

/** Everything that decides a compilation. The same plan on the same source gives the same steps, ids included. */
export interface Plan {
  readonly target: Target;
  readonly passes: readonly ScheduledPass[];
  /** How many of them come before the backend. */
  readonly backendStart: number;
  readonly options: Options;
  /** Set when the passes end in an error, in place of the backend. */
  readonly obstacle?: Obstacle;
}

const PROMOTING_PASSES = ['mem2reg', 'sroa'];

/** Throws an `OptionError` if the request makes no sense. */
export function planFor(module: Module, { target: targetName, passes = [], exact, ...asked }: PlanRequest): Plan {
  const { target, waveSize, obstacle } = chooseTarget(module, { ...asked, target: targetName });
  const hasWaves = target.waveSizes.length > 0;
  const options: Options = {
    ...asked,
    optLevel: asked.optLevel ?? 2,
    triple: target.triple(asked.triple ?? module.triple, module),
    cpu: hasWaves ? target.name : undefined,
    waveSize,
  };
  const backendStart = passes.length;
  if (obstacle) return { target, options, obstacle, backendStart, passes: [...passes, stopAt(obstacle)] };
  if (!hasWaves && target !== DXIL_TARGET) return { target, options, backendStart, passes };
  const before = [
    ...passes,
    ...(!exact && options.optLevel === 2 && needsOptimising(module, passes)
      ? parsePipeline(usualPipeline(module))
      : []),
  ];
  return {
    target,
    options,
    backendStart: before.length,
    passes: [...before, ...missingPreparation(module, before), ...target.backend(options, module)],
  };
}

/** Unoptimised input would otherwise keep every variable in scratch memory, which says nothing about its registers. */
function needsOptimising(module: Module, passes: readonly ScheduledPass[]): boolean {
  if (preparationOf(module)) return passes.length === 0;
  const promotes = passes.some(({ pass }) => PROMOTING_PASSES.includes(pass.name));
  return module.dialect !== 'dxc' && !promotes && hasPromotableAllocas(module);
}

/** The optimisations that suit a module. */
export function usualPipeline(module: Module): string {
  const preparation = preparationOf(module);
  if (preparation?.includes('dxil-inline')) return [...specialisationOf(module), 'default<shader>'].join(',');
  return [...(preparation ?? []), 'default<O2>'].join(',');
}

/** What a backend needs done to a shading language's IR first. Undefined for other IR. */
function preparationOf(module: Module): readonly string[] | undefined {
  if (!module.namedMetadata.has(FROM_SHADER_SOURCE)) return undefined;
  return module.definitions().some((fn) => entryStage(fn))
    ? [...specialisationOf(module), ...SHADER_PREPARATION]
    : PLAIN_PREPARATION;
}

function specialisationOf({ functions }: Module): string[] {
  return [...functions].some((fn) => fn.hasUses && fn.name.startsWith(SPEC_CONSTANT)) ? ['fold-spec-constants'] : [];
}

/** The preparation belongs to the backend, unless `passes` have done all of it in its order. */
function missingPreparation(module: Module, passes: readonly ScheduledPass[]): ScheduledPass[] {
  const preparation = preparationOf(module) ?? [];
  const done = passes.reduce((count, { pass }) => count + Number(pass.name === preparation[count]), 0);
  return done === preparation.length ? [] : parsePipeline(preparation.join(','));
}

/** A step of its own, so that the passes before it still run and show. */
function stopAt({ error }: Obstacle): ScheduledPass {
  return schedule({
    name: 'choose-target',
    unit: 'module',
    summary: 'Settle the processor and the wave size',
    explanation: 'Unless you choose them, they are the ones that the attributes of the functions name.',
    run() {
      throw error;
    },
  });
}

/** The state that a plan's first pass starts from. Analyses take their target from the module's triple. */
export function startProgram(module: Module, { options }: Plan): Program {
  // On its way to GCN, DXIL stays DXIL until a pass changes that.
  if (options.cpu === undefined || !isDescribed(shaderForm(module))) module.triple = options.triple;
  markDebugVariables(module);
  return { module, machine: undefined };
}
