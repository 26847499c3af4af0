/** One selection, shown in the source and in every view. The engine says what belongs to it. */
import { useCallback } from 'react';
import { create } from 'zustand';
import type { Line, Position } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { updateSession, useSession } from './session.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

export type Selectable = Pick<Line, 'id'>;

/** The stepper's wave runs the `current` line next. `related` lines come from the same part of the source as the selection. */
export type Highlight = 'current' | 'selected' | 'related' | undefined;

const NOTHING: ReadonlySet<number> = new Set();
const useRelated = create(() => NOTHING);

export function select(line: Selectable | null): void {
  updateWorkspace({ selection: line?.id ?? null, selectsLine: false });
}

export function toggleSelection(line: Selectable): void {
  select(line.id === useWorkspace.getState().selection ? null : line);
}

export function useHighlighter(): (line: Selectable | undefined) => Highlight {
  const id = useWorkspace((workspace) => workspace.selection);
  const related = useRelated();
  const currentId = useSession((session) => session.waveState?.next?.line.id);
  return useCallback(
    (line) => {
      if (line?.id === undefined) return undefined;
      if (line.id === currentId) return 'current';
      if (line.id === id) return 'selected';
      return id !== null && related.has(line.id) ? 'related' : undefined;
    },
    [id, related, currentId],
  );
}

/** The row that a list should bring into view, or -1. */
export function rowToReveal(highlights: readonly Highlight[]): number {
  const strongest = (['current', 'selected', 'related'] as const).find((kind) => highlights.includes(kind));
  return strongest ? highlights.indexOf(strongest) : -1;
}

/** Selects what the source holds at the caret, and turns the views to the function around it. */
export async function selectInSource(caret: Position): Promise<void> {
  const { source } = useWorkspace.getState();
  await untilCompiled();
  const isCurrent = (): boolean => useWorkspace.getState().source === source && !useSession.getState().stale;
  const found = isCurrent() ? await callEngine((api) => api.valueAt(caret)) : undefined;
  if (!found || !isCurrent()) return;
  const hasChoice = (useSession.getState().summary?.functions.length ?? 0) > 1;
  if (hasChoice && found.function !== undefined) updateWorkspace({ function: found.function });
  updateWorkspace({ selection: found.id ?? null, selectsLine: true });
}

function untilCompiled(): Promise<void> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (useSession.getState().compiling) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = useSession.subscribe(check);
    check();
  });
}

/** Asks what is related to the selection and where it comes from. */
export async function locateSelection(): Promise<void> {
  const { selection: id, selectsLine: wholeLine } = useWorkspace.getState();
  const isKnown = id !== null && useSession.getState().summary !== null;
  const found = isKnown ? await callEngine((api) => api.describeSelection({ id, wholeLine })) : undefined;
  if (id !== useWorkspace.getState().selection) return;
  useRelated.setState(found ? new Set(found.related) : NOTHING, true);
  updateSession({ selectedSourceLine: found?.sourceLine ?? null });
}
