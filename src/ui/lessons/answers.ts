/** A student's answer: giving it, having it judged, and what the graph shows of both. */
import type { LessonExercise } from '../../formats/lesson.ts';
import { sourceOf, type Workspace } from '../../formats/workspace.ts';
import { isSameSource, type Assessment, type CounterExample, type Exercise } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import type { Annotation } from '../views/cfg/overlays.ts';
import { subjectsOf } from './prompts.ts';
import { settingOf } from './reading.ts';

export const OUTCOME_WORDS = { right: 'Right.', wrong: 'Not yet.', unchecked: 'Not checked.' };

export function isSameAnswer(a: Workspace, b: Workspace): boolean {
  return isSameSource(sourceOf(a), sourceOf(b)) && JSON.stringify(a.picks) === JSON.stringify(b.picks);
}

/** `show` is the page as it was written. */
export async function assess(exercise: LessonExercise, show: Workspace, answer: Workspace): Promise<Assessment> {
  const attempt = { exercise, setting: settingOf(show), source: sourceOf(answer), picks: answer.picks };
  try {
    const assessment = await callEngine((api) => api.assess(attempt));
    const hasOwnOptions = (['target', 'pipeline'] as const).some((option) => answer[option] !== show[option]);
    const note = hasOwnOptions && exercise.kind !== 'pick' ? ' The check uses this page’s own target and passes.' : '';
    return { ...assessment, text: assessment.text + note };
  } catch (error) {
    return { outcome: 'unchecked', text: describeFailure(error) };
  }
}

/** Later ones win. */
export function tagsFor(exercise: Exercise, picks: readonly string[], shown?: CounterExample): Map<string, Annotation> {
  const isAssigning = exercise.kind === 'pick' && exercise.question.about === 'phis';
  const tags = new Map<string, Annotation>();
  for (const name of subjectsOf(exercise)) tags.set(name, { tag: isAssigning ? 'assigns' : '?', tone: 'uniform' });
  for (const name of picks) tags.set(name, { tag: 'picked', tone: 'accent' });
  for (const name of shown?.region?.blocks ?? []) tags.set(name, { tag: shown?.region?.label ?? '', tone: 'warning' });
  if (shown?.culprit !== undefined) {
    tags.set(shown.culprit, { tag: picks.includes(shown.culprit) ? 'wrong' : 'missing', tone: 'divergent' });
  }
  return tags;
}
