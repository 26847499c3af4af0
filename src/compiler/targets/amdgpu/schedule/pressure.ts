/** How many registers are live along an order of steps, kept up to date while steps are pulled forward. */
import { emptyLists } from '../../../support/dense.ts';
import { removeItem } from '../../../support/lists.ts';
import { SCALAR, VECTOR, type Counts, type File, type RegionValue, type Step } from './dependences.ts';
import type { Region } from './regions.ts';

export class PressureProfile {
  /** The position of the first step that is not placed. */
  first = 0;
  private readonly order: readonly Step[];
  private readonly isPlaced: Uint8Array;
  /** By file and position: what is live once that step has written its results, if the rest keep their order. */
  private readonly levels: readonly Int32Array[];
  /** By value, the positions that have yet to read it, in order. */
  private readonly readers: number[][];
  /** What is live after the steps that are placed. */
  private readonly now: Counts;
  private readonly change: Int32Array;

  constructor(order: readonly Step[], { values, initialPressure }: Region) {
    this.order = order;
    this.now = [initialPressure[VECTOR], initialPressure[SCALAR]];
    this.isPlaced = new Uint8Array(order.length + 1);
    this.change = new Int32Array(order.length);
    this.levels = [new Int32Array(order.length), new Int32Array(order.length)];
    this.readers = emptyLists(values.length);
    order.forEach(({ reads }, position) => {
      for (let at = 0; at < reads.length; at++) this.readers[reads[at].index].push(position);
    });
    const live = this.now.slice();
    order.forEach(({ reads, writes }, position) => {
      for (let at = 0; at < reads.length; at++) if (this.diesAt(reads[at], position)) live[reads[at].file]--;
      for (let at = 0; at < writes.length; at++) live[writes[at].file]++;
      this.levels[VECTOR][position] = live[VECTOR];
      this.levels[SCALAR][position] = live[SCALAR];
      for (let at = 0; at < writes.length; at++) if (isUnused(writes[at])) live[writes[at].file]--;
    });
  }

  /** Whether placing this step next keeps each file within its limit, wherever it makes that file fuller. */
  allows(position: number, limits: Readonly<Counts>): boolean {
    return this.fits(position, VECTOR, limits[VECTOR]) && this.fits(position, SCALAR, limits[SCALAR]);
  }

  /** Gives how many vector registers are live just after the step. */
  place(position: number): number {
    const { reads, writes } = this.order[position];
    if (position > this.first) {
      this.raiseLevels(position, VECTOR);
      this.raiseLevels(position, SCALAR);
    }
    for (let at = 0; at < reads.length; at++) {
      const readers = this.readers[reads[at].index];
      removeItem(readers, position);
      if (readers.length === 0 && !reads[at].isLiveAfter) this.now[reads[at].file]--;
    }
    for (let at = 0; at < writes.length; at++) this.now[writes[at].file]++;
    const level = this.now[VECTOR];
    for (let at = 0; at < writes.length; at++) if (isUnused(writes[at])) this.now[writes[at].file]--;
    this.isPlaced[position] = 1;
    while (this.isPlaced[this.first]) this.first++;
    return level;
  }

  private fits(position: number, file: File, limit: number): boolean {
    let growth = this.findChange(position, file);
    if (growth <= 0) return true;
    if (this.now[file] + growth > limit) return false;
    for (let at = this.first; at < position; at++) {
      growth += this.change[at];
      if (growth <= 0) break;
      if (!this.isPlaced[at] && this.levels[file][at] + growth > limit) return false;
    }
    return true;
  }

  private raiseLevels(position: number, file: File): void {
    let growth = this.findChange(position, file);
    for (let at = this.first; at < position; at++) this.levels[file][at] += growth += this.change[at];
  }

  /**
   * Gives how many more registers are live just after the step if it comes next, and sets `change` to where others then
   * die.
   */
  private findChange(position: number, file: File): number {
    const { reads, writes } = this.order[position];
    for (let at = this.first; at <= position; at++) this.change[at] = 0;
    let growth = 0;
    for (let at = 0; at < reads.length; at++) {
      if (reads[at].file !== file || !this.diesAt(reads[at], position)) continue;
      const readers = this.readers[reads[at].index];
      if (readers.length === 1) growth--;
      else this.change[readers[readers.length - 2]]--;
    }
    for (let at = 0; at < writes.length; at++) if (writes[at].file === file) growth++;
    return growth;
  }

  private diesAt({ index, isLiveAfter }: RegionValue, position: number): boolean {
    const readers = this.readers[index];
    return !isLiveAfter && readers[readers.length - 1] === position;
  }
}

export function isUnused({ readers, isLiveAfter }: RegionValue): boolean {
  return readers.length === 0 && !isLiveAfter;
}
