/**
 * Uses what taking an edge proves. Only equalities with integer constants count: putting one variable for an equal one
 * can turn a uniform value into a divergent one, as in a waterfall loop, and equal pointers may differ in provenance.
 */
import type { BlockDominators } from '../../../analysis/dominators.ts';
import { factsOnEdge, valueKnownIn } from '../../../analysis/implied-conditions.ts';
import type { Block } from '../../../ir/block.ts';
import { isConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Use, Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';

/** Bound the work for a value with very many uses, and for a switch with very many cases. */
const MAX_USES = 128;
const MAX_SUCCESSORS = 64;

/** Puts constants for what `block`'s branch has tested, in the code that each of its edges dominates. */
export function applyBranchFacts(block: Block, dominators: BlockDominators, context: PassContext): void {
  const successors = block.successors();
  if (successors.length > MAX_SUCCESSORS) return;
  for (const target of successors) {
    if (!target.singlePredecessor()) continue;
    for (const [value, constant] of factsOnEdge(block, target)) {
      const proven = newestUses(value).filter((use) => dominators.edgeDominatesUse(block, target, use));
      if (proven.length === 0) continue;
      context.remark(
        `Used ${describe(constant)} for ${describe(value)} after the branch that tests it`,
        block.terminator,
        target,
      );
      for (const use of proven) use.set(constant);
    }
  }
}

function newestUses(value: Value): Use[] {
  const uses: Use[] = [];
  if (!isConstant(value))
    for (let use = value.firstUse; use && uses.length < MAX_USES; use = use.nextUse) uses.push(use);
  return uses;
}

/** Replaces a comparison that a dominating branch has decided, and says whether it did. */
export function settleComparison(inst: Instruction, context: PassContext): boolean {
  const outcome = inst.opcode === 'icmp' ? valueKnownIn(inst, inst.block) : undefined;
  if (!outcome) return false;
  context.remark(`Replaced ${describe(inst)} with ${describe(outcome)}: an earlier branch has decided it`, inst);
  inst.replaceWith(outcome);
  return true;
}
