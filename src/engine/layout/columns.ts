import { Graph, layout as runDagre, type EdgeLabel, type GraphLabel, type NodeLabel } from '@dagrejs/dagre';
import { indicesByGroup, spreadApart, type LayoutNode } from './graph.ts';

const NODE_GAP = 36;
const EDGE_GAP = 16;
/** Dagre adds a node wherever an edge crosses a row, slows down sharply with their number, and recurses. */
const MAX_DAGRE_NODES = 600;

interface DownwardEdge {
  readonly from: number;
  readonly to: number;
  readonly span: number;
}

/** Returns each node's left side. */
export function placeColumns(nodes: readonly LayoutNode[], rows: number[], order: readonly number[]): number[] {
  const edges = order
    .flatMap((from) => nodes[from].edges.map(({ to }) => ({ from, to, span: rows[to] - rows[from] })))
    .filter((edge) => edge.span > 0);
  const dagreNodes = edges.reduce((count, edge) => count + edge.span - 1, nodes.length);
  const chosen = dagreNodes <= MAX_DAGRE_NODES ? centresFromDagre(nodes, order, edges) : null;

  const incoming = indicesByGroup(edges, (edge) => edge.to);
  const centres: number[] = [];
  const underPredecessors = (node: number): number => {
    const above = incoming.at(node) ?? [];
    return above.reduce((sum, edge) => sum + centres[edges[edge].from] / above.length, 0);
  };
  for (const row of indicesByGroup(rows, (index) => index)) {
    const wanted = row.map((node) => ({ node, centre: chosen?.[node] ?? underPredecessors(node) }));
    wanted.sort((a, b) => a.centre - b.centre);
    const halfWidth = (index: number): number => nodes[wanted[index].node].width / 2;
    const spread = spreadApart(
      wanted.map(({ centre }) => centre),
      (index) => halfWidth(index) + NODE_GAP + halfWidth(index + 1),
    );
    wanted.forEach(({ node }, index) => (centres[node] = spread[index]));
  }
  return nodes.map((node, index) => Math.round(centres[index] - node.width / 2));
}

/**
 * Keeping the order as fed, without dagre's search for fewer crossings, stops blocks jumping sideways between steps.
 */
function centresFromDagre(nodes: readonly LayoutNode[], order: readonly number[], edges: DownwardEdge[]): number[] {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  // Not bare numbers: JavaScript would list those in numeric order, and lose the order of insertion.
  const key = (node: number): string => `n${node}`;
  graph.setGraph({ nodesep: NODE_GAP, edgesep: EDGE_GAP });
  for (const node of order) graph.setNode(key(node), { width: nodes[node].width, height: nodes[node].height });
  for (const { from, to, span } of edges) graph.setEdge(key(from), key(to), { minlen: span });
  runDagre(graph, { disableOptimalOrderHeuristic: true });
  return nodes.map((_, node) => graph.node(key(node)).x ?? 0);
}
