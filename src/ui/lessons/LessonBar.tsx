import { X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import type { Page } from '../../formats/lesson.ts';
import { IconButton } from '../controls/IconButton.tsx';
import { Prose } from '../controls/Prose.tsx';
import { tab, useKeeping } from '../state/documents.ts';
import { useSession } from '../state/session.ts';
import { LESSON_TITLES } from './course/titles.ts';
import { ExercisePart } from './ExercisePart.tsx';
import { placeWave, showOriginal, showPage } from './navigation.ts';
import { captionOf, isPractice, type Reading } from './reading.ts';
import { startLesson, startPractice } from './start.ts';
import { editCopy } from './writer/drafts.ts';

const OUR_IDS = [...LESSON_TITLES.keys()];

interface PageProps {
  readonly reading: Reading;
  readonly page: Page;
}

export function LessonBar({ reading, page }: PageProps): ReactNode {
  const { lesson } = reading;
  const openings = useSession((session) => session.openings);
  const isEdited = useKeeping() !== 'visiting';
  useEffect(() => (page.waveIn === undefined ? undefined : placeWave(page.waveIn)), [page, openings]);
  const number = OUR_IDS.indexOf(reading.id) + 1;
  const previous = lesson.pages[lesson.pages.indexOf(page) - 1] as Page | undefined;
  const back = (
    <button className="btn outlined" disabled={!previous} onClick={() => previous && void showPage(reading, previous)}>
      Back
    </button>
  );
  return (
    <section className="lesson" aria-label="Lesson">
      <header>
        <h2>{lesson.title}</h2>
        <span className="muted">
          {number > 0 && `Lesson ${number}, `}
          {captionOf(reading, page, true)}
        </span>
        {isEdited && (
          <button
            className="text-button"
            title="Your version stays in My work"
            onClick={() => showOriginal(reading, page)}
          >
            Start this page again
          </button>
        )}
        {!previous && number === 0 && !isPractice(reading) && (
          <button className="text-button" onClick={() => editCopy(lesson)}>
            Edit a copy
          </button>
        )}
      </header>
      {page.exercise ? (
        <ExercisePart
          key={openings}
          reading={reading}
          page={page}
          exercise={page.exercise}
          back={back}
          onward={onwardFrom({ reading, page })}
        />
      ) : (
        <>
          <p className="lesson-text" aria-live="polite" tabIndex={0}>
            <Prose text={page.text} />
          </p>
          <div className="lesson-buttons">
            {back}
            <button className="btn filled" onClick={onwardFrom({ reading, page }).run}>
              {onwardFrom({ reading, page }).title}
            </button>
          </div>
        </>
      )}
      <IconButton icon={X} label="Leave the lesson" onClick={() => void tab.leave()} />
    </section>
  );
}

function onwardFrom({ reading, page }: PageProps): { title: string; run: () => void } {
  const { pages } = reading.lesson;
  const next = pages.at(pages.indexOf(page) + 1);
  if (next) return { title: 'Next', run: () => void showPage(reading, next) };
  if (isPractice(reading)) return { title: 'Another graph', run: () => void startPractice() };
  const following = OUR_IDS.includes(reading.id) ? OUR_IDS.at(OUR_IDS.indexOf(reading.id) + 1) : undefined;
  if (following) return { title: 'Next lesson', run: () => void startLesson(following) };
  return { title: 'Finish', run: () => void tab.leave() };
}
