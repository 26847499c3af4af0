import { hasPromotableAllocas } from '../compiler/analysis/promotable-allocas.ts';
import type { Module } from '../compiler/ir/module.ts';
import { schedule, type Options, type Program, type ScheduledPass } from '../compiler/pass/pass.ts';
import { goesThroughDxil } from '../compiler/targets/amdgpu/dxil/pipeline.ts';
import { chooseTarget, type Obstacle, type TargetRequest } from './choose-target.ts';
import { parsePipeline } from './pipelines/parse.ts';
import { DXIL_TARGET, type Target } from './targets.ts';

export interface PlanRequest extends Omit<Options, 'cpu'>, TargetRequest {
  /** What runs before the backend. */
  readonly passes?: readonly ScheduledPass[];
}

/** Everything that decides a compilation. The same plan on the same source gives the same steps, ids included. */
export interface Plan {
  readonly target: Target;
  readonly passes: readonly ScheduledPass[];
  readonly options: Options;
  /** Set when the passes end in an error, in place of the backend. */
  readonly obstacle?: Obstacle;
}

const PROMOTING_PASSES = ['mem2reg', 'sroa'];

/** Throws an `OptionError` if the request makes no sense. */
export function planFor(module: Module, { target: targetName, passes = [], ...asked }: PlanRequest): Plan {
  const { target, waveSize, obstacle } = chooseTarget(module, { ...asked, target: targetName });
  const hasWaves = target.waveSizes.length > 0;
  const options: Options = {
    ...asked,
    optLevel: asked.optLevel ?? 2,
    triple: target.triple(asked.triple ?? module.triple, module),
    cpu: hasWaves ? target.name : undefined,
    waveSize,
  };
  if (obstacle) return { target, options, obstacle, passes: [...passes, stopAt(obstacle)] };
  // Unoptimised input would otherwise keep every variable in scratch memory, which says nothing about its registers.
  const promotes = passes.some(({ pass }) => PROMOTING_PASSES.includes(pass.name));
  const compilesCode = (hasWaves || target === DXIL_TARGET) && module.dialect !== 'dxc';
  const needsOptimising = compilesCode && options.optLevel === 2 && !promotes && hasPromotableAllocas(module);
  const optimisations = needsOptimising ? parsePipeline('default<O2>') : [];
  return { target, options, passes: [...passes, ...optimisations, ...target.backend(options, module)] };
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
  if (options.cpu === undefined || !goesThroughDxil(module)) module.triple = options.triple;
  return { module, machine: undefined };
}
