/** Inline constants: values that an instruction encodes for free, with no literal and no use of the constant bus. */
import type { SourceType } from './opcode.ts';
import type { Subtarget } from './subtarget.ts';

/** Up to 64 bits, as two signed 32-bit halves. Only 64-bit operands read `high`. */
export interface Bits {
  readonly value: number;
  readonly high: number;
}

/** Each spelling with its bits as f16, as f32, and as the high half of an f64. */
const FLOATS = [
  { text: '0.5', f16: 0x3800, f32: 0x3f000000, f64: 0x3fe00000 },
  { text: '1.0', f16: 0x3c00, f32: 0x3f800000, f64: 0x3ff00000 },
  { text: '2.0', f16: 0x4000, f32: 0x40000000, f64: 0x40000000 },
  { text: '4.0', f16: 0x4400, f32: 0x40800000, f64: 0x40100000 },
];

const INVERSE_2PI = { text: '0.15915494', f16: 0x3118, f32: 0x3e22f983 };

export function isInlineInteger(value: number): boolean {
  return value >= -16 && value <= 64;
}

/** How the constant is spelled if it is inline for an operand of this type. */
export function inlineSpelling({ value, high }: Bits, type: SourceType, subtarget: Subtarget): string | undefined {
  if (type === 'b64' || type === 'f64') {
    if (isInlineInteger(value) && high === value >> 31) return String(value);
    return value === 0 ? floatSpelling('f64', high & 0x7fffffff, high < 0) : undefined;
  }
  const isNarrow = type === 'b16' || type === 'f16';
  const signed = isNarrow ? (value << 16) >> 16 : value;
  if (isInlineInteger(signed)) return String(signed);
  if (type === 'b16') return undefined;
  const format = isNarrow ? 'f16' : 'f32';
  if (subtarget.hasInv2Pi && signed === INVERSE_2PI[format]) return INVERSE_2PI.text;
  return floatSpelling(format, signed & (isNarrow ? 0x7fff : 0x7fffffff), signed < 0);
}

export function isInlineConstant(bits: Bits, type: SourceType, subtarget: Subtarget): boolean {
  const isSmall = isInlineInteger(bits.value) && bits.high === bits.value >> 31;
  return isSmall || inlineSpelling(bits, type, subtarget) !== undefined;
}

/**
 * The 32-bit literal that stands for the constant, if there is one. An f64 literal is the high half. For a 64-bit
 * integer we accept only what reads the same whether the hardware extends it with zeros or with its sign.
 */
export function literalFor({ value, high }: Bits, type: SourceType): number | undefined {
  if (type === 'f64') return value === 0 ? high : undefined;
  if (type === 'b64') return high === 0 && value >= 0 ? value : undefined;
  return type === 'b16' || type === 'f16' ? value & 0xffff : value;
}

function floatSpelling(format: 'f16' | 'f32' | 'f64', magnitude: number, isNegative: boolean): string | undefined {
  const text = FLOATS.find((float) => float[format] === magnitude)?.text;
  return text !== undefined && isNegative ? `-${text}` : text;
}
