/** Dominance and cycles of a drawn graph, for its overlays. What the step removed takes no part. */
import { cfgFromSuccessors, NO_NODE, type Cfg } from '../../compiler/graph/cfg.ts';
import { findCycles } from '../../compiler/graph/cycles.ts';
import { DominatorTree } from '../../compiler/graph/dominators.ts';
import { dominanceFrontiers } from '../../compiler/graph/frontiers.ts';
import { PostDominatorTree } from '../../compiler/graph/post-dominators.ts';
import type { BlockStructure, CfgBlock } from '../../protocol/index.ts';

export function survivingGraph(blocks: readonly CfgBlock[]): Cfg {
  return cfgFromSuccessors(
    blocks.map((block) => block.edges.filter((edge) => edge.change !== 'removed').map((edge) => edge.to)),
  );
}

/**
 * By block id. In `blocks` a folded loop is one block, which dominance may name; only `unfolded` still has its cycle.
 */
export function structureOf(blocks: readonly CfgBlock[], unfolded: readonly CfgBlock[]): Map<number, BlockStructure> {
  const graph = survivingGraph(blocks);
  const dominators = new DominatorTree(graph);
  const postDominators = new PostDominatorTree(graph);
  const frontiers = dominanceFrontiers(graph, dominators);
  const cycles = findCycles(survivingGraph(unfolded));
  const cycleAround = new Map(unfolded.map(({ id }, node) => [id, cycles.innermost(node)]));
  const idOf = (node: number): number | null => (node === NO_NODE ? null : blocks[node].id);

  const structure = new Map<number, BlockStructure>();
  blocks.forEach((block, node) => {
    if (block.change === 'removed') return;
    const cycle = cycleAround.get(block.id);
    structure.set(block.id, {
      dominator: idOf(dominators.idom(node)),
      postDominator: idOf(postDominators.idom(node)),
      frontier: frontiers[node].map((other) => blocks[other].id),
      cycle: cycle ? { header: unfolded[cycle.header].id, depth: cycle.depth, reducible: cycle.isReducible } : null,
    });
  });
  return structure;
}
