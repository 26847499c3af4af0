/** A wave, as an instruction sees it: its active lanes and their memory. */
import { POISON, type Datum } from '../../compiler/ir/fold/datum.ts';
import type { Type } from '../../compiler/ir/types.ts';
import { wrap } from '../../compiler/support/integer.ts';
import { volume } from '../launch/launch.ts';
import { MAX_MEMORY_BYTES, Region, type Access, type Memory } from '../launch/memory.ts';
import type { Doubt } from '../launch/results.ts';
import { Trap, type LaneId } from '../launch/run-error.ts';
import { BUFFER_FAT_POINTER, BUFFER_STRIDED_POINTER, GLOBAL, LOCAL, PRIVATE, createStack } from './address-spaces.ts';
import { checkRange, type BufferAccess } from './buffer-ranges.ts';
import { lanesBelow, type LaneSet } from './columns/lane-set.ts';
import type { SharedStack } from './columns/shared-stack.ts';
import type { Dispatch } from './dispatch.ts';
import { NO_PROMISES, type AccessPromises } from './promises/accesses.ts';
import type { Contract } from './promises/contract.ts';
import { isInRanges } from './promises/values.ts';
import { readDatum, writeDatum } from './stored-values.ts';

export interface Place {
  readonly region: Region;
  readonly offset: number;
  /** Whether other lanes can see it. */
  readonly shared: boolean;
  /** Set where a buffer's range cuts an access short. `region` is then a copy, whose first bytes belong here. */
  readonly inRange?: { readonly place: Place; readonly size: number };
}

/** The bits of an operand for which poison or undef is undefined behaviour. `role` says what it is for. */
export function definedBits(datum: Datum, role: string): bigint {
  if (typeof datum === 'bigint') return datum;
  throw new Trap('undefined-behaviour', `${role} is ${datum === POISON ? 'poison' : 'undef'}`);
}

export function laneMask(lanes: readonly number[]): bigint {
  return lanes.reduce((mask, lane) => mask | (1n << BigInt(lane)), 0n);
}

export class Wave {
  readonly dispatch: Dispatch;
  readonly workgroup: number;
  readonly index: number;
  /** Every lane that was launched. The last wave of a workgroup may not be full. */
  readonly allLanes: readonly number[];
  /** The lanes that execute the current instruction, in order. */
  lanes: readonly number[];
  /** The same, for lane loops. */
  active: LaneSet;
  /** Those of them that the current lane loop leaves to the instruction's behaviour. */
  deferredLow = 0;
  deferredHigh = 0;
  /** Lanes that end once the current instruction is done. */
  readonly killed: number[] = [];
  /** The private memory of all lanes, unless each has a stack of its own. */
  readonly sharedStack: SharedStack | undefined;
  /** The lane being worked on, which an error is blamed on. */
  lane = 0;
  /** The id of the current instruction. */
  site = 0;
  /** What the current instruction, and the functions that it is in, promise about memory. */
  access: AccessPromises = NO_PROMISES;
  contract: Contract | undefined = undefined;
  /** Advances wherever `!noalias` scopes may start afresh. */
  scopeEpoch = 0;
  /** Where the variadic arguments of the current function lie, in each lane. */
  furtherArguments: readonly bigint[] = [];
  /** The pixels that have been discarded, or lie past the picture's edge. */
  readonly helperLanes = new Set<number>();
  private readonly stacks: Memory[] = [];

  constructor(dispatch: Dispatch, workgroup: number, index: number, lanes: LaneSet) {
    this.dispatch = dispatch;
    this.workgroup = workgroup;
    this.index = index;
    this.lanes = this.allLanes = lanes.list;
    this.active = lanes;
    this.sharedStack = dispatch.stacks?.take();
    const { raster } = dispatch;
    if (!raster || raster.isWhole(workgroup)) return;
    for (const lane of lanes.list) if (raster.pixel(workgroup, lane) < 0) this.helperLanes.add(lane);
  }

  defer(low: number, high: number): void {
    this.deferredLow |= low & this.active.low;
    this.deferredHigh |= high & this.active.high;
  }

  deferLane(lane: number): void {
    if (lane < 32) this.defer(1 << lane, 0);
    else this.defer(0, 1 << lane);
  }

  deferAll(): void {
    this.defer(-1, -1);
  }

  /** Switches a lane off for good, whether it is active or waits. */
  kill(lane: number): void {
    this.killed.push(lane);
  }

  get laneId(): LaneId {
    return { workgroup: this.workgroup, wave: this.index, lane: this.lane };
  }

  /** The current lane's place in the whole grid. */
  get workItem(): number {
    return this.workItemOf(this.lane);
  }

  /** In a draw, its pixel, or -1 outside the picture. */
  workItemOf(lane: number): number {
    if (this.dispatch.raster) return this.dispatch.raster.pixel(this.workgroup, lane);
    return this.workgroup * volume(this.dispatch.workgroupSize) + this.index * this.dispatch.waveSize + lane;
  }

  /** Every lane that the hardware has, launched or not. */
  get wholeWave(): readonly number[] {
    return lanesBelow(this.dispatch.waveSize).list;
  }

  /** Those that registers have room for. */
  get heldLanes(): readonly number[] {
    return lanesBelow(this.dispatch.registers.laneCount).list;
  }

  get isTraced(): boolean {
    return this.dispatch.trace?.follows(this.workgroup, this.index) ?? false;
  }

  /** A lane's private memory. */
  stackOf(lane: number): Memory {
    return this.sharedStack ? this.sharedStack.viewOf(lane) : (this.stacks[lane] ??= this.newStack());
  }

  /** How many slots the lane's own stack has. */
  stackDepth(lane: number): number {
    return (this.stacks.at(lane)?.regions ?? this.dispatch.globals.laneVariables).length;
  }

  freeSlots(lane: number, depth: number): void {
    this.stacks.at(lane)?.truncate(depth);
  }

  private newStack(): Memory {
    const stack = createStack(volume(this.dispatch.workgroupSize));
    for (const { name, bytes, states } of this.dispatch.globals.laneVariables) {
      const copy = stack.allocate(name, bytes.length);
      copy.bytes.set(bytes);
      copy.states.set(states);
    }
    return stack;
  }

  /** Checks an access by the current lane. */
  locate(pointer: Datum, addressSpace: number, size: number, access: Access, align: number = 1): Place {
    const { spaces, watch } = this.dispatch;
    const bits = definedBits(pointer, `the address of this ${access}`);
    if (addressSpace === BUFFER_FAT_POINTER) return this.locateByFatPointer(bits, size, access);
    if (addressSpace === BUFFER_STRIDED_POINTER)
      throw new Trap('unsupported', 'the interpreter has no strided buffer pointers');
    const segment = spaces.segmentOf(bits, addressSpace);
    const address = spaces.addressOf(bits, addressSpace, segment);
    const memory = segment === PRIVATE ? this.stackOf(this.lane) : segment === LOCAL ? spaces.local : spaces.global;
    const region = memory.locate(address, size, access, align >= size);
    const offset = address - region.base;
    // Private memory is dealt out to lanes a word at a time, and LLVM's `expand-variadics` overstates beyond that.
    if (address % (segment === PRIVATE ? Math.min(align, 4) : align) !== 0) {
      throw new Trap(
        'undefined-behaviour',
        `${access} at offset ${offset} of ${region.name} is not aligned to ${align}`,
      );
    }
    const place = { region, offset, shared: segment !== PRIVATE };
    if (size > 0) watch?.observe(this, place, size, access);
    if (this.access.excludedSpaces.length > 0 && isInRanges(BigInt(segment), this.access.excludedSpaces, 32))
      this.doubt('address-space', `${region.name} lies where !noalias.addrspace says that it does not`);
    return place;
  }

  isDereferenceable(pointer: bigint, addressSpace: number, size: number): boolean {
    if (addressSpace === BUFFER_FAT_POINTER) return true;
    const found = this.dispatch.spaces.objectAt(pointer, addressSpace);
    return (
      found !== undefined &&
      (found.region.isExternal || (found.offset >= 0 && found.offset + size <= found.region.size))
    );
  }

  /** Notes a broken promise that does not stop the run. */
  doubt(kind: Doubt, problem: string): void {
    if (!this.dispatch.doubts.has(kind)) this.dispatch.doubts.set(kind, problem);
  }

  /** LLVM's passes take it for an ordinary pointer, which it is not where a store is dropped or a load is cut short. */
  private locateByFatPointer(pointer: bigint, size: number, access: Access): Place {
    const checked = checkRange(pointer >> 32n, wrap(32, pointer), size);
    if (checked.inRange < size && (access !== 'load' || checked.inRange > 0))
      this.doubt('buffer-range', 'an access through a buffer fat pointer reaches past its range');
    return this.locateInBuffer(checked, size, access);
  }

  locateInBuffer({ address, inRange }: BufferAccess, size: number, access: Access): Place {
    if (inRange === size) return this.locate(address, GLOBAL, size, access);
    if (size > MAX_MEMORY_BYTES) throw new Trap('unsupported', `this ${access} is larger than all memory`);
    const region = new Region("what lies past a buffer's range", 0, size, { zeroed: true });
    if (inRange === 0) return { region, offset: 0, shared: false };
    const place = this.locate(address, GLOBAL, inRange, access);
    region.copyFrom(0, place.region, place.offset, inRange);
    return { region, offset: 0, shared: false, inRange: { place, size: inRange } };
  }

  read({ region, offset }: Place, type: Type): Datum {
    return readDatum(region, offset, type, this.dispatch.layout);
  }

  write(place: Place, type: Type, datum: Datum): void {
    const { layout } = this.dispatch;
    writeDatum(place.region, place.offset, type, datum, layout);
    this.noteStore(place, layout.storeSize(type));
  }

  /** To be called after changing a region's bytes other than through `write`. */
  noteStore({ region, offset, shared, inRange }: Place, size: number): void {
    if (inRange) {
      inRange.place.region.copyFrom(inRange.place.offset, region, 0, inRange.size);
      return this.noteStore(inRange.place, inRange.size);
    }
    const { trace } = this.dispatch;
    if (region.writers) region.recordWriter(offset, size, { ...this.laneId, site: this.site });
    if (trace && (shared ? this.workgroup <= trace.workgroup : this.isTraced)) trace.store(region, offset, size);
  }
}
