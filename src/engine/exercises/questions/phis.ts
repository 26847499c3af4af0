/** Where a variable needs phis: the blocks at which paths from two of its assignments first meet. */
import { ENTRY } from '../../../compiler/graph/cfg.ts';
import { iteratedFrontier } from '../../../compiler/graph/frontiers.ts';
import { listed } from '../assessment.ts';
import { spelled, type Examiner, type Graph } from './examiner.ts';
import { convergingPaths, pathBetween } from './paths.ts';

export function phis(graph: Graph, assigning: readonly number[]): Examiner {
  const { cfg, tree, name } = graph;
  const sources = [...new Set([ENTRY, ...assigning])];
  const answer = iteratedFrontier(cfg, tree, sources);
  const defining = [...sources, ...answer];
  return {
    answer,
    truth: `Different values of the variable first meet at ${listed(answer.map(name)) || 'no block'}.`,
    whyNot(node) {
      if (node === ENTRY) return { text: 'No edge leads to the entry.', culprit: node, paths: [] };
      let last = tree.idom(node);
      while (!defining.includes(last)) last = tree.idom(last);
      const ways = [...new Set(cfg.predecessors[node])];
      const paths = ways.map((from) => [...pathBetween(cfg, last, from, defining), node]);
      const how = ways.length > 1 ? 'Every edge' : 'The one edge';
      const text = `${how} into ${name(node)} brings the same value: the one that leaves ${name(last)}.`;
      return { text, culprit: node, paths };
    },
    whyAlso(node) {
      const paths = convergingPaths(cfg, sources, node);
      const ways = listed(paths.map((path) => spelled(graph, path)));
      return { text: `${name(node)} is missing: ${ways} bring it two different values.`, culprit: node, paths };
    },
  };
}
