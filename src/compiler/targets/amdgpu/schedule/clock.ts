/** When a wave that runs alone would get to each instruction, going through a function from top to bottom. */
import type { Subtarget } from '../isa/subtarget.ts';
import { pipeOf, timingOf } from '../isa/timing.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import { registersOf } from '../mir/operand.ts';
import type { Step } from './dependences.ts';

export class Clock {
  /** What a usual instruction takes if it waits for nothing. */
  readonly cyclesPerStep: number;
  private now = 0;
  private readonly subtarget: Subtarget;
  /** By virtual register. */
  private readonly readyAt: Int32Array;
  /** Scalar loads finish out of turn, so to wait for one is to wait for all. These number such batches. */
  private readonly batchOf: Int32Array;
  private batch = 1;
  private batchEnd = 0;

  constructor({ subtarget, registers }: MachineFunction) {
    this.subtarget = subtarget;
    this.cyclesPerStep = timingOf('vector', subtarget).issue;
    this.readyAt = new Int32Array(registers.length);
    this.batchOf = new Int32Array(registers.length);
  }

  startOf({ reads }: Pick<Step, 'reads'>): number {
    let start = this.now;
    for (const { index } of reads)
      start = Math.max(start, this.batchOf[index] === this.batch ? this.batchEnd : this.readyAt[index]);
    return start;
  }

  latencyOf({ instructions }: Step): number {
    let latency = 0;
    for (const { opcode } of instructions) latency += timingOf(pipeOf(opcode), this.subtarget).latency;
    return latency;
  }

  run({ opcode, defs, uses }: MachineInstr): void {
    const reads = registersOf(uses).filter(({ isVirtual }) => isVirtual);
    const pipe = pipeOf(opcode);
    const { issue, latency } = timingOf(pipe, this.subtarget);
    const start = this.startOf({ reads });
    if (reads.some(({ index }) => this.batchOf[index] === this.batch)) this.batch++;
    if (pipe === 'scalarMemory') this.batchEnd = start + latency;
    for (const { isVirtual, index } of registersOf(defs)) {
      if (!isVirtual) continue;
      this.readyAt[index] = start + latency;
      if (pipe === 'scalarMemory') this.batchOf[index] = this.batch;
    }
    this.now = start + issue;
  }
}
