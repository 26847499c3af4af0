// `print<loops>` and `print<cycles>`, in LLVM's format.

import { cycleInfo, type Loop, loopInfo } from '../../analysis/loops.ts';
import type { Block } from '../../ir/block.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { printValue } from '../../text/printer.ts';

export const printLoops: FunctionPass = {
  name: 'print<loops>',
  unit: 'function',
  summary: 'Print the natural loops',
  explanation:
    'A natural loop can be entered only through its header. Its latches branch back to the header, and its exiting ' +
    'blocks branch out. A cycle with several entries is no natural loop; print<cycles> shows those too.',
  run(fn, context) {
    context.print(`Loop info for function '${fn.name}':\n`);
    for (const loop of loopInfo(fn).all) context.print(`${'    '.repeat(loop.depth - 1)}${describeLoop(loop)}\n`);
  },
};

export const printCycles: FunctionPass = {
  name: 'print<cycles>',
  unit: 'function',
  summary: 'Print the cycles, irreducible ones included',
  explanation:
    'A cycle is a set of blocks that can all reach one another. One with several entries is irreducible. The first ' +
    'entry serves as its header, and the cycles that remain without the header are nested in it.',
  run(fn, context) {
    context.print(`CycleInfo for function: ${fn.name}\n`);
    for (const cycle of cycleInfo(fn).all) context.print(`${'    '.repeat(cycle.depth)}${describeCycle(cycle)}\n`);
  },
};

function describeLoop(loop: Loop): string {
  const roles = Object.entries({ header: [loop.header], latch: loop.latches(), exiting: loop.exitingBlocks() }).map(
    ([role, blocks]) => ({ tag: `<${role}>`, blocks: new Set(blocks) }),
  );
  const tags = (block: Block): string => roles.map(({ tag, blocks }) => (blocks.has(block) ? tag : '')).join('');
  const members = loop.blocks().map((block) => printValue(block) + tags(block));
  return `Loop at depth ${loop.depth} containing: ${members.join(',')}`;
}

export function describeCycle(cycle: Loop): string {
  const entries = new Set(cycle.entries());
  const others = cycle.blocks().filter((block) => !entries.has(block));
  return [`depth=${cycle.depth}: entries(${[...entries].map(bareName).join(' ')})`, ...others.map(bareName)].join(' ');
}

export function bareName(block: Block): string {
  return block.name || printValue(block).slice(1);
}
