/**
 * Post-dominators are the dominators of the reversed graph, rooted at a virtual exit that follows every real one.
 * A region that can never leave, such as an endless loop, has one of its nodes stand in as an exit. The choice of
 * that node is LLVM's, so that both print the same tree.
 */
import { mapShort } from '../support/lists.ts';
import { type Cfg, cfgFromSuccessors, type Edge, type LiveGraph, liveGraphOf, NO_NODE } from './cfg.ts';
import { type Dominance, DominatorTree } from './dominators.ts';
import { reachableFrom } from './orders.ts';

/** The root of every post-dominator tree. It is what `idom` gives for an exit. */
export const VIRTUAL_EXIT = NO_NODE;

// The reversed graph numbers every node one higher, which makes the virtual exit its node 0.
const inward = (node: number): number => node + 1;
const outward = (node: number): number => node - 1;

export class PostDominatorTree implements Dominance {
  private readonly reversed: DominatorTree;
  private readonly rootSet: Set<number>;
  private hasEndlessRegion: boolean;

  /** `graph` is the same, but knows which of the nodes have been removed. */
  constructor(cfg: Cfg, graph: LiveGraph = liveGraphOf(cfg)) {
    const roots = findRoots(graph);
    this.rootSet = new Set(roots);
    this.hasEndlessRegion = roots.some((root) => cfg.successors[root].length > 0);
    const reversedEdges = cfg.predecessors.map((predecessors) => mapShort(predecessors, inward).reverse());
    this.reversed = new DominatorTree(cfgFromSuccessors([roots.map(inward), ...reversedEdges]));
  }

  /** The exits, and one node of each endless region. */
  get roots(): readonly number[] {
    return [...this.rootSet];
  }

  contains(node: number): boolean {
    return this.reversed.contains(inward(node));
  }

  idom(node: number): number {
    return Math.max(outward(this.reversed.idom(inward(node))), VIRTUAL_EXIT);
  }

  children(node: number): readonly number[] {
    return this.reversed.children(inward(node)).map(outward);
  }

  /** The virtual exit has depth 0. */
  depth(node: number): number {
    return this.reversed.depth(inward(node));
  }

  /** Whether every path from `node` to an exit passes through `dominator`. */
  dominates(dominator: number, node: number): boolean {
    return this.reversed.dominates(inward(dominator), inward(node));
  }

  nearestCommonDominator(first: number, second: number): number {
    return Math.max(outward(this.reversed.nearestCommonDominator(inward(first), inward(second))), VIRTUAL_EXIT);
  }

  /** Leaves out the virtual exit. */
  preorder(): readonly number[] {
    return this.reversed.preorder().slice(1).map(outward);
  }

  /** As `DominatorTree.update`. A node that came or went without any edge must be named in `addedOrRemoved`. */
  update(graph: LiveGraph, changed: readonly Edge[], addedOrRemoved: readonly number[] = []): void {
    const touched = new Set(changed.flat().concat(addedOrRemoved));
    const isExit = (node: number): boolean => graph.has(node) && graph.successorsOf(node).length === 0;
    const lost = this.apply(graph, changed, touched, isExit);

    const isStranded = (node: number): boolean => graph.has(node) && !this.contains(node);
    if (!this.hasEndlessRegion && !lost.some(isStranded) && ![...touched].some(isStranded)) return;
    const roots = new Set(findRoots(graph));
    this.hasEndlessRegion = ![...roots].every(isExit);
    this.apply(graph, [], [...this.rootSet, ...roots], (node) => roots.has(node));
  }

  /** Updates the tree for `changed`, and for those `candidates` that start or stop being roots. */
  private apply(
    graph: LiveGraph,
    changed: readonly Edge[],
    candidates: Iterable<number>,
    isRoot: (node: number) => boolean,
  ): number[] {
    const edges = changed.map(([from, to]): Edge => [inward(to), inward(from)]);
    for (const node of candidates) {
      if (isRoot(node) === this.rootSet.has(node)) continue;
      if (!this.rootSet.delete(node)) this.rootSet.add(node);
      edges.push([inward(VIRTUAL_EXIT), inward(node)]);
    }
    const reversedGraph = {
      successorsOf: (node: number): number[] => graph.predecessorsOf(outward(node)).map(inward),
      predecessorsOf: (node: number): number[] =>
        graph
          .successorsOf(outward(node))
          .concat(this.rootSet.has(outward(node)) ? [VIRTUAL_EXIT] : [])
          .map(inward),
    };
    return [...this.reversed.update(reversedGraph, edges)].map(outward);
  }
}

function findRoots(graph: LiveGraph): number[] {
  const nodes = [...graph.nodes()];
  const exits = nodes.filter((node) => graph.successorsOf(node).length === 0);
  const covered = reachableFrom(exits, (node) => graph.predecessorsOf(node));
  if (covered.size === nodes.length) return exits;

  const position = new Map(nodes.map((node, index) => [node, index]));
  const latestFirst = (a: number, b: number): number => (position.get(b) ?? 0) - (position.get(a) ?? 0);
  const uncovered = (neighbours: readonly number[]): number[] => neighbours.filter((node) => !covered.has(node));

  // The node that a forward search finds last is as far from the way in as we can cheaply tell.
  const standIns: number[] = [];
  for (const start of nodes) {
    if (covered.has(start)) continue;
    const ahead = [...reachableFrom([start], (node) => uncovered(graph.successorsOf(node)).sort(latestFirst))];
    const furthest = ahead[ahead.length - 1];
    standIns.push(furthest);
    for (const node of reachableFrom([furthest], (next) => uncovered(graph.predecessorsOf(next)))) covered.add(node);
  }
  return exits.concat(withoutRedundant(graph, standIns));
}

/** A stand-in that leads to another one is not needed. It can only lead to one that was chosen after it. */
function withoutRedundant(graph: LiveGraph, standIns: readonly number[]): number[] {
  const leadsToLater = new Set<number>();
  const unseen = (node: number): number[] => graph.predecessorsOf(node).filter((from) => !leadsToLater.has(from));
  const needed: number[] = [];
  for (const standIn of standIns.toReversed()) {
    if (leadsToLater.has(standIn)) continue;
    needed.push(standIn);
    for (const node of reachableFrom([standIn], unseen)) leadsToLater.add(node);
  }
  return needed.reverse();
}
