/** The memory operations that may be in flight at one point of the program. */
import type { Counter, Features } from '../isa/features.ts';
import { keyOf, PHYSICAL_COUNT, type Register } from '../isa/registers.ts';

/** Entries besides those of registers: the youngest operation, that finishes out of turn, in turn, and on an image. */
const ANY = PHYSICAL_COUNT;
const UNORDERED = PHYSICAL_COUNT + 1;
const ORDERED = PHYSICAL_COUNT + 2;
const IMAGE = PHYSICAL_COUNT + 3;

/** A counter with something in flight. */
interface Tally {
  readonly counter: Counter;
  /** By the key of each register that an operation holds, how many operations have been counted since. */
  readonly ages: Map<number, number>;
}

export class Scoreboard {
  /** VCCZ may disagree with VCC. */
  hasStaleVccz = false;
  /** Those that the processor has. */
  readonly counters: readonly Counter[];
  private readonly limits: Features['counterLimits'];
  /** One for each counter that has an operation in flight. */
  private tallies: Tally[] = [];

  constructor(limits: Features['counterLimits'], counters = Object.keys(limits) as readonly Counter[]) {
    this.limits = limits;
    this.counters = counters;
  }

  get isIdle(): boolean {
    return this.tallies.length === 0;
  }

  clone(): Scoreboard {
    const copy = new Scoreboard(this.limits, this.counters);
    copy.merge(this);
    return copy;
  }

  issue(counter: Counter, held: readonly Register[], isOrdered: boolean, isImage = false): void {
    const ages = this.agesOf(counter) ?? this.startTally(counter);
    // A counter at its limit may have lost count, so the longest useful wait is for one less.
    const oldest = (this.limits[counter] ?? 0) - 1;
    ages.forEach((age, key) => age < oldest && ages.set(key, age + 1));
    for (const register of held) ages.set(keyOf(register), 0);
    ages.set(ANY, 0);
    ages.set(isOrdered ? ORDERED : UNORDERED, 0);
    if (isImage) ages.set(IMAGE, 0);
  }

  isBusy(counter: Counter): boolean {
    return this.agesOf(counter) !== undefined;
  }

  isOrdered(counter: Counter): boolean {
    return !this.agesOf(counter)?.has(UNORDERED);
  }

  hasOrdered(counter: Counter): boolean {
    return this.agesOf(counter)?.has(ORDERED) ?? false;
  }

  hasImage(counter: Counter): boolean {
    return this.agesOf(counter)?.has(IMAGE) ?? false;
  }

  /** The count to wait for before the registers are free of this counter's operations; Infinity if they already are. */
  countToFree(counter: Counter, registers: readonly Register[]): number {
    const ages = this.agesOf(counter);
    let count = Infinity;
    for (let at = 0; ages && at < registers.length; at++)
      count = Math.min(count, ages.get(keyOf(registers[at])) ?? count);
    return count === Infinity || this.isOrdered(counter) ? count : 0;
  }

  waitFor(counter: Counter, count: number): void {
    const ages = this.agesOf(counter);
    if (!ages || (count > 0 && !this.isOrdered(counter))) return;
    if (count > 0) ages.forEach((age, key) => age >= count && ages.delete(key));
    if (count === 0 || ages.size === 0) this.tallies = this.tallies.filter((tally) => tally.counter !== counter);
  }

  /** Assumes the worse of this and another path. Returns whether that changed anything. */
  merge(other: Scoreboard): boolean {
    let changed = other.hasStaleVccz && !this.hasStaleVccz;
    this.hasStaleVccz ||= other.hasStaleVccz;
    for (const { counter, ages: others } of other.tallies) {
      const ages = this.agesOf(counter) ?? this.startTally(counter);
      others.forEach((age, key) => {
        if (age >= (ages.get(key) ?? Infinity)) return;
        ages.set(key, age);
        changed = true;
      });
    }
    return changed;
  }

  private agesOf(counter: Counter): Map<number, number> | undefined {
    const { tallies } = this;
    for (let at = 0; at < tallies.length; at++) if (tallies[at].counter === counter) return tallies[at].ages;
    return undefined;
  }

  private startTally(counter: Counter): Map<number, number> {
    const ages = new Map<number, number>();
    this.tallies.push({ counter, ages });
    return ages;
  }
}
