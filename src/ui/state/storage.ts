/**
 * The draft lives in `localStorage`. Each tab also keeps its own copy in `sessionStorage`, so that a reload brings back
 * that tab's work even when another tab wrote the draft last, or when the work came from a link.
 */
import { create } from 'zustand';
import { decodeDraft, encodeDraft } from '../../formats/draft.ts';
import { FormatError, type Workspace } from '../../formats/workspace.ts';
import { notifyProblem } from './notices.ts';
import { useWorkspace } from './workspace.ts';

const DRAFT_KEY = 'reconverge.draft';
/** Followed by a time: a draft that a tab found in place of its own, and moved aside. */
const DISPLACED_PREFIX = 'reconverge.displaced.';
const SAVE_DELAY_MS = 250;

/** Set while the workspace is someone else's, as when it came from a link. It is then never saved as the draft. */
export const useBorrowed = create<string | null>(() => null);

let unsaved: number | null = null;
let warnedOfStorage = false;
/** The source of the user's own work, as this tab last read or wrote it. Any other in storage is another tab's. */
let knownSource: string | undefined;
/** The user's own work, while storage will not take it. */
let unstored: Workspace | null = null;

function tabKey(): string {
  return `${DRAFT_KEY}${location.hash.slice(-24)}`;
}

export function loadDraft(): Workspace | null {
  return unstored ?? load(() => localStorage.getItem(DRAFT_KEY));
}

export function loadTabCopy(): Workspace | null {
  return load(() => sessionStorage.getItem(tabKey()));
}

/** Says that this is the user's own work, as it was found. */
export function startFrom(workspace: Workspace): Workspace {
  if (workspace !== unstored) knownSource = workspace.source;
  return workspace;
}

function load(read: () => string | null): Workspace | null {
  try {
    const text = read();
    return text === null ? null : decodeDraft(text);
  } catch (error) {
    // Disabled storage is reported when there is something to save.
    if (error instanceof FormatError) notifyProblem(error.message);
    return null;
  }
}

export function startSaving(): void {
  useWorkspace.subscribe(() => {
    unsaved ??= window.setTimeout(save, SAVE_DELAY_MS);
  });
  addEventListener('pagehide', savePending);
  addEventListener('beforeunload', (event) => {
    savePending();
    if (unstored && unstored.source !== knownSource) event.preventDefault();
  });
}

export function savePending(): void {
  if (unsaved !== null) save();
}

export function save(): void {
  clearTimeout(unsaved ?? undefined);
  unsaved = null;
  const workspace = useWorkspace.getState();
  const text = encodeDraft(workspace);
  if (useBorrowed.getState() === null) unstored = tryToStore(() => saveDraft(workspace, text)) ? null : workspace;
  tryToStore(() => {
    // A copy that cannot be brought up to date must not come back in place of the draft.
    sessionStorage.removeItem(tabKey());
    sessionStorage.setItem(tabKey(), text);
  });
}

function tryToStore(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    if (!warnedOfStorage) {
      notifyProblem('Storage is full or disabled, so this work will not survive a reload. Share keeps it in a link.');
    }
    warnedOfStorage = true;
    return false;
  }
}

function saveDraft({ source }: Workspace, text: string): void {
  const stored = localStorage.getItem(DRAFT_KEY);
  if (stored !== null && ![knownSource, source].includes(readable(stored)?.source ?? stored)) {
    // Looking around in an old tab must not undo the edits of a newer one.
    if (source === knownSource) return;
    localStorage.setItem(DISPLACED_PREFIX + Date.now(), stored);
  }
  localStorage.setItem(DRAFT_KEY, text);
  for (const { workspace, discard } of displacedDrafts()) if (workspace.source === knownSource) discard();
  knownSource = source;
}

export interface DisplacedDraft {
  readonly workspace: Workspace;
  readonly discard: () => void;
}

/** Newest first. Those that only a newer Reconverge can read stay where they are. */
export function displacedDrafts(): DisplacedDraft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(DISPLACED_PREFIX));
    return keys
      .sort()
      .reverse()
      .flatMap((key) => {
        const workspace = readable(localStorage.getItem(key) ?? '');
        return workspace ? [{ workspace, discard: () => localStorage.removeItem(key) }] : [];
      });
  } catch {
    return [];
  }
}

function readable(text: string): Workspace | null {
  try {
    return decodeDraft(text);
  } catch {
    return null;
  }
}
