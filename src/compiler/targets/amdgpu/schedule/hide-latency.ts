/**
 * A list scheduler. It starts from an order that needs few registers, and pulls a step forward only if the whole rest of
 * that order still fits the budget, so it never runs into a corner.
 */
import type { Clock } from './clock.ts';
import type { Step } from './dependences.ts';
import { PressureProfile, VECTOR, type Boundary, type Counts } from './pressure.ts';

/** How far a step may be pulled forward, which keeps the time linear. */
const WINDOW = 256;

export interface Budget {
  /** For loads and what leads to them. */
  readonly loads: Readonly<Counts>;
  /** For the rest, which gain a few cycles where a load gains hundreds. It rises to what loads have taken. */
  readonly others: Counts;
}

export interface LatencyProblem extends Boundary {
  readonly order: readonly Step[];
  /** Such a step moves only if that takes no register. */
  readonly isHeldBack: (step: Step) => boolean;
}

const NO_ROOM: Readonly<Counts> = [0, 0];

export function hideLatency(problem: LatencyProblem, clock: Clock, budget: Budget): Step[] {
  const { order } = problem;
  const profile = new PressureProfile(order, problem);
  const { successors, waitsFor, heights, leads } = analyse(order, clock);
  const usualLimits = order.map((step) => (problem.isHeldBack(step) ? NO_ROOM : budget.others));
  // A load that starts sooner than its latency asks only holds registers.
  const isUrgent = (at: number): boolean => (at - profile.first) * clock.cyclesPerStep < 2 * leads[at];
  const ready = order.flatMap((_, at) => (waitsFor[at] === 0 ? [at] : []));
  const starts = new Int32Array(order.length);
  const isBetter = (a: number, b: number): boolean =>
    (starts[a] - starts[b] || Number(isUrgent(b)) - Number(isUrgent(a)) || heights[b] - heights[a] || a - b) < 0;

  const result: Step[] = [];
  while (ready.length > 0) {
    let best = ready[0];
    starts[best] = clock.startOf(order[best]);
    for (let next = 1; next < ready.length && ready[next] < profile.first + WINDOW; next++) {
      const at = ready[next];
      starts[at] = clock.startOf(order[at]);
      if (isBetter(at, best) && profile.allows(at, isUrgent(at) ? budget.loads : usualLimits[at])) best = at;
    }
    ready.splice(ready.indexOf(best), 1);
    for (const at of successors[best])
      if (--waitsFor[at] === 0) ready.splice(ready.findLastIndex((other) => other < at) + 1, 0, at);
    budget.others[VECTOR] = Math.max(budget.others[VECTOR], profile.place(best));
    for (const instr of order[best].instructions) clock.run(instr);
    result.push(order[best]);
  }
  return result;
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
  const successors = order.map((): number[] => []);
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
