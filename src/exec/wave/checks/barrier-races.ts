/** A barrier is not a fence: an LDS store that was still in flight at one is not yet visible to the other waves. */
import { breakRule } from '../faults.ts';

export class BarrierRaces {
  /** For each word of LDS, the wave and the line that last stored to it, and how many barriers had passed. */
  private readonly writers: Int32Array;
  private readonly lines: Int32Array;
  private readonly phases: Int32Array;
  private readonly wait: string;
  private phase = 1;
  /** By wave, the lines of the stores that were in flight at the last barrier. */
  private unfinished: readonly (readonly number[])[] = [];

  /** `wait` is the instruction that finishes a store. */
  constructor(localBytes: number, wait: string = '') {
    this.wait = wait;
    const words = Math.ceil(localBytes / 4);
    this.writers = new Int32Array(words);
    this.lines = new Int32Array(words);
    this.phases = new Int32Array(words);
  }

  passBarrier(unfinished: readonly (readonly number[])[]): void {
    this.phase++;
    this.unfinished = unfinished;
  }

  noteStore(wave: number, line: number, offset: number, size: number): void {
    for (let word = offset >> 2; 4 * word < offset + size; word++) {
      this.writers[word] = wave;
      this.lines[word] = line;
      this.phases[word] = this.phase;
    }
  }

  checkLoad(wave: number, offset: number, size: number): void {
    for (let word = offset >> 2; 4 * word < offset + size; word++) {
      const writer = this.writers[word];
      if (this.phases[word] !== this.phase - 1 || writer === wave) continue;
      if (!this.unfinished.at(writer)?.includes(this.lines[word])) continue;
      const store = `wave ${writer}'s store on line ${this.lines[word]}`;
      breakRule(`this reads LDS that ${store} may not have reached; it needs ${this.wait} before the barrier`);
    }
  }
}
