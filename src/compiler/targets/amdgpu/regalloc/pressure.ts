/** Answers "why so many registers?" from the record that the allocator leaves behind. */
import { defined } from '../../../support/assert.ts';
import type { Bank } from '../isa/opcode.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import type { LiveRanges } from './build-ranges.ts';
import type { Assignment } from './check.ts';
import { registerWithKey } from './liveness.ts';

export type Pressure = Record<Bank, number>;

/** One value's time in a physical register: the positions from `start` up to but not including `end`. */
export interface Stay {
  readonly register: Register;
  readonly start: number;
  readonly end: number;
  /** The instruction that wrote it, or where paths have met, one of those that may have. */
  readonly definition: MachineInstr | undefined;
  readonly valueName: string | undefined;
}

const allocations = new WeakMap<MachineFunction, LiveRanges & { readonly assignment: Assignment }>();

export function recordAllocation(fn: MachineFunction, live: LiveRanges, assignment: Assignment): void {
  allocations.set(fn, { ...live, assignment });
}

function staysOf(fn: MachineFunction): Stay[] {
  const { ranges, assignment } = defined(allocations.get(fn), "the allocator's record");
  return ranges.flatMap((range, key) => {
    if (!range) return [];
    const name = registerWithKey(fn, key);
    const [register, valueName] = [name.isVirtual ? assignment(name) : name, fn.valueNames.get(name)];
    return range.segments.map(({ start, end, definition }) => ({ register, start, end, definition, valueName }));
  });
}

/** The values in registers once the instruction has written its results, one for each register, in register order. */
export function liveValuesAt(fn: MachineFunction, instr: MachineInstr): Stay[] {
  const position = positionsOf(fn).get(instr) ?? -1;
  const byRegister = new Map<Register, Stay>();
  for (const stay of staysOf(fn)) {
    if (stay.start <= position && position < stay.end) byRegister.set(stay.register, stay);
  }
  const rank = ({ register }: Stay): number => (register.bank === 'vgpr' ? 0 : 1);
  return [...byRegister.values()].sort((a, b) => rank(a) - rank(b) || a.register.index - b.register.index);
}

/** How many registers of each bank are live after each instruction. */
export function pressureOf(fn: MachineFunction): Map<MachineInstr, Pressure> {
  const stays = staysOf(fn);
  const length = stays.reduce((last, { end }) => Math.max(last, end), 0) + 1;
  const live = { sgpr: new Int32Array(length), vgpr: new Int32Array(length) };
  // Copies of one value may share a register, which counts once.
  const countedUntil = new Map<Register, number>();
  for (const { register, start, end } of stays.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, countedUntil.get(register) ?? 0);
    if (from >= end) continue;
    live[register.bank][from]++;
    live[register.bank][end]--;
    countedUntil.set(register, end);
  }
  for (const counts of [live.sgpr, live.vgpr]) for (let at = 1; at < length; at++) counts[at] += counts[at - 1];
  const entries = [...positionsOf(fn)].map(
    ([instr, at]) => [instr, { sgpr: live.sgpr[at] ?? 0, vgpr: live.vgpr[at] ?? 0 }] as const,
  );
  return new Map(entries);
}

/** An instruction that was added after allocation, such as a wait, stands just before the one that it was added for. */
function positionsOf(fn: MachineFunction): Map<MachineInstr, number> {
  const known = defined(allocations.get(fn), "the allocator's record").writePositions;
  const positions = new Map<MachineInstr, number>();
  let position = 0;
  for (const instr of fn.instructions()) {
    const ofParent = known.get(instr.origin.parents[0]);
    const isPause = instr.opcode.unit === 'control';
    position = known.get(instr.id) ?? (ofParent === undefined ? position : ofParent - Number(isPause));
    positions.set(instr, position);
  }
  return positions;
}
