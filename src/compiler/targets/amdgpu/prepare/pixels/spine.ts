/**
 * The spine of a function is the blocks that every lane runs exactly once. No lane is parked there, so one that is
 * switched off stays off. Between each of them and the next lies a stretch of branches and loops, which may be empty.
 */
import { dominatorTree, postDominatorTree } from '../../../../analysis/dominators.ts';
import { cycleInfo } from '../../../../analysis/loops.ts';
import { SsaUpdater } from '../../../../ir/ssa-updater.ts';
import { reachableFrom } from '../../../../graph/orders.ts';
import type { Block } from '../../../../ir/block.ts';
import { Builder } from '../../../../ir/builder.ts';
import { eraseUnreachableBlocks, splitBlock } from '../../../../ir/cfg-edits.ts';
import { poisonConstant, TRUE } from '../../../../ir/constants.ts';
import type { Func } from '../../../../ir/function.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { addIncoming } from '../../../../ir/phi.ts';
import { VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { unifyReturns } from '../../../../passes/cfg/mergereturn.ts';
import { defined } from '../../../../support/assert.ts';

export interface Segment {
  readonly head: Block;
  /** The blocks between `head` and `next`. */
  readonly stretch: readonly Block[];
  readonly next: Block | undefined;
}

export function spineOf(exit: Block): Segment[] {
  const [dominators, cycles] = [dominatorTree(exit.function), cycleInfo(exit.function)];
  const heads: Block[] = [];
  for (let block: Block | undefined = exit; block; block = dominators.idom(block)) {
    if (!cycles.loopOf(block)) heads.push(block);
  }
  return heads.reverse().map((head, at) => {
    const next = heads.at(at + 1);
    const onward = (block: Block): Block[] => block.successors().filter((successor) => successor !== next);
    return { head, stretch: [...reachableFrom(onward(head), onward)], next };
  });
}

/** Leaves one `ret`, which every block can reach, and gives its block. Dead ends come out where `ending` starts. */
export function giveOneExit(fn: Func, ending: (exit: Block) => Instruction): Block {
  eraseUnreachableBlocks(fn);
  const returns = [...fn.blocks].filter((block) => block.terminator.is('ret'));
  const exit = returns.length > 1 ? unifyReturns(fn, returns) : (returns.at(0) ?? createReturn(fn));
  const deadEnds = postDominatorTree(fn)
    .roots()
    .filter((root) => root !== exit);
  if (deadEnds.length === 0) return exit;
  const end = returns.length === 0 ? exit : splitBlock(ending(exit), 'end');
  for (const { terminator } of deadEnds) {
    if (terminator.successors().length > 0) {
      leaveUnless(TRUE, terminator, end);
    } else {
      Builder.before(terminator).br(end);
      terminator.erase();
    }
  }
  repairSsa(fn, poisonConstant);
  return end;
}

function createReturn(fn: Func): Block {
  const block = fn.createBlock('end', undefined, fn.entry);
  const type = fn.functionType.result;
  Builder.atEnd(block).ret(type === VOID ? undefined : poisonConstant(type));
  return block;
}

/** Sends the lanes without `stays` to `target` just before `inst`. Call `repairSsa` afterwards. */
export function leaveUnless(stays: Value, inst: Instruction, target: Block): void {
  const from = inst.block;
  const rest = splitBlock(inst, 'stay');
  from.terminator.erase();
  Builder.atEnd(from, inst).condBr(stays, rest, target);
  for (const phi of target.phis()) addIncoming(phi, poisonConstant(phi.type), from);
}

/** After new edges, gives the lanes that bypassed a definition `filler` in its place. */
export function repairSsa(fn: Func, filler: (type: Type) => Value): void {
  const dominators = dominatorTree(fn);
  for (const inst of fn.instructions()) {
    const stranded = inst.uses().filter((use) => !dominators.dominatesUse(inst, use));
    if (stranded.length === 0) continue;
    const updater = new SsaUpdater(inst.type, inst.name, inst);
    updater.define(defined(dominators.idom(inst.block), 'a dominator'), filler(inst.type));
    updater.define(fn.entry, filler(inst.type));
    updater.define(inst.block, inst);
    for (const use of stranded) updater.rewriteUseAfterDefinitions(use);
  }
}

/** Whether, going only through `blocks`, an instruction that `isWanted` can run after a given one. */
export function canBeFollowedBy(
  blocks: Iterable<Block>,
  isWanted: (inst: Instruction) => boolean,
): (inst: Instruction) => boolean {
  const within = new Set(blocks);
  const lastWanted = new Map<Block, Instruction>();
  for (const block of within) for (const inst of block.instructions) if (isWanted(inst)) lastWanted.set(block, inst);
  const leading = reachableFrom(lastWanted.keys(), (block) => block.predecessors().filter((each) => within.has(each)));
  return (inst) => {
    const last = lastWanted.get(inst.block);
    return (last !== undefined && inst.comesBefore(last)) || inst.block.successors().some((each) => leading.has(each));
  };
}
