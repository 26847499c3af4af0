/** Answers "why so many registers?" from the record that the allocator leaves behind. */
import type { Cfg } from '../../../graph/cfg.ts';
import { defined } from '../../../support/assert.ts';
import { Memo } from '../../../support/memo.ts';
import type { Bank } from '../isa/opcode.ts';
import { registerIndex, isVirtual, keyOf, registerBank, type Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { HeldPart, MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { writePositionsById, type LiveRanges } from './build-ranges.ts';
import type { Assignment } from './check.ts';
import { variablesWritten } from './held-variables.ts';
import { joinsOf } from './joins.ts';
import { UNKNOWN_VALUE } from './live-range.ts';
import { registerWithKey } from './liveness.ts';

export type Pressure = Record<Bank, number>;

/** One value's time in a physical register: the positions from `start` up to but not including `end`. */
export interface Stay {
  readonly register: Register;
  readonly start: number;
  readonly end: number;
  /** The instruction that wrote it, or where paths have met, the phi that stood there. */
  readonly definition: MachineInstr | undefined;
  readonly valueName: string | undefined;
  /** The key of its live range. */
  readonly key: number;
}

export interface LiveValue extends Stay {
  /** The variables of the source that it is. */
  readonly parts: readonly HeldPart[];
}

interface Allocation {
  readonly live: LiveRanges;
  readonly assignment: Assignment;
  readonly blocks: readonly MachineBlock[];
  readonly cfg: Cfg;
}

const allocations = new Memo<MachineFunction, Allocation>();

export function recordAllocation(fn: MachineFunction, live: LiveRanges, assignment: Assignment): void {
  allocations.set(fn, { live, assignment, blocks: [...fn.blocks], cfg: fn.cfg() });
}

function staysOf(fn: MachineFunction): Stay[] {
  const { live, assignment } = defined(allocations.get(fn), "the allocator's record");
  return live.ranges.flatMap((range, key) => {
    if (!range) return [];
    const name = registerWithKey(fn, key);
    const [register, valueName] = [isVirtual(name) ? assignment(name) : name, fn.valueNames.get(name)];
    return range.segments.map(({ start, end, definition }) => ({ register, start, end, definition, valueName, key }));
  });
}

/** The values in registers once the instruction has written its results, one for each register, in register order. */
export function liveValuesAt(fn: MachineFunction, instr: MachineInstr): LiveValue[] {
  const position = positionsOf(fn).get(instr) ?? -1;
  const byRegister = new Map<Register, LiveValue>();
  for (const stay of staysOf(fn)) {
    if (stay.start > position || position >= stay.end) continue;
    const value = { ...stay, parts: [], ...reachingDefinition(fn, stay, position) };
    if (value.parts.length > 0 || !byRegister.get(stay.register)?.parts.length) byRegister.set(stay.register, value);
  }
  const rank = ({ register }: Stay): number => ['vgpr', 'agpr', 'sgpr'].indexOf(registerBank(register));
  return [...byRegister.values()].sort(
    (a, b) => rank(a) - rank(b) || registerIndex(a.register) - registerIndex(b.register),
  );
}

/**
 * Searches backwards along edges. The nearest write in the text would be, in a loop, the value from before the loop.
 */
function reachingDefinition(
  fn: MachineFunction,
  { key, register }: Stay,
  position: number,
): Pick<LiveValue, 'definition' | 'parts'> | undefined {
  const { live, blocks, cfg } = defined(allocations.get(fn), "the allocator's record");
  const { ranges, blockStarts: starts } = live;
  const joins = new Map(
    joinsOf(fn)
      .filter((join) => keyOf(join.register) === key)
      .map((join) => [join.block, join]),
  );
  const asked = new Set([position]);
  for (const at of asked) {
    const segment = ranges[key]?.segments.find(({ start, end }) => start <= at && at < end);
    if (!segment || (segment.definition?.name === 'implicit_def' && segment.value !== UNKNOWN_VALUE)) continue;
    const { definition } = segment;
    if (segment.value !== UNKNOWN_VALUE)
      return definition && { definition, parts: variablesWritten(definition, register) };
    const block = starts.findLastIndex((start) => start <= at);
    const join = joins.get(blocks[block]);
    if (join) return { definition: join.phi, parts: fn.variables.get(join.result) ?? [] };
    for (const predecessor of cfg.predecessors[block]) asked.add(starts[predecessor + 1] - 1);
  }
  return undefined;
}

/** How many registers of each bank are live after each instruction. */
export function pressureOf(fn: MachineFunction): Map<MachineInstr, Pressure> {
  const stays = staysOf(fn);
  const length = stays.reduce((last, { end }) => Math.max(last, end), 0) + 1;
  const live = { sgpr: new Int32Array(length), vgpr: new Int32Array(length), agpr: new Int32Array(length) };
  // Copies of one value may share a register, which counts once.
  const countedUntil = new Map<Register, number>();
  for (const { register, start, end } of stays.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, countedUntil.get(register) ?? 0);
    if (from >= end) continue;
    live[registerBank(register)][from]++;
    live[registerBank(register)][end]--;
    countedUntil.set(register, end);
  }
  for (const counts of Object.values(live)) for (let at = 1; at < length; at++) counts[at] += counts[at - 1];
  const entries = [...positionsOf(fn)].map(
    ([instr, at]) => [instr, { sgpr: live.sgpr[at] ?? 0, vgpr: live.vgpr[at] ?? 0, agpr: live.agpr[at] ?? 0 }] as const,
  );
  return new Map(entries);
}

/** An instruction that was added after allocation, such as a wait, stands just before the one that it was added for. */
function positionsOf(fn: MachineFunction): Map<MachineInstr, number> {
  const known = writePositionsById(defined(allocations.get(fn), "the allocator's record").live);
  const positions = new Map<MachineInstr, number>();
  let position = 0;
  let firstHalf: MachineInstr | undefined;
  for (const instr of fn.instructions()) {
    const ofParent = known.get(instr.origin.parents[0]);
    const isPause = instr.opcode.unit === 'control';
    position = known.get(instr.id) ?? (ofParent === undefined ? position : ofParent - Number(isPause));
    positions.set(instr, position);
    // A pair is one line, and writes both its results at once.
    if (firstHalf) positions.set(firstHalf, position);
    firstHalf = instr.modifiers.dual ? instr : undefined;
  }
  return positions;
}
