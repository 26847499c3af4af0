/** What My work lists, and what it does with a document. */
import { create } from 'zustand';
import { DOCUMENT_EXTENSION, encodeDocumentFile, type DocumentFile } from '../../formats/document-file.ts';
import type { Entry } from '../../formats/document.ts';
import { FormatError, sourceOf } from '../../formats/workspace.ts';
import { callEngine } from '../client/engine.ts';
import { download } from '../controls/download.ts';
import { contentOf, type Listed, type Records } from '../documents/library.ts';
import { announceChange, reporting, tab } from './documents.ts';
import { baseName } from './files.ts';
import { notifyProblem } from './notices.ts';

/** The deletions that this tab can undo, the latest last. */
export const useDeleted = create<readonly Records[]>(() => []);

export function nameOf({ name, dump, mainFunction, lesson, lessonTitle }: Entry): string {
  return name ?? dump?.name ?? (lesson ? null : lessonTitle) ?? mainFunction ?? 'Untitled';
}

/** Gives the list at once, and again if the engine has renamed some after the functions that they now hold. */
export async function listMyWork(show: (documents: readonly Listed[]) => void): Promise<void> {
  const documents = await tab.library.list();
  show(documents);
  // A browser may ask its user about this, which makes more sense here than at their first keystroke.
  if (documents.length > 0 && isSecureContext) void navigator.storage.persist();
  const unnamed = documents.filter(({ knowsMainFunction, dump }) => !knowsMainFunction && !dump);
  // A document that cannot be read keeps the name that it had.
  await Promise.allSettled(unnamed.map(({ id }) => findMainFunction(id)));
  if (unnamed.length > 0) show(await tab.library.list());
}

async function findMainFunction(id: string): Promise<void> {
  const records = await tab.library.records(id);
  if (!records) return;
  const source = sourceOf(contentOf(records).workspace);
  const found = await callEngine((api) => api.mainFunction(source));
  // Most shaders call theirs `main`, so the file's name says more.
  await tab.library.setMainFunction(records.entry, found === 'main' && source.name ? baseName(source.name) : found);
}

export async function openDocument({ id }: Entry): Promise<void> {
  if ((await reporting(tab.openStored(id))) === false) notifyProblem('That document is no longer stored.');
}

/** Without a name, it goes by its main function again. */
export async function renameDocument({ id }: Entry, name: string): Promise<void> {
  await reporting(tab.library.rename(id, name.trim() || null));
  announceChange();
}

export async function duplicateDocument(entry: Entry): Promise<void> {
  await reporting(tab.library.duplicate(entry.id, `${nameOf(entry)} (copy)`));
  announceChange();
}

export async function downloadDocument({ id }: Entry): Promise<void> {
  const records = await reporting(tab.library.records(id));
  if (!records) return;
  const { entry, work } = records;
  try {
    saveAsFile({ name: entry.name, ...contentOf(records) }, nameOf(entry));
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    download(new Blob([JSON.stringify({ entry, work }, null, 2)]), `${nameOf(entry)}.json`);
  }
}

export function saveAsFile(document: DocumentFile, name: string): void {
  download(encodeDocumentFile(document), name + DOCUMENT_EXTENSION);
}

export async function deleteDocument({ id }: Entry): Promise<void> {
  const deleted = await reporting(tab.delete(id));
  if (deleted) useDeleted.setState((earlier) => [...earlier, deleted], true);
  announceChange(id);
}

export async function undoDeletion(): Promise<void> {
  const deleted = useDeleted.getState().at(-1);
  if (!deleted) return;
  useDeleted.setState((earlier) => earlier.slice(0, -1), true);
  await reporting(tab.library.restore(deleted));
  announceChange();
}
