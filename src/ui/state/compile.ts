/** Keeps the session's steps in line with the workspace. */
import { proxy } from 'comlink';
import { isUnavailable, type CompileRequest, type CompileSummary, type StepSummary } from '../../protocol/index.ts';
import {
  callEngine,
  EngineStopped,
  describeFailure,
  onEngineStopped,
  stopEngine,
  useSilentSeconds,
} from '../client/engine.ts';
import { markCompiling, wasLeftCompiling } from './crash-guard.ts';
import { updateSession, useSession, type OpenDump } from './session.ts';
import { useWorkspace } from './workspace.ts';

/** Steps are replaced all at once. While there are none yet, those that have come are counted this often. */
const PROGRESS_INTERVAL_MS = 300;
/** Work that has been silent this long does not get to hold up a newer compile. */
const STUCK_SECONDS = 5;

let revision = 0;
let scheduled: number | undefined;
/** The revisions that the worker has not answered, oldest first. */
const unanswered = new Set<number>();
/** The last revision that was sent to a worker which had already fallen silent. */
let sentIntoSilence = 0;
let dumpInWorker: OpenDump | null = null;

export function startCompiling(): void {
  onEngineStopped(recover);
  useWorkspace.subscribe((now, before) => {
    if (useSession.getState().dump) return;
    const optionsChanged = (['target', 'waveSize', 'pipeline'] as const).some((name) => now[name] !== before[name]);
    if (optionsChanged) compileSoon();
    else if (now.source !== before.source) compileSoon(typingPause(now.source));
  });
  useSession.subscribe((now, before) => {
    if (now.dump !== before.dump) compileSoon();
  });
  useSilentSeconds.subscribe(abandonStuckWork);
  addEventListener('pagehide', () => {
    if (useSilentSeconds.getState() < STUCK_SECONDS && useSession.getState().stopped === null) markCompiling(false);
  });
  if (wasLeftCompiling()) showStopped('The compiler did not finish this input last time, so it has not been started.');
  else compileSoon();
}

function isEditQueued(): boolean {
  return unanswered.size > 1 || unanswered.has(sentIntoSilence);
}

function abandonStuckWork(): void {
  if (useSilentSeconds.getState() >= STUCK_SECONDS && isEditQueued()) stopEngine('The compiler was restarted.');
}

export function compileSoon(delayMs = 0): void {
  clearTimeout(scheduled);
  scheduled = window.setTimeout(() => void compile(), delayMs);
}

/** Shows a dump that the worker has just accepted. */
export function showDump(dump: OpenDump): void {
  dumpInWorker = dump;
  updateSession({ dump, steps: [], summary: null, diagnostics: [], stale: false, compiling: true, bisection: null });
}

/** A small source compiles on every key; a large one waits for a pause. */
function typingPause(source: string): number {
  return Math.min(20 + source.length / 500, 600);
}

async function compile(): Promise<void> {
  const mine = ++revision;
  const { dump } = useSession.getState();
  unanswered.add(mine);
  if (useSilentSeconds.getState() > 1) sentIntoSilence = mine;
  updateSession({ compiling: true, reached: null, stopped: null });
  markCompiling(true);

  const steps: StepSummary[] = [];
  let shownAt = performance.now();
  const receive = (batch: readonly StepSummary[]): void => {
    for (const step of batch) steps.push(step);
    if (mine !== revision || performance.now() - shownAt < PROGRESS_INTERVAL_MS) return;
    shownAt = performance.now();
    updateSession({ reached: steps.at(-1) ?? null });
    if (useSession.getState().summary === null) updateSession({ steps: [...steps] });
  };

  try {
    const request = await prepareRequest(mine, dump);
    const summary = await callEngine((api) => api.compile(request, proxy(receive)));
    if (mine === revision) markCompiling(false);
    // Steps that an edit has already overtaken are still the ones that the engine's views now describe.
    if (dump === useSession.getState().dump) finish(summary, steps, mine !== revision);
  } catch (error) {
    if (mine === revision && !(error instanceof EngineStopped)) showStopped(describeFailure(error));
  } finally {
    unanswered.delete(mine);
  }
}

async function prepareRequest(requestRevision: number, dump: OpenDump | null): Promise<CompileRequest> {
  if (!useSession.getState().catalog) updateSession({ catalog: await callEngine((api) => api.catalog()) });
  if (dump && dump !== dumpInWorker) {
    const opened = await callEngine((api) => api.open(dump.files));
    if (isUnavailable(opened)) throw new Error(opened.unavailable);
    dumpInWorker = dump;
  }
  const { source, target, waveSize, pipeline } = useWorkspace.getState();
  const input: CompileRequest['input'] = dump ? { kind: 'dump' } : { kind: 'source', text: source };
  return { revision: requestRevision, input, target, waveSize, pipeline };
}

function finish(summary: CompileSummary, steps: readonly StepSummary[], compiling: boolean): void {
  const { diagnostics } = summary;
  const session = useSession.getState();
  if (summary.outcome === 'compiled') {
    const generation = session.generation + 1;
    updateSession({ steps, summary, diagnostics, generation, stale: false, compiling, bisection: null });
  } else if (!compiling) {
    updateSession({ diagnostics, stale: session.summary !== null, compiling });
  }
}

/** The input that hung the worker is not sent again, but an edit that was queued behind it is. */
function recover(reason: string): void {
  const editWasQueued = isEditQueued();
  dumpInWorker = null;
  showStopped(reason);
  if (editWasQueued) compileSoon();
}

function showStopped(reason: string): void {
  updateSession({ stopped: reason, steps: [], summary: null, stale: false, compiling: false, bisection: null });
}
