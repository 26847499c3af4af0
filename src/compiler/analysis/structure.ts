// Recognises the two kinds of conditional branch that `structurizecfg` leaves, which a wave can run under a mask.

import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { conditionalBranch } from '../ir/terminators.ts';
import { dominatorTree, postDominatorTree } from './dominators.ts';
import { uniformity } from './uniformity.ts';

/** On a branch that was uniform when `structurizecfg` chose to leave it. It must be run as uniform from then on. */
export const UNIFORM_MARK = 'structurizecfg.uniform';

/** The reachable blocks whose terminators can split a wave, each before those that it dominates. */
export function divergentBlocks(fn: Func): Block[] {
  const lanes = uniformity(fn);
  return dominatorTree(fn)
    .preorder()
    .filter((block) => block.successors().length > 1)
    .filter((block) => lanes.hasDivergentTerminator(block) && !block.terminator.attachment(UNIFORM_MARK));
}

/**
 * An `if` enters its first successor or skips to its second, where all lanes meet again. A `loop` leaves for its first
 * successor or goes back to its second, and is the only way out.
 */
export function branchShape(block: Block): 'if' | 'loop' | undefined {
  const branch = conditionalBranch(block.terminator);
  if (!branch || branch.ifTrue === branch.ifFalse) return undefined;
  const dominators = dominatorTree(block.function);
  const postDominators = postDominatorTree(block.function);
  const { ifTrue, ifFalse } = branch;
  if (dominators.dominates(ifTrue, block)) return undefined;
  if (dominators.dominates(ifFalse, block)) return postDominators.dominates(block, ifFalse) ? 'loop' : undefined;
  return postDominators.idom(block) === ifFalse && dominators.edgeDominates(block, ifTrue, ifTrue) ? 'if' : undefined;
}

export function findUnstructuredBranch(fn: Func): Block | undefined {
  return divergentBlocks(fn).find((block) => !branchShape(block));
}
