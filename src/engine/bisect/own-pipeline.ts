import type { Module } from '../../compiler/ir/module.ts';
import type { Options } from '../../compiler/pass/pass.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import type { Reading } from '../frontends/frontend.ts';
import { parsePipeline } from '../pipelines/parse.ts';
import { planFor, usualPipeline, type Plan } from '../plan.ts';

interface OwnChoice {
  readonly pipeline?: string;
  readonly target?: string;
}

/** Given neither passes nor a target, they are O2 and the module's backend. */
export function planToBisect(module: Module, { pipeline, target }: OwnChoice, options: Options): Plan {
  return planFor(module, {
    ...options,
    passes: parsePipeline(pipeline ?? (target === undefined ? usualPipeline(module) : '')),
    target: target ?? (pipeline === undefined ? undefined : 'none'),
    verifyEach: true,
    verifyMachineCode: true,
  });
}

/** The steps of our own passes on a source. */
export function stepsToBisect(
  { module, copy }: Pick<Reading, 'copy'> & { readonly module: Module },
  choice: OwnChoice,
  options: Options,
): CompiledSteps {
  const steps = new CompiledSteps(planToBisect(module, choice, options), copy);
  Array.from(steps.run(module));
  return steps;
}
