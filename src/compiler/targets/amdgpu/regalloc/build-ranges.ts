/**
 * The live range of every register of a function without phis.
 *
 * Each instruction has two positions: it reads at the first and writes at the second, so a result may take the register
 * of an operand that dies there. Segments also say which value they hold. A copy passes its source's value on, which
 * lets the two share a register even while both are live (Boissinot and others, "Revisiting Out-of-SSA Translation").
 */
import type { Cfg } from '../../../graph/cfg.ts';
import type { Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { bankOf, registersOf } from '../mir/operand.ts';
import { LiveRange, UNKNOWN_VALUE, type Segment } from './live-range.ts';
import { computeLiveness, keyCount, keyOf, trackedRegisters } from './liveness.ts';

/** The physical registers that a call overwrites. */
export type ClobberList = (call: MachineInstr) => readonly Register[];

export interface LiveRanges {
  /** Indexed by key. A register that is never mentioned has none. */
  readonly ranges: readonly (LiveRange | undefined)[];
  /** The second position of each instruction, by id. */
  readonly writePositions: ReadonlyMap<number, number>;
  readonly definitionCounts: Int32Array;
}

export function buildLiveRanges(fn: MachineFunction, cfg: Cfg, clobbersOf?: ClobberList): LiveRanges {
  const { liveIn, liveOut } = computeLiveness(fn, cfg);
  const definitionCounts = countDefinitions(fn);
  const ranges = Array<LiveRange | undefined>(keyCount(fn)).fill(undefined);
  const latest = Array<Segment | undefined>(keyCount(fn)).fill(undefined);
  const writePositions = new Map<number, number>();
  let position = 0;
  let valueCount = 0;

  const open = (key: number, start: number, end: number, value: number, definition?: MachineInstr): void => {
    latest[key] = (ranges[key] ??= new LiveRange()).append(start, end, value, definition);
  };
  const extend = (key: number, end: number): void => {
    const segment = latest[key];
    if (segment && segment.end < end) segment.end = end;
  };
  const valueOfResult = (instr: MachineInstr, piece: number): number => {
    const source = sameBankSource(instr)?.[piece];
    const value = (source && latest[keyOf(source)]?.value) ?? UNKNOWN_VALUE;
    return value === UNKNOWN_VALUE ? valueCount++ : value;
  };
  const clobber = (call: MachineInstr): void => {
    for (const key of clobbersOf?.(call).map(keyOf) ?? []) {
      const isResult = latest[key]?.end === position + 2;
      if (!isResult) open(key, position + 1, position + 2, valueCount++, call);
    }
  };

  for (const block of fn.blocks) {
    for (const key of liveIn[block.index]) {
      const value = definitionCounts[key] === 1 ? latest[key]?.value : undefined;
      open(key, position, position + 1, value ?? UNKNOWN_VALUE, latest[key]?.definition);
    }
    position++;
    for (const instr of block.instructions) {
      for (const use of instr.uses) for (const register of trackedRegisters(use)) extend(keyOf(register), position + 1);
      for (const register of stillReadWhileWriting(instr)) extend(keyOf(register), position + 2);
      const start = instr.opcode.earlyClobber && fn.subtarget.hasEarlyClobberBug ? position : position + 1;
      for (const def of instr.defs) {
        const registers = trackedRegisters(def);
        for (let piece = 0; piece < registers.length; piece++) {
          open(keyOf(registers[piece]), start, position + 2, valueOfResult(instr, piece), instr);
        }
      }
      if (instr.name === 'si_call') clobber(instr);
      writePositions.set(instr.id, position + 1);
      position += 2;
    }
    for (const key of liveOut[block.index]) extend(key, position);
  }
  return { ranges, writePositions, definitionCounts };
}

const NO_REGISTERS: readonly Register[] = [];

/** The sources whose registers no result may take, which are all but the tied ones. */
function stillReadWhileWriting({ opcode, modifiers, defs, uses }: MachineInstr): readonly Register[] {
  if (!opcode.matrix && !modifiers.asm?.writesEarly) return NO_REGISTERS;
  const written = registersOf(defs);
  return uses.flatMap(trackedRegisters).filter((register) => !written.includes(register));
}

/** The registers that a copy reads, if it stays within one bank. */
export function sameBankSource({ name, defs, uses }: MachineInstr): readonly Register[] | undefined {
  if (name !== 'copy' || uses[0].kind !== 'tuple' || bankOf(uses[0]) !== bankOf(defs[0])) return undefined;
  const isTracked = trackedRegisters(uses[0]).length > 0 && trackedRegisters(defs[0]).length > 0;
  return isTracked ? uses[0].registers : undefined;
}

/** Indexed by key. */
export function countDefinitions(fn: MachineFunction): Int32Array {
  const counts = new Int32Array(keyCount(fn));
  for (const block of fn.blocks) {
    for (const { defs } of block.instructions) {
      for (const def of defs) for (const register of def.registers) counts[keyOf(register)]++;
    }
  }
  return counts;
}
