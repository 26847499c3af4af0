import type { Cfg } from '../graph/cfg.ts';
import { reversePostorder } from '../graph/orders.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { LocalTable } from '../ir/local-tables.ts';
import { mapShort } from '../support/lists.ts';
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
  const blocks = fn.blockList();
  const size = blocks.length;
  const nodes = new LocalTable<number>(fn);
  for (let node = 0; node < size; node++) nodes.set(blocks[node], node);
  const nodeOf = (block: Block): number => nodes.get(block) ?? size;
  const nodesOf = (neighbours: Block[]): number[] => {
    const numbers = mapShort(neighbours, nodeOf);
    return numbers.includes(size) ? numbers.filter((node) => node < size) : numbers;
  };
  const successors: number[][] = [];
  const predecessors: number[][] = [];
  for (let node = 0; node < size; node++) {
    successors.push(nodesOf(blocks[node].successors()));
    predecessors.push(nodesOf(blocks[node].predecessors()));
  }
  return { cfg: { size, successors, predecessors }, blocks, nodeOf };
}

export const blockGraph = cachedAnalysis('cfg', buildBlockGraph);

/** The reachable blocks, each before its successors, back edges aside. So definitions come before their uses. */
export const blocksInReversePostorder = cachedAnalysis('cfg', (fn: Func): readonly Block[] => {
  const { cfg, blocks } = blockGraph(fn);
  return reversePostorder(cfg).map((node) => blocks[node]);
});
