import type { Page } from '../../formats/lesson.ts';
import type { Workspace } from '../../formats/workspace.ts';
import type { Route } from '../documents/tab.ts';
import { tab } from '../state/documents.ts';
import { useSession, type Session } from '../state/session.ts';
import { seekWave } from '../state/wave.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { isPractice, pageAsWritten, positionIn, type Reading } from './reading.ts';

/** Shows what the user last made of a page, or else the page as it was written. */
export async function showPage(reading: Reading, page: Page, history = historyOfTurn(reading)): Promise<void> {
  const workspace = pageToShow(reading, page);
  await tab.openLesson(workspace, { history, fragment: fragmentOf(reading) });
  if (workspace.largeType && useWorkspace.getState().lesson) updateWorkspace({ largeType: true });
}

/** A shared lesson has no address but its link. */
function fragmentOf(reading: Reading): string {
  if (isPractice(reading)) return `#${reading.id}`;
  return reading.ownLesson === null ? `#lesson/${reading.id}` : '';
}

/** Turning a page adds nothing to the history, so Back leaves the lesson, or returns to the link that led into it. */
function historyOfTurn(reading: Reading): Route['history'] {
  return location.hash === fragmentOf(reading) ? 'replace' : 'push';
}

/** Opens the page afresh, or with another source. What the user made of it stays in My work, and Back leads to it. */
export function showOriginal(reading: Reading, page: Page, source?: string): void {
  const workspace = { ...pageToShow(reading, page), ...(source !== undefined && { source, ...NO_IDS }) };
  tab.open({ workspace, dump: null }, { history: 'push', fragment: fragmentOf(reading) });
}

/** The block at which a page's wave starts can be found only once the wave has run. Returns what stops waiting. */
export function placeWave(block: string): () => void {
  const { openings } = useSession.getState();
  const place = (session: Session): void => {
    if (!session.timeline || session.openings !== openings) return;
    stop();
    if (useWorkspace.getState().wavePosition === 0) seekWave(positionIn(session.timeline, block) ?? 0);
  };
  const stop = useSession.subscribe(place);
  place(useSession.getState());
  return stop;
}

/** Large type stays on from one page to the next, since the projector is still there. */
function pageToShow(reading: Reading, page: Page): Workspace {
  const shown = useWorkspace.getState();
  return { ...pageAsWritten(reading, page), largeType: shown.lesson !== null && shown.largeType };
}
