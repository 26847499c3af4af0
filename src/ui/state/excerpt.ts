/** A link cannot hold a dump, so it holds the steps on show, with the view carried over to their new numbers. */
import type { Dump } from '../../formats/document.ts';
import { FormatError, type StepKey, type Workspace } from '../../formats/workspace.ts';
import { isUnavailable } from '../../protocol/index.ts';
import { callEngine } from '../client/engine.ts';
import { useSession } from './session.ts';
import { noteOn } from './step-notes.ts';
import { currentFocus, keyOfStep } from './steps.ts';
import { NO_IDS } from './workspace.ts';

export async function excerptOfDump(workspace: Workspace, dump: Dump): Promise<Workspace> {
  const { steps, compiling } = useSession.getState();
  const focus = currentFocus();
  if (compiling) throw new FormatError('Nothing was shared, because the dump is still being read.');
  if (!focus) throw new FormatError('Nothing was shared, because no step of the dump is on show.');

  const { step, comparison } = focus;
  const previous = steps
    .slice(0, step.index)
    .findLast((other) => [undefined, comparison.function].includes(other.onlyFunction));
  const base = comparison.base ?? previous?.index ?? step.index;
  const chosen = [...new Set([base, step.index])].sort((a, b) => a - b);
  const excerpt = await callEngine((api) => api.dumpExcerpt(chosen, comparison.function));
  if (isUnavailable(excerpt)) throw new FormatError(excerpt.unavailable);

  const keyOf = (index: number): StepKey => keyOfStep(excerpt.steps, excerpt.places[chosen.indexOf(index)]);
  const idsOf = (ids: readonly (number | null)[]): number[] => ids.flatMap((id) => excerpt.ids.get(id ?? -1) ?? []);
  const { selection, foldedLoops, breakpoints, camera } = workspace;
  return {
    ...workspace,
    ...NO_IDS,
    source: excerpt.text,
    excerptOf: dump.name,
    function: focus.functionName,
    step: keyOf(step.index),
    base: comparison.base === null ? null : keyOf(base),
    notes: chosen.flatMap((index) => {
      const note = noteOn(workspace.notes, steps, steps[index]);
      return note ? [{ step: keyOf(index), text: note.text }] : [];
    }),
    selection: idsOf([selection]).at(0) ?? null,
    foldedLoops: idsOf(foldedLoops),
    breakpoints: idsOf(breakpoints),
    camera: camera && { ...camera, followed: idsOf([camera.followed]).at(0) ?? null },
  };
}
