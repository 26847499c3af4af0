/**
 * Puts loops in loop-closed SSA form: a value that is defined in a loop is used outside it only by phis in the loop's
 * exit blocks. Tokens cannot pass through phis and stay as they are.
 *
 * Upstream counterpart: `LCSSA`.
 */
import { type BlockDominators, dominatorTree } from '../../analysis/dominators.ts';
import { type Loop, type LoopForest, loopInfo } from '../../analysis/loops.ts';
import { SsaUpdater } from '../../ir/ssa-updater.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { poisonConstant } from '../../ir/constants.ts';
import { variableNotes } from '../../ir/debug-info.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { ValueMetadata } from '../../ir/metadata.ts';
import { blockOfUse, type Phi } from '../../ir/phi.ts';
import type { Use } from '../../ir/value.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';

export const lcssa: FunctionPass = {
  name: 'lcssa',
  unit: 'function',
  summary: 'Pass every value that outlives a loop through a phi at its exit',
  explanation:
    'A phi in each exit block stands between a value in a loop and its users after the loop. A loop pass then has ' +
    'only those phis to update. On a GPU they also mark where a value that was the same for all lanes in each ' +
    'iteration starts to differ, because lanes left in different iterations.',
  run(fn, context) {
    for (const phi of formLcssa(fn)) {
      context.remark(`A value leaves its loop through ${nameOf(phi)} in ${nameOf(phi.block)}`, phi);
    }
  },
};

/** Returns the phis that were added to exit blocks. The CFG is not changed. */
export function formLcssa(fn: Func): Phi[] {
  const loops = loopInfo(fn);
  if (loops.all.length === 0) return [];
  const closer = new LoopCloser(fn, loops);
  for (const loop of loops.all.toReversed()) closer.close(loop);
  return closer.added;
}

class LoopCloser {
  readonly added: Phi[] = [];
  private readonly loops: LoopForest;
  private readonly dominators: BlockDominators;
  /** Where each mention of a value in debug info stands. Found when first needed. */
  private notePlaces: Map<ValueMetadata, Block> | undefined;

  constructor(fn: Func, loops: LoopForest) {
    this.loops = loops;
    this.dominators = dominatorTree(fn);
  }

  /** The loops nested in `loop` must be closed already. */
  close(loop: Loop): void {
    const pending = this.blocksDominatingExits(loop).flatMap((block) => [...block.instructions]);
    for (let value = pending.pop(); value; value = pending.pop()) {
      // A new phi may itself sit in another loop that it has to leave.
      for (const phi of this.closeValue(value)) pending.push(phi);
    }
  }

  /** Of the loop's own blocks, only these can define a value that is used after it. */
  private blocksDominatingExits(loop: Loop): Block[] {
    const found = new Set<Block>();
    for (const exit of loop.exitBlocks().toReversed()) {
      let block = this.dominators.idom(exit);
      while (block && loop.contains(block) && !found.has(block)) {
        const owner: Loop = this.loops.loopOf(block) ?? loop;
        if (owner === loop) found.add(block);
        block = this.dominators.idom(owner === loop ? block : owner.header);
      }
    }
    return [...found];
  }

  /** Returns the phis made for `value`. */
  private closeValue(value: Instruction): Phi[] {
    const loop = this.loops.loopOf(value.block);
    if (!loop || value.type.kind === 'token') return [];
    const uses = this.usesAfter(value, loop);
    if (uses.length === 0) return [];

    const updater = new SsaUpdater(value.type, value.name, value);
    const exitPhis: Phi[] = [];
    for (const exit of loop.exitBlocks()) {
      if (!this.dominators.dominatesEnd(value, exit)) continue;
      const entries = exit.predecessors().map((block) => ({ value, block }));
      const phi = Builder.atStart(exit, value).phi(value.type, entries, `${value.name}.lcssa`);
      for (const use of phi.operandUses) if (!loop.contains(blockOfUse(use))) uses.push(use);
      updater.define(exit, phi);
      exitPhis.push(phi);
    }
    for (const use of uses) {
      if (exitPhis.length === 1) use.set(exitPhis[0]);
      else updater.rewriteUseAfterDefinitions(use);
    }
    if (value.mentions && exitPhis.length === 1) this.moveDebugNotes(value, exitPhis[0]);

    for (const phi of exitPhis) {
      if (phi.hasUses) this.added.push(phi);
      else phi.erase();
    }
    return [...exitPhis, ...updater.insertedPhis].filter((phi) => phi.parent);
  }

  private moveDebugNotes(value: Instruction, phi: Phi): void {
    const places = (this.notePlaces ??= new Map(
      variableNotes(value.function).map(({ subject, holder }) => [subject, holder.block]),
    ));
    value.moveMentionsTo(phi, (mention) => this.dominators.dominates(phi.block, places.get(mention) ?? value.block));
  }

  /** No exit dominates unreachable code, so uses there are given poison instead. */
  private usesAfter(value: Instruction, loop: Loop): Use[] {
    const outside = value.uses().filter((use) => !loop.contains(blockOfUse(use)));
    for (const use of outside) if (!this.dominators.isReachable(use.user.block)) use.set(poisonConstant(value.type));
    return outside.filter((use) => use.value === value);
  }
}
