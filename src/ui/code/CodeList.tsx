import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type ReactNode } from 'react';

const ROW_HEIGHT = 18;
/** Up to this many rows are all in the page, so that the browser can find and copy them. */
const ALL_RENDERED_ROWS = 200;

interface CodeListProps {
  readonly label: string;
  readonly count: number;
  readonly renderRow: (index: number) => ReactNode;
  /** The row to bring into view, or -1. */
  readonly reveal: number;
  /** What is listed. The list goes back to its top for a new subject, and stays where it is after an edit. */
  readonly subject: string | null;
}

/** A scrolling list of rows that may wrap, of any length. */
export function CodeList({ label, count, renderRow, reveal, subject }: CodeListProps): ReactNode {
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

  const rows = virtualizer.getVirtualItems();
  return (
    <div ref={scroller} className="code-list" role="region" aria-label={label} tabIndex={0}>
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
