/** AMDGPU's address spaces, and how a pointer in each leads to a region of memory. */
import { defined } from '../../compiler/support/assert.ts';
import { wrap } from '../../compiler/support/integer.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import { AddressSpace } from '../../compiler/targets/amdgpu/address-spaces.ts';
import {
  LOCAL_APERTURE,
  MAX_MEMORY_BYTES,
  Memory,
  PRIVATE_APERTURE,
  createGlobalMemory,
  type Region,
} from '../launch/memory.ts';

export const {
  flat: FLAT,
  global: GLOBAL,
  local: LOCAL,
  private: PRIVATE,
  bufferResource: BUFFER_RESOURCE,
} = AddressSpace;
export const BUFFER_FAT_POINTER = 7;
export const BUFFER_STRIDED_POINTER = 9;

/** Null in LDS and private memory, where zero is an ordinary address. */
const SEGMENT_NULL = 0xffffffffn;

/** An untyped 32-bit descriptor, as a driver makes for a raw buffer. */
const RAW_BUFFER_FORMAT = 0x27000n;

export function bufferResource(
  base: bigint,
  stride: bigint,
  records: bigint,
  format: bigint = RAW_BUFFER_FORMAT,
): bigint {
  return wrap(48, base) | (wrap(16, stride) << 48n) | (wrap(32, records) << 64n) | (wrap(32, format) << 96n);
}

/** The lanes of a workgroup are alive together, so they divide the limit on memory between them. */
export function createStack(groupLanes: number): Memory {
  return new Memory('private memory', 0x1000, 0x1000, Math.floor(MAX_MEMORY_BYTES / groupLanes));
}

/** How a run treats `inbounds`, `nusw` and `nuw`. */
export interface GepFlags {
  readonly arePoisoning: boolean;
  haveBeenBroken: boolean;
}

export class AddressSpaces {
  /** Undefined where the flags mean nothing. */
  gepFlags: GepFlags | undefined = undefined;
  readonly global: Memory;
  /** Workgroups run one after another, so they take turns with one LDS. */
  readonly local: Memory = new Memory('LDS', 0x10000, 0x10000);
  /** The wave that is running, whose current lane's private memory is the one in sight. */
  activeWave: { readonly lane: number; stackOf(lane: number): Memory } | undefined = undefined;
  /** Where LDS and private memory appear among flat addresses. */
  private readonly apertures: ReadonlyMap<number, number>;
  private readonly apertureSize: number;
  private readonly layout: DataLayout;

  constructor(layout: DataLayout) {
    const isWide = layout.pointerBits(FLAT) >= 64;
    this.layout = layout;
    this.global = isWide ? createGlobalMemory() : new Memory('global memory', 0x10000, 0x10000);
    this.apertureSize = isWide ? 2 ** 32 : 2 ** 26;
    this.apertures = new Map([
      [LOCAL, LOCAL_APERTURE * this.apertureSize],
      [PRIVATE, PRIVATE_APERTURE * this.apertureSize],
    ]);
  }

  /** The address space that a pointer really leads to: `LOCAL`, `PRIVATE` or `GLOBAL`. */
  segmentOf(pointer: bigint | number, addressSpace: number): number {
    if (addressSpace !== FLAT) return this.apertures.has(addressSpace) ? addressSpace : GLOBAL;
    const aperture = Math.floor(Number(pointer) / this.apertureSize);
    return aperture === LOCAL_APERTURE ? LOCAL : aperture === PRIVATE_APERTURE ? PRIVATE : GLOBAL;
  }

  /** The address within the pointer's segment. */
  addressOf(pointer: bigint | number, addressSpace: number, segment: number): number {
    return Number(pointer) - (addressSpace === FLAT ? (this.apertures.get(segment) ?? 0) : 0);
  }

  /** The object that a pointer leads into or just misses, and how far from its start. */
  objectAt(pointer: bigint, addressSpace: number): { region: Region; offset: number } | undefined {
    if (addressSpace >= BUFFER_FAT_POINTER && addressSpace <= BUFFER_STRIDED_POINTER) return undefined;
    const segment = this.segmentOf(pointer, addressSpace);
    const address = this.addressOf(pointer, addressSpace, segment);
    const { activeWave } = this;
    const memory =
      segment === PRIVATE ? activeWave?.stackOf(activeWave.lane) : segment === LOCAL ? this.local : this.global;
    const region = memory?.nearest(address);
    return region && { region, offset: address - region.base };
  }

  /**
   * Whether a pointer lies in its object or at its end, both before and after a move. Undefined if there is no telling.
   */
  staysInBounds(pointer: bigint, distance: bigint, addressSpace: number): boolean | undefined {
    const start = this.objectAt(pointer, addressSpace);
    if (!start || start.region.isExternal) return pointer === 0n && addressSpace === FLAT ? false : undefined;
    const { region, offset } = start;
    const end = offset + Number(distance);
    return Math.min(offset, end) >= 0 && Math.max(offset, end) <= region.size;
  }

  /** What `addrspacecast` does. */
  cast(pointer: bigint, from: number, to: number): bigint {
    if (from === to) return pointer;
    if (from === BUFFER_RESOURCE && to === BUFFER_FAT_POINTER) return pointer << 32n;
    if (this.apertures.has(from) && to === FLAT) {
      return pointer === SEGMENT_NULL ? 0n : pointer + BigInt(defined(this.apertures.get(from), 'an aperture'));
    }
    if (!this.apertures.has(to)) return wrap(this.layout.pointerBits(to), pointer);
    const segment = this.segmentOf(pointer, from);
    return segment === to ? BigInt(this.addressOf(pointer, from, segment)) : SEGMENT_NULL;
  }
}
