/**
 * Binary floating-point formats: their bit patterns, and rounding to them.
 *
 * Every format here embeds in a double, so a value that is not a NaN travels as a plain number. NaNs travel as bits
 * where their payload matters, since the engine may alter a NaN that it holds as a number.
 */

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double';

export type RoundingMode = 'nearest-even' | 'nearest-away' | 'toward-zero' | 'upward' | 'downward';

export interface FloatLayout {
  readonly width: number;
  /** Stored bits of the significand, without the implicit one. */
  readonly fractionBits: number;
  /** The exponent of the largest finite value, which is also the bias. */
  readonly maxExponent: number;
  /** The exponent of the smallest normal value. */
  readonly minExponent: number;
  readonly largest: number;
  readonly signMask: bigint;
  readonly exponentMask: bigint;
  readonly fractionMask: bigint;
  readonly quietBit: bigint;
}

function layout(width: number, fractionBits: number): FloatLayout {
  const maxExponent = 2 ** (width - fractionBits - 2) - 1;
  const signMask = 1n << BigInt(width - 1);
  const fractionMask = (1n << BigInt(fractionBits)) - 1n;
  return {
    width,
    fractionBits,
    maxExponent,
    minExponent: 1 - maxExponent,
    largest: (2 - 2 ** -fractionBits) * 2 ** maxExponent,
    signMask,
    exponentMask: signMask - 1n - fractionMask,
    fractionMask,
    quietBit: 1n << BigInt(fractionBits - 1),
  };
}

export const FLOAT_LAYOUTS: Readonly<Record<FloatFormat, FloatLayout>> = {
  half: layout(16, 10),
  bfloat: layout(16, 7),
  float: layout(32, 23),
  double: layout(64, 52),
};

const scratch = new DataView(new ArrayBuffer(8));

export function float32ToNumber(bits: number): number {
  scratch.setUint32(0, bits);
  return scratch.getFloat32(0);
}

export function numberToFloat32(value: number): number {
  if (Number.isNaN(value)) return 0x7fc00000;
  scratch.setFloat32(0, value);
  return scratch.getUint32(0);
}

export function float16ToNumber(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const fraction = bits & 0x3ff;
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN;
  if (exponent === 0) return sign * fraction * 2 ** -24;
  return sign * (fraction + 0x400) * 2 ** (exponent - 25);
}

export function numberToFloat16(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = isNegative(value) ? 0x8000 : 0;
  const magnitude = Math.abs(roundTo('half', value));
  if (magnitude === Infinity) return sign | 0x7c00;
  if (magnitude < 2 ** -14) return sign | (magnitude * 2 ** 24);
  const exponent = exponentOf(magnitude);
  return sign | ((exponent + 15) << 10) | (magnitude * 2 ** (10 - exponent) - 0x400);
}

/** The exact value of a bit pattern. */
export function floatToNumber(format: FloatFormat, bits: bigint): number {
  switch (format) {
    case 'half':
      return float16ToNumber(Number(bits));
    case 'bfloat':
      return float32ToNumber(Number(bits) << 16);
    case 'float':
      return float32ToNumber(Number(bits));
    case 'double':
      scratch.setBigUint64(0, bits);
      return scratch.getFloat64(0);
  }
}

/** The bits of the nearest value, ties to even. Every NaN becomes the positive quiet one. */
export function numberToFloat(format: FloatFormat, value: number): bigint {
  switch (format) {
    case 'half':
      return BigInt(numberToFloat16(value));
    case 'bfloat':
      return BigInt(numberToFloat32(roundTo('bfloat', value)) >>> 16);
    case 'float':
      return BigInt(numberToFloat32(value));
    case 'double':
      if (Number.isNaN(value)) return 0x7ff8000000000000n;
      scratch.setFloat64(0, value);
      return scratch.getBigUint64(0);
  }
}

/** Changes format. A NaN keeps its sign and the top of its payload, and a signalling one stays so where it can. */
export function convertFloat(from: FloatFormat, to: FloatFormat, bits: bigint): bigint {
  if (!isNaNBits(from, bits)) return numberToFloat(to, floatToNumber(from, bits));
  const source = FLOAT_LAYOUTS[from];
  const target = FLOAT_LAYOUTS[to];
  const payload = (bits & source.fractionMask) << BigInt(target.fractionBits - source.fractionBits);
  const sign = bits & source.signMask ? target.signMask : 0n;
  return sign | target.exponentMask | (payload === 0n ? target.quietBit : payload);
}

export function isNaNBits(format: FloatFormat, bits: bigint): boolean {
  const { signMask, exponentMask } = FLOAT_LAYOUTS[format];
  return (bits & (signMask - 1n)) > exponentMask;
}

/** One of the ten bits that `llvm.is.fpclass` and `v_cmp_class` test, from signalling NaN (1) to +infinity (512). */
export function floatClass(format: FloatFormat, bits: bigint): number {
  const { signMask, exponentMask, fractionMask, quietBit } = FLOAT_LAYOUTS[format];
  if (isNaNBits(format, bits)) return bits & quietBit ? 2 : 1;
  const magnitude = bits & (signMask - 1n);
  const stepsFromZero = magnitude === 0n ? 0 : magnitude <= fractionMask ? 1 : magnitude < exponentMask ? 2 : 3;
  return bits & signMask ? 32 >> stepsFromZero : 64 << stepsFromZero;
}

/** True for -0 too. */
export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** The integer e for which 2^e <= |value| < 2^(e+1), for a finite value other than zero. */
export function exponentOf(value: number): number {
  scratch.setFloat64(0, value);
  const biased = (scratch.getUint16(0) >> 4) & 0x7ff;
  return biased > 0 ? biased - 1023 : exponentOf(value * 2 ** 64) - 64;
}

/** Rounds to a whole number, keeping the sign of zero. */
export function roundToIntegral(value: number, mode: RoundingMode = 'nearest-even'): number {
  if (mode === 'upward') return Math.ceil(value);
  if (mode === 'downward') return Math.floor(value);
  const inner = Math.trunc(value);
  if (mode === 'toward-zero') return inner;
  const rest = Math.abs(value - inner);
  const outward = rest > 0.5 || (rest === 0.5 && (mode === 'nearest-away' || inner % 2 !== 0));
  return outward ? inner + Math.sign(value) : inner;
}

/** Rounds a double to a value of the format. */
export function roundTo(format: FloatFormat, value: number, mode: RoundingMode = 'nearest-even'): number {
  if (format === 'double' || value === 0 || !Number.isFinite(value)) return value;
  if (format === 'float' && mode === 'nearest-even') return Math.fround(value);
  const { fractionBits, minExponent, largest } = FLOAT_LAYOUTS[format];
  const spacing = 2 ** (Math.max(exponentOf(value), minExponent) - fractionBits);
  const rounded = roundToIntegral(value / spacing, mode) * spacing;
  if (Math.abs(rounded) <= largest) return rounded;
  const staysFinite = mode === 'toward-zero' || mode === (value > 0 ? 'downward' : 'upward');
  return Math.sign(value) * (staysFinite ? largest : Infinity);
}
