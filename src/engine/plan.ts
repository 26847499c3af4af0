import { hasPromotableAllocas } from '../compiler/analysis/promotable-allocas.ts';
import type { Module } from '../compiler/ir/module.ts';
import type { Options, Program, ScheduledPass } from '../compiler/pass/pass.ts';
import { goesThroughDxil } from '../compiler/targets/amdgpu/dxil/pipeline.ts';
import { OptionError, parsePipeline } from './pipelines/parse.ts';
import { DXIL_TARGET, findTarget, targetOf, waveSizesFor, type Target } from './targets.ts';

export interface PlanRequest extends Omit<Options, 'cpu'> {
  /** Undefined follows the module. `none` runs no backend. */
  readonly target?: string;
  /** What runs before the backend. */
  readonly passes?: readonly ScheduledPass[];
}

/** Everything that decides a compilation. The same plan on the same source gives the same steps, ids included. */
export interface Plan {
  readonly target: Target;
  readonly passes: readonly ScheduledPass[];
  readonly options: Options;
}

const PROMOTING_PASSES = ['mem2reg', 'sroa'];

/** Throws an `OptionError` if the request makes no sense. */
export function planFor(module: Module, { target: targetName, passes = [], ...asked }: PlanRequest): Plan {
  const target = targetName === undefined ? targetOf(module) : findTarget(targetName);
  const hasWaves = target.waveSizes.length > 0;
  if (hasWaves && asked.waveSize && !target.waveSizes.includes(asked.waveSize)) {
    throw new OptionError(`${target.name} has no wave${asked.waveSize} mode`);
  }
  const options: Options = {
    ...asked,
    optLevel: asked.optLevel ?? 2,
    triple: target.triple(asked.triple ?? module.triple, module),
    cpu: hasWaves ? target.name : undefined,
    waveSize: asked.waveSize ?? waveSizesFor(target, module).at(0) ?? target.waveSizes.at(0),
  };
  // Unoptimised input would otherwise keep every variable in scratch memory, which says nothing about its registers.
  const promotes = passes.some(({ pass }) => PROMOTING_PASSES.includes(pass.name));
  const compilesCode = (hasWaves || target === DXIL_TARGET) && module.dialect !== 'dxc';
  const needsOptimising = compilesCode && options.optLevel === 2 && !promotes && hasPromotableAllocas(module);
  const optimisations = needsOptimising ? parsePipeline('default<O2>') : [];
  return { target, options, passes: [...passes, ...optimisations, ...target.backend(options, module)] };
}

/** The state that a plan's first pass starts from. Analyses take their target from the module's triple. */
export function startProgram(module: Module, { options }: Plan): Program {
  // On its way to GCN, DXIL stays DXIL until a pass changes that.
  if (options.cpu === undefined || !goesThroughDxil(module)) module.triple = options.triple;
  return { module, machine: undefined };
}
