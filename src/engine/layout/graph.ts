import type { Box, Point, Size } from '../../protocol/index.ts';

export interface LayoutEdge {
  readonly to: number;
  readonly back: boolean;
  /** Drawn, but with no say in where blocks go. */
  readonly ghost?: boolean;
}

/** A block to place. Node 0 is the entry. */
export interface LayoutNode extends Size {
  readonly edges: readonly LayoutEdge[];
  /** The least distance between its outgoing edges, which leaves room for their labels. */
  readonly portSpacing: number;
}

/** A node with its row and its left side chosen. Its top depends on how much room the edges above it need. */
export interface PlacedNode extends LayoutNode {
  readonly row: number;
  readonly x: number;
}

export interface Layout extends Size {
  readonly boxes: readonly Box[];
  /** By node, then by edge: the corners of a path of vertical and horizontal segments. */
  readonly routes: readonly (readonly (readonly Point[])[])[];
}

/** The indices of `items`, listed under the number that `groupOf` gives each. Groups may be empty. */
export function indicesByGroup<Item>(items: readonly Item[], groupOf: (item: Item) => number): number[][] {
  const groups: number[][] = [];
  items.forEach((item, index) => (groups[groupOf(item)] ??= []).push(index));
  return Array.from(groups, (group) => group ?? []);
}

/** Moves ascending positions as little as is simple, so that each is at least `gapAfter` beyond the one before. */
export function spreadApart(wanted: readonly number[], gapAfter: (index: number) => number): number[] {
  const spread = [...wanted];
  for (let index = 1; index < spread.length; index++) {
    spread[index] = Math.max(spread[index], spread[index - 1] + gapAfter(index - 1));
  }
  const drift = spread.reduce((sum, position, index) => sum + position - wanted[index], 0) / spread.length;
  return spread.map((position) => position - drift);
}
