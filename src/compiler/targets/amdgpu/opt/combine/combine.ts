/**
 * Peephole rules on machine IR in SSA form. Each instruction is offered to the rules for its opcode until none applies,
 * and a rewrite happens only if the target can encode the result.
 * Upstream does this in its selection patterns, `si-fold-operands` and `si-optimize-exec-masking-pre-ra`.
 */
import { reversePostorder } from '../../../../graph/orders.ts';
import { counted } from '../../../../pass/wording.ts';
import { byOpcode } from '../../isa/opcodes.ts';
import type { MachineInstr } from '../../mir/instruction.ts';
import { machinePass } from '../../mir/pass.ts';
import { removeDeadInstructions } from '../dead-code.ts';
import { ARITHMETIC_RULES } from './arithmetic.ts';
import { Combiner } from './combiner.ts';
import { MASK_RULES } from './masks.ts';
import { OPERAND_RULES } from './operands.ts';

const RULES = [...OPERAND_RULES, ...MASK_RULES, ...ARITHMETIC_RULES];
const rulesFor = byOpcode((opcode) => RULES.filter(({ suits }) => !opcode.variadic && suits(opcode)));

export const combineInstructions = machinePass({
  name: 'si-fold-operands',
  summary: 'Fuse neighbouring operations, and fold signs and masks into operands',
  explanation:
    'Many instructions do two things at once, such as a shift and an add, and float operands can be negated for free. ' +
    'This pass finds those pairs, trims 64-bit operations of which only half is used, and simplifies lane masks.',
  run(fn, context): void {
    const combiner = new Combiner(fn);
    for (const index of reversePostorder(fn.cfg())) {
      combiner.execSource = fn.blocks[index].id;
      for (const instr of fn.blocks[index].instructions) {
        combiner.renaming.applyTo(instr);
        while (applyOneRule(combiner, instr));
        if (instr.changesExec) combiner.execSource = instr.id;
      }
    }
    combiner.renaming.applyToPhis();
    const removed = removeDeadInstructions(fn);
    if (removed > 0) context.remark(`Saved ${counted(removed, 'instruction')}`);
  },
});

function applyOneRule(combiner: Combiner, instr: MachineInstr): boolean {
  const rules = rulesFor(instr.opcode);
  if (rules.length === 0 || !(combiner.isAnyUsed(instr.writes) || instr.hasSideEffects)) return false;
  for (let at = 0; at < rules.length; at++) if (rules[at].apply(combiner, instr)) return true;
  return false;
}
