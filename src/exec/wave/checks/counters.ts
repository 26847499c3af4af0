/**
 * The memory operations that a wave has in flight. Here an operation completes only when a wait proves that it has,
 * so code that works on hardware merely because memory was quick is reported.
 */
import { defined } from '../../../compiler/support/assert.ts';
import type { TraceStep } from '../../launch/trace.ts';
import { breakRule } from '../faults.ts';
import type { AccessKind, CounterName, Instruction } from '../instruction.ts';
import type { Processor } from '../processors.ts';
import { EXEC, cellName, cellsOf, type Cell } from '../registers.ts';

/** An export reads EXEC only when its turn comes, as it does its data. */
const EXEC_CELLS = cellsOf({ first: EXEC, count: 2 });

interface InFlight {
  readonly instruction: Instruction;
  /** The registers that it will write or, if it `isReading`, has yet to read. */
  readonly cells: readonly Cell[];
  readonly isReading?: boolean;
  /** An operation whose completion implies this one's. */
  readonly endsWith?: InFlight;
  complete: boolean;
}

export function spellWait({ waitFields }: Processor, name: CounterName, count: number): string {
  return waitFields ? `s_waitcnt ${name}(${count})` : `s_wait_${name} ${count}`;
}

class Counter {
  readonly name: CounterName;
  readonly ordered: InFlight[] = [];
  readonly unordered: InFlight[] = [];
  readonly byCell = new Map<Cell, InFlight>();
  private readonly limit: number;
  private readonly processor: Processor;

  constructor(name: CounterName, limit: number, processor: Processor) {
    this.name = name;
    this.processor = processor;
    this.limit = limit;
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
    return spellWait(this.processor, this.name, position < 0 ? 0 : this.ordered.length - 1 - position);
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
  private readonly processor: Processor;
  private readonly all: readonly Counter[];

  constructor(processor: Processor) {
    this.processor = processor;
    this.all = Object.entries(processor.counterLimits).map(
      ([name, limit]) => new Counter(name as CounterName, limit, processor),
    );
  }

  /** Call it before the instruction runs. */
  check(instruction: Instruction): void {
    const { exportsInFlight } = instruction.traits;
    if (exportsInFlight !== undefined) this.counterOf('export').wait(exportsInFlight);
    for (const counter of this.all) {
      if (counter.byCell.size === 0) continue;
      if (counter.name === 'expcnt') checkStoreData(counter, instruction);
      this.checkLoads(counter, instruction);
    }
  }

  /** Call it after the instruction has run. */
  issue(instruction: Instruction): void {
    const { counted, storeData } = instruction.traits;
    if (!counted) return;
    for (const { kind, ordered } of counted) {
      const operation: InFlight =
        instruction.unit === 'export'
          ? { instruction, cells: [...(storeData ?? []), ...EXEC_CELLS], isReading: true, complete: false }
          : { instruction, cells: instruction.writes, complete: false };
      this.counterOf(kind).add(operation, ordered);
      if (this.processor.locksStoreData && storeData && instruction.unit === 'vector-memory') {
        this.counterOf('export').add(
          { instruction, cells: storeData, isReading: true, endsWith: operation, complete: false },
          true,
        );
      }
    }
  }

  wait(counter: CounterName, count: number): void {
    this.named(counter).wait(count);
  }

  get scalarLoadInFlight(): boolean {
    return this.counterOf('scalar').unordered.some(({ instruction }) => instruction.unit === 'scalar-memory');
  }

  inFlight(): NonNullable<TraceStep['pending']> {
    return this.all.flatMap(({ name, ordered, unordered }) =>
      [...ordered, ...unordered].map(({ instruction }) => ({ counter: name, site: instruction.statement.span.line })),
    );
  }

  /** The line of a store to memory that has not been waited for. */
  storeInFlight(): number | undefined {
    return this.counterOf('store').ordered.find(({ instruction }) => instruction.traits.storeData)?.instruction
      .statement.span.line;
  }

  /** The lines of the stores in flight that may go to LDS. */
  localStoresInFlight(): number[] {
    const { ordered, unordered } = this.counterOf('lds');
    return [...ordered, ...unordered]
      .filter(({ instruction }) => instruction.traits.storeData)
      .map(({ instruction }) => instruction.statement.span.line);
  }

  private named(name: CounterName): Counter {
    return defined(
      this.all.find((counter) => counter.name === name),
      name,
    );
  }

  private counterOf(kind: AccessKind): Counter {
    return this.named(this.processor.counters[kind]);
  }

  private checkLoads(counter: Counter, instruction: Instruction): void {
    for (const cell of instruction.reads) {
      const load = counter.byCell.get(cell);
      if (load && !load.isReading)
        breakRule(`${cellName(cell)} is read before ${describe(load)} has finished; it needs ${counter.waitFor(load)}`);
    }
    for (const cell of instruction.writes) {
      const load = counter.byCell.get(cell);
      if (!load || load.isReading || this.landsAfter(counter, instruction, load.instruction)) continue;
      breakRule(
        `${cellName(cell)} is overwritten before ${describe(load)} has finished; it needs ${counter.waitFor(load)}`,
      );
    }
  }

  private landsAfter(counter: Counter, later: Instruction, earlier: Instruction): boolean {
    if (later.unit === 'vector-memory' && !this.processor.ordersLoadResults) return false;
    const samples = ({ traits }: Instruction): boolean => traits.counted?.[0].kind === 'sample';
    if (this.processor.graphics?.samplesOvertakeLoads && samples(later) !== samples(earlier)) return false;
    return this.isOrderedOn(counter, later) && this.isOrderedOn(counter, earlier);
  }

  private isOrderedOn(counter: Counter, { traits }: Instruction): boolean {
    return traits.counted?.some(({ kind, ordered }) => ordered && this.counterOf(kind) === counter) ?? false;
  }
}

function checkStoreData(counter: Counter, instruction: Instruction): void {
  for (const cell of instruction.writes) {
    const store = counter.byCell.get(cell);
    if (!store?.isReading || store.endsWith?.complete) continue;
    breakRule(
      `${cellName(cell)} is overwritten before ${describe(store)} has read it; it needs ${counter.waitFor(store)}`,
    );
  }
}
