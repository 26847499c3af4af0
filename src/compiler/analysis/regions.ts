/**
 * The tree of single-entry, single-exit regions. A region is the blocks that its entry dominates, up to but not
 * including its exit, provided that every edge out of them goes to the exit and every edge into them to the entry.
 * Only the smallest are kept: two regions in sequence do not make a third. Upstream counterpart: `RegionInfo`.
 */
import { NO_NODE } from '../graph/cfg.ts';
import { reachableFrom } from '../graph/orders.ts';
import { RegionEdges } from '../graph/region-edges.ts';
import type { Block } from '../ir/block.ts';
import type { Func } from '../ir/function.ts';
import { LocalTable } from '../ir/local-tables.ts';
import { freshDominatorTree, freshPostDominatorTree } from './dominators.ts';

export class Region {
  readonly entry: Block;
  /** The first block after the region. Undefined for the whole function. */
  exit: Block | undefined;
  /** No path gets to the exit but through the region. */
  readonly dominatesExit: boolean;
  parent: Region | undefined = undefined;
  readonly children: Region[] = [];
  /** Its position in the tree's `all`, where its descendants follow it up to `lastDescendant`. */
  index = 0;
  lastDescendant = 0;

  constructor(entry: Block, exit: Block | undefined) {
    this.entry = entry;
    this.exit = exit;
    this.dominatesExit = exit !== undefined && freshDominatorTree(entry.function).dominates(entry, exit);
  }

  adopt(child: Region): void {
    child.parent = this;
    this.children.push(child);
  }
}

export class RegionTree {
  readonly top: Region;
  /** Each region before those nested in it. */
  readonly all: readonly Region[];
  private readonly innermost: LocalTable<Region>;

  constructor(fn: Func) {
    this.innermost = new LocalTable(fn);
    this.top = new Region(fn.entry, undefined);
    this.nest(fn, findRegionsByEntry(fn));
    this.all = [...reachableFrom([this.top], (region) => region.children)];
    this.all.forEach((region, index) => (region.index = index));
    for (const region of this.all.toReversed()) {
      region.lastDescendant = region.children.at(-1)?.lastDescendant ?? region.index;
    }
  }

  /** An unreachable block is in no region. */
  contains(region: Region, block: Block): boolean {
    const index = this.innermost.get(block)?.index ?? NO_NODE;
    return region.index <= index && index <= region.lastDescendant;
  }

  /** The smallest region that holds the block. */
  regionOf(block: Block): Region | undefined {
    return this.innermost.get(block);
  }

  /** Records a block that a pass has added directly to `region`. */
  addBlock(region: Region, block: Block): void {
    this.innermost.set(block, region);
  }

  /** Walking down the dominator tree, a region opens at its entry and closes at its exit. */
  private nest(fn: Func, regionsByEntry: ReadonlyMap<Block, readonly Region[]>): void {
    const dominators = freshDominatorTree(fn);
    for (const block of dominators.preorder()) {
      const dominator = dominators.idom(block);
      let region = (dominator && this.innermost.get(dominator)) ?? this.top;
      while (region.exit === block && region.parent) region = region.parent;
      for (const opened of regionsByEntry.get(block)?.toReversed() ?? []) {
        region.adopt(opened);
        region = opened;
      }
      this.innermost.set(block, region);
    }
  }
}

/** For each block, the regions that start there, smallest first. An exit must post-dominate its entry. */
function findRegionsByEntry(fn: Func): Map<Block, Region[]> {
  const dominators = freshDominatorTree(fn);
  const postDominators = freshPostDominatorTree(fn);
  const { nodeOf, cfg } = dominators.graph;
  const test = new RegionEdges(cfg, dominators.nodes);
  const regionsByEntry = new Map<Block, Region[]>();
  // Where the run of regions that starts at a block ends. Stepping over it rules out sequences and keeps this linear.
  const endOfRun = new LocalTable<Block>(fn);
  const nextCandidate = (block: Block): Block | undefined => postDominators.idom(endOfRun.get(block) ?? block);

  for (const entry of dominators.preorder().toReversed()) {
    const exits: Block[] = [];
    for (let exit = nextCandidate(entry); exit; exit = nextCandidate(exit)) {
      if (test.isRegion(nodeOf(entry), nodeOf(exit))) exits.push(exit);
      else if (dominators.dominates(entry, exit) && test.rulesOutLaterExits(nodeOf(entry), nodeOf(exit))) break;
      if (!dominators.dominates(entry, exit)) break;
    }
    const lastExit = exits.at(-1);
    if (!lastExit) continue;
    endOfRun.set(entry, endOfRun.get(lastExit) ?? lastExit);
    const regions = exits.filter((exit) => entry.singleSuccessor() !== exit).map((exit) => new Region(entry, exit));
    regionsByEntry.set(entry, regions);
  }
  return regionsByEntry;
}
