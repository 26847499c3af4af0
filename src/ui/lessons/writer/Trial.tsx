import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import type { LessonExercise } from '../../../formats/lesson.ts';
import type { Workspace } from '../../../formats/workspace.ts';
import type { Assessment } from '../../../protocol/index.ts';
import { Prose } from '../../controls/Prose.tsx';
import { assess } from '../answers.ts';
import { answerFormOf, subjectsOf } from '../prompts.ts';

const TYPING_PAUSE_MS = 400;

interface TrialProps {
  readonly show: Workspace;
  readonly exercise: LessonExercise;
}

/** Tells the author whether an exercise can be checked, starts unsolved, and is solved by its solution. */
export function Trial({ show, exercise }: TrialProps): ReactNode {
  // The lesson is decoded afresh at every keystroke, so only its text tells whether this part changed.
  const key = JSON.stringify([show, { ...exercise, afterword: '' }]);
  const [tried, setTried] = useState<Assessment & { key: string }>();
  const run = useEffectEvent(() => tryOut({ show, exercise }));
  useEffect(() => {
    let isWanted = true;
    const timer = setTimeout(
      () => void run().then((found) => isWanted && setTried({ ...found, key })),
      TYPING_PAUSE_MS,
    );
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  const current = tried?.key === key ? tried : undefined;
  return (
    <p role="status" data-outcome={current?.outcome}>
      {current ? <Prose text={current.text} /> : 'Trying the exercise…'}
    </p>
  );
}

async function tryOut({ show, exercise }: TrialProps): Promise<Assessment> {
  const form = answerFormOf(exercise);
  const picks = { block: subjectsOf(exercise), blocks: [], 'yes or no': ['yes'], number: ['0'], code: [] }[form];
  const start = await assess(exercise, show, { ...show, picks: [...picks] });
  if (start.outcome === 'unchecked') return { ...start, text: `It cannot be checked. ${start.text}` };
  if (start.outcome === 'right' && (form === 'code' || form === 'blocks')) {
    return { outcome: 'wrong', text: `A student who does nothing is right. ${start.text}` };
  }
  if (exercise.kind !== 'rewrite') return { outcome: 'right', text: 'It can be checked.' };
  if (exercise.solution === null)
    return { outcome: 'unchecked', text: 'It starts unsolved. No solution shows yet that it can be solved.' };
  const solved = await assess(exercise, show, { ...show, source: exercise.solution });
  const verdict =
    solved.outcome === 'right' ? 'It starts unsolved, and the solution passes.' : 'The solution does not pass.';
  return { outcome: solved.outcome, text: `${verdict} ${solved.text}` };
}
