/** What must precede what inside a region. */
import { filled } from '../../../support/dense.ts';
import type { MemoryClass } from '../isa/opcode.ts';
import { isVirtual, keyOf, registerBank, type Register } from '../isa/registers.ts';
import type { MachineFunction } from '../mir/function.ts';
import type { MachineInstr } from '../mir/instruction.ts';

/** AGPRs count with VGPRs, whose file they share. */
export type File = typeof VECTOR | typeof SCALAR;
export const VECTOR = 0;
export const SCALAR = 1;

/** By file. */
export type Counts = [vector: number, scalar: number];

export function fileOf(register: Register): File {
  return registerBank(register) === 'sgpr' ? SCALAR : VECTOR;
}

/** A virtual register, as one region sees it. */
export interface RegionValue {
  /** Its place among the region's values. */
  readonly index: number;
  readonly key: number;
  readonly file: File;
  readonly isLiveAfter: boolean;
  /** It is the next value of a phi. */
  readonly feedsPhi: boolean;
  /** Within the region, in order. */
  readonly readers: Step[];
  writer: Step | undefined;
}

/** Instructions that move as one: usually a single one, but a writer of SCC keeps its readers with it. */
export interface Step {
  readonly index: number;
  readonly instructions: readonly MachineInstr[];
  /** Once each. */
  readonly reads: RegionValue[];
  readonly writes: RegionValue[];
  access: MemoryClass['access'] | undefined;
  /** What must come before it. */
  readonly predecessors: Step[];
  /** The length of the longest chain of those. */
  depth: number;
}

export interface Dependences {
  readonly steps: readonly Step[];
  readonly values: readonly RegionValue[];
}

export class StepLinker {
  /** Both are by key. */
  private readonly feedsPhi: Uint8Array;
  private readonly known: (RegionValue | undefined)[];

  constructor(fn: MachineFunction) {
    this.known = filled(fn.keyCount, undefined);
    this.feedsPhi = new Uint8Array(fn.keyCount);
    fn.forEachInstr(({ name, reads }) => {
      for (let at = 0; name === 'phi' && at < reads.length; at++) this.feedsPhi[keyOf(reads[at])] = 1;
    });
  }

  link(bundles: readonly (readonly MachineInstr[])[], isLiveAfter: (key: number) => boolean): Dependences {
    const values: RegionValue[] = [];
    const valueOf = (register: Register): RegionValue => {
      const key = keyOf(register);
      const known = this.known[key];
      if (known) return known;
      const value: RegionValue = {
        index: values.length,
        key,
        file: fileOf(register),
        isLiveAfter: isLiveAfter(key),
        feedsPhi: this.feedsPhi[key] === 1,
        readers: [],
        writer: undefined,
      };
      values.push(value);
      return (this.known[key] = value);
    };
    const memory = new MemoryOrder();
    const steps: Step[] = [];
    for (const instructions of bundles) steps.push(createStep(steps.length, instructions, valueOf, memory));
    for (const { key } of values) this.known[key] = undefined;
    return { steps, values };
  }
}

function createStep(
  index: number,
  instructions: readonly MachineInstr[],
  valueOf: (register: Register) => RegionValue,
  memory: MemoryOrder,
): Step {
  const step: Step = { index, instructions, reads: [], writes: [], access: undefined, predecessors: [], depth: 0 };
  const { predecessors } = step;
  for (const { reads, writes } of instructions) {
    for (let at = 0; at < reads.length; at++) if (isVirtual(reads[at])) addRead(step, valueOf(reads[at]));
    for (let at = 0; at < writes.length; at++) {
      const value = valueOf(writes[at]);
      value.writer = step;
      step.writes.push(value);
    }
  }
  for (const { opcode, modifiers } of instructions) {
    if (!opcode.memory) continue;
    if (step.access === undefined || step.access === 'load') step.access = opcode.memory.access;
    if (!modifiers.invariant) memory.add(step, opcode.memory);
  }
  // Doing the longest chain first keeps the results of the shorter ones from waiting in registers.
  if (predecessors.length > 1) predecessors.sort(deepestFirst);
  if (predecessors.length > 0) step.depth = predecessors[0].depth + 1;
  return step;
}

function addRead(step: Step, value: RegionValue): void {
  const { writer } = value;
  if (writer === step || step.reads.includes(value)) return;
  step.reads.push(value);
  value.readers.push(step);
  if (writer && !step.predecessors.includes(writer)) step.predecessors.push(writer);
}

function deepestFirst(a: Step, b: Step): number {
  return b.depth - a.depth || a.index - b.index;
}

type Heap = 'lds' | 'private' | 'global';

function heapsOf({ space }: MemoryClass): Heap[] {
  if (space === 'flat') return ['lds', 'private', 'global'];
  return [space === 'lds' || space === 'private' ? space : 'global'];
}

/** Within one kind of memory, a store keeps its place among all accesses; loads may pass only each other. */
class MemoryOrder {
  private readonly lastStores: Record<Heap, Step | undefined> = {
    lds: undefined,
    private: undefined,
    global: undefined,
  };
  private readonly loadsSince: Record<Heap, Step[]> = { lds: [], private: [], global: [] };

  add(step: Step, memory: MemoryClass): void {
    for (const heap of heapsOf(memory)) {
      const earlier = [this.lastStores[heap]];
      if (memory.access === 'load') {
        this.loadsSince[heap].push(step);
      } else {
        for (const load of this.loadsSince[heap].splice(0)) earlier.push(load);
        this.lastStores[heap] = step;
      }
      for (const other of earlier) if (other && other !== step) step.predecessors.push(other);
    }
  }
}
