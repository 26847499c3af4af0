// Little-endian pieces of a container, as plain arrays of bytes.

import { charactersOf } from '../../../bitcode/bitstream.ts';

export type Bytes = readonly number[];

export function u16(value: number): Bytes {
  return [value & 0xff, (value >>> 8) & 0xff];
}

export function u32(...values: readonly number[]): Bytes {
  return values.flatMap((value) => [...u16(value), ...u16(value >>> 16)]);
}

export function terminated(text: string): Bytes {
  return [...charactersOf(text), 0];
}

/** With zeros added up to a multiple of `unit`. */
export function padded(bytes: Bytes, unit: number): Bytes {
  return [...bytes, ...Array.from({ length: (unit - (bytes.length % unit)) % unit }, () => 0)];
}
