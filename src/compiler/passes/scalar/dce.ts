/** Erases instructions that have no uses and no effects. Upstream counterpart: `DCE`. */
import { eraseIfDead } from '../../ir/effects.ts';
import type { FunctionPass } from '../../pass/pass.ts';
import { counted } from '../../pass/wording.ts';

export const dce: FunctionPass = {
  name: 'dce',
  unit: 'function',
  optional: true,
  summary: 'Remove instructions whose results are never used',
  explanation:
    'An instruction that nothing uses and that has no effect can go, and that may leave its operands unused in turn. ' +
    'Values that only feed one another round a loop still count as used: removing those takes `adce`.',
  run(fn, context) {
    const before = fn.instructions();
    for (const inst of before) eraseIfDead(inst);
    const erased = before.filter((inst) => !inst.parent);
    if (erased.length > 0) context.remark(`Removed ${counted(erased.length, 'unused instruction')}`, erased[0]);
  },
};
