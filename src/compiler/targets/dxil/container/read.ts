// A container is a header, a table of offsets, and parts that each start with a four-letter name and a size.

import { readBitcode } from '../../../bitcode/reader.ts';
import type { Module } from '../../../ir/module.ts';
import { InputError } from '../../../support/diagnostics.ts';

export const CONTAINER_MAGIC = 'DXBC';
export const DIGEST_END = 20;
export const HEADER_SIZE = 32;
export const PART_HEADER_SIZE = 8;
const SIZE_FIELD = 24;
const PART_COUNT_FIELD = 28;
/** Where the DXIL part's own header starts, after the program's version and size. */
const BITCODE_HEADER = 8;

export function isContainer(bytes: Uint8Array): boolean {
  // Text may start with these letters too, but it has no zero bytes.
  return nameAt(bytes, 0) === CONTAINER_MAGIC && (bytes.length <= DIGEST_END + 1 || bytes[DIGEST_END + 1] === 0);
}

/** The module in a container. Throws an `InputError` that says whether it is cut, corrupt, or not DXIL. */
export function readContainer(bytes: Uint8Array): Module {
  const parts = containerParts(bytes);
  const program = parts.get('DXIL') ?? parts.get('ILDB');
  if (program) {
    const start = BITCODE_HEADER + wordAt(program, BITCODE_HEADER + 8);
    return readBitcode(slice(program, start, wordAt(program, BITCODE_HEADER + 12)));
  }
  if (parts.has('SHEX') || parts.has('SHDR')) {
    throw new InputError(
      "this is a DXBC shader (shader model 5.1 or older), not DXIL; compile its HLSL with 'dxc -T ps_6_0'",
    );
  }
  throw new InputError('this container holds no DXIL part');
}

export function containerParts(bytes: Uint8Array): Map<string, Uint8Array> {
  const size = bytes.length < HEADER_SIZE ? HEADER_SIZE : wordAt(bytes, SIZE_FIELD);
  if (bytes.length < size)
    throw new InputError(`this container is cut short: it has ${bytes.length} of at least ${size} bytes`);
  const parts = new Map<string, Uint8Array>();
  for (let index = 0; index < wordAt(bytes, PART_COUNT_FIELD); index++) {
    const offset = wordAt(bytes, HEADER_SIZE + 4 * index);
    parts.set(nameAt(bytes, offset), slice(bytes, offset + PART_HEADER_SIZE, wordAt(bytes, offset + 4)));
  }
  return parts;
}

function slice(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (start + length > bytes.length) throw new InputError('this container is corrupt: a part lies outside it');
  return bytes.subarray(start, start + length);
}

function wordAt(bytes: Uint8Array, offset: number): number {
  const { buffer, byteOffset } = slice(bytes, offset, 4);
  return new DataView(buffer, byteOffset).getUint32(0, true);
}

function nameAt(bytes: Uint8Array, offset: number): string {
  return String.fromCharCode(...bytes.subarray(offset, offset + 4));
}
