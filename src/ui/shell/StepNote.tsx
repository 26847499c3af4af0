import { MessageSquareText, Trash2 } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { IconButton } from '../controls/IconButton.tsx';
import { useSession } from '../state/session.ts';
import { deleteNote, noteOn, setNote, useNoteRequests } from '../state/step-notes.ts';
import { useFocus } from '../state/steps.ts';
import { useWorkspace } from '../state/workspace.ts';

/** The note on the selected step, which its reader may edit too. */
export function StepNote(): ReactNode {
  const step = useFocus()?.step;
  const steps = useSession((session) => session.steps);
  const text = useWorkspace(({ notes }) => step && noteOn(notes, steps, step)?.text);
  const field = useRef<HTMLTextAreaElement>(null);
  // The menu or the palette that asked for the note holds on to the focus until it has closed.
  useEffect(() => useNoteRequests.subscribe(() => setTimeout(() => field.current?.focus())), []);
  if (!step || text === undefined) return null;
  return (
    <div className="band step-annotation" data-tone="info">
      <MessageSquareText />
      <textarea
        aria-label={`Note on ${step.name}`}
        placeholder={`A note on ${step.name}. Share carries it in the link.`}
        rows={1}
        ref={field}
        value={text}
        onChange={(event) => setNote(event.target.value)}
      />
      <IconButton icon={Trash2} label="Delete this note" onClick={deleteNote} />
    </div>
  );
}
