/** What the allocator knows about each group: when it starts, what spilling it would cost, and where it would like to be. */
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import { physicalRegister, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { hasShortForm } from '../mir/legality.ts';
import type { Operand } from '../mir/operand.ts';
import { sameBankSource } from './build-ranges.ts';
import { makesConstant } from './constants.ts';
import type { Group, Groups } from './groups.ts';
import { trackedRegisters } from './liveness.ts';

/** The wish that the cell at `offset` get the same register as `partner`. */
export interface Affinity {
  readonly offset: number;
  readonly partner: Register;
  /** Whether it saves an instruction, and not just four bytes of encoding. */
  readonly savesCopy: boolean;
}

export interface Candidate {
  readonly group: Group;
  readonly start: number;
  /** Positions covered, over all its cells. */
  readonly size: number;
  /** The estimated number of spills and reloads that would run if it lived in memory. */
  spillCost: number;
  readonly affinities: Affinity[];
  /** A memory instruction reads or writes it, which rules out VCC. */
  touchesMemory: boolean;
}

const ASSUMED_TRIP_COUNT = 8;
const DEEPEST_COUNTED_LOOP = 6;
const ACCUMULATING = new Set(['v_fma_f32', 'v_fma_f16', 'v_mad_f32']);

export function findCandidates(fn: MachineFunction, groups: Groups, loops: CycleForest): Candidate[] {
  const candidates = new Map(groups.all().map((group) => [group, createCandidate(group)]));
  const candidateOf = (register: Register | undefined): Candidate | undefined =>
    register?.isVirtual ? candidates.get(groups.cellOf(register).group) : undefined;
  const wish = (register: Register, partner: Register, savesCopy: boolean): void =>
    void candidateOf(register)?.affinities.push({ offset: groups.cellOf(register).offset, partner, savesCopy });

  for (const block of fn.blocks) {
    const frequency = ASSUMED_TRIP_COUNT ** Math.min(loops.depth(block.index), DEEPEST_COUNTED_LOOP);
    for (const instr of block.instructions) {
      const charge = (operand: Operand): void => {
        const registers = trackedRegisters(operand);
        const candidate = candidateOf(registers.at(0));
        if (!candidate) return;
        if (!makesConstant(instr)) candidate.spillCost += frequency * registers.length;
        if (instr.opcode.memory) candidate.touchesMemory = true;
      };
      instr.defs.forEach(charge);
      instr.separateUses.forEach(charge);

      const source = sameBankSource(instr)?.[0];
      const partner = source ?? (ACCUMULATING.has(instr.name) ? trackedRegisters(instr.uses[2]).at(0) : undefined);
      const result = instr.defs.at(0)?.registers[0];
      if (partner && partner.bank === result?.bank) {
        wish(result, partner, source !== undefined);
        wish(partner, result, source !== undefined);
      }
      for (const mask of masksOfShortForm(fn, instr)) wish(mask, physicalRegister('sgpr', VCC_INDEX), false);
    }
  }
  return [...candidates.values()];
}

function createCandidate(group: Group): Candidate {
  const start = group.cells.reduce((first, { range }) => Math.min(first, range.start), Infinity);
  const size = group.cells.reduce((sum, { range }) => sum + range.size, 0);
  return { group, start, size, spillCost: 0, affinities: [], touchesMemory: false };
}

/** The lane masks that would have to be in VCC for the instruction to take its 32-bit form. */
function masksOfShortForm(fn: MachineFunction, { opcode, defs, uses }: MachineInstr): Register[] {
  if (opcode.unit !== 'valu') return [];
  const masks = uses.filter((_, index) => opcode.uses[index].kind === 'mask');
  // A carry comes from an instruction that may have no 32-bit form, and goes to one that has.
  if (hasShortForm(opcode, fn.subtarget)) masks.push(...defs.filter((_, index) => opcode.defs[index].kind === 'mask'));
  return masks.flatMap((mask) => trackedRegisters(mask).slice(0, 1));
}
