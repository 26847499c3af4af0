/** Keeps links, pass dumps and oversized text out of the editor, which would take seconds to swallow some of them. */
import { findLink } from '../../formats/link.ts';
import { MAX_SOURCE_BYTES } from '../../protocol/index.ts';
import { lessonAt } from '../lessons/start.ts';
import { openLink, openText, openWorkspace, viewsForSource } from './open.ts';
import { pinFor } from './pin.ts';

/** Only a hint: the engine decides what the text is. */
function belongsInWorker(text: string): boolean {
  return text.length > MAX_SOURCE_BYTES || /\*\*\* IR Dump |^BISECT: /m.test(text);
}

function lessonIn(text: string): ReturnType<typeof lessonAt> {
  return /^\s*https?:\S+\s*$/.test(text) && URL.canParse(text) ? lessonAt(new URL(text).hash) : undefined;
}

export function isForEditor(text: string): boolean {
  return !belongsInWorker(text) && findLink(text) === null && !lessonIn(text);
}

/**
 * Whatever address a link has, all that it holds is in its fragment, so nothing is fetched. Any other text may be the
 * only copy, and goes into My work at once.
 */
export function openPasted(text: string): void {
  const [fragment, lesson] = [findLink(text), lessonIn(text)];
  if (fragment !== null) void openLink(fragment);
  else if (lesson) void lesson('push');
  else if (belongsInWorker(text)) void openText(text, 'the pasted text', { isListed: true });
  else openWorkspace({ source: text, ...viewsForSource(text), ...pinFor(text) }, { isListed: true });
}

/** A paste with no text field in focus opens a document. Returns what stops listening. */
export function interceptPastes(): () => void {
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const within = (selector: string): boolean => event.target instanceof Element && !!event.target.closest(selector);
    if (text === '') return;
    // A note may quote a link.
    if (within('.monaco-editor') ? isForEditor(text) : within('input, textarea') && !belongsInWorker(text)) return;
    event.preventDefault();
    event.stopPropagation();
    openPasted(text);
  };
  addEventListener('paste', onPaste, true);
  return () => removeEventListener('paste', onPaste, true);
}
