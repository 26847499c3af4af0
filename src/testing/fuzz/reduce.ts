/** Shrinks a failing trial: drops passes, and then code, for as long as it fails in the same pass. */
import { InputError } from '../../compiler/support/diagnostics.ts';
import { candidateOf, shrink } from '../../engine/reduce/shrink.ts';
import { parseIr } from '../ir/text.ts';
import { runTrial, type Outcome, type Trial } from './trial.ts';

/** A reduced kernel may loop for ever, which must be found out quickly. */
const STEP_BUDGET = 200_000;

export function reduceTrial(failing: Trial, failure: Outcome): Trial {
  let best = failing;
  const accept = (candidate: Trial): boolean => {
    const fails = failsAlike(candidate, failure);
    if (fails) best = candidate;
    return fails;
  };
  for (let at = (best.request.passes?.length ?? 0) - 1; at >= 0; at--) {
    accept({ ...best, request: { ...best.request, passes: best.request.passes?.toSpliced(at, 1) } });
  }
  const search = shrink(candidateOf(parseIr(best.source), best.source));
  for (let next = search.next(); !next.done;) next = search.next(accept({ ...best, source: next.value.text }));
  return best;
}

function failsAlike(candidate: Trial, { mark, pass }: Outcome): boolean {
  try {
    const outcome = runTrial({ ...candidate, launch: { ...candidate.launch, stepBudget: STEP_BUDGET } });
    return outcome.mark === mark && outcome.pass === pass;
  } catch (error) {
    // The edit made the kernel itself go wrong.
    if (error instanceof InputError) return false;
    throw error;
  }
}
