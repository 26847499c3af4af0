/**
 * Joins this tab's documents to the page: the one on show fills the stores, and every change to them goes back to it.
 */
import { create } from 'zustand';
import { createWorkspace, FormatError } from '../../formats/workspace.ts';
import { Database } from '../documents/database.ts';
import type { OpenDocument } from '../documents/open-document.ts';
import { Tab, type TabEvent } from '../documents/tab.ts';
import { FIRST_EXAMPLE } from '../examples/index.ts';
import { IS_EMBEDDED } from '../shell/embedding.ts';
import { clearOutputFor } from './compile.ts';
import { guardDocument } from './crash-guard.ts';
import { notify, notifyProblem, useNotice } from './notices.ts';
import { NOTHING_SHOWN, updateSession, useSession } from './session.ts';
import { useWorkspace } from './workspace.ts';

export const tab = new Tab(new Database('reconverge'), window, {
  isEmbedded: IS_EMBEDDED,
  welcome: { workspace: createWorkspace(FIRST_EXAMPLE.workspace), dump: null },
  report,
});

/** Grows whenever this tab or another changes what My work lists. */
export const useLibraryVersion = create(() => 0);

/** `visiting` is a document that has not been edited, and so is not in My work. */
export const useKeeping = create<'visiting' | 'kept' | 'refused'>(() => 'visiting');

/** The document that the workspace store holds. It follows `tab.current` at the moment that the store does. */
let shown: OpenDocument | null = null;

const otherTabs = new BroadcastChannel('reconverge.documents');

export function startKeepingDocuments(): void {
  useWorkspace.subscribe((workspace) => {
    if (shown) tab.update(shown, workspace);
    showKeeping();
  });
  otherTabs.addEventListener('message', ({ data }: MessageEvent<{ deleted?: string }>) => {
    useLibraryVersion.setState((version) => version + 1);
    if (data.deleted !== undefined) tab.noteDeletion(data.deleted);
  });
  // A phone may end a hidden tab without another word.
  document.addEventListener('visibilitychange', () => document.hidden && tab.library.part());
  addEventListener('pagehide', () => tab.library.part());
  addEventListener('beforeunload', (event) => tab.library.part() || event.preventDefault());
}

/** For the parts of the page that appear only once there is a document. */
export function useShownDocument(): OpenDocument {
  useSession((session) => session.openings);
  return shown as OpenDocument;
}

export function announceChange(deleted?: string): void {
  useLibraryVersion.setState((version) => version + 1);
  otherTabs.postMessage({ deleted });
}

/** Tells the user if a document cannot be read, or the database fails. Null stands for that. */
export async function reporting<T>(action: Promise<T>): Promise<T | null> {
  try {
    return await action;
  } catch (error) {
    notifyProblem(error instanceof FormatError ? error.message : `The browser's storage failed. ${String(error)}`);
    return null;
  }
}

function showKeeping(): void {
  const { current } = tab;
  if (current?.isRefused || current?.areFilesRefused) useKeeping.setState('refused', true);
  else useKeeping.setState(current?.entry.isListed ? 'kept' : 'visiting', true);
}

function show(document: OpenDocument): void {
  const notice = useNotice.getState();
  if (notice?.tone === 'done' || notice?.leavesWithDocument) notify(null);
  guardDocument(document);
  clearOutputFor(document);
  shown = document;
  useWorkspace.setState(document.workspace, true);
  updateSession({ ...NOTHING_SHOWN, dump: document.dump, openings: useSession.getState().openings + 1 });
}

function report(event: TabEvent): void {
  switch (event.kind) {
    case 'shown':
      show(event.document);
      break;
    case 'saved':
      if (event.document.entry.isListed) announceChange();
      break;
    case 'forked':
      announceChange();
      notify({
        tone: 'info',
        text: 'Another tab has this document too, so your edits are in a copy. My work has both.',
        leavesWithDocument: event.document === shown,
      });
      break;
    case 'deleted':
      if (event.document !== shown) break;
      notify({
        tone: 'info',
        text: 'Another tab deleted this document from My work. An edit puts it back.',
        leavesWithDocument: true,
        action: { label: 'Keep it', run: () => tab.keep() },
      });
      break;
    case 'refused':
      notifyProblem('Storage is full or disabled, so this work may not survive a reload. My work can download it.');
      break;
    case 'files-refused':
      notifyProblem(
        'There is no room to store this dump. Its notes and launch are stored, and My work can download all of it.',
      );
      break;
    case 'salvaged':
      notifyProblem(`Part of this document was damaged and has been reset: ${event.fields.join(', ')}.`);
      break;
  }
  showKeeping();
}
