import type { ReactNode } from 'react';
import type { LessonExercise, Page } from '../../../formats/lesson.ts';
import type { Prediction, Question } from '../../../protocol/index.ts';
import { Prose } from '../../controls/Prose.tsx';
import { Select } from '../../controls/Select.tsx';
import { notifyProblem } from '../../state/notices.ts';
import { useSession } from '../../state/session.ts';
import { findStep, keyOfStep } from '../../state/steps.ts';
import { updateWorkspace } from '../../state/workspace.ts';
import { Chips, toggled } from '../Chips.tsx';
import { promptOf } from '../prompts.ts';
import { useBlockNames } from '../useBlockNames.ts';
import { changePage, offerUndo } from './drafts.ts';
import { Choice, CountedField, StepField, TextField } from './fields.tsx';
import { newGoal, RewriteForm } from './RewriteForm.tsx';
import { Trial } from './Trial.tsx';

type Kind = LessonExercise['kind'] | 'none';
type Of<K extends Kind> = Extract<LessonExercise, { kind: K }>;

const KINDS: Record<Kind, string> = {
  none: 'No exercise',
  pick: 'Pick blocks',
  predict: 'Predict a pass',
  rewrite: 'Rewrite the code',
};

const QUESTIONS: Record<Question['about'], string> = {
  dominators: 'The dominators of',
  'immediate-dominator': 'The immediate dominator of',
  frontier: 'The dominance frontier of',
  loop: 'The loop headed by',
  reconvergence: 'Where lanes reconverge after',
  phis: 'The phis for assignments in',
  reducible: 'Whether it is reducible',
  listed: 'The blocks that I choose',
};

const PREDICTIONS: Record<Prediction['about'], string> = {
  'removed-blocks': 'The blocks that are gone',
  'new-phis': 'The blocks with a new phi',
  count: 'The count of',
};

export function ExerciseForm({ page }: { readonly page: Page }): ReactNode {
  const { exercise } = page;
  const { names, pending } = useBlockNames(page.show);
  const set = (changed: LessonExercise): void => void changePage(page.id, { exercise: changed });
  return (
    <>
      <div className="writer-row">
        <Choice
          label="Exercise"
          value={exercise?.kind ?? 'none'}
          titles={KINDS}
          // A new exercise starts from the page's blocks and steps, so it waits for them.
          disabled={!exercise && pending}
          onChange={(kind) => chooseKind(page, kind, names)}
        />
        {exercise?.kind === 'pick' && <QuestionFields exercise={exercise} names={names} onChange={set} />}
        {exercise?.kind === 'predict' && <PredictionFields page={page} exercise={exercise} onChange={set} />}
        {exercise && (
          <TextField
            label="What to add when the answer is right"
            value={exercise.afterword}
            onChange={(afterword) => set({ ...exercise, afterword })}
          />
        )}
      </div>
      {exercise?.kind === 'rewrite' && <RewriteForm page={page} exercise={exercise} onChange={set} />}
      {exercise && promptOf(exercise) !== '' && (
        <p className="muted">
          Your text is followed by: <Prose text={promptOf(exercise)} />
        </p>
      )}
      {exercise && <Trial show={page.show} exercise={exercise} />}
    </>
  );
}

/** A question turns off what would answer it, and a prediction shows the step before its pass. */
function chooseKind(page: Page, kind: Kind, names: readonly string[]): void {
  const { steps } = useSession.getState();
  const afterword = page.exercise?.afterword ?? '';
  const shown = findStep(steps, page.show.step)?.index ?? 0;
  let exercise: LessonExercise | undefined;
  let view = {};
  if (kind === 'pick') {
    exercise = { kind, afterword, question: { about: 'dominators', block: names.at(-1) ?? '' } };
    view = NO_HINTS;
  } else if (kind === 'predict') {
    const pass = Math.max(shown, 1);
    if (pass >= steps.length)
      return notifyProblem('No pass runs on this page. Add one, and update the page from the view.');
    exercise = { kind, afterword, step: keyOfStep(steps, pass), prediction: { about: 'count', of: 'block' } };
    view = { ...NO_HINTS, step: keyOfStep(steps, pass - 1), base: null };
  } else if (kind === 'rewrite') {
    exercise = { kind, afterword, goals: [newGoal('count', page)], sameAs: ['original'], tolerance: 0, solution: null };
  }
  if (!changePage(page.id, { exercise, show: { ...page.show, ...view } })) return;
  updateWorkspace(view);
  if (page.exercise)
    offerUndo('The page’s exercise was replaced.', () =>
      changePage(page.id, { exercise: page.exercise, show: page.show }),
    );
}

const NO_HINTS = { overlay: 'none', selection: null, stepThrough: null } as const;

interface FieldsProps<K extends Kind> {
  readonly exercise: Of<K>;
  readonly onChange: (exercise: Of<K>) => void;
}

function QuestionFields({
  exercise,
  names,
  onChange,
}: FieldsProps<'pick'> & { readonly names: readonly string[] }): ReactNode {
  const { question } = exercise;
  const ask = (changed: typeof question): void => onChange({ ...exercise, question: changed });
  const choose = (about: Question['about']): void => {
    if (about === 'reducible') ask({ about });
    else if (about === 'phis' || about === 'listed') ask({ about, blocks: [] });
    else ask({ about, block: 'block' in question ? question.block : (names.at(-1) ?? '') });
  };
  return (
    <>
      <Choice label="Question" value={question.about} titles={QUESTIONS} onChange={choose} />
      {'block' in question && (
        <Select
          label="Block"
          value={question.block}
          options={[...new Set([...names, question.block])].map((name) => [name, name])}
          onChange={(block) => ask({ ...question, block })}
        />
      )}
      {'blocks' in question && (
        <Chips
          label="Blocks"
          names={[...new Set([...names, ...question.blocks])]}
          chosen={question.blocks}
          onToggle={(name) => ask({ ...question, blocks: toggled(question.blocks, name) })}
        />
      )}
    </>
  );
}

function PredictionFields({ page, exercise, onChange }: FieldsProps<'predict'> & { readonly page: Page }): ReactNode {
  const { prediction } = exercise;
  const shown = useSession(({ steps }) => findStep(steps, page.show.step)?.index ?? 0);
  const predict = (changed: typeof prediction): void => onChange({ ...exercise, prediction: changed });
  return (
    <>
      <Choice
        label="Prediction"
        value={prediction.about}
        titles={PREDICTIONS}
        onChange={(about) => predict(about === 'count' ? { about, of: 'block' } : { about })}
      />
      {prediction.about === 'count' && (
        <CountedField label="What to count" value={prediction.of} onChange={(of) => predict({ about: 'count', of })} />
      )}
      after
      <StepField
        label="Pass"
        first={shown + 1}
        value={exercise.step}
        onChange={(step) => onChange({ ...exercise, step })}
      />
    </>
  );
}
