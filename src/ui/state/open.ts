/** The ways in: files, pastes, links, examples, and a step turned into a source. Each opens a document of its own. */
import { decodeDocumentFile } from '../../formats/document-file.ts';
import type { Content } from '../../formats/document.ts';
import { decodeLink, findLink } from '../../formats/link.ts';
import {
  createWorkspace,
  FormatError,
  NO_SHADER_FIELDS,
  sketchViews,
  workOf,
  type Workspace,
  type WorkspaceFields,
} from '../../formats/workspace.ts';
import {
  isUnavailable,
  machineLanguageOf,
  MAX_DUMP_BYTES,
  MAX_SOURCE_BYTES,
  sketchLanguageOfText,
} from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import type { Beginning } from '../documents/open-document.ts';
import { PUSH, type Route } from '../documents/tab.ts';
import { looksLikeShader, viewsForShader } from '../examples/shaders.ts';
import { readInEngine } from './compile.ts';
import { tab } from './documents.ts';
import { findLaunch, openLaunch } from './launch.ts';
import { notify, notifyProblem, useNotice, type Notice } from './notices.ts';
import { pinFor } from './pin.ts';
import { updateSession, useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { useWorkspace } from './workspace.ts';

const SNIFFED_BYTES = 4096;
const LESSON_START = /^\s*\{[^]*"reconvergeLesson"\s*:/;

/**
 * A dump may have no assembly, so it opens on the views that have something to show, in the room that the editor
 * leaves.
 */
const DUMP_VIEWS = { views: ['CFG', 'Diff'], arrangement: 'side-by-side' } satisfies Partial<Workspace>;

interface Arrival extends Content, Beginning {
  /** Shown once it is open. */
  readonly notice?: Notice;
}

/**
 * A shader opens on its picture or its registers, unless the user was already working on one and has arranged the views
 * for it. A test of a pass has none to show.
 */
export function viewsForSource(source: string, replaced = ''): Partial<Workspace> {
  const isPassTest = /^[ \t]*;+[ \t]*RUN:.*opt\b/m.test(source);
  const shaderViews = looksLikeShader(source) &&
    !isPassTest &&
    !looksLikeShader(replaced) && { ...viewsForShader(source), step: null, base: null };
  return { ...viewsForSketch(source, replaced), ...shaderViews, ...viewsForMachineCode(source, replaced) };
}

/** Machine code opens on its registers, and on its run if it has a descriptor. */
function viewsForMachineCode(source: string, replaced: string): Partial<Workspace> {
  if (!machineLanguageOf(source) || machineLanguageOf(replaced)) return {};
  return { views: ['Assembly', source.includes('.amdhsa_kernel') ? 'Run' : 'CFG'], step: null, base: null };
}

/** What changes as a text becomes a sketch, or stops being one. */
export function viewsForSketch(source: string, replaced: string): Partial<Workspace> {
  const language = sketchLanguageOfText(source);
  if (language === sketchLanguageOfText(replaced)) return {};
  return language ? sketchViews(language) : { namesOnly: false, step: null };
}

export function openWorkspace(fields: WorkspaceFields, beginning: Beginning = {}): void {
  tab.open({ workspace: createWorkspace(fields), dump: null }, PUSH, beginning);
}

/**
 * Opens what `read` gives, unless the user has turned to something else by then. Returns false if it could not be read,
 * which the user is told.
 */
export async function openWhenRead(name: string, read: () => Promise<Arrival>, route: Route = PUSH): Promise<boolean> {
  const isLatest = tab.turn();
  const opening: Notice = { tone: 'info', text: `Opening ${name}…` };
  const timer = setTimeout(() => isLatest() && notify(opening), 200);
  updateSession({ opening });
  try {
    const { notice, workspace, dump, ...beginning } = await read();
    if (isLatest()) {
      tab.open({ workspace, dump }, route, beginning);
      if (notice) notify(notice);
    } else if (beginning.isListed) {
      await tab.library.saver.save(tab.library.create({ workspace, dump }, beginning));
    }
    return true;
  } catch (error) {
    notifyProblem(`Could not open ${name}. ${error instanceof FormatError ? error.message : describeFailure(error)}`);
    return false;
  } finally {
    clearTimeout(timer);
    if (useSession.getState().opening === opening) updateSession({ opening: null });
    if (useNotice.getState() === opening) notify(null);
  }
}

export function openLink(fragment: string, history: Route['history'] = 'push'): Promise<boolean> {
  // Only a link that came by the address stays there: a pasted one may be too long for it.
  const route = { history, fragment: history === 'replace' ? fragment : undefined };
  return openWhenRead('the link', () => readLink(fragment), route);
}

async function readLink(fragment: string): Promise<Arrival> {
  const { workspace, otherVersion } = await decodeLink(fragment);
  const text = `This link was made by Reconverge ${otherVersion}, so its output may differ.`;
  const notice: Notice | undefined =
    otherVersion === null ? undefined : { tone: 'info', text, leavesWithDocument: true };
  return { ...contentOf(workspace), notice };
}

/** What was shared of a dump travels in place of the source. */
function contentOf(workspace: Workspace): Content {
  const { source, excerptOf: name } = workspace;
  if (name === null) return { workspace, dump: null };
  const dump = { name, files: [new File([source], name)], excerpt: true };
  return { workspace: { ...workspace, source: '', excerptOf: null }, dump };
}

/**
 * One file is a source, a dump, a document or a link. Several are a shader or the steps of a dump. A launch may come
 * alone or with them.
 */
export async function openFiles(files: readonly File[], name: string, route: Route = PUSH): Promise<void> {
  if (files.length === 0) return notifyProblem(`${name} holds no files.`);
  if (files.length === 1 && (await findLaunch(files).catch(() => undefined))) return openLaunch(files[0]);
  await openWhenRead(name, () => readFiles(files, name), route);
}

export async function openText(text: string, name: string, beginning: Beginning = {}): Promise<void> {
  await openWhenRead(name, async () => ({ ...(await readCode([new File([text], name)], name, null)), ...beginning }));
}

async function readFiles(files: readonly File[], name: string): Promise<Arrival> {
  const saved = files.length === 1 ? await readSaved(files[0]) : null;
  if (saved) return saved;
  const launch = await findLaunch(files);
  const code = await worthReading(files.filter((file) => file !== launch));
  return readCode(code, launch && code.length === 1 ? code[0].name : name, (await launch?.text()) ?? null);
}

/** If none is, the engine is left to say so. */
async function worthReading(files: readonly File[]): Promise<readonly File[]> {
  if (files.length < 2) return files;
  const wanted = new Set(await callEngine((api) => api.filesToOpen(files.map(({ name }) => name))));
  return wanted.size > 0 ? files.filter(({ name }) => wanted.has(name)) : files.map(({ name }) => new File([], name));
}

/** A file that Share or My work wrote, a lesson, or one that holds a link. */
async function readSaved(file: File): Promise<Arrival | null> {
  const saved = await decodeDocumentFile(file);
  if (saved?.dump) return { ...saved, dump: { ...saved.dump, files: await detach(saved.dump.files) } };
  if (saved) return { ...saved, ...contentOf(saved.workspace) };
  const start = await file.slice(0, SNIFFED_BYTES).text();
  if (file.name.endsWith('.lesson.json') || LESSON_START.test(start)) {
    return { workspace: await (await import('../lessons/reading.ts')).readLessonFile(file), dump: null };
  }
  const mayBeLink = file.size <= 2 * MAX_SOURCE_BYTES && findLink(start);
  const fragment = mayBeLink && findLink(await file.text());
  return fragment ? readLink(fragment) : null;
}

async function readCode(files: readonly File[], name: string, launch: string | null): Promise<Arrival> {
  const dump = { name, files: await detach(files), excerpt: false };
  const opened = await readInEngine(dump);
  if (isUnavailable(opened)) throw new FormatError(opened.unavailable);
  if (opened.kind === 'dump') return { workspace: createWorkspace({ source: '', launch, ...DUMP_VIEWS }), dump };
  const { text: source, name: sourceName, files: others = [] } = opened;
  const views = others.length > 0 ? viewsForShader(source) : viewsForSource(source);
  const workspace = createWorkspace({ source, sourceName, files: [...others], launch, ...views, ...pinFor(source) });
  return { workspace, dump: null };
}

/**
 * A `File` cannot be read once it has changed on the disk, as a log does on the compiler's next run. The browser keeps
 * these copies outside the page's memory. What is past the limit is left for the engine to refuse.
 */
async function detach(files: readonly File[]): Promise<readonly File[]> {
  if (files.reduce((bytes, { size }) => bytes + size, 0) > MAX_DUMP_BYTES) return files;
  return Promise.all(files.map(async (file) => new File([await new Response(file.stream()).blob()], file.name)));
}

/** Gives the notes and the launch on show their dump again, after the browser failed to store it. */
export async function reattachDump(files: readonly File[], name: string): Promise<void> {
  const workspace = useWorkspace.getState();
  await openWhenRead(name, async () => {
    const { dump } = await readCode(files, name, null);
    if (!dump) throw new FormatError('It is not a pass dump.');
    return { workspace, dump, isListed: true };
  });
}

/** The new document goes on with the same options and inputs. */
export async function adoptStepAsSource(): Promise<void> {
  const focus = currentFocus();
  if (!focus) return;
  const workspace = useWorkspace.getState();
  const layout = useSession.getState().dump ? {} : { views: workspace.views, arrangement: workspace.arrangement };
  // What a backend has begun is for its target, though the module may no longer say so.
  const resolved = focus.step.scheduler === 'backend' ? useSession.getState().summary?.resolved : undefined;
  const target = resolved && { target: resolved.target, waveSize: resolved.waveSize };
  await openWhenRead('this step as a source', async () => {
    const module = await callEngine((api) => api.moduleText(focus.step.index));
    if (isUnavailable(module)) throw new FormatError(module.unavailable);
    const fields = {
      ...workOf(workspace),
      ...NO_SHADER_FIELDS,
      ...layout,
      ...target,
      source: module.text,
      notes: [],
      ownLesson: null,
      function: focus.functionName,
    };
    const notice: Notice = { tone: 'done', text: `The IR at ${focus.step.name} is now a document of its own.` };
    return { workspace: createWorkspace(fields), dump: null, notice };
  });
}
