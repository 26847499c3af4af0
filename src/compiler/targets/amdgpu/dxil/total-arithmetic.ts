/**
 * Direct3D defines results where LLVM's instructions have none, so they are spelled out before a pass can exploit that.
 */
import { Site, type Term } from '../../../ir/formula.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Job } from './lowering.ts';

/** Dividing by zero gives all ones, as the quotient and as the remainder. */
export function totalDivision(opcode: 'udiv' | 'urem', dividend: Term, divisor: Term): Term {
  return divisor.icmp('ne', 0).choose(dividend.apply(opcode, divisor.call('umax', 1)), -1);
}

export function makeArithmeticTotal({ entry, context }: Job): void {
  for (const inst of entry.instructions()) {
    const total = totalFormOf(inst);
    if (!total) continue;
    const edge = inst.opcode.startsWith('fp') ? 'a float out of range' : 'division by zero';
    context.remark(`Kept Direct3D's result for ${edge}`, inst);
    if (total.value.kind === 'instruction') total.value.takeName(inst);
    inst.replaceWith(total.value);
  }
}

function totalFormOf(inst: Instruction): Term | undefined {
  const { opcode, type } = inst;
  if (opcode === 'fptosi' || opcode === 'fptoui') {
    const float = new Site(inst).term(inst.operand(0));
    return float.intrinsic(`${opcode}.sat`, [type, float.type], type);
  }
  if (opcode !== 'udiv' && opcode !== 'urem') return undefined;
  const [dividend, divisor] = inst.operands();
  if (divisor.kind === 'int' && divisor.value !== 0n) return undefined;
  const site = new Site(inst);
  return totalDivision(opcode, site.term(dividend), site.term(divisor));
}
