/** One selection, shown in the source and in every view. */
import { useCallback } from 'react';
import { isUnavailable, type Line } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { updateSession, useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

export type Selectable = Pick<Line, 'id' | 'sourceLine'>;

/** The stepper's wave runs the `current` line next. `related` lines come from the same source line as the selection. */
export type Highlight = 'current' | 'selected' | 'related' | undefined;

export function select(line: Selectable | null): void {
  updateWorkspace({ selection: line?.id ?? null });
  updateSession({ selectedSourceLine: line?.sourceLine ?? null });
}

export function toggleSelection(line: Selectable): void {
  select(line.id === useWorkspace.getState().selection ? null : line);
}

export function useHighlighter(): (line: Selectable | undefined) => Highlight {
  const id = useWorkspace((workspace) => workspace.selection);
  const sourceLine = useSession((session) => session.selectedSourceLine);
  const currentId = useSession((session) => session.waveState?.next?.line.id);
  return useCallback(
    (line) => {
      if (line?.id === undefined) return undefined;
      if (line.id === currentId) return 'current';
      if (line.id === id) return 'selected';
      return id !== null && line.sourceLine === sourceLine ? 'related' : undefined;
    },
    [id, sourceLine, currentId],
  );
}

/** The row that a list should bring into view, or -1. */
export function rowToReveal(highlights: readonly Highlight[]): number {
  const strongest = (['current', 'selected', 'related'] as const).find((kind) => highlights.includes(kind));
  return strongest ? highlights.indexOf(strongest) : -1;
}

/** Selects whatever the input holds at a line of the editor, and turns the views to the function around it. */
export async function selectSourceLine(sourceLine: number): Promise<void> {
  const functions = useSession.getState().summary?.functions ?? [];
  if (functions.length > 1) {
    const outline = await callEngine((api) => api.outline(useWorkspace.getState().source));
    const around = outline.find(({ firstLine, lastLine }) => firstLine <= sourceLine && sourceLine <= lastLine);
    const name = functions.find((candidate) => [`@${candidate}`, `@"${candidate}"`].includes(around?.name ?? ''));
    if (name !== undefined) updateWorkspace({ function: name });
  }
  select(await findInInput((line) => line.sourceLine === sourceLine));
}

/** A link or a draft holds only the selection's id, so its source line is looked up once there are steps. */
export function startLocatingSelection(): void {
  useSession.subscribe((now, before) => {
    const { selection } = useWorkspace.getState();
    if (now.generation === before.generation || selection === null) return;
    void findInInput((line) => line.id === selection).then((line) =>
      updateSession({ selectedSourceLine: line?.sourceLine ?? null }),
    );
  });
}

async function findInInput(matches: (line: Line) => boolean): Promise<Line | null> {
  const focus = currentFocus();
  if (!focus || useSession.getState().stale) return null;
  const input = await callEngine((api) => api.listing({ step: 0, function: focus.functionName }));
  return isUnavailable(input) ? null : (input.lines.find(matches) ?? null);
}
