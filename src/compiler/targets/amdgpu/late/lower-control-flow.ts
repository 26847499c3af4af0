/**
 * Expands the control-flow pseudo-instructions into arithmetic on EXEC, leaving out restores that change nothing.
 *
 * Upstream: SILowerControlFlow, which runs before register allocation.
 */
import { postorder } from '../../../graph/orders.ts';
import type { MachinePass, PassContext } from '../../../pass/pass.ts';
import { filled } from '../../../support/dense.ts';
import { maskOpcode, opcodeNamed } from '../isa/opcodes.ts';
import { rewriteInstructions, type MachineBuilder } from '../mir/builder.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { execOf, type Operand, type Tuple } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const lowerControlFlow: MachinePass = machinePass({
  name: 'si-lower-control-flow',
  summary: 'Express divergent control flow as changes to EXEC',
  explanation:
    'A wave has one program counter, so it runs both arms of a divergent branch. EXEC says which lanes take part: an ' +
    '`if` saves it and clears the lanes that skip, a loop clears lanes as they leave, and a join sets them again.',
  form: 'physical',
  run(fn, context) {
    dropIdleRestores(fn, context);
    rewriteInstructions(fn, expand);
  },
});

function expand(instr: MachineInstr, builder: MachineBuilder): boolean {
  if (instr.opcode.unit !== 'pseudo' || !instr.opcode.writesExec) return false;
  const { subtarget } = builder.fn;
  const exec = execOf(subtarget);
  const { name } = instr;
  const saved = instr.defs[0];
  const mask = instr.uses[0];
  const become = (stem: string, result: Tuple, ...uses: Operand[]): void => {
    instr.become(opcodeNamed(maskOpcode(stem, subtarget)), [result], uses);
    builder.output.push(instr);
  };
  if (name === 'si_if' || name === 'si_if_else') become('s_and_saveexec', saved, mask);
  else if (name === 'si_wqm') become('s_mov', saved, exec);
  else if (name === 'si_flow') become('s_or_saveexec', saved, mask);
  else if (name === 'si_else') become('s_xor', exec, exec, mask);
  else if (name === 'si_loop') become('s_andn2', exec, exec, mask);
  else become('s_or', exec, exec, mask);
  if (name === 'si_if_else') builder.append(maskOpcode('s_xor', subtarget), [saved], [exec, saved]);
  if (name === 'si_wqm') builder.append(maskOpcode('s_wqm', subtarget), [exec], [exec]);
  return true;
}

/** A restore is idle if the next thing to happen ends the wave, or wakes all of those lanes anyway. */
function dropIdleRestores(fn: MachineFunction, context: PassContext): void {
  const firstEffects = filled<MachineInstr | undefined>(fn.blocks.length, undefined);
  for (const index of postorder(fn.cfg())) {
    const block = fn.blocks[index];
    let next: MachineInstr | undefined;
    for (let position = block.instructions.length - 1; position >= 0; position--) {
      const instr = block.instructions[position];
      const isRestore = instr.name === 'si_end_cf' || instr.name === 'si_end_if';
      if (isRestore && (next?.name === 's_endpgm' || next?.name === 'si_end_if')) {
        context.remark('Dropped an EXEC restore that no instruction would see', instr);
        block.edit().splice(position, 1);
      } else {
        next = instr.name === 's_branch' && instr.target ? firstEffects[instr.target.index] : instr;
      }
    }
    firstEffects[index] = next;
  }
}
