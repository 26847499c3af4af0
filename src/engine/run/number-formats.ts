/** Reads a value's bits as the user asks, whatever its type. */
import { floatToNumber, type FloatFormat } from '../../compiler/support/float.ts';
import { toSigned, wrap } from '../../compiler/support/integer.ts';
import { elementSize, type Element, type ElementType } from '../../exec/launch/elements.ts';
import { spellElement } from '../../exec/launch/results.ts';
import type { NumberFormat } from '../../protocol/index.ts';

const FLOAT_DIGITS = 6;
const FLOATS_BY_WIDTH = new Map<number, FloatFormat>([
  [16, 'half'],
  [32, 'float'],
  [64, 'double'],
]);

export function spellFloat(format: FloatFormat, bits: bigint): string {
  const value = floatToNumber(format, bits);
  return spellElement(value === 0 ? value : Number(value.toPrecision(FLOAT_DIGITS)));
}

/** Undefined for `auto`, and where no float has this width. */
export function spellBits(bits: bigint, width: number, format: NumberFormat): string | undefined {
  const unsigned = wrap(width, bits);
  const float = FLOATS_BY_WIDTH.get(width);
  switch (format) {
    case 'auto':
      return undefined;
    case 'signed':
      return String(toSigned(width, unsigned));
    case 'unsigned':
      return String(unsigned);
    case 'hex':
      return `0x${unsigned.toString(16)}`;
    case 'float':
      return float && spellFloat(float, unsigned);
  }
}

/** `element` is what `bits` say in their own type, or that they are not defined. */
export function spellInFormat(type: ElementType, element: Element, bits: bigint, format: NumberFormat): string {
  const isOwnFormat = format === 'auto' || (format === 'float' && type.startsWith('f'));
  if (isOwnFormat || element === 'poison' || element === 'undef') return spellElement(element);
  return spellBits(bits, 8 * elementSize(type), format) ?? spellElement(element);
}
