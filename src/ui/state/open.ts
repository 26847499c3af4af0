/** The ways in: files, pasted dumps, examples, and a step turned into the source. */
import { createWorkspace, type Workspace, type WorkspaceFields } from '../../formats/workspace.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { isDxcShader, SHADER_VIEWS } from '../examples/shaders.ts';
import { showDump } from './compile.ts';
import { findLaunch, openLaunch } from './launch.ts';
import { notify, notifyProblem } from './notices.ts';
import { updateSession, useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from './workspace.ts';

/** The choices that make sense only for one input. */
const NO_CHOICES = {
  step: null,
  base: null,
  function: null,
  wholeModule: false,
  ...NO_IDS,
  wave: 0,
  wavePosition: 0,
  launch: null,
  notes: [],
  lesson: null,
} satisfies Partial<Workspace>;

/** A dump has no assembly of ours, so it opens on the views that have something to show, in the room that the editor leaves. */
const DUMP_VIEWS = {
  views: ['CFG', 'Diff'],
  maximised: null,
  arrangement: 'side-by-side',
} satisfies Partial<Workspace>;

/** The workspace without the choices that were made for the input now on show. */
function clearedWorkspace(): Workspace {
  const workspace = { ...useWorkspace.getState(), ...NO_CHOICES };
  return useSession.getState().dump ? { ...workspace, arrangement: 'stacked' } : workspace;
}

/** A shader opens on its registers, unless the user was already working on one and has arranged the views for it. */
export function viewsForSource(source: string, replaced: string): Partial<Workspace> {
  return isDxcShader(source) && !isDxcShader(replaced) ? SHADER_VIEWS : {};
}

/** Shows another source, with the output of the old one cleared so that it is never taken for the new one's. */
export function showWorkspace(workspace: Workspace): void {
  const { dump, stale, openings } = useSession.getState();
  updateSession({ openings: openings + 1, bisection: null });
  if (dump || stale) updateSession({ dump: null, steps: [], summary: null, stale: false, compiling: true });
  useWorkspace.setState(workspace, true);
}

/** Offers to undo, since the source that it replaces may be the only copy. */
export function replaceWorkspace(fields: WorkspaceFields, announcement: string): void {
  const previous = useWorkspace.getState();
  const { dump } = useSession.getState();
  const undo = (): void => {
    showWorkspace(previous);
    updateSession({ dump });
  };
  const { inlineDiff, largeType, pinned } = previous;
  showWorkspace(createWorkspace({ inlineDiff, largeType, pinned, ...fields }));
  notify({ tone: 'done', text: announcement, action: { label: 'Undo', run: undo } });
}

function replaceSource(source: string, announcement: string, choices: Partial<Workspace> = {}): void {
  replaceWorkspace({ ...clearedWorkspace(), sourceHidden: false, ...choices, source }, announcement);
}

/** One file is a source or a dump. Several are the steps of a dump. A launch may come alone or with them. */
export async function openFiles(files: readonly File[], name: string, excerpt = false): Promise<void> {
  if (files.length === 0) return notifyProblem(`${name} holds no files.`);
  notify({ tone: 'info', text: `Opening ${name}…` });
  try {
    const launch = await findLaunch(files);
    const code = files.filter((file) => file !== launch);
    if (launch && code.length === 0) return await openLaunch(launch);
    await openCode(code, launch && code.length === 1 ? code[0].name : name, excerpt, (await launch?.text()) ?? null);
  } catch (error) {
    notifyProblem(`Could not open ${name}. ${describeFailure(error)}`);
  }
}

async function openCode(files: readonly File[], name: string, excerpt: boolean, launch: string | null): Promise<void> {
  const opened = await callEngine((api) => api.open(files));
  if (isUnavailable(opened)) return notifyProblem(`Could not open ${name}. ${opened.unavailable}`);
  if (opened.kind === 'source') {
    const replaced = useSession.getState().dump ? '' : useWorkspace.getState().source;
    return replaceSource(opened.text, `Opened ${name}.`, { ...viewsForSource(opened.text, replaced), launch });
  }
  notify(null);
  showDump({ name, files, excerpt });
  if (!excerpt) updateWorkspace({ ...NO_CHOICES, ...DUMP_VIEWS, launch });
}

export function openText(text: string, name: string, excerpt = false): Promise<void> {
  return openFiles([new File([text], name)], name, excerpt);
}

export function closeDump(): void {
  showWorkspace(clearedWorkspace());
}

export async function adoptStepAsSource(): Promise<void> {
  const focus = currentFocus();
  if (!focus) return;
  const module = await callEngine((api) => api.moduleText(focus.step.index));
  if (isUnavailable(module)) return notifyProblem(module.unavailable);
  const { launch } = useWorkspace.getState();
  replaceSource(module.text, `The source is now the IR at ${focus.step.name}.`, {
    function: focus.functionName,
    launch,
  });
}
