import { cycleInfo } from '../../../compiler/analysis/loops.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import { splitProbe, type Choice, type SplitEvent } from '../../../compiler/passes/cfg/split-nodes.ts';
import { agreeing } from '../words.ts';
import type { Scene } from './scene.ts';

export function tellSplitting({ fn, story, names, run }: Scene): void {
  const { of, plain, all, set } = names;
  let choices: readonly Choice[] = [];
  let chosen: Choice | undefined;
  let copied = 0;
  let version = 0;
  story.state = () => ({
    tags: chosen ? [[chosen.header, 'header']] : [],
    tables: [
      {
        title: 'Choices of header',
        columns: ['Header', 'Blocks to copy', 'Instructions'],
        rows: choices.map(({ header, blocks, size, obstacle }) => [
          plain(header),
          set(blocks),
          obstacle ? 'not allowed' : String(size),
        ]),
      },
    ],
  });

  function hear(event: SplitEvent): void {
    if (event.kind === 'weighed') {
      [choices, chosen] = [event.choices, undefined];
      const entries = event.cycle.entries();
      story.say(`This cycle can be entered at ${all(entries)}, and only one of them can stay an entry.`, {
        current: entries,
        consulted: event.cycle.blocks(),
      });
      chosen = event.chosen;
      if (!chosen) return;
      const { header, blocks } = chosen;
      const allowed = choices.some(({ obstacle }) => obstacle) ? 'allowed ' : '';
      story.say(
        `${of(header)} stays, as no other ${allowed}choice copies less, so we must copy what the other ways in run before they reach it: ${all(blocks)}.`,
        {
          current: [header],
          consulted: blocks,
        },
      );
    } else if (event.kind === 'copied' && chosen) {
      const { copies } = event;
      copied += chosen.size;
      story.say(
        `The ${agreeing(copies.length, 'copy', 'copies')} ${all(copies)} ${agreeing(copies.length, 'leads', 'lead')} into the cycle only at ${of(chosen.header)}, and nothing leads to ${agreeing(copies.length, 'it', 'them')} from outside yet.`,
        {
          current: copies,
          consulted: chosen.blocks,
        },
      );
    } else if (event.kind === 'redirected') {
      const { source, entry, copy } = event;
      ({ version } = fn);
      story.say(`${of(source)} now goes to the copy ${of(copy)}, so it no longer enters the cycle at ${of(entry)}.`, {
        current: [source],
        edges: [[source, copy]],
      });
    } else if (event.kind === 'merged' && chosen) {
      if (fn.version !== version)
        story.say(
          'A value that is used after the cycle may now come from an original or from its copy, so phis merge the two.',
        );
      story.say(`${of(chosen.header)} is now the only entry of its cycle, which makes that a natural loop.`, {
        current: [chosen.header],
      });
    }
  }

  story.say(
    'The pass looks for cycles that can be entered at more than one block, and copies blocks until each has a single entry.',
  );
  splitProbe.watch(hear, run);
  const left = cycleInfo(fn).all.filter((cycle) => !cycle.isReducible).length;
  const price = `copied ${counted(copied, 'instruction')}`;
  if (left > 0)
    story.end(`The pass has ${price}, and leaves ${counted(left, 'irreducible cycle')} for fix-irreducible.`);
  else
    story.end(
      copied > 0
        ? `The graph is reducible: the pass ${price}, and no path runs an extra branch.`
        : 'There is no such cycle here, so the function stays as it was.',
    );
}
