/**
 * An input that hangs the compiler, or takes the whole tab down with it, would do so again on every reload. A mark in
 * `sessionStorage` stands while a compile is unfinished, and a page that finds it waits to be asked.
 */

const KEY = 'reconverge.compiling';

let guarded = '';

/** Another document in the same tab has done nothing wrong. A link that was not stored has a new id on each visit. */
export function guardDocument(id: string): void {
  guarded = location.hash.slice(-24) || id;
}

export function markCompiling(isCompiling: boolean): void {
  try {
    if (isCompiling) sessionStorage.setItem(KEY, guarded);
    else sessionStorage.removeItem(KEY);
  } catch {
    // Without storage, the watchdog still ends a hang.
  }
}

export function wasLeftCompiling(): boolean {
  try {
    return sessionStorage.getItem(KEY) === guarded;
  } catch {
    return false;
  }
}
