import { createWorkspace } from '../../formats/workspace.ts';
import { showWorkspace } from '../state/open.ts';
import { useWorkspace } from '../state/workspace.ts';
import { LESSONS } from './course/index.ts';
import type { Lesson } from './lesson.ts';

export const LESSON_FRAGMENT = '#lesson/';

/** A page that names no views is about the graph, which must be legible from the back of a room. */
const GRAPH_BESIDE_THE_DIFF = { arrangement: 'side-by-side', sourceHidden: true, inlineDiff: true } as const;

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
  const layout = page < lesson.pages.length && !show.views ? GRAPH_BESIDE_THE_DIFF : {};
  const { largeType } = useWorkspace.getState();
  showWorkspace(createWorkspace({ ...layout, ...show, largeType, lesson: { id: lesson.id, page } }));
}
