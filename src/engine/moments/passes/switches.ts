import type { Block } from '../../../compiler/ir/block.ts';
import { switchDefault } from '../../../compiler/ir/terminators.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import { switchProbe, type Cluster, type Range, type SwitchEvent } from '../../../compiler/passes/cfg/lower-switch.ts';
import type { Scene } from './scene.ts';

export function tellSwitches({ story, names, run }: Scene): void {
  const { of, plain } = names;
  const tests = new Map<Cluster, string>();
  let condition = '';
  let lowered = 0;
  story.state = () => ({
    tables: [
      {
        title: 'Ranges of cases',
        columns: ['Values', 'Go to', 'Tested in'],
        rows: [...tests].map(([cluster, test]) => [rangeText(cluster), plain(cluster.target), test]),
      },
    ],
  });

  function hear(event: SwitchEvent): void {
    if (event.kind === 'planned') {
      const { inst, plan } = event;
      condition = of(inst.operand(0));
      tests.clear();
      for (const cluster of plan.clusters) tests.set(cluster, '');
      const fallback =
        plan.fallback === switchDefault(inst)
          ? `anything else goes to ${of(plan.fallback)}`
          : `as its default is never taken, ${of(plan.fallback)} can take that place and needs no test`;
      const ranges = `${counted(tests.size, 'range')} of neighbouring values with one target`;
      story.say(`The cases of the switch in ${of(inst.block)} sort into ${ranges}, and ${fallback}.`, {
        current: [inst.block],
        consulted: inst.successors(),
        lines: [inst],
      });
    } else if (event.kind === 'leaf') {
      const { cluster, block } = event;
      const values = cluster.low === cluster.high ? `${cluster.low}` : `from ${rangeText(cluster)}`;
      tests.set(cluster, block ? plain(block) : 'no test');
      story.say(
        block
          ? `The new leaf ${of(block)} goes to ${of(cluster.target)} if ${condition} is ${values}, and otherwise to ${of(otherTarget(block))}.`
          : `The rest of the search will leave ${condition} no choice but to be ${values}, so ${of(cluster.target)} needs no leaf.`,
        { current: [block ?? cluster.target], consulted: [cluster.target] },
      );
    } else if (event.kind === 'node') {
      const { block, pivot } = event;
      const [below, above] = block.successors();
      story.say(
        `The new node ${of(block)} halves the search: to ${of(below)} if ${condition} is less than ${pivot}, and otherwise to ${of(above)}.`,
        {
          current: [block],
          consulted: [below, above],
        },
      );
    } else {
      lowered++;
      const root = tests.size > 0 ? ', the root of the tree' : '';
      story.say(`The switch in ${of(event.block)} becomes a jump to ${of(event.root)}${root}.`, {
        current: [event.block],
        consulted: [event.root],
      });
    }
  }

  story.say(
    'The pass turns each switch into a binary search made of two-way branches, which it builds from the leaves up.',
  );
  switchProbe.watch(hear, run);
  story.end(
    lowered > 0
      ? 'No switch is left, so every branch now has at most two ways to go.'
      : 'There is no switch here, so the function stays as it was.',
  );
}

function otherTarget(leaf: Block): Block {
  return leaf.successors()[1];
}

function rangeText({ low, high }: Range): string {
  return low === high ? `${low}` : `${low} to ${high}`;
}
