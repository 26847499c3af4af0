/**
 * Makes phis in scalar registers right for every lane.
 *
 * A scalar phi follows the wave, which runs both sides of a divergent branch and every iteration that any lane needs.
 * A boolean that arrives on one edge must therefore keep the bits of the lanes that are parked: those that bypassed
 * this side of the branch, or left the loop earlier. The new bits are merged in under EXEC at the end of the
 * predecessor. Upstream counterpart: `si-i1-copies`, which uses an SSA updater; structured flow lets us do without.
 */
import { DominatorTree } from '../../../graph/dominators.ts';
import { counted } from '../../../pass/wording.ts';
import { maskOpcode } from '../isa/opcodes.ts';
import { addIncoming, MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock, MachineFunction } from '../mir/function.ts';
import { NO_MODIFIERS, type MachineInstr } from '../mir/instruction.ts';
import { execOf, isSgpr, sameRegisters, UNDEF, type Operand, type Tuple } from '../mir/operand.ts';
import { machinePass } from '../mir/pass.ts';

export const lowerLaneMasks = machinePass({
  name: 'si-i1-copies',
  summary: 'Merge the lane masks that meet in boolean phis',
  explanation:
    'A boolean is one bit for each lane in a scalar register. The wave runs both sides of a divergent branch, so the ' +
    'second side must not overwrite the bits that the first has set: it changes only those of the lanes in EXEC.',
  run(fn, context): void {
    const merges = new MaskMerger(fn).run();
    if (merges > 0) context.remark(`Merged ${counted(merges, 'lane mask')} under EXEC`);
  },
});

class MaskMerger {
  private readonly fn: MachineFunction;
  private readonly dominators: DominatorTree;
  private readonly predecessors: readonly (readonly number[])[];
  private merges = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    const cfg = fn.cfg();
    this.dominators = new DominatorTree(cfg);
    this.predecessors = cfg.predecessors;
  }

  run(): number {
    const scalarPhis = this.fn.blocks.map((block) => block.phis().filter((phi) => isSgpr(phi.defs[0])));
    for (const join of this.fn.blocks) for (const phi of scalarPhis[join.index]) this.lower(phi, join);
    return this.merges;
  }

  private lower(phi: MachineInstr, join: MachineBlock): void {
    const outerFirst = [...phi.incoming.keys()].sort(
      (a, b) => this.depthOf(phi.incoming[a]) - this.depthOf(phi.incoming[b]),
    );
    const bypasses: number[] = [];
    for (const edge of outerFirst) {
      const from = phi.incoming[edge];
      const bypass = bypasses.findLast((other) => this.dominators.dominates(phi.incoming[other].index, from.index));
      const parked = bypass === undefined ? UNDEF : phi.uses[bypass];
      if (phi.modifiers.perLane) phi.uses[edge] = this.maskOnEdge(phi, from, join, parked, phi.uses[edge]);
      else if (phi.uses[edge].kind === 'undef') phi.uses[edge] = parked;
      if (branchTarget(from, 's_cbranch_execz') === join) bypasses.push(edge);
    }
    phi.modifiers = NO_MODIFIERS;
  }

  private depthOf(block: MachineBlock): number {
    return this.dominators.depth(block.index);
  }

  private maskOnEdge(
    phi: MachineInstr,
    from: MachineBlock,
    join: MachineBlock,
    parked: Operand,
    value: Operand,
  ): Operand {
    const header = branchTarget(from, 's_cbranch_execnz');
    // A constant is the same whenever a lane leaves a loop, so it needs no carrying round.
    const isSettled = value.kind !== 'tuple' && parked.kind === 'undef';
    if (header === undefined || header === join || isSettled) return this.merge(phi, from, parked, value);

    const carried = this.fn.createInstr('phi', [this.fn.createMask()], [], phi);
    const merged = this.merge(phi, from, carried.defs[0], value);
    for (const index of this.predecessors[header.index]) {
      addIncoming(carried, index === from.index ? merged : parked, this.fn.blocks[index]);
    }
    header.instructions.unshift(carried);
    return merged;
  }

  /** `(parked & ~EXEC) | (active & EXEC)`, at the end of `block`. */
  private merge(phi: MachineInstr, block: MachineBlock, parked: Operand, active: Operand): Operand {
    if (parked.kind === 'undef') return active;
    if (active.kind === 'undef' || sameRegisters(parked, active)) return parked;
    const [parkedBits, activeBits] = [uniformBits(parked), uniformBits(active)];
    if (parkedBits !== undefined && parkedBits === activeBits) return parked;

    const builder = new MachineBuilder(this.fn, [], phi);
    const exec = execOf(this.fn.subtarget);
    const logic = (stem: string, a: Operand, b: Operand): Tuple =>
      builder.value(maskOpcode(stem, this.fn.subtarget), [a, b]);
    let merged: Tuple;
    if (activeBits === -1)
      merged =
        parkedBits === 0 ? builder.value(maskOpcode('s_mov', this.fn.subtarget), [exec]) : logic('s_or', parked, exec);
    else if (activeBits === 0) merged = logic('s_andn2', parked, exec);
    else if (parkedBits === 0) merged = logic('s_and', active, exec);
    else if (parkedBits === -1) merged = logic('s_orn2', active, exec);
    else merged = logic('s_or', logic('s_andn2', parked, exec), logic('s_and', active, exec));
    block.instructions.splice(endOfCode(block), 0, ...builder.output);
    this.merges++;
    return merged;
  }
}

/** 0 or -1, for a constant that is the same in every lane. */
function uniformBits(mask: Operand): number | undefined {
  return mask.kind === 'immediate' ? mask.value : undefined;
}

function branchTarget(block: MachineBlock, name: string): MachineBlock | undefined {
  const branch = block.instructions.at(-2);
  return branch?.name === name ? branch.target : undefined;
}

/** The last place for code that writes SCC: before the tail, and before the compare that a branch reads. */
function endOfCode({ instructions, bodyEnd }: MachineBlock): number {
  let position = bodyEnd;
  let needsScc = instructions[position].opcode.readsScc;
  while (needsScc) {
    const { opcode } = instructions[--position];
    if (opcode.writesScc) needsScc = opcode.readsScc;
  }
  return position;
}
