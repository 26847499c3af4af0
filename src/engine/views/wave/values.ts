/** Spells a trace's bits for people. */
import type { FloatFormat } from '../../../compiler/support/float.ts';
import { toSigned } from '../../../compiler/support/integer.ts';
import { bitsToElement, elementSize, type ElementType } from '../../../exec/launch/elements.ts';
import { DEFINED, POISONED } from '../../../exec/launch/memory.ts';
import type { TracedByte } from '../../../exec/launch/trace-cursor.ts';
import type { TraceValue } from '../../../exec/launch/trace.ts';
import type { NumberFormat } from '../../../protocol/index.ts';
import { spellBits, spellFloat, spellInFormat } from '../../run/number-formats.ts';

/** A register has no type. Words this small are usually counts, and larger ones addresses, masks or floats. */
const LARGEST_DECIMAL_WORD = 99_999;
const FLOAT_WIDTHS: Record<string, number | undefined> = { half: 16, bfloat: 16, float: 32, double: 64 };
const MAX_COMPONENTS = 8;

/** One scalar of a value, in every lane. */
export interface Component {
  /** Its index in a vector or struct. */
  readonly element?: number;
  readonly type: string | undefined;
  readonly values: readonly TraceValue[];
}

/** Splits a short vector or struct into its elements, leaving out those that no lane has defined. */
export function componentsOf(values: readonly TraceValue[], type = ''): Component[] {
  const whole = values.find((value) => typeof value === 'object');
  if (!whole || whole.length > MAX_COMPONENTS) return [{ type, values }];
  return whole
    .map((_, index) => ({
      element: index,
      type: elementTypeOf(type, index),
      values: values.map((value) => (typeof value === 'object' ? value[index] : value)),
    }))
    .filter((component, index) => index === 0 || component.values.some((value) => typeof value !== 'string'));
}

/** Known for vectors, arrays and flat structs. Anything else shows its bits. */
function elementTypeOf(type: string, index: number): string | undefined {
  return /^[<[]\d+ x (.*)[>\]]$/.exec(type)?.[1] ?? /^\{ ([^{}]*) \}$/.exec(type)?.[1].split(', ')[index];
}

/** `type` is an IR type. */
export function spellValue(value: TraceValue, format: NumberFormat, type = ''): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'object') {
    return `<${value.map((element, index) => spellValue(element, format, elementTypeOf(type, index))).join(', ')}>`;
  }
  const bits = BigInt(value);
  const width = FLOAT_WIDTHS[type] ?? Number(/^i(\d+)$/.exec(type)?.[1]);
  if (type in FLOAT_WIDTHS && (format === 'auto' || format === 'float')) return spellFloat(type as FloatFormat, bits);
  // A register is a word. Booleans, pointers and masks have only one useful reading.
  const readAs = type === '' && bits <= 0xffffffffn ? 32 : width;
  const asked = readAs > 1 ? spellBits(bits, readAs, format) : undefined;
  if (asked !== undefined) return asked;
  // Lanes' addresses differ in their last digits, and whole ones would leave room for few lanes.
  if (/^ptr|\*$/.test(type) && bits > 0xffffn) return `…${bits.toString(16).slice(-4)}`;
  // A number of this size is a lane mask or an address.
  const isWideMask = width > 32 && toSigned(width, bits) !== toSigned(32, bits & 0xffffffffn);
  if (width > 1 && !isWideMask) return String(toSigned(width, bits));
  return bits <= LARGEST_DECIMAL_WORD ? String(bits) : `0x${bits.toString(16)}`;
}

export function spellMemory(
  bytes: ReadonlyMap<number, TracedByte>,
  type: ElementType,
  count: number,
  format: NumberFormat,
): string[] {
  const size = elementSize(type);
  return Array.from({ length: count }, (_, index) => {
    let bits = 0n;
    for (let offset = size - 1; offset >= 0; offset--) {
      const byte = bytes.get(index * size + offset);
      if (byte?.state !== DEFINED) return byte?.state === POISONED ? 'poison' : 'undef';
      bits = (bits << 8n) | BigInt(byte.value);
    }
    return spellInFormat(type, bitsToElement(type, bits), bits, format);
  });
}
