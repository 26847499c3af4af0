/**
 * Watches accesses for broken promises about memory: aliasing, invariance, lifetimes and races. Programs that break
 * them often work, and we see only each byte's last access, so they raise doubts and do not stop the run.
 */
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import type { Ordering } from '../../../compiler/ir/opcodes.ts';
import { LOADER_WORKGROUP } from '../../launch/launch.ts';
import type { Access, Region } from '../../launch/memory.ts';
import type { Place, Wave } from '../wave.ts';
import { haveDistinctScopes, haveDistinctTypes, type AccessPromises } from './accesses.ts';

interface Touch {
  readonly promises: AccessPromises;
  readonly wave: Wave;
  readonly lane: number;
  readonly scopeEpoch: number;
  readonly time: number;
}

/** The last write of each byte, and the last read that promised something. */
interface Shadow {
  readonly writes: (Touch | undefined)[];
  reads: (Touch | undefined)[] | undefined;
}

/** When a wave, or any wave of a workgroup, last released and acquired. */
interface Clock {
  released: number;
  acquired: number;
}

/** A larger object's shadow is sparse, and all of those together remember only this many bytes. */
const MAX_DENSE_BYTES = 2 ** 20;

export class MemoryWatch {
  private readonly mayRace: boolean;
  private sparseBytes = 0;
  private readonly shadows = new WeakMap<Region, Shadow>();
  private readonly deadSlots = new WeakSet<Region>();
  /** By wave for what reaches its workgroup, and by workgroup for what reaches further. */
  private readonly clocks = new Map<Wave | number, Clock>();

  constructor(mayRace: boolean) {
    this.mayRace = mayRace;
  }

  setAlive(slot: Region, isAlive: boolean): void {
    if (isAlive) this.deadSlots.delete(slot);
    else this.deadSlots.add(slot);
    this.forget(slot);
  }

  forget(region: Region): void {
    this.shadows.delete(region);
  }

  synchronise(wave: Wave, { ordering, syncScope = '' }: Synchronisation): void {
    if (/^(singlethread|wavefront)/.test(syncScope)) return;
    for (const key of syncScope.startsWith('workgroup') ? [wave] : [wave, wave.workgroup]) {
      const clock = this.clocks.get(key) ?? { released: 0, acquired: 0 };
      if (ordering !== 'acquire') clock.released = wave.dispatch.steps;
      if (ordering !== 'release') clock.acquired = wave.dispatch.steps;
      this.clocks.set(key, clock);
    }
  }

  observe(wave: Wave, place: Place, size: number, access: Access): void {
    const { region, offset, shared } = place;
    const promises = wave.access;
    const writes = access !== 'load';
    if (promises.forbiddenBy)
      wave.doubt(
        'argument',
        `${region.name} is ${writes ? 'written' : 'read'} through a ${promises.forbiddenBy} argument`,
      );
    for (let contract = wave.contract; contract; contract = contract.outer) contract.observe(wave, place, size, writes);
    if (region.readOnly) return;
    if (!shared && writes && this.deadSlots.has(region))
      wave.doubt('lifetime', `${region.name} is written outside its lifetime`);
    if (promises.isInvariant || promises.isUnclobbered) checkNeverWritten(wave, place);

    const isRemembered = promises.scopes.length + promises.apartFrom.length > 0 || promises.isInvariant;
    const needsShadow = isRemembered || (writes && (promises.path.size > 0 || (shared && this.mayRace)));
    const shadow = this.shadows.get(region) ?? (needsShadow ? this.startShadow(region) : undefined);
    if (!shadow) return;
    const lastWrite = shadow.writes[offset];
    const lastRead = writes ? shadow.reads?.[offset] : undefined;
    if (lastWrite) this.compare(wave, region, lastWrite, writes);
    if (lastRead) this.compare(wave, region, lastRead, writes);
    if (!writes && !isRemembered) return;
    const touch = { promises, wave, lane: wave.lane, scopeEpoch: wave.scopeEpoch, time: wave.dispatch.steps };
    const touches = writes ? shadow.writes : (shadow.reads ??= noTouches(region));
    if (region.size > MAX_DENSE_BYTES && !touches[offset] && (this.sparseBytes += size) > MAX_DENSE_BYTES)
      return wave.doubt('possible-aliasing', `too much of ${region.name} is used for its promises to be checked`);
    for (let byte = offset; byte < offset + size; byte++) touches[byte] = touch;
  }

  private startShadow(region: Region): Shadow {
    const shadow = { writes: noTouches(region), reads: undefined };
    this.shadows.set(region, shadow);
    return shadow;
  }

  private compare(wave: Wave, { name }: Region, earlier: Touch, writes: boolean): void {
    const before = earlier.promises;
    const now = wave.access;
    if (before.isInvariant) wave.doubt('invariance', `${name} is written, but was loaded as if it never changed`);
    if (earlier.wave !== wave) {
      if (!writes && before.isPlain && now.isPlain && !this.isOrdered(earlier, wave))
        wave.doubt('race', `${name} is read after another wave wrote it, with no release and acquire between`);
    } else if (earlier.lane === wave.lane) {
      // A store may give memory a new type.
      if (!writes && haveDistinctTypes(before, now))
        wave.doubt('types', `${name} is read as a type that !tbaa says it lacks`);
      if (earlier.scopeEpoch === wave.scopeEpoch && haveDistinctScopes(before, now))
        wave.doubt('aliasing', `two accesses that !noalias keeps apart meet in ${name}`);
    }
  }

  private isOrdered({ wave: writer, time }: Touch, reader: Wave): boolean {
    if (writer.workgroup === LOADER_WORKGROUP) return true;
    const isInGroup = writer.workgroup === reader.workgroup;
    const from = this.clocks.get(isInGroup ? writer : writer.workgroup);
    const to = this.clocks.get(isInGroup ? reader : reader.workgroup);
    return from !== undefined && to !== undefined && from.released > time && to.acquired > time;
  }
}

function noTouches({ size }: Region): (Touch | undefined)[] {
  return size > MAX_DENSE_BYTES ? [] : Array<Touch | undefined>(size);
}

function checkNeverWritten(wave: Wave, { region, offset }: Place): void {
  const writer = region.writers?.[offset];
  if (!writer || writer.workgroup === LOADER_WORKGROUP) return;
  const isOwn = writer.workgroup === wave.workgroup && writer.wave === wave.index && writer.lane === wave.lane;
  if (wave.access.isInvariant || isOwn)
    wave.doubt('invariance', `${region.name} is loaded as if nothing had written it`);
}

export interface Synchronisation {
  readonly ordering: Ordering;
  readonly syncScope?: string;
}

/** Undefined unless the instruction releases or acquires. */
export function synchronisationOf(inst: Instruction): Synchronisation | undefined {
  const isAccess = inst.is('load') || inst.is('store') || inst.is('atomicrmw') || inst.is('cmpxchg');
  if (!isAccess && !inst.is('fence')) return undefined;
  const { ordering, syncScope } = inst.data;
  return ordering && ordering !== 'unordered' && ordering !== 'monotonic' ? { ordering, syncScope } : undefined;
}
