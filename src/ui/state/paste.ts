/** Keeps pass dumps and oversized text out of the editor, which would take seconds to swallow them. */
import { MAX_SOURCE_BYTES } from '../../protocol/index.ts';
import { openText } from './open.ts';

export const PASTE_NAME = 'the pasted text';

/** Only a hint: the engine decides what the text is. */
export function belongsInWorker(text: string): boolean {
  return text.length > MAX_SOURCE_BYTES || /\*\*\* IR Dump |^BISECT: /m.test(text);
}

/** A paste with no text field in focus opens as a file would. Returns what stops listening. */
export function interceptPastes(): () => void {
  const onPaste = (event: ClipboardEvent): void => {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    const intoField = event.target instanceof Element && event.target.closest('input, textarea, .monaco-editor');
    if (text === '' || (intoField && !belongsInWorker(text))) return;
    event.preventDefault();
    event.stopPropagation();
    void openText(text, PASTE_NAME);
  };
  addEventListener('paste', onPaste, true);
  return () => removeEventListener('paste', onPaste, true);
}
