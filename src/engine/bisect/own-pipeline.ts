import type { Module } from '../../compiler/ir/module.ts';
import type { Options } from '../../compiler/pass/pass.ts';
import { defined } from '../../compiler/support/assert.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { readSource } from '../paste/read-source.ts';
import { parsePipeline } from '../pipelines/parse.ts';
import { planFor } from '../plan.ts';

/** The steps of our own passes on a source. Given neither passes nor a target, they are O2 and the module's backend. */
export function stepsToBisect(
  module: Module,
  text: string,
  { pipeline, target }: { readonly pipeline?: string; readonly target?: string },
  options: Options,
): CompiledSteps {
  const plan = planFor(module, {
    ...options,
    passes: parsePipeline(pipeline ?? (target === undefined ? 'default<O2>' : '')),
    target: target ?? (pipeline === undefined ? undefined : 'none'),
    verifyEach: true,
    verifyMachineCode: true,
  });
  const steps = new CompiledSteps(plan, () => defined(readSource(text).module, 'a source that was read before'));
  Array.from(steps.run(module));
  return steps;
}
