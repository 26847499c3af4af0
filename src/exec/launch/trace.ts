/** The record of one wave's run. The interpreter and the emulator write the same form, and one stepper reads it. */
import type { Region } from './memory.ts';

/** The bits of a scalar, the elements of a vector or aggregate, or text: `poison`, `undef`, or where a handle leads. */
export type TraceValue = number | bigint | string | readonly TraceValue[];

/** The whole of a register or IR value after a step has written to it. */
export interface RegisterWrite {
  /** `%sum`, `v3`, `s4`, `vcc`, `exec`. */
  readonly name: string;
  /** An IR type, which says how to show the bits. Machine registers have none. */
  readonly type?: string;
  /** One for each lane, or just one for a scalar register. */
  readonly values: readonly TraceValue[];
}

export interface MemoryWrite {
  readonly region: string;
  readonly offset: number;
  readonly bytes: Uint8Array;
  readonly states: Uint16Array;
}

/** Where a step happened. */
export interface TracePoint {
  /** The id of an IR instruction, or a line of assembly. */
  readonly site: number;
  readonly function: string;
  readonly block: string;
  /** The lanes that were active as the step began. */
  readonly active: bigint;
  /** Lanes that wait to run at other blocks, where that is known. */
  readonly waiting?: readonly { readonly block: string; readonly lanes: bigint }[];
}

export interface TraceStep extends TracePoint {
  readonly registers: RegisterWrite[];
  /** Also holds what other waves stored before this wave's next step. */
  readonly stores: MemoryWrite[];
  /** Memory operations still in flight after the step: the counter that a wait must name, and the site. */
  pending?: readonly { readonly counter: string; readonly site: number }[];
}

export interface Trace {
  readonly waveSize: number;
  /** Registers and memory before the first step. */
  readonly initial: Pick<TraceStep, 'registers' | 'stores'>;
  readonly steps: readonly TraceStep[];
  /** The wave ran on beyond the last step kept. */
  readonly truncated: boolean;
}

const DEFAULT_TRACE_STEPS = 50_000;

/** Collects the trace of one chosen wave. An executor calls `step` and then reports what that instruction wrote. */
export class TraceRecorder implements Trace {
  /** Set by the executor. */
  waveSize = 64;
  readonly initial: Trace['initial'] = { registers: [], stores: [] };
  readonly steps: TraceStep[] = [];
  truncated = false;
  readonly workgroup: number;
  readonly wave: number;
  private readonly maxSteps: number;

  constructor(workgroup: number = 0, wave: number = 0, maxSteps: number = DEFAULT_TRACE_STEPS) {
    this.workgroup = workgroup;
    this.wave = wave;
    this.maxSteps = maxSteps;
  }

  /** For a run that starts again. */
  clear(): void {
    for (const list of [this.steps, this.initial.registers, this.initial.stores]) list.length = 0;
    this.truncated = false;
  }

  /** Whether the wave's steps and register writes are wanted. */
  follows(workgroup: number, wave: number): boolean {
    return workgroup === this.workgroup && wave === this.wave && !this.truncated;
  }

  step(point: TracePoint): void {
    if (this.steps.length < this.maxSteps) this.steps.push({ ...point, registers: [], stores: [] });
    else this.truncated = true;
  }

  register(write: RegisterWrite): void {
    if (!this.truncated) this.current.registers.push(write);
  }

  pending(operations: TraceStep['pending']): void {
    const step = this.steps.at(-1);
    if (step && !this.truncated) step.pending = operations;
  }

  /** Call it after any wave has stored to memory that the traced wave can see, and first for each buffer's contents. */
  store(region: Region, offset: number = 0, size: number = region.size): void {
    if (this.truncated) return;
    const [bytes, states] = [region.bytes.slice(offset, offset + size), region.states.slice(offset, offset + size)];
    this.current.stores.push({ region: region.name, offset, bytes, states });
  }

  private get current(): Trace['initial'] {
    return this.steps.at(-1) ?? this.initial;
  }
}
