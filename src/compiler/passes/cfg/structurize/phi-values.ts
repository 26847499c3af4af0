// The phis of a region's nodes and exit lose their edges to wiring, and must get the same values along the new ones.

import { dominatorTree } from '../../../analysis/dominators.ts';
import { SsaUpdater } from '../../../ir/ssa-updater.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { isConstant, poisonConstant } from '../../../ir/constants.ts';
import { isOp } from '../../../ir/instruction.ts';
import { addIncoming, type Phi, removeIncomingWhere, setIncomingValue } from '../../../ir/phi.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';
import { nodesByExitingBlock, type RegionNode, targetsOf } from './nodes.ts';
import { commonDominator } from './ssa.ts';
import type { Wiring } from './wiring.ts';

/** The values that a phi had from each block. Phis that can be served by one chain of new phis share one of these. */
interface Sources {
  readonly values: Map<Block, Value>;
  readonly phis: Phi[];
}

export type DetachedPhis = Map<Phi, Sources>;

/** Takes out the phi entries of every edge that wiring will replace. */
export function detachPhis(nodes: readonly RegionNode[]): DetachedPhis {
  const nodeLeftAt = nodesByExitingBlock(nodes);
  const detached: DetachedPhis = new Map();
  for (const target of new Set(nodes.flatMap(targetsOf))) {
    const isReplaced = (block: Block): boolean => {
      const node = nodeLeftAt.get(block);
      return node !== undefined && (!node.subregion || node.subregion.exit === target);
    };
    for (const phi of target.phis()) {
      const values = new Map<Block, Value>();
      phi.data.blocks.forEach((block, index) => isReplaced(block) && values.set(block, phi.operand(index)));
      detached.set(phi, { values, phis: [phi] });
      removeIncomingWhere(phi, isReplaced);
    }
  }
  return detached;
}

/** Gives the detached phis an entry for each new edge, still without a value. */
export function addPlaceholders(detached: DetachedPhis, { newSources }: Wiring): void {
  for (const phi of detached.keys()) {
    for (const source of newSources.get(phi.block) ?? []) addIncoming(phi, poisonConstant(phi.type), source);
  }
}

/** Fills the placeholders. Returns the phis that were changed or made. */
export function reattachPhis(detached: DetachedPhis, wiring: Wiring): Phi[] {
  const phis = [...wiring.newSources.keys()].flatMap((block) => block.phis()).filter((phi) => detached.has(phi));
  shareSources(phis, detached);
  const made = phis.flatMap((phi) => reattach(phi, detached.get(phi)?.values ?? new Map(), wiring));
  return phis.concat(made);
}

/** A phi and one that feeds it often hold one variable. If they never disagree, the same new phis can carry both. */
function shareSources(phis: readonly Phi[], detached: DetachedPhis): void {
  const feeds = phis.flatMap((phi) =>
    [...(detached.get(phi)?.values.values() ?? [])].flatMap((value) => (isOp(value, 'phi') ? [[phi, value]] : [])),
  );
  for (const [phi, feeder] of feeds) {
    const [kept, absorbed] = [detached.get(phi), detached.get(feeder)];
    if (!kept || !absorbed || kept === absorbed) continue;
    if ([...absorbed.values].some(([block, value]) => (kept.values.get(block) ?? value) !== value)) continue;
    for (const [block, value] of absorbed.values) kept.values.set(block, value);
    for (const member of absorbed.phis) {
      kept.phis.push(member);
      detached.set(member, kept);
    }
  }
}

/**
 * Between a phi's old predecessor and the phi, a lane passes only flow blocks. So after any other block the value
 * does not matter, and saying so keeps it out of registers there.
 */
function reattach(phi: Phi, values: ReadonlyMap<Block, Value>, { newSources, flowBlocks }: Wiring): readonly Phi[] {
  const sources = newSources.get(phi.block) ?? [];
  if (sources.every((source) => values.has(source))) {
    for (const source of sources) setIncomingValue(phi, source, defined(values.get(source), "an old edge's value"));
    return [];
  }

  const dominators = dominatorTree(phi.function);
  const poison = poisonConstant(phi.type);
  const top = commonDominator(dominators, [...sources, ...values.keys()]);

  const updater = new SsaUpdater(phi.type, '', phi);
  updater.define(top, poison);
  updater.define(phi.block, poison);
  for (const [block, value] of values) updater.define(block, value);

  // A constant costs no register, and letting it run on through a block may save a phi.
  const constantSources = [...values].filter(([, value]) => isConstant(value)).map(([block]) => block);
  const isCrossed = (block: Block): boolean => flowBlocks.has(block) && block !== top;
  for (const block of reachableFrom(sources, (from) => (isCrossed(from) ? from.predecessors() : []))) {
    if (flowBlocks.has(block) || updater.hasValueFor(block)) continue;
    if (!constantSources.some((source) => dominators.dominates(source, block))) updater.define(block, poison);
  }

  for (const source of sources) setIncomingValue(phi, source, updater.valueAtEnd(source));
  return updater.insertedPhis;
}
