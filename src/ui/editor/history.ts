/** Changes the main file from outside the editor, through its history, whether or not the editor is on show. */
import { Range, type editor } from 'monaco-editor/editor';
import type { OpenDocument } from '../documents/open-document.ts';
import { tab } from '../state/documents.ts';
import { catchUp, editingOf } from './models.ts';

function mainModel(): editor.ITextModel {
  const editing = editingOf(tab.current as OpenDocument, undefined);
  catchUp(editing);
  return editing.model;
}

/**
 * One step to undo. Only the stretch that differs is replaced, so the caret stays. It gives way to typing meanwhile.
 */
export async function rewriteSource(rewrite: (text: string) => Promise<string>): Promise<void> {
  const model = mainModel();
  const [before, version] = [model.getValue(), model.getVersionId()];
  const after = (await rewrite(before)).replace(/\r?\n/g, model.getEOL());
  if (after === before || model.isDisposed() || model.getVersionId() !== version) return;
  const [old, lines] = [before, after].map((text) => text.split(model.getEOL()));
  const shorter = Math.min(old.length, lines.length);
  let [head, tail] = [0, 0];
  while (head + 1 < shorter && old[head] === lines[head]) head++;
  while (head + tail + 1 < shorter && old.at(-1 - tail) === lines.at(-1 - tail)) tail++;
  const last = old.length - tail;
  const range = new Range(head + 1, 1, last, model.getLineMaxColumn(last));
  model.pushStackElement();
  model.pushEditOperations([], [{ range, text: lines.slice(head, lines.length - tail).join('\n') }], () => null);
  model.pushStackElement();
}

export async function travelInHistory(direction: 'undo' | 'redo'): Promise<void> {
  await mainModel()[direction]();
}
