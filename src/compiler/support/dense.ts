/** Side tables for things that are numbered densely. They cost far less than a `Map` or a `Set` of objects. */

/** An array of this length that holds `value` throughout. */
export function filled<T>(length: number, value: T): T[] {
  return Array<T>(length).fill(value);
}

export function emptyLists<T = number>(count: number): T[][] {
  const lists: T[][] = [];
  for (let at = 0; at < count; at++) lists.push([]);
  return lists;
}

/** A list of numbers for each key, all in one store, for when most of the lists are empty or short. */
export class NumberLists {
  /** By key, where in `links` its newest number is, or 0. */
  private readonly heads: Int32Array;
  /** Each number, and after it the place of the one that its list had before. */
  private readonly links = [-1, 0];

  constructor(keyCount: number) {
    this.heads = new Int32Array(keyCount);
  }

  has(key: number): boolean {
    return this.heads[key] !== 0;
  }

  /** -1 if the list is empty. */
  newest(key: number): number {
    return this.links[this.heads[key]];
  }

  /** Does nothing if that is the newest number already. */
  add(key: number, value: number): void {
    if (this.newest(key) !== value) this.heads[key] = this.links.push(value, this.heads[key]) - 2;
  }

  /** Newest first. */
  forEach(key: number, visit: (value: number, key: number) => void): void {
    for (let at = this.heads[key]; at !== 0; at = this.links[at + 1]) visit(this.links[at], key);
  }
}
