/**
 * Turns each `unreachable` into a return, and erases the blocks that the entry cannot reach.
 *
 * Upstream counterpart: IGC's `UnreachableHandling`.
 */
import { eraseUnreachableBlocks, replaceTerminator } from '../../ir/cfg-edits.ts';
import { undefConstant } from '../../ir/constants.ts';
import { VOID } from '../../ir/types.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { nameOf } from '../../pass/wording.ts';

export const unreachableHandling: FunctionPass = {
  name: 'igc-unreachable-handling',
  unit: 'function',
  summary: "Turn unreachable into a return and drop dead blocks, as Intel's IGC does",
  explanation:
    '`unreachable` emits no code. A GPU thread that gets there anyway would run on into whatever follows and never ' +
    'send its end-of-thread message, which hangs the device. A return in its place makes sure that the kernel ends.',
  run(fn, context) {
    for (const block of eraseUnreachableBlocks(fn))
      context.remark(`Removed ${nameOf(block)}: no path leads there`, block);
    const { result } = fn.functionType;
    for (const block of fn.blocks) {
      if (block.terminator.opcode !== 'unreachable') continue;
      const end = replaceTerminator(block, (builder) =>
        builder.ret(result === VOID ? undefined : undefConstant(result)),
      );
      context.remark(`The unreachable in ${nameOf(block)} became a return`, end);
    }
  },
};
