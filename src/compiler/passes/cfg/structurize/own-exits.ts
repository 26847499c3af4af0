/**
 * The regions of a lowered switch all share one exit. Wiring each of them would walk all its edges, phis and
 * dominators, which is quadratic. So each first gets a flow block as its own exit, as wiring would have given it in the
 * end.
 */
import type { Region, RegionTree } from '../../../analysis/regions.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { addIncoming, incomingEntries, removeIncomingWhere, type Incoming } from '../../../ir/phi.ts';
import { defined } from '../../../support/assert.ts';

/** Below this many regions the work is small, and blocks keep the names and the order that LLVM gives them. */
const CROWD = 32;

/** Returns whether it changed anything, after which `regions` is out of date. */
export function giveRegionsOwnExits(regions: RegionTree, willBeWired: (region: Region) => boolean): boolean {
  const sharers = new Map<Block, Region[]>();
  for (const region of regions.all.toReversed()) {
    const { exit, dominatesExit } = region;
    if (exit && !dominatesExit && willBeWired(region) && !sharers.get(exit)?.push(region)) sharers.set(exit, [region]);
  }
  const crowded = [...sharers].filter(([, crowd]) => crowd.length >= CROWD);
  for (const [exit, crowd] of crowded) funnel(exit, crowd, regions);
  return crowded.length > 0;
}

/** `crowd` lists inner regions first. */
function funnel(exit: Block, crowd: readonly Region[], regions: RegionTree): void {
  const sources = new Map<Region | undefined, Block[]>(crowd.map((region) => [region, []]));
  const leaveThrough = (innermost: Region | undefined, source: Block): boolean => {
    let region = innermost;
    while (region && !sources.has(region)) region = region.parent;
    return sources.get(region)?.push(source) !== undefined;
  };
  const phis = exit.phis();
  const values = phis.map((phi) => new Map(incomingEntries(phi).map(({ block, value }) => [block, value])));
  const moved = new Set(exit.predecessors().filter((source) => leaveThrough(regions.regionOf(source), source)));

  for (const region of crowd) {
    const edges = defined(sources.get(region), "a region's edges");
    const flow = exit.function.createBlock('Flow', exit, region.entry);
    const branch = Builder.atEnd(flow, region.entry.terminator).br(exit);
    for (const source of edges) source.terminator.replaceOperand(exit, flow);
    const isOutermost = !leaveThrough(region.parent, flow);
    phis.forEach((phi, at) => {
      const entries = edges.map((block): Incoming => ({ block, value: defined(values[at].get(block), 'an entry') }));
      const isOneValue = entries.every(({ value }) => value === entries[0].value);
      const merged = isOneValue ? entries[0].value : Builder.before(branch, phi).phi(phi.type, entries);
      if (isOutermost) addIncoming(phi, merged, flow);
      else values[at].set(flow, merged);
    });
  }
  for (const phi of phis) removeIncomingWhere(phi, (block) => moved.has(block));
}
