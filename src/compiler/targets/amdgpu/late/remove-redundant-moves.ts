/**
 * Removes a scalar move whose destination already holds that constant. Nested arms clear the same lane masks again and
 * again, and every buffer access rebuilds the same descriptor words.
 *
 * Upstream: MachineLateInstrsCleanup.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { registerIndex, VCC_INDEX, type Register } from '../isa/registers.ts';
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
      block.removeWhere((instr) => {
        const isRedundant = apply(instr, known);
        if (isRedundant) context.remark('The register already holds this constant', instr);
        return isRedundant;
      });
      atEnd[block.index] = known;
    }
  },
});

/** A predecessor that comes later, as a loop's latch does, is not known yet, and so agrees with nothing. */
function agreed(incoming: readonly (Known | undefined)[]): Known {
  const known: Known = new Map();
  incoming.at(0)?.forEach((value, register) => {
    if (incoming.every((other) => other?.get(register) === value)) known.set(register, value);
  });
  return known;
}

/** Updates what is known, and says whether the instruction changes nothing. */
function apply({ name, writes, uses }: MachineInstr, known: Known): boolean {
  if (name === 's_swappc_b64') known.clear();
  const source = name === 's_mov_b32' || name === 's_mov_b64' ? uses[0] : undefined;
  if (source?.kind !== 'immediate' || registerIndex(writes[0]) >= VCC_INDEX) {
    for (let at = 0; at < writes.length && known.size > 0; at++) known.delete(writes[at]);
    return false;
  }
  const words = [source.value, source.high];
  const isRedundant = writes.every((register, half) => known.get(register) === words[half]);
  writes.forEach((register, half) => known.set(register, words[half]));
  return isRedundant;
}
