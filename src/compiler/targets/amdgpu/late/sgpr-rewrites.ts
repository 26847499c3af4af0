/**
 * On RDNA 4, once the vector unit has read a pair of SGPRs, hardware no longer makes a reader wait for a new value in
 * them. That lasts for the rest of the wave, so it is a forward dataflow problem and not a matter of distance.
 *
 * Upstream: AMDGPUWaitSGPRHazards.
 */
import type { PassContext } from '../../../pass/pass.ts';
import type { Encoding } from '../isa/opcode.ts';
import { registerIndex, registerBank, VCC_INDEX, type Register } from '../isa/registers.ts';
import { MachineBuilder } from '../mir/builder.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { immediate } from '../mir/operand.ts';
import {
  delayRelocations,
  NOTHING,
  SALU_RESULTS,
  VALU_SGPR_RESULTS,
  VALU_VCC_RESULTS,
  waitsFor,
} from './dependency-waits.ts';

/** Sets of SGPRs, a bit for each. */
interface State {
  /** Both halves of each pair that the vector unit may have read. */
  exposed: bigint;
  /** Those of them that each unit may still be writing. */
  scalarWrites: bigint;
  vectorWrites: bigint;
}

const WAIT_FOR_EVERY_WRITE: readonly Encoding[] = ['smem', 'mubuf', 'mimg'];

const VCC = 3n << BigInt(VCC_INDEX);
const ALL = (4n << BigInt(VCC_INDEX)) - 1n;

export function waitForRewrittenSgprs(fn: MachineFunction, context: PassContext): void {
  const atStart = solve(fn);
  for (const block of fn.blocks) {
    const builder = new MachineBuilder(fn);
    const pauses = new Set<MachineInstr>();
    const state = atStart[block.index];
    for (const instr of block.instructions) {
      const wait = advance(state, instr);
      builder.from = instr;
      if (wait !== NOTHING) {
        const pause = builder.append('s_waitcnt_depctr', [], [immediate(wait)]);
        context.remark('Added a pause, because an SGPR that the vector unit has read was written again', pause, instr);
        pauses.add(pause);
      }
      builder.output.push(instr);
    }
    block.setInstructions(builder.output);
    delayRelocations(block.instructions, pauses);
  }
}

/**
 * A wait clears more than what asked for it, so a larger state at a block's start can give a smaller one at its end.
 * The states only ever grow all the same, and each holds at least what its predecessors leave.
 */
function solve(fn: MachineFunction): State[] {
  const { successors } = fn.cfg();
  const atStart = fn.blocks.map((): State => ({ exposed: 0n, scalarWrites: 0n, vectorWrites: 0n }));
  if (fn.kind === 'function') atStart[0].exposed = ALL;
  const stale = new Set<MachineBlock>(fn.blocks);
  for (const block of stale) {
    stale.delete(block);
    const state = { ...atStart[block.index] };
    for (const instr of block.instructions) advance(state, instr);
    for (const index of successors[block.index]) if (merge(atStart[index], state)) stale.add(fn.blocks[index]);
  }
  return atStart;
}

function merge(into: State, from: State): boolean {
  const grown = (['exposed', 'scalarWrites', 'vectorWrites'] as const).filter((set) => (from[set] & ~into[set]) !== 0n);
  for (const set of grown) into[set] |= from[set];
  return grown.length > 0;
}

function setOf(registers: readonly Register[], wholePairs = false): bigint {
  let set = 0n;
  for (const register of registers) {
    const index = registerIndex(register);
    if (registerBank(register) === 'sgpr' && index <= VCC_INDEX + 1)
      set |= wholePairs ? 3n << BigInt(index & ~1) : 1n << BigInt(index);
  }
  return set;
}

/** Moves the state past an instruction, and gives the wait that it needs. */
function advance(state: State, instr: MachineInstr): number {
  const { name, opcode, reads, writes } = instr;
  if (opcode.unit === 'vmem' || opcode.unit === 'smem') {
    if (opcode.memory && WAIT_FOR_EVERY_WRITE.includes(opcode.encoding)) state.scalarWrites = state.vectorWrites = 0n;
    return NOTHING;
  }
  const isVector = instr.runsOn('valu');
  // Neither side of a call sees what the other has in flight.
  const leaves = name === 's_swappc_b64' || name === 's_setpc_b64' || name === 'si_return';
  const read = leaves ? ALL : setOf(reads);
  const fromVector = isVector || leaves ? read & state.vectorWrites : 0n;
  let wait = NOTHING;
  if (read & state.scalarWrites) wait &= SALU_RESULTS;
  if (fromVector & VCC) wait &= VALU_VCC_RESULTS;
  if (fromVector & ~VCC) wait &= VALU_SGPR_RESULTS;

  const covers = (kind: number): boolean => (wait & ~kind) === 0 || waitsFor(instr, kind);
  if (covers(SALU_RESULTS)) state.scalarWrites = 0n;
  // The scalar unit waits for the vector unit's results by itself.
  const scalarRead = isVector || opcode.unit === 'pseudo' ? 0n : read & state.exposed;
  if (covers(VALU_VCC_RESULTS) || scalarRead & VCC) state.vectorWrites &= ~VCC;
  if (covers(VALU_SGPR_RESULTS) || scalarRead & ~VCC) state.vectorWrites &= VCC;

  if (isVector) state.exposed |= setOf(reads, true);
  if (name === 's_swappc_b64') state.exposed = ALL;
  state[isVector ? 'vectorWrites' : 'scalarWrites'] |= setOf(writes) & state.exposed;
  if (isVector && instr.runsOn('salu')) state.scalarWrites |= setOf(writes) & state.exposed;
  return wait;
}
