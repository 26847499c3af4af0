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

/** Writes the selected step's note. Null deletes it, and no text at all only makes sure that there is one. */
export function setNote(text?: string | null): void {
  const step = currentFocus()?.step;
  if (!step) return;
  const { steps } = useSession.getState();
  const { notes } = useWorkspace.getState();
  const old = noteOn(notes, steps, step);
  const others = notes.filter((note) => note !== old);
  const note = { step: keyOfStep(steps, step.index), text: text ?? old?.text ?? '' };
  updateWorkspace({ notes: text === null ? others : [...others, note] });
}

/** Grows whenever the user asks to write a note, which gives its field the focus. */
export const useNoteRequests = create(() => 0);

export function addNote(): void {
  setNote();
  useNoteRequests.setState((requests) => requests + 1);
}

export function deleteNote(): void {
  const before = useWorkspace.getState().notes;
  setNote(null);
  const deleted = before.filter((note) => note.text !== '' && !useWorkspace.getState().notes.includes(note));
  const undo = (): void => updateWorkspace({ notes: [...useWorkspace.getState().notes, ...deleted] });
  if (deleted.length > 0) notify({ tone: 'done', text: 'Note deleted.', action: { label: 'Undo', run: undo } });
}
