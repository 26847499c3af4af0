import { createWorkspace } from '../../formats/workspace.ts';
import { showWorkspace } from '../state/open.ts';
import { useWorkspace } from '../state/workspace.ts';
import { LESSONS } from './course/index.ts';
import type { Lesson } from './lesson.ts';

export const LESSON_FRAGMENT = '#lesson/';

export function findLesson(id: string | undefined): Lesson | undefined {
  return LESSONS.find((lesson) => lesson.id === id);
}

/** Goes by way of the address, which keeps the user's draft out of it and lets Back leave the lesson. */
export function startLesson(lesson: Lesson): void {
  if (location.hash === LESSON_FRAGMENT + lesson.id) showPage(lesson, 0);
  else location.hash = LESSON_FRAGMENT + lesson.id;
}

/** The page after the last is the exercise. */
export function showPage(lesson: Lesson, page: number): void {
  const { show } = lesson.pages.at(page) ?? lesson.exercise;
  const { largeType } = useWorkspace.getState();
  showWorkspace(createWorkspace({ ...show, largeType, lesson: { id: lesson.id, page } }));
}
