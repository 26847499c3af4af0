// Rules for branches whose outcome is known, on every path or on some.

import { valueKnownIn } from '../../../analysis/implied-conditions.ts';
import type { Block } from '../../../ir/block.ts';
import { foldTerminator } from '../../../ir/cfg-edits.ts';
import { isConstant } from '../../../ir/constants.ts';
import { foldInstruction } from '../../../ir/fold/fold.ts';
import { branchCondition, targetFor } from '../../../ir/terminators.ts';
import { nameOf } from '../../../pass/wording.ts';
import { findThread, threadEdge, usesOutside } from '../threading.ts';
import type { RuleContext } from './rule.ts';

const MAX_COPIED = 10;

export function foldConstantBranch(block: Block, { convergence }: RuleContext): string | undefined {
  const { terminator } = block;
  const condition = branchCondition(terminator);
  if (!condition) return undefined;
  const outcome = condition.kind === 'instruction' && condition.is('icmp') ? foldInstruction(condition) : condition;
  const [first, ...others] = new Set(terminator.successors());
  if (outcome?.kind !== 'int' && others.length > 0) return undefined;
  const target = outcome?.kind === 'int' ? targetFor(terminator, outcome) : first;
  if (others.length > 0 && !convergence.allowsFolding(block, target)) return undefined;
  foldTerminator(block, target, outcome);
  return `The ${terminator.opcode === 'br' ? 'branch' : 'switch'} in ${nameOf(block)} always goes to ${nameOf(target)}, so it became a jump`;
}

export function foldImpliedBranch(block: Block, { rewritesBranches, convergence }: RuleContext): string | undefined {
  const condition = branchCondition(block.terminator);
  const outcome = rewritesBranches && condition && !isConstant(condition) && valueKnownIn(condition, block);
  if (!outcome) return undefined;
  const target = targetFor(block.terminator, outcome);
  if (!convergence.allowsFolding(block, target)) return undefined;
  foldTerminator(block, target, outcome);
  return `An earlier branch has decided that ${nameOf(block)} goes to ${nameOf(target)}`;
}

/** Unlike `jump-threading`, this takes only blocks whose values end with them, so it never adds a phi. */
export function threadKnownCondition(block: Block, context: RuleContext): string | undefined {
  const thread = context.rewritesBranches && findThread(block, context, MAX_COPIED);
  if (!thread || [...block.instructions].some((inst) => usesOutside(inst).length > 0)) return undefined;
  const { from, to } = thread;
  threadEdge(thread, `${to.name}.critedge`);
  return `Coming from ${nameOf(from)}, ${nameOf(block)} always goes to ${nameOf(to)}, so that path now skips the test`;
}
