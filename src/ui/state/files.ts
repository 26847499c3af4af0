/** The files of the document on show: one main file, and those that it may include. */
import { create } from 'zustand';
import { sourceLength, type Workspace } from '../../formats/workspace.ts';
import { MAX_SOURCE_BYTES, UNNAMED_SOURCE, type SourceFile, type Span } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { counted } from '../controls/words.ts';
import { notify, notifyProblem } from './notices.ts';
import { useSession } from './session.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from './workspace.ts';

/** Where the editor is to put its caret. It clears this once it has. */
export const useJump = create<Span | null>(() => null);

export function mainPathOf({ sourceName }: Workspace): string {
  return sourceName ?? UNNAMED_SOURCE;
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** As in a span: undefined for the main file. */
export function shownFileOf({ files, shownFile }: Workspace): string | undefined {
  return files.find(({ path }) => path === shownFile)?.path;
}

export function textAt(workspace: Workspace, path: string): string | undefined {
  return path === mainPathOf(workspace) ? workspace.source : workspace.files.find((file) => file.path === path)?.text;
}

/** The change that gives a file this text. A file that is not there yet is added. */
export function withText(workspace: Workspace, { path, text }: SourceFile): Partial<Workspace> {
  if (path === mainPathOf(workspace)) return { source: text, ...NO_IDS };
  const at = workspace.files.findIndex((file) => file.path === path);
  return { files: workspace.files.toSpliced(at < 0 ? workspace.files.length : at, 1, { path, text }), ...NO_IDS };
}

export function showFile(path: string | undefined): void {
  const { fileTabs } = useWorkspace.getState();
  const isNew = path !== undefined && !fileTabs.includes(path);
  updateWorkspace({ shownFile: path ?? null, fileTabs: isNew ? [...fileTabs, path] : fileTabs });
}

export function jumpTo(span: Span): void {
  showFile(span.file);
  useJump.setState({ ...span }, true);
}

export function closeTab(path: string): void {
  const { fileTabs, shownFile } = useWorkspace.getState();
  const rest = fileTabs.filter((other) => other !== path);
  updateWorkspace({ fileTabs: rest, shownFile: shownFile === path ? (rest.at(-1) ?? null) : shownFile });
}

/** The entry point and the profile were chosen for the file that was the main one. */
export function makeMain(path: string): void {
  const workspace = useWorkspace.getState();
  const former = { path: mainPathOf(workspace), text: workspace.source };
  updateWorkspace({
    source: textAt(workspace, path),
    sourceName: path,
    files: [former, ...workspace.files.filter((file) => file.path !== path)],
    fileTabs: workspace.fileTabs.map((tab) => (tab === path ? former.path : tab)),
    shownFile: null,
    entry: null,
    profile: null,
    function: null,
    ...NO_IDS,
  });
}

function putFiles(files: readonly SourceFile[]): void {
  updateWorkspace(
    files.reduce((workspace, file) => ({ ...workspace, ...withText(workspace, file) }), useWorkspace.getState()),
  );
}

function announceWithUndo(text: string, earlier: readonly SourceFile[]): void {
  notify({
    tone: 'done',
    text,
    action: earlier.length > 0 ? { label: 'Undo', run: () => putFiles(earlier) } : undefined,
  });
}

export function removeFile(path: string): void {
  const { files } = useWorkspace.getState();
  closeTab(path);
  updateWorkspace({ files: files.filter((file) => file.path !== path), ...NO_IDS });
  announceWithUndo(
    `${path} was removed from this document.`,
    files.filter((file) => file.path === path),
  );
}

function pathForInclude(name: string): string {
  return name.replaceAll('\\', '/');
}

export function createMissingFile(name: string): void {
  const path = pathForInclude(name);
  if (textAt(useWorkspace.getState(), path) === undefined) putFiles([{ path, text: '' }]);
  jumpTo({ file: path, line: 1, column: 1 });
}

/** The name in the `#include` that is waiting for a file like this, if one is. */
export function includeAwaiting({ name }: File): string | undefined {
  const wanted = baseName(name).toLowerCase();
  return useSession.getState().shader?.missingFiles.find((missing) => baseName(missing).toLowerCase() === wanted);
}

/** The path of the one file of the document that has this name, if there is just one. */
function namesakeOf({ name }: File): string | undefined {
  const workspace = useWorkspace.getState();
  const paths = [mainPathOf(workspace), ...workspace.files.map(({ path }) => path)];
  const alike = paths.filter((path) => baseName(path).toLowerCase() === name.toLowerCase());
  return alike.length === 1 ? alike[0] : undefined;
}

/**
 * A file takes the path that a missing include has for it, or else replaces its namesake. One file that was picked for
 * `missing` takes that path under any name.
 */
export async function addFiles(picked: readonly File[], missing?: string): Promise<void> {
  const { openings } = useSession.getState();
  if (picked.reduce((bytes, { size }) => bytes + size, sourceLength(useWorkspace.getState())) > MAX_SOURCE_BYTES) {
    return notifyProblem(
      `Nothing was added: a document's files can be at most ${MAX_SOURCE_BYTES / 2 ** 20} MB together.`,
    );
  }
  const pathOf = (file: File): string =>
    pathForInclude(
      includeAwaiting(file) ?? (picked.length === 1 ? missing : undefined) ?? namesakeOf(file) ?? file.name,
    );
  const paths = picked.map(pathOf);
  const texts = await callEngine((api) => api.readTexts(picked)).catch(() => null);
  if (!texts) return notifyProblem('Nothing was added, because a file could not be read.');
  if (openings !== useSession.getState().openings || picked.length === 0) return;
  const replaced = paths.flatMap((path) => {
    const text = textAt(useWorkspace.getState(), path);
    return text === undefined ? [] : [{ path, text }];
  });
  putFiles(paths.map((path, at) => ({ path, text: texts[at] })));
  const added = paths.length === 1 ? paths[0] : counted(paths.length, 'file');
  announceWithUndo(
    `Added ${added}${replaced.length > 0 ? `, replacing ${counted(replaced.length, 'file')}` : ''}.`,
    replaced,
  );
}
