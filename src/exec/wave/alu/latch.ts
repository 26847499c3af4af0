/**
 * The ALU's inputs and outputs for each lane, as bits, and the evaluation that leads from one to the other.
 *
 * Every word has a shadow word that marks its undefined bits. No operation needs a rule for them: a lane with undefined
 * inputs is evaluated again with those bits set in several ways, and the output bits that change are undefined. So
 * `x & 0` is defined, a 16-bit add ignores an undefined high half, and a bit is never wrongly called undefined.
 */
import { float16ToNumber, isNaNBits, numberToFloat16, FLOAT_LAYOUTS } from '../../../compiler/support/float.ts';
import { clampTo } from './bits.ts';
import { FLOAT_FORMATS, INTEGER_RANGES, isFloat, type Operation, type Value, type ValueType } from './operation.ts';

/** The part of the MODE register that arithmetic obeys. In a denormal mode, bit 0 keeps inputs and bit 1 keeps results. */
export interface FloatMode {
  denormals32: number;
  denormals16And64: number;
  ieee: boolean;
  clampsNaNToZero: boolean;
}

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

const KEEPS_INPUTS = 1;
const KEEPS_RESULTS = 2;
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
  private denormals32 = 0;
  private denormals16And64 = 0;

  setSource(at: number, low: number, lowUnknown: number, high: number, highUnknown: number): void {
    this.words[at] = low;
    this.words[at + 1] = high;
    this.unknown[at] = lowUnknown;
    this.unknown[at + 1] = highUnknown;
  }

  /** `anyUnknown` says whether any source has an undefined bit in any of the lanes. */
  evaluate(calculation: Calculation, lanes: readonly number[], mode: FloatMode, anyUnknown: boolean): void {
    const { denormals } = calculation.operation;
    this.denormals32 = denormals ? (denormals === 'keep' ? KEEPS_INPUTS | KEEPS_RESULTS : 0) : mode.denormals32;
    this.denormals16And64 = mode.denormals16And64;
    const { unknown } = this;
    for (const lane of lanes) {
      const base = lane * LANE_WORDS;
      this.evaluateLane(calculation, base, mode);
      unknown[base + RESULT_WORD] = unknown[base + RESULT_WORD + 1] = unknown[base + FLAG_WORD] = 0;
      if (anyUnknown) this.spreadUnknown(calculation, base, mode);
    }
  }

  private evaluateLane(calculation: Calculation, base: number, mode: FloatMode): void {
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
      mode.ieee &&
      (this.signals(result, a, base) || this.signals(result, b, base + 2))
    ) {
      value = NaN;
    }
    if (calculation.clamp || calculation.outputScale !== 1) value = this.modify(calculation, result, value, mode);
    this.write(result, base + RESULT_WORD, value);
  }

  private spreadUnknown(calculation: Calculation, base: number, mode: FloatMode): void {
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
      this.evaluateLane(calculation, SPARE_LANE, mode);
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
        return flushed(this.singles[at], 2 ** -126, this.denormals32 & KEEPS_INPUTS);
      case 'u64':
        return this.unsignedPairs[at >> 1];
      case 'i64':
        return this.signedPairs[at >> 1];
      case 'f64':
        return flushed(this.doubles[at >> 1], 2 ** -1022, this.denormals16And64 & KEEPS_INPUTS);
      case 'u16':
        return word & 0xffff;
      case 'i16':
        return (word << 16) >> 16;
      case 'f16':
        return flushed(float16ToNumber(word & 0xffff), 2 ** -14, this.denormals16And64 & KEEPS_INPUTS);
    }
  }

  /** Every NaN is written as the positive quiet one. */
  private write(type: ValueType, at: number, value: Value): void {
    if (typeof value === 'bigint') {
      this.unsignedPairs[at >> 1] = value;
    } else if (type === 'f32') {
      this.singles[at] = flushed(Math.fround(value), 2 ** -126, this.denormals32 & KEEPS_RESULTS);
      if (Number.isNaN(value)) this.words[at] = 0x7fc00000;
    } else if (type === 'f64') {
      this.doubles[at >> 1] = flushed(value, 2 ** -1022, this.denormals16And64 & KEEPS_RESULTS);
      if (Number.isNaN(value)) this.unsignedPairs[at >> 1] = 0x7ff8000000000000n;
    } else if (type === 'f16') {
      const bits = numberToFloat16(value);
      this.words[at] = bits & 0x7c00 || this.denormals16And64 & KEEPS_RESULTS ? bits : bits & 0x8000;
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

  private modify({ clamp, outputScale }: Calculation, type: ValueType, value: Value, mode: FloatMode): Value {
    const range = INTEGER_RANGES[type];
    if (range) return value < range[0] ? range[0] : value > range[1] ? range[1] : value;
    // Hardware ignores the output scale in IEEE mode and while denormal results are kept.
    const keepsDenormals = (type === 'f32' ? this.denormals32 : this.denormals16And64) & KEEPS_RESULTS;
    const scaled = Number(value) * (mode.ieee || keepsDenormals ? 1 : outputScale);
    if (!clamp) return scaled;
    return Number.isNaN(scaled) && mode.clampsNaNToZero ? 0 : clampTo(scaled, 0, 1);
  }
}

function flushed(value: number, smallestNormal: number, keep: number): number {
  return keep === 0 && Math.abs(value) < smallestNormal ? value * 0 : value;
}
