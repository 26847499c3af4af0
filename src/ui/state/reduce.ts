/** Shrinks the source that bisecting found a bad pass in. The result is a document of its own. */
import { proxy } from 'comlink';
import { create } from 'zustand';
import { createWorkspace, type Workspace } from '../../formats/workspace.ts';
import { isUnavailable, type Reduction } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { notify, notifyProblem } from './notices.ts';
import { openWorkspace } from './open.ts';
import { useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { keyOfStep } from './steps.ts';
import { useWorkspace } from './workspace.ts';

export interface Reducing {
  readonly phase: 'running' | 'stopped' | 'finished';
  /** Null until the fault has been seen again. */
  readonly best: Reduction | null;
  /** All that the result's document has besides its source. */
  readonly setting: Workspace;
}

export const useReducing = create<Reducing | null>(() => null);

export async function reduceSource(step: number): Promise<void> {
  const { bisection, steps, summary } = useSession.getState();
  const { launch } = useWorkspace.getState();
  const setting = createWorkspace({
    source: '',
    target: summary?.resolved.target,
    waveSize: summary?.resolved.waveSize,
    pipeline: summary?.beforeBackend?.pipeline,
    pipelineMode: 'exact',
    step: keyOfStep(steps, step),
  });
  const update = (change: Partial<Reducing>): void => {
    const now = useReducing.getState();
    if (now?.setting === setting) useReducing.setState({ ...now, ...change }, true);
  };
  useReducing.setState({ phase: 'running', best: null, setting }, true);
  const unsubscribe = useSession.subscribe((session) => {
    if (session.bisection === bisection) return;
    unsubscribe();
    if (useReducing.getState()?.setting === setting) setAside();
  });

  const kernel = bisection?.verdicts.get(step)?.kernels.at(0) || null;
  const request = { step, function: kernel, launch, budget: useStepBudget.getState() };
  const onProgress = proxy((best: Reduction) => update({ best }));
  const result = await callEngine((api) => api.reduce(request, onProgress)).catch((error: unknown) => ({
    unavailable: describeFailure(error),
  }));
  const now = useReducing.getState();
  if (now?.setting !== setting) return;
  if (!isUnavailable(result)) return update({ best: result, phase: now.phase === 'running' ? 'finished' : now.phase });
  notifyProblem(`Could not reduce. ${result.unavailable}`);
  useReducing.setState(now.best && { ...now, phase: 'stopped' }, true);
}

export function stopReducing(): void {
  const now = useReducing.getState();
  if (now?.phase !== 'running') return;
  useReducing.setState({ ...now, phase: 'stopped' }, true);
  void callEngine((api) => api.stopReducing());
}

export function reducedWorkspace(setting: Workspace, { text, kernel, launch }: Reduction): Workspace {
  return { ...setting, source: text, function: kernel ?? null, launch: launch ?? null };
}

export function openReduced(workspace: Workspace): void {
  stopReducing();
  useReducing.setState(null, true);
  openWorkspace(workspace, { isListed: true });
}

/** The report that showed it has gone, but what was found is not thrown away unasked. */
function setAside(): void {
  stopReducing();
  const { best, setting } = useReducing.getState() ?? {};
  useReducing.setState(null, true);
  if (!best || !setting || best.instructions === best.startingInstructions) return;
  notify({
    tone: 'info',
    text: `The source that you bisected was reduced to ${best.instructions} of ${best.startingInstructions} instructions.`,
    action: { label: 'Open it', run: () => openReduced(reducedWorkspace(setting, best)) },
  });
}
