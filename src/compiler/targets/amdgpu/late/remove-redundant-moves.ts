/**
 * Removes a scalar move whose destination already holds that constant. Nested arms clear the same lane masks again and
 * again, and every buffer access rebuilds the same descriptor words.
 *
 * Upstream: MachineLateInstrsCleanup.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { VCC_INDEX, type Register } from '../isa/registers.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { machinePass } from '../mir/pass.ts';

/** The constant in each SGPR that is known to hold one. */
type Known = Map<Register, number>;

export const removeRedundantMoves: MachinePass = machinePass({
  name: 'machine-latecleanup',
  summary: 'Remove moves of a constant that is already there',
  explanation:
    'Separate values that are the same constant often end up in the same SGPR, and only the first needs a move.',
  form: 'physical',
  run(fn, context) {
    const { predecessors } = fn.cfg();
    const atEnd: (Known | undefined)[] = [];
    for (const block of fn.blocks) {
      const known = agreed(predecessors[block.index].map((index) => atEnd[index]));
      block.instructions = block.instructions.filter((instr) => {
        const isRedundant = apply(instr, known);
        if (isRedundant) context.remark('The register already holds this constant', instr);
        return !isRedundant;
      });
      atEnd[block.index] = known;
    }
  },
});

/** A predecessor that comes later, as a loop's latch does, is not known yet, and so agrees with nothing. */
function agreed([first, ...others]: readonly (Known | undefined)[]): Known {
  const known: Known = new Map();
  for (const [register, value] of first ?? []) {
    if (others.every((other) => other?.get(register) === value)) known.set(register, value);
  }
  return known;
}

/** Updates what is known, and says whether the instruction changes nothing. */
function apply({ name, defs, uses }: MachineInstr, known: Known): boolean {
  if (name === 's_swappc_b64') known.clear();
  const source = name === 's_mov_b32' || name === 's_mov_b64' ? uses[0] : undefined;
  if (source?.kind !== 'immediate' || defs[0].registers[0].index >= VCC_INDEX) {
    for (const def of defs) for (const register of def.registers) known.delete(register);
    return false;
  }
  const words = [source.value, source.high];
  const isRedundant = defs[0].registers.every((register, half) => known.get(register) === words[half]);
  defs[0].registers.forEach((register, half) => known.set(register, words[half]));
  return isRedundant;
}
