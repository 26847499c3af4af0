import { cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import { positionsIn, reversePostorder } from '../../compiler/graph/orders.ts';
import type { LayoutNode } from './graph.ts';

/** Puts each node one row below its lowest predecessor. `order` is the reverse post-order that was followed. */
export function assignRows(nodes: readonly LayoutNode[]): { rows: number[]; order: number[] } {
  const below = nodes.map((node) => node.edges.filter((edge) => !edge.back).map((edge) => edge.to));
  keepExitsBelowLoops(nodes, below);

  // A root above all nodes reaches the unreachable ones too. Reversed lists put first successors first in the order.
  const root = nodes.length;
  const rooted = cfgFromSuccessors([...below.map((targets) => targets.toReversed()), [...nodes.keys()]]);
  const order = reversePostorder(rooted, root).slice(1);
  const position = positionsIn(order, nodes.length);

  const rows = nodes.map(() => 0);
  for (const node of order) {
    for (const next of below[node]) {
      if (position[next] > position[node]) rows[next] = Math.max(rows[next], rows[node] + 1);
    }
  }
  return { rows, order };
}

/** What follows a loop reads best under all of it, even when the header is what leaves. */
function keepExitsBelowLoops(nodes: readonly LayoutNode[], below: number[][]): void {
  const cycles = findCycles(cfgFromSuccessors(nodes.map((node) => node.edges.map((edge) => edge.to))));
  for (const cycle of cycles.all) {
    const exits = cycle.exits();
    for (const latch of cycle.latches()) below[latch] = below[latch].concat(exits);
  }
}
