/**
 * Aggressive dead-code elimination: everything is dead until something with an effect is found to need it.
 *
 * An instruction needs its operands and the branches that decide whether it runs. Back edges count as effects, since
 * a loop may never end. Upstream counterpart: `ADCEPass`.
 */
import { blockGraph } from '../../analysis/block-graph.ts';
import { freshPostDominatorTree } from '../../analysis/dominators.ts';
import { dominanceFrontiers, reverseCfg } from '../../graph/frontiers.ts';
import { depthFirstSearch, isAncestor, reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { isDebugCall } from '../../ir/calls.ts';
import { eraseUnreachableBlocks, foldTerminator } from '../../ir/cfg-edits.ts';
import { isRemovable } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { describe } from '../../pass/wording.ts';

export const adce: FunctionPass = {
  name: 'adce',
  unit: 'function',
  optional: true,
  summary: 'Delete all code and branches that no effect depends on',
  explanation:
    'The pass marks stores, calls and returns as live, then whatever they depend on, and deletes the rest. Unlike ' +
    'dce, it removes values that only feed each other round a loop, and branches that decide nothing that matters.',
  run: eliminateDeadCode,
};

function eliminateDeadCode(fn: Func, context: PassContext): void {
  eraseUnreachableBlocks(fn);
  const live = findLive(fn);
  const dead = fn.instructions().filter((inst) => !live.has(inst) && !isDebugCall(inst));
  for (const branch of dead) {
    // A switch without cases has one successor, but still an operand that is about to go.
    if (branch.successors().length < 2 && branch.opcode !== 'switch') continue;
    // No cycle and nothing live lies between here and the next live block, so any successor will do.
    context.remark(`Removed the branch in ${describe(branch.block)}: nothing live depends on its choice`, branch);
    foldTerminator(branch.block, branch.successors()[0]);
  }
  const values = dead.filter((inst) => inst.parent && !inst.isTerminator);
  for (const inst of values) inst.dropOperands();
  for (const inst of values) {
    context.remark(`Deleted ${describe(inst)}, which no effect depends on`, inst);
    inst.erase();
  }
  eraseUnreachableBlocks(fn);
}

function findLive(fn: Func): Set<Instruction | Block> {
  const { cfg, blocks, nodeOf } = blockGraph(fn);
  const controllers = dominanceFrontiers(reverseCfg(cfg), freshPostDominatorTree(fn).nodes);
  const hasEffect = (inst: Instruction): boolean =>
    inst.opcode !== 'br' && inst.opcode !== 'switch' && !isRemovable(inst) && !isDebugCall(inst);

  // A live block is one of which it matters whether it runs.
  return reachableFrom<Instruction | Block>(
    [...fn.instructions().filter(hasEffect), ...loopingBranches(fn)],
    (item) => {
      if (item.kind === 'block') return controllers[nodeOf(item)].map((node) => blocks[node].terminator);
      const operands = item.operands().filter((operand) => operand.kind === 'instruction');
      return [item.block, ...operands, ...(item.is('phi') ? item.data.blocks.map((from) => from.terminator) : [])];
    },
  );
}

/** The branches that close a cycle, and all those from which no exit can be reached. */
function loopingBranches(fn: Func): Instruction[] {
  const { cfg, blocks } = blockGraph(fn);
  const search = depthFirstSearch(cfg);
  const exits = search.preorder.filter((node) => cfg.successors[node].length === 0);
  const reachesExit = reachableFrom(exits, (node) => cfg.predecessors[node]);
  return search.preorder
    .filter((node) => !reachesExit.has(node) || cfg.successors[node].some((next) => isAncestor(search, next, node)))
    .map((node) => blocks[node].terminator);
}
