import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { select, type Selectable } from '../state/selection.ts';
import { useWorkspace } from '../state/workspace.ts';

const ROW_HEIGHT = 18;
/** Up to this many rows are all in the page, so that the browser can find and copy them. */
const ALL_RENDERED_ROWS = 200;

interface CodeListProps {
  readonly label: string;
  readonly count: number;
  readonly renderRow: (index: number) => ReactNode;
  /** What a row holds, so that the arrow keys can move the selection. */
  readonly lineAt: (index: number) => Selectable | undefined;
  /** The row to bring into view, or -1. */
  readonly reveal: number;
  /** What is listed. The list goes back to its top for a new subject, and stays where it is after an edit. */
  readonly subject: string | null;
}

/** A scrolling list of rows that may wrap, of any length. */
export function CodeList({ label, count, renderRow, lineAt, reveal, subject }: CodeListProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: count <= ALL_RENDERED_ROWS ? count : 20,
    scrollPaddingStart: 2 * ROW_HEIGHT,
    scrollPaddingEnd: 2 * ROW_HEIGHT,
    useFlushSync: false,
  });
  useEffect(() => {
    scroller.current?.scrollTo(0, 0);
  }, [subject]);
  useEffect(() => {
    if (reveal >= 0) virtualizer.scrollToIndex(reveal);
  }, [virtualizer, reveal, subject]);

  const moveSelection = (event: KeyboardEvent): void => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    const { selection } = useWorkspace.getState();
    const lines = Array.from({ length: count }, (_, index) => lineAt(index));
    if (direction < 0) lines.reverse();
    const from = lines.findLastIndex((line) => line?.id === selection);
    const next = lines.slice(from + 1).find((line) => line?.id !== undefined);
    // With nothing further to select, the key scrolls as usual.
    if (!next) return;
    select(next);
    event.preventDefault();
  };

  const rows = virtualizer.getVirtualItems();
  return (
    <div ref={scroller} className="code-list" role="region" aria-label={label} tabIndex={0} onKeyDown={moveSelection}>
      <div style={{ height: virtualizer.getTotalSize(), paddingTop: rows.at(0)?.start }}>
        {rows.map(({ index }) => (
          <div key={index} data-index={index} ref={virtualizer.measureElement}>
            {renderRow(index)}
          </div>
        ))}
      </div>
    </div>
  );
}
