// The literals that LLVM reads after release 22: rounded decimals, C's hexadecimal floats, infinities and NaNs.

import type { FloatFormat } from '../ir/types.ts';

interface Layout {
  readonly exponentBits: number;
  /** Without the leading one. */
  readonly fractionBits: number;
  readonly storesLeadingOne?: boolean;
}

/** `ppc_fp128` is a pair of doubles, of which the first is in the low word. */
const LAYOUTS: Readonly<Record<FloatFormat, Layout>> = {
  half: { exponentBits: 5, fractionBits: 10 },
  bfloat: { exponentBits: 8, fractionBits: 7 },
  float: { exponentBits: 8, fractionBits: 23 },
  double: { exponentBits: 11, fractionBits: 52 },
  x86_fp80: { exponentBits: 15, fractionBits: 63, storesLeadingOne: true },
  fp128: { exponentBits: 15, fractionBits: 112 },
  ppc_fp128: { exponentBits: 11, fractionBits: 52 },
};

/** The bits, or what is wrong with the literal. */
export type Reading = bigint | string;

interface Ratio {
  readonly numerator: bigint;
  readonly denominator: bigint;
}

const SPECIAL = /^[-+](?:(inf|qnan)|(s?)nan\((0x[\da-f]+)\))$/i;
const NUMBER = /^[-+]?(0x)?([\da-f]+)\.([\da-f]*?)(?:[ep]([-+]?\d+))?$/i;
/** Beyond this many digits from the point, in any base, a number is out of every format's range. */
const FARTHEST_DIGIT = 20_000;

export function readModernFloat(format: FloatFormat, literal: string): Reading {
  const layout = LAYOUTS[format];
  const isNegative = literal.startsWith('-');
  const special = SPECIAL.exec(literal);
  if (special) return readSpecial(layout, isNegative, special);

  const size = readMagnitude(literal);
  const nearest = round(layout, size, isNegative);
  if (typeof nearest === 'string' || format !== 'ppc_fp128')
    return typeof nearest === 'string' ? nearest : nearest.bits;
  const { numerator, denominator } = nearest.error;
  const low = round(
    layout,
    { numerator: numerator < 0n ? -numerator : numerator, denominator },
    numerator < 0n !== isNegative,
  );
  return typeof low === 'string' || numerator === 0n ? nearest.bits : nearest.bits | (low.bits << 64n);
}

function assemble(
  { exponentBits, fractionBits, storesLeadingOne }: Layout,
  isNegative: boolean,
  exponent: bigint,
  fraction: bigint,
): bigint {
  const head = (BigInt(isNegative) << BigInt(exponentBits)) | exponent;
  const leading = storesLeadingOne ? (head << 1n) | BigInt(exponent !== 0n) : head;
  return (leading << BigInt(fractionBits)) | fraction;
}

function readSpecial(layout: Layout, isNegative: boolean, [, word, signals, written = '0']: RegExpExecArray): Reading {
  const quietBit = 1n << BigInt(layout.fractionBits - 1);
  const payload = BigInt(written);
  if (payload >= quietBit) return `its payload has room for ${layout.fractionBits - 1} bits`;
  // A signalling NaN without a payload would be an infinity, so LLVM gives it one.
  const fraction = word === 'inf' ? 0n : signals ? payload || quietBit >> 1n : quietBit | payload;
  return assemble(layout, isNegative, (1n << BigInt(layout.exponentBits)) - 1n, fraction);
}

function readMagnitude(literal: string): Ratio {
  const [, prefix = '', whole, fraction, written = '0'] = NUMBER.exec(literal) ?? [];
  const [base, exponentPerDigit] = prefix ? [2n, 4] : [10n, 1];
  const bound = FARTHEST_DIGIT + 4 * literal.length;
  const exponent = Math.max(-bound, Math.min(bound, Number(written) - exponentPerDigit * fraction.length));
  const [digits, scale] = [BigInt(prefix + whole + fraction), base ** BigInt(Math.abs(exponent))];
  return exponent < 0 ? { numerator: digits, denominator: scale } : { numerator: digits * scale, denominator: 1n };
}

/** The ratio over 2^exponent. */
function scaled({ numerator, denominator }: Ratio, exponent: number): Ratio {
  const shift = BigInt(Math.abs(exponent));
  return exponent < 0
    ? { numerator: numerator << shift, denominator }
    : { numerator, denominator: denominator << shift };
}

/** To the nearest, and halves to even. `error` is how much larger the size is than the result's. */
function round(layout: Layout, size: Ratio, isNegative: boolean): { bits: bigint; error: Ratio } | string {
  if (size.numerator === 0n) return { bits: assemble(layout, isNegative, 0n, 0n), error: size };
  const { exponentBits, fractionBits } = layout;
  const bias = 2 ** (exponentBits - 1) - 1;
  const estimate = size.numerator.toString(2).length - size.denominator.toString(2).length;
  const near = scaled(size, estimate);
  const exponent = Math.max(1 - bias, near.numerator < near.denominator ? estimate - 1 : estimate);

  const { numerator, denominator } = scaled(size, exponent - fractionBits);
  const [floor, twiceRest] = [numerator / denominator, 2n * (numerator % denominator)];
  const significand = twiceRest > denominator || (twiceRest === denominator && floor % 2n === 1n) ? floor + 1n : floor;
  // The leading one adds one to the exponent, and two if rounding carried.
  const biased = BigInt(exponent + bias - 1) + (significand >> BigInt(fractionBits));
  if (significand === 0n) return 'it would round to zero';
  if (biased > 2 * bias) return 'it is too large; infinity is written +inf or -inf';
  return {
    bits: assemble(layout, isNegative, biased, BigInt.asUintN(fractionBits, significand)),
    error: scaled({ numerator: numerator - significand * denominator, denominator }, fractionBits - exponent),
  };
}
