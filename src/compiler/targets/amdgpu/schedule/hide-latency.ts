/**
 * A list scheduler. It starts from an order that needs few registers, and pulls a step forward only if the whole rest
 * of that order still fits the budget, so it never runs into a corner.
 */
import { emptyLists } from '../../../support/dense.ts';
import { removeItem } from '../../../support/lists.ts';
import type { Clock } from './clock.ts';
import { VECTOR, type Counts, type Step } from './dependences.ts';
import { PressureProfile } from './pressure.ts';
import type { Region } from './regions.ts';
import { updatesVariable } from './save-registers.ts';

/** How far a step may be pulled forward, which keeps the time linear. */
const WINDOW = 256;

export interface Budget {
  /** For loads and what leads to them. */
  readonly loads: Readonly<Counts>;
  /** For the rest, which gain a few cycles where a load gains hundreds. It rises to what loads have taken. */
  readonly others: Counts;
}

const NO_ROOM: Readonly<Counts> = [0, 0];

export function hideLatency(region: Region, order: readonly Step[], clock: Clock, budget: Budget): Step[] {
  const profile = new PressureProfile(order, region);
  const { successors, waitsFor, heights, leads } = analyse(order, clock);
  // A load that starts sooner than its latency asks only holds registers.
  const isUrgent = (at: number): boolean => (at - profile.first) * clock.cyclesPerStep < 2 * leads[at];
  // Stores that leave together are combined on their way to memory, so one waits for the next while there is other
  // work.
  const waitsForCompany = (at: number): boolean =>
    isStore(order[at]) && successors[at].some((next) => isStore(order[next]));
  const limitsFor = (at: number): Readonly<Counts> =>
    isUrgent(at)
      ? budget.loads
      : updatesVariable(order[at])
        ? NO_ROOM
        : waitsForCompany(ready[0])
          ? budget.loads
          : budget.others;
  const ready: number[] = [];
  const makeReady = (at: number): void => {
    let place = ready.length;
    for (; place > 0 && ready[place - 1] > at; place--) ready[place] = ready[place - 1];
    ready[place] = at;
  };
  for (let at = 0; at < order.length; at++) if (waitsFor[at] === 0) ready.push(at);
  const starts = new Int32Array(order.length);
  const isBetter = (a: number, b: number): boolean =>
    (Number(waitsForCompany(a)) - Number(waitsForCompany(b)) ||
      starts[a] - starts[b] ||
      Number(isUrgent(b)) - Number(isUrgent(a)) ||
      heights[b] - heights[a] ||
      a - b) < 0;

  const result: Step[] = [];
  while (ready.length > 0) {
    let best = ready[0];
    starts[best] = clock.startOf(order[best]);
    for (let next = 1; next < ready.length && ready[next] < profile.first + WINDOW; next++) {
      const at = ready[next];
      starts[at] = clock.startOf(order[at]);
      if (isBetter(at, best) && profile.allows(at, limitsFor(at))) best = at;
    }
    removeItem(ready, best);
    for (const at of successors[best]) if (--waitsFor[at] === 0) makeReady(at);
    budget.others[VECTOR] = Math.max(budget.others[VECTOR], profile.place(best));
    for (const instr of order[best].instructions) clock.run(instr);
    result.push(order[best]);
  }
  return result;
}

function isStore({ access, instructions }: Step): boolean {
  return access === 'store' && instructions[0].opcode.unit === 'vmem';
}

/** Everything is by position in the order. */
interface Graph {
  readonly successors: readonly number[][];
  /** How many of its predecessors are not placed. */
  readonly waitsFor: Int32Array;
  /** The cycles from its start to the end of the longest chain that it begins. */
  readonly heights: Int32Array;
  /** Likewise for chains that end in a load. Zero if it leads to none. */
  readonly leads: Int32Array;
}

function analyse(order: readonly Step[], clock: Clock): Graph {
  const positions = new Int32Array(order.length);
  order.forEach(({ index }, at) => (positions[index] = at));
  const successors = emptyLists(order.length);
  const waitsFor = new Int32Array(order.length);
  const heights = new Int32Array(order.length);
  const leads = new Int32Array(order.length);
  for (let at = order.length - 1; at >= 0; at--) {
    const step = order[at];
    const latency = clock.latencyOf(step);
    if (leads[at] > 0 || (step.access && step.writes.length > 0)) leads[at] += latency;
    heights[at] += latency;
    waitsFor[at] = step.predecessors.length;
    for (const { index } of step.predecessors) {
      const before = positions[index];
      successors[before].push(at);
      heights[before] = Math.max(heights[before], heights[at]);
      leads[before] = Math.max(leads[before], leads[at]);
    }
  }
  return { successors, waitsFor, heights, leads };
}
