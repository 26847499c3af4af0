/**
 * The live range of every register of a function without phis.
 *
 * Each instruction has two positions: it reads at the first and writes at the second, so a result may take the register
 * of an operand that dies there. Segments also say which value they hold. A copy passes its source's value on, which
 * lets the two share a register even while both are live (Boissinot and others, "Revisiting Out-of-SSA Translation").
 */
import type { Cfg } from '../../../graph/cfg.ts';
import { filled } from '../../../support/dense.ts';
import { isSpecial, keyOf, type Register } from '../isa/registers.ts';
import type { MachineBlock } from '../mir/block.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { bankOf } from '../mir/operand.ts';
import { LiveRange, UNKNOWN_VALUE, type Segment } from './live-range.ts';
import { computeLiveness } from './liveness.ts';

/** The physical registers that a call overwrites. */
export type ClobberList = (call: MachineInstr) => readonly Register[];

export interface LiveRanges {
  /** Indexed by key. A register that is never mentioned has none. */
  readonly ranges: readonly (LiveRange | undefined)[];
  /** Every instruction in order, and the second position of each. */
  readonly instructions: readonly MachineInstr[];
  readonly writePositions: readonly number[];
  /** The first position of each block, and the one after the last block. */
  readonly blockStarts: readonly number[];
  readonly definitionCounts: Int32Array;
}

export function buildLiveRanges(fn: MachineFunction, cfg: Cfg, clobbersOf?: ClobberList): LiveRanges {
  const { liveIn, liveOut } = computeLiveness(fn, cfg);
  const builder = new RangeBuilder(fn, clobbersOf);
  for (const block of fn.blocks) builder.addBlock(block, liveIn[block.index], liveOut[block.index]);
  return builder;
}

/** The second position of each instruction, by id. */
export function writePositionsById({ instructions, writePositions }: LiveRanges): Map<number, number> {
  return new Map(instructions.map(({ id }, at) => [id, writePositions[at]]));
}

class RangeBuilder implements LiveRanges {
  readonly ranges: (LiveRange | undefined)[];
  readonly instructions: MachineInstr[] = [];
  readonly writePositions: number[] = [];
  readonly blockStarts = [0];
  readonly definitionCounts: Int32Array;
  private readonly latest: (Segment | undefined)[];
  private readonly hasEarlyClobberBug: boolean;
  private readonly clobbersOf: ClobberList | undefined;
  private position = 0;
  private valueCount = 0;

  constructor(fn: MachineFunction, clobbersOf: ClobberList | undefined) {
    this.ranges = filled(fn.keyCount, undefined);
    this.latest = filled(fn.keyCount, undefined);
    this.definitionCounts = countDefinitions(fn);
    this.hasEarlyClobberBug = fn.subtarget.hasEarlyClobberBug;
    this.clobbersOf = clobbersOf;
  }

  addBlock({ instructions }: MachineBlock, liveIn: readonly number[], liveOut: readonly number[]): void {
    for (let at = 0; at < liveIn.length; at++) {
      const key = liveIn[at];
      const latest = this.latest[key];
      const value = latest && this.definitionCounts[key] === 1 ? latest.value : UNKNOWN_VALUE;
      this.open(key, this.position, this.position + 1, value, latest?.definition);
    }
    this.position++;
    for (let at = 0; at < instructions.length; at++) this.addInstr(instructions[at]);
    for (let at = 0; at < liveOut.length; at++) this.extend(liveOut[at], this.position);
    this.blockStarts.push(this.position);
  }

  private addInstr(instr: MachineInstr): void {
    const { opcode, reads, writes } = instr;
    const { position } = this;
    // Then no result may take the registers of a source, unless they are tied.
    const readsWhileWriting = opcode.matrix !== undefined || (opcode.variadic && instr.modifiers.asm?.writesEarly);
    for (let at = 0; at < reads.length; at++) {
      this.extend(keyOf(reads[at]), readsWhileWriting && !writes.includes(reads[at]) ? position + 2 : position + 1);
    }
    const start = opcode.earlyClobber && this.hasEarlyClobberBug ? position : position + 1;
    const sources = sameBankSource(instr);
    for (let at = 0; at < writes.length; at++) {
      if (isSpecial(writes[at])) continue;
      const copied = (sources && this.latest[keyOf(sources[at])]?.value) ?? UNKNOWN_VALUE;
      this.open(keyOf(writes[at]), start, position + 2, copied === UNKNOWN_VALUE ? this.valueCount++ : copied, instr);
    }
    if (instr.name === 'si_call') this.clobber(instr);
    this.instructions.push(instr);
    this.writePositions.push(position + 1);
    this.position += 2;
  }

  private clobber(call: MachineInstr): void {
    const { position } = this;
    for (const key of this.clobbersOf?.(call).map(keyOf) ?? []) {
      const isResult = this.latest[key]?.end === position + 2;
      if (!isResult) this.open(key, position + 1, position + 2, this.valueCount++, call);
    }
  }

  private open(key: number, start: number, end: number, value: number, definition: MachineInstr | undefined): void {
    this.latest[key] = (this.ranges[key] ??= new LiveRange()).append(start, end, value, definition);
  }

  private extend(key: number, end: number): void {
    const segment = this.latest[key];
    if (segment && segment.end < end) segment.end = end;
  }
}

/** The registers that a copy reads, if it stays within one bank. */
export function sameBankSource({ name, defs, uses, reads, writes }: MachineInstr): readonly Register[] | undefined {
  if (name !== 'copy' || uses[0].kind !== 'tuple' || bankOf(uses[0]) !== bankOf(defs[0])) return undefined;
  return isSpecial(reads[0]) || isSpecial(writes[0]) ? undefined : reads;
}

/** Indexed by key. */
export function countDefinitions(fn: MachineFunction): Int32Array {
  const counts = new Int32Array(fn.keyCount);
  fn.forEachInstr(({ writes }) => {
    for (let at = 0; at < writes.length; at++) counts[keyOf(writes[at])]++;
  });
  return counts;
}
