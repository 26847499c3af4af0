/**
 * Removes the code that the value cache shows to be dead: edges that are never taken, blocks that are then cut off,
 * values that no effect depends on, and regions whose branches no longer decide anything. Unlike `simplifycfg` it
 * merges nothing, so what is left still maps to the source for a debugger.
 *
 * Upstream counterpart: DXC's `DxilRemoveDeadBlocks`.
 */
import { blocksInReversePostorder } from '../../analysis/block-graph.ts';
import { postDominatorTree } from '../../analysis/dominators.ts';
import { cycleInfo, type LoopForest } from '../../analysis/loops.ts';
import { valueCache } from '../../analysis/value-cache.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { calledFunction, isDebugCall } from '../../ir/calls.ts';
import { eraseBlocks, eraseUnreachableBlocks, foldTerminator } from '../../ir/cfg-edits.ts';
import { undefConstant } from '../../ir/constants.ts';
import { isRemovable, isSimpleAccess } from '../../ir/effects.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { branchCondition } from '../../ir/terminators.ts';
import type { FunctionPass, PassContext } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { Probe } from '../../support/probe.ts';

export type RemovalEvent =
  | { readonly kind: 'folded'; readonly block: Block; readonly target: Block }
  | { readonly kind: 'erased'; readonly blocks: readonly Block[] }
  | { readonly kind: 'idle-values'; readonly idle: readonly Instruction[] }
  | { readonly kind: 'idle-region'; readonly block: Block; readonly join: Block };

export const removalProbe = new Probe<RemovalEvent>();

export const removeDeadBlocks: FunctionPass = {
  name: 'dxil-remove-dead-blocks',
  unit: 'function',
  summary: 'Remove the branches, blocks and values that constants make dead, as DXC does even at -Od',
  explanation:
    'Even an unoptimised shader must lose the code that can never run, since it may use resources that are not bound. ' +
    'A value cache works out which conditions are constant, seeing through phis whose other edges are dead. Their ' +
    'branches become jumps, and what that cuts off or leaves unused is removed.',
  run(fn, context) {
    for (let version = -1; version !== fn.cfgVersion;) {
      version = fn.cfgVersion;
      foldKnownBranches(fn, context);
      removeIdleValues(fn, context);
      removeIdleRegions(fn, context);
    }
  },
};

function foldKnownBranches(fn: Func, context: PassContext): void {
  const values = valueCache(fn);
  for (const block of fn.blocks) {
    const target = values.onlyTarget(block);
    // DXC keeps such a branch so that a wave operation before a `break` stays inside its loop.
    if (!target || block.terminator.attachment('dx.break.br')) continue;
    context.remark(`The ${block.terminator.opcode} in ${nameOf(block)} always goes to ${nameOf(target)}`, block);
    foldTerminator(block, target, values.constantOf(block.terminator.operand(0)));
    removalProbe.report?.({ kind: 'folded', block, target });
  }
  const blocks = eraseUnreachableBlocks(fn);
  for (const block of blocks) context.remark(`Removed ${nameOf(block)}, which never runs`, block);
  removalProbe.report?.({ kind: 'erased', blocks });
}

/** Puts in the known constants, then keeps only what effects and branches depend on. */
function removeIdleValues(fn: Func, context: PassContext): void {
  const values = valueCache(fn);
  const all = fn.instructions();
  for (const inst of all) {
    const constant = values.constantOf(inst);
    if (constant) inst.replaceAllUsesWith(constant);
  }
  const needed = reachableFrom(
    all.filter((inst) => !isRemovable(inst) && !storesToUnreadSlot(inst)),
    (inst) => inst.operands().filter((operand) => operand.kind === 'instruction'),
  );
  const idle = all.filter((inst) => !needed.has(inst));
  for (const inst of idle) inst.replaceWith(undefConstant(inst.type));
  if (idle.length > 0) context.remark(`Removed ${counted(idle.length, 'value')} that no output depends on`, idle[0]);
  removalProbe.report?.({ kind: 'idle-values', idle });
}

function storesToUnreadSlot(inst: Instruction): boolean {
  const isPlainStore = (user: Instruction): boolean => user.opcode === 'store' && isSimpleAccess(user);
  if (!isPlainStore(inst)) return false;
  const slot = inst.operand(1);
  if (slot.kind !== 'instruction' || slot.opcode !== 'alloca') return false;
  for (let use = slot.firstUse; use; use = use.nextUse) if (use.index !== 1 || !isPlainStore(use.user)) return false;
  return true;
}

/** A branch is idle if nothing happens between it and the block where its paths meet. */
function removeIdleRegions(fn: Func, context: PassContext): void {
  // Skipping a region keeps both analyses true of the blocks that remain.
  const postDominators = postDominatorTree(fn);
  const cycles = cycleInfo(fn);
  for (const block of blocksInReversePostorder(fn).toReversed()) {
    const join = block.parent && branchCondition(block.terminator) && postDominators.idom(block);
    const region = join?.parent && join.phis().length === 0 && idleBlocksBetween(block, join, cycles);
    if (!join || !region) continue;
    const old = block.terminator;
    Builder.before(old).br(join);
    old.erase();
    eraseBlocks(region);
    context.remark(`Nothing happens between ${nameOf(block)} and ${nameOf(join)}, so the branch went`, block, join);
    removalProbe.report?.({ kind: 'idle-region', block, join });
  }
}

/** Undefined unless the blocks between are entered only from `start`, do nothing, and surely lead to `join`. */
function idleBlocksBetween(start: Block, join: Block, cycles: LoopForest): Set<Block> | undefined {
  const region = new Set(start.successors());
  region.delete(join);
  for (const block of region) {
    if (block === start || cycles.isHeader(block) || ![...block.instructions].every(isIdle)) return undefined;
    for (const next of block.successors()) if (next !== join) region.add(next);
  }
  const isSealed = [...region].every((block) =>
    block.predecessors().every((from) => from === start || region.has(from)),
  );
  return isSealed ? region : undefined;
}

/** `dx.noop` only gives a debugger somewhere to stop. */
function isIdle(inst: Instruction): boolean {
  if (inst.isTerminator) return inst.opcode === 'br' || inst.opcode === 'switch';
  return isRemovable(inst) || isDebugCall(inst) || calledFunction(inst)?.name === 'dx.noop';
}
