/** One selection, shown in the source and in every view. The engine says what belongs to it. */
import { useCallback } from 'react';
import { create } from 'zustand';
import { isUnavailable, type Line, type Position, type SourceValue } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { showFile } from './files.ts';
import { updateSession, useSession } from './session.ts';
import { currentFocus } from './steps.ts';
import { isOnShow, updateWorkspace, useWorkspace } from './workspace.ts';

export type Selectable = Pick<Line, 'id' | 'partnerId'>;

/**
 * The stepper's wave runs the `current` line next. `related` lines come from the same part of the source as the
 * selection.
 */
export type Highlight = 'current' | 'selected' | 'related' | undefined;

const NOTHING: ReadonlySet<number> = new Set();
const useRelated = create(() => NOTHING);

/** What was last chosen in a view, until the editor has turned to its file. */
let toReveal: number | undefined;

/** Whether the line that was last chosen is in the source that SPIR-V carries. */
let choseEmbedded = false;

export function select(line: Selectable | null): void {
  toReveal = line?.id;
  updateWorkspace({ selection: line?.id ?? null, selectsLine: false });
}

export function selectSourceLineOf({ id }: Selectable): void {
  toReveal = id;
  updateWorkspace({ selection: id ?? null, selectsLine: true });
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
      if (line.id === id || line.partnerId === id) return 'selected';
      return id !== null && (related.has(line.id) || related.has(line.partnerId ?? 0)) ? 'related' : undefined;
    },
    [id, related, currentId],
  );
}

/** The row that a list should bring into view, or -1. */
export function rowToReveal(highlights: readonly Highlight[]): number {
  const strongest = (['current', 'selected'] as const).find((kind) => highlights.includes(kind));
  if (strongest) return highlights.indexOf(strongest);
  // Bits of a line are hoisted far from the rest, such as its variable's slot, so the longest run is the one to show.
  let best = { start: -1, length: 0 };
  let length = 0;
  highlights.forEach((highlight, row) => {
    length = highlight ? length + 1 : 0;
    if (length > best.length) best = { start: row + 1 - length, length };
  });
  return best.start;
}

/** Selects what the source holds at the caret, and turns the views to the function around it. */
export async function selectInSource(caret: Position): Promise<void> {
  const { source } = useWorkspace.getState();
  await untilCompiled();
  const isCurrent = (): boolean => useWorkspace.getState().source === source && !useSession.getState().stale;
  const found = isCurrent() ? await callEngine((api) => api.valueAt(caret)) : undefined;
  const name = found && (await functionToShow(found));
  if (!found || !isCurrent()) return;
  const hasChoice = (useSession.getState().summary?.functions.length ?? 0) > 1;
  if (hasChoice && name !== undefined) updateWorkspace({ function: name });
  const hasMoved = choseEmbedded !== Boolean(found.isEmbedded);
  choseEmbedded = Boolean(found.isEmbedded);
  updateWorkspace({ selection: found.id ?? null, selectsLine: true });
  // An instruction's own line and its line of that source lead to the same value.
  if (hasMoved) await locateSelection();
}

/** A function that is inlined is shown for itself only while every view has something of it. */
async function functionToShow({ function: name, inlinedInto }: SourceValue): Promise<string | undefined> {
  const step = currentFocus()?.step.index;
  if (name === undefined || inlinedInto === undefined || step === undefined) return name;
  if (isOnShow('Assembly') || isOnShow('Run')) return inlinedInto;
  const listing = await callEngine((api) => api.listing({ step, function: name }));
  return isUnavailable(listing) || listing.lines.length === 0 ? inlinedInto : name;
}

export function untilCompiled(): Promise<void> {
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
  const found = isKnown
    ? await callEngine((api) => api.describeSelection({ id, wholeLine, isEmbedded: wholeLine && choseEmbedded }))
    : undefined;
  if (id !== useWorkspace.getState().selection) return;
  useRelated.setState(found ? new Set(found.related) : NOTHING, true);
  updateSession({ selectedSource: found ? { span: found.span, inlinedAt: found.inlinedAt } : null });
  if (id === toReveal && found?.span && !useSession.getState().stale) showFile(found.span.file);
  toReveal = undefined;
}
