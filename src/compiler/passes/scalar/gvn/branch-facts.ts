import type { BlockDominators } from '../../../analysis/dominators.ts';
import type { Block } from '../../../ir/block.ts';
import { boolConstant, FALSE, type IntConstant, isConstant, TRUE } from '../../../ir/constants.ts';
import { Instruction } from '../../../ir/instruction.ts';
import { inverseIntPredicate } from '../../../ir/predicates.ts';
import { conditionalBranch, switchCases } from '../../../ir/terminators.ts';
import { I1 } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PassContext } from '../../../pass/pass.ts';
import { describe } from '../describe.ts';
import { expressionKey } from '../equivalence.ts';

interface Fact {
  /** It holds in the blocks that this one dominates. */
  readonly scope: Block;
  readonly outcome: IntConstant;
}

/** Bounds the work for a value with very many uses, or a test that is made very many times. */
const MAX_USES = 128;
const MAX_FACTS = 16;

/**
 * What taking an edge proves. Only equalities with integer constants are used: putting one variable for an equal one
 * can turn a uniform value into a divergent one, as in a waterfall loop, and equal pointers may differ in provenance.
 */
export class BranchFacts {
  private readonly dominators: BlockDominators;
  private readonly context: PassContext;
  /** By expression key, for comparisons that the walk has yet to meet. */
  private readonly comparisons = new Map<string | undefined, Fact[]>();

  constructor(dominators: BlockDominators, context: PassContext) {
    this.dominators = dominators;
    this.context = context;
  }

  learnFrom(terminator: Instruction): void {
    const branch = conditionalBranch(terminator);
    if (branch) {
      this.assume(branch.condition, TRUE, terminator, branch.ifTrue);
      this.assume(branch.condition, FALSE, terminator, branch.ifFalse);
    } else if (terminator.is('switch')) {
      for (const { value, target } of switchCases(terminator))
        this.assume(terminator.operand(0), value, terminator, target);
    }
  }

  /** Replaces a comparison that a dominating branch has decided, and says whether it did. */
  settle(inst: Instruction): boolean {
    const facts = inst.opcode === 'icmp' ? this.comparisons.get(expressionKey(inst)) : undefined;
    const fact = facts?.find(({ scope }) => this.dominators.dominates(scope, inst.block));
    if (!fact) return false;
    this.context.remark(
      `Replaced ${describe(inst)} with ${describe(fact.outcome)}: an earlier branch has decided it`,
      inst,
    );
    inst.replaceWith(fact.outcome);
    return true;
  }

  private assume(condition: Value, outcome: IntConstant, branch: Instruction, target: Block): void {
    if (!target.singlePredecessor()) return;
    const equalities = new Map([[condition, outcome]]);
    for (const [value, constant] of equalities) {
      if (isConstant(value)) continue;
      this.substitute(value, constant, branch, target);
      if (value.kind !== 'instruction' || value.type !== I1) continue;
      if (value.is('icmp')) this.record(value, constant, target);
      for (const [part, implied] of consequences(value, constant)) equalities.set(part, implied);
    }
  }

  private substitute(value: Value, constant: IntConstant, branch: Instruction, target: Block): void {
    const uses = [];
    for (let use = value.firstUse; use && uses.length < MAX_USES; use = use.nextUse) uses.push(use);
    const proven = uses.filter((use) => this.dominators.edgeDominatesUse(branch.block, target, use));
    for (const use of proven) use.set(constant);
    if (proven.length === 0) return;
    this.context.remark(
      `Used ${describe(constant)} for ${describe(value)} after the branch that tests it`,
      branch,
      target,
    );
  }

  private record(compare: Instruction<'icmp'>, outcome: IntConstant, scope: Block): void {
    const add = (key: string | undefined, fact: Fact): unknown =>
      this.comparisons.set(key, [fact, ...(this.comparisons.get(key) ?? []).slice(0, MAX_FACTS)]);
    const inverse = new Instruction('icmp', I1, compare.operands(), {
      predicate: inverseIntPredicate(compare.data.predicate),
    });
    add(expressionKey(compare), { scope, outcome });
    add(expressionKey(inverse), { scope, outcome: boolConstant(outcome === FALSE) });
    inverse.dropOperands();
  }
}

/** What else is known once the boolean `inst` is known to be `outcome`. */
function consequences(inst: Instruction, outcome: IntConstant): [Value, IntConstant][] {
  const [first, second, third] = inst.operands();
  const isTrue = outcome === TRUE;
  if (inst.is('icmp'))
    return inst.data.predicate === (isTrue ? 'eq' : 'ne') && second.kind === 'int' ? [[first, second]] : [];
  if (inst.opcode === 'xor' && second === TRUE) return [[first, boolConstant(!isTrue)]];
  let parts: Value[] = [];
  if (inst.opcode === (isTrue ? 'and' : 'or')) parts = [first, second];
  if (inst.opcode === 'select' && isTrue && third === FALSE) parts = [first, second];
  if (inst.opcode === 'select' && !isTrue && second === TRUE) parts = [first, third];
  return parts.map((part) => [part, outcome]);
}
