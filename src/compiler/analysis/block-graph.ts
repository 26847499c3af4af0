import type { Cfg } from '../graph/cfg.ts';
import { reversePostorder } from '../graph/orders.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { cachedAnalysis } from './cache.ts';

/** A function's control flow as an integer graph. */
export interface BlockGraph {
  readonly cfg: Cfg;
  /** The block of each node. */
  readonly blocks: readonly Block[];
  /** A block that is newer than the graph gets a number beyond it, which counts as unreachable. */
  readonly nodeOf: (block: Block) => number;
}

/** Nodes are numbered in layout order. Edges are listed in the order of `successors()` and `predecessors()`. */
export function buildBlockGraph(fn: Func): BlockGraph {
  const blocks = [...fn.blocks];
  const nodes = new Map<Block, number>();
  for (const block of blocks) nodes.set(block, nodes.size);
  const nodeOf = (block: Block): number => nodes.get(block) ?? blocks.length;
  const nodesOf = (neighbours: Block[]): number[] => {
    const numbers = neighbours.map(nodeOf);
    return numbers.includes(blocks.length) ? numbers.filter((node) => node < blocks.length) : numbers;
  };
  const successors = blocks.map((block) => nodesOf(block.successors()));
  const predecessors = blocks.map((block) => nodesOf(block.predecessors()));
  return { cfg: { size: blocks.length, successors, predecessors }, blocks, nodeOf };
}

export const blockGraph = cachedAnalysis('cfg', buildBlockGraph);

/** The reachable blocks, each before its successors, back edges aside. So definitions come before their uses. */
export const blocksInReversePostorder = cachedAnalysis('cfg', (fn: Func): readonly Block[] => {
  const { cfg, blocks } = blockGraph(fn);
  return reversePostorder(cfg).map((node) => blocks[node]);
});
