/** What is wrong with the source. Machine code is not compiled, so what a run of it finds is among its problems. */
import { useMemo } from 'react';
import { isUnavailable, type Diagnostic, type RunRequest } from '../../protocol/index.ts';
import { followQuery } from './follow-query.ts';
import { updateSession, useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { currentFocus } from './steps.ts';
import { useWorkspace } from './workspace.ts';

export function startFollowingRunProblem(): void {
  followQuery('run', runOfMachineCode, (answer) => {
    const fault = answer && !isUnavailable(answer) ? answer.fault : undefined;
    const inputs = useWorkspace.getState().launch === null ? ' (on made-up inputs)' : '';
    const runProblem: Diagnostic | null = !fault?.span
      ? null
      : { severity: 'error', message: fault.message + inputs, span: fault.span };
    if (runProblem || useSession.getState().runProblem) updateSession({ runProblem });
  });
}

function runOfMachineCode(): RunRequest | undefined {
  const { summary, steps, stale } = useSession.getState();
  const focus = summary?.machineCode && !stale ? currentFocus() : null;
  if (!focus) return undefined;
  const { launch } = useWorkspace.getState();
  return { step: steps.length - 1, function: focus.functionName, launch, budget: useStepBudget.getState() };
}

export function useProblems(): readonly Diagnostic[] {
  const diagnostics = useSession((session) => session.diagnostics);
  const runProblem = useSession((session) => session.runProblem);
  return useMemo(() => (runProblem ? [runProblem, ...diagnostics] : diagnostics), [diagnostics, runProblem]);
}
