import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { splitBlock } from '../../../ir/cfg-edits.ts';
import { poisonConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addIncoming } from '../../../ir/phi.ts';
import type { Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { defined } from '../../../support/assert.ts';

/** Puts `inst` in a block that runs only if `condition` holds; otherwise its result is `filler`. Returns the join. */
export function guardInstruction(
  inst: Instruction,
  condition: Value,
  name: string,
  filler: (type: Type) => Value = poisonConstant,
): Block {
  const head = inst.block;
  const join = splitBlock(defined(inst.next, 'what follows a guarded instruction'), `${name}.join`);
  const guarded = splitBlock(inst, name);
  head.terminator.erase();
  Builder.atEnd(head, inst).condBr(condition, guarded, join);
  if (inst.hasUses) {
    const phi = Builder.atStart(join, inst).phi(inst.type, [{ value: filler(inst.type), block: head }]);
    inst.replaceAllUsesWith(phi);
    addIncoming(phi, inst, guarded);
  }
  return join;
}
