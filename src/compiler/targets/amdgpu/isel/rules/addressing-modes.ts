/** For each kind of memory, the family of instructions that reaches it and how they spell an address. */
import { findAttribute } from '../../../../ir/attributes.ts';
import { AddressSpace, isGlobalSpace } from '../../address-spaces.ts';
import type { OffsetRange } from '../../isa/features.ts';
import type { Modifiers } from '../../mir/instruction.ts';
import { immediate, OFF, type Operand, type Tuple } from '../../mir/operand.ts';
import { areScalar, isZeroWord, ZERO, type Words } from '../emit/words.ts';
import type { Address, Selector } from '../selector.ts';
import { addOffset } from './pointers.ts';

export interface AddressingMode {
  readonly family: 'global' | 'flat' | 'buffer' | 'private' | 'ds';
  readonly address: Operand;
  /** The operands that follow the address and the data. */
  readonly rest: readonly Operand[];
  readonly modifiers: Modifiers;
}

export const TWELVE_BITS: OffsetRange = { min: 0, max: 4095 };
const PRIVATE_OFFSETS: OffsetRange = { min: 0, max: 4080 };
const LDS_OFFSETS: OffsetRange = { min: 0, max: 65535 };
/** Accesses below an LDS address share a base that is a multiple of this further down. */
const SHARED_LDS_BASE = 512;
const NO_OFFSETS: OffsetRange = { min: 0, max: 0 };
/** The last word of a descriptor for untyped 32-bit data. */
const RAW_BUFFER_FORMAT = 0xf000;

/** The part of an offset that fits in an instruction. What is left is round, so that neighbours share it. */
export function foldableOffset(offset: number, { min, max }: OffsetRange): number {
  if (offset >= min && offset <= max) return offset;
  return offset < 0 && min === 0 ? 0 : offset % 2 ** Math.floor(Math.log2(max + 1));
}

export function operandsOf({ family, address, rest }: AddressingMode, ...data: Tuple[]): Operand[] {
  return family === 'buffer' ? [...data, address, ...rest] : [address, ...data, ...rest];
}

export function addressingMode(s: Selector, space: number, address: Address, displacement = 0): AddressingMode {
  const moved = { ...widen(s, address, space), offset: address.offset + displacement };
  const { subtarget } = s;
  // Some hardware checks the range of the register alone, so a negative one cannot be made up for by an offset.
  const isNonNegative = s.fitsUnsigned(moved.sum[0], 31);
  if (space === AddressSpace.local) {
    if (subtarget.hasUsableLdsOffset && moved.offset < 0) {
      const below = moved.offset & -SHARED_LDS_BASE;
      return registerMode(
        s,
        'ds',
        { ...moved, sum: addOffset(s, moved.sum, below), offset: moved.offset - below },
        LDS_OFFSETS,
      );
    }
    return registerMode(s, 'ds', moved, subtarget.hasUsableLdsOffset || isNonNegative ? LDS_OFFSETS : NO_OFFSETS);
  }
  if (space === AddressSpace.private) {
    const checksRange = !subtarget.hasFlatMemory || subtarget.hasArchitectedScratch;
    return registerMode(s, 'private', moved, !checksRange || isNonNegative ? PRIVATE_OFFSETS : NO_OFFSETS);
  }
  if (isGlobalSpace(space)) return subtarget.hasFlatMemory ? globalMode(s, moved) : bufferMode(s, moved);
  if (space !== AddressSpace.flat) s.refuse(`Reconverge cannot compile accesses to address space ${space}`);
  if (!subtarget.hasFlatMemory) s.refuse(`${subtarget.cpu} has no flat addresses`);
  return registerMode(s, 'flat', moved, subtarget.flatOffsets);
}

/** 32-bit constant pointers are the low halves of 64-bit ones. An attribute gives the high half. */
export function widen(s: Selector, address: Address, space: number): Address {
  if (space !== AddressSpace.constant32) return address;
  const high = findAttribute(s.fn.source.attributes.function, 'amdgpu-32bit-address-high-bits')?.value;
  const words = [address.sum[0], immediate(Number(high) | 0)];
  return { base: words, sum: words, offset: address.offset };
}

function splitOffset(s: Selector, words: Words, total: number, range: OffsetRange): [Words, number] {
  const offset = foldableOffset(total, range);
  return [addOffset(s, words, total - offset), offset];
}

function registerMode(
  s: Selector,
  family: AddressingMode['family'],
  { sum, offset: total }: Address,
  range: OffsetRange,
): AddressingMode {
  const [words, offset] = splitOffset(s, sum, total, range);
  const address = family === 'private' && isZeroWord(words[0]) ? OFF : s.tuple(words, 'vgpr');
  return { family, address, rest: family === 'global' ? [OFF] : [], modifiers: { offset } };
}

function globalMode(s: Selector, address: Address): AddressingMode {
  const { globalOffsets } = s.subtarget;
  if (!areScalar(...address.base)) return registerMode(s, 'global', address, globalOffsets);
  const [base, offset] = splitOffset(s, address.base, address.offset, globalOffsets);
  const index = s.tuple([address.index?.[0] ?? ZERO], 'vgpr');
  return { family: 'global', address: index, rest: [s.tuple(base, 'sgpr')], modifiers: { offset } };
}

/** Without flat instructions, the scalar part of an address goes in a descriptor made for the purpose. */
function bufferMode(s: Selector, address: Address): AddressingMode {
  const isPositive = address.offset >= 0;
  const offset = isPositive ? foldableOffset(address.offset, TWELVE_BITS) : 0;
  const moved = isPositive ? address.base : addOffset(s, address.base, address.offset);
  const [base, index] = areScalar(...moved) ? [moved, address.index] : [[ZERO, ZERO], moved];
  // The copy gives each base a descriptor of its own, which value numbering then shares between its accesses.
  const descriptor = [...base, immediate(-1), immediate(RAW_BUFFER_FORMAT)];
  return {
    family: 'buffer',
    address: index ? s.tuple(index, 'vgpr') : OFF,
    rest: [s.copy('sgpr', s.tuple(descriptor, 'sgpr')), immediate(isPositive ? address.offset - offset : 0)],
    modifiers: { offset, addr64: index !== undefined },
  };
}
