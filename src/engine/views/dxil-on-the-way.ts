import { isUnavailable, type Answer, type Assembly } from '../../protocol/index.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import { planFor } from '../plan.ts';
import type { Steps } from '../steps.ts';
import { DXIL_TARGET } from '../targets.ts';
import { dxilOutput } from './dxil-output.ts';

/** The way to GCN leaves that to DXIL just before its end, so the same passes run again, and go on to that end. */
export function dxilOnTheWay(steps: Steps): Answer<Assembly> {
  if (!steps.compilation) return { unavailable: 'Another compiler’s code has no DXIL of ours.' };
  const { plan, readModule } = steps.compilation;
  const { passes, backendStart, options } = plan;
  const module = readModule();
  const request = { passes: passes.slice(0, backendStart), exact: true, optLevel: options.optLevel };
  const toDxil = new CompiledSteps(planFor(module, { ...request, target: DXIL_TARGET.name }), readModule);
  const summaries = [...toDxil.run(module)];
  const { name, failure } = summaries[summaries.length - 1];
  if (failure) return { unavailable: `There is no DXIL, because ${name} failed: ${failure.message}.` };

  // What is made after the two ways part has ids that mean something else in the other views.
  const fork = summaries.findIndex((step) => step.name !== steps.summaries.at(step.index)?.name);
  const shared = new Set(
    toDxil.functionNames().flatMap((functionName) => {
      const listed = toDxil.listing(Math.max(fork - 1, 0), functionName);
      return isUnavailable(listed) ? [] : [...listed.listing.ids];
    }),
  );
  const output = dxilOutput(module);
  return { ...output, lines: output.lines.map((line) => (shared.has(line.id ?? 0) ? line : { text: line.text })) };
}
