/**
 * Where do lanes that part at a branch meet again?
 *
 * Each successor of the branch gets a label of its own, and labels flow along edges. A node that receives two labels
 * is reached by disjoint paths: it is a join, and passes on a new label. A label that returns to the header of a loop
 * stands for lanes that go round again, and may leave by any exit. See Rosemann, Moll and Hack, "An Abstract
 * Interpretation for SPMD Divergence on Reducible Control Flow Graphs", and LLVM's "Convergence and Uniformity" for
 * irreducible cycles.
 *
 * We find two cases that LLVM 22 misses: a branch in a loop's header that lets only some lanes reach an exit, and an
 * exit block that lanes reach by different edges in different iterations.
 */
import type { Cfg } from './cfg.ts';
import type { Cycle, CycleForest } from './cycle-forest.ts';
import { cycleSearch } from './cycles.ts';
import type { Dominance } from './dominators.ts';
import { dominanceFrontiers } from './frontiers.ts';
import { positionsIn } from './orders.ts';

export interface BranchEffects {
  /** Nodes that lanes reach together by different edges. */
  readonly joins: number[];
  /** Cycles that lanes may leave in different iterations. */
  readonly divergentExitCycles: Set<Cycle>;
  /** Irreducible cycles in which it depends on the choice of header which lanes run together. */
  readonly unsynchronisedCycles: Set<Cycle>;
}

export class SyncDependence {
  private readonly cfg: Cfg;
  private readonly dominators: Dominance;
  private readonly cycles: CycleForest;
  private readonly rank: Int32Array;
  private readonly onwards: (readonly number[])[];

  constructor(cfg: Cfg, dominators: Dominance, cycles: CycleForest) {
    this.cfg = cfg;
    this.dominators = dominators;
    this.cycles = cycles;
    this.rank = positionsIn(headersLastOrder(cfg, cycles), cfg.size);
    this.onwards = labelTargets(cfg, dominators, cycles);
  }

  /** What follows if lanes disagree at the reachable node `branch`. */
  effectsOf(branch: number): BranchEffects {
    const { labels, joins, divergentExits } = this.spreadLabels(branch);
    for (let cycle = this.cycles.innermost(branch); cycle; cycle = cycle.parent) {
      if (cycle.isReducible) continue;
      for (const exit of cycle.exits()) if (labels.get(exit) !== labels.get(cycle.header)) divergentExits.add(exit);
    }

    const effects: BranchEffects = { joins: [], divergentExitCycles: new Set(), unsynchronisedCycles: new Set() };
    for (const join of joins) {
      const cycle = this.splitFromWithin(branch, join) ?? this.enteredApart(branch, join);
      if (cycle) effects.unsynchronisedCycles.add(cycle);
      else effects.joins.push(join);
    }
    for (const exit of divergentExits) {
      const left = outermostWithout(this.cycles.innermost(branch), exit);
      if (left) effects.divergentExitCycles.add(left);
    }
    return effects;
  }

  private spreadLabels(branch: number): {
    labels: Map<number, number>;
    joins: Set<number>;
    divergentExits: Set<number>;
  } {
    const labels = new Map<number, number>();
    const joins = new Set<number>();
    const divergentExits = new Set<number>();
    const pending = new RankedQueue(this.rank);

    /** Says whether the node had another label already. */
    function send(label: number, node: number): boolean {
      const previous = labels.get(node);
      if (previous === label) return false;
      if (previous !== node) pending.add(node);
      labels.set(node, previous === undefined ? label : node);
      return previous !== undefined;
    }

    const home = this.cycles.innermost(branch);
    for (const successor of this.cfg.successors[branch]) {
      if (home && !home.contains(successor)) divergentExits.add(successor);
      if (send(successor, successor)) joins.add(successor);
    }

    const irreducibleNest = outermostIrreducible(home);
    for (let node = pending.take(); node !== undefined; node = pending.take()) {
      // All lanes pass through the last pending node, unless a cycle can be entered around it.
      if (pending.isEmpty && !irreducibleNest?.contains(node)) break;
      const cycle = this.cycles.innermost(node);
      const label = labels.get(node) ?? node;
      const isHeader = cycle?.header === node;
      if (isHeader && (cycle.isReducible || cycle.contains(branch))) {
        for (const exit of cycle.exits()) {
          if (!send(label, exit)) continue;
          if (cycle.contains(branch)) divergentExits.add(exit);
          if (!cycle.contains(branch) || this.hasSeveralWaysTo(cycle, exit)) joins.add(exit);
        }
      }
      if (node === branch || (isHeader && cycle.isReducible)) continue;
      for (const next of this.onwards[node]) if (send(label, next)) joins.add(next);
    }
    return { labels, joins, divergentExits };
  }

  private hasSeveralWaysTo(cycle: Cycle, exit: number): boolean {
    const predecessors = this.cfg.predecessors[exit];
    const first = predecessors.find((node) => cycle.contains(node));
    return predecessors.some((node) => node !== first && cycle.contains(node));
  }

  /** The irreducible cycle that lanes enter at different places, having parted outside it. */
  private enteredApart(branch: number, join: number): Cycle | undefined {
    const entered = outermostWithout(this.cycles.innermost(join), branch);
    return entered?.isReducible ? undefined : entered;
  }

  /** The irreducible cycle around both nodes, if lanes can reach the join around its header and the branch. */
  private splitFromWithin(branch: number, join: number): Cycle | undefined {
    const guardsJoin = (node: number): boolean => node !== join && this.dominators.dominates(node, join);
    let cycle = this.cycles.innermost(join);
    while (cycle && !cycle.contains(branch)) cycle = cycle.parent;
    if (!cycle || cycle.isReducible || guardsJoin(branch) || guardsJoin(cycle.header)) return undefined;
    while (cycle.parent && !guardsJoin(cycle.parent.header)) cycle = cycle.parent;
    return cycle;
  }
}

/**
 * Where each node sends its label. All that it dominates would just inherit the label, so we skip to its dominance
 * frontier, which keeps long functions linear. We cannot skip an exit of its cycle, whose label is compared later.
 */
function labelTargets(cfg: Cfg, dominators: Dominance, cycles: CycleForest): (readonly number[])[] {
  const dominatesExit = new Set<number>();
  for (const cycle of cycles.all) {
    for (const exit of cycle.exits()) {
      for (
        let node = dominators.idom(exit);
        cycle.contains(node) && !dominatesExit.has(node);
        node = dominators.idom(node)
      ) {
        dominatesExit.add(node);
      }
    }
  }
  const maySkip = (node: number): boolean => !dominatesExit.has(node) && cycles.innermost(node)?.isReducible !== false;
  return dominanceFrontiers(cfg, dominators).map((frontier, node) => (maySkip(node) ? frontier : cfg.successors[node]));
}

/** The largest of `cycle` and its ancestors that does not contain `node`. */
function outermostWithout(cycle: Cycle | undefined, node: number): Cycle | undefined {
  let outermost: Cycle | undefined;
  for (let next = cycle; next && !next.contains(node); next = next.parent) outermost = next;
  return outermost;
}

function outermostIrreducible(cycle: Cycle | undefined): Cycle | undefined {
  let outermost: Cycle | undefined;
  for (let next = cycle; next && !next.isReducible; next = next.parent) outermost = next;
  return outermost;
}

/** A topological order that keeps each cycle in one piece, with its header at the end, where back edges lead. */
function headersLastOrder(cfg: Cfg, cycles: CycleForest): number[] {
  const topLevel: (number | Cycle)[] = [];
  const members = cycles.all.map((): (number | Cycle)[] => []);
  for (const node of cycleSearch(cfg).postorder.reverse()) {
    const cycle = cycles.innermost(node);
    const isHeader = cycle?.header === node;
    const owner = isHeader ? cycle.parent : cycle;
    (owner ? members[owner.index] : topLevel).push(isHeader ? cycle : node);
  }
  // Taken from the end of the stack, they come last first.
  const order: number[] = [];
  for (let member = topLevel.pop(); member !== undefined; member = topLevel.pop()) {
    order.push(typeof member === 'number' ? member : member.header);
    if (typeof member !== 'number') for (const inner of members[member.index]) topLevel.push(inner);
  }
  return order.reverse();
}

/** A set of nodes that gives them back lowest rank first. */
class RankedQueue {
  private readonly rank: Int32Array;
  private readonly descending: number[] = [];

  constructor(rank: Int32Array) {
    this.rank = rank;
  }

  get isEmpty(): boolean {
    return this.descending.length === 0;
  }

  add(node: number): void {
    let low = 0;
    let high = this.descending.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.rank[this.descending[middle]] > this.rank[node]) low = middle + 1;
      else high = middle;
    }
    if (low === this.descending.length) this.descending.push(node);
    else if (this.descending[low] !== node) this.descending.splice(low, 0, node);
  }

  take(): number | undefined {
    return this.descending.pop();
  }
}
