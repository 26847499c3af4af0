import { ArrowDown, ArrowUp, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { IconButton } from '../controls/IconButton.tsx';
import type { Entry } from './pipeline-text.ts';

interface EntryListProps {
  readonly entries: readonly Entry[];
  readonly onEdit: (entries: readonly Entry[]) => void;
}

type Action = 'up' | 'down' | 'remove';

/** The pipeline's passes, to switch off, move and remove. The focus goes with a pass that moves. */
export function EntryList({ entries, onEdit }: EntryListProps): ReactNode {
  const list = useRef<HTMLOListElement>(null);
  const edit = (next: readonly Entry[], focusedRow: number, action: Action): void => {
    flushSync(() => onEdit(next));
    list.current?.children[focusedRow]?.querySelector<HTMLElement>(`[name=${action}]`)?.focus();
  };
  const move = (from: number, to: number): void => {
    if (to in entries) edit(entries.with(from, entries[to]).with(to, entries[from]), to, to < from ? 'up' : 'down');
  };
  if (entries.length === 0) return null;
  // A button that is `disabled` would drop the focus when its pass reaches an end.
  return (
    <ol ref={list} className="pipeline-entries" aria-label="Passes in the pipeline">
      {entries.map(({ pass, on }, index) => (
        <li key={index}>
          <label className="truncated">
            <input type="checkbox" checked={on} onChange={() => onEdit(entries.with(index, { pass, on: !on }))} />
            <code>{pass}</code>
          </label>
          <IconButton
            icon={ArrowUp}
            name="up"
            label={`Move ${pass} up`}
            aria-disabled={index === 0}
            onClick={() => move(index, index - 1)}
          />
          <IconButton
            icon={ArrowDown}
            name="down"
            label={`Move ${pass} down`}
            aria-disabled={index === entries.length - 1}
            onClick={() => move(index, index + 1)}
          />
          <IconButton
            icon={X}
            name="remove"
            label={`Remove ${pass}`}
            onClick={() => edit(entries.toSpliced(index, 1), Math.min(index, entries.length - 2), 'remove')}
          />
        </li>
      ))}
    </ol>
  );
}
