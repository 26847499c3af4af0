// A region as the structurizer sees it: a list of nodes, each a block of its own or a whole region nested in it.

import type { Region, RegionTree } from '../../../analysis/regions.ts';
import { stronglyConnectedComponents } from '../../../graph/components.ts';
import { reachableFrom } from '../../../graph/orders.ts';
import type { Block } from '../../../ir/block.ts';
import { defined } from '../../../support/assert.ts';

export interface NodeOutline {
  readonly entry: Block;
  readonly subregion: Region | undefined;
}

export interface RegionNode extends NodeOutline {
  /** The blocks whose edges leave the node. */
  readonly exiting: readonly Block[];
}

export function blockNode(block: Block): RegionNode {
  return { entry: block, subregion: undefined, exiting: [block] };
}

/** The blocks that a node leads to, one for each edge of a block. */
export function targetsOf({ entry, subregion }: NodeOutline): Block[] {
  return subregion ? [defined(subregion.exit, "a nested region's exit")] : entry.successors();
}

/** The region's nodes as they are connected now, in depth-first order. */
export function outlineOf(region: Region): NodeOutline[] {
  const subregions = new Map<Block, Region>();
  for (const child of region.children) subregions.set(child.entry, child);
  const nodes: NodeOutline[] = [];
  reachableFrom([region.entry], (entry) => {
    const node = { entry, subregion: subregions.get(entry) };
    nodes.push(node);
    return targetsOf(node).filter((target) => target !== region.exit);
  });
  return nodes;
}

export function withExitingBlocks(outline: readonly NodeOutline[], regions: RegionTree): RegionNode[] {
  return outline.map(({ entry, subregion }) => ({
    entry,
    subregion,
    exiting: subregion ? exitingBlocks(subregion, regions) : [entry],
  }));
}

/** The node that each block leaves. */
export function nodesByExitingBlock(nodes: readonly RegionNode[]): Map<Block, RegionNode> {
  const byBlock = new Map<Block, RegionNode>();
  for (const node of nodes) for (const block of node.exiting) byBlock.set(block, node);
  return byBlock;
}

export function exitingBlocks(region: Region, regions: RegionTree): Block[] {
  return [...new Set(region.exit?.predecessors())].filter((block) => regions.contains(region, block));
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
  const numbers = new Map<Block, number>();
  for (let number = targets === 'all' ? 0 : 1; number < group.length; number++)
    numbers.set(group[number].entry, number);
  const successors = group.map((node) =>
    targetsOf(node)
      .map((target) => numbers.get(target))
      .filter((number) => number !== undefined),
  );
  return stronglyConnectedComponents({ size: group.length, successors }).map((component) =>
    component.toReversed().map((number) => group[number]),
  );
}
