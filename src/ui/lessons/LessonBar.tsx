import './lessons.css';
import { X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { callEngine } from '../client/engine.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { Prose } from '../controls/Prose.tsx';
import { tab, useKeeping } from '../state/documents.ts';
import { useSession } from '../state/session.ts';
import { currentFocus } from '../state/steps.ts';
import { useWorkspace } from '../state/workspace.ts';
import { firstUnmet } from './check.ts';
import { LESSONS } from './course/index.ts';
import type { Exercise, Lesson } from './lesson.ts';
import { showOriginal, showPage, startLesson } from './navigation.ts';

export function LessonBar({ lesson, page }: { readonly lesson: Lesson; readonly page: number }): ReactNode {
  const isExercise = page >= lesson.pages.length;
  const openings = useSession((session) => session.openings);
  const isEdited = useKeeping() !== 'visiting';
  return (
    <section className="lesson" aria-label="Lesson">
      <header>
        <h2>{lesson.title}</h2>
        <span className="muted">
          Lesson {LESSONS.indexOf(lesson) + 1}, {isExercise ? 'exercise' : `page ${page + 1} of ${lesson.pages.length}`}
        </span>
        {isEdited && (
          <button
            className="text-button"
            title="Your version stays in My work"
            onClick={() => showOriginal(lesson, page)}
          >
            Start this page again
          </button>
        )}
      </header>
      {isExercise ? (
        <ExercisePart key={openings} lesson={lesson} />
      ) : (
        <>
          <p className="lesson-text" aria-live="polite">
            <Prose text={lesson.pages[page].text} />
          </p>
          <div className="lesson-buttons">
            <button className="btn outlined" disabled={page === 0} onClick={() => void showPage(lesson, page - 1)}>
              Back
            </button>
            <button className="btn filled" onClick={() => void showPage(lesson, page + 1)}>
              Next
            </button>
          </div>
        </>
      )}
      <IconButton icon={X} label="Leave the lesson" onClick={() => void tab.leave()} />
    </section>
  );
}

function ExercisePart({ lesson }: { readonly lesson: Lesson }): ReactNode {
  const { exercise } = lesson;
  const compiling = useSession((session) => session.compiling);
  /** Undefined until it is checked, and null once it is solved. */
  const [wrong, setWrong] = useState<string | null>();
  const next = LESSONS.at(LESSONS.indexOf(lesson) + 1);
  return (
    <>
      <div className="lesson-text">
        <p>
          <Prose text={exercise.text} />
        </p>
        <p role="status" data-solved={wrong === null}>
          {wrong !== undefined && <Prose text={wrong === null ? `Right. ${exercise.praise}` : `Not yet. ${wrong}`} />}{' '}
          {wrong && exercise.solution && (
            <button className="text-button" onClick={() => showOriginal(lesson, lesson.pages.length, true)}>
              Show a solution
            </button>
          )}
        </p>
      </div>
      <div className="lesson-buttons">
        <button className="btn outlined" onClick={() => void showPage(lesson, lesson.pages.length - 1)}>
          Back
        </button>
        {wrong === null && next ? (
          <button className="btn filled" onClick={() => startLesson(next)}>
            Next lesson
          </button>
        ) : (
          <button className="btn filled" disabled={compiling} onClick={() => void check(exercise).then(setWrong)}>
            Check
          </button>
        )}
      </div>
    </>
  );
}

async function check({ goals }: Exercise): Promise<string | null> {
  const { steps, stale } = useSession.getState();
  const focus = currentFocus();
  if (!focus || stale) return 'The source has errors. They are listed under the editor.';
  const place = { step: focus.step.index, function: focus.functionName };
  return callEngine((api) => firstUnmet(goals, { steps, place, selection: useWorkspace.getState().selection }, api));
}
