import { UnfoldVertical } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import type { Change, Diff, DiffRow, Line } from '../../../protocol/index.ts';
import { CodeLine } from '../../code/CodeLine.tsx';
import { CodeList } from '../../code/CodeList.tsx';
import { Placeholder } from '../../controls/Placeholder.tsx';
import { useSize } from '../../controls/useSize.ts';
import { rowToReveal, useHighlighter, type Highlight } from '../../state/selection.ts';
import { useWorkspace } from '../../state/workspace.ts';
import { foldUnchanged, inOneColumn, inTwoColumns, isFold, type Fold } from './rows.ts';

const MIN_TWO_COLUMN_WIDTH = 560;

type Side = 'before' | 'after';

export function DiffTable({ diff, subject }: { readonly diff: Diff; readonly subject: string }): ReactNode {
  const highlight = useHighlighter();
  const prefersInline = useWorkspace((workspace) => workspace.inlineDiff);
  const frame = useRef<HTMLDivElement>(null);
  const narrow = useSize(frame).width < MIN_TWO_COLUMN_WIDTH;
  const [opened, setOpened] = useState<{ diff: Diff; folds: readonly Fold[] }>();
  const unchanged = diff.rows.every((row) => row.change === 'same');
  const oneColumn = prefersInline || narrow || unchanged || diff.before.lines.length === 0;

  const { rows, reveal } = useMemo(() => {
    const highlightOf = (row: DiffRow): Highlight =>
      highlight(diff.after.lines[row.after ?? -1]) ?? highlight(diff.before.lines[row.before ?? -1]);
    const folds = opened?.diff === diff ? opened.folds : [];
    const isKept = (row: DiffRow, index: number): boolean =>
      highlightOf(row) !== undefined || folds.some(({ start, count }) => start <= index && index < start + count);
    const folded = unchanged ? diff.rows : foldUnchanged(diff.rows, isKept);
    const arranged = oneColumn ? inOneColumn(folded) : inTwoColumns(folded);
    return { rows: arranged, reveal: rowToReveal(arranged.map((row) => (isFold(row) ? undefined : highlightOf(row)))) };
  }, [diff, opened, highlight, unchanged, oneColumn]);

  const cell = (row: DiffRow, side: Side): ReactNode => {
    const index = row[side];
    if (index === undefined) return <div className="diff-gap" />;
    const line = diff[side].lines[index];
    const marks = side === 'before' ? row.beforeRanges : row.afterRanges;
    return (
      <CodeLine
        line={line}
        number={index + 1}
        change={changeOn(row, side)}
        marks={marks}
        title={oneColumn || row.change !== 'same' ? undefined : line.text.trim()}
        highlight={highlight(line)}
      />
    );
  };
  const lineAt = (index: number): Line | undefined => {
    const row = rows[index];
    return isFold(row) ? undefined : (diff.after.lines[row.after ?? -1] ?? diff.before.lines[row.before ?? -1]);
  };
  const renderRow = (index: number): ReactNode => {
    const row = rows[index];
    if (isFold(row)) {
      const open = (): void => setOpened({ diff, folds: [...(opened?.diff === diff ? opened.folds : []), row] });
      return (
        <button className="diff-fold" onClick={open}>
          <UnfoldVertical />
          {row.count} unchanged lines
        </button>
      );
    }
    if (oneColumn) return cell(row, row.after === undefined ? 'before' : 'after');
    return (
      <div className="diff-pair">
        {cell(row, 'before')}
        {cell(row, 'after')}
      </div>
    );
  };

  return (
    <div ref={frame} className="pane">
      {rows.length === 0 ? (
        <Placeholder text="This function has no body at this step." />
      ) : (
        <CodeList
          label="Lines of the diff"
          count={rows.length}
          renderRow={renderRow}
          lineAt={lineAt}
          reveal={reveal}
          subject={subject}
        />
      )}
    </div>
  );
}

function changeOn({ change }: DiffRow, side: Side): Change {
  if (change === 'same' || change === 'changed') return change;
  return side === 'before' ? 'removed' : 'added';
}
