import { cycleProbe, findCycles, findLoops } from '../../../compiler/graph/cycles.ts';
import { DominatorTree } from '../../../compiler/graph/dominators.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import type { Story } from '../story.ts';
import { agreeing } from '../words.ts';
import type { NamedGraph } from './named-graph.ts';

export function tellLoops(graph: NamedGraph, story: Story): void {
  const { cfg, order, name, plain, block } = graph;
  const loops = new Map<number, { readonly latches: readonly number[]; readonly body: Set<number> }>();
  let header = 0;
  let pending: readonly number[] = [];
  const bodyOf = (node: number): Set<number> => loops.get(node)?.body ?? new Set([node]);
  const inOrder = (nodes: ReadonlySet<number>): number[] => order.filter((node) => nodes.has(node));
  const waiting = (): number[] => [...new Set(pending.toReversed())].filter((node) => !bodyOf(header).has(node));
  story.state = () => ({
    faded: graph.unreachable,
    // Inner loops are found first, and the last entry for a block wins.
    tags: [...loops]
      .toReversed()
      .flatMap(([first, { body }]) =>
        [...body].map((node) => [block(node), node === first ? 'header' : `in ${plain(first)}`] as const),
      ),
    tables: [
      {
        title: 'Loops',
        columns: ['Header', 'Back edges from', 'Blocks'],
        rows: [...loops].map(([first, { latches, body }]) => [
          plain(first),
          graph.set(latches),
          graph.set(inOrder(body)),
        ]),
      },
      { title: 'Worklist', columns: ['Block'], rows: waiting().map((node) => [plain(node)]) },
    ],
  });

  story.say(
    'A back edge goes to a block that dominates its source, and its natural loop is that block, the header, with all ' +
      'that can reach the edge without passing the header.',
  );
  cycleProbe.watch(
    (event) => {
      if (event.kind === 'header') {
        ({ header, pending } = event);
        const latches = [...new Set(pending)];
        loops.set(header, { latches, body: new Set([header]) });
        const edges = agreeing(
          latches.length,
          'the edge from there is a back edge',
          'the edges from there are back edges',
        );
        story.say(
          latches.length === 1 && latches[0] === header
            ? `${name(header)} has an edge to itself, which is a back edge, so it is the header of a loop.`
            : `${name(header)} dominates ${graph.all(latches)}, so ${edges} and ${name(header)} is the header of a loop.`,
          { current: [block(header)], consulted: latches.map(block), edges: graph.edgesInto(header, latches) },
        );
      } else if (event.kind === 'member') {
        const { node, isCycle } = event;
        const body = bodyOf(header);
        const before = [...body];
        const joining = [...bodyOf(node)];
        for (const member of joining) body.add(member);
        const sources = graph.predecessors(node).filter((source) => !body.has(source));
        const who = isCycle
          ? `The inner loop of ${name(node)} leads to a back edge, so all of it joins`
          : `${name(node)} leads to a back edge, so it joins`;
        const next =
          sources.length === 0
            ? 'and brings no new predecessor'
            : `and its ${agreeing(sources.length, 'predecessor', 'predecessors')} ${graph.all(sources)} must be in it too`;
        story.say(`${who} the loop of ${name(header)}, ${next}.`, {
          current: joining.map(block),
          consulted: before.map(block),
          edges: graph.edgesInto(node, sources),
        });
      } else {
        story.say(
          `The worklist is empty, so the loop of ${name(header)} is complete, with ${counted(bodyOf(header).size, 'block')}.`,
          {
            consulted: [...bodyOf(header)].map(block),
          },
        );
      }
    },
    () => findLoops(cfg, new DominatorTree(cfg)),
  );

  for (const { isReducible, entries, nodes } of findCycles(cfg).all) {
    if (isReducible) continue;
    story.say(
      `The cycle that is entered at ${graph.all(entries)} is no natural loop, since none of its blocks dominates the others.`,
      {
        current: entries.map(block),
        consulted: nodes.map(block),
      },
    );
  }
  story.end(
    loops.size === 0
      ? 'No edge goes to a block that dominates its source, so there are no natural loops.'
      : `There are no more back edges, so the function has ${counted(loops.size, 'natural loop')}.`,
  );
}
