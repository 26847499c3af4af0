/**
 * Replaces each instruction whose result exists already. analysis/simplify.ts knows the identities.
 * Upstream counterpart: `InstSimplifyPass`.
 */
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { type BlockDominators, dominatorTree } from '../../analysis/dominators.ts';
import { simplifyInstruction } from '../../analysis/simplify.ts';
import { eraseIfDead } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const instSimplify: FunctionPass = {
  name: 'instsimplify',
  unit: 'function',
  optional: true,
  summary: 'Replace instructions whose result exists already',
  explanation:
    'Some instructions only give back a constant or a value that the function already has: x + 0 is x, and x - x is ' +
    '0. This pass hands that value to their users. Unlike instcombine, it never makes a new instruction.',
  run: simplifyFunction,
};

function simplifyFunction(fn: Func, context: PassContext): void {
  const dominators = dominatorTree(fn);
  // A set is walked in order of insertion, so adding a visited instruction again queues it again.
  const pending = new Set(blocksInReversePostorder(fn).flatMap((block) => [...block.instructions]));
  for (const inst of pending) {
    pending.delete(inst);
    if (!inst.parent || !dominators.isReachable(inst.parent)) continue;
    const users = inst.users();
    if (simplifyOrErase(inst, dominators, context)) for (const user of users) pending.add(user);
  }
}

/** Removes `inst` if it is unused or its result exists already, and says whether it did. */
export function simplifyOrErase(inst: Instruction, dominators: BlockDominators, context: PassContext): boolean {
  const simpler = inst.hasUses ? simplifyInstruction(inst, dominators) : undefined;
  if (simpler) {
    context.remark(`Replaced ${describe(inst)} with ${describe(simpler)}, which it always equals`, inst);
    inst.replaceAllUsesWith(simpler);
  }
  return eraseIfDead(inst) || simpler !== undefined;
}
