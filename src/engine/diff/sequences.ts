import { diffArrays } from 'diff';

/** Positions in the earlier and the later sequence. */
export type Pair = readonly [before: number, after: number];

/** A stretch of both sequences. Ends are exclusive. */
export interface Gap {
  readonly beforeStart: number;
  readonly beforeEnd: number;
  readonly afterStart: number;
  readonly afterEnd: number;
}

/** Myers' algorithm is quadratic in the number of edits. Texts this far apart have little worth pairing. */
const MAX_EDITS = 600;

/** The most pairs that can be kept without two of them crossing. `pairs` must be in `after` order. */
export function longestUncrossed(pairs: readonly Pair[]): Pair[] {
  const tails: number[] = [];
  const previous = new Int32Array(pairs.length);
  pairs.forEach(({ 0: before }, at) => {
    // Most pairs are in order already, and extend the longest run.
    let high = tails.length;
    let low = high > 0 && pairs[tails[high - 1]][0] < before ? high : 0;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (pairs[tails[middle]][0] < before) low = middle + 1;
      else high = middle;
    }
    previous[at] = low > 0 ? tails[low - 1] : -1;
    tails[low] = at;
  });
  const kept: Pair[] = [];
  for (let at = tails.at(-1) ?? -1; at >= 0; at = previous[at]) kept.push(pairs[at]);
  return kept.reverse();
}

/** The stretches around and between uncrossed pairs: one more than there are pairs. */
export function gapsAround(pairs: readonly Pair[], beforeLength: number, afterLength: number): Gap[] {
  return Array.from({ length: pairs.length + 1 }, (_, at) => gapBefore(at, pairs, [beforeLength, afterLength]));
}

const BEFORE_THE_START: Pair = [-1, -1];

function gapBefore(at: number, pairs: readonly Pair[], lengths: Pair): Gap {
  const previous = at > 0 ? pairs[at - 1] : BEFORE_THE_START;
  const next = at < pairs.length ? pairs[at] : lengths;
  return { beforeStart: previous[0] + 1, beforeEnd: next[0], afterStart: previous[1] + 1, afterEnd: next[1] };
}

/** Pairs equal keys in order. An undefined key pairs with nothing. */
export function commonSubsequence(
  before: readonly (string | undefined)[],
  after: readonly (string | undefined)[],
): Pair[] {
  // Leaving out keys that the other side lacks keeps the edit distance, and so the time, small.
  const shared = (keys: typeof before, others: typeof before): number[] => {
    const present = new Set(others);
    return [...keys.keys()].filter((at) => keys[at] !== undefined && present.has(keys[at]));
  };
  const [left, right] = [shared(before, after), shared(after, before)];
  if (left.length === 0) return [];
  const changes = diffArrays(
    left.map((at) => before[at]),
    right.map((at) => after[at]),
    { maxEditLength: MAX_EDITS },
  );
  const pairs: Pair[] = [];
  let [inLeft, inRight] = [0, 0];
  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed)
      for (let step = 0; step < count; step++) pairs.push([left[inLeft + step], right[inRight + step]]);
    if (!added) inLeft += count;
    if (!removed) inRight += count;
  }
  return pairs;
}

export type KeyAt = (position: number) => string | undefined;

/** Adds to uncrossed `pairs` whatever else has equal keys within the same gap. */
export function pairWithinGaps(pairs: readonly Pair[], lengths: Pair, beforeKey: KeyAt, afterKey: KeyAt): Pair[] {
  const keys = (start: number, end: number, keyAt: KeyAt): (string | undefined)[] =>
    Array.from({ length: end - start }, (_, offset) => keyAt(start + offset));
  const all: Pair[] = [];
  for (let at = 0; at <= pairs.length; at++) {
    const { beforeStart, beforeEnd, afterStart, afterEnd } = gapBefore(at, pairs, lengths);
    if (beforeEnd > beforeStart && afterEnd > afterStart) {
      const found = commonSubsequence(keys(beforeStart, beforeEnd, beforeKey), keys(afterStart, afterEnd, afterKey));
      for (const [before, after] of found) all.push([beforeStart + before, afterStart + after]);
    }
    if (at < pairs.length) all.push(pairs[at]);
  }
  return all;
}
