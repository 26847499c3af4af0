// Which way each branch of a sketch should go, so that a wave sees much of the graph and still comes to an end.

import type { Cfg } from '../../graph/cfg.ts';
import type { Cycle, CycleForest } from '../../graph/cycle-forest.ts';
import { reachableFrom } from '../../graph/orders.ts';

export class Routes {
  /** The nodes from which some path leads to an exit. */
  readonly ending: ReadonlySet<number>;
  private readonly cfg: Cfg;
  private readonly cycles: CycleForest;
  private readonly isMarked: (node: number) => boolean;
  /** How many edges a node is from leaving its outermost cycle for a node that can end. */
  private readonly distances = new Map<number, number>();

  constructor(cycles: CycleForest, isMarked: (node: number) => boolean) {
    const { cfg } = cycles;
    this.cfg = cfg;
    this.cycles = cycles;
    this.isMarked = isMarked;
    const exits = [...cfg.successors.keys()].filter((node) => cfg.successors[node].length === 0);
    this.ending = reachableFrom(exits, (node) => cfg.predecessors[node]);
    for (const cycle of cycles.topLevel) this.measure(cycle);
  }

  /** The edge that a lane takes once it has been round often enough. Taking it everywhere leads out of every cycle. */
  wayOut(node: number): number {
    const outermost = this.cycles.topLevel.find((cycle) => cycle.contains(node));
    return this.best(node, (to) => {
      if (!this.ending.has(to)) return -Infinity;
      return outermost?.contains(to) ? -(this.distances.get(to) ?? 0) : 0;
    });
  }

  /** The edge that can end and has most ahead of it, marked branches above all. */
  scenicWay(node: number): number {
    const worth = (each: number): number => (this.isMarked(each) ? this.cfg.size : 1);
    return this.best(node, (to) => {
      if (!this.ending.has(to)) return -Infinity;
      const ahead = reachableFrom([to], (each) => this.cfg.successors[each]);
      return [...ahead].reduce((sum, each) => sum + worth(each), 0);
    });
  }

  private best(node: number, score: (to: number) => number): number {
    const scores = this.cfg.successors[node].map(score);
    return scores.indexOf(Math.max(...scores));
  }

  private measure(cycle: Cycle): void {
    const queue = [...new Set(cycle.exitEdges().flatMap(([from, to]) => (this.ending.has(to) ? from : [])))];
    for (const node of queue) this.distances.set(node, 1);
    for (const node of queue) {
      for (const before of this.cfg.predecessors[node]) {
        if (!cycle.contains(before) || this.distances.has(before)) continue;
        this.distances.set(before, (this.distances.get(node) ?? 0) + 1);
        queue.push(before);
      }
    }
  }
}
