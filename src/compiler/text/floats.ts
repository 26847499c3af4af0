// Floating-point literals. Up to release 22, LLVM writes `float` and `double` as doubles, and other formats as lettered
// bit patterns. Later releases still read that, so it is what we print.

import { floatType, type FloatFormat } from '../ir/types.ts';
import { convertFloat, floatToNumber, numberToFloat } from '../support/float.ts';
import { readModernFloat, type Reading } from './float-literals.ts';

const LETTERS = { half: 'H', bfloat: 'R', x86_fp80: 'K', fp128: 'L', ppc_fp128: 'M' } as const;
const DIGITS = { half: 4, bfloat: 4, x86_fp80: 20, fp128: 32, ppc_fp128: 32 } as const;

function hex(bits: bigint, digits: number): string {
  return bits.toString(16).toUpperCase().padStart(digits, '0');
}

/** The 128-bit formats are written low word first. */
function inWrittenOrder(format: keyof typeof DIGITS, bits: bigint): bigint {
  return DIGITS[format] === 32 ? (bits >> 64n) | (BigInt.asUintN(64, bits) << 64n) : bits;
}

/** The literal's bits, or why the format cannot hold it. */
export function readFloat(format: FloatFormat, literal: string): Reading {
  if (literal.startsWith('f0x')) {
    const digits = floatType(format).bits / 4;
    return literal.length === 3 + digits ? BigInt(literal.slice(1)) : `its bits are ${digits} hexadecimal digits`;
  }
  if (/^0x[HRKLM]/.test(literal)) return readLettered(format, literal);
  if (/^0x[^.]*$/.test(literal)) return readDoubleBits(format, BigInt.asUintN(64, BigInt(literal)));
  // Nearly every decimal is a double's, or exact, and needs no long arithmetic.
  const wide = Number(literal);
  const quick = Number.isNaN(wide) ? undefined : readDoubleBits(format, numberToFloat('double', wide));
  return typeof quick === 'bigint' ? quick : readModernFloat(format, literal);
}

function readLettered(format: FloatFormat, literal: string): Reading {
  if (format === 'float' || format === 'double' || literal[2] !== LETTERS[format]) {
    return `0x${literal[2]} starts a literal of another format`;
  }
  const digits = literal.slice(3);
  if (digits.length > DIGITS[format]) return `its bits are ${DIGITS[format]} hexadecimal digits`;
  return inWrittenOrder(format, BigInt(`0x${digits}`));
}

function readDoubleBits(format: FloatFormat, wide: bigint): Reading {
  if (format === 'x86_fp80' || format === 'fp128' || format === 'ppc_fp128') {
    return `write 0x${LETTERS[format]} and ${DIGITS[format]} hexadecimal digits`;
  }
  const bits = convertFloat('double', format, wide);
  if (convertFloat(format, 'double', bits) === wide) return bits;
  return `those are the bits of a double, and the nearest ${format} is ${spellFloat(format, bits, false)}`;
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
