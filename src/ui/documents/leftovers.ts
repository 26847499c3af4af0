/**
 * Work that waits in web storage for the database: the last edits of a tab that closed before it could finish a write,
 * and the drafts of version 0.1.
 */
import { toHex } from '@exodus/bytes/hex.js';
import { sha256 } from '@noble/hashes/sha2.js';
import * as v from 'valibot';
import { changeSchema, type Change } from '../../formats/document.ts';
import { decodeDraft } from '../../formats/draft.ts';
import { createWorkspace, workOf, type Workspace } from '../../formats/workspace.ts';
import type { Browser } from './browser.ts';
import { newEntry } from './open-document.ts';

const PARTING_PREFIX = 'reconverge.unsaved.';
/** In `sessionStorage`, the end of the tab's address follows it. */
const DRAFT_KEY = 'reconverge.draft';
/** Followed by the time at which another tab wrote over it. */
const DISPLACED_PREFIX = 'reconverge.displaced.';

const partingSchema = v.pipe(v.string(), v.parseJson(), changeSchema);

export interface Leftover {
  readonly change: Change;
  /** `own-draft` is the copy that this tab had on show at this address. */
  readonly kind: 'parting' | 'draft' | 'own-draft';
  /** Removes it, unless it has been written to since it was read. */
  readonly discard: () => void;
}

/** A closing tab cannot wait for the database, but `localStorage` takes a change at once. Returns whether it did. */
export function leaveParting(browser: Browser, writer: string, change: Change): boolean {
  try {
    browser.localStorage.setItem(PARTING_PREFIX + writer, JSON.stringify(change));
    return true;
  } catch {
    return false;
  }
}

export function discardParting(browser: Browser, writer: string): void {
  try {
    browser.localStorage.removeItem(PARTING_PREFIX + writer);
  } catch {
    // Storage that is switched off holds nothing.
  }
}

export function partingChanges(browser: Browser): Leftover[] {
  return itemsOf(() => browser.localStorage, PARTING_PREFIX).map(({ text, discard }) => {
    const parsed = v.safeParse(partingSchema, text);
    return { change: parsed.success ? parsed.output : changeOfDraft(text, Date.now()), kind: 'parting', discard };
  });
}

/** Of drafts with the same work, the last one's view is kept, so this tab's own come last. */
export function oldDrafts(browser: Browser): Leftover[] {
  const now = Date.now();
  const ownKey = DRAFT_KEY + browser.location.hash.slice(-24);
  const displaced = itemsOf(() => browser.localStorage, DISPLACED_PREFIX);
  const drafts = itemsOf(() => browser.localStorage, DRAFT_KEY);
  const copies = itemsOf(() => browser.sessionStorage, DRAFT_KEY);
  const leftover = ({ text, discard }: Item, time: number, isOwn = false): Leftover => ({
    change: changeOfDraft(text, time),
    kind: isOwn ? 'own-draft' : 'draft',
    discard,
  });
  return [
    ...displaced.map((item) => leftover(item, Math.min(Number(item.key.slice(DISPLACED_PREFIX.length)) || 0, now - 2))),
    ...copies.filter(({ key }) => key !== ownKey).map((item) => leftover(item, now - 1)),
    ...drafts.map((item) => leftover(item, now)),
    ...copies.filter(({ key }) => key === ownKey).map((item) => leftover(item, now, true)),
  ];
}

/** The id follows from the work, so copies of one draft become one document, whichever tabs migrate them. */
function changeOfDraft(text: string, time: number): Change {
  const { workspace, name } = readDraft(text);
  const work = workOf(workspace);
  const id = toHex(sha256(new TextEncoder().encode(JSON.stringify(work)))).slice(0, 16);
  const entry = newEntry({ workspace, dump: null }, { isListed: true, name });
  return {
    entry: { ...entry, id, revision: { writer: id, edits: 0 }, editedAt: time, shownAt: time },
    work,
    base: null,
  };
}

/** What cannot be read may still hold a source that its owner can pick out. */
function readDraft(text: string): { workspace: Workspace; name: string | null } {
  try {
    return { workspace: decodeDraft(text), name: null };
  } catch {
    return { workspace: createWorkspace({ source: text }), name: 'A damaged draft' };
  }
}

interface Item {
  readonly key: string;
  readonly text: string;
  readonly discard: () => void;
}

function itemsOf(reach: () => Storage, prefix: string): Item[] {
  try {
    const storage = reach();
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '');
    return keys
      .filter((key) => key.startsWith(prefix))
      .flatMap((key) => {
        const text = storage.getItem(key);
        const discard = (): void => {
          if (storage.getItem(key) === text) storage.removeItem(key);
        };
        return text === null ? [] : [{ key, text, discard }];
      });
  } catch {
    return [];
  }
}
