// The numbers in SPIR-V's text. As in spirv-dis, infinities and NaNs are hexadecimal floats just past the largest
// exponent.

import { floatToNumber, numberToFloat, type FloatFormat } from '../../support/float.ts';

const FORMATS: Readonly<Record<number, { readonly format: FloatFormat; readonly fractionBits: number } | undefined>> = {
  16: { format: 'half', fractionBits: 10 },
  32: { format: 'float', fractionBits: 23 },
  64: { format: 'double', fractionBits: 52 },
};

const MOST_DIGITS = 17;

function exponentPastLargest(width: number, fractionBits: number): number {
  return 2 ** (width - fractionBits - 2);
}

/** With as few digits as give the same bits. */
export function spellFloat(bits: bigint, width: number): string {
  const known = FORMATS[width];
  if (!known) return `!${bits}`;
  const { format, fractionBits } = known;
  const value = floatToNumber(format, bits);
  const sign = bits >> BigInt(width - 1) ? '-' : '';
  if (!Number.isFinite(value)) {
    const digits = Math.ceil(fractionBits / 4);
    const fraction = BigInt.asUintN(fractionBits, bits) << BigInt(4 * digits - fractionBits);
    const spelled = `.${fraction.toString(16).padStart(digits, '0')}`.replace(/\.?0*$/, '');
    return `${sign}0x1${spelled}p+${exponentPastLargest(width, fractionBits)}`;
  }
  let digits = 1;
  const rounded = (): number => Number(value.toPrecision(digits));
  while (value !== 0 && digits < MOST_DIGITS && numberToFloat(format, rounded()) !== bits) digits++;
  return `${sign}${Math.abs(rounded())}`;
}

/** Its bits. Undefined if it is no float. */
export function readFloat(text: string, width: number): bigint | undefined {
  const known = FORMATS[width];
  if (!known) return undefined;
  const { format, fractionBits } = known;
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return numberToFloat(format, Number(text));
  const found = /^([-+]?)0x([\da-f]{1,16})\.?([\da-f]{0,32})p([-+]?\d{1,5})$/i.exec(text);
  if (!found) return undefined;
  const [, sign, whole, fraction, exponent] = found;
  const factor = sign === '-' ? -1 : 1;
  if (whole === '1' && Number(exponent) === exponentPastLargest(width, fractionBits)) {
    const payload = (BigInt(`0x0${fraction}`) << BigInt(fractionBits)) >> BigInt(4 * fraction.length);
    return numberToFloat(format, factor * Infinity) | payload;
  }
  const significand = Number(BigInt(`0x${whole}${fraction}`)) / 16 ** fraction.length;
  return numberToFloat(format, factor * significand * 2 ** Number(exponent));
}

/** Undefined unless it is an integer that fits the width, with or without a sign. */
export function readInteger(text: string, width: number): bigint | undefined {
  const [, sign, digits] = /^([-+!]?)(\d{1,20}|0x[\da-f]{1,16})$/i.exec(text) ?? [];
  if (!digits) return undefined;
  const value = sign === '-' ? -BigInt(digits) : BigInt(digits);
  return BigInt.asIntN(width, value) === value || BigInt.asUintN(width, value) === value ? value : undefined;
}
