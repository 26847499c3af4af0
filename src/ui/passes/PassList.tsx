import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { StepSummary } from '../../protocol/index.ts';
import { Placeholder } from '../controls/Placeholder.tsx';
import { TOUCH_SIZE, useTouchScreen } from '../controls/useTouchScreen.ts';
import { useSession } from '../state/session.ts';
import { noteOn } from '../state/step-notes.ts';
import { compareWith, selectStep, type Focus } from '../state/steps.ts';
import { useWorkspace } from '../state/workspace.ts';
import { isFold, isHeading, rowsOf, type Row } from './rows.ts';
import { StepRow } from './StepRow.tsx';
import { useCounts } from './useCounts.ts';

const ROW_HEIGHT = 24;

const isStep = (row: Row): row is StepSummary => !isFold(row) && !isHeading(row);

interface PassListProps {
  readonly focus: Focus;
  readonly filter: string;
  /** More steps are still to come. */
  readonly isEarly?: boolean;
}

export function PassList({ focus, filter, isEarly = false }: PassListProps): ReactNode {
  const steps = useSession((session) => session.steps);
  const bisection = useSession((session) => session.bisection);
  const notes = useWorkspace((workspace) => workspace.notes);
  const [unfolded, setUnfolded] = useState<ReadonlySet<StepSummary>>(new Set());
  const { step: selected, base, function: functionName } = focus.comparison;
  const rows = useMemo(() => {
    const isKept = (step: StepSummary): boolean =>
      step.index === selected || step.index === base || unfolded.has(step) || noteOn(notes, steps, step) !== undefined;
    return rowsOf(steps, { functionName, filter, isKept });
  }, [steps, functionName, filter, selected, base, unfolded, notes]);
  const selectedRow = rows.indexOf(focus.step);

  const scroller = useRef<HTMLDivElement>(null);
  const rowHeight = useTouchScreen() ? TOUCH_SIZE : ROW_HEIGHT;
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 60,
    useFlushSync: false,
  });
  useEffect(() => virtualizer.measure(), [virtualizer, rowHeight]);
  const height = virtualizer.scrollRect?.height;
  useEffect(() => {
    if (selectedRow >= 0) virtualizer.scrollToIndex(selectedRow);
  }, [virtualizer, selectedRow, height]);

  const items = virtualizer.getVirtualItems();
  const countsOf = useCounts(isEarly ? [] : items.map(({ index }) => rows[index]).filter(isStep), functionName);

  const unfold = (row: Row | undefined): void => {
    if (row && isFold(row)) setUnfolded(new Set([...unfolded, ...row.folded]));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const shown = rows.filter(isStep);
    const targets: Record<string, StepSummary | undefined> = {
      ArrowDown: shown.find((step) => step.index > selected),
      ArrowUp: shown.findLast((step) => step.index < selected),
      Home: shown.at(0),
      End: shown.at(-1),
    };
    if (event.key === 'ArrowRight') unfold(rows.at(selectedRow + 1));
    else if (event.key === 'ArrowLeft') setUnfolded(new Set());
    else if (event.key in targets) selectStep(targets[event.key]?.index ?? selected);
    else return;
    event.preventDefault();
  };

  if (rows.length === 0) return <Placeholder text="No pass has that in its name." />;
  return (
    <div
      ref={scroller}
      className="pass-list"
      role="listbox"
      aria-label={isEarly ? 'Steps so far' : 'Passes'}
      aria-busy={isEarly}
      aria-activedescendant={selectedRow >= 0 ? `pass-row-${selectedRow}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index];
          if (isHeading(row)) {
            return (
              <div key={index} className="pass-heading" style={{ top: start, height: rowHeight }} aria-hidden>
                {row.heading}
              </div>
            );
          }
          const choose = (shift: boolean): void => {
            if (isFold(row)) unfold(row);
            else if (shift) compareWith(row.index === base ? null : row.index);
            else selectStep(row.index);
          };
          return (
            <div
              key={index}
              id={`pass-row-${index}`}
              className="pass-row"
              role="option"
              aria-selected={index === selectedRow}
              style={{ top: start, height: rowHeight }}
              onClick={(event) => choose(event.shiftKey)}
            >
              {isFold(row) ? (
                <span className="pass-fold" title={row.folded.map((step) => step.name).join(', ')}>
                  {row.folded.length} unchanged
                </span>
              ) : (
                <StepRow
                  step={row}
                  functionName={functionName}
                  added={countsOf(row)?.added}
                  removed={countsOf(row)?.removed}
                  isBase={row.index === base}
                  hasNote={noteOn(notes, steps, row) !== undefined}
                  verdict={bisection?.verdicts.get(row.index)}
                />
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
