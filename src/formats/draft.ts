/** The draft: the user's own work, as JSON for the browser's storage. */
import * as v from 'valibot';
import { FormatError, workspaceSchema, type Workspace } from './workspace.ts';

const FORMAT = 1;

const draftSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({ format: v.literal(FORMAT), workspace: workspaceSchema }),
);

export function encodeDraft(workspace: Workspace): string {
  return JSON.stringify({ format: FORMAT, workspace });
}

export function decodeDraft(text: string): Workspace {
  const draft = v.safeParse(draftSchema, text);
  if (!draft.success) throw new FormatError('The saved draft is damaged, or comes from a newer Reconverge.');
  return draft.output.workspace;
}
