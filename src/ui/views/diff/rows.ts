/** Arranges a diff's rows for display: long unchanged stretches folded, and one or two columns. */
import type { DiffRow } from '../../../protocol/index.ts';

const CONTEXT_ROWS = 3;
/** A shorter stretch is shown, since its fold would save next to nothing. */
const MIN_FOLDED_ROWS = 4;

export interface Fold {
  /** The index of its first row in the diff. */
  readonly start: number;
  readonly count: number;
}

export type DisplayRow = DiffRow | Fold;

export function isFold(row: DisplayRow): row is Fold {
  return 'count' in row;
}

/** `isKept` says which unchanged rows must be shown as if they had changed. */
export function foldUnchanged(
  rows: readonly DiffRow[],
  isKept: (row: DiffRow, index: number) => boolean,
): DisplayRow[] {
  const shown = new Uint8Array(rows.length);
  rows.forEach((row, index) => {
    if (row.change === 'same' && !isKept(row, index)) return;
    shown.fill(1, Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
  });

  const display: DisplayRow[] = [];
  for (let start = 0; start < rows.length;) {
    let end = start;
    while (end < rows.length && !shown[end]) end++;
    const count = end - start;
    display.push(count >= MIN_FOLDED_ROWS ? { start, count } : rows[start]);
    start += count >= MIN_FOLDED_ROWS ? count : 1;
  }
  return display;
}

/** In one column, a changed line becomes its old form above its new one. */
export function inOneColumn(rows: readonly DisplayRow[]): DisplayRow[] {
  return rows.flatMap((row): DisplayRow[] => {
    if (isFold(row) || row.change !== 'changed') return [row];
    return [
      { change: 'removed', before: row.before, beforeRanges: row.beforeRanges },
      { change: 'added', after: row.after, afterRanges: row.afterRanges },
    ];
  });
}

/** In two columns, removed lines stand beside the added lines that follow them, rather than above. */
export function inTwoColumns(rows: readonly DisplayRow[]): DisplayRow[] {
  const display: DisplayRow[] = [];
  let firstUnpaired = 0;
  for (const row of rows) {
    const partner = display.at(firstUnpaired);
    if (!isFold(row) && row.change === 'added' && partner) {
      display[firstUnpaired++] = { ...partner, after: row.after };
      continue;
    }
    display.push(row);
    if (isFold(row) || row.change !== 'removed') firstUnpaired = display.length;
  }
  return display;
}
