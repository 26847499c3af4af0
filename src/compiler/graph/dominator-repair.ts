/**
 * Works out how a batch of edge insertions and deletions changes a dominator tree, without visiting the whole graph.
 *
 * Call the ends of the changed edges "touched", and let the spine be the tree paths from them up to their nearest
 * common dominator. A subtree with no touched node keeps its shape, because paths enter it only through its root. The
 * tree outside the common dominator keeps its shape too. So only the children of spine nodes, and nodes that were
 * unreachable, can get a new parent. We run Semi-NCA on a small graph in which those nodes have their real
 * predecessors and any other node has one edge, from its immediate dominator.
 */
import { cfgFromPredecessors, type Edge, ENTRY, type LiveGraph, NO_NODE } from './cfg.ts';
import type { Dominance } from './dominators.ts';
import { reachableFrom } from './orders.ts';
import { immediateDominators } from './semi-nca.ts';

type Graph = Pick<LiveGraph, 'successorsOf' | 'predecessorsOf'>;

export interface Repair {
  /** The new immediate dominator of each node that gets one. */
  readonly moves: Map<number, number>;
  /** The nodes that are no longer reachable. */
  readonly lost: Set<number>;
}

export function planRepair(tree: Dominance, graph: Graph, changed: readonly Edge[]): Repair {
  // An edge out of unreachable code matters only if its source revives, and then the search below finds it.
  const ends: number[] = [];
  for (const edge of changed) if (tree.contains(edge[0])) ends.push(edge[0], edge[1]);
  const reached = reachableFrom(ends, (node) => (tree.contains(node) ? [] : graph.successorsOf(node)));
  const touched: number[] = [];
  const revived: number[] = [];
  for (const node of reached) (tree.contains(node) ? touched : revived).push(node);
  if (touched.length === 0) return { moves: new Map(), lost: new Set() };

  const repair = repairRegion(tree, graph, touched, revived);
  if (repair.lost.size === 0) return repair;
  // The edges out of lost nodes are as good as deleted. They cannot make further nodes unreachable.
  const bereft = [...repair.lost]
    .flatMap((node) => graph.successorsOf(node))
    .filter((node) => tree.contains(node) && !repair.lost.has(node));
  return bereft.length === 0 ? repair : repairRegion(tree, graph, touched.concat(bereft), revived);
}

function repairRegion(tree: Dominance, graph: Graph, touched: readonly number[], revived: readonly number[]): Repair {
  const spine = spineOf(tree, touched);
  const movable = new Set(revived);
  for (const node of spine.nodes) for (const child of tree.children(node)) movable.add(child);

  const nodes = [spine.top, ...movable];
  const indexOf = new Map(nodes.map((node, index) => [node, index]));
  function include(node: number): number {
    const index = indexOf.get(node) ?? nodes.push(node) - 1;
    indexOf.set(node, index);
    return index;
  }

  const predecessors: number[][] = [[]];
  for (let index = 1; index < nodes.length; index++) {
    const node = nodes[index];
    const sources = movable.has(node) ? graph.predecessorsOf(node) : [tree.idom(node)];
    predecessors.push(sources.filter((source) => tree.contains(source) || movable.has(source)).map(include));
  }

  const { idom } = immediateDominators(cfgFromPredecessors(predecessors), ENTRY);
  const moves = new Map<number, number>();
  const cutOff: number[] = [];
  for (let index = 1; index <= movable.size; index++) {
    const node = nodes[index];
    if (idom[index] === NO_NODE) {
      if (tree.contains(node)) cutOff.push(node);
    } else if (nodes[idom[index]] !== tree.idom(node)) {
      moves.set(node, nodes[idom[index]]);
    }
  }
  const lost = reachableFrom(cutOff, (node) => (spine.nodes.has(node) ? [] : tree.children(node)));
  return { moves, lost };
}

/** The tree paths from `touched` up to `top`, their nearest common dominator. */
function spineOf(tree: Dominance, touched: readonly number[]): { top: number; nodes: Set<number> } {
  // All paths climb in step, and one stops where it meets another's trail, until a single path is left.
  const trail = new Set(touched);
  const junctions = new Set(touched);
  let climbers = [...trail];
  while (climbers.length > 1) {
    const next: number[] = [];
    for (const node of climbers) {
      const parent = tree.idom(node);
      if (parent === NO_NODE) next.push(node);
      else if (trail.has(parent)) junctions.add(parent);
      else next.push(parent);
      if (parent !== NO_NODE) trail.add(parent);
    }
    climbers = next;
  }

  // The last path may have climbed past the place where the others joined it.
  let top = climbers[0];
  while (!junctions.has(top)) {
    trail.delete(top);
    top = tree.children(top).find((child) => trail.has(child)) ?? NO_NODE;
  }
  return { top, nodes: trail };
}
