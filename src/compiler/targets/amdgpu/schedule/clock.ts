/** When a wave that runs alone would get to each instruction, going through a function from top to bottom. */
import { isVirtual, keyOf } from '../isa/registers.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { pipeOf, timingOf } from '../isa/timing.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';
import type { Step } from './dependences.ts';

export class Clock {
  /** What a usual instruction takes if it waits for nothing. */
  readonly cyclesPerStep: number;
  private now = 0;
  private readonly subtarget: Subtarget;
  /** By key. */
  private readonly readyAt: Int32Array;
  /** Scalar loads finish out of turn, so to wait for one is to wait for all. These number such batches. */
  private readonly batchOf: Int32Array;
  private batch = 1;
  private batchEnd = 0;

  constructor({ subtarget, keyCount }: MachineFunction) {
    this.subtarget = subtarget;
    this.cyclesPerStep = timingOf('vector', subtarget).issue;
    this.readyAt = new Int32Array(keyCount);
    this.batchOf = new Int32Array(keyCount);
  }

  startOf({ reads }: Step): number {
    let start = this.now;
    for (let at = 0; at < reads.length; at++) start = Math.max(start, this.arrivalOf(reads[at].key));
    return start;
  }

  latencyOf({ instructions }: Step): number {
    let latency = 0;
    for (const { opcode } of instructions) latency += timingOf(pipeOf(opcode), this.subtarget).latency;
    return latency;
  }

  run({ opcode, reads, writes }: MachineInstr): void {
    const pipe = pipeOf(opcode);
    const { issue, latency } = timingOf(pipe, this.subtarget);
    let start = this.now;
    let endsBatch = false;
    for (let at = 0; at < reads.length; at++) {
      start = Math.max(start, this.arrivalOf(keyOf(reads[at])));
      endsBatch ||= this.batchOf[keyOf(reads[at])] === this.batch;
    }
    if (endsBatch) this.batch++;
    if (pipe === 'scalarMemory') this.batchEnd = start + latency;
    for (let at = 0; at < writes.length; at++) {
      if (!isVirtual(writes[at])) continue;
      this.readyAt[keyOf(writes[at])] = start + latency;
      if (pipe === 'scalarMemory') this.batchOf[keyOf(writes[at])] = this.batch;
    }
    this.now = start + issue;
  }

  private arrivalOf(key: number): number {
    return this.batchOf[key] === this.batch ? this.batchEnd : this.readyAt[key];
  }
}
