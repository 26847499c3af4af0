/**
 * Moves every value that crosses a block boundary into a stack slot, and then every phi. Critical edges are split
 * first. Upstream counterpart: `RegToMem`, which also handles exception edges.
 */
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { i32Constant } from '../../ir/constants.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { blockOfUse, incomingEntries, type Phi } from '../../ir/phi.ts';
import { findSpecialTerminator } from '../../ir/terminators.ts';
import { I32 } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';
import { splitCriticalEdges } from '../cfg/break-crit-edges.ts';

export const reg2mem: FunctionPass = {
  name: 'reg2mem',
  unit: 'function',
  summary: 'Move values that cross blocks, and all phis, into stack slots',
  explanation:
    'The reverse of `mem2reg`. Afterwards no value is live between blocks except in memory and there are no phis, so ' +
    'control flow can be rearranged freely with no SSA form to mend. The code is much slower until `mem2reg` runs again.',
  run(fn, context) {
    const obstacle = findSpecialTerminator(fn);
    if (obstacle) {
      context.missed(`Left the function alone: the edges of its ${obstacle.opcode} cannot take stores`, obstacle);
      return;
    }
    splitCriticalEdges(fn);
    const crossing = fn.instructions().filter(crossesBlocks);
    const phis = [...fn.blocks].flatMap((block) => block.phis());
    if (crossing.length + phis.length === 0) return;

    const firstCode = [...fn.entry.instructions].find((inst) => inst.opcode !== 'alloca') ?? fn.entry.terminator;
    const slots = Builder.before(
      Builder.before(firstCode).cast('bitcast', i32Constant(0), I32, 'reg2mem alloca point'),
    );
    for (const inst of crossing) demoteValue(inst, slots.alloca(inst.type, `${inst.name}.reg2mem`));
    for (const phi of phis) demotePhi(phi, slots.alloca(phi.type, `${phi.name}.reg2mem`));
    context.remark(`Gave stack slots to ${counted(crossing.length, 'value')} and ${counted(phis.length, 'phi')}`);
  },
};

function crossesBlocks(inst: Instruction): boolean {
  const isSlot = inst.opcode === 'alloca' && inst.block === inst.function.entry;
  if (isSlot || inst.type.kind === 'token') return false;
  return inst.users().some((user) => user.parent !== inst.parent || user.opcode === 'phi');
}

function demoteValue(inst: Instruction, slot: Value): void {
  const reload = (place: Instruction): Value => Builder.before(place).load(inst.type, slot, `${inst.name}.reload`);
  // Twin edges must bring a phi the same value.
  const reloadsAtEnd = new Map<Block, Value>();
  for (const use of inst.uses()) {
    if (use.user.opcode === 'phi') {
      const source = blockOfUse(use);
      use.set(reloadsAtEnd.get(source) ?? reload(source.terminator));
      reloadsAtEnd.set(source, use.value);
    } else if (use.value === inst) {
      use.user.replaceOperand(inst, reload(use.user));
    }
  }
  Builder.after(inst).store(inst, slot);
}

function demotePhi(phi: Phi, slot: Value): void {
  for (const { value, block } of incomingEntries(phi)) Builder.before(block.terminator).store(value, slot);
  phi.replaceWith(Builder.after(phi).load(phi.type, slot, `${phi.name}.reload`));
}
