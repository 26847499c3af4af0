import { MessageSquareText, Trash2 } from 'lucide-react';
import { useEffect, useMemo, useRef, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { useSession } from '../state/session.ts';
import { deleteNote, noteOn, notesWithoutStep, setNote, useNoteRequests } from '../state/step-notes.ts';
import { useFocus } from '../state/steps.ts';
import { useWorkspace } from '../state/workspace.ts';

/** The note on the selected step, which its reader may edit too. */
export function StepNote(): ReactNode {
  const step = useFocus()?.step;
  const steps = useSession((session) => session.steps);
  const note = useWorkspace(({ notes }) => step && noteOn(notes, steps, step));
  const field = useRef<HTMLTextAreaElement>(null);
  // The menu or the palette that asked for the note holds on to the focus until it has closed.
  useEffect(() => useNoteRequests.subscribe(() => setTimeout(() => field.current?.focus())), []);
  if (!step || !note) return null;
  return (
    <div className="band step-annotation" data-tone="info">
      <MessageSquareText />
      <textarea
        aria-label={`Note on ${step.name}`}
        placeholder={`A note on ${step.name}. Share carries it in the link.`}
        rows={1}
        ref={field}
        value={note.text}
        onChange={(event) => setNote(event.target.value)}
      />
      <IconButton icon={Trash2} label="Delete this note" onClick={() => deleteNote(note)} />
    </div>
  );
}

/** Notes would seem lost if they left with their steps. */
export function StrayNotes(): ReactNode {
  const steps = useSession((session) => session.steps);
  const notes = useWorkspace((workspace) => workspace.notes);
  const strays = useMemo(() => notesWithoutStep(notes, steps), [notes, steps]);
  if (strays.length === 0) return null;
  return (
    <section className="stray-notes" aria-label="Notes on passes that did not run">
      {strays.map((note, index) => (
        <div key={index} className="band step-annotation" data-tone="info">
          <MessageSquareText />
          <p className="spacer">
            <span className="muted">
              On <code>{note.step.name}</code>, which did not run:
            </span>{' '}
            {note.text}
          </p>
          <IconButton icon={Trash2} label={`Delete the note on ${note.step.name}`} onClick={() => deleteNote(note)} />
        </div>
      ))}
    </section>
  );
}
