// What the text of a number or character means.

export type NumberLiteral =
  | {
      readonly kind: 'integer';
      readonly value: bigint;
      readonly isDecimal: boolean;
      readonly isUnsigned: boolean;
      /** How many `l` its suffix has. */
      readonly longs: number;
    }
  | { readonly kind: 'float'; readonly value: number; readonly suffix: 'h' | 'f' | 'l' | undefined };

const SMALL_DECIMAL = /^(0|[1-9]\d{0,8})$/;
const INTEGER = /^(0x[\da-f]+|0b[01]+|\d+)(u?l{0,2}|l{1,2}u)$/;
const FLOAT = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+|1\.#inf)(h|f|l|f16|f32|f64)?$/;
const HEX_FLOAT = /^0x([\da-f]*)\.?([\da-f]*)p([+-]?\d+)(h|f|l)?$/;
const SUFFIXES: Readonly<Record<string, 'h' | 'f' | 'l'>> = { h: 'h', f: 'f', l: 'l', f16: 'h', f32: 'f', f64: 'l' };

/** The number, or what is wrong with it. */
export function readNumber(spelling: string): NumberLiteral | string {
  if (SMALL_DECIMAL.test(spelling)) {
    return {
      kind: 'integer',
      value: BigInt(Number(spelling)),
      isDecimal: spelling !== '0',
      isUnsigned: false,
      longs: 0,
    };
  }
  const text = spelling.toLowerCase();
  const integer = INTEGER.exec(text);
  if (integer) {
    const [, digits, suffix] = integer;
    const isOctal = /^0\d/.test(digits);
    if (isOctal && /[89]/.test(digits)) return `invalid digit in the octal number '${spelling}'`;
    const value = BigInt(isOctal ? `0o${digits}` : digits);
    if (value >> 64n) return 'integer literal is too large for any integer type';
    const isUnsigned = suffix.includes('u');
    return { kind: 'integer', value, isDecimal: digits[0] !== '0', isUnsigned, longs: suffix.length - +isUnsigned };
  }
  const float = FLOAT.exec(text);
  if (float) {
    return { kind: 'float', value: float[1] === '1.#inf' ? Infinity : Number(float[1]), suffix: SUFFIXES[float[2]] };
  }
  const hex = HEX_FLOAT.exec(text);
  if (!hex) return `invalid number '${spelling}'`;
  const value = Number(BigInt(`0x0${hex[1]}${hex[2]}`)) * 2 ** (Number(hex[3]) - 4 * hex[2].length);
  return { kind: 'float', value, suffix: SUFFIXES[hex[4]] };
}

const ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/** The code of a literal such as `'a'` or `'\n'`. */
export function readCharacter(text: string): bigint | undefined {
  const [, plain, octal, hex, escaped] = /^'(?:([^\\'])|\\([0-7]{1,3})|\\x([\da-fA-F]{1,2})|\\(.))'$/.exec(text) ?? [];
  if (plain) return BigInt(plain.charCodeAt(0));
  if (octal || hex) return BigInt(octal ? `0o${octal}` : `0x${hex}`);
  return escaped ? BigInt(ESCAPES[escaped] ?? escaped.charCodeAt(0)) : undefined;
}
