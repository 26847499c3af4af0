/**
 * What the allocator knows about each group: when it starts, what spilling it would cost, and where it would like to
 * be.
 */
import type { CycleForest } from '../../../graph/cycle-forest.ts';
import { filled } from '../../../support/dense.ts';
import type { Slot } from '../isa/opcode.ts';
import { isVirtual, physicalRegister, registerBank, VCC_INDEX, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { hasShortForm } from '../mir/legality.ts';
import type { Operand } from '../mir/operand.ts';
import { sameBankSource } from './build-ranges.ts';
import { makesConstant } from './constants.ts';
import type { Group, Groups } from './groups.ts';
import { NEVER } from './live-range.ts';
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
const VCC = physicalRegister('sgpr', VCC_INDEX);

/** How often a block is taken to run for each time that the function does. */
function frequencyOf(block: number, loops: CycleForest): number {
  return ASSUMED_TRIP_COUNT ** Math.min(loops.depth(block), DEEPEST_COUNTED_LOOP);
}

export function findCandidates(fn: MachineFunction, groups: Groups, loops: CycleForest): Candidate[] {
  const candidates = groups.all().map(createCandidate);
  const byKey = filled<Candidate | undefined>(fn.keyCount, undefined);
  for (const candidate of candidates) byKey[candidate.group.key] = candidate;
  const candidateOf = (register: Register): Candidate | undefined =>
    isVirtual(register) ? byKey[groups.cellOf(register).group.key] : undefined;

  const charge = (registers: readonly Register[], cost: number, touchesMemory: boolean): void => {
    for (let at = 0; at < registers.length; at++) {
      const candidate = candidateOf(registers[at]);
      if (!candidate) continue;
      candidate.spillCost += cost;
      candidate.touchesMemory ||= touchesMemory;
    }
  };
  const wish = (register: Register, partner: Register, savesCopy: boolean): void =>
    void candidateOf(register)?.affinities.push({ offset: groups.cellOf(register).offset, partner, savesCopy });
  const wishForVcc = (operands: readonly Operand[], slots: readonly Slot[]): void => {
    for (let at = 0; at < slots.length; at++) {
      const operand = operands[at];
      if (slots[at].kind === 'mask' && operand.kind === 'tuple') wish(operand.registers[0], VCC, false);
    }
  };

  const frequencies = fn.blocks.map(({ index }) => frequencyOf(index, loops));
  fn.forEachInstr((instr, block) => {
    const { opcode, reads, writes } = instr;
    const cost = makesConstant(instr) ? 0 : frequencies[block.index];
    charge(writes, cost, opcode.memory !== undefined);
    charge(reads, cost, opcode.memory !== undefined);

    const source = sameBankSource(instr)?.[0];
    const partner = source ?? accumulatorOf(instr);
    if (partner && registerBank(partner) === registerBank(writes[0])) {
      wish(writes[0], partner, source !== undefined);
      wish(partner, writes[0], source !== undefined);
    }
    if (opcode.unit !== 'valu') return;
    // The 32-bit form has its lane masks in VCC. A carry may come from an instruction that has no such form.
    wishForVcc(instr.uses, opcode.uses);
    if (hasShortForm(opcode, fn.subtarget)) wishForVcc(instr.defs, opcode.defs);
  });
  return candidates;
}

function createCandidate(group: Group): Candidate {
  let start = NEVER;
  let size = 0;
  for (const { range } of group.cells) {
    start = Math.min(start, range.start);
    size += range.size;
  }
  return { group, start, size, spillCost: 0, affinities: [], touchesMemory: false };
}

/** The source that a shorter form of the instruction overwrites with its result. */
function accumulatorOf({ name, uses }: MachineInstr): Register | undefined {
  const accumulates = name === 'v_fma_f32' || name === 'v_fma_f16' || name === 'v_mad_f32';
  return accumulates ? trackedRegisters(uses[2]).at(0) : undefined;
}
