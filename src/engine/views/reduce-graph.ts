/** Two ways to make a graph smaller before it is drawn. */
import { cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import type { CfgBlock, CfgEdge, DrawnBlock } from '../../protocol/index.ts';
import { survivingGraph } from './structure.ts';

export interface HoldingBlock extends CfgBlock, Pick<DrawnBlock, 'holds'> {}

/** Replaces each of these loops by its header, which takes over the edges that enter and leave the loop. */
export function foldLoops(blocks: readonly CfgBlock[], headerIds: readonly number[]): readonly HoldingBlock[] {
  const folded = blocks.map((block) => ({ ...block, holds: block.lines.flatMap(({ id }) => id ?? []) }));
  if (headerIds.length === 0) return folded;
  const standIn = [...blocks.keys()];
  for (const cycle of findCycles(survivingGraph(blocks)).all) {
    const { header, nodes } = cycle;
    if (standIn[header] !== header || !headerIds.includes(blocks[header].id)) continue;
    for (const node of nodes) standIn[node] = header;
    const exits = nodes.flatMap((node) => blocks[node].edges).filter((edge) => !cycle.contains(edge.to));
    const changes = new Set(nodes.map((node) => blocks[node].change));
    folded[header] = {
      ...blocks[header],
      change: changes.size === 1 ? blocks[header].change : 'changed',
      divergent: cycle.exiting().some((node) => blocks[node].divergent),
      lines: [{ text: `; a folded loop of ${nodes.length} block${nodes.length === 1 ? '' : 's'}`, change: 'same' }],
      holds: nodes.flatMap((node) => [blocks[node].id, ...folded[node].holds]),
      edges: exits.map((edge) => ({ ...edge, label: '' })),
    };
  }
  const kept = standIn.filter((node, index) => node === index);
  return subgraph(folded, kept, (node) => standIn[node]);
}

/** The `size` blocks nearest to the one that is or holds `id`, following edges both ways. */
export function neighbourhood(blocks: readonly HoldingBlock[], id: number | null, size: number): HoldingBlock[] {
  const graph = cfgFromSuccessors(blocks.map((block) => block.edges.map((edge) => edge.to)));
  const centre = blocks.findIndex((block) => block.id === id || block.holds.includes(id ?? 0));
  const near = new Set([Math.max(centre, 0)]);
  // A set's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const node of near) {
    for (const next of graph.successors[node].concat(graph.predecessors[node])) if (near.size < size) near.add(next);
  }
  const kept = [...near].sort((a, b) => a - b);
  return subgraph(blocks, kept, (node) => node);
}

function subgraph(blocks: readonly HoldingBlock[], kept: number[], standIn: (node: number) => number): HoldingBlock[] {
  const newIndex = new Map(kept.map((node, index) => [node, index]));
  const renumber = (edge: CfgEdge): CfgEdge[] => {
    const to = newIndex.get(standIn(edge.to));
    return to === undefined ? [] : [{ ...edge, to }];
  };
  return kept.map((node) => ({ ...blocks[node], edges: blocks[node].edges.flatMap(renumber) }));
}
