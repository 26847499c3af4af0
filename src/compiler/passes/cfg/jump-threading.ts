/**
 * Where a block's branch is decided by the edge that a lane arrives on, sends that edge straight to the outcome
 * through a copy of the block. Loop headers are left alone, so no cycle gains an entry.
 *
 * Upstream counterpart: `JumpThreading`, which tracks value ranges further, and does nothing at all for a GPU target.
 * Ours threads a GPU's uniform branches.
 */
import { uniformity } from '../../analysis/uniformity.ts';
import type { Block } from '../../ir/block.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { foldConstantBranch, foldImpliedBranch } from './simplify/branches.ts';
import { foldPhis, mergeWithPredecessor } from './simplify/blocks.ts';
import { DEFAULT_SETTINGS, type Rule } from './simplify/rule.ts';
import { applyRules } from './simplify/sweep.ts';
import { findThread, threadEdge } from './threading.ts';

const MAX_COPIED = 6;

export const jumpThreading: FunctionPass = {
  name: 'jump-threading',
  unit: 'function',
  optional: true,
  summary: 'Skip a branch on the paths where its outcome is already known',
  explanation:
    'If a block tests something that one of its predecessors has settled, that predecessor can jump straight to the ' +
    'outcome, through its own copy of the block. On a GPU this pays only for uniform branches: threading a divergent ' +
    'one removes the point where lanes meet again, and the wave runs both copies.',
  run(fn, context) {
    const lanes = uniformity(fn);
    const declined = new Set<Block>();
    const thread: Rule = (block, ruleContext) => {
      const found = findThread(block, ruleContext, MAX_COPIED);
      if (!found) return undefined;
      // A merge may have moved a branch to another block, so ask about the instruction.
      if (lanes.isDivergent(block.terminator)) {
        declined.add(block);
        return undefined;
      }
      threadEdge(found, block.name && `${block.name}.thread`);
      return `Coming from ${nameOf(found.from)}, ${nameOf(block)} always goes to ${nameOf(found.to)}, so threaded it`;
    };
    const rules = [foldConstantBranch, foldPhis, mergeWithPredecessor, foldImpliedBranch, thread];
    applyRules(fn, rules, DEFAULT_SETTINGS, context);
    for (const block of declined) context.missed(`Did not thread ${nameOf(block)}: its branch is divergent`, block);
  },
};
