/**
 * What orderings, scopes and volatility cost. A release waits for earlier accesses; an acquire waits for its own and
 * then drops stale cache lines; a volatile access goes past the caches and is waited for, so that the next cannot
 * overtake it. Upstream counterpart: `si-memory-legalizer`, which follows the tables of AMDGPUUsage.
 */
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag, type Ordering } from '../../../../ir/opcodes.ts';
import type { Value } from '../../../../ir/value.ts';
import { AddressSpace, spaceOf } from '../../address-spaces.ts';
import {
  decodePolicy,
  encodePolicy,
  type AccessKind,
  type CacheBits,
  type Coherence,
  type SharedScope,
} from '../../isa/caches.ts';
import { withModifiers, type Modifiers, type WaitCounts } from '../../mir/instruction.ts';
import type { Selector } from '../selector.ts';

type Ordered = Instruction<'load' | 'store' | 'atomicrmw' | 'cmpxchg' | 'fence'>;
type Scope = 'wave' | SharedScope;

const SCOPES: Partial<Record<string, Scope>> = {
  singlethread: 'wave',
  wavefront: 'wave',
  workgroup: 'workgroup',
  cluster: 'agent',
  agent: 'agent',
  '': 'system',
};

/** Undefined for a fence, which stands for every address space. */
function spaceAccessedBy(inst: Ordered): number | undefined {
  return inst.opcode === 'fence' ? undefined : spaceOf(inst.operand(inst.opcode === 'store' ? 1 : 0));
}

/** No scope is wider than the work-items that can see the memory. */
function scopeOf(s: Selector, inst: Ordered): Scope {
  const { syncScope = '' } = inst.data;
  const named =
    SCOPES[syncScope.replace(/-?one-as$/, '')] ?? s.refuse(`AMDGPU has no synchronisation scope "${syncScope}"`);
  const space = spaceAccessedBy(inst);
  if (space === AddressSpace.private) return 'wave';
  const scope = named !== 'wave' && space === AddressSpace.local ? 'workgroup' : named;
  return scope === 'workgroup' && s.fn.maxWorkgroupSize <= s.subtarget.waveSize ? 'wave' : scope;
}

/** Whether the work-items of a scope may be behind different first-level caches. */
function spansCaches(s: Selector, scope: Scope): boolean {
  return scope === 'workgroup' ? s.subtarget.spansComputeUnits : scope !== 'wave';
}

function coherenceOf(s: Selector, inst: Ordered): Coherence {
  const scope = inst.data.ordering === 'unordered' ? 'wave' : scopeOf(s, inst);
  const { caches, hasWorkgroupProcessors } = s.subtarget;
  return scope === 'wave' || (hasWorkgroupProcessors && !spansCaches(s, scope)) ? {} : caches.scopes[scope];
}

/** An atomic follows its ordering and scope alone, except in private memory, where those mean nothing. */
function isPlainVolatile(inst: Ordered): boolean {
  const space = spaceAccessedBy(inst);
  const isPlain = inst.data.ordering === undefined || space === AddressSpace.private;
  return isPlain && space !== AddressSpace.local && inst.hasFlag(Flag.volatile);
}

function plainCacheBits(s: Selector, inst: Instruction, kind: 'load' | 'store', isVolatile: boolean): CacheBits {
  const { volatile, nontemporal } = s.subtarget.caches;
  if (isVolatile) return volatile[kind];
  return inst.attachment('nontemporal') ? nontemporal[kind] : {};
}

export function cachePolicy(s: Selector, inst: Instruction<'load' | 'store'>): Modifiers {
  const { ordering } = inst.data;
  const ordered = inst.hasFlag(Flag.volatile) || ordering !== undefined;
  if (spaceAccessedBy(inst) === AddressSpace.local) return { ordered };
  if (!ordering || isPlainVolatile(inst)) return { ordered, ...plainCacheBits(s, inst, inst.opcode, ordered) };
  return { ordered, ...coherenceOf(s, inst)[inst.opcode] };
}

export function atomicPolicy(s: Selector, inst: Instruction<'atomicrmw' | 'cmpxchg'>): Modifiers {
  return { ordered: true, ...(spaceAccessedBy(inst) !== AddressSpace.local && coherenceOf(s, inst).atomic) };
}

/** From the last argument of buffer and image intrinsics, whose top bit means volatile. */
export function intrinsicCacheBits(s: Selector, inst: Instruction, policy: Value, kind: AccessKind): CacheBits {
  const { caches } = s.subtarget;
  const word = s.immediateArgument(policy);
  // Whether an atomic returns the old value is for its opcode to say.
  if (kind === 'atomic') return decodePolicy(word & ~encodePolicy(caches.returning, caches), caches);
  return decodePolicy(word | encodePolicy(plainCacheBits(s, inst, kind, word < 0), caches), caches);
}

export function intrinsicCachePolicy(s: Selector, inst: Instruction, policy: Value, kind: AccessKind): Modifiers {
  const word = s.immediateArgument(policy);
  const swizzled = (word & s.subtarget.caches.swizzleMask) !== 0;
  return withModifiers(intrinsicCacheBits(s, inst, policy, kind), { swizzled, ordered: word < 0 || kind === 'atomic' });
}

/** Follows a buffer or image access. */
export function waitIfVolatile(s: Selector, policy: Value, kind: AccessKind): void {
  if (kind !== 'atomic' && s.immediateArgument(policy) < 0) waitFor(s, counterOf(kind === 'load'));
}

function counterOf(returnsValue: boolean): WaitCounts {
  return returnsValue ? { vm: 0 } : { vs: 0 };
}

/** Even with nothing to wait for, no access may move past this point. */
function waitFor(s: Selector, wait: WaitCounts): void {
  if (Object.keys(wait).length === 0) s.emit('wave_barrier');
  else s.emit('memory_wait', [], { wait });
}

/** A `one-as` scope orders only the address space of its access. */
function ordersDeviceMemory(inst: Ordered): boolean {
  return !inst.data.syncScope?.endsWith('one-as') || spaceAccessedBy(inst) !== AddressSpace.local;
}

/** All waves see LDS accesses in one order, so an access waits only to order them against other memory. */
function ldsWait(inst: Ordered, scope: Scope): WaitCounts {
  return scope !== 'wave' && (inst.opcode === 'fence' || !inst.data.syncScope?.endsWith('one-as')) ? { lgkm: 0 } : {};
}

/** On RDNA a workgroup's accesses can overtake each other even within one compute unit. */
function needsMemoryWait(s: Selector, inst: Ordered, scope: Scope, isRelease: boolean): boolean {
  const mayOvertake = isRelease && scope === 'workgroup' && s.subtarget.hasWorkgroupProcessors;
  return ordersDeviceMemory(inst) && (mayOvertake || spansCaches(s, scope));
}

function waitForEarlierAccesses(s: Selector, inst: Ordered, isRelease: boolean): void {
  const scope = scopeOf(s, inst);
  // A sequentially consistent load orders earlier accesses, but has nothing of its own to publish.
  const writeBack = isRelease && inst.opcode !== 'load' && ordersDeviceMemory(inst) && coherenceOf(s, inst).release;
  if (writeBack) s.instr(writeBack[0], [], writeBack[1]);
  waitFor(s, { ...(needsMemoryWait(s, inst, scope, isRelease) && { vm: 0, vs: 0 }), ...ldsWait(inst, scope) });
}

function waitForOwnAccess(s: Selector, inst: Ordered, isRelease: boolean): void {
  const [scope, space] = [scopeOf(s, inst), spaceAccessedBy(inst)];
  const isInMemory = space !== AddressSpace.local && needsMemoryWait(s, inst, scope, isRelease);
  waitFor(s, {
    // A load that is still in flight could bring a stale line back after the invalidation.
    ...(needsMemoryWait(s, inst, scope, false) && { vm: 0 }),
    ...(isInMemory && counterOf(inst.opcode !== 'atomicrmw' || inst.hasUses)),
    ...((space === AddressSpace.local || space === AddressSpace.flat) && ldsWait(inst, scope)),
  });
}

function invalidateCaches(s: Selector, inst: Ordered): void {
  const marksCoherentLines = s.has('buffer_wbinvl1_vol') && !s.subtarget.hasGraphicsDriver;
  for (const [name, bits] of (ordersDeviceMemory(inst) && coherenceOf(s, inst).acquire) || [])
    s.instr(name === 'buffer_wbinvl1' && marksCoherentLines ? 'buffer_wbinvl1_vol' : name, [], bits);
}

/** Surrounds what `access` emits with the waits and invalidations that `inst` asks for. */
export function withOrdering<T>(s: Selector, inst: Ordered, access: () => T): T {
  const orderings: (Ordering | undefined)[] = [
    inst.data.ordering,
    inst.is('cmpxchg') ? inst.data.failureOrdering : undefined,
  ];
  const has = (kind: Ordering): boolean =>
    orderings.some((ordering) => ordering === kind || ordering === 'acq_rel' || ordering === 'seq_cst');
  const [releases, acquires] = [has('release'), has('acquire') && inst.opcode !== 'store'];
  const isFence = inst.opcode === 'fence';
  if (releases || isFence) waitForEarlierAccesses(s, inst, releases);
  const result = access();
  if (isPlainVolatile(inst)) waitFor(s, counterOf(inst.opcode === 'load'));
  if (acquires && !isFence) waitForOwnAccess(s, inst, releases);
  if (acquires) invalidateCaches(s, inst);
  return result;
}
