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
const SAVE_DELAY_MS = 250;

/** Set while the workspace is someone else's, as when it came from a link. It is then never saved as the draft. */
export const useBorrowed = create<string | null>(() => null);

let unsaved: number | null = null;
let warnedOfStorage = false;

function tabKey(): string {
  return `${DRAFT_KEY}${location.hash.slice(-24)}`;
}

export function loadDraft(): Workspace | null {
  return load(() => localStorage.getItem(DRAFT_KEY));
}

export function loadTabCopy(): Workspace | null {
  return load(() => sessionStorage.getItem(tabKey()));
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
}

export function savePending(): void {
  if (unsaved !== null) save();
}

export function save(): void {
  clearTimeout(unsaved ?? undefined);
  unsaved = null;
  const text = encodeDraft(useWorkspace.getState());
  try {
    if (useBorrowed.getState() === null) localStorage.setItem(DRAFT_KEY, text);
    sessionStorage.setItem(tabKey(), text);
  } catch {
    if (!warnedOfStorage) notifyProblem('Storage is full or disabled, so this work will not survive a reload.');
    warnedOfStorage = true;
  }
}
