/** Registers that only ever hold one constant, which is as cheap to make again as to copy and cheaper than to spill. */
import { isVirtual, keyOf, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate, UNDEF, type Operand } from '../mir/operand.ts';
import { countDefinitions } from './build-ranges.ts';

/** Whether the instruction only puts a constant, or nothing in particular, in virtual registers. */
export function makesConstant({ name, writes, uses }: MachineInstr): boolean {
  const isMove = name === 'copy' || name === 's_mov_b32' || name === 's_mov_b64' || name === 'v_mov_b32';
  return (name === 'implicit_def' || (isMove && uses[0].kind === 'immediate')) && isVirtual(writes[0]);
}

/** The immediate that each such register holds, or `UNDEF`. */
export function findConstants(fn: MachineFunction): Map<Register, Operand> {
  const definitionCounts = countDefinitions(fn);
  const constants = new Map<Register, Operand>();
  for (const { defs, uses } of fn.instructionsWhere(makesConstant)) {
    const source = uses.at(0);
    defs[0].registers.forEach((register, piece) => {
      if (definitionCounts[keyOf(register)] !== 1) return;
      constants.set(
        register,
        source?.kind === 'immediate' ? immediate(piece === 0 ? source.value : source.high) : UNDEF,
      );
    });
  }
  return constants;
}
