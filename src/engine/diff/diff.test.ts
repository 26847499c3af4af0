import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countChanges, diffRows } from './align.ts';
import { scanFunction, scanModule } from './scan.ts';
import { longestUncrossed } from './sequences.ts';
import { listText } from './text-listing.ts';

function versions(before: string, after: string, scan = scanFunction) {
  const earlier = listText(scan(before, 'llvm'));
  return [earlier, listText(scan(after, 'llvm'), earlier)] as const;
}

/** Straight-line code in which each value uses two earlier ones. A dead `sdiv` stands before each marked position. */
function chain(operands: [number, number][], insertions: number[]) {
  const numbers = [0];
  const lines: string[] = [];
  const add = (text: string) => lines.push(`  %${lines.length + 2} = ${text}`) + 1;
  operands.forEach(([a, b], at) => {
    if (insertions.includes(at)) add('sdiv i32 %0, 7');
    numbers.push(add(`add i32 %${numbers[a % numbers.length]}, %${numbers[b % numbers.length]}`));
  });
  return `define i32 @f(i32 %0) {\n${lines.join('\n')}\n  ret i32 %${numbers.at(-1)}\n}`;
}

describe('diffs of text', () => {
  it('sees only the inserted lines, however alike the others are', () => {
    const operands = fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 8, maxLength: 40 });
    fc.assert(
      fc.property(operands, fc.uniqueArray(fc.nat(7)), (pairs, insertions) => {
        expect(countChanges(...versions(chain(pairs, []), chain(pairs, insertions)))).toEqual({
          added: insertions.length,
          removed: 0,
        });
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it('marks the words that changed', () => {
    const [before, after] = versions(
      chain([[0, 0]], []),
      chain([[0, 0]], []).replace('add i32 %0, %0', 'add nsw i32 %0, 1'),
    );
    const row = diffRows(before, after).find(({ change }) => change === 'changed')!;
    expect(row.afterRanges?.map((range) => after.lines[row.after!].slice(...range))).toEqual(['nsw', '1']);
  });

  it('keeps the numbers of different functions apart, and follows renumbered metadata', () => {
    const text = (first: string, nodes: string) => `${first.replace('@f', '@a')}\n\n${chain([[0, 0]], [])}\n\n${nodes}`;
    const before = text(chain([[0, 0]], []), '!0 = !{i32 1}\n!1 = !{!0}');
    const after = text(chain([[0, 0]], [0]), '!0 = !{i32 9}\n!1 = !{i32 1}\n!2 = !{!1}');
    expect(countChanges(...versions(before, after, scanModule))).toEqual({ added: 2, removed: 0 });
  });

  it("reads a switch's edges and DXC's labels", () => {
    const text =
      'define void @f(i32) {\n  switch i32 %0, label %2 [\n    i32 4, label %2\n  ]\n\n; <label>:2\n  ret void\n}';
    expect(listText(scanFunction(text, 'llvm')).blocks).toMatchObject([
      {
        name: '1',
        successors: [
          { target: 1, label: 'default' },
          { target: 1, label: '4' },
        ],
      },
      { name: '2', successors: [] },
    ]);
  });

  it('keeps the most pairs that do not cross', () => {
    const pairs = [4, 0, 1, 5, 2, 3].map((before, after) => [before, after] as const);
    expect(longestUncrossed(pairs).map(([before]) => before)).toEqual([0, 1, 2, 3]);
  });
});
