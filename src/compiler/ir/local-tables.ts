/** Side tables for one function's arguments, blocks and instructions, indexed by their slots. */
import { assert } from '../support/assert.ts';
import { filled } from '../support/dense.ts';
import type { Func, Local } from './function.ts';

/** In place of a `Map`. It grows with the function, and holds nothing for a local of another. */
export class LocalTable<T> {
  private readonly fn: Func;
  private readonly values: (T | undefined)[];

  constructor(fn: Func) {
    this.fn = fn;
    this.values = filled(fn.slotCount, undefined);
  }

  get(local: Local): T | undefined {
    const slot = this.fn.slotOf(local);
    return slot >= 0 && slot < this.values.length ? this.values[slot] : undefined;
  }

  set(local: Local, value: T): void {
    const slot = this.fn.slotOf(local);
    assert(slot >= 0, "a table holds only its own function's locals");
    while (this.values.length < slot) this.values.push(undefined);
    this.values[slot] = value;
  }
}

/** In place of a `Set` that is only added to and asked. It takes a bit for each local. */
export class LocalSet {
  size = 0;
  private readonly fn: Func;
  private readonly words: number[];

  constructor(fn: Func) {
    this.fn = fn;
    this.words = filled((fn.slotCount >> 4) + 1, 0);
  }

  has(local: Local): boolean {
    const slot = this.fn.slotOf(local);
    return slot >= 0 && slot >> 4 < this.words.length && (this.words[slot >> 4] & (1 << (slot & 15))) !== 0;
  }

  /** Returns whether it is new. */
  add(local: Local): boolean {
    if (this.has(local)) return false;
    const slot = this.fn.slotOf(local);
    assert(slot >= 0, "a set holds only its own function's locals");
    while (this.words.length <= slot >> 4) this.words.push(0);
    this.words[slot >> 4] |= 1 << (slot & 15);
    this.size++;
    return true;
  }
}
