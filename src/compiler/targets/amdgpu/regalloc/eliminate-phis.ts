/**
 * Replaces each phi by a carrier: registers that every predecessor copies its input into, and that the block copies the
 * result out of. The carrier is live only across the edges, so the copies are correct in any order and no edge needs
 * splitting. That matters here, because lanes take the bypass edge of an `if` while the wave does not.
 *
 * Upstream: PHIElimination. The method is Sreedhar's first; coalescing then removes nearly all the copies.
 */
import type { MachinePass } from '../../../pass/pass.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { bankOf, isSgpr, isVector, overlaps, type Operand, type Tuple } from '../mir/operand.ts';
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
    const outgoing = new Map<MachineBlock, Transfer[]>(fn.blocks.map((block) => [block, []]));
    for (const block of fn.blocks) replacePhis(fn, block, outgoing);
    for (const [block, transfers] of outgoing) if (transfers.length > 0) fillCarriers(fn, block, transfers);
    fn.form = 'phi-free';
  },
});

/** What one predecessor owes one phi. */
interface Transfer {
  readonly phi: MachineInstr;
  readonly carrier: Tuple;
  readonly source: Operand;
}

function replacePhis(fn: MachineFunction, block: MachineBlock, outgoing: Map<MachineBlock, Transfer[]>): void {
  const phis = block.phis();
  if (phis.length === 0) return;
  const copies = phis.map((phi) => {
    const [result] = phi.defs;
    const carrier = fn.createTuple(bankOf(result), result.registers.length);
    phi.incoming.forEach((from, index) => outgoing.get(from)?.push({ phi, carrier, source: phi.uses[index] }));
    carrier.registers.forEach((register, at) =>
      joinsOf(fn).push({ block, register, phi, result: result.registers[at] }),
    );
    return fn.createInstr('copy', [result], [carrier], phi);
  });
  // An EXEC restore may read a scalar phi, and a vector copy has to wait until the restore has woken its lanes.
  const { instructions, phiEnd, bodyStart } = block;
  block.instructions = [
    ...copies.filter((copy) => isSgpr(copy.defs[0])),
    ...instructions.slice(phiEnd, bodyStart),
    ...copies.filter((copy) => isVector(copy.defs[0])),
    ...instructions.slice(bodyStart),
  ];
}

function fillCarriers(fn: MachineFunction, block: MachineBlock, transfers: readonly Transfer[]): void {
  const { instructions, bodyEnd, branchStart } = block;
  const savedMasks = bodyEnd < branchStart ? instructions[bodyEnd].defs : [];
  const [beforeTail, afterTail]: MachineInstr[][] = [[], []];
  for (const { phi, carrier, source } of readersFirst(transfers)) {
    const isUndefined = source.kind === 'undef';
    const copy = fn.createInstr(isUndefined ? 'implicit_def' : 'copy', [carrier], isUndefined ? [] : [source], phi);
    (savedMasks.some((mask) => overlaps(mask, source)) ? afterTail : beforeTail).push(copy);
  }
  block.instructions = instructions
    .slice(0, bodyEnd)
    .concat(beforeTail, instructions.slice(bodyEnd, branchStart), afterTail, instructions.slice(branchStart));
}

/** Where one phi feeds another, reads its result before refilling its carrier, so that the two can share a register. */
function readersFirst(transfers: readonly Transfer[]): readonly Transfer[] {
  if (transfers.length === 1) return transfers;
  const owners = new Map<Register, Transfer>();
  for (const transfer of transfers)
    for (const register of transfer.phi.defs[0].registers) owners.set(register, transfer);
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
