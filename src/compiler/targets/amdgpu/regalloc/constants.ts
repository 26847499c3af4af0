/** Registers that only ever hold one constant, which is as cheap to make again as to copy and cheaper than to spill. */
import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate, UNDEF, type Operand } from '../mir/operand.ts';
import { countDefinitions } from './build-ranges.ts';
import { keyOf } from './liveness.ts';

const MOVES = new Set(['copy', 's_mov_b32', 's_mov_b64', 'v_mov_b32']);

/** Whether the instruction only puts a constant, or nothing in particular, in virtual registers. */
export function makesConstant({ name, defs, uses }: MachineInstr): boolean {
  const isConstant = name === 'implicit_def' || (MOVES.has(name) && uses[0].kind === 'immediate');
  return isConstant && defs[0].registers[0].isVirtual;
}

/** The immediate that each such register holds, or `UNDEF`. */
export function findConstants(fn: MachineFunction): Map<Register, Operand> {
  const definitionCounts = countDefinitions(fn);
  const constants = new Map<Register, Operand>();
  for (const { defs, uses } of fn.instructions().filter(makesConstant)) {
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
