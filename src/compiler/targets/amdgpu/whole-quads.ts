/**
 * Where the work that a quad shares has to be done.
 *
 * A derivative may stand in a branch that only some lanes of a quad take, provided that all of them computed its
 * operand. Whatever prepares that operand must then run before the lanes part.
 */
import { dominatorTree, postDominatorTree } from '../../analysis/dominators.ts';
import { cycleInfo } from '../../analysis/loops.ts';
import type { Uniformity } from '../../analysis/uniformity.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import type { Value } from '../../ir/value.ts';

/**
 * The last block on the way to `user` in which every lane that computed `operands` is still active. It may be `user`.
 */
export function lastBlockWithAllLanes(operands: readonly Value[], user: Block, lanes: Uniformity): Block {
  const path = pathFromDefinitions(operands, user);
  const parting = path.findIndex((block, at) => block !== user && losesLanes(block, path[at + 1], user, lanes));
  if (parting < 0) return user;
  // A later trip round a loop may have fewer lanes than the first.
  const cycles = cycleInfo(user.function);
  return path.slice(0, parting + 1).findLast((block) => cycles.loopOf(block)?.contains(path[0]) ?? true) ?? path[0];
}

/** The dominators of `user` in order, from the first in which all of `operands` exist. */
function pathFromDefinitions(operands: readonly Value[], user: Block): Block[] {
  const dominators = dominatorTree(user.function);
  const homes = new Set(operands.map((value) => (value.kind === 'instruction' ? value.block : undefined)));
  const path: Block[] = [];
  for (let block: Block | undefined = user; block; block = homes.has(block) ? undefined : dominators.idom(block)) {
    path.push(block);
  }
  return path.reverse();
}

/**
 * Whether some lanes may be parked between `from` and `to`, which it immediately dominates, and still be so at `user`.
 */
function losesLanes(from: Block, to: Block, user: Block, lanes: Uniformity): boolean {
  const cycles = cycleInfo(from.function);
  for (let cycle = cycles.loopOf(to); cycle && !cycle.contains(from); cycle = cycle.parent) {
    const isOutOfStep = lanes.divergentExitCycles.has(cycle) || lanes.assumedDivergentCycles.has(cycle);
    if (isOutOfStep && cycle.contains(user)) return true;
  }
  if (postDominatorTree(from.function).dominates(to, from)) return false;
  const between = reachableFrom(to.predecessors(), (block) => (block === from ? [] : block.predecessors()));
  return [...between].some((block) => lanes.hasDivergentTerminator(block));
}
