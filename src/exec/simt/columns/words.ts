import { POISON, Undef, type Scalar } from '../../../compiler/ir/fold/datum.ts';
import { isInMasks, type LaneSet } from './lane-set.ts';

/** A buffer of its own costs far more to make than a view does. */
const SLAB_BYTES = 1 << 16;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** Whether the words are all zeros or normal `float`s, in the runs of a `LaneSet`. */
export function areOrdinary(ints: Int32Array, runs: readonly number[]): boolean {
  let signs = 0;
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run], end = runs[run + 1]; at < end; at++) {
      const magnitude = ints[at] & 0x7fffffff;
      // The first term is negative above the greatest float, and the second between zero and the least normal one.
      signs |= (0x7f7fffff - magnitude) | ((magnitude - 0x800000) & (0 - magnitude));
    }
  }
  return signs >= 0;
}

/**
 * One scalar of up to 32 bits in every lane, zero-extended, with its poison and undef beside it. It starts as poison.
 */
export class Words {
  readonly ints: Int32Array;
  /** The same bits. */
  readonly floats: Float32Array;
  /** The lanes that hold poison, or some undefined bit. */
  flawedLow = -1;
  flawedHigh = -1;
  /** Lanes that are known to hold zero or a normal `float`, so that arithmetic need not look again. */
  ordinaryLow = 0;
  ordinaryHigh = 0;
  /** It holds one word in every lane, for good. */
  isConstant = false;
  /** The undefined bits of flawed lanes, where none means poison. Made when first needed. */
  private unknown: Int32Array | undefined = undefined;

  constructor(laneCount: number) {
    if (slabUsed + 4 * laneCount > slab.byteLength) [slab, slabUsed] = [new ArrayBuffer(SLAB_BYTES), 0];
    this.ints = new Int32Array(slab, slabUsed, laneCount);
    this.floats = new Float32Array(slab, slabUsed, laneCount);
    slabUsed += 4 * laneCount;
  }

  isFlawed(lane: number): boolean {
    return isInMasks(lane, this.flawedLow, this.flawedHigh);
  }

  isDefinedIn({ low, high }: LaneSet): boolean {
    return ((this.flawedLow & low) | (this.flawedHigh & high)) === 0;
  }

  /** Whether the lanes all hold one defined value. */
  isUniformIn(lanes: LaneSet): boolean {
    const { ints } = this;
    const { runs } = lanes;
    const first = ints[runs[0]];
    for (let run = 0; !this.isConstant && run < runs.length; run += 2) {
      for (let at = runs[run], end = runs[run + 1]; at < end; at++) if (ints[at] !== first) return false;
    }
    return this.isDefinedIn(lanes);
  }

  /** Of a flawed lane. It is zero for poison. */
  unknownBits(lane: number): number {
    return this.unknown ? this.unknown[lane] : 0;
  }

  get(lane: number): Scalar {
    if (!this.isFlawed(lane)) return BigInt(this.ints[lane] >>> 0);
    const unknown = this.unknownBits(lane);
    return unknown === 0 ? POISON : new Undef(BigInt(this.ints[lane] >>> 0), BigInt(unknown >>> 0));
  }

  set(lane: number, scalar: Scalar): void {
    const bit = 1 << lane;
    if (lane < 32) this.defineMasks(bit, 0);
    else this.defineMasks(0, bit);
    if (typeof scalar === 'bigint') {
      this.ints[lane] = Number(scalar);
    } else if (scalar === POISON) {
      this.flaw(lane, 0);
    } else {
      this.ints[lane] = Number(scalar.bits);
      this.flaw(lane, Number(scalar.unknown));
    }
  }

  /** Makes some bits of a lane undefined, or with none, makes it poison. */
  flaw(lane: number, unknown: number): void {
    const bit = 1 << lane;
    if (lane < 32) this.flawedLow |= bit;
    else this.flawedHigh |= bit;
    if (lane < 32) this.ordinaryLow &= ~bit;
    else this.ordinaryHigh &= ~bit;
    if (unknown !== 0) this.unknown ??= new Int32Array(this.ints.length);
    if (this.unknown) this.unknown[lane] = unknown;
  }

  /** To be called for the lanes whose `ints` or `floats` are written. */
  define({ low, high }: LaneSet): void {
    this.defineMasks(low, high);
  }

  /** The same, for lanes that are known to hold ordinary floats. */
  defineOrdinary({ low, high }: LaneSet): void {
    this.flawedLow &= ~low;
    this.flawedHigh &= ~high;
    this.ordinaryLow |= low;
    this.ordinaryHigh |= high;
  }

  poison({ list, low, high }: LaneSet): void {
    this.defineMasks(low, high);
    this.flawedLow |= low;
    this.flawedHigh |= high;
    if (this.unknown) for (const lane of list) this.unknown[lane] = 0;
  }

  fill(word: number, lanes: LaneSet): void {
    const { ints } = this;
    const { runs } = lanes;
    for (let run = 0; run < runs.length; run += 2) {
      for (let at = runs[run], end = runs[run + 1]; at < end; at++) ints[at] = word;
    }
    this.define(lanes);
  }

  copy(source: Words, { list, runs, low, high }: LaneSet): void {
    const { ints } = this;
    const from = source.ints;
    for (let run = 0; run < runs.length; run += 2) {
      for (let at = runs[run], end = runs[run + 1]; at < end; at++) ints[at] = from[at];
    }
    this.flawedLow ^= (this.flawedLow ^ source.flawedLow) & low;
    this.flawedHigh ^= (this.flawedHigh ^ source.flawedHigh) & high;
    this.ordinaryLow ^= (this.ordinaryLow ^ source.ordinaryLow) & low;
    this.ordinaryHigh ^= (this.ordinaryHigh ^ source.ordinaryHigh) & high;
    if ((this.unknown ?? source.unknown) && ((source.flawedLow & low) | (source.flawedHigh & high)) !== 0) {
      const unknown = (this.unknown ??= new Int32Array(ints.length));
      for (const lane of list) unknown[lane] = source.unknownBits(lane);
    }
  }

  /** Finds out which of the lanes hold ordinary floats. */
  classify(lanes: LaneSet): void {
    if (((lanes.low & ~this.ordinaryLow) | (lanes.high & ~this.ordinaryHigh)) === 0) return;
    if (this.isDefinedIn(lanes) && areOrdinary(this.ints, lanes.runs)) this.defineOrdinary(lanes);
    else this.classifyEach(lanes);
  }

  private classifyEach({ list, low, high }: LaneSet): void {
    const { ints } = this;
    let oddLow = this.flawedLow;
    let oddHigh = this.flawedHigh;
    for (const lane of list) {
      const magnitude = ints[lane] & 0x7fffffff;
      if ((magnitude - 0x800000) >>> 0 < 0x7f000000 || magnitude === 0) continue;
      if (lane < 32) oddLow |= 1 << lane;
      else oddHigh |= 1 << lane;
    }
    this.ordinaryLow |= low & ~oddLow;
    this.ordinaryHigh |= high & ~oddHigh;
  }

  private defineMasks(low: number, high: number): void {
    this.flawedLow &= ~low;
    this.flawedHigh &= ~high;
    this.ordinaryLow &= ~low;
    this.ordinaryHigh &= ~high;
  }
}
