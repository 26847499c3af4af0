/**
 * Replaces each phi by a carrier: registers that every predecessor copies its input into, and that the block copies the
 * result out of. The carrier is live only across the edges, so the copies are correct in any order and no edge needs
 * splitting. That matters here, because lanes take the bypass edge of an `if` while the wave does not.
 *
 * Upstream: PHIElimination. The method is Sreedhar's first; coalescing then removes nearly all the copies.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import { emptyLists } from '../../../support/dense.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { bankOf, isSgpr, overlaps, type Operand, type Tuple } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';
import { joinsOf } from './joins.ts';
import { trackedRegisters } from './liveness.ts';

export const eliminatePhis: MachinePass = machinePass({
  name: 'phi-node-elimination',
  summary: 'Replace phis with copies',
  explanation:
    'Hardware has no phi. Each predecessor copies its value into a shared register just before it changes EXEC or ' +
    'branches, so each lane is left with the value from the path that it took.',
  run(fn) {
    const outgoing = emptyLists<Transfer>(fn.blocks.length);
    for (const block of fn.blocks) replacePhis(fn, block, outgoing);
    for (const block of fn.blocks) if (outgoing[block.index].length > 0) fillCarriers(fn, block, outgoing[block.index]);
    fn.form = 'phi-free';
  },
});

/** What one predecessor owes one phi. */
interface Transfer {
  readonly phi: MachineInstr;
  readonly carrier: Tuple;
  readonly source: Operand;
}

/** `outgoing` is by block. */
function replacePhis(fn: MachineFunction, block: MachineBlock, outgoing: readonly Transfer[][]): void {
  const phis = block.phis();
  if (phis.length === 0) return;
  const joins = joinsOf(fn);
  const scalarCopies: MachineInstr[] = [];
  const vectorCopies: MachineInstr[] = [];
  for (const phi of phis) {
    const result = phi.defs[0];
    const carrier = fn.createTuple(bankOf(result), result.registers.length);
    phi.incoming.forEach((from, index) => outgoing[from.index].push({ phi, carrier, source: phi.uses[index] }));
    carrier.registers.forEach((register, at) => joins.push({ block, register, phi, result: result.registers[at] }));
    (isSgpr(result) ? scalarCopies : vectorCopies).push(fn.createInstr('copy', [result], [carrier], phi));
  }
  // An EXEC restore may read a scalar phi, and a vector copy has to wait until the restore has woken its lanes.
  const { instructions, phiEnd, bodyStart } = block;
  block.setInstructions(
    scalarCopies.concat(instructions.slice(phiEnd, bodyStart), vectorCopies, instructions.slice(bodyStart)),
  );
}

function fillCarriers(fn: MachineFunction, block: MachineBlock, transfers: readonly Transfer[]): void {
  const { instructions, bodyEnd, branchStart } = block;
  const savedMasks = bodyEnd < branchStart ? instructions[bodyEnd].defs : [];
  const beforeTail = instructions.slice(0, bodyEnd);
  const afterTail = instructions.slice(bodyEnd, branchStart);
  for (const { phi, carrier, source } of readersFirst(transfers)) {
    const isUndefined = source.kind === 'undef';
    const copy = fn.createInstr(isUndefined ? 'implicit_def' : 'copy', [carrier], isUndefined ? [] : [source], phi);
    (savedMasks.some((mask) => overlaps(mask, source)) ? afterTail : beforeTail).push(copy);
  }
  block.setInstructions(beforeTail.concat(afterTail, instructions.slice(branchStart)));
}

/** Where one phi feeds another, reads its result before refilling its carrier, so that the two can share a register. */
function readersFirst(transfers: readonly Transfer[]): readonly Transfer[] {
  if (transfers.length === 1) return transfers;
  const owners = new Map<Register, Transfer>();
  for (const transfer of transfers)
    for (const register of transfer.phi.defs[0].registers) owners.set(register, transfer);
  if (!transfers.some(({ source }) => trackedRegisters(source).some((register) => owners.has(register))))
    return transfers;
  const sourcesOf = (transfer: Transfer): Transfer[] =>
    trackedRegisters(transfer.source)
      .flatMap((register) => owners.get(register) ?? [])
      .filter((owner) => owner !== transfer);

  const readers = new Map<Transfer, number>();
  for (const source of transfers.flatMap(sourcesOf)) readers.set(source, (readers.get(source) ?? 0) + 1);
  const ordered = new Set(transfers.filter((transfer) => !readers.has(transfer)));
  for (const transfer of ordered) {
    for (const source of sourcesOf(transfer)) {
      readers.set(source, (readers.get(source) ?? 0) - 1);
      if (readers.get(source) === 0) ordered.add(source);
    }
  }
  // What is left forms cycles, which cost a copy in any order.
  return [...new Set([...ordered, ...transfers])];
}
