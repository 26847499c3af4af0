import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryCfg, nodesOf } from '../../testing/ir/graphs.ts';
import type { Cfg } from './cfg.ts';
import { DominatorTree } from './dominators.ts';
import { PostDominatorTree } from './post-dominators.ts';
import { RegionEdges } from './region-edges.ts';

function isRegionByItsEdges(cfg: Cfg, tree: DominatorTree, entry: number, exit: number) {
  const isBeyond = (node: number) => tree.dominates(entry, exit) && tree.dominates(exit, node);
  const isInside = (node: number) => tree.dominates(entry, node) && !isBeyond(node);
  return tree
    .preorder()
    .every((from) =>
      cfg.successors[from].every((to) =>
        isInside(from) ? isInside(to) || to === exit : !isInside(to) || to === entry,
      ),
    );
}

test('the sums tell regions as a look at every edge does, and give up only where no later exit makes one', () => {
  const seen = { regions: 0, hopeless: 0 };
  fc.assert(
    fc.property(arbitraryCfg, (cfg) => {
      const [tree, postTree] = [new DominatorTree(cfg), new PostDominatorTree(cfg)];
      const regions = new RegionEdges(cfg, tree);
      for (const entry of nodesOf(cfg).filter((node) => tree.contains(node))) {
        let hasGivenUp = false;
        for (let exit = postTree.idom(entry); exit >= 0; exit = postTree.idom(exit)) {
          const isRegion = isRegionByItsEdges(cfg, tree, entry, exit);
          expect(regions.isRegion(entry, exit)).toBe(isRegion);
          expect(hasGivenUp && isRegion).toBe(false);
          seen.regions += Number(isRegion);
          seen.hopeless += Number(hasGivenUp);
          if (!tree.dominates(entry, exit)) break;
          hasGivenUp ||= regions.rulesOutLaterExits(entry, exit);
        }
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(Math.min(seen.regions, seen.hopeless)).toBeGreaterThan(10);
});
