import type { MachineInstr } from '../mir/instruction.ts';

/** Names no value, and so is never the same as another. */
export const UNKNOWN_VALUE = -1;

/** A position after all that there are. */
export const NEVER = 2 ** 30 - 1;

/** The positions from `start` up to but not including `end`, over which a register holds `value`. */
export interface Segment {
  start: number;
  end: number;
  readonly value: number;
  /** The nearest instruction above that writes the register. */
  readonly definition: MachineInstr | undefined;
}

/** Where a register is live, as disjoint segments in order. Two ranges may overlap where they hold the same value. */
export class LiveRange {
  segments: Segment[] = [];

  get start(): number {
    return this.segments.length > 0 ? this.segments[0].start : NEVER;
  }

  /** The number of positions covered. */
  get size(): number {
    let size = 0;
    for (let at = 0; at < this.segments.length; at++) size += this.segments[at].end - this.segments[at].start;
    return size;
  }

  /** Adds a segment after all the others, and gives the one that now ends the range. */
  append(start: number, end: number, value: number, definition: MachineInstr | undefined): Segment {
    const last = this.segments.length > 0 ? this.segments[this.segments.length - 1] : undefined;
    if (last?.end === start && last.value === value) {
      last.end = end;
      return last;
    }
    const segment = { start, end, value, definition };
    // Most ranges are one segment, and a first push would reserve room for seventeen.
    if (last) this.segments.push(segment);
    else this.segments = [segment];
    return segment;
  }

  covers(position: number): boolean {
    return (this.segments.at(this.firstEndingAfter(position))?.start ?? Infinity) <= position;
  }

  removeSegmentAt(position: number): void {
    if (this.covers(position)) this.segments.splice(this.firstEndingAfter(position), 1);
  }

  interferesWith(other: LiveRange): boolean {
    if (other.segments.length > this.segments.length) return other.interferesWith(this);
    const { segments } = this;
    for (let at = 0; at < other.segments.length; at++) {
      const { start, end, value } = other.segments[at];
      for (let index = this.firstEndingAfter(start); index < segments.length && segments[index].start < end; index++) {
        if (value === UNKNOWN_VALUE || segments[index].value !== value) return true;
      }
    }
    return false;
  }

  /** Takes in a range that does not interfere with this one. */
  absorb(other: LiveRange): void {
    const { segments } = this;
    for (let at = 0; at < other.segments.length; at++) {
      const segment = other.segments[at];
      const first = this.firstEndingAfter(segment.start);
      let { start, end } = segment;
      let past = first;
      for (; past < segments.length && segments[past].start < segment.end; past++) {
        start = Math.min(start, segments[past].start);
        end = Math.max(end, segments[past].end);
      }
      const merged = past === first ? segment : { start, end, value: segment.value, definition: segment.definition };
      if (first === segments.length) segments.push(merged);
      else segments.splice(first, past - first, merged);
    }
  }

  private firstEndingAfter(position: number): number {
    let high = this.segments.length;
    // Ranges are mostly placed in program order, and so past all that is there.
    let low = high > 0 && this.segments[high - 1].end <= position ? high : 0;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.segments[middle].end > position) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
