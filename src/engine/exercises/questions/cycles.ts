/** Questions on natural loops and reducibility. */
import { cfgFromSuccessors, ENTRY } from '../../../compiler/graph/cfg.ts';
import { findCycles } from '../../../compiler/graph/cycles.ts';
import { reachableFrom, reversePostorder } from '../../../compiler/graph/orders.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { listed, Uncheckable } from '../assessment.ts';
import { doesNotDominate } from './dominance.ts';
import { spelled, type Examiner, type Graph, type Refutation } from './examiner.ts';
import { avoiding, findPath, pathBetween, reachedWithout } from './paths.ts';

export function loop(graph: Graph, header: number): Examiner {
  const { cfg, tree, name } = graph;
  const latches = cfg.predecessors[header].filter((node) => tree.dominates(header, node));
  if (latches.length === 0) throw new Uncheckable(`No back edge leads to ${name(header)}, so it heads no loop.`);
  const body = reachableFrom([header, ...latches], (node) => (node === header ? [] : cfg.predecessors[node]));
  return {
    answer: [...body],
    truth: `The loop of ${name(header)} is ${listed([...body].sort((a, b) => a - b).map(name))}.`,
    whyNot(node) {
      if (!tree.dominates(header, node)) {
        const { text, paths } = doesNotDominate(graph, header, node);
        return { text: `${text} A header dominates all of its loop.`, culprit: node, paths };
      }
      const region = { label: 'reached', blocks: reachedWithout(cfg, header, node) };
      const text = `From ${name(node)}, paths reach only the marked blocks before ${name(header)}, and none of those has a back edge to it.`;
      return { text, culprit: node, paths: [], region };
    },
    whyAlso(node) {
      const back = findPath(node, avoiding(cfg, [header]), (other) => latches.includes(other));
      const path = [...pathBetween(cfg, header, node), ...defined(back, 'a way to a latch').slice(1), header];
      const text = `${name(node)} is missing: it is on ${spelled(graph, path)}, which ends in a back edge.`;
      return { text, culprit: node, paths: [path] };
    },
  };
}

/** Shows which it is. A graph is reducible if no cycle is left once its back edges are gone. */
export function reducibility(graph: Graph): Refutation & { readonly isReducible: boolean } {
  const { cfg, tree, name } = graph;
  const isBack = (from: number, to: number): boolean => tree.dominates(to, from);
  const forward = cfgFromSuccessors(cfg.successors.map((targets, from) => targets.filter((to) => !isBack(from, to))));
  const cycle = findCycles(forward).all.at(0);
  if (!cycle) {
    const paths = cfg.successors.flatMap((targets, from) =>
      [...new Set(targets)].filter((to) => isBack(from, to)).map((to) => [from, to]),
    );
    const edges = listed(paths.map((path) => spelled(graph, path)));
    const order = reversePostorder(forward).map(name).join(', ');
    const apart = edges && `Each cycle has an edge to a block that dominates all of it: ${edges}. `;
    return { isReducible: true, text: `${apart}Every ${edges && 'other '}edge leads forwards in ${order}.`, paths };
  }
  const { header } = cycle;
  const closing = findPath(header, avoiding(forward, []), (node) => forward.successors[node].includes(header));
  const ring = defined(closing, 'a way round a cycle');
  const inRing = (node: number): boolean => ring.includes(node);
  const first = defined(findPath(ENTRY, avoiding(cfg, []), inRing), 'a way into a cycle');
  const second = defined(findPath(ENTRY, avoiding(cfg, first.slice(-1)), inRing), 'another way in');
  const paths = [[...ring, header], first, second];
  const [round, ...ways] = paths.map((path) => spelled(graph, path));
  return {
    isReducible: false,
    text: `The cycle ${round} has two ways in, ${listed(ways)}, so none of its blocks dominates the rest.`,
    paths,
  };
}
