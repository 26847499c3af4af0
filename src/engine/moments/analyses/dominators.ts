/**
 * Dominators as textbooks find them, by iterating over sets. The compiler uses Semi-NCA, and a test compares the two.
 */
import { ENTRY } from '../../../compiler/graph/cfg.ts';
import type { Story } from '../story.ts';
import { code } from '../words.ts';
import type { NamedGraph } from './named-graph.ts';

export function tellDominators(graph: NamedGraph, story: Story): void {
  const { order, name, plain, block } = graph;
  /** A node without an entry still has every node. */
  const sets = new Map<number, readonly number[]>([[ENTRY, [ENTRY]]]);
  const parents = new Map<number, number>();
  const textOf = (node: number): string => {
    const set = sets.get(node);
    return set ? graph.set(set) : 'all blocks';
  };
  const parentOf = (node: number): string => {
    const parent = parents.get(node);
    return parent === undefined ? '' : plain(parent);
  };
  story.state = () => ({
    faded: graph.unreachable,
    tags: [...parents.keys()].map((node) => [block(node), `idom ${parentOf(node)}`]),
    tables: [
      {
        title: 'Dominators',
        columns: ['Block', 'Dominated by', 'idom'],
        rows: order.map((node) => [plain(node), textOf(node), parentOf(node)]),
      },
    ],
  });

  function visit(node: number, round: number): boolean {
    const sources = graph.predecessors(node);
    const isShared = (other: number): boolean => sources.every((source) => sets.get(source)?.includes(other) ?? true);
    const set = order.filter((other) => other === node || isShared(other));
    const shrinks = set.length !== sets.get(node)?.length;
    const unvisited = sources.filter((source) => !sets.has(source));
    sets.set(node, set);
    const how =
      sources.length === 1
        ? `the set of its only predecessor, ${name(sources[0])}`
        : `what the sets of its predecessors ${graph.all(sources)} have in common`;
    const aside = unvisited.length > 0 ? ` (${name(unvisited[0])} still has all blocks, so it rules out none)` : '';
    const outcome = `${shrinks ? 'which gives' : 'which is still'} ${code(textOf(node))}`;
    story.say(`Round ${round}: ${name(node)} takes ${how}${aside}, and adds itself, ${outcome}.`, {
      current: [block(node)],
      consulted: sources.map(block),
      edges: graph.edgesInto(node, sources),
    });
    return shrinks;
  }

  story.say(
    `A block dominates another if it lies on every path there from the entry, so ${name(ENTRY)} is dominated only by ` +
      'itself, and for every other block we start by guessing all blocks.',
    { current: [block(ENTRY)] },
  );
  for (let round = 1, changed = order.length > 1; changed; round++) {
    changed = order.slice(1).filter((node) => visit(node, round)).length > 0;
    story.say(
      changed
        ? `Round ${round} changed some sets, and others may depend on them, so we go round again.`
        : `Round ${round} changed nothing, so the sets are final.`,
    );
  }
  // Dominators come before what they dominate in the order, so the nearest is the last but one.
  for (const [node, set] of sets) if (node !== ENTRY) parents.set(node, set[set.length - 2]);
  story.end(
    'The nearest of the other blocks in each set is the immediate dominator (idom), which is the parent in the dominator tree.',
  );
}
