/**
 * Makes phis in scalar registers right for every lane.
 *
 * A scalar phi follows the wave, which runs both sides of a divergent branch and every iteration that any lane needs.
 * A boolean that arrives on one edge must therefore keep the bits of the lanes that are parked: those that bypassed
 * this side of the branch, or left the loop earlier. The new bits are merged in under EXEC at the end of the
 * predecessor. Upstream counterpart: `si-i1-copies`, which uses an SSA updater; structured flow lets us do without.
 */
import type { Cfg } from '../../../graph/cfg.ts';
import type { Dominance } from '../../../graph/dominators.ts';
import { reversePostorder } from '../../../graph/orders.ts';
import { counted } from '../../../pass/wording.ts';
import { maskOpcode } from '../isa/opcodes.ts';
import type { Register } from '../isa/registers.ts';
import { addIncoming, MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import { NO_MODIFIERS, type MachineInstr } from '../mir/instruction.ts';
import { dominatorsOf } from '../mir/loops.ts';
import { execOf, immediate, isSgpr, sameOperand, UNDEF, type Operand, type Tuple } from '../mir/operand.ts';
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

/** A vector compare keeps zeros, a merge keeps its parked mask, and a phi keeps whatever all its inputs do. */
interface Keeper {
  readonly block: MachineBlock;
  readonly kept: readonly Operand[];
}

const MAX_KEEPERS_VISITED = 32;

class MaskMerger {
  private readonly fn: MachineFunction;
  private readonly dominators: Dominance;
  private readonly cfg: Cfg;
  /** A merged mask takes its inactive lanes from earlier masks. This finds those by its first register. */
  private readonly keepers = new Map<Register, Keeper>();
  private merges = 0;

  constructor(fn: MachineFunction) {
    this.fn = fn;
    this.cfg = fn.cfg();
    this.dominators = dominatorsOf(fn);
  }

  run(): number {
    const scalarPhis = this.fn.blocks.map((block) => block.phis().filter((phi) => isSgpr(phi.defs[0])));
    for (const index of reversePostorder(this.cfg)) {
      const block = this.fn.blocks[index];
      for (const phi of scalarPhis[index]) this.lower(phi, block);
      for (const { opcode, name, defs, uses } of block.instructions) {
        const kept = opcode.encoding === 'vopc' ? [immediate(0)] : name === 'phi' && isSgpr(defs[0]) ? uses : undefined;
        if (kept) this.keepers.set(defs[0].registers[0], { block, kept });
      }
    }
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
      const value = phi.uses[edge];
      const isMerged = bypass !== undefined && !isLatch(from) && this.keeps(value, parked, phi.incoming[bypass]);
      if (!phi.modifiers.perLane) phi.setUse(edge, value.kind === 'undef' ? parked : value);
      else if (!isMerged) phi.setUse(edge, this.maskOnEdge(phi, from, join, parked, value));
      if (branchTarget(from, 's_cbranch_execz') === join) bypasses.push(edge);
    }
    phi.setModifiers(NO_MODIFIERS);
  }

  /** Whether `mask` already has the bits of `parked` in every lane that bypassed the arm which starts at `branch`. */
  private keeps(mask: Operand, parked: Operand, branch: MachineBlock): boolean {
    const pending = [mask];
    for (const next of pending) {
      if (isSameMask(next, parked)) continue;
      const keeper = next.kind === 'tuple' ? this.keepers.get(next.registers[0]) : undefined;
      const isInArm = keeper && keeper.block !== branch && this.dominators.dominates(branch.index, keeper.block.index);
      if (!isInArm || pending.length > MAX_KEEPERS_VISITED) return false;
      for (const kept of keeper.kept) pending.push(kept);
    }
    return true;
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
    for (const index of this.cfg.predecessors[header.index]) {
      addIncoming(carried, index === from.index ? merged : parked, this.fn.blocks[index]);
    }
    header.edit().unshift(carried);
    return merged;
  }

  /** `(parked & ~EXEC) | (active & EXEC)`, at the end of `block`. */
  private merge(phi: MachineInstr, block: MachineBlock, parked: Operand, active: Operand): Operand {
    if (parked.kind === 'undef') return active;
    if (active.kind === 'undef' || isSameMask(parked, active)) return parked;
    const [parkedBits, activeBits] = [uniformBits(parked), uniformBits(active)];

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
    block.edit().splice(endOfCode(block), 0, ...builder.output);
    this.keepers.set(merged.registers[0], { block, kept: [parked] });
    this.merges++;
    return merged;
  }
}

/** 0 or -1, for a constant that is the same in every lane. */
function uniformBits(mask: Operand): number | undefined {
  return mask.kind === 'immediate' ? mask.value : undefined;
}

function isSameMask(a: Operand, b: Operand): boolean {
  return a.kind !== 'undef' && sameOperand(a, b);
}

function isLatch(block: MachineBlock): boolean {
  return branchTarget(block, 's_cbranch_execnz') !== undefined;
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
