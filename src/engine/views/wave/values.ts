/** Spells a trace's bits for people. */
import { floatToNumber, type FloatFormat } from '../../../compiler/support/float.ts';
import { toSigned } from '../../../compiler/support/integer.ts';
import { bitsToElement, elementSize, type ElementType } from '../../../exec/launch/elements.ts';
import { DEFINED, POISONED } from '../../../exec/launch/memory.ts';
import { spellElement } from '../../../exec/launch/results.ts';
import type { TracedByte } from '../../../exec/launch/trace-cursor.ts';
import type { TraceValue } from '../../../exec/launch/trace.ts';

/** A register has no type. Words this small are usually counts, and larger ones addresses, masks or floats. */
const LARGEST_DECIMAL_WORD = 99_999;
const FLOAT_DIGITS = 6;

/** `type` is an IR type. The elements of a vector or array take its element type; those of a struct show their bits. */
export function spellValue(value: TraceValue, type = ''): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'object') {
    const elementType = /^[<[]\d+ x (.*)[>\]]$/.exec(type)?.[1];
    return `<${value.map((element) => spellValue(element, elementType)).join(', ')}>`;
  }
  const bits = BigInt(value);
  if (/^(half|bfloat|float|double)$/.test(type)) {
    return spellElement(Number(floatToNumber(type as FloatFormat, bits).toPrecision(FLOAT_DIGITS)));
  }
  // Lanes' addresses differ in their last digits, and whole ones would leave room for few lanes.
  if (/^ptr|\*$/.test(type) && bits > 0xffffn) return `…${bits.toString(16).slice(-4)}`;
  const width = Number(/^i(\d+)$/.exec(type)?.[1]);
  // A number of this size is a lane mask or an address.
  const isWideMask = width > 32 && toSigned(width, bits) !== toSigned(32, bits & 0xffffffffn);
  if (width > 1 && !isWideMask) return String(toSigned(width, bits));
  return bits <= LARGEST_DECIMAL_WORD ? String(bits) : `0x${bits.toString(16)}`;
}

export function spellMemory(bytes: ReadonlyMap<number, TracedByte>, type: ElementType, count: number): string[] {
  const size = elementSize(type);
  return Array.from({ length: count }, (_, index) => {
    let bits = 0n;
    for (let offset = size - 1; offset >= 0; offset--) {
      const byte = bytes.get(index * size + offset);
      if (byte?.state !== DEFINED) return byte?.state === POISONED ? 'poison' : 'undef';
      bits = (bits << 8n) | BigInt(byte.value);
    }
    return spellElement(bitsToElement(type, bits));
  });
}
