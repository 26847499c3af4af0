/**
 * Takes a loop pass through a function's loops, inner ones first, after putting them in the forms of `loop-simplify`
 * and `lcssa`. Finding the loops anew after each change would be quadratic, so it works in rounds: a change puts off
 * only the loops around it until the next round.
 */
import { type BlockDominators, freshDominatorTree } from '../../analysis/dominators.ts';
import { asSimpleLoop, type SimpleLoop } from '../../analysis/induction.ts';
import { type Loop, type LoopForest, loopInfo } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';
import { eraseUnreachableBlocks } from '../../ir/cfg-edits.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { PassContext } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';
import { formLcssa } from '../cfg/lcssa.ts';
import { simplifyLoops } from '../cfg/loop-simplify.ts';

/** A loop whose exit blocks are its own, and whose values are used outside it only by the phis there. */
export interface ClosedLoop extends SimpleLoop {
  /** In reverse post-order, with those of nested loops. */
  readonly blocks: readonly Block[];
  /** These two are from the start of the round. They are right about this loop, but perhaps not about others. */
  readonly forest: LoopForest;
  readonly dominators: BlockDominators;
  /** For remarks: `the loop at %header`. */
  readonly title: string;
}

/** Loops with more levels than this inside them are left alone, which bounds how often a block is looked at. */
const MAX_LEVELS = 12;

/** `visit` says whether it disturbed the form of the loops around the one it was given. */
export function visitLoops(fn: Func, context: PassContext, visit: (loop: ClosedLoop) => boolean): void {
  const visited = new Set<Block>();
  for (let round = 0; loopInfo(fn).all.length > 0; round++) {
    simplifyLoops(fn);
    formLcssa(fn);
    if (round > MAX_LEVELS || !visitRound()) return;
    eraseUnreachableBlocks(fn);
  }

  function visitRound(): boolean {
    const [forest, dominators] = [loopInfo(fn), freshDominatorTree(fn)];
    const disturbed = new Set<Loop | undefined>();
    const levelsInside = new Map<Loop | undefined, number>();
    for (const loop of forest.all.toReversed()) {
      const levels = levelsInside.get(loop) ?? 0;
      levelsInside.set(loop.parent, Math.max(levelsInside.get(loop.parent) ?? 0, levels + 1));
      if (disturbed.has(loop)) {
        disturbed.add(loop.parent);
      } else if (levels < MAX_LEVELS && !visited.has(loop.header)) {
        visited.add(loop.header);
        const title = `the loop at ${nameOf(loop.header)}`;
        const [simple, blocks] = [asSimpleLoop(loop), loop.blocks()];
        if (!simple || !hasPlainEdges(loop, blocks)) {
          context.missed(`Left ${title} alone, because not all its edges can be moved`, loop.header);
        } else if (visit({ ...simple, blocks, forest, dominators, title })) {
          disturbed.add(loop.parent);
        }
      }
    }
    return disturbed.size > 0;
  }
}

function hasPlainEdges(loop: Loop, blocks: readonly Block[]): boolean {
  const isPlain = ({ terminator, address }: Block): boolean => ['br', 'switch'].includes(terminator.opcode) && !address;
  const isOwn = (exit: Block): boolean => exit.predecessors().every((source) => loop.contains(source));
  return blocks.every(isPlain) && loop.exitBlocks().every(isOwn);
}

export function instructionsIn(blocks: readonly Block[]): Instruction[] {
  return blocks.flatMap((block) => [...block.instructions]);
}

/** The blocks that an edge goes back to: the loop's header, and one of every cycle inside it, natural or not. */
export function cycleHeads({ blocks }: ClosedLoop): Set<Block> {
  const [seen, heads] = [new Set<Block>(), new Set<Block>()];
  for (const block of blocks) {
    seen.add(block);
    for (const successor of block.successors()) if (seen.has(successor)) heads.add(successor);
  }
  return heads;
}
