/**
 * Finds cycles and natural loops. Both grow a cycle backwards from the edges that return to its header, inner
 * headers first, and swallow whole any cycle that they meet on the way.
 */
import { mapShort } from '../support/lists.ts';
import { Probe } from '../support/probe.ts';
import { type Cfg, NO_NODE } from './cfg.ts';
import { type CycleDraft, CycleForest } from './cycle-forest.ts';
import type { Dominance } from './dominators.ts';
import { type DepthFirstSearch, depthFirstSearch, isAncestor, positionsIn, reversePostorder } from './orders.ts';

export type CycleEvent =
  | { readonly kind: 'header'; readonly header: number; readonly pending: readonly number[] }
  /** `node` joins the cycle. If `isCycle` it is the header of an inner one, which joins whole. */
  | { readonly kind: 'member'; readonly node: number; readonly isCycle: boolean; readonly pending: readonly number[] }
  | { readonly kind: 'complete' };

export const cycleProbe = new Probe<CycleEvent>();

/**
 * Every cycle, irreducible ones included: the strongly connected regions, then those inside each one without its
 * header, and so on. The header is the entry that `cycleSearch` meets first.
 */
export function findCycles(cfg: Cfg): CycleForest {
  const search = cycleSearch(cfg);
  const nest = new CycleNest(cfg, (node) => search.number[node] !== NO_NODE);
  for (const header of targetsOfBackEdges(cfg, search.preorder, search.postorder))
    nest.grow(header, (node) => isAncestor(search, header, node));
  return new CycleForest(cfg, nest.topLevel);
}

/** Takes the last successor first, as LLVM's `CycleInfo` does, so that both choose the same headers. */
export function cycleSearch(cfg: Cfg): DepthFirstSearch {
  return depthFirstSearch({
    size: cfg.size,
    successors: mapShort(cfg.successors, (list) => (list.length > 1 ? list.toReversed() : list)),
  });
}

/**
 * The natural loops: cycles whose header dominates them. Nodes and inner loops are listed in reverse post-order and
 * outermost loops in post-order, as by LLVM's `LoopInfo`.
 */
export function findLoops(cfg: Cfg, dominators: Dominance): CycleForest {
  const order = reversePostorder(cfg);
  const rank = positionsIn(order, cfg.size);
  const rankOf = (part: number | CycleDraft): number => rank[typeof part === 'number' ? part : part.entries[0]];

  const nest = new CycleNest(cfg, (node) => rank[node] !== NO_NODE);
  for (const header of targetsOfBackEdges(cfg, order, order.toReversed())) {
    const loop = nest.grow(header, (node) => dominators.dominates(header, node));
    loop?.parts.sort((a, b) => rankOf(a) - rankOf(b));
  }
  const topLevel = nest.topLevel.sort((a, b) => rankOf(b) - rankOf(a));
  return new CycleForest(cfg, topLevel, rank);
}

/** The nodes of `order`, last first, that have an edge from a node which the search finished no later. */
function targetsOfBackEdges(
  { size, predecessors }: Cfg,
  order: readonly number[],
  postorder: readonly number[],
): number[] {
  const finished = positionsIn(postorder, size);
  const targets: number[] = [];
  for (let position = order.length - 1; position >= 0; position--) {
    const node = order[position];
    if (predecessors[node].some((source) => finished[source] <= finished[node])) targets.push(node);
  }
  return targets;
}

/** The cycles found so far. */
class CycleNest {
  readonly topLevel: CycleDraft[] = [];
  private readonly cfg: Cfg;
  private readonly isReachable: (node: number) => boolean;
  /** A union-find forest: following it from a node leads to the header of the outermost cycle around that node. */
  private readonly towardsHeader: Int32Array;
  /** By header, the place of each outermost cycle in `topLevel`. */
  private readonly slot: Int32Array;

  constructor(cfg: Cfg, isReachable: (node: number) => boolean) {
    this.cfg = cfg;
    this.isReachable = isReachable;
    this.towardsHeader = new Int32Array(cfg.size);
    for (let node = 0; node < cfg.size; node++) this.towardsHeader[node] = node;
    this.slot = new Int32Array(cfg.size).fill(NO_NODE);
  }

  /** Adds the cycle of the nodes that lead back to `header` without leaving those that `mayBelong`, if there is one. */
  grow(header: number, mayBelong: (node: number) => boolean): CycleDraft | undefined {
    const isLatch = (node: number): boolean => this.isReachable(node) && mayBelong(node);
    if (!this.cfg.predecessors[header].some(isLatch)) return undefined;

    const pending = this.cfg.predecessors[header].filter(isLatch);
    const cycle: CycleDraft = { entries: [header], parts: [header] };
    cycleProbe.report?.({ kind: 'header', header, pending });
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const leader = this.outermostHeader(node);
      if (leader === header) continue;
      this.towardsHeader[leader] = header;
      const inner = this.takeTopLevel(leader);
      cycle.parts.push(inner ?? leader);
      for (const member of inner?.entries ?? [leader]) {
        const predecessors = this.cfg.predecessors[member].filter(this.isReachable);
        for (const predecessor of predecessors) if (mayBelong(predecessor)) pending.push(predecessor);
        if (!predecessors.every(mayBelong)) cycle.entries.push(member);
      }
      cycleProbe.report?.({ kind: 'member', node: leader, isCycle: inner !== undefined, pending });
    }
    cycleProbe.report?.({ kind: 'complete' });
    this.slot[header] = this.topLevel.push(cycle) - 1;
    return cycle;
  }

  private outermostHeader(node: number): number {
    const links = this.towardsHeader;
    while (links[node] !== node) {
      links[node] = links[links[node]];
      node = links[node];
    }
    return node;
  }

  private takeTopLevel(header: number): CycleDraft | undefined {
    const slot = this.slot[header];
    if (slot === NO_NODE) return undefined;
    const cycle = this.topLevel[slot];
    const last = this.topLevel[this.topLevel.length - 1];
    this.topLevel[slot] = last;
    this.slot[last.entries[0]] = slot;
    this.topLevel.pop();
    return cycle;
  }
}
