/** Judges an answer to an exercise. What cannot be checked is never called right, and never wrong. */
import { isSameSource, type Assessment, type Attempt } from '../../protocol/index.ts';
import { asUnchecked, Uncheckable } from './assessment.ts';
import { namedGraph } from './named-graph.ts';
import { assessPrediction } from './predict.ts';
import { compileProgram, indexOfStep } from './program.ts';
import { assessPicks } from './questions/assess-picks.ts';
import { assessRewrite } from './rewrite.ts';

export function assess(attempt: Attempt): Promise<Assessment> {
  return judge(attempt).catch(asUnchecked);
}

async function judge(attempt: Attempt): Promise<Assessment> {
  const { exercise, setting, picks } = attempt;
  const original = await compileProgram('the original', setting.source, setting, setting.function);
  if (exercise.kind === 'rewrite') return assessRewrite(exercise, original, attempt);
  if (!isSameSource(attempt.source, setting.source)) {
    throw new Uncheckable('The question is about the code as it was, and it has been edited. Start this page again.');
  }
  const shown = indexOfStep(original, setting.step);
  if (exercise.kind === 'pick') return assessPicks(exercise.question, namedGraph(original, shown), picks);
  const later = indexOfStep(original, exercise.step);
  if (later <= shown) throw new Uncheckable('The pass to predict must come after the step that the page shows.');
  return assessPrediction(exercise.prediction, original, [shown, later], picks);
}
