/**
 * The peephole optimiser. It takes instructions from a worklist, tries the identities, then the table in rules.ts,
 * then the combiners that a table cannot express, and queues again whatever a change may have affected. It leaves the
 * CFG alone. Upstream counterpart: `InstCombinePass`, which knows many more rules.
 */
import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { type BlockDominators, dominatorTree } from '../../../analysis/dominators.ts';
import { RuleSet } from '../../../analysis/rewrite/rule-set.ts';
import { simplifyInstruction } from '../../../analysis/simplify.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import { Builder } from '../../../ir/builder.ts';
import { isTriviallyDead } from '../../../ir/effects.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Value } from '../../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { describe } from '../../../pass/wording.ts';
import { ADDRESS_COMBINERS } from './addresses.ts';
import { buildDraft, isWorthBuilding } from './build.ts';
import type { Combiner } from './combiner.ts';
import { FLOW_COMBINERS } from './flow.ts';
import { INTEGER_COMBINERS } from './integers.ts';
import { MEMORY_COMBINERS } from './memory.ts';
import { COMBINING_RULES } from './rules.ts';
import { spellRule } from './spell-rule.ts';
import { VECTOR_COMBINERS } from './vectors.ts';

export const instCombine: FunctionPass = {
  name: 'instcombine',
  unit: 'function',
  optional: true,
  parameters: ['max-iterations=', 'verify-fixpoint', 'no-verify-fixpoint'],
  summary: 'Rewrite small groups of instructions into fewer or simpler ones',
  explanation:
    'This is the algebra of the compiler: x * 8 becomes x << 3, (x + 1) + 2 becomes x + 3, and a compare with a ' +
    'select becomes a minimum. It also picks one spelling for each computation, such as constants on the right, so ' +
    'that later passes have fewer cases to recognise. Each remark shows the rule that applied.',
  run: (fn, context) => new Combination(fn, context).run(),
};

const rules = new RuleSet(COMBINING_RULES);
const COMBINERS: readonly Combiner[] = [
  ...INTEGER_COMBINERS,
  ...FLOW_COMBINERS,
  ...ADDRESS_COMBINERS,
  ...MEMORY_COMBINERS,
  ...VECTOR_COMBINERS,
];
const COMBINERS_BY_OPCODE = new Map(
  COMBINERS.flatMap(({ opcodes }) => opcodes).map((opcode) => [
    opcode,
    COMBINERS.filter(({ opcodes }) => opcodes.includes(opcode)),
  ]),
);

/** Should two rules ever undo each other, the pass still ends, with correct code. */
const MAX_CHANGES_PER_INSTRUCTION = 20;

class Combination {
  private readonly context: PassContext;
  private readonly dominators: BlockDominators;
  /** Walked in order of insertion, so adding a visited instruction again queues it again. */
  private readonly pending: Set<Instruction>;
  private readonly seen: Set<Instruction>;

  constructor(fn: Func, context: PassContext) {
    this.context = context;
    this.dominators = dominatorTree(fn);
    this.pending = new Set(blocksInReversePostorder(fn).flatMap((block) => [...block.instructions]));
    this.seen = new Set(fn.instructions());
  }

  run(): void {
    let changesLeft = this.pending.size * MAX_CHANGES_PER_INSTRUCTION;
    for (const inst of this.pending) {
      this.pending.delete(inst);
      if (!inst.parent || !this.dominators.isReachable(inst.parent)) continue;
      if (isTriviallyDead(inst)) this.erase(inst);
      else if (changesLeft > 0 && this.improve(inst)) changesLeft--;
    }
  }

  private improve(inst: Instruction): boolean {
    const simpler = inst.hasUses ? simplifyInstruction(inst, this.dominators) : undefined;
    if (simpler)
      return this.replace(
        inst,
        simpler,
        `Replaced ${describe(inst)} with ${describe(simpler)}, which it always equals`,
      );

    const rewrite = rules.find(inst, isWorthBuilding);
    if (rewrite) {
      const message = `Rewrote ${describe(inst)} by the rule ${spellRule(rewrite.rule)}`;
      return this.replace(inst, buildDraft(rewrite.replacement, Builder.before(inst)), message);
    }

    const operands = inst.operands();
    for (const { effect, apply } of COMBINERS_BY_OPCODE.get(inst.opcode) ?? []) {
      const result = apply(inst, Builder.before(inst));
      if (!result) continue;
      for (const operand of operands) this.revisit(operand);
      return this.replace(inst, result, `Rewrote ${describe(inst)}: ${effect}`);
    }
    return false;
  }

  /** `result` is `inst` itself if that was changed in place or erased. */
  private replace(inst: Instruction, result: Value, message: string): true {
    this.context.remark(message, inst);
    const unseen = (value: Value): value is Instruction => value.kind === 'instruction' && !this.seen.has(value);
    const isNew = unseen(result);
    const created = reachableFrom([result], (value) =>
      value.kind === 'instruction' ? value.operands().filter(unseen) : [],
    );
    for (const value of [...created].reverse()) this.revisit(value);
    for (const user of inst.users()) this.revisit(user);
    if (result !== inst) {
      if (isNew && result.name === '') result.takeName(inst);
      inst.replaceAllUsesWith(result);
      if (isTriviallyDead(inst)) this.erase(inst);
    }
    return true;
  }

  private erase(inst: Instruction): void {
    const operands = inst.operands();
    inst.erase();
    for (const operand of operands) {
      if (operand.kind !== 'instruction') continue;
      this.revisit(operand);
      // With one use left, it may now die along with that user.
      if (operand.hasOneUse && operand.firstUse) this.revisit(operand.firstUse.user);
    }
  }

  private revisit(value: Value): void {
    if (value.kind !== 'instruction') return;
    this.pending.add(value);
    this.seen.add(value);
  }
}
