/**
 * Whether the nodes that an entry dominates, up to an exit, are left only for the exit and entered only at the entry.
 *
 * Dominance frontiers would tell, but in a deep nest of loops they are quadratic in size. So for each subtree of the
 * dominator tree we keep only sums over the edges that leave it, and compare those of the entry with those of the exit.
 */
import { filled } from '../support/dense.ts';
import type { Cfg } from './cfg.ts';
import type { Dominance } from './dominators.ts';

export class RegionEdges {
  private readonly cfg: Cfg;
  private readonly tree: Dominance;
  /** By the root of the subtree. An edge's height is the depth of the nearest node that dominates both its ends. */
  private readonly counts: number[];
  private readonly heights: number[];
  private readonly targets: number[];
  private readonly squaredTargets: number[];

  constructor(cfg: Cfg, tree: Dominance) {
    this.cfg = cfg;
    this.tree = tree;
    const sums = Array.from({ length: 4 }, () => filled(cfg.size, 0));
    [this.counts, this.heights, this.targets, this.squaredTargets] = sums;
    const order = tree.preorder();
    // An edge leaves the subtrees from its source up to that node, so it is added at the one and taken off at the
    // other.
    for (const from of order) {
      for (const to of cfg.successors[from]) {
        const top = tree.dominates(to, from) ? to : tree.idom(to);
        this.addEdge(from, to, tree.depth(top), 1);
        this.addEdge(top, to, tree.depth(top), -1);
      }
    }
    for (const sum of sums) for (let at = order.length - 1; at > 0; at--) sum[tree.idom(order[at])] += sum[order[at]];
  }

  isRegion(entry: number, exit: number): boolean {
    if (!this.tree.dominates(entry, exit)) return this.leavesOnlyFor(entry, exit);
    // Edges that leave before the exit are higher than any that comes back in, so the two cannot cancel in both sums.
    const repeats = this.countRepeats(entry, exit);
    return (
      this.counts[entry] === this.counts[exit] - repeats &&
      this.heights[entry] === this.heights[exit] - repeats * this.tree.depth(entry)
    );
  }

  /** Whether no later exit can make a region either, since an edge leaves before this one and others go elsewhere. */
  rulesOutLaterExits(entry: number, exit: number): boolean {
    const leavesEarly = this.counts[entry] > this.counts[exit] - this.countRepeats(entry, exit);
    return leavesEarly && !this.leavesOnlyFor(entry, Math.round(this.targets[entry] / this.counts[entry]));
  }

  /** All n edges go to t exactly when their targets sum to n·t, and the squares to n·t². */
  private leavesOnlyFor(root: number, target: number): boolean {
    const count = this.counts[root];
    return this.targets[root] === count * target && this.squaredTargets[root] === count * target * target;
  }

  /** The edges back to the entry from the exit or beyond. */
  private countRepeats(entry: number, exit: number): number {
    const { cfg, tree } = this;
    return cfg.predecessors[entry].filter((source) => tree.contains(source) && tree.dominates(exit, source)).length;
  }

  private addEdge(node: number, target: number, height: number, sign: 1 | -1): void {
    this.counts[node] += sign;
    this.heights[node] += sign * height;
    this.targets[node] += sign * target;
    this.squaredTargets[node] += sign * target * target;
  }
}
