/** Finds the workspace's step and function among those that the engine has now. */
import { useMemo } from 'react';
import type { StepKey, Workspace } from '../../formats/workspace.ts';
import { passOf, type CodePlace, type Comparison, type StepSummary } from '../../protocol/index.ts';
import { useSession, type Session } from './session.ts';
import { NO_IDS, updateWorkspace, useWorkspace } from './workspace.ts';

/** What the views are looking at. */
export interface Focus {
  readonly step: StepSummary;
  /** Names the function also when the views show the whole module. */
  readonly functionName: string | null;
  readonly comparison: Comparison;
}

type Choices = Pick<Workspace, 'step' | 'base' | 'function' | 'wholeModule'>;

/** A dump can have a hundred thousand steps, and each view looks one up. */
const stepsByPass = new WeakMap<readonly StepSummary[], Map<string, StepSummary[]>>();

function stepsOfPass(steps: readonly StepSummary[], pass: string): readonly StepSummary[] {
  let byPass = stepsByPass.get(steps);
  if (!byPass) {
    byPass = new Map();
    for (const step of steps) {
      const name = passOf(step);
      const same = byPass.get(name);
      if (same) same.push(step);
      else byPass.set(name, [step]);
    }
    stepsByPass.set(steps, byPass);
  }
  return byPass.get(pass) ?? [];
}

export function findStep(steps: readonly StepSummary[], key: StepKey | null): StepSummary | undefined {
  if (!key) return undefined;
  const named = stepsOfPass(steps, key.name);
  return named.at(key.occurrence) ?? named.at(-1);
}

export function keyOfStep(steps: readonly StepSummary[], index: number): StepKey {
  const name = passOf(steps[index]);
  return { name, occurrence: stepsOfPass(steps, name).indexOf(steps[index]) };
}

/** A null function stands for the whole module. */
export function changesFunction(step: StepSummary, functionName: string | null): boolean {
  if (functionName === null) return step.changedGlobals || step.changes.length > 0;
  return step.changes.includes(functionName);
}

function focusOf({ steps, summary }: Pick<Session, 'steps' | 'summary'>, choices: Choices): Focus | null {
  if (steps.length === 0 || !summary) return null;
  const functionName =
    summary.functions.find((name) => name === choices.function) ??
    summary.firstFunction ??
    summary.functions.at(0) ??
    null;
  const shown = choices.wholeModule ? null : functionName;
  const step = findStep(steps, choices.step) ?? firstChange(steps, shown);
  const base = findStep(steps, choices.base)?.index ?? null;
  return { step, functionName, comparison: { step: step.index, function: shown, base } };
}

function firstChange(steps: readonly StepSummary[], functionName: string | null): StepSummary {
  const isChange = (step: StepSummary): boolean => step.index > 0 && changesFunction(step, functionName);
  // The first IR of a dump that lacks its input only seems to be a change.
  return (
    steps.find((step) => isChange(step) && steps[step.index - 1].kind !== 'absent') ??
    steps.find(isChange) ??
    steps.find((step) => step.failure) ??
    steps[0]
  );
}

/** While a source's first compile is still running, the step that the pass list and the diff show meanwhile. */
export function useEarlyFocus(): Focus | null {
  const steps = useSession(({ summary, dump, steps }) => (summary || dump ? null : steps));
  const key = useWorkspace((workspace) => workspace.step);
  if (!steps?.length) return null;
  const step = findStep(steps, key) ?? firstChange(steps, null);
  return { step, functionName: null, comparison: { step: step.index, function: null, base: null } };
}

export function currentFocus(): Focus | null {
  return focusOf(useSession.getState(), useWorkspace.getState());
}

export function useFocus(): Focus | null {
  const steps = useSession((session) => session.steps);
  const summary = useSession((session) => session.summary);
  const step = useWorkspace((workspace) => workspace.step);
  const base = useWorkspace((workspace) => workspace.base);
  const name = useWorkspace((workspace) => workspace.function);
  const wholeModule = useWorkspace((workspace) => workspace.wholeModule);
  return useMemo(
    () => focusOf({ steps, summary }, { step, base, function: name, wholeModule }),
    [steps, summary, step, base, name, wholeModule],
  );
}

/** Only a dump's machine code depends on the step. */
export function codePlaceOf({ step, comparison }: Focus): CodePlace {
  return { function: comparison.function, step: useSession.getState().dump ? step.index : undefined };
}

/** LLVM's machine IR can be run once it has registers. Ours cannot. */
export function isOurMachineIr({ kind, scheduler }: StepSummary): boolean {
  return kind === 'machine' && scheduler !== undefined;
}

export function selectStep(index: number): void {
  updateWorkspace({ step: keyOfStep(useSession.getState().steps, index), ...fromFirstMoment() });
}

/** Another step or function has other moments. */
function fromFirstMoment(): Partial<Workspace> {
  const { stepThrough } = useWorkspace.getState();
  return { stepThrough: stepThrough && { ...stepThrough, moment: 0 } };
}

/** A dump has a step of each pass for each function, so the selected step moves to the new function's. */
export function selectFunction(name: string): void {
  const step = currentFocus()?.step;
  // A dump numbers each function's lines afresh, so an id would mean another line there.
  const keepsIds = !useSession.getState().dump || name === currentFocus()?.functionName;
  updateWorkspace({ function: name, wholeModule: false, ...fromFirstMoment(), ...(!keepsIds && NO_IDS) });
  if (step?.onlyFunction === undefined) return;
  const twin = stepsOfPass(useSession.getState().steps, passOf(step)).find((other) => other.onlyFunction === name);
  if (twin) selectStep(twin.index);
  else updateWorkspace({ step: null });
}

/** Makes the views compare with this step, or with the previous one again. */
export function compareWith(index: number | null): void {
  updateWorkspace({ base: index === null ? null : keyOfStep(useSession.getState().steps, index) });
}

/** The input, and the steps that changed the function or failed. */
export function notableSteps(steps: readonly StepSummary[], functionName: string | null): StepSummary[] {
  return steps.filter((step) => isNotable(step, functionName));
}

function isNotable(step: StepSummary, functionName: string | null): boolean {
  return step.index === 0 || step.failure !== undefined || changesFunction(step, functionName);
}

function nextChange(steps: readonly StepSummary[], { step, comparison }: Focus, direction: 1 | -1): number | undefined {
  for (let index = step.index + direction; index >= 0 && index < steps.length; index += direction) {
    if (isNotable(steps[index], comparison.function)) return index;
  }
  return undefined;
}

/** Returns false when there is no further notable step in that direction. */
export function goToNextChange(direction: 1 | -1): boolean {
  const focus = currentFocus();
  const next = focus ? nextChange(useSession.getState().steps, focus, direction) : undefined;
  if (next !== undefined) selectStep(next);
  return next !== undefined;
}

/** The same request, for the steps that `goToNextChange` leads to. */
export function forNeighbours<Request extends { readonly step: number }>(focus: Focus, request: Request): Request[] {
  const { steps } = useSession.getState();
  const neighbours = [nextChange(steps, focus, 1), nextChange(steps, focus, -1)];
  return neighbours.filter((step) => step !== undefined).map((step) => ({ ...request, step }));
}
