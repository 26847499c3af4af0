import type { CfgBlock, CfgLine, Comparison } from './views.ts';

/** Blocks are measured in the worker and drawn in the page, with these figures, in pixels. */
export const BLOCK_METRICS = {
  characterWidth: 6.6,
  lineHeight: 15,
  headerHeight: 21,
  padding: 8,
} as const;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export type Box = Point & Size;

export interface DrawingRequest extends Comparison {
  readonly namesOnly: boolean;
  /** The selected block or instruction. A graph too large to draw is cut down to the blocks around it. */
  readonly around: number | null;
  /** The ids of the headers whose loops are drawn as one block. */
  readonly foldedLoops: readonly number[];
  /** The ids of lines that a long block must show, though they did not change. */
  readonly revealed: readonly number[];
  /** Leaves room in each header for a tag of this many characters and one block's name. */
  readonly tagColumns?: number;
}

export const TREE_KINDS = ['dominators', 'post-dominators', 'loops', 'control'] as const;
export type TreeKind = (typeof TREE_KINDS)[number];

export interface TreeRequest extends Comparison, Pick<DrawingRequest, 'around'> {
  readonly kind: TreeKind;
}

/** Where a block stands in the step's graph. Other blocks are named by id. */
export interface BlockStructure {
  readonly dominator: number | null;
  /** Null also when the paths from the block meet only at the function's exit. */
  readonly postDominator: number | null;
  readonly frontier: readonly number[];
  /** The innermost cycle that holds the block. */
  readonly cycle: { readonly header: number; readonly depth: number; readonly reducible: boolean } | null;
}

export interface DrawnLine extends CfgLine {
  /** All of the line, when `text` is cut to fit the box. */
  readonly wholeText?: string;
  /** On a line that stands for others, their ids. */
  readonly hides?: readonly number[];
}

export interface DrawnBlock extends CfgBlock {
  readonly lines: readonly DrawnLine[];
  /** The ids of its lines, drawn or not. A folded loop also holds its blocks and their lines. */
  readonly holds: readonly number[];
  readonly box: Box;
  /** For each edge, the corners of its path from its port to its target. */
  readonly routes: readonly (readonly Point[])[];
  /** Null for a block that the step removed. */
  readonly structure: BlockStructure | null;
}

export interface Drawing extends Size {
  readonly blocks: readonly DrawnBlock[];
  /** The ids of the lines that are drawn only if they are `revealed`. */
  readonly hideable: readonly number[];
  /** How many blocks were left out because the graph is too large. */
  readonly omitted: number;
  /** Those blocks, so that a search can still find them. */
  readonly elsewhere: readonly Pick<CfgBlock, 'id' | 'name'>[];
}
