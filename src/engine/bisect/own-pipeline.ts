import type { Module } from '../../compiler/ir/module.ts';
import type { Options } from '../../compiler/pass/pass.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import type { Reading } from '../frontends/frontend.ts';
import { parsePipeline } from '../pipelines/parse.ts';
import { planFor, usualPipeline } from '../plan.ts';

/** The steps of our own passes on a source. Given neither passes nor a target, they are O2 and the module's backend. */
export function stepsToBisect(
  { module, copy }: Pick<Reading, 'copy'> & { readonly module: Module },
  { pipeline, target }: { readonly pipeline?: string; readonly target?: string },
  options: Options,
): CompiledSteps {
  const plan = planFor(module, {
    ...options,
    passes: parsePipeline(pipeline ?? (target === undefined ? usualPipeline(module) : '')),
    target: target ?? (pipeline === undefined ? undefined : 'none'),
    verifyEach: true,
    verifyMachineCode: true,
  });
  const steps = new CompiledSteps(plan, copy);
  Array.from(steps.run(module));
  return steps;
}
