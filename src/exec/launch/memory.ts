/** Memory with bounds. An address space is a set of regions with gaps between them, so a stray access hits nothing. */
import { alignTo } from '../../compiler/ir/data-layout.ts';
import { Trap, type LaneId } from './run-error.ts';

/** A byte's state is the mask of its undefined bits, or `POISONED`. */
export const DEFINED = 0;
export const UNDEFINED = 0xff;
export const POISONED = 0x1ff;

/** Who last stored to a byte. `site` is the id of an IR instruction, or a line of assembly. */
export interface Writer extends LaneId {
  readonly site: number;
}

export interface RegionOptions {
  /** Starts `DEFINED` as zeros, rather than `UNDEFINED`. */
  readonly zeroed?: boolean;
  readonly readOnly?: boolean;
  /** Keeps each byte's last writer, as evidence for a wrong result. */
  readonly tracksWriters?: boolean;
  /** For one that needs more than the 256 bytes that all are aligned to. */
  readonly align?: number;
  /** A variable that is only declared, so that its size and first contents are not known. */
  readonly isExternal?: boolean;
  /** What it holds, if that lies in arrays that it shares with others. */
  readonly storage?: Pick<Region, 'bytes' | 'states'>;
}

/** A writer takes several times the space of its byte, so larger regions go without. */
const MAX_TRACKED_BYTES = 4 * 2 ** 20;

/** One buffer, variable or stack slot. Its methods take offsets, which `Memory.locate` has already checked. */
export class Region {
  /** As messages name it: `argument 0`, `@table`, `LDS`. */
  readonly name: string;
  readonly base: number;
  readonly bytes: Uint8Array;
  readonly states: Uint16Array;
  readonly readOnly: boolean;
  readonly isExternal: boolean;
  readonly writers: (Writer | undefined)[] | undefined;

  constructor(name: string, base: number, size: number, options: RegionOptions = {}) {
    this.name = name;
    this.base = base;
    this.bytes = options.storage?.bytes ?? new Uint8Array(size);
    this.states = options.storage?.states ?? new Uint16Array(size);
    if (!options.zeroed && !options.storage) this.states.fill(UNDEFINED);
    this.readOnly = options.readOnly ?? false;
    this.isExternal = options.isExternal ?? false;
    this.writers = options.tracksWriters && size <= MAX_TRACKED_BYTES ? Array<Writer | undefined>(size) : undefined;
  }

  get size(): number {
    return this.bytes.length;
  }

  /** One to four bytes, little-endian and unsigned. */
  read(offset: number, size: number): number {
    let value = 0;
    for (let byte = size - 1; byte >= 0; byte--) value = (value << 8) | this.bytes[offset + byte];
    return value >>> 0;
  }

  /** Any number of bytes. */
  readBits(offset: number, size: number): bigint {
    let bits = BigInt(this.read(offset, Math.min(4, size)));
    for (let done = 4; done < size; done += 4) {
      bits |= BigInt(this.read(offset + done, Math.min(4, size - done))) << BigInt(8 * done);
    }
    return bits;
  }

  /** The union of the bytes' states, which is `DEFINED` only if each is. Bytes past the end are undefined. */
  state(offset: number, size: number): number {
    let state = offset + size > this.states.length ? UNDEFINED : DEFINED;
    for (let byte = 0; byte < size; byte++) state |= this.states[offset + byte];
    return state;
  }

  /** Whether each of the bytes has been stored to, as far as that is tracked. */
  isStored(offset: number, size: number): boolean {
    return this.writers !== undefined && !this.writers.slice(offset, offset + size).includes(undefined);
  }

  /** One to four bytes. */
  write(offset: number, size: number, value: number, state: number = DEFINED): void {
    for (let byte = 0; byte < size; byte++) {
      this.bytes[offset + byte] = value >>> (8 * byte);
      this.states[offset + byte] = state;
    }
  }

  /** Any number of bytes. */
  writeBits(offset: number, size: number, bits: bigint, state: number = DEFINED): void {
    for (let done = 0, rest = bits; done < size; done += 4, rest >>= 32n) {
      this.write(offset + done, Math.min(4, size - done), Number(rest & 0xffffffffn), state);
    }
  }

  writeBytes(offset: number, bytes: Uint8Array): void {
    this.bytes.set(bytes, offset);
    this.states.fill(DEFINED, offset, offset + bytes.length);
  }

  copyFrom(offset: number, source: Region, start: number, size: number): void {
    this.bytes.set(source.bytes.subarray(start, start + size), offset);
    this.states.set(source.states.subarray(start, start + size), offset);
  }

  recordWriter(offset: number, size: number, writer: Writer): void {
    this.writers?.fill(writer, offset, offset + size);
  }
}

export type Access = 'load' | 'store' | 'atomic';

/**
 * Memory comes in whole words, so compilers widen a narrow load or atomic to the aligned word that holds it. The bytes
 * of that word which lie past the object's end read as undefined, and what an atomic puts back there is dropped.
 */
export function isWidened(access: Access, address: number, size: number): boolean {
  return access !== 'store' && size === 4 && address % 4 === 0;
}

/** More is refused rather than left to exhaust the tab's memory. */
export const MAX_MEMORY_BYTES = 128 * 2 ** 20;

function notDefined({ name }: Region): Trap {
  return new Trap('unsupported', `${name} is declared but not defined, so what it holds is not known`);
}

export class Memory {
  /** In order of address. */
  readonly regions: Region[] = [];
  private readonly name: string;
  private readonly start: number;
  private readonly spacing: number;
  private readonly capacity: number;
  private used = 0;
  private recent: Region | undefined;

  /** Regions lie at `start` plus multiples of `spacing`, with a gap of at least half that between them. */
  constructor(name: string, start: number, spacing: number, capacity: number = MAX_MEMORY_BYTES) {
    this.name = name;
    this.start = start;
    this.spacing = spacing;
    this.capacity = capacity;
  }

  allocate(name: string, size: number, options?: RegionOptions): Region {
    this.checkRoom(name, size, this.used);
    const start = this.addressAfter(this.regions.at(-1));
    const region = new Region(name, alignTo(start, options?.align ?? 1), size, options);
    this.adopt(region);
    return region;
  }

  hasRoom(size: number): boolean {
    return size <= this.capacity;
  }

  checkRoom(name: string, size: number, used: number): void {
    if (this.hasRoom(used + size)) return;
    throw new Trap(
      'unsupported',
      `${name} takes ${size} bytes, which is beyond the limit of ${this.capacity} for ${this.name}`,
    );
  }

  addressAfter(last: Pick<Region, 'base' | 'size'> | undefined): number {
    return this.start + (last ? alignTo(last.base - this.start + last.size + this.spacing / 2, this.spacing) : 0);
  }

  /** Adds a region that lies above all the others. */
  adopt(region: Region): void {
    this.used += region.size;
    this.regions.push(region);
  }

  /** Frees all but the first `count` regions, as a return frees stack slots. */
  truncate(count: number): void {
    for (const { size } of this.regions.splice(count)) this.used -= size;
    this.recent = undefined;
  }

  /** The region that holds every byte of the access, whose offset is `address - region.base`. Traps if none does. */
  locate(address: number, size: number, access: Access, mayBeWidened: boolean = true): Region {
    let region = this.recent;
    if (!region || address < region.base || address + size > region.base + region.size) {
      region = this.nearest(address);
      const needed = mayBeWidened && isWidened(access, address, size) ? 1 : size;
      if (!region || address < region.base || address + needed > region.base + region.size) {
        if (region?.isExternal) throw notDefined(region);
        throw new Trap('out-of-bounds', this.describeMiss(address, size, access));
      }
      this.recent = region;
    }
    if (region.isExternal && access !== 'store' && !region.isStored(address - region.base, size))
      throw notDefined(region);
    if (access !== 'load' && region.readOnly) {
      throw new Trap('undefined-behaviour', `store to ${region.name}, which is constant`);
    }
    return region;
  }

  /** The region that holds the address, or else the one that it most likely missed. */
  nearest(address: number): Region | undefined {
    const { recent } = this;
    if (recent && address >= recent.base && address <= recent.base + recent.size) return recent;
    let low = 0;
    let high = this.regions.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.regions[middle].base - this.spacing / 4 <= address) low = middle + 1;
      else high = middle;
    }
    const region = this.regions[low - 1] as Region | undefined;
    return region && address < region.base + region.size + this.spacing ? region : undefined;
  }

  private describeMiss(address: number, size: number, access: Access): string {
    const what = `out of bounds: ${access} of ${size} byte${size === 1 ? '' : 's'}`;
    const region = this.nearest(address);
    if (!region) return `${what} at address 0x${address.toString(16)}, where ${this.name} holds nothing`;
    return `${what} at offset ${address - region.base} of ${region.name}, which has ${region.size} bytes`;
  }
}

/**
 * Addresses fit a buffer descriptor's 48 bits. Each region starts 256 bytes below a multiple of 4 GiB, so that address
 * arithmetic which drops a carry goes out of bounds.
 */
export function createGlobalMemory(): Memory {
  return new Memory('global memory', 2 ** 40 - 256, 2 ** 34);
}

/** The high halves of flat addresses that lead to LDS and to private memory. No global region lies there. */
export const LOCAL_APERTURE = 0x10;
export const PRIVATE_APERTURE = 0x20;
