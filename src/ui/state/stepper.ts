/** Keeps the session's wave in line with the workspace while the stepper is on show, for every view that marks it. */
import type { Workspace } from '../../formats/workspace.ts';
import { isUnavailable, type WaveRequest } from '../../protocol/index.ts';
import { showFile } from './files.ts';
import { followQuery } from './follow-query.ts';
import { pixelChoice } from './picture.ts';
import { updateSession, useSession } from './session.ts';
import { useStepBudget } from './step-budget.ts';
import { currentFocus, isOurMachineIr } from './steps.ts';
import { isNarrowWindow } from './useNarrowWindow.ts';
import { isOnShow, leadsWave, useWorkspace } from './workspace.ts';

export function startFollowingWave(): void {
  followQuery('timeline', waveOnShow, (answer) => {
    if (answer && !isUnavailable(answer)) updateSession({ timeline: answer, noTimeline: null });
    else updateSession({ timeline: null, noTimeline: answer ?? null });
  });
  let shownPosition: number | undefined;
  followQuery('waveState', placeOfWave, (answer) => {
    const waveState = answer && !isUnavailable(answer) ? answer : null;
    updateSession({ waveState });
    // The editor follows a wave that moves, but not one that an edit has only run again.
    const { wavePosition } = useWorkspace.getState();
    const hasMoved = shownPosition !== undefined && shownPosition !== wavePosition;
    const line = waveState?.next?.line;
    if (hasMoved && line?.sourceLine !== undefined && !useSession.getState().stale) showFile(line.sourceFile);
    shownPosition = waveState ? wavePosition : undefined;
  });
}

function waveOnShow(): WaveRequest | undefined {
  const workspace = useWorkspace.getState();
  const { runPage } = workspace;
  const isStepping = (isOnShow('Run') && runPage === 'Wave') || (isNarrowWindow() && leadsWave(workspace));
  const focus = isStepping ? currentFocus() : null;
  if (!focus || isOurMachineIr(focus.step)) return undefined;
  return { step: focus.step.index, function: focus.functionName, ...waveChoice(workspace, useStepBudget.getState()) };
}

export function waveChoice(workspace: Workspace, budget: number | null): Omit<WaveRequest, 'step' | 'function'> {
  return { launch: workspace.launch, budget, wave: workspace.wave, pixel: pixelChoice(workspace) };
}

function placeOfWave(): (WaveRequest & { position: number }) | undefined {
  const { timeline } = useSession.getState();
  const request = timeline && waveOnShow();
  if (!request) return undefined;
  const { wavePosition, numberFormat } = useWorkspace.getState();
  return { ...request, numberFormat, position: Math.min(wavePosition, timeline.ids.length) };
}
