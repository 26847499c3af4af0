/**
 * Moves instructions down the dominator tree, to the last block that still dominates all their uses.
 * Upstream counterpart: `SinkingPass`.
 */
import { locationOf } from '../../analysis/address.ts';
import { AliasAnalysis } from '../../analysis/alias.ts';
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { type BlockDominators, dominatorTree } from '../../analysis/dominators.ts';
import { cycleInfo, type LoopForest } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';
import { canDuplicate, isConvergent, isRemovable, mayReadMemory, mayWriteMemory } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { blockOfUse } from '../../ir/phi.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const sink: FunctionPass = {
  name: 'sink',
  unit: 'function',
  optional: true,
  summary: 'Move instructions into the branch that uses them',
  explanation:
    'An instruction whose result is used on only one side of a branch moves to that side, so the other side does ' +
    'not pay for it. Nothing moves into a loop. A convergent operation stays, since fewer lanes would take part in it.',
  run: sinkInstructions,
};

/** A load with more writes than this after it in its block stays, which keeps the pass linear. */
const MAX_WRITES = 64;

function sinkInstructions(fn: Func, context: PassContext): void {
  const [dominators, cycles, aliases] = [dominatorTree(fn), cycleInfo(fn), new AliasAnalysis(fn)];
  // Users first, so that a whole chain follows its last link in one walk.
  for (const block of blocksInReversePostorder(fn).toReversed()) {
    const laterWrites: Instruction[] = [];
    for (const inst of [...block.instructions].reverse()) {
      if (mayWriteMemory(inst)) laterWrites.push(inst);
      const target = isMovable(inst) ? findTarget(inst, dominators, cycles) : undefined;
      const first = target?.firstInsertionPoint();
      if (!target || !first) continue;
      if (isConvergent(inst)) {
        context.missed(`Left ${describe(inst)} in place: it is convergent, so a branch would change its result`, inst);
      } else if (mayReadMemory(inst) && mayBeOverwritten(inst, laterWrites, aliases)) {
        context.missed(`Left ${describe(inst)} in place: memory may change before the end of its block`, inst);
      } else {
        context.remark(`Moved ${describe(inst)} into ${describe(target)}, nearer to its uses`, inst, target);
        inst.moveBefore(first);
      }
    }
  }
}

function isMovable(inst: Instruction): boolean {
  return inst.opcode !== 'phi' && inst.opcode !== 'alloca' && isRemovable(inst) && canDuplicate(inst);
}

function findTarget(inst: Instruction, dominators: BlockDominators, cycles: LoopForest): Block | undefined {
  const home = inst.block;
  const useBlocks = inst
    .uses()
    .map(blockOfUse)
    .filter((block) => dominators.isReachable(block));
  let target: Block | undefined = useBlocks.at(0);
  for (const block of useBlocks) target &&= dominators.nearestCommonDominator(target, block);

  const isAcceptable = (block: Block): boolean =>
    !block.isExceptionPad &&
    cycles.loopOf(block) === cycles.loopOf(home) &&
    // Any longer way there could pass a store.
    (!mayReadMemory(inst) || block.singlePredecessor() === home);
  while (target && target !== home && !isAcceptable(target)) target = dominators.idom(target);
  return target === home ? undefined : target;
}

function mayBeOverwritten(reader: Instruction, writes: readonly Instruction[], aliases: AliasAnalysis): boolean {
  const location = locationOf(reader);
  return writes.length > MAX_WRITES || writes.some((write) => !location || aliases.mayWrite(write, location));
}
