/** How many registers are live along an order of steps, kept up to date while steps are pulled forward. */
import type { Register } from '../isa/registers.ts';
import type { Step } from './dependences.ts';

/** AGPRs count with VGPRs, whose file they share. */
export type File = typeof VECTOR | typeof SCALAR;
export const VECTOR = 0;
export const SCALAR = 1;
export const FILES: readonly File[] = [VECTOR, SCALAR];

/** By file. */
export type Counts = [vector: number, scalar: number];

export function fileOf({ bank }: Register): File {
  return bank === 'sgpr' ? SCALAR : VECTOR;
}

export interface Boundary {
  /** What is live when the region starts. */
  readonly initialPressure: Readonly<Counts>;
  readonly isLiveAfter: (register: Register) => boolean;
}

export class PressureProfile {
  /** The position of the first step that is not placed. */
  first = 0;
  private readonly order: readonly Step[];
  private readonly boundary: Boundary;
  private readonly isPlaced: Uint8Array;
  /** By file and position: what is live once that step has written its results, if the rest keep their order. */
  private readonly levels: readonly Int32Array[];
  /** The positions that have yet to read each register, in order. */
  private readonly readers = new Map<Register, number[]>();
  /** What is live after the steps that are placed. */
  private readonly now: Counts;
  private readonly change: Int32Array;

  constructor(order: readonly Step[], boundary: Boundary) {
    this.order = order;
    this.boundary = boundary;
    this.now = [...boundary.initialPressure];
    this.isPlaced = new Uint8Array(order.length);
    this.change = new Int32Array(order.length);
    this.levels = FILES.map(() => new Int32Array(order.length));
    order.forEach(({ reads }, position) => {
      for (const register of reads)
        if (!this.readers.get(register)?.push(position)) this.readers.set(register, [position]);
    });
    const live = [...this.now];
    order.forEach(({ reads, writes }, position) => {
      for (const register of reads) if (this.diesAt(register, position)) live[fileOf(register)]--;
      for (const register of writes) live[fileOf(register)]++;
      for (const file of FILES) this.levels[file][position] = live[file];
      for (const register of writes) if (this.isUnused(register)) live[fileOf(register)]--;
    });
  }

  /** Whether placing this step next keeps each file within its limit, wherever it makes that file fuller. */
  allows(position: number, limits: Readonly<Counts>): boolean {
    for (const file of FILES) {
      let growth = this.findChange(position, file);
      if (growth <= 0) continue;
      if (this.now[file] + growth > limits[file]) return false;
      for (let at = this.first; at < position; at++) {
        growth += this.change[at];
        if (growth <= 0) break;
        if (!this.isPlaced[at] && this.levels[file][at] + growth > limits[file]) return false;
      }
    }
    return true;
  }

  /** Gives how many vector registers are live just after the step. */
  place(position: number): number {
    const { reads, writes } = this.order[position];
    for (const file of position > this.first ? FILES : []) {
      let growth = this.findChange(position, file);
      for (let at = this.first; at < position; at++) this.levels[file][at] += growth += this.change[at];
    }
    for (const register of reads) {
      const readers = this.readers.get(register) ?? [];
      readers.splice(readers.indexOf(position), 1);
      if (readers.length === 0 && !this.boundary.isLiveAfter(register)) this.now[fileOf(register)]--;
    }
    for (const register of writes) this.now[fileOf(register)]++;
    const [level] = this.now;
    for (const register of writes) if (this.isUnused(register)) this.now[fileOf(register)]--;
    this.isPlaced[position] = 1;
    while (this.isPlaced[this.first]) this.first++;
    return level;
  }

  /** Gives how many more registers are live just after the step if it comes next, and sets `change` to where others then die. */
  private findChange(position: number, file: File): number {
    const { reads, writes } = this.order[position];
    this.change.fill(0, this.first, position + 1);
    let growth = 0;
    for (const register of reads) {
      if (fileOf(register) !== file || !this.diesAt(register, position)) continue;
      const otherReader = this.readers.get(register)?.at(-2);
      if (otherReader === undefined) growth--;
      else this.change[otherReader]--;
    }
    for (const register of writes) if (fileOf(register) === file) growth++;
    return growth;
  }

  private diesAt(register: Register, position: number): boolean {
    return this.readers.get(register)?.at(-1) === position && !this.boundary.isLiveAfter(register);
  }

  private isUnused(register: Register): boolean {
    return !this.readers.has(register) && !this.boundary.isLiveAfter(register);
  }
}
