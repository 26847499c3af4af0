/** Puts a block on each critical edge that can take one. Upstream counterpart: `BreakCriticalEdges`. */
import type { Block } from '../../ir/block.ts';
import { canSplitEdge, outgoingEdges, splitEdge } from '../../ir/cfg-edits.ts';
import type { Func } from '../../ir/function.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';

export const breakCriticalEdges: FunctionPass = {
  name: 'break-crit-edges',
  unit: 'function',
  summary: 'Put a block on every critical edge',
  explanation:
    'An edge is critical when its source has other successors and its target has other predecessors. Code that must ' +
    'run on just that edge, such as the copy for a phi, then fits in neither block. A new empty block gives it a place.',
  run(fn, context) {
    for (const middle of splitCriticalEdges(fn)) {
      const [from, to] = [middle.predecessors()[0], middle.successors()[0]];
      context.remark(`Split the critical edge from ${nameOf(from)} to ${nameOf(to)}`, middle);
    }
  },
};

/** Returns the new blocks. */
export function splitCriticalEdges(fn: Func): Block[] {
  const added: Block[] = [];
  for (const block of fn.blocks) {
    const edges = outgoingEdges(block);
    if (edges.length < 2) continue;
    for (const edge of edges) {
      const target = edge.value as Block;
      if (!target.hasOneUse && canSplitEdge(block, target)) added.push(splitEdge(edge));
    }
  }
  return added;
}
