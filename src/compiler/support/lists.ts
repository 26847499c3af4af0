/** Operations on short lists, for the compiler's inner loops. */
import { assert } from './assert.ts';

/** Keeps the order of the rest. Unlike `splice`, it allocates nothing. */
export function removeItem<T>(list: T[], item: T): void {
  const position = list.indexOf(item);
  assert(position >= 0, 'the item is in the list');
  for (let at = position + 1; at < list.length; at++) list[at - 1] = list[at];
  list.pop();
}

/** As `map`, for lists that mostly have one or two items. V8 makes and reads such literals faster. */
export function mapShort<T, U>(list: readonly T[], change: (item: T) => U): U[] {
  if (list.length === 1) return [change(list[0])];
  if (list.length === 2) return [change(list[0]), change(list[1])];
  const changed: U[] = [];
  for (let at = 0; at < list.length; at++) changed.push(change(list[at]));
  return changed;
}

export function sameItems<T>(a: readonly T[], b: readonly T[]): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
