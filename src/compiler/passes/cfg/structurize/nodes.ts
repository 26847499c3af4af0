// A region as the structurizer sees it: a list of nodes, each a block of its own or a whole region nested in it.

import type { Region, RegionTree } from '../../../analysis/regions.ts';
import { stronglyConnectedComponents } from '../../../graph/components.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { defined } from '../../../support/assert.ts';

export interface RegionNode {
  readonly entry: Block;
  readonly subregion?: Region;
  /** The blocks whose edges leave the node. */
  readonly exiting: readonly Block[];
}

export function blockNode(block: Block): RegionNode {
  return { entry: block, exiting: [block] };
}

/** The blocks that a node leads to, one for each edge of a block. */
export function targetsOf({ entry, subregion }: RegionNode): Block[] {
  return subregion ? [defined(subregion.exit, "a nested region's exit")] : entry.successors();
}

/** The region's nodes as they are connected now, in depth-first order. */
export function nodesOf(region: Region, regions: RegionTree): RegionNode[] {
  const subregions = new Map(region.children.map((child) => [child.entry, subregionNode(child, regions)]));
  const nodeAt = (block: Block): RegionNode => subregions.get(block) ?? blockNode(block);
  const inside = (block: Block): Block[] => targetsOf(nodeAt(block)).filter((target) => target !== region.exit);
  return [...reachableFrom([region.entry], inside)].map(nodeAt);
}

export function exitingBlocks(region: Region, regions: RegionTree): Block[] {
  return [...new Set(region.exit?.predecessors())].filter((block) => regions.contains(region, block));
}

function subregionNode(subregion: Region, regions: RegionTree): RegionNode {
  return { entry: subregion.entry, subregion, exiting: exitingBlocks(subregion, regions) };
}

/**
 * Sorts nodes, given with the entry first, so that every edge but a back edge points forwards and each loop's nodes
 * stand together.
 */
export function orderNodes(nodes: readonly RegionNode[]): RegionNode[] {
  const order: RegionNode[] = [];
  const pending = componentsOf(nodes, 'all');
  for (let group = pending.pop(); group; group = pending.pop()) {
    if (group.length === 1) order.push(group[0]);
    else for (const component of componentsOf(group, 'below-header')) pending.push(component);
  }
  return order;
}

/** The cycles of `group`, counting only edges to `targets`. The last comes first, and each starts at its header. */
function componentsOf(group: readonly RegionNode[], targets: 'all' | 'below-header'): RegionNode[][] {
  const numbers = new Map(group.map((node, number) => [node.entry, number]));
  if (targets === 'below-header') numbers.delete(group[0].entry);
  const successors = group.map((node) => targetsOf(node).flatMap((target) => numbers.get(target) ?? []));
  return stronglyConnectedComponents({ size: group.length, successors }).map((component) =>
    component.toReversed().map((number) => group[number]),
  );
}
