/** Values are held in typed arrays only in waves of up to this many lanes, whose sets fit two masks. */
export const MAX_TYPED_LANES = 64;

/** Some lanes of a wave, as a list in order and as the masks of lanes 0 to 31 and 32 to 63. */
export class LaneSet {
  readonly list: readonly number[];
  readonly low: number;
  readonly high: number;
  /** Where each stretch of neighbouring lanes starts and ends, in turn. Counting through one is quicker than a list. */
  readonly runs: readonly number[];

  constructor(list: readonly number[]) {
    let low = 0;
    let high = 0;
    const runs: number[] = [];
    let end = -1;
    for (const lane of list) {
      if (lane === end) runs[runs.length - 1] = lane + 1;
      else runs.push(lane, lane + 1);
      end = lane + 1;
      if (lane < 32) low |= 1 << lane;
      else if (lane < MAX_TYPED_LANES) high |= 1 << lane;
    }
    this.list = list;
    this.low = low;
    this.high = high;
    this.runs = runs;
  }

  get hasWholeQuads(): boolean {
    const { low, high } = this;
    return Math.imul(low & 0x11111111, 15) === low && Math.imul(high & 0x11111111, 15) === high;
  }

  /** The two must have no lane in common. */
  union({ list: others }: LaneSet): LaneSet {
    const count = this.list.length + others.length;
    if (this.list[this.list.length - 1] < count && others[others.length - 1] < count) return lanesBelow(count);
    const merged: number[] = [];
    let next = 0;
    for (const lane of this.list) {
      while (next < others.length && others[next] < lane) merged.push(others[next++]);
      merged.push(lane);
    }
    while (next < others.length) merged.push(others[next++]);
    return new LaneSet(merged);
  }

  filter(keeps: (lane: number) => boolean): LaneSet {
    const kept: number[] = [];
    for (const lane of this.list) if (keeps(lane)) kept.push(lane);
    return kept.length === this.list.length ? this : new LaneSet(kept);
  }
}

export function isInMasks(lane: number, low: number, high: number): boolean {
  return (((lane < 32 ? low : high) >> lane) & 1) === 1;
}

const firstLanes: LaneSet[] = [];

export function lanesBelow(count: number): LaneSet {
  if (!firstLanes[count]) {
    const list: number[] = [];
    while (list.length < count) list.push(list.length);
    firstLanes[count] = new LaneSet(list);
  }
  return firstLanes[count];
}
