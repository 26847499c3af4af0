/** Promotes the entry block's stack slots to SSA values: see promote.ts. Upstream counterpart: `PromotePass`. */
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { counted, nameOf } from '../../pass/wording.ts';
import { isPromotable, promoteAllocas } from './promote.ts';

export const mem2reg: FunctionPass = {
  name: 'mem2reg',
  unit: 'function',
  optional: true,
  summary: 'Turn local variables into SSA values',
  explanation:
    'A front end keeps each local variable in a stack slot, which on a GPU is slow scratch memory. If a slot is only ' +
    'ever loaded and stored, each load can be replaced by the value last stored. Where paths with different stores ' +
    'meet, a phi picks between them.',
  run(fn, context) {
    // Promoting a slot that held another's address can make that one promotable.
    for (let slots = slotsOf(fn).filter(isPromotable); slots.length > 0; slots = slotsOf(fn).filter(isPromotable)) {
      for (const [slot, phis] of promoteAllocas(fn, slots)) {
        context.remark(
          `Promoted ${nameOf(slot)}, which took ${counted(phis.length, 'phi')}`,
          slot,
          ...phis.slice(0, 1),
        );
      }
    }
    for (const slot of slotsOf(fn)) {
      context.missed(
        `${nameOf(slot)} stays in memory: it is used other than by plain loads and stores of it all`,
        slot,
      );
    }
  },
};

function slotsOf(fn: Func): Instruction<'alloca'>[] {
  return [...fn.entry.instructions].filter((inst) => inst.is('alloca'));
}
