/**
 * Orders the blocks so that control runs down the page: each arm straight after its branch, and a loop's exits after
 * its body. It runs before register allocation, which numbers instructions in this order.
 *
 * Upstream: MachineBlockPlacement, which also weighs branch probabilities.
 */
import { cfgFromSuccessors } from '../../../graph/cfg.ts';
import { reversePostorder } from '../../../graph/orders.ts';
import { isFlagSet, type MachinePass, type PassFlag } from '../../../pass/pass.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { loopsOf } from '../mir/loops.ts';
import { machinePass } from '../mir/pass.ts';

const KEEP_ORDER: PassFlag = { name: 'disable-block-placement', summary: 'Keep machine blocks in the order of the IR' };

export const placeBlocks: MachinePass = machinePass({
  name: 'block-placement',
  summary: 'Order blocks so that most branches fall through',
  explanation:
    'Structurizing adds blocks wherever it happens to be working. Putting each arm between its branch and its join ' +
    'lets the wave run straight on, with one jump over the arm when no lane needs it.',
  flags: [KEEP_ORDER],
  run(fn, context) {
    fn.setBlocks(isFlagSet(context.options, KEEP_ORDER) ? inSourceOrder(fn) : inFlowOrder(fn));
  },
});

function inFlowOrder(fn: MachineFunction): MachineBlock[] {
  const cfg = fn.cfg();
  const loops = loopsOf(fn);
  // What a depth-first search visits first comes last. The sort is stable, so a conditional branch's target is first.
  const exitsFirst = cfg.successors.map((successors) => successors.toSorted((a, b) => loops.depth(a) - loops.depth(b)));
  return reversePostorder(cfgFromSuccessors(exitsFirst)).map((index) => fn.blocks[index]);
}

/** A block that was not made from an IR block stays behind the one before it. */
function inSourceOrder(fn: MachineFunction): MachineBlock[] {
  const positions = new Map([...fn.source.blocks].map((block, position) => [block.id, position]));
  let rank = 0;
  const ranked = fn.blocks.map((block) => ({ block, rank: (rank = positions.get(block.origin.parents[0]) ?? rank) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ block }) => block);
}
