import { ENTRY } from '../../../compiler/graph/cfg.ts';
import { DominatorTree } from '../../../compiler/graph/dominators.ts';
import { dominanceFrontiers, frontierProbe } from '../../../compiler/graph/frontiers.ts';
import type { Story } from '../story.ts';
import type { NamedGraph } from './named-graph.ts';

export function tellFrontiers(graph: NamedGraph, story: Story): void {
  const { cfg, order, name, plain, block } = graph;
  const tree = new DominatorTree(cfg);
  let frontiers: readonly (readonly number[])[] = cfg.successors.map(() => []);
  story.state = () => ({
    faded: graph.unreachable,
    tags: order
      .filter((node) => frontiers[node].length > 0)
      .map((node) => [block(node), `DF ${graph.set(frontiers[node])}`]),
    tables: [
      {
        title: 'Frontiers',
        columns: ['Block', 'idom', 'Frontier (DF)'],
        rows: order.map((node) => [
          plain(node),
          node === ENTRY ? '' : plain(tree.idom(node)),
          graph.set(frontiers[node]),
        ]),
      },
    ],
  });

  const joins = order.filter((node) => graph.predecessors(node).length > 1);
  story.say(
    "A block's dominance frontier is where paths through it first meet paths that avoid it, so only blocks with several " +
      `predecessors can be in one: ${joins.length > 0 ? `here ${graph.all(joins)}` : 'here there are none'}.`,
    { consulted: joins.map(block) },
  );
  frontierProbe.watch(
    (event) => {
      const { kind, predecessor, join, node } = event;
      frontiers = event.frontiers;
      if (!joins.includes(join)) return;
      const stop = tree.idom(join);
      const say = (sentence: string): void =>
        story.say(sentence, {
          current: [block(node)],
          consulted: [block(join)],
          edges: graph.edgesInto(join, [predecessor]),
        });
      if (kind === 'edge' && predecessor === stop) {
        say(
          `The edge from ${name(predecessor)} adds nothing, since ${name(stop)} is the immediate dominator of ${name(join)}.`,
        );
      } else if (kind === 'known') {
        say(
          `Going up the dominator tree from ${name(predecessor)}, ${name(node)} already has ${name(join)} in its frontier, so this edge adds no more.`,
        );
      } else if (kind === 'added') {
        const reaches =
          node === predecessor
            ? `${name(node)} has an edge to ${name(join)}`
            : `Next up the dominator tree, ${name(node)} dominates the predecessor ${name(predecessor)}`;
        const gains =
          node === join
            ? `but no block strictly dominates itself, so ${name(join)} is in its own frontier`
            : `but does not dominate ${name(join)}, so its frontier gains ${name(join)}`;
        const ends = tree.idom(node) === stop ? `; its idom ${name(stop)} does dominate ${name(join)}, so we stop` : '';
        say(`${reaches} ${gains}${ends}.`);
      }
    },
    () => dominanceFrontiers(cfg, tree),
  );
  story.end(
    "The frontiers are complete: a variable that is assigned in a block may need a phi in each block of that block's frontier.",
  );
}
