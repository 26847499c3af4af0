import { cacheProbe, type CacheEvent } from '../../../compiler/analysis/value-cache.ts';
import type { Block } from '../../../compiler/ir/block.ts';
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import { counted } from '../../../compiler/pass/wording.ts';
import { removalProbe, type RemovalEvent } from '../../../compiler/passes/dxc/remove-dead-blocks.ts';
import { agreeing } from '../words.ts';
import type { Scene } from './scene.ts';

export function tellDeadBlocks({ fn, story, names, run }: Scene): void {
  story.showsCode = 'always';
  const { of, plain, all } = names;
  const { version } = fn;
  // The cache is filled afresh after each round of edits, and only what it had not found before is told.
  const constants = new Map<Instruction, string>();
  const targets = new Map<Block, Block>();
  const dead = new Set<Block>();
  story.state = () => ({
    faded: [...dead],
    tables: [
      {
        title: 'Value cache',
        columns: ['Value', 'Always'],
        rows: [...constants].map(([inst, text]) => [plain(inst), text]),
      },
      {
        title: 'Blocks',
        columns: ['Block', 'Known'],
        rows: [
          ...[...targets].map(([block, target]) => [plain(block), `goes only to ${plain(target)}`]),
          ...[...dead].map((block) => [plain(block), 'never runs']),
        ],
      },
    ],
  });

  function hearCache(event: CacheEvent): void {
    if (event.kind === 'constant') {
      const { inst, constant } = event;
      if (constants.has(inst)) return;
      constants.set(inst, plain(constant));
      const how =
        inst.opcode === 'phi'
          ? `Every edge that can be taken brings the phi ${of(inst)}`
          : `From what is known of its operands, ${of(inst)} has`;
      story.say(`${how} the value ${of(constant)}, which goes in the cache.`, { current: [inst.block], lines: [inst] });
    } else if (event.kind === 'only-target') {
      const { block, target, condition } = event;
      if (targets.has(block)) return;
      targets.set(block, target);
      story.say(`The condition in ${of(block)} is always ${of(condition)}, so it can only go to ${of(target)}.`, {
        current: [block],
        consulted: [target],
        edges: [[block, target]],
        lines: [block.terminator],
      });
    } else if (!dead.has(event.block)) {
      const { block } = event;
      dead.add(block);
      story.say(`No edge into ${of(block)} can be taken, so it never runs, and phis will ignore what it brings.`, {
        current: [block],
      });
    }
  }

  function hearRemoval(event: RemovalEvent): void {
    if (event.kind === 'folded') {
      story.say(`The branch in ${of(event.block)} becomes a jump to ${of(event.target)}, as the cache says it may.`, {
        current: [event.block],
      });
    } else if (event.kind === 'erased' && event.blocks.length > 0) {
      const { blocks } = event;
      story.say(
        `No path from the entry leads to ${all(blocks, 'or')}, so ${agreeing(blocks.length, 'it goes', 'they go')}.`,
        { current: blocks },
      );
    } else if (event.kind === 'idle-values' && event.idle.length > 0) {
      const { idle } = event;
      const idleOnes = `${counted(idle.length, 'instruction')} that no effect or branch needs ${agreeing(idle.length, 'goes', 'go')}`;
      story.say(`With the cached constants put in, ${idleOnes}.`, { lines: idle });
    } else if (event.kind === 'idle-region') {
      const { block, join } = event;
      story.say(
        `Nothing happens on any path from ${of(block)} to ${of(join)}, so the branch becomes a jump straight there.`,
        {
          current: [block],
          consulted: [join],
        },
      );
    }
  }

  story.say(
    'The pass first reads the blocks from the top without changing them, and notes in a cache each value that is always the same constant.',
  );
  cacheProbe.watch(hearCache, () => removalProbe.watch(hearRemoval, run));
  story.end(
    fn.version === version
      ? 'Nothing here can be removed, so the function stays as it was.'
      : 'Nothing more is dead, and the blocks that remain are not merged, so they still match the source.',
  );
}
