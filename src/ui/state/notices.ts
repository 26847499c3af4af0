import { create } from 'zustand';

export interface Notice {
  /** A `problem` stays until it is dismissed; `done` leaves by itself. */
  readonly tone: 'done' | 'info' | 'problem';
  readonly text: string;
  /** It speaks of the document on show, and would be false of the next. */
  readonly leavesWithDocument?: boolean;
  readonly action?: { readonly label: string; readonly run: () => void };
  /** Text to copy by hand, when the clipboard refused it. */
  readonly copyable?: string;
}

/** One notice at a time: a newer one replaces it. */
export const useNotice = create<Notice | null>(() => null);

export function notify(notice: Notice | null): void {
  useNotice.setState(notice, true);
}

export function notifyProblem(text: string): void {
  notify({ tone: 'problem', text });
}

export async function copyText(text: string, confirmation: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    notify({ tone: 'done', text: confirmation });
  } catch {
    notify({ tone: 'problem', text: 'The browser refused the clipboard. Copy it from here:', copyable: text });
  }
}
