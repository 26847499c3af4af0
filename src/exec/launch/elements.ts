/** The element types of launch files: how written numbers become bytes, and bytes become numbers again. */
import { FLOAT_LAYOUTS, floatToNumber, numberToFloat, type FloatFormat } from '../../compiler/support/float.ts';
import { fitsSigned, fitsUnsigned, toSigned, wrap } from '../../compiler/support/integer.ts';

export const ELEMENT_TYPES = ['i8', 'i16', 'i32', 'i64', 'u8', 'u16', 'u32', 'u64', 'f16', 'f32', 'f64'] as const;

export type ElementType = (typeof ELEMENT_TYPES)[number];

/** A number as a launch file spells it: 64-bit integers, `nan`, `inf` and `-inf` are strings. */
export type Element = number | string;

const FLOAT_FORMATS: Partial<Record<ElementType, FloatFormat>> = { f16: 'half', f32: 'float', f64: 'double' };

const SPELLED_FLOATS: ReadonlyMap<Element, number> = new Map([
  ['nan', NaN],
  ['inf', Infinity],
  ['-inf', -Infinity],
]);

export function elementFormat(type: ElementType): FloatFormat | undefined {
  return FLOAT_FORMATS[type];
}

/** In bytes. */
export function elementSize(type: ElementType): number {
  return Number(type.slice(1)) / 8;
}

/** Why the type cannot hold the element, if it cannot. Either reading of an integer's top bit is accepted. */
export function elementProblem(type: ElementType, element: Element): string | undefined {
  const shown = JSON.stringify(element);
  if (elementFormat(type)) {
    const valid = typeof element === 'number' || SPELLED_FLOATS.has(element);
    return valid ? undefined : `${shown} is not a number, "nan", "inf" or "-inf"`;
  }
  if (typeof element === 'number' ? !Number.isInteger(element) : !/^-?\d+$/.test(element)) {
    return `${shown} is not an integer`;
  }
  const width = 8 * elementSize(type);
  const value = BigInt(element);
  if (!fitsSigned(width, value) && !fitsUnsigned(width, value)) return `${shown} does not fit in ${type}`;
  if (typeof element === 'number' && !Number.isSafeInteger(element)) {
    return 'a number this large loses digits in JSON; write it as a decimal string';
  }
  return undefined;
}

export function elementToBits(type: ElementType, element: Element): bigint {
  const format = elementFormat(type);
  if (format) return numberToFloat(format, SPELLED_FLOATS.get(element) ?? Number(element));
  return wrap(8 * elementSize(type), BigInt(element));
}

export function bitsToElement(type: ElementType, bits: bigint): Element {
  const format = elementFormat(type);
  if (format) return spellFloat(floatToNumber(format, wrap(FLOAT_LAYOUTS[format].width, bits)));
  const width = 8 * elementSize(type);
  const value = type.startsWith('i') ? toSigned(width, bits) : bits;
  return width === 64 ? String(value) : Number(value);
}

function spellFloat(value: number): Element {
  if (Number.isFinite(value)) return value;
  return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf';
}

/** Little-endian, one element after another. */
export function elementsToBytes(type: ElementType, elements: readonly Element[]): Uint8Array {
  const size = elementSize(type);
  const bytes = new Uint8Array(size * elements.length);
  elements.forEach((element, index) => {
    let bits = elementToBits(type, element);
    for (let byte = 0; byte < size; byte++, bits >>= 8n) bytes[index * size + byte] = Number(bits & 0xffn);
  });
  return bytes;
}
