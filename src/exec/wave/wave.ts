/** The state of one wave. */
import { initialMode } from './alu/mode.ts';
import { agprCount, type Kernel } from './assembly/kernel.ts';
import { Counters } from './checks/counters.ts';
import { breakRule, useUndefined } from './faults.ts';
import type { QuadWatch } from './graphics/quad-watch.ts';
import type { StageWave } from './graphics/stage-wave.ts';
import type { WaveMemory, Word } from './memory/wave-memory.ts';
import type { Processor } from './processors.ts';
import { EXEC, FIRST_AGPR, FIRST_VGPR, MODE, NULL, isVector, registerName } from './registers.ts';

/** Where a register's word for a lane lies in a wave's `values` and `unknown`. A scalar register has just one. */
export function slotOf(register: number, lane: number): number {
  return register < FIRST_VGPR ? register : FIRST_VGPR + (register - FIRST_VGPR) * 64 + lane;
}

export class Wave {
  readonly size: 32 | 64;
  /** Signed, so that every word is a small integer to the engine. */
  readonly values: Int32Array;
  /** For each word of `values`, its undefined bits. */
  readonly unknown: Int32Array;
  readonly memory: WaveMemory;
  readonly counters: Counters;
  /** The index of the next statement. */
  next: number;
  state: 'running' | 'at-barrier' | 'ended' = 'running';
  /** Once it has signalled a split barrier: the lines of the LDS stores that were in flight then. */
  signalled: readonly number[] | undefined = undefined;
  /** The operands that `s_set_gpr_idx_on` displaces. */
  indexMode = 0;
  /** The lane being worked on, for messages. */
  currentLane: number | undefined;
  /** Of a pixel or vertex shader. */
  stage: StageWave | undefined = undefined;
  /** Of a shader that may take derivatives. */
  quads: QuadWatch | undefined = undefined;
  private cachedLanes: readonly number[] = [];
  private cachedLow = 0;
  private cachedHigh = 0;

  constructor(processor: Processor, kernel: Kernel, memory: WaveMemory) {
    const { descriptor } = kernel;
    // The work-item ids arrive in up to three VGPRs, whether or not the kernel counts them.
    const agprs = agprCount(descriptor);
    const slots = slotOf(agprs > 0 ? FIRST_AGPR + agprs : FIRST_VGPR + Math.max(3, descriptor.next_free_vgpr), 0);
    this.size = kernel.waveSize;
    this.values = new Int32Array(slots);
    this.unknown = new Int32Array(slots).fill(-1);
    this.unknown[NULL] = this.unknown[NULL + 1] = 0;
    this.memory = memory;
    this.counters = new Counters(processor);
    this.next = kernel.entry;
    this.write(MODE, 0, initialMode(descriptor, processor));
  }

  /** The lanes whose bit is set in EXEC, in order. */
  get activeLanes(): readonly number[] {
    const { values } = this;
    if (values[EXEC] !== this.cachedLow || values[EXEC + 1] !== this.cachedHigh) {
      const lanes: number[] = [];
      for (let lane = 0; lane < this.size; lane++) if (this.isActive(lane)) lanes.push(lane);
      this.cachedLanes = lanes;
      this.cachedLow = values[EXEC];
      this.cachedHigh = values[EXEC + 1];
    }
    return this.cachedLanes;
  }

  isActive(lane: number): boolean {
    return ((this.values[EXEC + (lane >> 5)] >>> lane) & 1) === 1;
  }

  requireStage(): StageWave {
    return this.stage ?? breakRule('this instruction is only for pixel and vertex shaders');
  }

  read(register: number, lane: number): Word {
    const slot = slotOf(register, lane);
    return { value: this.values[slot], unknown: this.unknown[slot] };
  }

  /** A word on which an address or control flow depends, and which therefore must be defined. */
  require(register: number, lane: number, purpose: string): number {
    const slot = slotOf(register, lane);
    if (this.unknown[slot] === 0) return this.values[slot];
    this.currentLane = isVector(register) ? lane : undefined;
    return useUndefined(`${purpose} in ${registerName(register)}`);
  }

  /** A pair of registers as an address. Those that lose precision in a number are far out of bounds anyway. */
  requirePair(register: number, lane: number, purpose: string): number {
    return (this.require(register, lane, purpose) >>> 0) + this.require(register + 1, lane, purpose) * 2 ** 32;
  }

  /** Sets the bits of `field`, and keeps the others. */
  write(register: number, lane: number, value: number, unknown: number = 0, field: number = -1): void {
    if (register === NULL || register === NULL + 1) return;
    const slot = slotOf(register, lane);
    this.values[slot] = (this.values[slot] & ~field) | (value & field);
    this.unknown[slot] = (this.unknown[slot] & ~field) | (unknown & field);
  }

  writePair(register: number, value: number): void {
    this.write(register, 0, value);
    this.write(register + 1, 0, Math.floor(value / 2 ** 32));
  }
}
