// Natural loops and general cycles in terms of blocks. Both describe the CFG as it was when they were asked for.

import type { Cycle, CycleForest } from '../graph/cycle-forest.ts';
import { findCycles, findLoops } from '../graph/cycles.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import type { Value } from '../ir/value.ts';
import { type BlockGraph, blockGraph } from './block-graph.ts';
import { cachedAnalysis } from './cache.ts';
import { freshDominatorTree } from './dominators.ts';

/** The natural loops: cycles whose header dominates them. */
export const loopInfo = cachedAnalysis('cfg', (fn: Func) => {
  const graph = blockGraph(fn);
  return new LoopForest(graph, findLoops(graph.cfg, freshDominatorTree(fn).nodes));
});

/** Every cycle, irreducible ones included. */
export const cycleInfo = cachedAnalysis('cfg', (fn: Func) => {
  const graph = blockGraph(fn);
  return new LoopForest(graph, findCycles(graph.cfg));
});

export class LoopForest {
  readonly graph: BlockGraph;
  readonly nodes: CycleForest;
  /** Each loop before those nested in it. Reverse it to visit inner loops first. */
  readonly all: readonly Loop[];

  constructor(graph: BlockGraph, nodes: CycleForest) {
    this.graph = graph;
    this.nodes = nodes;
    this.all = nodes.all.map((cycle) => new Loop(this, cycle));
  }

  get topLevel(): Loop[] {
    return this.nodes.topLevel.map((cycle) => this.all[cycle.index]);
  }

  /** The innermost loop that contains the block. */
  loopOf(block: Block): Loop | undefined {
    const cycle = this.nodes.innermost(this.graph.nodeOf(block));
    return cycle && this.all[cycle.index];
  }

  depth(block: Block): number {
    return this.nodes.depth(this.graph.nodeOf(block));
  }

  isHeader(block: Block): boolean {
    return this.nodes.isHeader(this.graph.nodeOf(block));
  }
}

/** A natural loop or, from `cycleInfo`, a cycle that may have several entries. */
export class Loop {
  readonly cycle: Cycle;
  private readonly forest: LoopForest;

  constructor(forest: LoopForest, cycle: Cycle) {
    this.forest = forest;
    this.cycle = cycle;
  }

  get header(): Block {
    return this.forest.graph.blocks[this.cycle.header];
  }

  get parent(): Loop | undefined {
    return this.cycle.parent && this.forest.all[this.cycle.parent.index];
  }

  get children(): Loop[] {
    return this.cycle.children.map((child) => this.forest.all[child.index]);
  }

  /** 1 for an outermost loop. */
  get depth(): number {
    return this.cycle.depth;
  }

  get isReducible(): boolean {
    return this.cycle.isReducible;
  }

  /** The header first; includes nested loops. A natural loop lists them in reverse post-order. */
  blocks(): Block[] {
    return this.blocksOf(this.cycle.nodes);
  }

  /** The blocks with a predecessor outside, the header first. */
  entries(): Block[] {
    return this.blocksOf(this.cycle.entries);
  }

  /** The blocks inside that branch to the header. */
  latches(): Block[] {
    return this.blocksOf(this.cycle.latches());
  }

  /** The blocks inside that branch out, once each. */
  exitingBlocks(): Block[] {
    return this.blocksOf(this.cycle.exiting());
  }

  /** The blocks outside that the loop branches to, once each. */
  exitBlocks(): Block[] {
    return this.blocksOf(this.cycle.exits());
  }

  /** The header's only predecessor outside the loop, if it branches nowhere else. */
  preheader(): Block | undefined {
    const outside = this.header.predecessors().filter((block) => !this.contains(block));
    return outside.length === 1 && outside[0].singleSuccessor() ? outside[0] : undefined;
  }

  contains(block: Block): boolean {
    return this.cycle.contains(this.forest.graph.nodeOf(block));
  }

  /** A loop encloses itself. */
  encloses(other: Loop | undefined): boolean {
    return this.cycle.encloses(other?.cycle);
  }

  /** Whether `value` is defined outside the loop. */
  isInvariant(value: Value): boolean {
    return value.kind !== 'instruction' || !this.contains(value.block);
  }

  private blocksOf(nodes: readonly number[]): Block[] {
    return nodes.map((node) => this.forest.graph.blocks[node]);
  }
}
