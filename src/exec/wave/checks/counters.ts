/**
 * The memory operations that a wave has in flight. Here an operation completes only when a wait proves that it has,
 * so code that works on hardware merely because memory was quick is reported.
 */
import type { TraceStep } from '../../launch/trace.ts';
import { breakRule } from '../faults.ts';
import type { CounterName, Instruction } from '../instruction.ts';
import type { Generation } from '../processors.ts';
import { cellName, type Cell } from '../registers.ts';

interface InFlight {
  readonly instruction: Instruction;
  /** The registers that it will write or, under `expcnt`, has yet to read. */
  readonly cells: readonly Cell[];
  /** An operation whose completion implies this one's. */
  readonly endsWith?: InFlight;
  complete: boolean;
}

export function counterLimit(name: CounterName, generation: Generation): number {
  if (name === 'expcnt') return 7;
  return generation >= (name === 'lgkmcnt' ? 10 : 9) ? 63 : 15;
}

class Counter {
  readonly name: CounterName;
  readonly ordered: InFlight[] = [];
  readonly unordered: InFlight[] = [];
  readonly byCell = new Map<Cell, InFlight>();
  private readonly limit: number;

  constructor(name: CounterName, generation: Generation) {
    this.name = name;
    this.limit = counterLimit(name, generation);
  }

  add(operation: InFlight, ordered: boolean): void {
    (ordered ? this.ordered : this.unordered).push(operation);
    for (const cell of operation.cells) this.byCell.set(cell, operation);
    // A full counter stalls the wave until there is room.
    this.wait(this.limit);
  }

  wait(count: number): void {
    if (this.ordered.length > count) this.retire(this.ordered.splice(0, this.ordered.length - count));
    if (count === 0) this.retire(this.unordered.splice(0));
  }

  /** The wait that would complete an operation. */
  waitFor(operation: InFlight): string {
    const position = this.ordered.indexOf(operation);
    return `s_waitcnt ${this.name}(${position < 0 ? 0 : this.ordered.length - 1 - position})`;
  }

  private retire(operations: readonly InFlight[]): void {
    for (const operation of operations) {
      operation.complete = true;
      for (const cell of operation.cells) if (this.byCell.get(cell) === operation) this.byCell.delete(cell);
    }
  }
}

function describe({ instruction: { statement } }: InFlight): string {
  return `the ${statement.mnemonic} on line ${statement.span.line}`;
}

export class Counters {
  private readonly counters: Readonly<Record<CounterName, Counter>>;
  private readonly locksStoreData: boolean;

  constructor(generation: Generation) {
    this.counters = {
      vmcnt: new Counter('vmcnt', generation),
      lgkmcnt: new Counter('lgkmcnt', generation),
      expcnt: new Counter('expcnt', generation),
      vscnt: new Counter('vscnt', generation),
    };
    this.locksStoreData = generation === 6;
  }

  /** Call it before the instruction runs. */
  check(instruction: Instruction): void {
    const { vmcnt, lgkmcnt, expcnt } = this.counters;
    if (vmcnt.byCell.size > 0) checkLoads(vmcnt, instruction);
    if (lgkmcnt.byCell.size > 0) checkLoads(lgkmcnt, instruction);
    if (expcnt.byCell.size > 0) checkStoreData(expcnt, instruction);
  }

  /** Call it after the instruction has run. */
  issue(instruction: Instruction): void {
    const { counted, storeData } = instruction.traits;
    if (!counted) return;
    for (const { counter, ordered } of counted) {
      const operation: InFlight = { instruction, cells: instruction.writes, complete: false };
      this.counters[counter].add(operation, ordered);
      if (this.locksStoreData && storeData && counter === 'vmcnt') {
        this.counters.expcnt.add({ instruction, cells: storeData, endsWith: operation, complete: false }, true);
      }
    }
  }

  wait(counter: CounterName, count: number): void {
    this.counters[counter].wait(count);
  }

  get scalarLoadInFlight(): boolean {
    return this.counters.lgkmcnt.unordered.some(({ instruction }) => instruction.unit === 'scalar-memory');
  }

  inFlight(): NonNullable<TraceStep['pending']> {
    return Object.values(this.counters).flatMap(({ name, ordered, unordered }) =>
      [...ordered, ...unordered].map(({ instruction }) => ({ counter: name, site: instruction.statement.span.line })),
    );
  }

  /** The lines of the stores in flight that may go to LDS. */
  localStoresInFlight(): number[] {
    const { ordered, unordered } = this.counters.lgkmcnt;
    return [...ordered, ...unordered]
      .filter(({ instruction }) => instruction.traits.storeData)
      .map(({ instruction }) => instruction.statement.span.line);
  }
}

function checkLoads(counter: Counter, instruction: Instruction): void {
  for (const cell of instruction.reads) {
    const load = counter.byCell.get(cell);
    if (load)
      breakRule(`${cellName(cell)} is read before ${describe(load)} has finished; it needs ${counter.waitFor(load)}`);
  }
  for (const cell of instruction.writes) {
    const load = counter.byCell.get(cell);
    if (!load || (isOrderedOn(counter, instruction) && isOrderedOn(counter, load.instruction))) continue;
    breakRule(
      `${cellName(cell)} is overwritten before ${describe(load)} has finished; it needs ${counter.waitFor(load)}`,
    );
  }
}

function isOrderedOn({ name }: Counter, { traits }: Instruction): boolean {
  return traits.counted?.some(({ counter, ordered }) => ordered && counter === name) ?? false;
}

function checkStoreData(counter: Counter, instruction: Instruction): void {
  for (const cell of instruction.writes) {
    const store = counter.byCell.get(cell);
    if (!store || store.endsWith?.complete) continue;
    breakRule(
      `${cellName(cell)} is overwritten before ${describe(store)} has read it; it needs ${counter.waitFor(store)}`,
    );
  }
}
