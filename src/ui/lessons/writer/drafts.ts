/**
 * A lesson that is being written. It is one document, whose source and views are the bench from which pages are
 * captured. Every change goes through the lesson's file, so what is stored can always be read.
 */
import {
  createLesson,
  decodeLesson,
  encodeLesson,
  LESSON_EXTENSION,
  type Lesson,
  type Page,
} from '../../../formats/lesson.ts';
import { FormatError, hasSameWork, type Workspace } from '../../../formats/workspace.ts';
import { download } from '../../controls/download.ts';
import { PUSH } from '../../documents/tab.ts';
import { announceChange, tab } from '../../state/documents.ts';
import { notify, notifyProblem } from '../../state/notices.ts';
import { useSession } from '../../state/session.ts';
import { withUsedFiles } from '../../state/share.ts';
import { currentFocus, keyOfStep } from '../../state/steps.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from '../../state/workspace.ts';
import { showPage } from '../navigation.ts';
import { sharedLesson } from '../reading.ts';

const FIRST_TITLE = 'Untitled lesson';

function draft(): Lesson {
  return decodeLesson(useWorkspace.getState().ownLesson ?? '');
}

/** Returns false if the result would be past a limit, which the user is told. */
export function changeLesson(change: (lesson: Lesson) => Partial<Lesson>): boolean {
  try {
    const lesson = draft();
    updateWorkspace({ ownLesson: encodeLesson({ ...lesson, ...change(lesson) }) });
    return true;
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    notifyProblem(`That change was not made. ${error.message}`);
    return false;
  }
}

export function changePage(id: number, change: Partial<Page>): boolean {
  return changeLesson(({ pages }) => ({
    pages: pages.map((page) => (page.id === id ? { ...page, ...change } : page)),
  }));
}

/** The step and the function are named, since a question must not move when the page's own choice would. */
async function captureView(): Promise<Workspace> {
  const { dump, steps, openings, compiling } = useSession.getState();
  if (dump) throw new FormatError('A lesson cannot hold a pass dump. Choose “Use this step as the source” first.');
  const focus = compiling ? null : currentFocus();
  const place = focus && { step: keyOfStep(steps, focus.step.index), function: focus.functionName };
  const view = await withUsedFiles({ ...useWorkspace.getState(), ...place, largeType: false });
  if (useSession.getState().openings !== openings) throw new FormatError('Another document opened meanwhile.');
  return view;
}

export async function beginLesson(): Promise<void> {
  editCopy(createLesson(FIRST_TITLE, [{ show: await captureView() }]));
}

export function editCopy(lesson: Lesson): void {
  const [{ id, show }] = lesson.pages;
  const workspace = { ...show, ownLesson: encodeLesson(lesson), writtenPage: id };
  tab.open({ workspace, dump: null }, PUSH, { isListed: true });
}

/** Brings a view from another document, such as an example. */
export async function addToLatestLesson(): Promise<void> {
  const show = await captureView();
  const { ownLesson, lesson: place } = useWorkspace.getState();
  if (ownLesson === null || place) {
    const latest = (await tab.library.list()).find(({ lesson, lessonTitle }) => !lesson && lessonTitle !== null);
    if (!latest || !(await tab.openStored(latest.id))) return editCopy(createLesson(FIRST_TITLE, [{ show }]));
    if (tab.current?.entry.id !== latest.id) return;
  }
  insertPage({ text: '', show }, draft().pages.length);
}

export async function addPageAfter(page: Page): Promise<void> {
  insertPage({ text: '', show: await captureView() }, draft().pages.findIndex(({ id }) => id === page.id) + 1);
}

function insertPage(added: Omit<Page, 'id'>, index: number): void {
  const id = Math.max(...draft().pages.map((page) => page.id)) + 1;
  if (changeLesson(({ pages }) => ({ pages: pages.toSpliced(index, 0, { ...added, id }) }))) turnTo(id);
}

export async function recapture(page: Page): Promise<void> {
  if (!changePage(page.id, { show: await captureView(), waveIn: undefined })) return;
  offerUndo('The page now shows this view.', () => changePage(page.id, { show: page.show, waveIn: page.waveIn }));
}

export function movePage({ id }: Page, by: 1 | -1): void {
  changeLesson(({ pages }) => {
    const from = pages.findIndex((page) => page.id === id);
    return { pages: pages.toSpliced(from, 1).toSpliced(from + by, 0, pages[from]) };
  });
}

export function deletePage(page: Page): void {
  const before = draft().pages;
  const index = before.findIndex(({ id }) => id === page.id);
  turnTo((before.at(index + 1) ?? before[index - 1]).id);
  changeLesson(({ pages }) => ({ pages: pages.toSpliced(index, 1) }));
  offerUndo(`Page ${index + 1} was deleted.`, () => insertPage(page, index));
}

/** The next notice takes it away, and so does the next document, to which it would not apply. */
export function offerUndo(text: string, undo: () => void): void {
  notify({ tone: 'info', text, leavesWithDocument: true, action: { label: 'Undo', run: undo } });
}

/** Puts a page on the bench, or its solution. Edits there that no page holds become a document of their own. */
export function turnTo(id: number, source?: string): void {
  const bench = useWorkspace.getState();
  const { pages } = draft();
  const page = pages.find((each) => each.id === id);
  if (!page) return;
  if (!pages.some((each) => holdsWork(each, bench))) {
    const workspace = { ...bench, ownLesson: null, writtenPage: null };
    void tab.library.saver
      .save(tab.library.create({ workspace, dump: null }, { isListed: true }))
      .then(() => announceChange());
    notify({ tone: 'info', text: 'No page held your last edits, so they are now a document of their own in My work.' });
  }
  const { ownLesson, largeType } = bench;
  updateWorkspace({
    ...page.show,
    ...(source !== undefined && { source, ...NO_IDS }),
    ownLesson,
    largeType,
    writtenPage: id,
  });
}

function holdsWork({ show, exercise }: Page, bench: Workspace): boolean {
  const sources = [show.source, exercise?.kind === 'rewrite' && exercise.solution];
  return (
    sources.includes(bench.source) && hasSameWork({ ...show, source: bench.source }, { ...bench, ownLesson: null })
  );
}

/** Leaving the lesson leads back here. */
export async function tryAsStudent({ id }: Page): Promise<void> {
  const reading = sharedLesson(encodeLesson(draft()));
  const { pages } = reading.lesson;
  await showPage(reading, pages.find((page) => page.id === id) ?? pages[0], 'push');
}

export function saveLessonFile(): void {
  const lesson = draft();
  download(new Blob([encodeLesson(lesson)]), (lesson.title || FIRST_TITLE) + LESSON_EXTENSION);
}
