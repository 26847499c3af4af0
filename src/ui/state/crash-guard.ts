/**
 * An input that hangs the compiler, or takes the whole tab down with it, would do so again on every reload. A mark in
 * `sessionStorage` stands while a compile is unfinished, and a page that finds it waits to be asked.
 */
import type { OpenDocument } from '../documents/open-document.ts';

const KEY = 'reconverge.compiling';

let guarded: OpenDocument | undefined;

export function guardDocument(document: OpenDocument): void {
  guarded = document;
}

/** Another document in the same tab has done nothing wrong. A link that was not stored has a new id on each visit. */
function suspect(): string {
  return location.hash.slice(-24) || (guarded?.entry.id ?? '');
}

export function markCompiling(isCompiling: boolean): void {
  try {
    if (isCompiling) sessionStorage.setItem(KEY, suspect());
    else sessionStorage.removeItem(KEY);
  } catch {
    // Without storage, the watchdog still ends a hang.
  }
}

export function wasLeftCompiling(): boolean {
  try {
    return sessionStorage.getItem(KEY) === suspect();
  } catch {
    return false;
  }
}
