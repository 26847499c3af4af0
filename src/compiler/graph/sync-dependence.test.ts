import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arbitraryCfg } from '../../testing/ir/graphs.ts';
import { type Cfg, cfgFromSuccessors } from './cfg.ts';
import type { Cycle, CycleForest } from './cycle-forest.ts';
import { findCycles } from './cycles.ts';
import { DominatorTree } from './dominators.ts';
import { preorder } from './orders.ts';
import { SyncDependence } from './sync-dependence.ts';

/** One lane's arrival at a node. Lanes run it together if they are in the same iteration of every cycle around it. */
interface Visit {
  node: number;
  instance: string;
  from: number;
  /** For each cycle that the lane has been in, the instance of its header that the lane last passed. */
  lastIterations: Map<Cycle, string>;
}

/** All lanes of an instance take the same edge, except at `branch`. */
function runLane(cfg: Cfg, cycles: CycleForest, branch: number, lane: number, choose: (key: string) => number) {
  const visits: Visit[] = [];
  const iterations = new Map<Cycle, number>();
  let lastIterations = new Map<Cycle, string>();
  for (let [from, node] = [-1, 0]; visits.length < 30;) {
    const around = cycles.all.filter((cycle) => cycle.contains(node));
    for (const cycle of around) {
      const count = cycle.contains(from) ? (iterations.get(cycle) ?? 0) : 0;
      iterations.set(cycle, count + Number(cycle.header === node));
    }
    const counts = around.map((cycle) => iterations.get(cycle));
    const instance = `${node}@${counts.join()}`;
    visits.push({ node, instance, from, lastIterations });
    lastIterations = new Map([
      ...lastIterations,
      ...around.map((cycle) => [cycle, counts.slice(0, cycle.depth).join()] as const),
    ]);
    const successors = cfg.successors[node];
    if (successors.length === 0) break;
    [from, node] = [node, successors[choose(node === branch ? `${instance}/${lane}` : instance) % successors.length]];
  }
  return visits;
}

function effectsOf(cfg: Cfg, branch: number) {
  const cycles = findCycles(cfg);
  return { cycles, ...new SyncDependence(cfg, new DominatorTree(cfg), cycles).effectsOf(branch) };
}

test('every way in which two lanes are seen to disagree is predicted', () => {
  const choices = fc.array(fc.nat(5), { minLength: 61, maxLength: 61 });
  const property = fc.property(arbitraryCfg, choices, (cfg, turns) => {
    for (const branch of preorder(cfg).filter((node) => cfg.successors[node].length > 1)) {
      const { cycles, joins, divergentExitCycles, unsynchronisedCycles } = effectsOf(cfg, branch);
      const isExcused = (node: number) => [...unsynchronisedCycles].some((cycle) => cycle.contains(node));
      // Every branch in an unsynchronised cycle is divergent too, and this run models only one.
      if (unsynchronisedCycles.size > 0 && !isExcused(branch)) continue;
      const decided = new Map<string, number>();
      const choose = (key: string) =>
        decided.get(key) ?? decided.set(key, turns[decided.size % turns.length]).get(key)!;
      const [first, second] = [0, 1].map((lane) => runLane(cfg, cycles, branch, lane, choose));

      for (const one of first) {
        const other = second.find(({ instance }) => instance === one.instance);
        if (!other || isExcused(one.node)) continue;
        if (one.from !== other.from) expect(joins, `branch ${branch}`).toContain(one.node);
        for (const [cycle, iteration] of one.lastIterations) {
          const isRead = !cycle.contains(one.node) && new DominatorTree(cfg).dominates(cycle.header, one.node);
          if (!isRead || iteration === other.lastIterations.get(cycle) || isExcused(cycle.header)) continue;
          const isPredicted = [...divergentExitCycles].some((left) => left.encloses(cycle) && !left.contains(one.node));
          expect(isPredicted, `branch ${branch}, header ${cycle.header}, read in ${one.node}`).toBe(true);
        }
      }
    }
  });
  fc.assert(property, { seed: 8, numRuns: 800 });
});

test('a branch that is decided within an iteration lets no lane leave early', () => {
  const { joins, divergentExitCycles } = effectsOf(cfgFromSuccessors([[1], [2, 3], [3], [1, 4], []]), 1);
  expect([joins, divergentExitCycles.size]).toEqual([[3], 0]);
});
