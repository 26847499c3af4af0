/** fix-irreducible and unify-loop-exits, which both send a set of edges through a hub. */
import type { Loop } from '../../../compiler/analysis/loops.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import { incomingValue } from '../../../compiler/ir/phi.ts';
import { hubProbe, type HubEvent, type Route } from '../../../compiler/passes/cfg/hub.ts';
import { agreeing } from '../words.ts';
import type { Scene } from './scene.ts';

export function tellFixIrreducible(scene: Scene): void {
  const { story, names } = scene;
  story.say(
    'The pass looks for cycles that can be entered at more than one block, and gives each a new header that every way in must pass.',
  );
  const count = tellHubs(
    scene,
    (cycle) =>
      `This cycle can be entered at ${names.all(cycle.entries())}, so the edges into it, and those back to ${names.of(cycle.header)}, must all be sent through one new block.`,
  );
  story.end(
    count > 0
      ? 'The pass is done, and it copied no code: the price is the new branches.'
      : 'There is no such cycle to rewire here, so the function stays as it was.',
  );
}

export function tellLoopExits(scene: Scene): void {
  const { story, names } = scene;
  story.say(
    'The pass looks for loops that leave to more than one block, and gives each a single exit, since a wave leaves a loop only once.',
  );
  const count = tellHubs(scene, (loop, routes) => {
    const exits = names.all(routes.flatMap(({ targets }) => targets));
    return `The loop of ${names.of(loop.header)} can leave to ${exits}, so these edges must all be sent through one new block.`;
  });
  story.end(
    count > 0
      ? 'The pass is done: lanes now wait at one exit, and part again only after the loop.'
      : 'There is no such loop to rewire here.',
  );
}

/** Returns the number of hubs. */
function tellHubs(
  { story, names, run, retell }: Scene,
  introduce: (cycle: Loop, routes: readonly Route[]) => string,
): number {
  const { of, plain, all } = names;
  let routes: readonly Route[] = [];
  let hub: Block | undefined;
  let phiCount = 0;
  let count = 0;
  const records = new Map<Route, string>();
  const redirected = new Set<Route>();
  story.state = () => ({
    tables: [
      {
        title: 'Edges through the hub',
        columns: ['From', 'Bound for', 'Records', 'Sent'],
        rows: routes.map((route) => [
          plain(route.source),
          route.targets.map(plain).join(' or '),
          records.get(route) ?? '',
          redirected.has(route) ? 'yes' : '',
        ]),
      },
    ],
  });

  function hear(event: HubEvent): void {
    if (event.kind === 'wanted') {
      count++;
      ({ routes } = event);
      const edges = routes.flatMap(({ source, targets }) => targets.map((target) => [source, target] as const));
      story.say(introduce(event.cycle, routes), {
        current: edges.map(([, target]) => target),
        consulted: event.cycle.blocks(),
        edges,
      });
    } else if (event.kind === 'guards') {
      ({ routes } = event);
      [hub] = event.guards;
      const phis = hub.phis();
      phiCount = phis.length;
      for (const route of routes) {
        records.set(route, phis.map((phi) => `${plain(phi)} = ${plain(incomingValue(phi, route.source))}`).join(', '));
      }
      const record = agreeing(phis.length, `phi ${all(phis)} records`, `phis ${all(phis)} record`);
      story.say(`That block is ${of(hub)}, whose ${record} where each edge was bound.`, {
        current: [hub],
        consulted: event.guards,
        lines: phis,
      });
    } else if (event.kind === 'redirected' && hub) {
      const { source, targets } = event.route;
      redirected.add(event.route);
      story.say(`${of(source)} now goes to ${of(hub)} in place of ${all(targets, 'or')}.`, {
        current: [source],
        edges: [[source, hub]],
      });
    } else if (event.kind === 'dispatched') {
      const { guard } = event;
      const [first, second] = guard.successors();
      story.say(
        `${of(guard)} tests ${of(guard.terminator.operand(0))}, and sends the lanes that were bound for ${of(first)} there and the rest to ${of(second)}.`,
        {
          current: [guard],
          edges: [first, second].map((target) => [guard, target]),
          lines: [guard.terminator],
        },
      );
    } else if (event.kind === 'phis-moved' && hub) {
      const moved = hub.phis().slice(0, hub.phis().length - phiCount);
      phiCount += moved.length;
      if (moved.length === 0) return;
      story.say(
        `The phis of ${of(event.target)} can no longer tell the old edges apart, so ${all(moved)} in ${of(hub)} ${agreeing(moved.length, 'picks', 'pick')} for them, with poison for lanes bound elsewhere.`,
        {
          current: [hub],
          consulted: [event.target],
          lines: moved,
        },
      );
    } else if (event.kind === 'carried' && hub) {
      story.say(
        `${of(event.value)} is used after the loop, and some lanes may leave before computing it, so the phi ${of(event.phi)} carries it out.`,
        {
          current: [hub],
        },
      );
    }
  }
  hubProbe.watch(hear, () => run(retell));
  return count;
}
