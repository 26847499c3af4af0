import { proxy } from 'comlink';
import { isUnavailable, type Verdict } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { notifyProblem } from './notices.ts';
import { updateSession, useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { changesFunction, currentFocus, selectStep } from './steps.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

/** Grows with each bisection, so that the verdicts of an abandoned one are dropped. */
let attempt = 0;

/** Runs every step on the same launches, marks each, and goes to the first whose result differs. */
export async function bisect(): Promise<void> {
  const focus = currentFocus();
  if (!focus) return;
  const mine = ++attempt;
  const wanted = (): boolean => mine === attempt && useSession.getState().bisection !== null;
  const verdicts = new Map<number, Verdict>();
  const record = (verdict: Verdict): void => {
    verdicts.set(verdict.step, verdict);
    if (wanted()) updateSession({ bisection: { verdicts, result: null } });
  };

  updateSession({ bisection: { verdicts, result: null } });
  const request = {
    function: focus.functionName,
    launch: useWorkspace.getState().launch,
    budget: useStepBudget.getState(),
  };
  const result = await callEngine((api) => api.bisect(request, proxy(record))).catch((error: unknown) => ({
    unavailable: describeFailure(error),
  }));
  if (!wanted()) return;
  if (isUnavailable(result)) {
    clearBisection();
    return notifyProblem(`Could not bisect. ${result.unavailable}`);
  }
  for (const verdict of result.verdicts) verdicts.set(verdict.step, verdict);
  updateSession({ bisection: { verdicts, result } });
  if (result.firstBadStep !== null) showJudgedStep(result.firstBadStep);
}

/** Selects a step, and a function that it changed: the kernel that went wrong, if it can. */
export function showJudgedStep(index: number): void {
  const { steps, bisection } = useSession.getState();
  const step = steps[index];
  const kernels = bisection?.verdicts.get(index)?.kernels ?? [];
  const candidates = [...kernels, currentFocus()?.functionName ?? '', ...step.changes];
  const shown = step.onlyFunction ?? candidates.find((name) => changesFunction(step, name));
  if (shown !== undefined) updateWorkspace({ function: shown });
  selectStep(index);
}

export function clearBisection(): void {
  updateSession({ bisection: null });
}
