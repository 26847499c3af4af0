/** Each file of each document has a model of its own, so that undo never reaches into another. */
import { editor, Uri } from 'monaco-editor/editor';
import { machineLanguageOf } from '../../protocol/index.ts';
import type { OpenDocument } from '../documents/open-document.ts';
import { looksLikeShader } from '../examples/shaders.ts';
import { tab } from '../state/documents.ts';
import { mainPathOf, textAt, withText } from '../state/files.ts';
import { viewsForSketch, viewsForSource } from '../state/open.ts';
import { isForEditor, openPasted } from '../state/paste.ts';
import { editSource, updateWorkspace, useWorkspace } from '../state/workspace.ts';
import { HLSL, IR } from './monaco.ts';

export interface Editing {
  readonly document: OpenDocument;
  readonly path: string;
  readonly model: editor.ITextModel;
  /** What the document had for the file when the model last agreed with it. Null while the model catches up. */
  text: string | null;
  /** The caret and the scrolling, while no editor shows the model. */
  viewState: editor.ICodeEditorViewState | null;
}

/** By their models' addresses. */
const editings = new Map<string, Editing>();
let modelsMade = 0;

/** `file` is as in a span. A model is made when it is first needed, since a document may have hundreds of files. */
export function editingOf(document: OpenDocument, file: string | undefined): Editing {
  const path = file ?? mainPathOf(document.workspace);
  for (const [address, other] of editings) {
    if (other.document === document || tab.library.remembers(other.document) || other.model.isAttachedToEditor())
      continue;
    other.model.dispose();
    editings.delete(address);
  }
  const known = [...editings.values()].find((other) => other.document === document && other.path === path);
  return known ?? createEditing(document, path);
}

export function editingAt(uri: Uri): Editing | undefined {
  return editings.get(uri.toString());
}

/** As in a span. */
export function fileOf({ document, path }: Editing): string | undefined {
  return path === mainPathOf(document.workspace) ? undefined : path;
}

/** A file that was added may have replaced the text. That can be undone like any edit. */
export function catchUp(editing: Editing): void {
  const { document, path, model } = editing;
  const text = textAt(document.workspace, path);
  if (text === undefined || text === editing.text) return;
  editing.text = null;
  model.pushStackElement();
  model.pushEditOperations([], [{ range: model.getFullModelRange(), text }], () => null);
  model.pushStackElement();
  editing.text = text;
}

export function keepViewState(editing: Editing, view: editor.ICodeEditor): void {
  editing.viewState = view.saveViewState();
}

function createEditing(document: OpenDocument, path: string): Editing {
  const { workspace } = document;
  const text = textAt(workspace, path) ?? '';
  // The list of references names a file by the path of its address.
  const uri = Uri.from({ scheme: 'inmemory', path: `/${path.replace(/^\/+/, '')}`, query: String(++modelsMade) });
  // The compiler has the last word on the language.
  const isShader = workspace.sourceName !== null || workspace.files.length > 0;
  const model = editor.createModel(text, isShader ? HLSL : IR, uri);
  const editing: Editing = { document, path, model, text, viewState: null };
  model.updateOptions({ tabSize: 2 });
  model.onDidChangeContent((event) => editing.text !== null && storeEdit(editing, event));
  editings.set(uri.toString(), editing);
  return editing;
}

function storeEdit(editing: Editing, { changes, isUndoing, isRedoing }: editor.IModelContentChangedEvent): void {
  const { document, path, model } = editing;
  // Dragged text arrives without a paste event.
  const dropped = isUndoing || isRedoing ? undefined : changes.find(({ text }) => !isForEditor(text));
  if (dropped) {
    queueMicrotask(() => void model.undo());
    return openPasted(dropped.text);
  }
  const text = model.getValue();
  editing.text = text;
  // An edit that was under way, such as a rename, may land after its document has left the screen.
  if (tab.current !== document) {
    return tab.update(document, { ...document.workspace, ...withText(document.workspace, { path, text }) });
  }
  const workspace = useWorkspace.getState();
  if (fileOf(editing) !== undefined) return updateWorkspace(withText(workspace, { path, text }));
  editSource(text);
  if (changes.some((change) => looksLikeShader(change.text) || machineLanguageOf(change.text)))
    updateWorkspace(viewsForSource(text, workspace.source));
  else if (workspace.lesson === null) updateWorkspace(viewsForSketch(text, workspace.source));
}
