import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryCfg, ascending, nodesOf, reachableAvoiding } from '../../testing/ir/graphs.ts';
import { type Cfg, cfgFromSuccessors, NO_NODE } from './cfg.ts';
import { stronglyConnectedComponents } from './components.ts';
import type { Cycle } from './cycle-forest.ts';
import { findCycles, findLoops } from './cycles.ts';
import { DominatorTree } from './dominators.ts';
import { reverseCfg } from './frontiers.ts';
import { preorder } from './orders.ts';

const SEEDED = { seed: 3, numRuns: 400 };

const asText = (groups: readonly (readonly number[])[]) => groups.map((group) => ascending(group).join()).sort();

/** The maximal strongly connected sets with an edge among `nodes`. */
function cyclesAmong(cfg: Cfg, nodes: readonly number[]) {
  const inside = cfgFromSuccessors(cfg.successors.map((list) => list.filter((node) => nodes.includes(node))));
  const leadsTo = (a: number, b: number) => reachableAvoiding(inside, inside.successors[a], NO_NODE).has(b);
  const groups = nodes.map((a) => nodes.filter((b) => leadsTo(a, b) && leadsTo(b, a)));
  return [...new Set(asText(groups.filter((group) => group.length > 0)))];
}

test('components are the mutually reachable sets, successors first', () => {
  const property = fc.property(arbitraryCfg, (cfg) => {
    const components = stronglyConnectedComponents(cfg, nodesOf(cfg));
    const place = (node: number) => components.findIndex((component) => component.includes(node));
    const cyclic = components.filter(
      ([first, second]) => second !== undefined || cfg.successors[first].includes(first),
    );
    expect(asText(cyclic)).toEqual(cyclesAmong(cfg, nodesOf(cfg)));
    expect(ascending(components.flat())).toEqual(nodesOf(cfg));
    expect(nodesOf(cfg).every((from) => cfg.successors[from].every((to) => place(to) <= place(from)))).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test('the children of a cycle are the cycles left without its header', () => {
  const property = fc.property(arbitraryCfg, (cfg) => {
    const forest = findCycles(cfg);
    const reachable = preorder(cfg);
    const listed = (cycles: readonly Cycle[]) => asText(cycles.map((cycle) => cycle.nodes));
    expect(listed(forest.topLevel)).toEqual(cyclesAmong(cfg, reachable));
    for (const cycle of forest.all) {
      expect(listed(cycle.children)).toEqual(cyclesAmong(cfg, cycle.nodes.slice(1)));
      expect(nodesOf(cfg).filter((node) => cycle.contains(node))).toEqual(ascending(cycle.nodes));
      const isOutside = (node: number) => reachable.includes(node) && !cycle.contains(node);
      const entries = cycle.nodes.filter((node) => cfg.predecessors[node].some(isOutside));
      expect(ascending(cycle.entries)).toEqual(ascending(entries));
    }
  });
  fc.assert(property, SEEDED);
});

test('a natural loop holds what reaches its latches without its header', () => {
  const property = fc.property(arbitraryCfg, (cfg) => {
    const tree = new DominatorTree(cfg);
    const expected = preorder(cfg).flatMap((header) => {
      const latches = cfg.predecessors[header].filter((node) => tree.contains(node) && tree.dominates(header, node));
      const body = [...reachableAvoiding(reverseCfg(cfg), latches, header)].filter((node) => tree.contains(node));
      return latches.length > 0 ? [[header, ...body]] : [];
    });
    expect(asText(findLoops(cfg, tree).all.map((loop) => loop.nodes))).toEqual(asText(expected));
  });
  fc.assert(property, SEEDED);
});

test('the header of an irreducible cycle is the entry behind the last successor', () => {
  const cfg = cfgFromSuccessors([[1, 2], [2], [1, 3], []]);
  const [cycle] = findCycles(cfg).all;
  expect([cycle.entries, cycle.exits(), cycle.exiting(), cycle.latches()]).toEqual([[2, 1], [3], [2], [1]]);
  expect(cycle.isReducible).toBe(false);
});
