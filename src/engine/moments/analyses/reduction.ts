/**
 * Hecht and Ullman's test of reducibility. The compiler counts each cycle's entries instead, and a test compares the
 * two.
 */
import { ENTRY } from '../../../compiler/graph/cfg.ts';
import type { Listing } from '../../../compiler/text/listing.ts';
import type { Story } from '../story.ts';
import type { NamedGraph } from './named-graph.ts';

interface Region {
  readonly members: number[];
  readonly successors: Set<number>;
}

export function tellReduction(graph: NamedGraph, story: Story): void {
  const { cfg, order, name, plain, block } = graph;
  const regions = new Map<number, Region>(
    order.map((node) => [node, { members: [node], successors: new Set(cfg.successors[node]) }]),
  );
  const predecessorsOf = (node: number): [number, Region][] =>
    [...regions].filter(([, { successors }]) => successors.has(node));
  let listing = listingOf(graph, regions);
  story.list = () => listing;
  story.state = () => ({
    tags: [...regions].flatMap(([node, { members }]) =>
      members.length > 1 ? [[block(node), `${members.length} blocks`] as const] : [],
    ),
    tables: [
      {
        title: 'Nodes',
        columns: ['Node', 'Stands for', 'Predecessors'],
        rows: [...regions].map(([node, { members }]) => [
          plain(node),
          graph.set(order.filter((other) => members.includes(other))),
          graph.set(predecessorsOf(node).map(([source]) => source)),
        ]),
      },
    ],
  });

  function reduce(node: number, { members, successors }: Region): boolean {
    if (successors.delete(node)) {
      listing = listingOf(graph, regions);
      story.say(`T1: ${name(node)} has an edge to itself, which we remove.`, { current: [block(node)] });
      return true;
    }
    const sources = predecessorsOf(node);
    if (node === ENTRY || sources.length !== 1) return false;
    const [[source, region]] = sources;
    regions.delete(node);
    region.members.push(...members);
    region.successors.delete(node);
    for (const target of successors) region.successors.add(target);
    listing = listingOf(graph, regions);
    const edges = successors.size > 0 ? ' and takes over its edges' : '';
    story.say(`T2: the only predecessor of ${name(node)} is ${name(source)}, which absorbs it${edges}.`, {
      current: [block(source)],
    });
    return true;
  }

  story.say(
    'A graph is reducible if two rules shrink it to one node: T1 removes an edge from a node to itself, and T2 merges ' +
      'a node into its only predecessor.',
  );
  // Any order ends the same. From the bottom, inner constructs collapse before outer ones.
  while ([...regions].toReversed().some(([node, region]) => reduce(node, region)));
  const stuck = [...regions.keys()].slice(1);
  story.end(
    stuck.length === 0
      ? 'One node is left, so the graph is reducible.'
      : `Neither rule applies, since ${graph.all(stuck)} each have several predecessors, so the graph is irreducible.`,
    { current: stuck.map(block) },
  );
}

function listingOf(graph: NamedGraph, regions: ReadonlyMap<number, Region>): Listing {
  const nodes = [...regions.keys()];
  const blocks = [...regions].map(([node, { successors }]) => ({
    ...graph.block(node),
    successors: [...successors].map((target) => ({ target: nodes.indexOf(target), label: '' })),
  }));
  return { ...graph.listing, blocks };
}
