import { useCallback, useEffect, useState, type ReactNode } from 'react';
import type { LessonExercise, Page } from '../../formats/lesson.ts';
import type { Workspace } from '../../formats/workspace.ts';
import type { Assessment } from '../../protocol/index.ts';
import type { MenuItem } from '../controls/Menu.tsx';
import { Prose } from '../controls/Prose.tsx';
import { tab } from '../state/documents.ts';
import { useGraphMarks } from '../state/graph-marks.ts';
import { replaceLaunch } from '../state/launch.ts';
import { showView, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { assess, isSameAnswer, OUTCOME_WORDS, tagsFor } from './answers.ts';
import { Chips, toggled } from './Chips.tsx';
import { showOriginal } from './navigation.ts';
import { answerFormOf, promptOf } from './prompts.ts';
import { isPractice, type Reading } from './reading.ts';
import { useBlockNames } from './useBlockNames.ts';

interface ExerciseProps {
  readonly reading: Reading;
  readonly page: Page;
  readonly exercise: LessonExercise;
}

interface PartProps extends ExerciseProps {
  readonly back: ReactNode;
  readonly onward: MenuItem;
}

export function ExercisePart({ reading, page, exercise, back, onward }: PartProps): ReactNode {
  const { assessment, isChecking, check } = useAssessment(page, exercise);
  const isSolved = assessment?.outcome === 'right';
  const isLast = page === reading.lesson.pages.at(-1);
  return (
    <>
      <div className="lesson-text" tabIndex={0}>
        <p>
          <Prose text={page.text} /> <Prose text={promptOf(exercise)} />
        </p>
        {exercise.kind !== 'rewrite' && (
          <Picker reading={reading} page={page} exercise={exercise} assessment={assessment} />
        )}
        <p role="status" data-outcome={assessment?.outcome}>
          {isChecking && 'Checking…'}
          {assessment && <Verdict reading={reading} page={page} exercise={exercise} assessment={assessment} />}
        </p>
      </div>
      <div className="lesson-buttons">
        {back}
        {!isSolved && !isLast && (
          <button className="btn outlined" onClick={onward.run}>
            Skip
          </button>
        )}
        <button className="btn filled" aria-busy={isChecking} onClick={isSolved ? onward.run : check}>
          {isSolved ? onward.title : 'Check'}
        </button>
      </div>
    </>
  );
}

/** An assessment, even one that is still on its way, goes as soon as the answer changes. */
function useAssessment(
  page: Page,
  exercise: LessonExercise,
): { assessment?: Assessment; isChecking: boolean; check: () => void } {
  const [checked, setChecked] = useState<{ answer: Workspace; assessment?: Assessment }>();
  useEffect(() => useWorkspace.subscribe((now, before) => isSameAnswer(now, before) || setChecked(undefined)), []);
  const isChecking = checked !== undefined && !checked.assessment;
  const check = (): void => {
    if (isChecking) return;
    const asked = { answer: useWorkspace.getState() };
    setChecked(asked);
    void assess(exercise, page.show, asked.answer).then((assessment) =>
      setChecked((current) => (current === asked ? { ...asked, assessment } : current)),
    );
  };
  return { assessment: checked?.assessment, isChecking, check };
}

function Picker({
  reading,
  page,
  exercise,
  assessment,
}: ExerciseProps & { readonly assessment?: Assessment }): ReactNode {
  const picks = useWorkspace((workspace) => workspace.picks);
  const { names } = useBlockNames(page.show);
  const form = answerFormOf(exercise);
  const isKept = !isPractice(reading);
  const answer = useCallback(
    (given: string[]): void => {
      updateWorkspace({ picks: given });
      if (isKept) tab.keep();
    },
    [isKept],
  );
  const toggle = useCallback(
    (name: string): void => {
      const chosen = toggled(useWorkspace.getState().picks, name);
      answer(form === 'blocks' ? chosen : chosen.filter((other) => other === name));
    },
    [answer, form],
  );
  const shown = assessment?.counterExample;
  useEffect(() => {
    const onPick = form === 'block' || form === 'blocks' ? toggle : undefined;
    useGraphMarks.setState(
      { tags: tagsFor(exercise, onPick ? picks : [], shown), paths: shown?.paths ?? [], onPick },
      true,
    );
    return () => useGraphMarks.setState(null, true);
  }, [exercise, form, picks, shown, toggle]);

  if (form === 'yes or no') return <Chips label="Your answer" names={['yes', 'no']} chosen={picks} onToggle={toggle} />;
  if (form !== 'number') return <Chips label="Your answer" names={names} chosen={picks} onToggle={toggle} />;
  return (
    <input
      className="text-field lesson-number"
      type="number"
      min={0}
      aria-label="Your answer"
      value={picks.at(0) ?? ''}
      onChange={(event) => answer([event.target.value])}
    />
  );
}

function Verdict({
  reading,
  page,
  exercise,
  assessment,
}: ExerciseProps & { readonly assessment: Assessment }): ReactNode {
  const { outcome, text, launch } = assessment;
  const solution = exercise.kind === 'rewrite' && outcome !== 'right' ? exercise.solution : null;
  return (
    <>
      {OUTCOME_WORDS[outcome]} <Prose text={text} /> {outcome === 'right' && <Prose text={exercise.afterword} />}{' '}
      {launch !== undefined && (
        <button className="text-button" onClick={() => runOn(launch)}>
          Run this input
        </button>
      )}{' '}
      {solution !== null && (
        <button className="text-button" onClick={() => showOriginal(reading, page, solution)}>
          Show a solution
        </button>
      )}
      {exercise.kind === 'predict' && outcome !== 'unchecked' && (
        <button className="text-button" onClick={() => updateWorkspace({ step: exercise.step, base: page.show.step })}>
          See what it does
        </button>
      )}
    </>
  );
}

/** It is the source that was run, and a pass may hide what is wrong with that. */
function runOn(launch: string): void {
  replaceLaunch(launch, 'Run now has the input on which your code goes wrong.');
  updateWorkspace({ step: { name: 'input', occurrence: 0 }, runPage: 'Buffers' });
  showView('Run');
}
