/** Notes that a teacher or a colleague attaches to steps. They travel in links. */
import { create } from 'zustand';
import type { Workspace } from '../../formats/workspace.ts';
import { passOf, type StepSummary } from '../../protocol/index.ts';
import { notify } from './notices.ts';
import { useSession } from './session.ts';
import { currentFocus, findStep, keyOfStep } from './steps.ts';
import { updateWorkspace, useWorkspace } from './workspace.ts';

type Notes = Workspace['notes'];

export function noteOn(notes: Notes, steps: readonly StepSummary[], step: StepSummary): Notes[number] | undefined {
  return notes.find((note) => note.step.name === passOf(step) && findStep(steps, note.step) === step);
}

/** Those on steps that another pipeline or target had. */
export function notesWithoutStep(notes: Notes, steps: readonly StepSummary[]): Notes {
  if (steps.length === 0) return [];
  return notes.filter((note) => {
    const step = findStep(steps, note.step);
    return note.text !== '' && (!step || noteOn(notes, steps, step) !== note);
  });
}

/** Writes the selected step's note. No text at all only makes sure that there is one. */
export function setNote(text?: string): void {
  const step = currentFocus()?.step;
  if (!step) return;
  const { steps } = useSession.getState();
  const { notes } = useWorkspace.getState();
  const old = noteOn(notes, steps, step);
  const others = notes.filter((note) => note !== old);
  const note = { step: keyOfStep(steps, step.index), text: text ?? old?.text ?? '' };
  updateWorkspace({ notes: [...others, note] });
}

/** Grows whenever the user asks to write a note, which gives its field the focus. */
export const useNoteRequests = create(() => 0);

export function addNote(): void {
  setNote();
  useNoteRequests.setState((requests) => requests + 1);
}

export function deleteNote(note: Notes[number]): void {
  updateWorkspace({ notes: useWorkspace.getState().notes.filter((other) => other !== note) });
  const undo = (): void => updateWorkspace({ notes: [...useWorkspace.getState().notes, note] });
  if (note.text !== '') notify({ tone: 'done', text: 'Note deleted.', action: { label: 'Undo', run: undo } });
}
