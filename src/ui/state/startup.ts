/**
 * Decides what an address opens: the document that was there before, a link, a lesson, a served file, or the latest
 * work.
 */
import { isLink } from '../../formats/link.ts';
import { FOLLOWED_KEY } from '../../formats/served.ts';
import { REPLACE } from '../documents/tab.ts';
import { isLessonAddress, lessonAt } from '../lessons/start.ts';
import { IS_EMBEDDED } from '../shell/embedding.ts';
import { startCompiling } from './compile.ts';
import { reporting, startKeepingDocuments, tab } from './documents.ts';
import { startFollowingLineCosts } from './line-costs.ts';
import { startFollowingLiveValues } from './live-values.ts';
import { startFollowingRunProblem } from './problems.ts';
import { startFollowingMarks } from './marks.ts';
import { notify, notifyProblem } from './notices.ts';
import { openFiles, openLink } from './open.ts';
import { startFollowingWave } from './stepper.ts';

const SERVED_FILE_FRAGMENT = '#open';

export async function start(): Promise<void> {
  startFollowingMarks();
  startKeepingDocuments();
  startFollowingWave();
  startFollowingLiveValues();
  startFollowingRunProblem();
  startFollowingLineCosts();
  const ownDraft = await tab.library.start();
  // Going to a fragment fires this too, with no state.
  addEventListener('popstate', () => void followAddress());
  const isServed = location.hash === SERVED_FILE_FRAGMENT;
  const hadPlace = tab.hasPlace;
  const resumesDraft = ownDraft !== undefined && wasReloaded() && !hadPlace && !IS_EMBEDDED;
  if (!resumesDraft || !(await reporting(tab.openStored(ownDraft, REPLACE)))) await followAddress();
  // The server may have been started again on a newer file. An edit would have taken the fragment out of the address.
  if (isServed && hadPlace) void openServedFile();
  else if (hadPlace && tab.current?.dump && sessionStorage.getItem(FOLLOWED_KEY)) void followCapture();
  // The compiler is the larger download, so the page is painted first.
  requestAnimationFrame(() => setTimeout(startCompiling));
  void tab.library.saver.tidy().catch(() => {});
}

function wasReloaded(): boolean {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return navigation?.type !== 'navigate';
}

async function followAddress(): Promise<void> {
  const { hash } = location;
  const namesDocument = tab.hasPlace;
  const found = await reporting(tab.followHistory());
  if (found) return;
  if (isLink(hash)) {
    if (await openLink(hash, 'replace')) return;
  } else if (isLessonAddress(hash)) {
    const lesson = lessonAt(hash);
    if (await lesson?.('replace')) return;
    if (!lesson) notifyProblem('There is no lesson at this address. The Lessons menu lists them all.');
  } else if (namesDocument && found === false) {
    notify({ tone: 'info', text: 'The document that was here is no longer stored.' });
  }
  await showSomething(namesDocument);
  if (hash === SERVED_FILE_FRAGMENT && !namesDocument && !(await openServedFile())) {
    notifyProblem('The server has no file to open. Run `reconverge serve FILE`.');
  }
}

/** An address that opens nothing leaves the document on show where it is. */
async function showSomething(isAway: boolean): Promise<void> {
  if (tab.current && !isAway) tab.stay();
  else await tab.openLatest(REPLACE);
}

/** Returns once it is known whether the server has a file. */
async function openServedFile(): Promise<boolean> {
  const response = await fetch('./opened-file').catch(() => null);
  const name = response?.headers.get('x-file-name');
  if (!response?.ok || !name) return false;
  const file = new File([await response.blob()], decodeURIComponent(name));
  const revision = response.headers.get('x-revision');
  // A capture that is being watched keeps its place across a reload.
  const isFollowed = revision !== null && tab.current?.dump?.name === file.name && sessionStorage.getItem(FOLLOWED_KEY);
  if (isFollowed) void followCapture();
  else {
    void openFiles([file], file.name, { ...REPLACE, fragment: SERVED_FILE_FRAGMENT }).then(async () => {
      if (revision !== null && tab.current?.dump?.name === file.name) await followCapture(revision);
    });
  }
  return true;
}

async function followCapture(revision?: string): Promise<void> {
  (await import('./follow-capture.ts')).followCapture(revision);
}
