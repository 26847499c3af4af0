import { useState, type ReactNode } from 'react';
import type { CostedPart, CostedWait, Line } from '../../../protocol/index.ts';
import { select, selectSourceLineOf, useHighlighter } from '../../state/selection.ts';
import { describeLine, useShaderLine } from '../../state/source-text.ts';

const FIRST_ROWS = 8;

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function Change({
  now,
  before = now,
}: {
  readonly now: number;
  readonly before: number | undefined;
}): ReactNode {
  if (now === before) return null;
  return (
    <span className={now < before ? 'count-added' : 'count-removed'} title={`It was ${before} in the pinned result`}>
      {` ${now > before ? '+' : '−'}${Math.abs(now - before).toLocaleString('en')}`}
    </span>
  );
}

interface CostTableProps {
  readonly title: string;
  readonly parts: readonly CostedPart[];
  /** The cycles of the whole, which the bars are shares of. */
  readonly total: number;
  readonly before?: readonly CostedPart[];
  /** What a click on a row selects: its first instruction, or all that came from that one's line of the source. */
  readonly selects?: 'line' | 'source';
}

export function CostTable({ title, parts, total, before, selects }: CostTableProps): ReactNode {
  const hasLanes = parts.some(({ activeShare }) => activeShare !== undefined);
  const gone = before?.filter((old) => !parts.some((part) => part.title === old.title)) ?? [];
  const rows = [
    ...parts,
    ...gone.map((old): CostedPart => ({ title: old.title, instructions: 0, cycles: 0, stalls: 0 })),
  ].map((part) => {
    const old = before && (before.find((each) => each.title === part.title) ?? { instructions: 0, cycles: 0 });
    return (
      <tr key={part.title}>
        <th scope="row" style={{ backgroundSize: `${(100 * part.cycles) / Math.max(total, 1)}% 100%` }}>
          {!selects || !part.line ? (
            part.title
          ) : selects === 'source' ? (
            <SourceLine line={part.line} />
          ) : (
            <Link line={part.line}>{part.title}</Link>
          )}
        </th>
        <td>
          {part.instructions.toLocaleString('en')}
          <Change now={part.instructions} before={old?.instructions} />
        </td>
        <td>
          {part.cycles.toLocaleString('en')}
          <Change now={part.cycles} before={old?.cycles} />
        </td>
        {hasLanes && <td>{part.activeShare !== undefined && percent(part.activeShare)}</td>}
      </tr>
    );
  });
  return <Table columns={[title, 'Issued', 'Cycles', ...(hasLanes ? ['Lanes'] : [])]} rows={rows} />;
}

export function WaitTable({ waits }: { readonly waits: readonly CostedWait[] }): ReactNode {
  const rows = waits.map(({ line, awaited, stalls }) => (
    <tr key={line.id}>
      <th scope="row">
        <Link line={line}>{line.text.trim()}</Link>
        {awaited && <Link line={awaited}>for {awaited.text.trim()}</Link>}
      </th>
      <td>{stalls.toLocaleString('en')}</td>
    </tr>
  ));
  return <Table columns={['Wait', 'Stall']} rows={rows} />;
}

function Table({
  columns,
  rows,
}: {
  readonly columns: readonly string[];
  readonly rows: readonly ReactNode[];
}): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const isCut = !showsAll && rows.length > FIRST_ROWS + 2;
  if (rows.length === 0) return null;
  return (
    <section>
      <table aria-label={columns[0]}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{isCut ? rows.slice(0, FIRST_ROWS) : rows}</tbody>
      </table>
      {isCut && (
        <button className="text-button" onClick={() => setShowsAll(true)}>
          Show all {rows.length}
        </button>
      )}
    </section>
  );
}

interface LinkProps {
  readonly line: Line;
  readonly onSelect?: (line: Line) => void;
  readonly children: ReactNode;
}

function Link({ line, onSelect = select, children }: LinkProps): ReactNode {
  return (
    <button className="truncated" aria-current={useHighlighter()(line) === 'selected'} onClick={() => onSelect(line)}>
      {children}
    </button>
  );
}

function SourceLine({ line }: { readonly line: Line }): ReactNode {
  const { sourceLine = 0, sourceFile } = line;
  return (
    <Link line={line} onSelect={selectSourceLineOf}>
      <span className="muted">{describeLine(sourceLine, sourceFile)}</span>{' '}
      {useShaderLine(sourceLine, sourceFile)?.trim()}
    </Link>
  );
}
