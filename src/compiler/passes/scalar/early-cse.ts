/**
 * Common subexpression elimination in one walk down the dominator tree.
 *
 * A table holds what the dominating code has computed. Memory is handled by a generation number, which advances at
 * every write and every join: a load is reused only within its generation. Upstream counterpart: `EarlyCSE` without
 * memory SSA; `gvn` does the rest.
 */
import { type BlockDominators, dominatorTree } from '../../analysis/dominators.ts';
import { memoryAccess } from '../../ir/addressing.ts';
import type { Block } from '../../ir/block.ts';
import { isSimpleAccess, mayReadMemory, mayWriteMemory } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';
import { ExpressionNumbers, weakenToMatch } from '../equivalence.ts';
import { simplifyOrErase } from './instsimplify.ts';

export const earlyCse: FunctionPass = {
  name: 'early-cse',
  unit: 'function',
  optional: true,
  parameters: ['memssa'],
  summary: 'Reuse results that dominating code has computed',
  explanation:
    'When the same operation on the same operands has already run on every path to an instruction, the earlier ' +
    'result serves again. A load is reused too, if nothing in between writes memory. The pass is quick, so pipelines ' +
    'run it early to shrink the work of the others.',
  run: eliminateCommonSubexpressions,
};

interface Entry {
  readonly inst: Instruction;
  readonly generation: number;
}

function eliminateCommonSubexpressions(fn: Func, context: PassContext): void {
  const dominators = dominatorTree(fn);
  const table = new AvailableValues(dominators);
  const numbers = new ExpressionNumbers();
  const generationAfter = new Map<Block | undefined, number>();
  let newestGeneration = 0;
  for (const block of dominators.preorder()) {
    let generation = generationAfter.get(block.singlePredecessor()) ?? ++newestGeneration;
    for (const inst of block.instructions) {
      if (simplifyOrErase(inst, dominators, context)) continue;
      const key = isSimpleAccess(inst) ? memoryAccess(inst)?.pointer : numbers.numberOf(inst);
      const earlier = key === undefined ? undefined : table.find(key, inst, generation);
      if (earlier && reuse(inst, earlier, context)) continue;
      if (mayWriteMemory(inst)) generation = ++newestGeneration;
      if (key !== undefined) table.add(key, { inst, generation });
    }
    generationAfter.set(block, generation);
  }
}

function reuse(inst: Instruction, earlier: Instruction, context: PassContext): boolean {
  const known = earlier.opcode === 'store' ? earlier.operand(0) : earlier;
  if (inst.opcode === 'store') {
    if (inst.operand(0) !== known) return false;
    context.remark(`Removed a store of ${describe(known)}, which the memory holds already`, inst, earlier);
    inst.erase();
    return true;
  }
  if (known.type !== inst.type) return false;
  if (known === earlier) weakenToMatch(earlier, inst);
  context.remark(`Replaced ${describe(inst)} with ${describe(known)}, the same value computed earlier`, inst, earlier);
  inst.replaceWith(known);
  return true;
}

/**
 * Expressions by their numbers, and loads and stores by their pointers. Blocks must come in dominator-tree preorder.
 */
class AvailableValues {
  private readonly dominators: BlockDominators;
  private readonly stacks = new Map<number | Value, Entry[]>();

  constructor(dominators: BlockDominators) {
    this.dominators = dominators;
  }

  add(key: number | Value, entry: Entry): void {
    const stack = this.stacks.get(key);
    if (stack) stack.push(entry);
    else this.stacks.set(key, [entry]);
  }

  find(key: number | Value, inst: Instruction, generation: number): Instruction | undefined {
    const stack = this.stacks.get(key) ?? [];
    const touchesMemory = inst.opcode === 'store' || mayReadMemory(inst);
    for (let entry = stack.at(-1); entry; entry = stack.at(-1)) {
      if (entry.inst.parent && this.dominators.dominates(entry.inst.parent, inst.block)) {
        return !touchesMemory || entry.generation === generation ? entry.inst : undefined;
      }
      // The walk has left its subtree for good.
      stack.pop();
    }
    return undefined;
  }
}
