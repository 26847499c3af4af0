/** Which documents the tabs have on show. A lock says so, since the browser lets go of it however its tab ends. */
import type { Browser } from './browser.ts';

export interface Showing {
  readonly id: string;
  readonly writer: string;
}

const PREFIX = 'reconverge.showing ';

/** Returns what takes it back. */
export function announce({ navigator }: Browser, { id, writer }: Showing): () => void {
  let withdraw = (): void => {};
  const withdrawn = new Promise<void>((resolve) => (withdraw = resolve));
  // Without locks, revisions still keep one tab from writing over edits that it has not seen.
  navigator.locks?.request(`${PREFIX}${id} ${writer}`, { mode: 'shared' }, () => withdrawn).catch(() => {});
  return withdraw;
}

export async function everyShowing({ navigator }: Browser): Promise<Showing[]> {
  const snapshot = await navigator.locks?.query().catch(() => undefined);
  return (snapshot?.held ?? []).flatMap(({ name = '' }) => {
    const [id, writer] = name.slice(PREFIX.length).split(' ');
    return name.startsWith(PREFIX) ? [{ id, writer }] : [];
  });
}
