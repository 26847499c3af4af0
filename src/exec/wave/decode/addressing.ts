/** The address operands of the buffer, flat, global and scratch instructions. */
import type { Access } from '../../launch/memory.ts';
import type { Operand } from '../assembly/operands.ts';
import { breakRule, refuse } from '../faults.ts';
import { bytesInRange, readBufferDescriptor } from '../memory/buffer-descriptor.ts';
import { requireAlignment, type Locate } from '../memory/transfers.ts';
import { SCRATCH_BASE, WaveMemory, clippedPlace, type Place } from '../memory/wave-memory.ts';
import { FLAT_SCRATCH } from '../registers.ts';
import type { Wave } from '../wave.ts';
import { asRegister, type OperandReader } from './reader.ts';

export type MemoryClass = 'buffer' | 'flat' | 'global' | 'scratch';

const ADDRESS_LIMIT = 2 ** 48;

export interface Addressing {
  readonly locate: Locate;
  readonly hasScalarOffset?: boolean;
  /** The first SGPR of a buffer instruction's descriptor. */
  readonly descriptor?: number;
}

/** The VGPR part of an address, which is absent where the instruction says `off`. */
export function readVectorAddress(reader: OperandReader): Operand | undefined {
  return reader.accept('off') ? undefined : reader.operand();
}

/** Reads the operands that follow the vector address and the data. */
export function readAddressing(
  reader: OperandReader,
  memoryClass: MemoryClass,
  vectorAddress: Operand | undefined,
): Addressing {
  const offset = reader.number('offset');
  const vector = (count: number): number => {
    const register = asRegister(vectorAddress ?? refuse('this form needs an address in VGPRs'), 'vector', count);
    reader.read(register);
    return register.first;
  };
  const scalar = (count: number): number | undefined =>
    reader.accept('off') ? undefined : reader.source('scalar', count).first;
  switch (memoryClass) {
    case 'flat':
      return { locate: flatLocator(vector(2), offset) };
    case 'global': {
      const base = scalar(2);
      return { locate: globalLocator(base, vector(base === undefined ? 2 : 1), offset) };
    }
    case 'scratch':
      return {
        locate: scratchLocator([scalar(1), vectorAddress && vector(1)], offset, reader.processor.hasSignedScratch),
      };
    case 'buffer':
      return bufferAddressing(reader, vector, offset);
  }
}

function globalLocator(base: number | undefined, register: number, offset: number): Locate {
  return (wave, lane, size, access) => {
    const address =
      base === undefined
        ? wave.requirePair(register, lane, 'the address')
        : wave.requirePair(base, 0, 'the address') + (wave.require(register, lane, 'the address') >>> 0);
    return wave.memory.global(address + offset, size, access);
  };
}

function flatLocator(register: number, offset: number): Locate {
  return (wave, lane, size, access) => {
    const base = wave.requirePair(register, lane, 'the address');
    const address = base + offset;
    const space = WaveMemory.spaceOf(base);
    if (space !== WaveMemory.spaceOf(address)) {
      breakRule(`the register alone selects ${space} memory, but with the offset this address is outside it`);
    }
    switch (space) {
      case 'local':
        return wave.memory.local(address >>> 0, size, access);
      case 'private':
        return throughFlatScratch(wave, lane, address >>> 0, size, access);
      case 'global':
        return wave.memory.global(address, size, access);
    }
  };
}

function scratchLocator(registers: readonly (number | undefined)[], offset: number, isSigned: boolean): Locate {
  const terms = registers.filter((register) => register !== undefined);
  return (wave, lane, size, access) => {
    const parts = terms.map((register) => wave.require(register, lane, 'the address') | 0);
    if (!isSigned) parts.forEach(requireUnsigned);
    const address = parts.reduce((sum, part) => sum + part, offset);
    return throughFlatScratch(wave, lane, address, size, access);
  };
}

function requireUnsigned(part: number): void {
  if (part < 0) breakRule('a register that holds a private address must not be negative before the offset is added');
}

function throughFlatScratch(wave: Wave, lane: number, offset: number, size: number, access: Access): Place {
  if (wave.unknown[FLAT_SCRATCH] | wave.unknown[FLAT_SCRATCH + 1]) {
    breakRule('this reaches private memory, but the kernel has not set up flat scratch');
  }
  return privatePlace(wave, lane, wave.requirePair(FLAT_SCRATCH, 0, 'the scratch base'), offset, size, access);
}

/**
 * The lanes' private words are interleaved, so moving the wave's base by a word for each lane moves each by one word.
 */
function privatePlace(wave: Wave, lane: number, base: number, offset: number, size: number, access: Access): Place {
  const intoScratch = base - SCRATCH_BASE - wave.memory.scratchOffset;
  if (intoScratch < 0) breakRule("the scratch address lacks this wave's offset, or has moved below it");
  if (intoScratch % (4 * wave.size) !== 0)
    breakRule(`a scalar offset into scratch must be a multiple of ${4 * wave.size}`);
  return wave.memory.private(lane, intoScratch / wave.size + offset, size, access);
}

function bufferAddressing(reader: OperandReader, vector: (count: number) => number, immediate: number): Addressing {
  const { hasFlatMemory, hasStrictBuffers, descriptorGeneration } = reader.processor;
  const [hasAddress, hasIndex, hasOffset] = ['addr64', 'idxen', 'offen'].map((name) => reader.flag(name));
  if (hasAddress) reader.requireThat(!hasFlatMemory, 'addr64');
  const count = hasAddress ? 2 : Number(hasIndex) + Number(hasOffset);
  const register = count > 0 ? vector(count) : 0;
  const { first: resource } = reader.source('scalar', 4);
  const scalarOffset = reader.scalarValue('the offset');

  const locate: Locate = (wave, lane, size, access) => {
    const descriptor = readBufferDescriptor(wave, resource);
    const base = descriptor.base + (scalarOffset.get(wave) >>> 0);
    const index = hasIndex ? wave.require(register, lane, 'the index') >>> 0 : undefined;
    const offset = (immediate + (hasOffset ? wave.require(register + count - 1, lane, 'the offset') : 0)) >>> 0;
    if (hasStrictBuffers)
      requireAlignment(
        base + offset + (hasAddress ? wave.require(register, lane, 'the address') : 0),
        Math.min(4, size),
      );
    if (descriptor.addsLane && hasStrictBuffers) requireUnsigned((offset - immediate) | 0);
    if (descriptor.addsLane) return privatePlace(wave, lane, base, offset | 0, size, access);
    if (hasAddress) {
      // llc puts negative constants in the base, and counts on the sum wrapping.
      const sum = base + offset + wave.requirePair(register, lane, 'the address');
      return wave.memory.global(sum - Math.floor(sum / ADDRESS_LIMIT) * ADDRESS_LIMIT, size, access);
    }
    if (descriptor.swizzled) refuse('the emulator models no swizzled buffer but scratch');
    const address = base + (index ?? 0) * descriptor.stride + offset;
    return clippedPlace(
      wave.memory,
      address,
      size,
      bytesInRange(descriptor, descriptorGeneration, index, offset),
      access,
    );
  };
  return { locate, descriptor: resource, hasScalarOffset: scalarOffset.cells.length > 0 };
}
