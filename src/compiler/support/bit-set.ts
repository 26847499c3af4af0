/** A set of the integers 0 to `capacity - 1`. Sets that are combined must have the same capacity. */
export class BitSet implements Iterable<number> {
  readonly capacity: number;
  private readonly words: Int32Array;

  constructor(capacity: number) {
    this.capacity = capacity;
    this.words = new Int32Array((capacity + 31) >>> 5);
  }

  has(member: number): boolean {
    return (this.words[member >>> 5] & (1 << member)) !== 0;
  }

  add(member: number): void {
    this.words[member >>> 5] |= 1 << member;
  }

  delete(member: number): void {
    this.words[member >>> 5] &= ~(1 << member);
  }

  /** Returns whether this set grew, which is what a data-flow loop asks. */
  addAll(other: BitSet): boolean {
    let added = 0;
    for (let index = 0; index < this.words.length; index++) {
      added |= other.words[index] & ~this.words[index];
      this.words[index] |= other.words[index];
    }
    return added !== 0;
  }

  deleteAll(other: BitSet): void {
    for (let index = 0; index < this.words.length; index++) this.words[index] &= ~other.words[index];
  }

  clone(): BitSet {
    const copy = new BitSet(this.capacity);
    copy.words.set(this.words);
    return copy;
  }

  /** In ascending order. */
  *[Symbol.iterator](): Iterator<number> {
    for (let index = 0; index < this.words.length; index++) {
      for (let word = this.words[index]; word !== 0; word &= word - 1) yield index * 32 + 31 - Math.clz32(word & -word);
    }
  }
}
