// After wiring, lanes pass through blocks that their own path never had. Phis carry their values across.

import { type BlockDominators, dominatorTree } from '../../../analysis/dominators.ts';
import type { Region, RegionTree } from '../../../analysis/regions.ts';
import { SsaUpdater } from '../../../ir/ssa-updater.ts';
import type { Block } from '../../../ir/block.ts';
import { FALSE, poisonConstant, TRUE } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { blockOfUse, type Phi } from '../../../ir/phi.ts';
import { I1 } from '../../../ir/types.ts';
import type { Use, Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { exitingBlocks, outlineOf, withExitingBlocks, type RegionNode } from './nodes.ts';
import type { Predicates } from './predicates.ts';
import { structureProbe, type Wiring } from './wiring.ts';

export function commonDominator(dominators: BlockDominators, blocks: readonly Block[]): Block {
  return blocks.reduce((a, b) => defined(dominators.nearestCommonDominator(a, b), 'a common dominator'));
}

/** A lane that ran none of a node's predecessors skips it, and one that ran none of a loop's latches leaves it. */
export function fillConditions({ guards, latches }: Wiring): void {
  for (const { branch, step } of guards) {
    fillCondition(branch, step.enter, FALSE, branch.block);
    structureProbe.report?.({ kind: 'condition', branch, step, isLatch: false });
  }
  for (const { branch, step } of latches) {
    fillCondition(branch, step.leaveLoop, TRUE, step.node.entry);
    structureProbe.report?.({ kind: 'condition', branch, step, isLatch: true });
  }
}

/** The condition is `otherwise` before any of `predicates` is known, and again after `reset`. */
function fillCondition(branch: Instruction, predicates: Predicates, otherwise: Value, reset: Block): void {
  const { block } = branch;
  const own = [...predicates].find(([node]) => node.entry === block)?.[1];
  if (own) {
    branch.setOperand(0, own.value);
    branch.setAttachment('prof', own.weights);
    return;
  }
  const updater = new SsaUpdater(I1, '', branch);
  const entries = [...predicates.keys()].map(({ entry }) => entry);
  updater.define(commonDominator(dominatorTree(block.function), [block, ...entries]), otherwise);
  updater.define(reset, otherwise);
  for (const [{ exiting }, { value }] of predicates) for (const end of exiting) updater.define(end, value);
  branch.setOperand(0, updater.valueAtStart(block));
}

/**
 * Replaces the phis that merge one value with poison, where that value is available. `undef` is not treated so:
 * filling it in would keep a register busy on paths that do not need it.
 */
export function simplifyPhis(phis: readonly Phi[], region: Region, regions: RegionTree): void {
  const isAvailable = (value: Value, { block }: Phi): boolean => {
    if (value.kind !== 'instruction') return true;
    const dominators = dominatorTree(block.function);
    const comesFromOutside =
      block !== region.entry && regions.contains(region, block) && !regions.contains(region, value.block);
    return comesFromOutside ? dominators.isReachable(value.block) : dominators.strictlyDominates(value.block, block);
  };

  const candidates = new Set<Instruction>(phis);
  const pending = new Set<Instruction>(phis);
  for (const phi of pending) {
    pending.delete(phi);
    if (!phi.parent || !phi.is('phi')) continue;
    const poison = poisonConstant(phi.type);
    const values = new Set(phi.operands());
    values.delete(phi);
    const hasPoison = values.delete(poison);
    const [only = poison] = values;
    if (values.size > 1 || (hasPoison && !isAvailable(only, phi))) continue;
    for (const user of phi.users()) if (candidates.has(user)) pending.add(user);
    phi.replaceWith(only);
  }
}

/** A definition that is now under a guard no longer dominates its uses beyond the join. */
export function restoreDominance(region: Region, regions: RegionTree): void {
  const dominators = dominatorTree(region.entry.function);
  const lastCertain = commonDominator(dominators, exitingBlocks(region, regions));
  const start = dominators.idom(region.entry);

  for (const block of withExitingBlocks(outlineOf(region), regions).flatMap((node) =>
    blocksSeenOutside(node, dominators),
  )) {
    // Asking about the region's end rather than the use keeps the queries local.
    const isDominated = (use: Use): boolean => {
      const place = blockOfUse(use);
      if (place === block || !dominators.isReachable(place)) return true;
      return dominators.dominates(block, regions.contains(region, place) ? place : lastCertain);
    };
    for (const inst of block.instructions) {
      const stranded = inst.uses().filter((use) => !isDominated(use));
      if (stranded.length === 0) continue;
      const updater = new SsaUpdater(inst.type, '', inst);
      if (start) updater.define(start, poisonConstant(inst.type));
      updater.define(block, inst);
      for (const use of stranded) updater.rewriteUseAfterDefinitions(use);
    }
  }
}

/** The blocks of a node that dominate its end: no others can define a value that is used after it. */
function blocksSeenOutside({ entry, exiting }: RegionNode, dominators: BlockDominators): Block[] {
  const chain = [commonDominator(dominators, exiting)];
  for (let block = chain[0]; block !== entry; chain.push(block)) {
    block = defined(dominators.idom(block), "a dominator below a node's entry");
  }
  return chain.reverse();
}
