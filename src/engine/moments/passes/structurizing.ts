import { reachableFrom } from '../../../compiler/graph/orders.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import { FALSE, TRUE } from '../../../compiler/ir/constants.ts';
import type { RegionNode } from '../../../compiler/passes/cfg/structurize/nodes.ts';
import type { Predicates, Step } from '../../../compiler/passes/cfg/structurize/predicates.ts';
import { structureProbe, type StructureEvent } from '../../../compiler/passes/cfg/structurize/wiring.ts';
import type { Names } from '../names.ts';
import { listed } from '../words.ts';
import type { Scene } from './scene.ts';

export function tellStructurizing({ fn, story, names, run, retell }: Scene): void {
  const { of, plain } = names;
  const nameOf = ({ entry, subregion }: RegionNode): string => (subregion ? `the region at ${of(entry)}` : of(entry));
  const label = ({ entry, subregion }: RegionNode): string => (subregion ? `region ${plain(entry)}` : plain(entry));
  /** In words from the start, since the pass may turn a condition round later. */
  let order = new Map<Step, string>();
  const placed = new Set<Step>();
  const open: string[][] = [];
  let outside: Block[] = [];
  let version = 0;
  let regionCount = 0;
  story.state = () => ({
    faded: outside,
    // Their old edges go before they get new ones, which would look like a mistake.
    tags: [...order.keys()].filter((step) => !placed.has(step)).map(({ node }) => [node.entry, 'waiting']),
    tables: [
      {
        title: 'The order',
        columns: ['Node', 'For lanes that', 'Placed'],
        rows: [...order].map(([step, lanes]) => [
          label(step.node),
          lanes.replaceAll('`', ''),
          placed.has(step) ? 'yes' : '',
        ]),
      },
      { title: 'Open ifs and loops, innermost last', columns: ['Scope', 'Ends at'], rows: [...open] },
    ],
  });

  function hear(event: StructureEvent): void {
    switch (event.kind) {
      case 'region': {
        const { steps, exit } = event;
        const { entry } = steps[0].node;
        regionCount++;
        order = new Map(steps.map((step) => [step, lanesFor(step.enter, names)]));
        placed.add(steps[0]);
        const inside = reachableFrom([entry], (block) => (block === exit ? [] : block.successors()));
        outside = [...fn.blocks].filter((block) => !inside.has(block));
        const line = listed(
          steps.map(({ node }) => nameOf(node)),
          'and then',
        );
        return story.say(
          `The region from ${of(entry)} up to ${of(exit)} has one way in and one way out, and will run in one line: ${line}.`,
          {
            current: [entry],
            consulted: [exit],
          },
        );
      }
      case 'placed': {
        const { step, from, join } = event;
        const { entry } = step.node;
        placed.add(step);
        if (join) open.push([`if around ${label(step.node)}`, plain(join)]);
        return story.say(
          join
            ? `Only some lanes run ${nameOf(step.node)}, so ${nameOf(from)} gets a branch that enters it or skips to ${of(join)} (its condition comes later).`
            : `Every lane that gets past ${nameOf(from)} runs ${nameOf(step.node)}, so a plain jump joins them.`,
          { current: [entry], consulted: join && [join], edges: from.exiting.map((block) => [block, entry]) },
        );
      }
      case 'loop-opened': {
        const { node } = event.header;
        open.push([`loop of ${label(node)}`, 'its last node']);
        return story.say(
          `An edge comes back to ${nameOf(node)}, so a loop opens here, and will get one branch back after its last node.`,
          {
            current: [node.entry],
          },
        );
      }
      case 'guard-closed': {
        const { from, join } = event;
        open.pop();
        return story.say(
          `The if ends after ${nameOf(from)}, which now goes to ${of(join)}, where the lanes that skipped it are waiting.`,
          {
            current: [join],
            edges: from.exiting.map((block) => [block, join]),
          },
        );
      }
      case 'loop-closed': {
        const { header, latch, next } = event;
        open.pop();
        return story.say(
          `The loop ends at ${of(latch)}, which gets its one branch: out to ${of(next)}, or back to ${of(header.node.entry)}.`,
          {
            current: [latch],
            edges: [next, header.node.entry].map((target) => [latch, target]),
          },
        );
      }
      case 'left':
        return story.say(
          `The line ends with ${nameOf(event.from)}, which goes to the region's exit ${of(event.exit)}.`,
          {
            current: event.from.exiting,
            edges: event.from.exiting.map((block) => [block, event.exit]),
          },
        );
      case 'condition': {
        const { branch, step, isLatch } = event;
        const condition = branch.operand(0);
        const isNewPhi = condition.kind === 'instruction' && condition.opcode === 'phi' && condition.name === '';
        const which = isNewPhi ? `${order.get(step)}, and so must run` : 'were bound for';
        const lanes = isLatch ? `are done with the loop of ${nameOf(step.node)}` : `${which} ${nameOf(step.node)}`;
        story.say(
          `The branch in ${of(branch.block)} now tests ${isNewPhi ? 'the phi ' : ''}${of(condition)}, which is true for the lanes that ${lanes}.`,
          {
            current: [branch.block],
            lines: [branch],
          },
        );
        ({ version } = fn);
        return;
      }
      case 'values-carried':
        if (fn.version === version) return;
        story.say(
          'Phis and conditions are mended to fit the new edges, so that each lane keeps its values across the blocks that it sits out.',
        );
    }
  }

  story.say(
    'A wave has one program counter, so the pass lines up the blocks of each region, innermost first, leaving only branches that skip ahead or close a loop.',
  );
  structureProbe.watch(hear, () => run(retell));
  outside = [];
  story.end(
    regionCount > 0
      ? 'Every region has had its turn, and a wave can run the structured ones from top to bottom under a mask.'
      : 'No region here needed rewiring.',
  );
}

/** Completes "the lanes that …". */
function lanesFor(predicates: Predicates, { of }: Names): string {
  if (predicates.size === 0) return 'enter the region';
  const [skipped, ran]: string[][] = [[], []];
  for (const [{ entry }, { value }] of predicates) {
    if (value === FALSE) skipped.push(of(entry));
    else ran.push(value === TRUE ? `ran ${of(entry)}` : `came from ${of(entry)} with ${of(value)} true`);
  }
  return listed(ran, 'or') + (skipped.length > 0 ? ` but not ${listed(skipped, 'or')}` : '');
}
