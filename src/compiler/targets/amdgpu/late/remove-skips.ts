/**
 * Every divergent arm starts out with a jump over it for when no lane is active. Over a short arm the jump costs more
 * than it saves, but it has to stay wherever scalar code, which runs even then, could do harm.
 *
 * Upstream: SIPreEmitPeephole.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { machinePass } from '../mir/pass.ts';

/** About what a taken branch costs, in instructions. */
export const LONGEST_UNSKIPPED_ARM = 12;

export const removeSkips: MachinePass = machinePass({
  name: 'si-pre-emit-peephole',
  summary: 'Drop the jump over a short arm',
  explanation:
    'With EXEC empty, vector instructions do nothing, so running a few of them is cheaper than `s_cbranch_execz`. The ' +
    'jump stays over memory accesses, lane reads, calls and loops.',
  form: 'physical',
  run(fn, context) {
    // Inner arms first, since an outer one can lose its jump only when it holds no other.
    for (const block of fn.blocks.toReversed()) {
      const skip = block.instructions.at(-1);
      if (skip?.name !== 's_cbranch_execz' || !skip.target || !isCheapArm(fn, block, skip.target)) continue;
      block.edit().pop();
      context.remark('The arm is short and harmless with no lane active, so the wave runs through it', skip);
    }
  },
});

function isCheapArm(fn: MachineFunction, branch: MachineBlock, join: MachineBlock): boolean {
  let length = 0;
  for (let index = branch.index + 1; index < join.index; index++) {
    const { instructions } = fn.blocks[index];
    length += Math.max(1, instructions.length);
    if (length > LONGEST_UNSKIPPED_ARM || !instructions.every(isHarmlessWithoutLanes)) return false;
  }
  return join.index > branch.index;
}

export function isHarmlessWithoutLanes({ opcode }: MachineInstr): boolean {
  const isArithmetic = opcode.unit === 'salu' || opcode.unit === 'valu';
  return isArithmetic && !opcode.crossLane && !opcode.hasSideEffects && !opcode.flow;
}
