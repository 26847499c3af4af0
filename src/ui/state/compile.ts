/** Keeps the session's steps in line with the document on show. */
import { proxy } from 'comlink';
import type { Content, Dump } from '../../formats/document.ts';
import { sourceLength, sourceOf, type Workspace } from '../../formats/workspace.ts';
import {
  isSameSource,
  isUnavailable,
  type Answer,
  type CompileOptions,
  type CompileRequest,
  type Opened,
  type StepSummary,
} from '../../protocol/index.ts';
import {
  callEngine,
  EngineStopped,
  describeFailure,
  onEngineStopped,
  stopEngine,
  useSilentSeconds,
} from '../client/engine.ts';
import { isEditQueued, isNewest, reduceCompile, type CompileEvent } from './compile-state.ts';
import { markCompiling, wasLeftCompiling } from './crash-guard.ts';
import { updateSession, useSession } from './session.ts';
import { useWorkspace } from './workspace.ts';

/** While a slow compile runs, the page hears of its steps this often. */
const PROGRESS_INTERVAL_MS = 150;
/** Work that has been silent this long does not get to hold up a newer compile. */
const STUCK_SECONDS = 5;

let timer: number | undefined;

/** A dump that cannot be read. The message is a sentence for the user. */
class DumpUnreadable extends Error {}

function dispatch(event: CompileEvent): void {
  useSession.setState((session) => {
    const state = reduceCompile(session, event);
    return state.steps === session.steps ? state : { ...state, bisection: null };
  });
}

export function startCompiling(): void {
  onEngineStopped(recover);
  useWorkspace.subscribe((now, before) => {
    if (useSession.getState().dump) return;
    if (!hasSameOptions(now, before)) compileSoon();
    else if (!isSameSource(sourceOf(now), sourceOf(before))) compileSoon(typingPause(now));
  });
  useSession.subscribe((now, before) => {
    if (now.openings !== before.openings) compileSoon();
  });
  useSilentSeconds.subscribe((seconds) => {
    if (seconds >= STUCK_SECONDS && isEditQueued(useSession.getState())) stopEngine('The compiler was restarted.');
  });
  addEventListener('pagehide', () => {
    if (useSilentSeconds.getState() < STUCK_SECONDS && useSession.getState().stopped === null) markCompiling(false);
  });
  if (!wasLeftCompiling()) return compileSoon();
  dispatch({ kind: 'sent', intoSilence: false });
  dispatch({
    kind: 'stopped',
    reason: 'The compiler did not finish this input last time, so it has not been started.',
  });
}

/** Call before showing another document, so that the output of the old one is never taken for the new one's. */
export function clearOutputFor({ workspace, dump }: Content): void {
  const shown = useWorkspace.getState();
  const isSame = !dump && !useSession.getState().dump && isSameSource(sourceOf(workspace), sourceOf(shown));
  dispatch({ kind: 'opened', keepsOutput: isSame && hasSameOptions(workspace, shown) });
}

export function compileSoon(delayMs = 0): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => void compile(), delayMs);
  dispatch({ kind: 'changed' });
}

/** Has the engine read these files. If they are a dump, it keeps that for the next compile. */
export async function readInEngine(dump: Dump): Promise<Answer<Opened>> {
  dispatch({ kind: 'holds', dump: null });
  const opened = await callEngine((api) => api.open(dump.files));
  if (!isUnavailable(opened) && opened.kind === 'dump') dispatch({ kind: 'holds', dump });
  return opened;
}

function optionsOf({ target, waveSize, pipeline, pipelineMode }: Workspace): CompileOptions {
  return { target, waveSize, pipeline, pipelineMode };
}

function hasSameOptions(a: Workspace, b: Workspace): boolean {
  return JSON.stringify(optionsOf(a)) === JSON.stringify(optionsOf(b));
}

/** A small source compiles on every key; a large one waits for a pause. */
function typingPause(workspace: Workspace): number {
  const included = new Set(useSession.getState().shader?.includedFiles);
  const files = workspace.files.filter(({ path }) => included.has(path));
  return Math.min(sourceLength({ ...workspace, files }) / 500, 600);
}

async function compile(): Promise<void> {
  dispatch({ kind: 'sent', intoSilence: useSilentSeconds.getState() > 1 });
  const { revision } = useSession.getState().requests;
  markCompiling(true);

  const steps: StepSummary[] = [];
  let shownAt = performance.now();
  const receive = (batch: readonly StepSummary[]): void => {
    for (const step of batch) steps.push(step);
    if (performance.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = performance.now();
    dispatch({ kind: 'progressed', revision, steps: [...steps] });
  };

  try {
    const request = await prepareRequest(revision);
    const summary = await callEngine((api) => api.compile(request, proxy(receive)));
    if (isNewest(useSession.getState(), revision)) markCompiling(false);
    dispatch({ kind: 'answered', revision, summary, steps });
  } catch (error) {
    if (error instanceof EngineStopped) return;
    if (error instanceof DumpUnreadable) markCompiling(false);
    const reason = error instanceof DumpUnreadable ? error.message : describeFailure(error);
    dispatch({ kind: 'failed', revision, reason });
  }
}

async function prepareRequest(revision: number): Promise<CompileRequest> {
  const { dump, catalog } = useSession.getState();
  const workspace = useWorkspace.getState();
  if (!catalog) updateSession({ catalog: await callEngine((api) => api.catalog()) });
  if (dump) await sendDump(dump);
  const input: CompileRequest['input'] = dump ? { kind: 'dump' } : { kind: 'source', ...sourceOf(workspace) };
  return { revision, input, ...optionsOf(workspace) };
}

/** Files that were read meanwhile may have taken the dump's place in the worker, so it asks until the dump is there. */
async function sendDump(dump: Dump): Promise<void> {
  if (dump.files.length === 0) throw new DumpUnreadable('The browser did not store this dump.');
  while (useSession.getState().dump === dump && useSession.getState().requests.dumpInWorker !== dump) {
    const opened = await readInEngine(dump);
    if (isUnavailable(opened)) throw new DumpUnreadable(opened.unavailable);
    if (opened.kind !== 'dump') throw new DumpUnreadable(`${dump.name} is not a pass dump.`);
  }
}

/** The input that hung the worker is not sent again, but an edit that was queued behind it is. */
function recover(reason: string): void {
  const editWasQueued = isEditQueued(useSession.getState());
  dispatch({ kind: 'stopped', reason });
  if (editWasQueued) compileSoon();
}
