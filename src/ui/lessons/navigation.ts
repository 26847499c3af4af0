/** Each page of a lesson is a document, so an answer or a note on it is kept like any other work. */
import { createWorkspace, type Workspace } from '../../formats/workspace.ts';
import type { Route } from '../documents/tab.ts';
import { tab } from '../state/documents.ts';
import { useSession } from '../state/session.ts';
import { seekWave } from '../state/wave.ts';
import { updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { LESSONS } from './course/index.ts';
import { positionIn, solvedSource, type Lesson } from './lesson.ts';

export const LESSON_FRAGMENT = '#lesson/';

/** A page that names no views is about the graph, which must be legible from the back of a room. */
const GRAPH_BESIDE_THE_DIFF = { arrangement: 'side-by-side', sourceHidden: true, inlineDiff: true } as const;

export function findLesson(id: string | undefined): Lesson | undefined {
  return LESSONS.find((lesson) => lesson.id === id);
}

export function lessonAt(fragment: string): Lesson | undefined {
  return LESSONS.find(({ id }) => fragment === LESSON_FRAGMENT + id);
}

export function startLesson(lesson: Lesson): void {
  void showPage(lesson, 0, 'push');
}

/** The page after the last is the exercise. */
export async function showPage(
  lesson: Lesson,
  page: number,
  history: Route['history'] = historyOfTurn(),
): Promise<void> {
  const workspace = pageAsWritten(lesson, page);
  await tab.openLesson(workspace, { history, fragment: LESSON_FRAGMENT + lesson.id });
  if (workspace.largeType && useWorkspace.getState().lesson) updateWorkspace({ largeType: true });
}

/** Turning a page adds nothing to the history, so Back leaves the lesson, or returns to the link that led into it. */
function historyOfTurn(): Route['history'] {
  return lessonAt(location.hash) ? 'replace' : 'push';
}

/** Opens the page afresh, or with its solution. What the user made of it stays in My work, and Back leads to it. */
export function showOriginal(lesson: Lesson, page: number, isSolved = false): void {
  const written = pageAsWritten(lesson, page);
  const workspace = isSolved ? { ...written, source: solvedSource(lesson.exercise) } : written;
  tab.open({ workspace, dump: null }, { history: 'push', fragment: LESSON_FRAGMENT + lesson.id });
}

/** A page may name the block at which its wave starts, which can be found only once the wave has run. */
export function startPlacingWaves(): void {
  let placedIn = 0;
  useSession.subscribe(({ timeline, openings }) => {
    if (!timeline || openings === placedIn) return;
    placedIn = openings;
    const { lesson, wavePosition } = useWorkspace.getState();
    const block = lesson && findLesson(lesson.id)?.pages.at(lesson.page)?.waveIn;
    if (block && wavePosition === 0) seekWave(positionIn(timeline, block) ?? 0);
  });
}

/** Large type stays on from one page to the next, since the projector is still there. */
function pageAsWritten(lesson: Lesson, page: number): Workspace {
  const { show } = lesson.pages.at(page) ?? lesson.exercise;
  const layout = page < lesson.pages.length && !show.views ? GRAPH_BESIDE_THE_DIFF : {};
  const shown = useWorkspace.getState();
  const largeType = shown.lesson !== null && shown.largeType;
  return createWorkspace({ ...layout, ...show, largeType, lesson: { id: lesson.id, page } });
}
