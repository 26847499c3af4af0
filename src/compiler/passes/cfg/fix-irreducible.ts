/**
 * Turns each cycle with several entries into a natural loop. The edges that enter the cycle, and those that return
 * to its header, go through a hub, whose first block is the new header.
 *
 * Upstream counterpart: `FixIrreducible`. Ours also takes switches, and does not share its miscompile: see hub.ts.
 */
import { cycleInfo, type Loop } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { buildHub, canRoute, hubProbe, type Route, routeFrom } from './hub.ts';

export const fixIrreducible: FunctionPass = {
  name: 'fix-irreducible',
  unit: 'function',
  summary: 'Give every cycle a single entry',
  explanation:
    'A cycle that can be entered at several blocks is not a loop that a GPU can run with one mask. This pass sends ' +
    'every way in through one new header, which remembers where each edge was going, and a chain of guard blocks ' +
    'dispatches from there. No code is copied.',
  establishes: ['reducible'],
  run(fn, context) {
    // Outer cycles go first. Their hubs lie outside every cycle nested in them, so the forest stays true.
    for (const cycle of cycleInfo(fn).all) {
      if (cycle.isReducible) continue;
      const entries = cycle.entries();
      const routes = routesToNewHeader(cycle);
      if (!routes.every(canRoute)) {
        context.missed(`An edge into the cycle at ${nameOf(cycle.header)} cannot be redirected`, ...entries);
        continue;
      }
      hubProbe.report?.({ kind: 'wanted', cycle, routes });
      const [header] = buildHub(routes, 'irr').guards;
      const what = `The cycle at ${nameOf(cycle.header)} had ${counted(entries.length, 'entry', 'entries')}`;
      context.remark(`${what}; now ${nameOf(header)} is its only one`, header, cycle.header);
    }
  },
};

function routesToNewHeader(cycle: Loop): Route[] {
  const { header } = cycle;
  const entries = new Set(cycle.entries());
  const sourcesOf = (blocks: Iterable<Block>, inside: boolean): Block[] =>
    [...new Set([...blocks].flatMap((block) => block.predecessors()))].filter(
      (source) => cycle.contains(source) === inside,
    );
  return [
    ...sourcesOf([header], true).map((latch) => routeFrom(latch, (block) => block === header)),
    ...sourcesOf(entries, false).map((source) => routeFrom(source, (block) => entries.has(block))),
  ];
}
