/** Questions on dominators, frontiers and reconvergence. */
import { ENTRY, NO_NODE } from '../../../compiler/graph/cfg.ts';
import { dominanceFrontiers } from '../../../compiler/graph/frontiers.ts';
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import { PostDominatorTree } from '../../../compiler/graph/post-dominators.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { listed, Uncheckable } from '../assessment.ts';
import { spelled, type Examiner, type Graph, type Refutation } from './examiner.ts';
import { avoiding, findPath, pathBetween, reachedWithout } from './paths.ts';

export function doesNotDominate(graph: Graph, node: number, block: number): Refutation {
  const path = pathBetween(graph.cfg, ENTRY, block, [node]);
  const text = `The path ${spelled(graph, path)} avoids ${graph.name(node)}.`;
  return { text, culprit: node, paths: [path] };
}

function doesDominate({ cfg, name }: Graph, node: number, block: number): Refutation {
  const region = { label: 'still reached', blocks: reachedWithout(cfg, node) };
  const why = node === ENTRY ? 'every path starts there' : `without it the entry reaches only the marked blocks`;
  return { text: `${name(node)} dominates ${name(block)}: ${why}.`, culprit: node, paths: [], region };
}

function itself({ name }: Graph, block: number): Refutation {
  return { text: `The question is about blocks other than ${name(block)} itself.`, culprit: block, paths: [] };
}

export function dominators(graph: Graph, block: number): Examiner {
  const { tree, name } = graph;
  const answer = tree.preorder().filter((node) => node !== block && tree.dominates(node, block));
  return {
    answer,
    truth: `Every path to ${name(block)} passes through ${listed(answer.map(name)) || 'it'}, and any other block can be avoided.`,
    whyNot: (node) => (node === block ? itself(graph, block) : doesNotDominate(graph, node, block)),
    whyAlso: (node) => doesDominate(graph, node, block),
  };
}

export function immediateDominator(graph: Graph, block: number): Examiner {
  const { cfg, tree, name } = graph;
  const idom = tree.idom(block);
  if (idom === NO_NODE) throw new Uncheckable('The entry has no immediate dominator.');
  return {
    answer: [idom],
    truth: `${name(idom)} is the last block that all paths to ${name(block)} share.`,
    whyNot(node) {
      if (node === block) return itself(graph, block);
      if (!tree.dominates(node, block)) return doesNotDominate(graph, node, block);
      const path = pathBetween(cfg, node, block);
      const text = `${name(node)} dominates ${name(block)}, but so does a later block on ${spelled(graph, path)}.`;
      return { text, culprit: node, paths: [path] };
    },
    whyAlso() {
      throw new Uncheckable('Pick a block first.');
    },
  };
}

export function frontier(graph: Graph, block: number): Examiner {
  const { cfg, tree, name } = graph;
  const answer = dominanceFrontiers(cfg, tree)[block];
  return {
    answer,
    truth: `The dominance of ${name(block)} ends at ${listed(answer.map(name)) || 'no block'}.`,
    whyNot(node) {
      if (node !== block && tree.dominates(block, node)) {
        const { text, region } = doesDominate(graph, block, node);
        return { text: `${text} So its dominance does not end there.`, culprit: node, paths: [], region };
      }
      const paths = [...new Set(cfg.predecessors[node])].map((from) => [
        ...pathBetween(cfg, ENTRY, from, [block]),
        node,
      ]);
      const ways = listed(paths.map((path) => spelled(graph, path)));
      const text = `${name(block)} dominates no predecessor of ${name(node)}${ways && `, as ${ways} ${paths.length > 1 ? 'show' : 'shows'}`}.`;
      return { text, culprit: node, paths };
    },
    whyAlso(node) {
      const from = defined(
        cfg.predecessors[node].find((other) => tree.dominates(block, other)),
        'a dominated predecessor',
      );
      const through = [...pathBetween(cfg, block, from), node];
      const first = `${name(node)} is missing. ${name(block)} dominates ${name(from)}, a predecessor of ${name(node)}`;
      if (node === block)
        return { text: `${first}, and no block strictly dominates itself.`, culprit: node, paths: [through] };
      const around = pathBetween(cfg, ENTRY, node, [block]);
      const text = `${first}, but ${spelled(graph, around)} gets there around ${name(block)}.`;
      return { text, culprit: node, paths: [through, around] };
    },
  };
}

export function reconvergence(graph: Graph, block: number): Examiner {
  const { cfg, name } = graph;
  const isExit = (node: number): boolean => cfg.successors[node].length === 0;
  const canLeave = reachableFrom([...cfg.successors.keys()].filter(isExit), (node) => cfg.predecessors[node]);
  if ([...reachableFrom([block], avoiding(cfg, []))].some((node) => !canLeave.has(node))) {
    throw new Uncheckable(`Some paths from ${name(block)} can never end, so there is no one place where they meet.`);
  }
  const tree = new PostDominatorTree(cfg);
  const join = tree.idom(block);
  return {
    answer: join === NO_NODE ? [] : [join],
    truth: `${join === NO_NODE ? 'There is no' : `${name(join)} is the first`} block that all paths from ${name(block)} reach.`,
    whyNot(node) {
      if (node === block) return itself(graph, block);
      const escape = findPath(block, avoiding(cfg, [node]), isExit);
      const path = escape ?? pathBetween(cfg, block, node);
      const text = escape
        ? `A lane that takes ${spelled(graph, path)} never comes to ${name(node)}.`
        : `All lanes do come to ${name(node)}, but they have all met before, at a block on ${spelled(graph, path)}.`;
      return { text, culprit: node, paths: [path] };
    },
    whyAlso() {
      throw new Uncheckable('Pick a block first.');
    },
  };
}
