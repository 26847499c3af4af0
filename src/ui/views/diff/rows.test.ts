import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { DiffRow } from '../../../protocol/index.ts';
import { foldUnchanged, inOneColumn, inTwoColumns, isFold } from './rows.ts';

type Change = DiffRow['change'];

function rowsOf(changes: readonly Change[]): DiffRow[] {
  let [before, after] = [0, 0];
  return changes.map((change) => ({
    change,
    before: change === 'added' ? undefined : before++,
    after: change === 'removed' ? undefined : after++,
  }));
}

test('however a diff is arranged, each side keeps all its lines in order, and folds hide no change', () => {
  const changes = fc.array(fc.constantFrom<Change>('same', 'same', 'same', 'same', 'added', 'removed', 'changed'), {
    maxLength: 80,
    size: 'max',
  });
  const property = fc.property(changes, fc.constantFrom(inOneColumn, inTwoColumns), (kinds, arrange) => {
    const rows = rowsOf(kinds);
    const display = arrange(foldUnchanged(rows, () => false));
    const hidden = (row: (typeof display)[number]) => (isFold(row) ? rows.slice(row.start, row.start + row.count) : []);
    expect(display.flatMap(hidden).filter(({ change }) => change !== 'same')).toEqual([]);
    for (const side of ['before', 'after'] as const) {
      const lines = (list: DiffRow[]) => list.flatMap((row) => row[side] ?? []);
      expect(lines(display.flatMap((row) => (isFold(row) ? hidden(row) : [row])))).toEqual(lines(rows));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a replaced line stands beside its replacement', () => {
  expect(inTwoColumns(rowsOf(['removed', 'removed', 'added', 'same', 'added']))).toMatchObject([
    { before: 0, after: 0 },
    { before: 1, after: undefined },
    { before: 2, after: 1 },
    { before: undefined, after: 2 },
  ]);
});
