import type { MouseEvent, ReactNode } from 'react';
import type { Change, Line, TextRange } from '../../protocol/index.ts';
import { toggleSelection, type Highlight } from '../state/selection.ts';
import { useSession } from '../state/session.ts';
import { toggleBreakpoint } from '../state/wave.ts';
import { useWorkspace } from '../state/workspace.ts';
import { Code } from './Code.tsx';

/** Colour never carries a meaning alone, so each change also has a sign. */
export const CHANGE_SIGNS: Record<Change, string> = { same: '', added: '+', removed: '−', changed: '~', moved: '↕' };

interface CodeLineProps {
  readonly line: Line;
  readonly number: number;
  readonly highlight: Highlight;
  readonly change?: Change;
  readonly marks?: readonly TextRange[];
  readonly title?: string;
  /** Stands before the number. */
  readonly gutter?: ReactNode;
}

/** A numbered line of a listing. A click selects what is on it. */
export function CodeLine({ line, number, highlight, change = 'same', marks, title, gutter }: CodeLineProps): ReactNode {
  const hasBreakpoint = useWorkspace(({ breakpoints }) => breakpoints.includes(line.id ?? -1));
  const isStepping = useSession((session) => session.timeline !== null) && line.id !== undefined;
  const breakHere = (event: MouseEvent): void => {
    event.stopPropagation();
    toggleBreakpoint(line.id);
  };
  const selectUnlessCopying = (): void => {
    if (line.id !== undefined && getSelection()?.isCollapsed) toggleSelection(line);
  };
  return (
    <div className="code-line" data-change={change} data-highlight={highlight} onClick={selectUnlessCopying}>
      {gutter}
      <span
        className="code-number"
        data-number={number}
        data-breakpoint={hasBreakpoint || undefined}
        title={isStepping ? 'Set or clear a breakpoint' : undefined}
        onClick={isStepping ? breakHere : undefined}
      />
      <span className="code-sign">{highlight === 'current' ? '▶' : CHANGE_SIGNS[change]}</span>
      <span className="code-text" title={title}>
        <Code text={line.text} marks={marks} />
      </span>
    </div>
  );
}
