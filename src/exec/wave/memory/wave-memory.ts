/** The three address spaces as one wave sees them. */
import type { Word } from '../../driver/attributes.ts';
import type { Driver } from '../../driver/driver.ts';
import type { Stage } from '../../driver/stage.ts';
import { LOCAL_APERTURE, PRIVATE_APERTURE, Region, isWidened, type Access, type Memory } from '../../launch/memory.ts';
import { Trap } from '../../launch/run-error.ts';
import type { TraceRecorder } from '../../launch/trace.ts';
import { alignUp } from '../assembly/data.ts';
import type { BarrierRaces } from '../checks/barrier-races.ts';
import { breakRule, useUndefined } from '../faults.ts';

/** Where one lane's access lands. */
export interface Place {
  readonly region: Region;
  readonly offset: number;
  /** How many of its bytes a buffer descriptor lets through. The others read as zero and are not written. */
  readonly inRange: number;
}

export type { Word };

/** What the waves of a workgroup share. */
export interface WorkgroupMemory {
  readonly workgroup: number;
  readonly global: Memory;
  readonly local: Region;
  readonly races: BarrierRaces;
  readonly trace: TraceRecorder | undefined;
  readonly driver: Driver;
  readonly stage: Stage | undefined;
  /** Undefined bits may reach the results. */
  readonly keepsUndefined: boolean;
}

/** The address in the scratch descriptor and in `flat_scratch_init`, to which a kernel must add its wave's offset. */
export const SCRATCH_BASE = 2 ** 38 - 256;

/** Compilers widen a load within its alignment, so one that starts in bounds may end in this padding. */
const LOAD_PADDING = 16;

const DYNAMIC_LDS_HINT = '; "dynamicLdsBytes" in the launch adds more';

function fits(offset: number, size: number, capacity: number, access: Access): boolean {
  if (offset < 0 || offset >= capacity) return false;
  if (isWidened(access, offset, size)) return true;
  return offset + size <= (access === 'load' ? alignUp(capacity, Math.max(LOAD_PADDING, size)) : capacity);
}

function outOfBounds(
  access: Access,
  size: number,
  offset: number,
  name: string,
  capacity: number,
  hint: string = '',
): never {
  const what = `${access} of ${size} byte${size === 1 ? '' : 's'}`;
  throw new Trap(
    'out-of-bounds',
    `out of bounds: ${what} at offset ${offset} of ${name}, which has ${capacity} bytes${hint}`,
  );
}

export class WaveMemory {
  readonly shared: WorkgroupMemory;
  /** The wave's number within its workgroup. */
  readonly wave: number;
  private readonly privateBytes: number;
  private readonly privateStride: number;
  /** Each lane's private memory, one after another. */
  private readonly scratch: Region;

  constructor(shared: WorkgroupMemory, wave: number, waveSize: number, privateBytes: number) {
    this.shared = shared;
    this.wave = wave;
    this.privateBytes = privateBytes;
    this.privateStride = alignUp(privateBytes, LOAD_PADDING);
    this.scratch = new Region('private memory', 0, this.privateStride * waveSize);
  }

  /** Never zero, so that a kernel which forgets to add it is caught. */
  get scratchOffset(): number {
    return (this.wave + 1) * 2 ** 24;
  }

  global(address: number, size: number, access: Access): Place {
    const { global } = this.shared;
    const region = global.locate(address, access === 'load' ? 1 : size, access);
    const offset = address - region.base;
    if (!fits(offset, size, region.size, access)) outOfBounds(access, size, offset, region.name, region.size);
    return { region, offset, inRange: size };
  }

  local(offset: number, size: number, access: Access): Place {
    const { local } = this.shared;
    if (!fits(offset, size, local.size, access))
      outOfBounds(access, size, offset, local.name, local.size, DYNAMIC_LDS_HINT);
    return { region: local, offset, inRange: size };
  }

  private(lane: number, offset: number, size: number, access: Access): Place {
    const { scratch, privateBytes } = this;
    if (!fits(offset, size, privateBytes, access)) outOfBounds(access, size, offset, scratch.name, privateBytes);
    return { region: scratch, offset: lane * this.privateStride + offset, inRange: size };
  }

  /** The space that a flat address leads to. */
  static spaceOf(address: number): 'local' | 'private' | 'global' {
    const high = Math.floor(address / 2 ** 32);
    return high === LOCAL_APERTURE ? 'local' : high === PRIVATE_APERTURE ? 'private' : 'global';
  }

  /** Reads one to four bytes, `skip` bytes into a place. */
  load({ region, offset, inRange }: Place, skip: number, size: number): Word {
    if (skip + size > inRange) return { value: 0, unknown: 0 };
    const start = offset + skip;
    const { bytes, states } = region;
    if (region === this.shared.local) this.shared.races.checkLoad(this.wave, start, size);
    let value = 0;
    let unknown = 0;
    for (let at = start + size - 1; at >= start; at--) {
      const isPadding = at >= bytes.length;
      value = (value << 8) | (isPadding ? 0 : bytes[at]);
      unknown = (unknown << 8) | (isPadding ? 0xff : states[at] & 0xff);
    }
    return { value, unknown };
  }

  /** Writes one to four bytes. Undefined bits may pass through LDS and private memory, as they do in spills. */
  store(
    { region, offset, inRange }: Place,
    skip: number,
    size: number,
    { value, unknown }: Word,
    lane: number,
    line: number,
  ): void {
    if (skip + size > inRange) return;
    const { workgroup, local, races, trace, stage, keepsUndefined } = this.shared;
    const start = offset + skip;
    const isGlobal = region !== local && region !== this.scratch;
    const kept = Math.min(size, region.size - start);
    if (isGlobal && stage && stage.itemOf({ workgroup, wave: this.wave, lane }) < 0)
      breakRule('a helper lane writes to memory');
    const mustBeDefined = isGlobal && !keepsUndefined && region !== stage?.ring;
    if (mustBeDefined && unknown << (32 - 8 * kept) !== 0) useUndefined(`the data stored to ${region.name}`);
    for (let byte = 0; byte < kept; byte++) {
      region.bytes[start + byte] = value >> (8 * byte);
      region.states[start + byte] = (unknown >> (8 * byte)) & 0xff;
    }
    if (isGlobal) region.recordWriter(start, size, { site: line, workgroup, wave: this.wave, lane });
    else if (region === local) races.noteStore(this.wave, line, start, kept);
    if (!trace) return;
    const isVisible = isGlobal || (workgroup === trace.workgroup && (region === local || this.wave === trace.wave));
    if (isVisible) trace.store(region, start, size);
  }
}

export const NOWHERE: Place = { region: new Region('nowhere', 0, 0), offset: 0, inRange: 0 };

/** A global access of which a buffer descriptor lets `allowed` bytes through. Each word passes or fails as a whole. */
export function clippedPlace(
  memory: WaveMemory,
  address: number,
  size: number,
  allowed: number,
  access: Access,
): Place {
  const inRange = allowed >= size ? size : 4 * Math.floor(allowed / 4);
  return inRange > 0 ? memory.global(address, inRange, access) : NOWHERE;
}
