/** The memory operations that may be in flight at one point of the program. */
import type { Counter, Features } from '../isa/features.ts';
import { UNIT_COUNT, unitOf, type Register } from '../isa/registers.ts';
import type { Operand } from '../mir/operand.ts';

/** Entries besides those of registers: the youngest operation, that finishes out of turn, in turn, and on an image. */
const ANY = UNIT_COUNT;
const UNORDERED = UNIT_COUNT + 1;
const ORDERED = UNIT_COUNT + 2;
const IMAGE = UNIT_COUNT + 3;

/** For each register that an operation holds, how many operations have been counted since. */
type Ages = Map<number, number>;

export class Scoreboard {
  /** VCCZ may disagree with VCC. */
  hasStaleVccz = false;
  /** Those that the processor has. */
  readonly counters: readonly Counter[];
  private readonly limits: Features['counterLimits'];
  /** Most counters are idle at most blocks, and have no map. */
  private readonly ages: Partial<Record<Counter, Ages>> = {};

  constructor(limits: Features['counterLimits'], original?: Scoreboard) {
    this.limits = limits;
    this.counters = original?.counters ?? (Object.keys(limits) as Counter[]);
    for (const counter of this.counters)
      this.ages[counter] = original?.isBusy(counter) ? new Map(original.ages[counter]) : undefined;
    this.hasStaleVccz = original?.hasStaleVccz ?? false;
  }

  clone(): Scoreboard {
    return new Scoreboard(this.limits, this);
  }

  issue(counter: Counter, held: readonly Register[], isOrdered: boolean, isImage = false): void {
    const ages = (this.ages[counter] ??= new Map<number, number>());
    // A counter at its limit may have lost count, so the longest useful wait is for one less.
    const oldest = (this.limits[counter] ?? 0) - 1;
    for (const [unit, age] of ages) if (age < oldest) ages.set(unit, age + 1);
    for (const register of held) ages.set(unitOf(register), 0);
    ages.set(ANY, 0);
    ages.set(isOrdered ? ORDERED : UNORDERED, 0);
    if (isImage) ages.set(IMAGE, 0);
  }

  isBusy(counter: Counter): boolean {
    return Boolean(this.ages[counter]?.size);
  }

  isOrdered(counter: Counter): boolean {
    return !this.ages[counter]?.has(UNORDERED);
  }

  hasOrdered(counter: Counter): boolean {
    return this.ages[counter]?.has(ORDERED) ?? false;
  }

  hasImage(counter: Counter): boolean {
    return this.ages[counter]?.has(IMAGE) ?? false;
  }

  /** The count to wait for before the operand is free of this counter's operations; Infinity if it already is. */
  countToFree(counter: Counter, operand: Operand): number {
    if (operand.kind !== 'tuple') return Infinity;
    let count = Infinity;
    for (const register of operand.registers)
      count = Math.min(count, this.ages[counter]?.get(unitOf(register)) ?? count);
    return count === Infinity || this.isOrdered(counter) ? count : 0;
  }

  waitFor(counter: Counter, count: number): void {
    const ages = this.ages[counter];
    if (!ages || (count > 0 && !this.isOrdered(counter))) return;
    for (const [unit, age] of ages) if (age >= count) ages.delete(unit);
  }

  /** Assumes the worse of this and another path. Returns whether that changed anything. */
  merge(other: Scoreboard): boolean {
    let changed = other.hasStaleVccz && !this.hasStaleVccz;
    this.hasStaleVccz ||= other.hasStaleVccz;
    for (const counter of this.counters) {
      for (const [unit, age] of other.ages[counter] ?? []) {
        const ages = (this.ages[counter] ??= new Map<number, number>());
        if (age >= (ages.get(unit) ?? Infinity)) continue;
        ages.set(unit, age);
        changed = true;
      }
    }
    return changed;
  }
}
