// Floating-point literals. LLVM writes `float` and `double` as doubles, and other formats as lettered bit patterns.

import type { FloatFormat } from '../ir/types.ts';
import { convertFloat, floatToNumber, numberToFloat } from '../support/float.ts';

const LETTERS = { half: 'H', bfloat: 'R', x86_fp80: 'K', fp128: 'L', ppc_fp128: 'M' } as const;
const DIGITS = { half: 4, bfloat: 4, x86_fp80: 20, fp128: 32, ppc_fp128: 32 } as const;

function hex(bits: bigint, digits: number): string {
  return bits.toString(16).toUpperCase().padStart(digits, '0');
}

/** The 128-bit formats are written low word first. */
function inWrittenOrder(format: keyof typeof DIGITS, bits: bigint): bigint {
  return DIGITS[format] === 32 ? (bits >> 64n) | (BigInt.asUintN(64, bits) << 64n) : bits;
}

function doubleBits(literal: string): bigint {
  return literal.startsWith('0x') ? BigInt.asUintN(64, BigInt(literal)) : numberToFloat('double', Number(literal));
}

/** The literal's bits, or undefined if the format cannot hold it exactly. */
export function readFloat(format: FloatFormat, literal: string): bigint | undefined {
  if (/^0x[HRKLM]/.test(literal)) {
    if (format === 'float' || format === 'double' || literal[2] !== LETTERS[format]) return undefined;
    const digits = literal.slice(3);
    return digits.length > DIGITS[format] ? undefined : inWrittenOrder(format, BigInt(`0x${digits}`));
  }
  if (format === 'x86_fp80' || format === 'fp128' || format === 'ppc_fp128') return undefined;
  const wide = doubleBits(literal);
  const bits = convertFloat('double', format, wide);
  return convertFloat(format, 'double', bits) === wide ? bits : undefined;
}

/** What to write instead of a literal that `readFloat` refuses. */
export function suggestFloat(format: FloatFormat, literal: string): string {
  if (format === 'x86_fp80' || format === 'fp128' || format === 'ppc_fp128') {
    return `write 0x${LETTERS[format]} and ${DIGITS[format]} hexadecimal digits`;
  }
  if (/^0x[HRKLM]/.test(literal)) return `0x${literal[2]} starts a literal of another format`;
  return `the nearest is ${spellFloat(format, convertFloat('double', format, doubleBits(literal)), false)}`;
}

/** In decimal if six significant digits are exact, or seven in LLVM 3.7; otherwise in hexadecimal. */
export function spellFloat(format: FloatFormat, bits: bigint, sevenDigits: boolean): string {
  if (format !== 'float' && format !== 'double') {
    return `0x${LETTERS[format]}${hex(inWrittenOrder(format, bits), DIGITS[format])}`;
  }
  const value = floatToNumber(format, bits);
  const decimal = value.toExponential(sevenDigits ? 6 : 5);
  if (!Number.isFinite(value) || Number(decimal) !== value) return `0x${hex(convertFloat(format, 'double', bits), 1)}`;
  const [digits, exponent] = decimal.split('e');
  const sign = Object.is(value, -0) ? '-' : '';
  return `${sign}${digits}${sevenDigits ? '' : '0'}e${exponent[0]}${exponent.slice(1).padStart(2, '0')}`;
}
