/** The ways into a lesson. All the rest is loaded only then. */
import type { Route } from '../documents/tab.ts';
import { reportingFailure } from './failures.ts';
import { tab } from '../state/documents.ts';
import { LESSON_TITLES } from './course/titles.ts';

type History = Route['history'];

const ADDRESS = /^#(lesson|practice)\/(.*)$/;
/** Short enough to read out to a class. */
const SEEDS = 100_000;

export function isLessonAddress(fragment: string): boolean {
  return ADDRESS.test(fragment);
}

/** What opens the lesson at an address, if there is one. */
export function lessonAt(fragment: string): ((history: History) => Promise<boolean>) | undefined {
  const [, kind, id] = ADDRESS.exec(fragment) ?? [];
  if (kind === 'lesson' && LESSON_TITLES.has(id)) return (history) => startLesson(id, history);
  return kind === 'practice' && /^\d{1,9}$/.test(id) ? (history) => startPractice(Number(id), history) : undefined;
}

/** This and the next return false if it could not be opened, which the user is told. */
export function startLesson(id: string, history: History = 'push'): Promise<boolean> {
  const isLatest = tab.turn();
  return reportingFailure(async () => {
    const [{ showPage }, { ourLesson }] = await Promise.all([import('./navigation.ts'), import('./reading.ts')]);
    const reading = ourLesson(id);
    if (reading && isLatest()) await showPage(reading, reading.lesson.pages[0], history);
  });
}

export function startPractice(seed = Math.floor(Math.random() * SEEDS), history: History = 'push'): Promise<boolean> {
  const isLatest = tab.turn();
  return reportingFailure(async () => {
    const [{ showPage }, { practiceOf }] = await Promise.all([import('./navigation.ts'), import('./practice.ts')]);
    const reading = await practiceOf(seed);
    if (isLatest()) await showPage(reading, reading.lesson.pages[0], history);
  });
}

export function withWriting(action: 'beginLesson' | 'addToLatestLesson'): void {
  void reportingFailure(async () => (await import('./writer/drafts.ts'))[action]());
}
