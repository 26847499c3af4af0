/** The single draft that version 0.1 kept in the browser. It is read in order to become a document. */
import * as v from 'valibot';
import { withAnchors } from './first-release.ts';
import { FormatError, workspaceSchema, type Workspace } from './workspace.ts';

const draftSchema = v.pipe(v.string(), v.parseJson(), v.object({ format: v.literal(1), workspace: workspaceSchema }));

export function decodeDraft(text: string): Workspace {
  const draft = v.safeParse(draftSchema, text);
  if (!draft.success) throw new FormatError('The saved draft is damaged.');
  return withAnchors(draft.output.workspace);
}
