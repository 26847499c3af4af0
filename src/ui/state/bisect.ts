import { proxy } from 'comlink';
import { isUnavailable, type Verdict } from '../../protocol/index.ts';
import { callEngine, describeFailure } from '../client/engine.ts';
import { notifyProblem } from './notices.ts';
import { updateSession, useSession } from './session.ts';
import { currentFocus, selectStep } from './steps.ts';
import { useWorkspace } from './workspace.ts';

/** Grows with each bisection, so that the verdicts of an abandoned one are dropped. */
let attempt = 0;

/** Runs every step on the same launch, marks each, and goes to the first whose result differs. */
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
  const request = { function: focus.functionName, launch: useWorkspace.getState().launch, budget: null };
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
  if (result.firstBadStep !== null) selectStep(result.firstBadStep);
}

export function clearBisection(): void {
  updateSession({ bisection: null });
}
