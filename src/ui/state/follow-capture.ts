/** Follows `reconverge capture --watch`: each new dump takes the place of the last, and the workspace carries over. */
import { decodeDocumentFile } from '../../formats/document-file.ts';
import { FOLLOWED_KEY, type ServedNews } from '../../formats/served.ts';
import { REPLACE } from '../documents/tab.ts';
import { tab } from './documents.ts';
import { notify, useNotice, type Notice } from './notices.ts';
import { openWhenRead } from './open.ts';
import { useSession } from './session.ts';
import { NO_IDS, useWorkspace } from './workspace.ts';

/** The dump that this tab follows. It outlasts a reload. */
interface Followed {
  readonly dumpId: string;
  readonly name: string;
  readonly revision: string;
}

let followed: Followed | null = null;
let news: ServedNews | null = null;
let events: EventSource | null = null;
let failure: Notice | null = null;
let isCatchingUp = false;

/** With a revision, starts following the dump on show. Without, goes on from before the reload. */
export function followCapture(revision?: string): void {
  if (revision === undefined) followed = JSON.parse(sessionStorage.getItem(FOLLOWED_KEY) ?? 'null') as Followed | null;
  else noteShown(revision);
  listen();
}

useSession.subscribe((now, before) => now.openings !== before.openings && void catchUp());
document.addEventListener('visibilitychange', listen);

function noteShown(revision: string): void {
  const dump = tab.current?.entry.dump;
  if (!dump) return;
  followed = { dumpId: dump.id, name: dump.name, revision };
  try {
    sessionStorage.setItem(FOLLOWED_KEY, JSON.stringify(followed));
  } catch {
    // Without storage, a reload starts afresh anyway.
  }
}

/** A browser has only a few connections for each server, so a hidden tab gives its own up. */
function listen(): void {
  events?.close();
  events = followed && !document.hidden ? new EventSource('./opened-file/news') : null;
  events?.addEventListener('message', ({ data }: MessageEvent<string>) => {
    news = JSON.parse(data) as ServedNews;
    void catchUp();
  });
  events?.addEventListener('error', () => {
    news = null;
    // It tries again by itself while nothing answers, so a capture that is started again is followed too.
    if (isOnShow() && failure?.tone !== 'info')
      report({ tone: 'info', text: 'The capture has ended, so saves no longer show here.' });
  });
}

function isOnShow(): boolean {
  return followed !== null && tab.current?.entry.dump?.id === followed.dumpId;
}

function report(notice: Notice | null): void {
  if (notice || useNotice.getState() === failure) notify((failure = notice && { ...notice, leavesWithDocument: true }));
  else failure = null;
}

/** The news waits while another document is on show. */
async function catchUp(): Promise<void> {
  if (isCatchingUp) return;
  isCatchingUp = true;
  const isCurrent = (): boolean => isOnShow() && news?.name === followed?.name;
  for (let tried: string | undefined; isCurrent() && ![tried, followed?.revision].includes(news?.revision);) {
    tried = news?.revision;
    await showLatest();
  }
  isCatchingUp = false;
  if (isCurrent()) report(news?.problem ? { tone: 'problem', text: `The compiler failed: ${news.problem}` } : null);
}

async function showLatest(): Promise<void> {
  const response = await fetch('./opened-file').catch(() => null);
  const served = await response?.blob().then(decodeDocumentFile, () => null);
  const revision = response?.headers.get('x-revision');
  if (!served?.dump || !revision || !isOnShow()) return;
  const { dump } = served;
  // A dump numbers its lines afresh, so an id would mean another line.
  const read = async () => ({ dump, workspace: { ...useWorkspace.getState(), ...NO_IDS } });
  await openWhenRead(dump.name, read, { ...REPLACE, fragment: location.hash });
  if (tab.current?.dump === dump) noteShown(revision);
}
