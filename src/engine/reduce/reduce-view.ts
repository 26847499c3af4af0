/** Reducing for the page, which has already bisected our own pipeline. */
import { printModule } from '../../compiler/text/printer.ts';
import { parseLaunch } from '../../exec/launch/parse-launch.ts';
import type { Answer, ReduceRequest, Reduction } from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';
import { PAGE_STEP_BUDGET } from '../run/launches.ts';
import type { Steps } from '../steps.ts';
import { ownCompiler } from './own-compiler.ts';
import { reduce, type Reduced } from './reduce.ts';

export async function reduceView(
  steps: Steps,
  request: ReduceRequest,
  onProgress: (best: Reduction) => void,
  signal: AbortSignal,
): Promise<Answer<Reduction>> {
  const { compilation } = steps;
  if (!compilation) return { unavailable: "Only the command line can run a dump's compiler." };
  try {
    const launch = request.launch === null ? undefined : parseLaunch(request.launch);
    const subject = {
      compiler: ownCompiler(() => compilation.plan, steps.summaries, request.step),
      launch,
      kernel: request.function ?? undefined,
      stepBudget: request.budget ?? launch?.stepBudget ?? PAGE_STEP_BUDGET,
    };
    const source = printModule(compilation.readModule());
    return plain(await reduce(source, subject, { signal, onProgress: (best) => onProgress(plain(best)) }));
  } catch (error) {
    return asUnavailable(error);
  }
}

/** The output holds functions, which cannot cross to the page. */
function plain({
  text,
  instructions,
  startingInstructions,
  tries,
  evidence,
  kernel,
  launch,
  notes,
}: Reduced): Reduction {
  return { text, instructions, startingInstructions, tries, evidence, kernel, launch, notes };
}
