/** Decides what the page opens with: a link, a lesson, the file given to `reconverge serve`, the draft or the first example. */
import { decodeLink, isLink } from '../../formats/link.ts';
import { createWorkspace, FormatError, type Workspace } from '../../formats/workspace.ts';
import { FIRST_EXAMPLE } from '../examples/index.ts';
import { findLesson, LESSON_FRAGMENT, showPage } from '../lessons/navigation.ts';
import { startCompiling } from './compile.ts';
import { notify, notifyProblem, useNotice } from './notices.ts';
import { openFiles, openText, replaceWorkspace, showWorkspace } from './open.ts';
import { startLocatingSelection } from './selection.ts';
import {
  displacedDrafts,
  loadDraft,
  loadTabCopy,
  save,
  savePending,
  startFrom,
  startSaving,
  useBorrowed,
} from './storage.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

const SERVED_FILE_FRAGMENT = '#open';

export async function start(): Promise<void> {
  const tabCopy = wasReloaded() ? loadTabCopy() : null;
  showWorkspace(tabCopy && location.hash === '' ? startFrom(tabCopy) : (tabCopy ?? ownWorkspace()));
  await followFragment(tabCopy);
  if (location.hash === '') offerDisplacedDraft();
  startLocatingSelection();
  startSaving();
  addEventListener('hashchange', () => void followFragment(null));
  // The compiler is the larger download, so the page is painted first.
  requestAnimationFrame(() => setTimeout(startCompiling));
}

/** When two tabs have edited the draft, the work that was written over is offered until it is opened or dismissed. */
function offerDisplacedDraft(): void {
  const displaced = displacedDrafts().find(({ workspace }) => workspace.source !== useWorkspace.getState().source);
  if (!displaced) return;
  const open = (): void => replaceWorkspace(displaced.workspace, "Opened the other tab's work.");
  notify({ tone: 'info', text: 'Another tab saved different work.', action: { label: 'Open it', run: open } });
  const stopWatching = useNotice.subscribe((notice) => {
    stopWatching();
    if (notice === null) displaced.discard();
  });
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.type !== 'navigate';
}

function ownWorkspace(): Workspace {
  return startFrom(loadDraft() ?? createWorkspace(FIRST_EXAMPLE.workspace));
}

/** `edited` is this tab's work on what the fragment opened, from before a reload. */
async function followFragment(edited: Workspace | null): Promise<void> {
  if (isLink(location.hash)) await openLink(edited);
  else if (location.hash.startsWith(LESSON_FRAGMENT)) openLesson(edited);
  else if (location.hash === SERVED_FILE_FRAGMENT) await openServedFile();
  else if (useBorrowed.getState() !== null) returnToDraft();
}

async function openLink(edited: Workspace | null): Promise<void> {
  try {
    const { workspace, otherVersion } = await decodeLink(location.hash);
    borrow('a link');
    if (workspace.excerptOf === null) {
      showWorkspace(edited ?? workspace);
    } else {
      showWorkspace({ ...workspace, source: ownWorkspace().source, excerptOf: null });
      await openText(workspace.source, workspace.excerptOf, true);
    }
    if (otherVersion !== null) {
      notify({ tone: 'info', text: `This link was made by Reconverge ${otherVersion}, so its output may differ.` });
    }
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    notifyProblem(error.message);
  }
}

function openLesson(edited: Workspace | null): void {
  const lesson = findLesson(location.hash.slice(LESSON_FRAGMENT.length));
  if (!lesson) return notifyProblem('There is no lesson at this address. The Lessons menu lists them all.');
  borrow('a lesson');
  if (!edited) showPage(lesson, 0);
}

async function openServedFile(): Promise<void> {
  const response = await fetch('./opened-file').catch(() => null);
  const name = response?.headers.get('x-file-name');
  if (!response?.ok || !name) return notifyProblem('The server has no file to open. Run `reconverge serve FILE`.');
  borrow('a file');
  const file = new File([await response.blob()], decodeURIComponent(name));
  await openFiles([file], file.name);
}

function borrow(lender: string): void {
  savePending();
  useBorrowed.setState(lender, true);
}

function stopBorrowing(): void {
  savePending();
  if (location.hash !== '') history.pushState(null, '', location.pathname + location.search);
  useBorrowed.setState(null, true);
}

export function returnToDraft(): void {
  stopBorrowing();
  showWorkspace(ownWorkspace());
}

export function keepAsDraft(): void {
  stopBorrowing();
  updateWorkspace({ lesson: null });
  save();
}
