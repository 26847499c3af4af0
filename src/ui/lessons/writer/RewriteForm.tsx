import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { LESSON_LIMITS, type LessonExercise, type Page } from '../../../formats/lesson.ts';
import type { Goal } from '../../../protocol/index.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { useWorkspace } from '../../state/workspace.ts';
import { changePage, offerUndo, turnTo } from './drafts.ts';
import { Choice, CountedField, NumberField, StepField, TextField } from './fields.tsx';

type Rewrite = Extract<LessonExercise, { kind: 'rewrite' }>;

const GOALS: Record<Goal['kind'], string> = {
  count: 'A count',
  unchanged: 'Nothing to do for',
  registers: 'VGPRs, at most',
};
const BOUNDS = { 'at most': 'at most', 'at least': 'at least', exactly: 'exactly' };
const SCOPES = { all: 'after', added: 'added by' };

const RESULTS = {
  original: 'Results must be the original’s',
  solution: 'Results must be the solution’s',
  'original,solution': 'Results may be either’s',
  '': 'Results are not compared',
};

const TOLERANCES: Record<string, string> = { 0: 'Floats exactly', 0.0001: 'Floats within 0.0001' };

export function newGoal(kind: Goal['kind'], { show }: Page): Goal {
  const step = show.step ?? { name: 'input', occurrence: 0 };
  if (kind === 'registers') return { kind, mostVgprs: 16, hint: '' };
  return kind === 'unchanged'
    ? { kind, step, hint: '' }
    : { kind, step, of: 'phi', added: false, is: 'at most', count: 0, hint: '' };
}

interface RewriteProps {
  readonly page: Page;
  readonly exercise: Rewrite;
  readonly onChange: (exercise: Rewrite) => void;
}

export function RewriteForm({ page, exercise, onChange }: RewriteProps): ReactNode {
  const { goals, sameAs, tolerance, solution } = exercise;
  const isNewCode = useWorkspace(({ source }) => source !== page.show.source && source !== solution);
  const setGoals = (changed: Goal[]): void => onChange({ ...exercise, goals: changed });
  const takeSolution = (): void => {
    onChange({ ...exercise, solution: useWorkspace.getState().source });
    if (solution !== null) offerUndo('The solution was replaced.', () => changePage(page.id, { exercise }));
  };
  return (
    <>
      {goals.map((goal, index) => (
        <div key={index} className="writer-row" role="group" aria-label={`Goal ${index + 1}`}>
          <Choice
            label="Goal"
            value={goal.kind}
            titles={GOALS}
            onChange={(kind) => setGoals(goals.with(index, { ...newGoal(kind, page), hint: goal.hint }))}
          />
          <GoalFields goal={goal} onChange={(changed) => setGoals(goals.with(index, changed))} />
          <TextField
            label="A hint, while it is missed"
            value={goal.hint}
            onChange={(hint) => setGoals(goals.with(index, { ...goal, hint }))}
          />
          <IconButton icon={Trash2} label="Delete this goal" onClick={() => setGoals(goals.toSpliced(index, 1))} />
        </div>
      ))}
      <div className="writer-row">
        <button
          className="btn outlined"
          disabled={goals.length === LESSON_LIMITS.goals}
          onClick={() => setGoals([...goals, newGoal('count', page)])}
        >
          Add a goal
        </button>
        <Choice
          label="Results"
          value={sameAs.toSorted().join() as keyof typeof RESULTS}
          titles={RESULTS}
          onChange={(names) =>
            onChange({
              ...exercise,
              sameAs: (['original', 'solution'] as const).filter((name) => names.includes(name)),
            })
          }
        />
        {sameAs.length > 0 && (
          <Choice
            label="Tolerance"
            value={String(tolerance)}
            titles={{ [tolerance]: `Floats within ${tolerance}`, ...TOLERANCES }}
            onChange={(value) => onChange({ ...exercise, tolerance: Number(value) })}
          />
        )}
        <button
          className="btn outlined"
          disabled={!isNewCode}
          title="Solve the exercise in the editor first"
          onClick={takeSolution}
        >
          Take the editor’s code as the solution
        </button>
        {solution !== null && (
          <button className="text-button" onClick={() => turnTo(page.id, solution)}>
            Put the solution in the editor
          </button>
        )}
      </div>
    </>
  );
}

function GoalFields({ goal, onChange }: { readonly goal: Goal; readonly onChange: (goal: Goal) => void }): ReactNode {
  if (goal.kind === 'registers') {
    return (
      <NumberField label="VGPRs" value={goal.mostVgprs} onChange={(mostVgprs) => onChange({ ...goal, mostVgprs })} />
    );
  }
  return (
    <>
      {goal.kind === 'count' && (
        <>
          <Choice label="Bound" value={goal.is} titles={BOUNDS} onChange={(is) => onChange({ ...goal, is })} />
          <NumberField label="Count" value={goal.count} onChange={(count) => onChange({ ...goal, count })} />
          <CountedField label="What to count" value={goal.of} onChange={(of) => onChange({ ...goal, of })} />
          <Choice
            label="Scope"
            value={goal.added ? 'added' : 'all'}
            titles={SCOPES}
            onChange={(scope) => onChange({ ...goal, added: scope === 'added' })}
          />
        </>
      )}
      <StepField label="Step" value={goal.step} onChange={(step) => onChange({ ...goal, step })} />
    </>
  );
}
