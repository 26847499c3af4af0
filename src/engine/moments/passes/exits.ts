/** mergereturn and amdgpu-unify-divergent-exit-nodes. */
import type { Block } from '../../../compiler/ir/block.ts';
import { exitProbe } from '../../../compiler/passes/cfg/mergereturn.ts';
import type { Scene } from './scene.ts';

export function tellExits({ fn, story, names, run, retell }: Scene): void {
  const { of, plain, all } = names;
  const { version } = fn;
  const exitsNow = (): Block[] => [...fn.blocks].filter((block) => block.successors().length === 0);
  const known = new Set<Block>();
  const endOf = (block: Block): string =>
    block.parent
      ? (block
          .successors()
          .map((next) => `jump to ${plain(next)}`)
          .at(0) ?? block.terminator.opcode)
      : 'removed';
  story.state = () => {
    for (const exit of exitsNow()) known.add(exit);
    return {
      tags: exitsNow().map((block) => [block, 'exit']),
      tables: [
        {
          title: 'Exits, past and present',
          columns: ['Block', 'Ends in'],
          rows: [...known].map((block) => [plain(block), endOf(block)]),
        },
      ],
    };
  };
  const exitsInWords = (): string =>
    exitsNow().length > 0
      ? `${exitsNow().length > 1 ? 'can end' : 'ends only'} in ${all(exitsNow(), 'or')}`
      : 'never ends';

  story.say(`Later passes want one way out, where all paths meet, and this function ${exitsInWords()}.`, {
    current: exitsNow(),
  });
  exitProbe.watch(
    (event) => {
      if (event.kind === 'created') {
        const { unified, exits } = event;
        const phi = unified.phis().at(0);
        const value = phi ? `, where the phi ${of(phi)} picks the value to return` : '';
        story.say(
          `The new block ${of(unified)} will be the one \`${unified.terminator.opcode}\` for ${all(exits)}${value}.`,
          {
            current: [unified],
            consulted: exits,
          },
        );
      } else {
        const { block, target } = event;
        story.say(`${of(block)} no longer ends the function, but jumps to ${of(target)}.`, {
          current: [block],
          edges: [[block, target]],
        });
      }
    },
    () => run(retell),
  );
  story.end(
    fn.version === version
      ? 'No exits need merging, so the function stays as it was.'
      : `The pass is done, and the function ${exitsInWords()}.`,
    {
      current: exitsNow(),
    },
  );
}
