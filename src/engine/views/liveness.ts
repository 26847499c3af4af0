/** The values that are live on entry to each block of an IR function, for the CFG's overlay. */
import type { Block } from '../../compiler/ir/block.ts';
import type { Argument } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { blockOfUse } from '../../compiler/ir/phi.ts';
import { listFunction } from '../../compiler/text/printer.ts';
import { isUnavailable, type Answer, type Liveness, type Place } from '../../protocol/index.ts';
import type { Steps } from '../steps.ts';
import { shownFunction } from './live-function.ts';

export function livenessAt(steps: Steps, place: Place): Answer<Liveness> {
  const shown = shownFunction(steps, place.step, place.function ?? '');
  if (isUnavailable(shown)) return shown;
  const { fn, shownIds } = shown;
  const names = new Map([...listFunction(fn).localIds].map(([name, id]) => [id, name]));
  const live = new Map([...fn.blocks].map((block): [Block, string[]] => [block, []]));
  for (const value of [...fn.arguments, ...fn.instructions()]) {
    for (const block of blocksLiveInto(value)) live.get(block)?.push(names.get(value.id) ?? '?');
  }
  return { liveIn: new Map([...live].map(([block, values]) => [shownIds.get(block) ?? 0, values])) };
}

/** In SSA a value is live from each use back to its one definition. A phi uses its operand at the end of an edge. */
function blocksLiveInto(value: Argument | Instruction): Set<Block> {
  const home = value.kind === 'instruction' ? value.block : undefined;
  const blocks = new Set(
    value
      .uses()
      .map(blockOfUse)
      .filter((block) => block !== home),
  );
  for (const block of blocks) {
    for (const predecessor of block.predecessors()) if (predecessor !== home) blocks.add(predecessor);
  }
  return blocks;
}
