// Rules that remove a block or its phis and leave every branch as it was.

import type { Block } from '../../../ir/block.ts';
import { canSplitEdge, mergeIntoPredecessor } from '../../../ir/cfg-edits.ts';
import { isOp } from '../../../ir/instruction.ts';
import { addIncoming, blockOfUse, incomingValue, type Phi, removeIncomingWhere } from '../../../ir/phi.ts';
import { unconditionalTarget } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import { nameOf } from '../../../pass/wording.ts';
import { ExpressionNumbers, weakenToMatch } from '../../equivalence.ts';
import { firstCode, foldTrivialPhis } from '../block-contents.ts';
import type { RuleContext } from './rule.ts';

export function foldPhis(block: Block): string | undefined {
  if (foldTrivialPhis(block)) return `Removed the phis in ${nameOf(block)} that had only one value to choose`;
  const phis = block.phis();
  if (phis.length < 2) return undefined;
  const numbers = new ExpressionNumbers();
  const byEntries = new Map<number | undefined, Phi>();
  for (const phi of phis) {
    const key = numbers.numberOf(phi);
    const twin = byEntries.get(key) ?? phi;
    byEntries.set(key, twin);
    if (twin === phi) continue;
    weakenToMatch(twin, phi);
    phi.replaceWith(twin);
  }
  return byEntries.size < phis.length ? `Merged the equal phis in ${nameOf(block)}` : undefined;
}

export function mergeWithPredecessor(block: Block): string | undefined {
  const predecessor = block.singlePredecessor();
  if (!predecessor || !unconditionalTarget(predecessor.terminator) || block.address) return undefined;
  const remark = `Merged ${nameOf(block)} into ${nameOf(predecessor)}: they always run together`;
  mergeIntoPredecessor(block);
  return remark;
}

/** Sends the edges into a block that only jumps on straight to its target. */
export function forwardEmptyBlock(block: Block, { keepsLoops, loopHeaders }: RuleContext): string | undefined {
  const target = unconditionalTarget(block.terminator);
  if (!target || target === block || !block.hasUses || block.address || firstCode(block)) return undefined;
  const shapesLoop = !block.hasOneUse && (loopHeaders.has(block) || loopHeaders.has(target));
  if ((keepsLoops && shapesLoop) || !canBypass(block, target)) return undefined;

  const sources = block.phis().at(0)?.data.blocks ?? block.predecessors();
  for (const phi of target.phis()) {
    const values = sources.map((source) => valueThrough(block, source, phi));
    removeIncomingWhere(phi, (from) => from === block);
    sources.forEach((source, at) => addIncoming(phi, values[at], source));
  }
  const hints = block.terminator.attachment('llvm.loop');
  if (hints) for (const source of sources) source.terminator.setAttachment('llvm.loop', hints);
  if (loopHeaders.has(block)) loopHeaders.add(target);
  const remark = `Skipped the empty block ${nameOf(block)} on the way to ${nameOf(target)}`;
  block.replaceAllUsesWith(target);
  for (const inst of [...block.instructions].reverse()) inst.erase();
  block.function.removeBlock(block);
  return remark;
}

/** What `phi` gets from a lane that comes from `source` by way of `block`. */
function valueThrough(block: Block, source: Block, phi: Phi): Value {
  const value = incomingValue(phi, block);
  return isOp(value, 'phi') && value.parent === block ? incomingValue(value, source) : value;
}

function canBypass(block: Block, target: Block): boolean {
  const feedsOnlyTarget = (phi: Phi): boolean =>
    phi.uses().every((use) => use.user.is('phi') && use.user.parent === target && blockOfUse(use) === block);
  const hasHints = (latch: Block): boolean => latch.terminator.attachment('llvm.loop') !== undefined;
  const phis = target.phis();
  // A block that already branches to the target would get twin edges, which must carry the same values.
  const agrees = (source: Block): boolean =>
    !source.successors().includes(target) ||
    phis.every((phi) => incomingValue(phi, source) === valueThrough(block, source, phi));
  return (
    block.phis().every(feedsOnlyTarget) &&
    [...new Set(block.predecessors())].every(
      (source) => canSplitEdge(source, block) && agrees(source) && !(hasHints(block) && hasHints(source)),
    )
  );
}
