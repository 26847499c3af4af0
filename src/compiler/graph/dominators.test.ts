import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arbitraryCfg, ascending, nodesOf, reachableAvoiding } from '../../testing/ir/graphs.ts';
import { type Cfg, cfgFromSuccessors, type Edge, liveGraphOf, NO_NODE } from './cfg.ts';
import { type Dominance, DominatorTree } from './dominators.ts';
import { dominanceFrontiers, iteratedFrontier, reverseCfg } from './frontiers.ts';
import { reachableFrom } from './orders.ts';
import { PostDominatorTree, VIRTUAL_EXIT } from './post-dominators.ts';

const SEEDED = { seed: 1, numRuns: 400 };

function allPairs<T>(cfg: Cfg, query: (a: number, b: number) => T) {
  return nodesOf(cfg).map((a) => nodesOf(cfg).map((b) => query(a, b)));
}

function answers(cfg: Cfg, tree: Dominance) {
  return JSON.stringify({
    common: allPairs(cfg, (a, b) => tree.nearestCommonDominator(a, b)),
    dominates: allPairs(cfg, (a, b) => tree.dominates(a, b)),
    idom: nodesOf(cfg).map((node) => tree.idom(node)),
    children: nodesOf(cfg).map((node) => ascending(tree.children(node))),
  });
}

function diamondChain(count: number) {
  const successors: number[][] = [];
  for (let top = 0; top < count * 3; top += 3) successors.push([top + 1, top + 2], [top + 3], [top + 3]);
  return [...successors, []];
}

describe('fresh trees', () => {
  test('a node dominates those that cannot be reached without it', () => {
    const property = fc.property(arbitraryCfg, (cfg) => {
      const tree = new DominatorTree(cfg);
      const expected = allPairs(cfg, (a, b) => !reachableAvoiding(cfg, [0], a).has(b));
      expect(allPairs(cfg, (a, b) => tree.dominates(a, b))).toEqual(expected);
    });
    fc.assert(property, SEEDED);
  });

  test('a node post-dominates those that cannot reach a root without it', () => {
    const property = fc.property(arbitraryCfg, (cfg) => {
      const tree = new PostDominatorTree(cfg);
      const expected = allPairs(cfg, (a, b) => !reachableAvoiding(reverseCfg(cfg), tree.roots, a).has(b));
      expect(allPairs(cfg, (a, b) => tree.dominates(a, b))).toEqual(expected);
      expect(ascending(tree.preorder())).toEqual(nodesOf(cfg));
      for (const root of tree.roots) {
        const ahead = reachableAvoiding(cfg, [root], NO_NODE);
        expect(tree.roots.filter((other) => ahead.has(other))).toEqual([root]);
      }
    });
    fc.assert(property, SEEDED);
  });

  test('an endless loop hangs from the virtual exit by its last node', () => {
    const tree = new PostDominatorTree(cfgFromSuccessors([[1, 3], [2], [1], []]));
    expect(tree.roots).toEqual([3, 2]);
    expect([0, 1, 2, 3].map((node) => tree.idom(node))).toEqual([VIRTUAL_EXIT, 2, VIRTUAL_EXIT, VIRTUAL_EXIT]);
  });

  test('a deep graph does not overflow the stack', () => {
    const cfg = cfgFromSuccessors(diamondChain(20_000));
    expect(new DominatorTree(cfg).depth(60_000)).toBe(20_000);
    expect(new PostDominatorTree(cfg).idom(0)).toBe(3);
  });

  test('frontiers match their definition', () => {
    const property = fc.property(arbitraryCfg, fc.array(fc.nat(13), { maxLength: 3 }), (cfg, picks) => {
      const sides: [Cfg, Dominance][] = [
        [cfg, new DominatorTree(cfg)],
        [reverseCfg(cfg), new PostDominatorTree(cfg)],
      ];
      for (const [graph, tree] of sides) {
        const expected = nodesOf(graph).map((node) =>
          nodesOf(graph).filter(
            (join) =>
              graph.predecessors[join].some((from) => tree.contains(from) && tree.dominates(node, from)) &&
              (node === join || !tree.dominates(node, join)),
          ),
        );
        expect(dominanceFrontiers(graph, tree).map(ascending)).toEqual(expected);
        const definitions = picks.map((pick) => pick % graph.size);
        const closure = reachableFrom(
          definitions.flatMap((node) => expected[node]),
          (node) => expected[node],
        );
        expect(iteratedFrontier(graph, tree, definitions)).toEqual(ascending(closure));
      }
    });
    fc.assert(property, SEEDED);
  });
});

describe('updated trees', () => {
  const edit = fc.record({ kind: fc.constantFrom('insert', 'delete', 'split', 'add'), a: fc.nat(99), b: fc.nat(99) });
  const batches = fc.array(fc.array(edit, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 6 });

  function apply(successors: number[][], kind: string, a: number, b: number): Edge[] {
    const from = a % successors.length;
    if (kind === 'add') successors.push([]);
    if (kind === 'insert') {
      const to = 1 + (b % (successors.length - 1));
      successors[from].push(to);
      return [[from, to]];
    }
    if (kind === 'add' || successors[from].length === 0) return [];
    const [to] = successors[from].splice(b % successors[from].length, 1);
    if (kind === 'delete') return [[from, to]];
    const middle = successors.push([to]) - 1;
    successors[from].push(middle);
    return [
      [from, to],
      [from, middle],
      [middle, to],
    ];
  }

  test('equal fresh ones after any batches of edits', () => {
    const property = fc.property(arbitraryCfg, batches, (initial, script) => {
      const successors = initial.successors.map((list) => [...list]);
      const dominators = new DominatorTree(initial);
      const postDominators = new PostDominatorTree(initial);
      for (const batch of script) {
        const oldSize = successors.length;
        const changed = batch.flatMap(({ kind, a, b }) => apply(successors, kind, a, b));
        const cfg = cfgFromSuccessors(successors);
        dominators.update(liveGraphOf(cfg), changed);
        postDominators.update(liveGraphOf(cfg), changed, nodesOf(cfg).slice(oldSize));
        expect(answers(cfg, dominators)).toBe(answers(cfg, new DominatorTree(cfg)));
        expect(answers(cfg, postDominators)).toBe(answers(cfg, new PostDominatorTree(cfg)));
      }
    });
    fc.assert(property, { seed: 2, numRuns: 1500 });
  });

  test('a local edit reads only the nodes around it', () => {
    const successors = diamondChain(1000);
    const trees = [
      new DominatorTree(cfgFromSuccessors(successors)),
      new PostDominatorTree(cfgFromSuccessors(successors)),
    ];
    successors[1500] = [1501];
    const graph = liveGraphOf(cfgFromSuccessors(successors));
    const read = new Set<number>();
    const watched = {
      ...graph,
      successorsOf: (node: number) => (read.add(node), graph.successorsOf(node)),
      predecessorsOf: (node: number) => (read.add(node), graph.predecessorsOf(node)),
    };
    for (const tree of trees) tree.update(watched, [[1500, 1502]]);
    expect(trees.map((tree) => tree.idom(1503))).toEqual([1501, 1506]);
    expect(trees[1].idom(1500)).toBe(1501);
    expect(read.size).toBeLessThan(12);
  });
});
