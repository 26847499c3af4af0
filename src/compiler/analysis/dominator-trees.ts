// Dominance in terms of blocks, instructions, uses and edges. Get the trees from dominators.ts.

import type { Dominance, DominatorTree } from '../graph/dominators.ts';
import { iteratedFrontier } from '../graph/frontiers.ts';
import type { PostDominatorTree } from '../graph/post-dominators.ts';
import type { Block } from '../ir/block.ts';
import type { Instruction } from '../ir/instruction.ts';
import { blockOfUse } from '../ir/phi.ts';
import type { Use, Value } from '../ir/value.ts';
import type { BlockGraph } from './block-graph.ts';

export abstract class BlockTree<Tree extends Dominance = Dominance> {
  /** The numbering that `nodes` uses. For a tree that an updater keeps, it is not the layout order. */
  readonly graph: BlockGraph;
  readonly nodes: Tree;

  constructor(graph: BlockGraph, nodes: Tree) {
    this.graph = graph;
    this.nodes = nodes;
  }

  /** Undefined at the top of the tree, and for a block that is not in it. */
  idom(block: Block): Block | undefined {
    return this.graph.blocks[this.nodes.idom(this.graph.nodeOf(block))];
  }

  children(block: Block): Block[] {
    return this.blocksOf(this.nodes.children(this.graph.nodeOf(block)));
  }

  depth(block: Block): number {
    return this.nodes.depth(this.graph.nodeOf(block));
  }

  /** A block dominates itself, and everything dominates an unreachable block. */
  dominates(dominator: Block, block: Block): boolean {
    return this.nodes.dominates(this.graph.nodeOf(dominator), this.graph.nodeOf(block));
  }

  strictlyDominates(dominator: Block, block: Block): boolean {
    return dominator !== block && this.dominates(dominator, block);
  }

  /** Undefined if no block dominates both. */
  nearestCommonDominator(first: Block, second: Block): Block | undefined {
    return this.graph.blocks[this.nodes.nearestCommonDominator(this.graph.nodeOf(first), this.graph.nodeOf(second))];
  }

  /** The blocks of the tree, each before those that it dominates. */
  preorder(): Block[] {
    return this.blocksOf(this.nodes.preorder());
  }

  protected blocksOf(nodes: readonly number[]): Block[] {
    return nodes.map((node) => this.graph.blocks[node]);
  }
}

export class BlockDominators extends BlockTree<DominatorTree> {
  isReachable(block: Block): boolean {
    return this.nodes.contains(this.graph.nodeOf(block));
  }

  /** Whether `value` is available just before `inst`. For a phi's operand, ask `dominatesUse`. */
  dominatesInstruction(value: Value, inst: Instruction): boolean {
    if (value.kind !== 'instruction' || !this.isReachable(inst.block)) return true;
    if (value.block === inst.block) return inst.opcode !== 'phi' && value.comesBefore(inst);
    return this.dominatesEnd(value, inst.block);
  }

  /** Whether `value` may stand as this operand. */
  dominatesUse(value: Value, use: Use): boolean {
    if (value.kind !== 'instruction') return true;
    if (use.user.opcode !== 'phi') return this.dominatesInstruction(value, use.user);
    if (value.opcode === 'invoke') return this.edgeDominatesUse(value.block, value.successors()[0], use);
    return this.dominates(value.block, blockOfUse(use));
  }

  /** Whether `value` is available at the end of `block`. The result of an `invoke` exists only on its normal edge. */
  dominatesEnd(value: Value, block: Block): boolean {
    if (value.kind !== 'instruction' || !this.isReachable(block)) return true;
    if (value.opcode === 'invoke') return this.edgeDominates(value.block, value.successors()[0], block);
    return this.dominates(value.block, block);
  }

  /** Whether every path to `block` takes the edge. One of two twin edges dominates nothing. */
  edgeDominates(from: Block, to: Block, block: Block): boolean {
    if (!this.dominates(to, block)) return false;
    const predecessors = to.predecessors();
    return (
      predecessors.indexOf(from) === predecessors.lastIndexOf(from) &&
      predecessors.every((other) => other === from || this.dominates(to, other))
    );
  }

  edgeDominatesUse(from: Block, to: Block, use: Use): boolean {
    const block = blockOfUse(use);
    const isOnEdge = use.user.opcode === 'phi' && use.user.block === to && block === from;
    return isOnEdge || this.edgeDominates(from, to, block);
  }

  /** Where a variable assigned in `definitions` needs phis. `isLive` prunes the blocks where it is not read. */
  iteratedFrontier(definitions: Iterable<Block>, isLive: (block: Block) => boolean = () => true): Block[] {
    const { cfg, blocks, nodeOf } = this.graph;
    return this.blocksOf(
      iteratedFrontier(cfg, this.nodes, [...definitions].map(nodeOf), (node) => isLive(blocks[node])),
    );
  }
}

/** Here `dominates` means post-dominates. `idom` is undefined where only the virtual exit post-dominates a block. */
export class BlockPostDominators extends BlockTree<PostDominatorTree> {
  /** The blocks without successors, and one block of each endless region. */
  roots(): Block[] {
    return this.blocksOf(this.nodes.roots);
  }
}
