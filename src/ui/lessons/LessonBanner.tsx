import './lessons.css';
import { lazy, useMemo, type ReactNode } from 'react';
import { decodeLesson, type Lesson } from '../../formats/lesson.ts';
import { FormatError } from '../../formats/workspace.ts';
import { useWorkspace } from '../state/workspace.ts';
import { LessonBar } from './LessonBar.tsx';
import { ourLesson } from './reading.ts';

const Writer = lazy(() => import('./writer/Writer.tsx'));

/** The lesson that the document on show is a page of, or that is being written in it. */
export default function LessonBanner(): ReactNode {
  const place = useWorkspace((workspace) => workspace.lesson);
  const ownLesson = useWorkspace((workspace) => workspace.ownLesson);
  const own = useMemo(() => (ownLesson === null ? undefined : attemptToDecode(ownLesson)), [ownLesson]);
  const reading = useMemo(() => {
    if (!place || own instanceof FormatError) return undefined;
    return own ? { id: place.id, lesson: own, ownLesson } : ourLesson(place.id);
  }, [place, own, ownLesson]);

  if (own instanceof FormatError) {
    return (
      <p className="band" data-tone="problem" role="alert">
        {own.message}
      </p>
    );
  }
  if (own && !place) return <Writer lesson={own} />;
  const pages = reading?.lesson.pages;
  const page = pages?.find(({ id }) => id === place?.page) ?? pages?.at(-1);
  return reading && page && <LessonBar reading={reading} page={page} />;
}

function attemptToDecode(text: string): Lesson | FormatError {
  try {
    return decodeLesson(text);
  } catch (error) {
    if (error instanceof FormatError) return error;
    throw error;
  }
}
