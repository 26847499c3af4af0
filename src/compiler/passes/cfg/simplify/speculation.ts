// Rules that remove a branch by running a little code whether or not it was needed.

import { isWellDefined } from '../../../analysis/well-defined.ts';
import { asGep } from '../../../ir/addressing.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { intrinsicName } from '../../../ir/calls.ts';
import { eraseBlocks, removePhiEntries } from '../../../ir/cfg-edits.ts';
import { FALSE, isConstant, TRUE } from '../../../ir/constants.ts';
import { eraseIfDead, isSpeculatable } from '../../../ir/effects.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { FAST_MATH } from '../../../ir/opcodes.ts';
import { addIncoming, incomingValue, type Phi, replaceIncomingBlock, setIncomingValue } from '../../../ir/phi.ts';
import { conditionalBranch, unconditionalTarget } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import { nameOf } from '../../../pass/wording.ts';
import { codeOf } from '../block-contents.ts';
import { invertComparison, negatedOperand } from '../conditions.ts';
import type { RuleContext } from './rule.ts';

/** In simple instructions. A join that other edges still reach keeps its phis, so less is gained there. */
const BUDGET = { ownJoin: { code: 4, selects: 3 }, sharedJoin: { code: 2, selects: 2 } };
const EXPENSIVE = 4;
const SLOW_OPERATIONS = /^([usf]div|[usf]rem|llvm\.(sqrt|powi?|a?(sin|cos|tan)h?|(exp|log)(2|10)?))$/;

/** The attachments that stay true wherever an instruction runs. */
const PORTABLE_ATTACHMENTS = new Set(['fpmath', 'dx.precise', 'dx.nonuniform']);

function costOf(inst: Instruction): number {
  if (!isSpeculatable(inst) || inst.type.kind === 'token') return Infinity;
  if (SLOW_OPERATIONS.test(intrinsicName(inst) ?? inst.opcode)) return EXPENSIVE;
  const isFree = ['bitcast', 'trunc', 'extractvalue', 'freeze'].includes(inst.opcode);
  return isFree || asGep(inst)?.indices.every(isConstant) ? 0 : 1;
}

export function totalCost(code: readonly Instruction[]): number {
  return code.reduce((sum, inst) => sum + costOf(inst), 0);
}

/** The source line goes too, or a debugger would stop in an arm that was not taken. */
export function speculate(code: readonly Instruction[], before: Instruction): void {
  for (const inst of code) {
    inst.leaveDebugRecords();
    inst.attachments = inst.attachments.filter(({ name }) => PORTABLE_ATTACHMENTS.has(name));
    inst.setAttachment('dbg', before.attachment('dbg'));
    inst.moveBefore(before);
  }
}

/** HLSL's `[branch]` asks for a real branch. */
export function mustStayBranch(branch: Instruction): boolean {
  return branch.attachment('dx.controlflow.hints') !== undefined || branch.attachment('dx.break.br') !== undefined;
}

function isArm(block: Block): boolean {
  return block.hasOneUse && !block.address && block.phis().length === 0;
}

export function choose(
  builder: Builder,
  condition: Value,
  ifTrue: Value,
  ifFalse: Value,
  phi: Phi,
  name: string,
): Value {
  if (ifTrue === ifFalse || ifFalse.kind === 'poison') return ifTrue;
  if (ifTrue === TRUE && ifFalse === FALSE) return condition;
  return ifTrue.kind === 'poison' ? ifFalse : builder.select(condition, ifTrue, ifFalse, name, phi.flags & FAST_MATH);
}

/** An if or an if-else with cheap arms becomes straight code, and the phis at its join become selects. */
export function speculateArms(block: Block, { speculates, rewritesBranches }: RuleContext): string | undefined {
  const { terminator } = block;
  const branch = conditionalBranch(terminator);
  if (!speculates || !rewritesBranches || !branch || mustStayBranch(terminator)) return undefined;
  const shape = findArms(block, branch.ifTrue, branch.ifFalse);
  if (!shape) return undefined;
  const { join, trueSource, falseSource } = shape;
  const arms = [trueSource, falseSource].filter((source) => source !== block);
  const code = arms.flatMap(codeOf);
  const ownsJoin = join.firstUse?.nextUse?.nextUse === undefined;
  const budget = ownsJoin ? BUDGET.ownJoin : BUDGET.sharedJoin;
  if (totalCost(code) > budget.code) return undefined;
  const choices = join
    .phis()
    .map((phi) => [phi, incomingValue(phi, trueSource), incomingValue(phi, falseSource)] as const);
  if (choices.filter(([, ifTrue, ifFalse]) => ifTrue !== ifFalse).length > budget.selects) return undefined;

  speculate(code, terminator);
  const builder = Builder.before(terminator);
  removePhiEntries(block, join);
  for (const [phi, ifTrue, ifFalse] of choices) {
    const name = ownsJoin ? phi.name : 'spec.select';
    if (ownsJoin) phi.setName('');
    addIncoming(phi, choose(builder, branch.condition, ifTrue, ifFalse, phi, name), block);
  }
  const hints = [block, ...arms].map((source) => source.terminator.attachment('llvm.loop')).find(Boolean);
  builder.br(join).setAttachment('llvm.loop', hints);
  terminator.erase();
  eraseBlocks(arms);
  eraseIfDead(branch.condition);
  return `The branch in ${nameOf(block)} guarded only cheap code, which now always runs, and selects pick the results`;
}

/** The block where both sides meet at once, and the blocks from which they get there. */
function findArms(
  block: Block,
  ifTrue: Block,
  ifFalse: Block,
): { join: Block; trueSource: Block; falseSource: Block } | undefined {
  const [afterTrue, afterFalse] = [ifTrue, ifFalse].map((arm) =>
    isArm(arm) ? unconditionalTarget(arm.terminator) : undefined,
  );
  if (afterTrue === ifFalse) return { join: ifFalse, trueSource: ifTrue, falseSource: block };
  if (afterFalse === ifTrue) return { join: ifTrue, trueSource: block, falseSource: ifFalse };
  return afterTrue && afterTrue === afterFalse
    ? { join: afterTrue, trueSource: ifTrue, falseSource: ifFalse }
    : undefined;
}

/** `if (a) goto x; if (b) goto x;` becomes `if (a || b) goto x;`, where `block` is the one that tests `b`. */
export function foldIntoCommonDestination(block: Block, context: RuleContext): string | undefined {
  const second = conditionalBranch(block.terminator);
  const source = second && isArm(block) ? block.singlePredecessor() : undefined;
  const first = source && conditionalBranch(source.terminator);
  if (!context.speculates || !context.rewritesBranches || !second || !source || !first) return undefined;
  const common = first.ifTrue === block ? first.ifFalse : first.ifTrue;
  if ((common === second.ifTrue) === (common === second.ifFalse)) return undefined;
  const [old, kept] = [source.terminator, block.terminator];
  if (mustStayBranch(old) || mustStayBranch(kept) || (old.attachment('llvm.loop') && kept.attachment('llvm.loop'))) {
    return undefined;
  }
  const code = codeOf(block);
  const differing = common.phis().filter((phi) => incomingValue(phi, source) !== incomingValue(phi, block));
  const bonus = totalCost(code.filter((inst) => inst !== second.condition)) + differing.length;
  if (totalCost(code) === Infinity || bonus > context.bonusInstructions) return undefined;

  speculate(code, old);
  const builder = Builder.before(old);
  const isOr = common === second.ifTrue;
  const early = (common === first.ifTrue) === isOr ? first.condition : opposite(builder, first.condition);
  for (const phi of differing) {
    const values = [incomingValue(phi, source), incomingValue(phi, block)];
    const [ifTrue, ifFalse] = isOr ? values : values.reverse();
    setIncomingValue(phi, source, choose(builder, early, ifTrue, ifFalse, phi, `${phi.name}.mux`));
  }
  const other = isOr ? second.ifFalse : second.ifTrue;
  replaceIncomingBlock(other, block, source);
  const branch = builder.condBr(shortCircuit(builder, isOr, early, second.condition), second.ifTrue, second.ifFalse);
  branch.setAttachment('llvm.loop', kept.attachment('llvm.loop') ?? old.attachment('llvm.loop'));
  old.erase();
  eraseBlocks([block]);
  eraseIfDead(first.condition);
  return `${nameOf(source)} and ${nameOf(block)} both branched to ${nameOf(common)}, so their tests became one`;
}

/** For a condition whose branch is about to go. */
function opposite(builder: Builder, condition: Value): Value {
  if (condition.hasOneUse && invertComparison(condition)) return condition;
  return negatedOperand(condition) ?? builder.not(condition);
}

/** A select keeps poison in `late` from mattering when `early` has decided. */
function shortCircuit(builder: Builder, isOr: boolean, early: Value, late: Value): Value {
  if (isWellDefined(late)) return builder.binary(isOr ? 'or' : 'and', early, late, 'or.cond');
  return isOr ? builder.select(early, TRUE, late, 'or.cond') : builder.select(early, late, FALSE, 'or.cond');
}
