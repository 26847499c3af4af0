import type { RegisterWrite, Trace, TraceStep } from './trace.ts';

export interface TracedByte {
  readonly value: number;
  readonly state: number;
}

/** The state of a traced wave between two steps. Moving either way costs only the steps crossed. */
export class TraceCursor {
  readonly registers: Map<string, RegisterWrite> = new Map();
  /** By region, then by offset. A byte that nothing has written yet is absent. */
  readonly memory: Map<string, Map<number, TracedByte>> = new Map();
  private readonly trace: Trace;
  /** For each step taken, what restores the state before it. */
  private readonly undo: (() => void)[][] = [];

  constructor(trace: Trace) {
    this.trace = trace;
    this.apply(trace.initial);
  }

  /** How many steps have been taken. */
  get position(): number {
    return this.undo.length;
  }

  get next(): TraceStep | undefined {
    return this.trace.steps.at(this.position);
  }

  seek(position: number): void {
    const target = Math.max(0, Math.min(position, this.trace.steps.length));
    while (this.position < target) this.undo.push(this.apply(this.trace.steps[this.position]));
    while (this.position > target) {
      for (const restore of this.undo.pop()?.reverse() ?? []) restore();
    }
  }

  private apply({ registers, stores }: Trace['initial']): (() => void)[] {
    const undo = registers.map((write) => replace(this.registers, write.name, write));
    for (const { region, offset, bytes, states } of stores) {
      const contents = this.memory.get(region) ?? new Map<number, TracedByte>();
      undo.push(replace(this.memory, region, contents));
      bytes.forEach((value, index) => undo.push(replace(contents, offset + index, { value, state: states[index] })));
    }
    return undo;
  }
}

/** Sets a key, and returns what puts it back. */
function replace<Key, Value>(map: Map<Key, Value>, key: Key, value: Value): () => void {
  const previous = map.get(key);
  map.set(key, value);
  return () => (previous === undefined ? map.delete(key) : map.set(key, previous));
}
