import type { ReactNode } from 'react';
import { isUnavailable, type Drawing, type MomentTable } from '../../../protocol/index.ts';
import { Prose } from '../../controls/Prose.tsx';
import { counted } from '../../controls/words.ts';
import type { Page } from './handout-pages.ts';
import { MarkedGraph } from './MarkedGraph.tsx';
import { StateTable } from './StateTables.tsx';

const MAX_ROWS = 14;
/** A small graph may fill the page up to this scale. */
const MAX_SCALE = 1.7;
/** Labels and outlines reach a little past the drawing. */
const MARGIN = 12;

export function HandoutPage({ page }: { readonly page: Page }): ReactNode {
  const { heading, sentence, note, drawing, marks, tables } = page;
  return (
    <article className="handout-page">
      <h3>{heading}</h3>
      <p>
        <Prose text={sentence} />
      </p>
      {note && <p className="handout-note">{note}</p>}
      <div className="handout-graph">
        {isUnavailable(drawing) ? (
          drawing.unavailable
        ) : (
          <svg
            role="img"
            aria-label={`Graph of ${counted(drawing.blocks.length, 'block')}`}
            viewBox={`${-MARGIN} ${-MARGIN} ${drawing.width + 2 * MARGIN} ${drawing.height + 2 * MARGIN}`}
            style={{ maxHeight: (drawing.height + 2 * MARGIN) * MAX_SCALE }}
          >
            <MarkedGraph drawing={drawing} marks={marks} />
          </svg>
        )}
      </div>
      <div className="handout-tables">
        {tables.map((table) => (
          <StateTable key={table.title} {...abridged(table)} />
        ))}
      </div>
      <footer>{!isUnavailable(drawing) && legendFor(drawing, page).join(' ')}</footer>
    </article>
  );
}

/** A long table keeps the rows around its first change. */
function abridged(table: MomentTable): { table: MomentTable; note?: string } {
  const { rows } = table;
  if (rows.length <= MAX_ROWS) return { table };
  const change = rows.findIndex((cells) => cells.some(({ changed }) => changed));
  const start = Math.min(Math.max(change - MAX_ROWS / 2, 0), rows.length - MAX_ROWS);
  const note = `rows ${start + 1} to ${start + MAX_ROWS} of ${rows.length}`;
  return { table: { ...table, rows: rows.slice(start, start + MAX_ROWS) }, note };
}

function legendFor({ blocks, omitted }: Drawing, { marks, tables }: Page): string[] {
  const roles = new Set(marks?.roles.values());
  const edges = blocks.flatMap((block) => block.edges);
  const changes = new Set([...blocks, ...blocks.flatMap(({ lines }) => lines), ...edges].map(({ change }) => change));
  const entries: [boolean, string][] = [
    [roles.has('current'), 'Black: being worked on.'],
    [roles.has('consulted'), 'Grey: involved.'],
    [changes.has('added'), '+ or a thicker edge: added.'],
    [changes.has('changed'), '~ changed.'],
    [changes.has('removed'), '− or dotted: removed.'],
    [edges.some(({ closes }) => closes), 'Dashed: closes a cycle.'],
    [blocks.some(({ divergent }) => divergent), '◆ divergent branch.'],
    [tables.some(({ rows }) => rows.flat().some(({ changed }) => changed)), 'Boxed: just changed.'],
    [omitted > 0, `${counted(omitted, 'block')} are left out.`],
  ];
  return entries.flatMap(([applies, text]) => (applies ? text : []));
}
