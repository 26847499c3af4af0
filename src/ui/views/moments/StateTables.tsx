import { useEffect, useRef, type ReactNode } from 'react';
import type { MomentTable } from '../../../protocol/index.ts';

/** The algorithm's state, scrolled to what changed. */
export function StateTables({ tables }: { readonly tables: readonly MomentTable[] }): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    [...(frame.current?.querySelectorAll('mark') ?? [])].at(-1)?.scrollIntoView({ block: 'nearest' });
  }, [tables]);
  return (
    <div ref={frame} className="state-tables" role="group" aria-label="The algorithm's state" tabIndex={0}>
      {tables.map((table) => (
        <StateTable key={table.title} table={table} />
      ))}
    </div>
  );
}

export function StateTable({
  table: { title, columns, rows },
  note,
}: {
  readonly table: MomentTable;
  readonly note?: string;
}): ReactNode {
  const remark = rows.length === 0 ? 'empty' : note;
  return (
    <table className="state-table">
      <caption>
        {title} {remark && <span className="muted">({remark})</span>}
      </caption>
      {rows.length > 0 && (
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map(({ text, changed }, column) => (
              <td key={column}>{changed ? <mark>{text}</mark> : text}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
