import { EdgeListEditor } from '../../compiler/frontend/sketch/edit-edge-list.ts';
import type { Answer, EditedGraph, GraphEdit } from '../../protocol/index.ts';
import { asUnavailable } from '../refusals.ts';

/** An edge list's text after a change to its graph. */
export function editGraph(text: string, edit: GraphEdit): Answer<EditedGraph> {
  try {
    return apply(new EdgeListEditor(text), edit);
  } catch (error) {
    return asUnavailable(error);
  }
}

function apply(editor: EdgeListEditor, edit: GraphEdit): EditedGraph {
  if (edit.kind === 'add-block') {
    const { name = editor.freshName() } = edit;
    return { text: editor.addBlock(name), summary: `Added ${name}.`, subject: name };
  }
  if (edit.kind === 'add-edge') {
    const { from, to = editor.freshName() } = edit;
    return { text: editor.addEdge(from, to), summary: `${from} now leads to ${to}.`, subject: edit.to ? from : to };
  }
  if (edit.kind === 'move-edge') {
    const { from, to, nth, newTarget } = edit;
    const summary = `The edge from ${from} to ${to} ${newTarget ? `now leads to ${newTarget}` : 'is deleted'}.`;
    return { text: editor.moveEdge(from, to, nth, newTarget), summary, subject: newTarget && from };
  }
  const { name } = edit;
  if (edit.kind === 'delete-block') return { text: editor.deleteBlock(name), summary: `Deleted ${name}.` };
  if (edit.kind === 'rename') {
    const { newName } = edit;
    return { text: editor.rename(name, newName), summary: `${name} is now ${newName}.`, subject: newName };
  }
  const summary = `The branch of ${name} is ${edit.divergent ? 'divergent' : 'uniform'}.`;
  return { text: editor.mark(name, edit.divergent), summary, subject: name };
}
