/**
 * Global value numbering: one walk in reverse post-order that gives equal values one representative.
 *
 * Besides repeated expressions, it learns equalities from branches and finds loads whose value is known on every
 * path. Upstream counterpart: `GVNPass`. We do not insert code to make a partly redundant instruction redundant.
 */
import { AliasAnalysis } from '../../../analysis/alias.ts';
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { type BlockDominators, dominatorTree } from '../../../analysis/dominators.ts';
import { isSimpleAccess, mayReadMemory } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';
import { ExpressionNumbers, weakenToMatch } from '../../equivalence.ts';
import { simplifyOrErase } from '../instsimplify.ts';
import { applyBranchFacts, settleComparison } from './branch-facts.ts';
import { findLoadedValue } from './loads.ts';

export const gvn: FunctionPass = {
  name: 'gvn',
  unit: 'function',
  optional: true,
  summary: 'Give equal values one name, and remove loads of known values',
  explanation:
    'Global value numbering finds instructions that must equal an earlier one. It also uses what branches prove ' +
    '(inside "if (x == 4)", x is 4), and follows memory backwards: a load whose value was stored or loaded on every ' +
    'path to it becomes that value, with phis where the paths differ.',
  run: numberValues,
};

interface Leaders {
  readonly numbers: ExpressionNumbers;
  readonly byNumber: Instruction[][];
}

function numberValues(fn: Func, context: PassContext): void {
  const dominators = dominatorTree(fn);
  const aliases = new AliasAnalysis(fn);
  const leaders: Leaders = { numbers: new ExpressionNumbers(), byNumber: [] };
  for (const block of blocksInReversePostorder(fn)) {
    for (const inst of block.instructions) {
      if (inst.isTerminator) applyBranchFacts(block, dominators, context);
      else if (simplifyOrErase(inst, dominators, context)) continue;
      else if (inst.is('load')) eliminateLoad(inst, aliases, dominators, context);
      else if (!settleComparison(inst, context)) joinLeader(inst, leaders, dominators, context);
    }
  }
}

/** An expression in many sibling blocks has many leaders, of which only the newest are worth testing. */
const MAX_LEADERS = 16;

function joinLeader(
  inst: Instruction,
  { numbers, byNumber }: Leaders,
  dominators: BlockDominators,
  context: PassContext,
): void {
  const number = mayReadMemory(inst) ? undefined : numbers.numberOf(inst);
  if (number === undefined) return;
  const candidates = byNumber.at(number) ?? [];
  const leader = candidates.find(({ parent }) => parent && dominators.dominates(parent, inst.block));
  if (!leader) {
    byNumber[number] = [inst, ...candidates.slice(0, MAX_LEADERS)];
    return;
  }
  context.remark(`Replaced ${describe(inst)} with ${describe(leader)}, the same value computed earlier`, inst, leader);
  weakenToMatch(leader, inst);
  inst.replaceWith(leader);
}

function eliminateLoad(
  load: Instruction<'load'>,
  aliases: AliasAnalysis,
  dominators: BlockDominators,
  context: PassContext,
): void {
  const value = isSimpleAccess(load) ? findLoadedValue(load, aliases, dominators) : undefined;
  if (!value) return;
  context.remark(`Removed ${describe(load)}: every path to it has already stored or loaded that memory`, load);
  load.replaceWith(value);
}
