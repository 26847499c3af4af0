/**
 * The ALU's inputs and outputs for each lane, as bits, and the evaluation that leads from one to the other.
 *
 * Every word has a shadow word that marks its undefined bits. No operation needs a rule for them: a lane with undefined
 * inputs is evaluated again with those bits set in several ways, and the output bits that change are undefined. So
 * `x & 0` is defined, a 16-bit add ignores an undefined high half, and a bit is never wrongly called undefined.
 */
import { float16ToNumber, isNaNBits, numberToFloat16, FLOAT_LAYOUTS } from '../../../compiler/support/float.ts';
import { clampTo, signedZero } from './bits.ts';
import {
  CLAMP_NAN_TO_ZERO,
  IEEE,
  KEEP_DENORMAL_INPUTS_16_64,
  KEEP_DENORMAL_INPUTS_32,
  KEEP_DENORMAL_RESULTS_16_64,
  KEEP_DENORMAL_RESULTS_32,
} from './mode.ts';
import { FLOAT_FORMATS, INTEGER_RANGES, isFloat, type Operation, type Value, type ValueType } from './operation.ts';

/** An operation with the modifiers of its result. */
export interface Calculation {
  readonly operation: Operation;
  readonly clamp: boolean;
  /** From `mul:2`, `mul:4` or `div:2`; otherwise 1. */
  readonly outputScale: number;
}

/** A lane's words: two for each of four sources, two for the result, and the flag. */
export const LANE_WORDS = 12;
export const RESULT_WORD = 8;
export const FLAG_WORD = 10;

const KEEP_DENORMALS_32 = KEEP_DENORMAL_INPUTS_32 | KEEP_DENORMAL_RESULTS_32;
const SPARE_LANE = 64 * LANE_WORDS;

/** Values to try for the undefined bits of the four sources. */
const TRIALS: readonly (readonly number[])[] = [
  [0, 0, 0, 0],
  [-1, -1, -1, -1],
  [-1, 0, -1, 0],
  [0, -1, 0, -1],
  [0x3f5a96c3, 0x4136c9a5, 0x40a5693c, 1],
  [~0x3f5a96c3, 0x3ec9365a, ~0x40a5693c, 0],
];

export class Latch {
  readonly words = new Int32Array(SPARE_LANE + LANE_WORDS);
  readonly unknown = new Int32Array(SPARE_LANE);
  private readonly singles = new Float32Array(this.words.buffer);
  private readonly doubles = new Float64Array(this.words.buffer);
  private readonly signedPairs = new BigInt64Array(this.words.buffer);
  private readonly unsignedPairs = new BigUint64Array(this.words.buffer);
  /** The MODE register, as the current operation sees it. */
  private mode = 0;

  setSource(at: number, low: number, lowUnknown: number, high: number, highUnknown: number): void {
    this.words[at] = low;
    this.words[at + 1] = high;
    this.unknown[at] = lowUnknown;
    this.unknown[at + 1] = highUnknown;
  }

  /** `anyUnknown` says whether any source has an undefined bit in any of the lanes. */
  evaluate(calculation: Calculation, lanes: readonly number[], mode: number, anyUnknown: boolean): void {
    const { denormals } = calculation.operation;
    this.mode = denormals ? (mode & ~KEEP_DENORMALS_32) | (denormals === 'keep' ? KEEP_DENORMALS_32 : 0) : mode;
    const { unknown } = this;
    for (const lane of lanes) {
      const base = lane * LANE_WORDS;
      this.evaluateLane(calculation, base);
      unknown[base + RESULT_WORD] = unknown[base + RESULT_WORD + 1] = unknown[base + FLAG_WORD] = 0;
      if (anyUnknown) this.spreadUnknown(calculation, base);
    }
  }

  private evaluateLane(calculation: Calculation, base: number): void {
    const { operation } = calculation;
    const { sources, result } = operation;
    const a = this.read(sources[0], base);
    const b = sources.length > 1 ? this.read(sources[1], base + 2) : 0;
    const c = sources.length > 2 ? this.read(sources[2], base + 4) : 0;
    let value = operation.compute?.(a, b, c, this.words[base + 6]) ?? 0;
    if (operation.flag) this.words[base + FLAG_WORD] = operation.flag(a, b, c, value) ? 1 : 0;
    if (!result) return;
    if (
      operation.quietsSignalling &&
      this.mode & IEEE &&
      (this.signals(result, a, base) || this.signals(result, b, base + 2))
    ) {
      value = NaN;
    }
    if (calculation.clamp || calculation.outputScale !== 1) value = this.modify(calculation, result, value);
    this.write(result, base + RESULT_WORD, value);
  }

  private spreadUnknown(calculation: Calculation, base: number): void {
    const { words, unknown } = this;
    const sourceWords = 2 * calculation.operation.sources.length;
    if (!unknown.subarray(base, base + sourceWords).some(Boolean)) return;
    // The last trial makes the first two sources as alike as they can be, which an equality test needs.
    for (let trial = 0; trial <= TRIALS.length; trial++) {
      words.copyWithin(SPARE_LANE, base, base + LANE_WORDS);
      for (let word = 0; word < sourceWords; word++) {
        const filling = trial < TRIALS.length ? TRIALS[trial][word >> 1] : words[SPARE_LANE + (word ^ 2)];
        words[SPARE_LANE + word] ^= (words[base + word] ^ filling) & unknown[base + word];
      }
      this.evaluateLane(calculation, SPARE_LANE);
      for (let word = RESULT_WORD; word <= FLAG_WORD; word++) {
        unknown[base + word] |= words[base + word] ^ words[SPARE_LANE + word];
      }
    }
  }

  private read(type: ValueType, at: number): Value {
    const word = this.words[at];
    switch (type) {
      case 'i32':
      case 'bit':
      case 'lane':
        return word;
      case 'u32':
        return word >>> 0;
      case 'f32':
        return flushed(this.singles[at], 2 ** -126, this.mode & KEEP_DENORMAL_INPUTS_32);
      case 'u64':
        return this.unsignedPairs[at >> 1];
      case 'i64':
        return this.signedPairs[at >> 1];
      case 'f64':
        return flushed(this.doubles[at >> 1], 2 ** -1022, this.mode & KEEP_DENORMAL_INPUTS_16_64);
      case 'u16':
        return word & 0xffff;
      case 'i16':
        return (word << 16) >> 16;
      case 'f16':
        return flushed(float16ToNumber(word & 0xffff), 2 ** -14, this.mode & KEEP_DENORMAL_INPUTS_16_64);
    }
  }

  /** Every NaN is written as the positive quiet one. */
  private write(type: ValueType, at: number, value: Value): void {
    if (typeof value === 'bigint') {
      this.unsignedPairs[at >> 1] = value;
    } else if (type === 'f32') {
      this.singles[at] = flushed(Math.fround(value), 2 ** -126, this.mode & KEEP_DENORMAL_RESULTS_32);
      if (Number.isNaN(value)) this.words[at] = 0x7fc00000;
    } else if (type === 'f64') {
      this.doubles[at >> 1] = flushed(value, 2 ** -1022, this.mode & KEEP_DENORMAL_RESULTS_16_64);
      if (Number.isNaN(value)) this.unsignedPairs[at >> 1] = 0x7ff8000000000000n;
    } else if (type === 'f16') {
      const bits = numberToFloat16(value);
      this.words[at] = bits & 0x7c00 || this.mode & KEEP_DENORMAL_RESULTS_16_64 ? bits : bits & 0x8000;
    } else {
      this.words[at] = value;
    }
  }

  private signals(type: ValueType, value: Value, at: number): boolean {
    if (!Number.isNaN(value) || !isFloat(type)) return false;
    const format = FLOAT_FORMATS[type];
    const bits = this.unsignedPairs[at >> 1];
    return isNaNBits(format, bits) && (bits & FLOAT_LAYOUTS[format].quietBit) === 0n;
  }

  private modify({ clamp, outputScale }: Calculation, type: ValueType, value: Value): Value {
    const range = INTEGER_RANGES[type];
    if (range) return value < range[0] ? range[0] : value > range[1] ? range[1] : value;
    // Hardware ignores the output scale in IEEE mode and while denormal results are kept.
    const disablesScale = IEEE | (type === 'f32' ? KEEP_DENORMAL_RESULTS_32 : KEEP_DENORMAL_RESULTS_16_64);
    const scaled = Number(value) * (this.mode & disablesScale ? 1 : outputScale);
    if (!clamp) return scaled;
    return Number.isNaN(scaled) && this.mode & CLAMP_NAN_TO_ZERO ? 0 : clampTo(scaled, 0, 1);
  }
}

function flushed(value: number, smallestNormal: number, keep: number): number {
  return keep === 0 && Math.abs(value) < smallestNormal ? signedZero(value) : value;
}
