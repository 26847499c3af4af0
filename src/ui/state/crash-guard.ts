/**
 * An input that hangs the compiler, or takes the whole tab down with it, would do so again on every reload. A mark in
 * `sessionStorage` stands while a compile is unfinished, and a page that finds it waits to be asked.
 */

const KEY = 'reconverge.compiling';

/** Another link in the same tab has done nothing wrong. */
function address(): string {
  return location.hash.slice(-24);
}

export function markCompiling(isCompiling: boolean): void {
  try {
    if (isCompiling) sessionStorage.setItem(KEY, address());
    else sessionStorage.removeItem(KEY);
  } catch {
    // Without storage, the watchdog still ends a hang.
  }
}

export function wasLeftCompiling(): boolean {
  try {
    return sessionStorage.getItem(KEY) === address();
  } catch {
    return false;
  }
}
