/** Two ways to make a graph smaller before it is drawn. */
import { cfgFromSuccessors } from '../../compiler/graph/cfg.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import type { CfgBlock, CfgEdge } from '../../protocol/index.ts';
import { survivingGraph } from './structure.ts';

/** Replaces each of these loops by its header, which takes over the edges that enter and leave the loop. */
export function foldLoops(blocks: readonly CfgBlock[], headerIds: readonly number[]): readonly CfgBlock[] {
  if (headerIds.length === 0) return blocks;
  const standIn = [...blocks.keys()];
  const folded = [...blocks];
  for (const cycle of findCycles(survivingGraph(blocks)).all) {
    const { header } = cycle;
    if (standIn[header] !== header || !headerIds.includes(blocks[header].id)) continue;
    for (const node of cycle.nodes) standIn[node] = header;
    const exits = cycle.nodes.flatMap((node) => blocks[node].edges).filter((edge) => !cycle.contains(edge.to));
    folded[header] = {
      ...blocks[header],
      divergent: cycle.exiting().some((node) => blocks[node].divergent),
      lines: [
        {
          text: `; a folded loop of ${cycle.nodes.length} block${cycle.nodes.length === 1 ? '' : 's'}`,
          change: 'same',
        },
      ],
      edges: exits.map((edge) => ({ ...edge, label: '' })),
    };
  }
  const kept = standIn.filter((node, index) => node === index);
  return subgraph(folded, kept, (node) => standIn[node]);
}

/** The `size` blocks nearest to the one that is or holds `id`, following edges both ways. */
export function neighbourhood(blocks: readonly CfgBlock[], id: number | null, size: number): CfgBlock[] {
  const graph = cfgFromSuccessors(blocks.map((block) => block.edges.map((edge) => edge.to)));
  const centre = blocks.findIndex((block) => block.id === id || block.lines.some((line) => line.id === id));
  const near = new Set([Math.max(centre, 0)]);
  // A set's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const node of near) {
    for (const next of graph.successors[node].concat(graph.predecessors[node])) if (near.size < size) near.add(next);
  }
  const kept = [...near].sort((a, b) => a - b);
  return subgraph(blocks, kept, (node) => node);
}

function subgraph(blocks: readonly CfgBlock[], kept: number[], standIn: (node: number) => number): CfgBlock[] {
  const newIndex = new Map(kept.map((node, index) => [node, index]));
  const renumber = (edge: CfgEdge): CfgEdge[] => {
    const to = newIndex.get(standIn(edge.to));
    return to === undefined ? [] : [{ ...edge, to }];
  };
  return kept.map((node) => ({ ...blocks[node], edges: blocks[node].edges.flatMap(renumber) }));
}
