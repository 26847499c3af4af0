/** Each document has a model of its own, so that undo never reaches into another. */
import { editor } from 'monaco-editor/editor';
import type { OpenDocument } from '../documents/open-document.ts';
import { isDxcShader } from '../examples/shaders.ts';
import { tab } from '../state/documents.ts';
import { viewsForSource } from '../state/open.ts';
import { isForEditor, openPasted } from '../state/paste.ts';
import { editSource, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { LANGUAGE } from './monaco.ts';

export interface Editing {
  readonly model: editor.ITextModel;
  /** The caret and the scrolling, while no editor shows the model. */
  viewState: editor.ICodeEditorViewState | null;
}

const editings = new Map<OpenDocument, Editing>();

/** Only the editor changes a document's source, so a model never has to catch up. */
export function editingOf(document: OpenDocument): Editing {
  for (const [other, { model }] of editings) {
    if (tab.library.remembers(other) || model.isAttachedToEditor()) continue;
    model.dispose();
    editings.delete(other);
  }
  const editing = editings.get(document) ?? { model: createModel(document), viewState: null };
  editings.set(document, editing);
  return editing;
}

export function keepViewState(editing: Editing, view: editor.ICodeEditor): void {
  editing.viewState = view.saveViewState();
}

function createModel(document: OpenDocument): editor.ITextModel {
  const model = editor.createModel(document.workspace.source, LANGUAGE);
  model.updateOptions({ tabSize: 2 });
  model.onDidChangeContent(({ changes, isUndoing, isRedoing }) => {
    // Dragged text arrives without a paste event.
    const dropped = isUndoing || isRedoing ? undefined : changes.find(({ text }) => !isForEditor(text));
    if (dropped) {
      queueMicrotask(() => void model.undo());
      return openPasted(dropped.text);
    }
    const source = model.getValue();
    // An edit that was under way, such as a rename, may land after its document has left the screen.
    if (tab.current !== document) return tab.update(document, { ...document.workspace, source });
    const replaced = useWorkspace.getState().source;
    editSource(source);
    if (changes.some(({ text }) => isDxcShader(text))) updateWorkspace(viewsForSource(source, replaced));
  });
  return model;
}
