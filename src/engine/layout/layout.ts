/** Lays out a control-flow graph from top to bottom: rows, then columns, then the edges between them. */
import { placeColumns } from './columns.ts';
import type { Layout, LayoutNode } from './graph.ts';
import { routeEdges } from './routes.ts';
import { assignRows } from './rows.ts';

export function layout(nodes: readonly LayoutNode[]): Layout {
  const solid = nodes.map((node) => ({ ...node, edges: node.edges.filter((edge) => !edge.ghost) }));
  const { rows, order } = assignRows(solid);
  const lefts = placeColumns(solid, rows, order);
  return routeEdges(nodes.map((node, index) => ({ ...node, row: rows[index], x: lefts[index] })));
}
