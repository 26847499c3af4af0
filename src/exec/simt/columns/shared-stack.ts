/**
 * The private memory of a whole wave, for code whose stack slots have fixed sizes. A slot lies at one address in every
 * lane, and holds their copies side by side, so that lane loops can reach them all.
 */
import { Region, UNDEFINED, type Memory } from '../../launch/memory.ts';

/** One alloca or variable. It is used again by later calls and waves. */
export class Slot {
  readonly size: number;
  /** The bytes from one lane's copy to the next, a whole number of words. */
  readonly stride: number;
  readonly bytes: Uint8Array;
  readonly states: Uint16Array;
  readonly words: Int32Array;
  /** Two for each word. */
  readonly statePairs: Int32Array;
  base = 0;
  isInUse = false;
  private readonly nameIn: (lane: number) => string;
  private readonly regions: (Region | undefined)[] = [];

  constructor(nameIn: (lane: number) => string, size: number, laneCount: number) {
    this.nameIn = nameIn;
    this.size = size;
    this.stride = 4 * Math.ceil(size / 4);
    this.bytes = new Uint8Array(this.stride * laneCount);
    this.states = new Uint16Array(this.stride * laneCount);
    this.words = new Int32Array(this.bytes.buffer);
    this.statePairs = new Int32Array(this.states.buffer);
  }

  get name(): string {
    return this.nameIn(0);
  }

  /** A lane's copy, as behaviours see it. */
  regionOf(lane: number): Region {
    const known = this.regions[lane];
    if (known?.base === this.base) return known;
    const [start, end] = [lane * this.stride, lane * this.stride + this.size];
    const storage = { bytes: this.bytes.subarray(start, end), states: this.states.subarray(start, end) };
    return (this.regions[lane] = new Region(this.nameIn(lane), this.base, this.size, { storage }));
  }

  forget(): void {
    this.states.fill(UNDEFINED);
  }
}

export class SharedStack {
  /** In order of address. */
  readonly slots: Slot[] = [];
  private readonly createStack: () => Memory;
  /** Says where slots go, and holds none. */
  private readonly plan: Memory;
  private used = 0;
  private readonly views: (Memory | undefined)[] = [];
  /** For each lane, how many of the regions in its view are still those of `slots`. */
  private readonly current: Int32Array;
  /** The fewest slots that there have been since `current` was last lowered. */
  private fewest = 0;

  constructor(createStack: () => Memory, laneCount: number) {
    this.createStack = createStack;
    this.plan = createStack();
    this.current = new Int32Array(laneCount);
  }

  /** To be called before a slot is made. */
  checkRoom(name: string, size: number): void {
    this.plan.checkRoom(name, size, this.used);
  }

  push(slot: Slot): void {
    if (!this.plan.hasRoom(this.used + slot.size)) this.checkRoom(slot.name, slot.size);
    slot.base = this.plan.addressAfter(this.slots.at(-1));
    slot.isInUse = true;
    this.used += slot.size;
    this.slots.push(slot);
  }

  truncate(count: number): void {
    const { slots } = this;
    while (slots.length > count) {
      const slot = slots[slots.length - 1];
      slot.isInUse = false;
      this.used -= slot.size;
      slots.pop();
    }
    this.fewest = Math.min(this.fewest, count);
  }

  /** The last slot that starts at or below the address. */
  slotAt(address: number): Slot | undefined {
    const { slots } = this;
    let low = 0;
    let high = slots.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (slots[middle].base <= address) low = middle + 1;
      else high = middle;
    }
    return low > 0 ? slots[low - 1] : undefined;
  }

  /** One lane's stack, which is only to be accessed. */
  viewOf(lane: number): Memory {
    const { slots, current, fewest } = this;
    if (fewest < Infinity) for (let at = 0; at < current.length; at++) current[at] = Math.min(current[at], fewest);
    this.fewest = Infinity;
    const view = (this.views[lane] ??= this.createStack());
    if (view.regions.length > current[lane]) view.truncate(current[lane]);
    for (let at = current[lane]; at < slots.length; at++) view.adopt(slots[at].regionOf(lane));
    current[lane] = slots.length;
    return view;
  }
}
