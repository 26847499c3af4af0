/**
 * Where lanes reconverge. Each block has a position, and a wave always runs the lanes that wait at the lowest one.
 *
 * Positions follow the edges, and a cycle's blocks lie together. A lane that takes a back edge waits just past the end
 * of the cycle, so all lanes finish an iteration before any starts the next, and all leave the cycle before any goes
 * on. That is the earliest reconvergence possible, on any graph, and on structured code it is what the hardware does.
 */
import { blockGraph } from '../../compiler/analysis/block-graph.ts';
import type { Cycle } from '../../compiler/graph/cycle-forest.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import { depthFirstSearch } from '../../compiler/graph/orders.ts';
import type { Block } from '../../compiler/ir/block.ts';
import type { Func } from '../../compiler/ir/function.ts';

/** The position at which lanes wait once they have taken an edge. */
export type EdgePosition = (from: Block, to: Block) => number;

/** `inOrder` arranges each block's successors, and the arm of the first runs first. */
export function orderBlocks(fn: Func, inOrder: (nodes: readonly number[]) => readonly number[]): EdgePosition {
  const { cfg: asWritten, nodeOf } = blockGraph(fn);
  const cfg = { ...asWritten, successors: asWritten.successors.map(inOrder) };
  const forest = findCycles(cfg);
  // The same search as chose the cycles' headers, so every edge into a cycle starts before its header.
  const search = depthFirstSearch({ size: cfg.size, successors: cfg.successors.map((nodes) => nodes.toReversed()) });
  const order = search.postorder.toReversed();

  // A cycle takes one position for each block, and one for its back edges.
  const sizes = new Int32Array(forest.all.length).fill(1);
  for (const node of order) {
    const cycle = forest.innermost(node);
    if (cycle) sizes[cycle.index]++;
  }
  for (const cycle of forest.all.toReversed()) if (cycle.parent) sizes[cycle.parent.index] += sizes[cycle.index];

  const nextFree = new Map<Cycle | undefined, number>();
  const take = (within: Cycle | undefined, count: number): number => {
    const start = nextFree.get(within) ?? 0;
    nextFree.set(within, start + count);
    return start;
  };
  const positions = new Int32Array(cfg.size);
  for (const node of order) {
    const cycle = forest.innermost(node);
    if (cycle?.header === node) nextFree.set(cycle, take(cycle.parent, sizes[cycle.index]));
    positions[node] = take(cycle, 1);
  }

  return (from, to) => {
    const target = nodeOf(to);
    const cycle = forest.innermost(target);
    const isBackEdge = cycle?.header === target && cycle.contains(nodeOf(from));
    return isBackEdge ? positions[target] + sizes[cycle.index] - 1 : positions[target];
  };
}
