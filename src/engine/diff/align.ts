// Lines are paired by id first, so a diff follows values and not text. What is left is paired by its spelling.

import type { ChangeCounts, DiffRow, Listing, TextRange } from '../../protocol/index.ts';
import { commonSubsequence, gapsAround, longestUncrossed, pairWithinGaps, type KeyAt, type Pair } from './sequences.ts';
import { canonicalLine, leadingWord, withIds, withoutComment, type ScopedListing } from './spelling.ts';

/** Every line of both listings, in order. */
export function diffRows(before: ScopedListing, after: ScopedListing): DiffRow[] {
  const pairs = pairLines(before, after);
  const rows: DiffRow[] = [];
  gapsAround(pairs, before.lines.length, after.lines.length).forEach((gap, at) => {
    for (let line = gap.beforeStart; line < gap.beforeEnd; line++) rows.push({ change: 'removed', before: line });
    for (let line = gap.afterStart; line < gap.afterEnd; line++) rows.push({ change: 'added', after: line });
    if (at < pairs.length) rows.push(pairedRow(before, after, pairs[at]));
  });
  return withMoves(rows, before, after);
}

/** Ties each added line to the removed one that says the same of the same value. */
function withMoves(rows: DiffRow[], before: ScopedListing, after: ScopedListing): DiffRow[] {
  const keyOf = (listing: ScopedListing, line: number): string =>
    `${listing.ids[line]} ${canonicalLine(listing, line)}`;
  const removed = new Map<string, number>();
  for (const { before: line, after: partner } of rows) {
    if (line !== undefined && partner === undefined && before.ids[line] !== 0) removed.set(keyOf(before, line), line);
  }
  if (removed.size === 0) return rows;
  return rows.map((row) => {
    const movedFrom =
      row.before === undefined && row.after !== undefined ? removed.get(keyOf(after, row.after)) : undefined;
    return movedFrom === undefined ? row : { ...row, movedFrom };
  });
}

/** What `diffRows` would show, without the work of marking words. */
export function countChanges(before: ScopedListing, after: ScopedListing): ChangeCounts {
  const filled = ({ lines }: ScopedListing): number => lines.reduce((count, line) => count + (line ? 1 : 0), 0);
  let same = 0;
  for (const pair of pairLines(before, after)) if (after.lines[pair[1]] !== '' && isSame(before, after, pair)) same++;
  return { added: filled(after) - same, removed: filled(before) - same };
}

/** Whether `diffRows` would show a change. The first line that differs settles it. */
export function hasChanges(before: ScopedListing, after: ScopedListing): boolean {
  if (before.lines.length !== after.lines.length) return true;
  return before.lines.some((line, at) => line !== after.lines[at] && !isSame(before, after, [at, at]));
}

function pairLines(before: ScopedListing, after: ScopedListing): Pair[] {
  const byId = longestUncrossed(pairsById(before, after));
  if (before.language === 'llvm' && after.language !== 'llvm') return byId;
  const lengths: Pair = [before.lines.length, after.lines.length];
  const [keyBefore, keyAfter] = [keyInBlock(before, after), keyInBlock(after, before)];
  const byText = pairWithinGaps(
    byId,
    lengths,
    keyBefore((line) => canonicalLine(before, line)),
    keyAfter((line) => canonicalLine(after, line)),
  );
  // A line whose value lives on elsewhere has moved. Pairing it with a stranger would hide that.
  const wordUnlessMoved = (listing: ScopedListing, other: ScopedListing): KeyAt => {
    let surviving: Set<number> | undefined;
    const survives = (id: number): boolean => id !== 0 && (surviving ??= new Set(other.ids)).has(id);
    return (line) => (survives(listing.ids[line]) ? undefined : leadingWord(listing.lines[line]));
  };
  return pairWithinGaps(
    byText,
    lengths,
    keyBefore(wordUnlessMoved(before, after)),
    keyAfter(wordUnlessMoved(after, before)),
  );
}

/** Lines that only read alike, as branches often do, pair within one block. Otherwise the graph could not agree. */
function keyInBlock(listing: ScopedListing, other: ScopedListing): (keyAt: KeyAt) => KeyAt {
  if (listing.blocks.length === 0 || other.blocks.length === 0) return (keyAt) => keyAt;
  const blockIds = blockIdsByLine(listing);
  return (keyAt) => (line) => {
    const key = keyAt(line);
    return key && `${blockIds[line]} ${key}`;
  };
}

/** Zero for a line outside any block. */
export function blockIdsByLine({ lines, blocks }: ScopedListing | Listing): Int32Array {
  const ids = new Int32Array(lines.length);
  for (const { id, start, end } of blocks) ids.fill(id, start, end);
  return ids;
}

/** An instruction that spans lines is paired by its first. */
function pairsById(before: ScopedListing, after: ScopedListing): Pair[] {
  const lineOf = new Map<number, number>();
  before.ids.forEach((id, line) => {
    if (id !== 0 && !lineOf.has(id)) lineOf.set(id, line);
  });
  const pairs: Pair[] = [];
  after.ids.forEach((id, line) => {
    const earlier = lineOf.get(id);
    if (earlier === undefined) return;
    pairs.push([earlier, line]);
    lineOf.delete(id);
  });
  return pairs;
}

/** Text that reads the same is shown as the same, even if a number in it now stands for a replacement. */
function isSame(before: ScopedListing, after: ScopedListing, { 0: left, 1: right }: Pair): boolean {
  return before.lines[left] === after.lines[right] || canonicalLine(before, left) === canonicalLine(after, right);
}

function pairedRow(before: ScopedListing, after: ScopedListing, pair: Pair): DiffRow {
  const row = { before: pair[0], after: pair[1] };
  if (isSame(before, after, pair)) return { change: 'same', ...row };
  const [left, right] = [wordsOf(before, pair[0]), wordsOf(after, pair[1])];
  const common = commonSubsequence(
    left.map(({ key }) => key),
    right.map(({ key }) => key),
  );
  const beforeRanges = rangesOutside(left, new Set(common.map(([at]) => at)));
  const afterRanges = rangesOutside(right, new Set(common.map(([, at]) => at)));
  return { change: 'changed', ...row, beforeRanges, afterRanges };
}

interface Word {
  readonly key: string;
  readonly range: TextRange;
}

function wordsOf(listing: ScopedListing, line: number): Word[] {
  return [...withoutComment(listing.lines[line]).matchAll(/[%@!#$]?(?:"[^"]*"|[-+\w.$]+)|\S/g)].map(
    ({ 0: word, index }) => ({
      key: withIds(listing, line, word),
      range: [index, index + word.length],
    }),
  );
}

/** Neighbouring words make one range. */
function rangesOutside(words: readonly Word[], common: ReadonlySet<number>): TextRange[] {
  const ranges: [number, number][] = [];
  words.forEach(({ range: [start, end] }, at) => {
    if (common.has(at)) return;
    if (at > 0 && !common.has(at - 1)) ranges[ranges.length - 1][1] = end;
    else ranges.push([start, end]);
  });
  return ranges;
}
