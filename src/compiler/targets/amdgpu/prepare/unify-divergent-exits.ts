/**
 * Gives a function whose lanes may finish at different places a single `ret`. Returns, `unreachable` and endless
 * loops all count as places to finish. Both dominator trees are kept up to date throughout.
 *
 * Upstream counterpart: `AMDGPUUnifyDivergentExitNodes`.
 */
import { keepingDominators, postDominatorTree } from '../../../analysis/dominators.ts';
import { uniformity } from '../../../analysis/uniformity.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { splitBlock } from '../../../ir/cfg-edits.ts';
import { poisonConstant, TRUE } from '../../../ir/constants.ts';
import type { Func } from '../../../ir/function.ts';
import { unconditionalTarget } from '../../../ir/terminators.ts';
import { VOID } from '../../../ir/types.ts';
import type { FunctionPass, PassContext } from '../../../pass/pass.ts';
import { nameOf } from '../../../pass/wording.ts';
import { endsInMovableReturn, unifyReturns, unifyUnreachables } from '../../../passes/cfg/mergereturn.ts';
import { forwardEmptyBlock, mergeWithPredecessor } from '../../../passes/cfg/simplify/blocks.ts';
import { DEFAULT_SETTINGS } from '../../../passes/cfg/simplify/rule.ts';
import { CHECK_TREES, Sweeper } from '../../../passes/cfg/simplify/sweep.ts';

export const unifyDivergentExits: FunctionPass = {
  name: 'amdgpu-unify-divergent-exit-nodes',
  unit: 'function',
  summary: 'Merge the exits that lanes may reach separately into one return',
  explanation:
    'Ending the program ends the whole wave, so no lane may do it while others still have work. If a divergent ' +
    'branch leads to an exit, every `ret` and `unreachable` becomes a branch to one return block. An endless loop gets ' +
    'an edge to it that is never taken, so that the structurizer sees a function with one way out.',
  flags: [CHECK_TREES],
  run(fn, context) {
    const roots = postDominatorTree(fn).roots();
    if (roots.length === 1 && !isInEndlessLoop(roots[0])) return;
    const isDivergent = isReachedDivergently(fn, roots);
    keepingDominators(fn, (updater) => {
      const formerExits = unifyExits(fn, roots, isDivergent, context);
      if (formerExits.length === 0) return;
      // Many of them now hold only a branch, which would cost the structurizer a Flow block each.
      new Sweeper(fn, updater, [mergeWithPredecessor, forwardEmptyBlock], DEFAULT_SETTINGS, context).sweep(formerExits);
    });
  },
};

function isInEndlessLoop(root: Block): boolean {
  return root.successors().length > 0;
}

function isReachedDivergently(fn: Func, exits: readonly Block[]): boolean {
  const lanes = uniformity(fn);
  const before = reachableFrom(
    exits.flatMap((exit) => exit.predecessors()),
    (block) => block.predecessors(),
  );
  return [...before].some((block) => lanes.hasDivergentTerminator(block));
}

/** Returns the blocks that returned and now branch instead. */
function unifyExits(fn: Func, roots: readonly Block[], isDivergent: boolean, context: PassContext): Block[] {
  const returns = isDivergent ? roots.filter(endsInMovableReturn) : [];
  const deadEnds = isDivergent ? roots.filter((root) => root.terminator.opcode === 'unreachable') : [];
  const endless = roots.filter(isInEndlessLoop);
  if (!isDivergent && endless.length === 0) context.missed('All lanes reach the same exit, so the exits stay apart');

  if (endless.length > 0) {
    const dummy = fn.createBlock('DummyReturnBlock', undefined, endless[0]);
    returnAnything(Builder.atEnd(dummy));
    returns.push(dummy);
    for (const block of endless) {
      addUntakenEdge(block, dummy);
      context.remark(`Gave the endless loop through ${nameOf(block)} an exit that is never taken`, block, dummy);
    }
  }
  if (deadEnds.length > 0) {
    const deadEnd = deadEnds.length === 1 ? deadEnds[0] : unifyUnreachables(fn, deadEnds);
    if (returns.length > 0) {
      returnFromDeadEnd(deadEnd);
      returns.push(deadEnd);
      context.remark(`${nameOf(deadEnd)} now returns, since other lanes may still be running`, deadEnd);
    }
  }
  if (returns.length < 2) return [];
  const unified = unifyReturns(fn, returns);
  context.remark(`Lanes may finish at ${returns.length} places, which now meet in ${nameOf(unified)}`, unified);
  return returns;
}

function returnAnything(builder: Builder): void {
  const type = builder.block.function.functionType.result;
  builder.ret(type === VOID ? undefined : poisonConstant(type));
}

function addUntakenEdge(block: Block, target: Block): void {
  const onward = unconditionalTarget(block.terminator) ?? splitBlock(block.terminator, 'TransitionBlock');
  const old = block.terminator;
  Builder.before(old).condBr(TRUE, onward, target);
  old.erase();
}

/** The intrinsic keeps the fact that no lane gets here. A trap would not do: scalar code runs with every lane off. */
function returnFromDeadEnd(block: Block): void {
  const old = block.terminator;
  const builder = Builder.before(old);
  builder.intrinsic('llvm.amdgcn.unreachable', [], VOID, []);
  returnAnything(builder);
  old.erase();
}
