import { create } from 'zustand';
import { createWorkspace, type ViewName, type Workspace } from '../../formats/workspace.ts';
import { isNarrowWindow } from './useNarrowWindow.ts';

/** What the user chose: exactly the state that links and documents hold. */
export const useWorkspace = create<Workspace>(() => createWorkspace({ source: '' }));

export function updateWorkspace(change: Partial<Workspace>): void {
  useWorkspace.setState(change);
}

/** Ids follow the text, so in any other text these would point at something else. */
export const NO_IDS = { selection: null, foldedLoops: [], breakpoints: [], anchors: {} } satisfies Partial<Workspace>;

export function editSource(source: string): void {
  const before = useWorkspace.getState();
  if (source === before.source) return;
  const isNewTest = source.includes('RUN:') && !before.source.includes('RUN:');
  updateWorkspace({ source, ...NO_IDS, ...(isNewTest && choicesForTest(before)) });
}

/** A test that is pasted in opens on its own pass, even in work that was stored before RUN lines were read. */
function choicesForTest({ pipelineMode }: Workspace): Partial<Workspace> {
  return { step: null, base: null, function: null, pipelineMode: pipelineMode === 'v1' ? 'automatic' : pipelineMode };
}

export function setView(slot: 0 | 1, view: ViewName): void {
  const [first, second] = useWorkspace.getState().views;
  updateWorkspace({ views: slot === 0 ? [view, second] : [first, view], stepThrough: null });
}

export function isOnShow(view: ViewName): boolean {
  const { views, maximised, stepThrough } = useWorkspace.getState();
  if (stepThrough) return false;
  return maximised === null && !isNarrowWindow() ? views.includes(view) : views[maximised ?? 0] === view;
}

/**
 * Whether a link or a lesson has set code beside a wave. One column has no room for Run, but can still show its lanes.
 */
export function leadsWave({ views, maximised }: Workspace): boolean {
  return maximised === null && views[1] === 'Run' && (views[0] === 'CFG' || views[0] === 'Assembly');
}

/** Brings a view on show, if it is not there already. */
export function showView(view: ViewName): void {
  const { views, maximised } = useWorkspace.getState();
  updateWorkspace({ stepThrough: null });
  if (isNarrowWindow()) setView(maximised ?? 0, view);
  else if (maximised !== null || !views.includes(view)) setView(maximised ?? 1, view);
}
