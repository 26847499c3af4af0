/** Finds an order of a region's steps in which few VGPRs are live at once. */
import { VECTOR, type RegionValue, type Step } from './dependences.ts';
import { isUnused } from './pressure.ts';
import type { Region } from './regions.ts';

export interface Order {
  readonly steps: readonly Step[];
  readonly peak: number;
}

/** A lazy step waits until another needs it. The others keep their order. */
type LazinessRule = (step: Step) => boolean;

/** Updating a loop variable last lets it stay in one register, with no copy. */
export const updatesVariable: LazinessRule = ({ access, writes }) => !access && writes.some(({ feedsPhi }) => feedsPhi);

const takesMoreThanItCouldFree: LazinessRule = ({ access, reads, writes }) =>
  !access && countVgprs(writes) > countVgprs(reads, ({ isLiveAfter }) => !isLiveAfter);

/** No one rule is best everywhere. These run from the least disruptive to the most. */
const LAZINESS_RULES: readonly LazinessRule[] = [
  updatesVariable,
  (step) => updatesVariable(step) || takesMoreThanItCouldFree(step),
  ({ access }) => access === undefined,
  ({ access, instructions }) => access === undefined || (access === 'load' && instructions[0].opcode.unit !== 'smem'),
];

/** An order for each region. Only those that decide how many VGPRs the function needs try more than one rule. */
export function saveRegisters(regions: readonly Region[]): Order[] {
  const orders = regions.map((region) => orderSteps(region, LAZINESS_RULES[0]));
  let peak = 0;
  for (const at of [...orders.keys()].sort((a, b) => orders[b].peak - orders[a].peak)) {
    for (let rule = 1; rule < LAZINESS_RULES.length; rule++) {
      if (orders[at].peak <= Math.max(peak, regions[at].initialPressure[VECTOR])) break;
      const other = orderSteps(regions[at], LAZINESS_RULES[rule]);
      if (other.peak < orders[at].peak) orders[at] = other;
    }
    peak = Math.max(peak, orders[at].peak);
  }
  return orders;
}

function countVgprs(values: readonly RegionValue[], counts?: (value: RegionValue) => boolean): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (values[at].file === VECTOR && (!counts || counts(values[at]))) count++;
  return count;
}

function orderSteps(region: Region, isLazy: LazinessRule): Order {
  const builder = new OrderBuilder(region, isLazy);
  region.steps.forEach((step) => isLazy(step) || builder.demand(step));
  region.steps.forEach((step) => builder.demand(step));
  return builder;
}

class OrderBuilder implements Order {
  readonly steps: Step[] = [];
  peak: number;
  private pressure: number;
  private readonly isLazy: LazinessRule;
  /** By step: whether it is placed, and how many of its predecessors have been seen to. */
  private readonly isPlaced: Uint8Array;
  private readonly visited: Int32Array;
  /** By value. */
  private readonly readsPlaced: Int32Array;
  private readonly stack: Step[] = [];

  constructor({ steps, values, initialPressure }: Region, isLazy: LazinessRule) {
    this.isLazy = isLazy;
    this.peak = this.pressure = initialPressure[VECTOR];
    this.isPlaced = new Uint8Array(steps.length);
    this.visited = new Int32Array(steps.length);
    this.readsPlaced = new Int32Array(values.length);
  }

  /** Places a step after whatever it needs, depth first. */
  demand(goal: Step): void {
    for (let step: Step | undefined = goal; step; step = this.stack.pop()) {
      if (this.isPlaced[step.index]) continue;
      const next = this.visited[step.index]++;
      if (next < step.predecessors.length) this.stack.push(step, step.predecessors[next]);
      else this.placeWithFollowers(step);
    }
  }

  /** A lazy step stops waiting as soon as it would free as many VGPRs as it takes. */
  private placeWithFollowers(first: Step): void {
    const queue = [first];
    for (let next = 0; next < queue.length; next++) {
      const step = queue[next];
      if (next > 0 && !this.isFree(step)) continue;
      this.place(step);
      this.addLastReaders(step.writes, queue);
      this.addLastReaders(step.reads, queue);
    }
  }

  private addLastReaders(values: readonly RegionValue[], queue: Step[]): void {
    for (let at = 0; at < values.length; at++) {
      if (values[at].file !== VECTOR || this.readsLeft(values[at]) !== 1) continue;
      const lastReader = values[at].readers.find(({ index }) => !this.isPlaced[index]);
      if (lastReader && this.isLazy(lastReader)) queue.push(lastReader);
    }
  }

  private isFree({ index, predecessors, reads, writes }: Step): boolean {
    if (this.isPlaced[index] || !predecessors.every((step) => this.isPlaced[step.index])) return false;
    return countVgprs(reads, (value) => this.readsLeft(value) === 1 && !value.isLiveAfter) >= countVgprs(writes);
  }

  private readsLeft({ index, readers }: RegionValue): number {
    return readers.length - this.readsPlaced[index];
  }

  private place(step: Step): void {
    const { index, reads, writes } = step;
    this.isPlaced[index] = 1;
    this.steps.push(step);
    for (let at = 0; at < reads.length; at++) {
      const value = reads[at];
      this.readsPlaced[value.index]++;
      if (value.file === VECTOR && this.readsLeft(value) === 0 && !value.isLiveAfter) this.pressure--;
    }
    this.pressure += countVgprs(writes);
    this.peak = Math.max(this.peak, this.pressure);
    this.pressure -= countVgprs(writes, isUnused);
  }
}
