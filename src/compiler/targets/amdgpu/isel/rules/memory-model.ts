/**
 * What orderings and scopes cost. A release waits for earlier accesses; an acquire waits for its own and then drops
 * stale cache lines. Upstream counterpart: `si-memory-legalizer`.
 */
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag, type Ordering } from '../../../../ir/opcodes.ts';
import { AddressSpace } from '../../address-spaces.ts';
import type { Modifiers } from '../../mir/instruction.ts';
import type { Selector } from '../selector.ts';

type Ordered = Instruction<'load' | 'store' | 'atomicrmw' | 'cmpxchg' | 'fence'>;
type Scope = 'wave' | 'workgroup' | 'device';

const SCOPES: Partial<Record<string, Scope>> = {
  singlethread: 'wave',
  wavefront: 'wave',
  workgroup: 'workgroup',
  cluster: 'device',
  agent: 'device',
  '': 'device',
};

function scopeOf(s: Selector, { data }: Ordered): Scope {
  const name = (data.syncScope ?? '').replace(/-?one-as$/, '');
  const scope = SCOPES[name] ?? s.refuse(`AMDGPU has no synchronisation scope "${data.syncScope}"`);
  return scope === 'workgroup' && s.fn.maxWorkgroupSize <= s.subtarget.waveSize ? 'wave' : scope;
}

/** Whether the work-items of a scope may be behind different first-level caches. */
function spansCaches(s: Selector, scope: Scope): boolean {
  return scope === 'device' || (scope === 'workgroup' && s.subtarget.spansComputeUnits);
}

export function cachePolicy(s: Selector, inst: Instruction<'load' | 'store'>, space: number): Modifiers {
  const isVolatile = inst.hasFlag(Flag.volatile);
  const isAtomic = inst.data.ordering !== undefined;
  const ordered = isVolatile || isAtomic;
  if (space === AddressSpace.local) return { ordered };
  const scope = isVolatile ? 'device' : isAtomic && inst.data.ordering !== 'unordered' ? scopeOf(s, inst) : 'wave';
  const glc = inst.opcode === 'load' && spansCaches(s, scope);
  const dlc = glc && scope === 'device' && s.subtarget.generation === 10;
  return { ordered, glc, dlc, slc: !ordered && inst.attachment('nontemporal') !== undefined };
}

function waitFor(s: Selector, scope: Scope): void {
  if (scope === 'wave') s.emit('wave_barrier');
  else s.emit('memory_wait', [], { wait: spansCaches(s, scope) ? { vm: 0, vs: 0, lgkm: 0 } : { lgkm: 0 } });
}

function invalidateCaches(s: Selector, scope: Scope): void {
  if (!spansCaches(s, scope)) return;
  if (!s.has('buffer_gl0_inv'))
    return void s.instr(s.has('buffer_wbinvl1_vol') ? 'buffer_wbinvl1_vol' : 'buffer_wbinvl1');
  if (scope === 'device') s.instr('buffer_gl1_inv');
  s.instr('buffer_gl0_inv');
}

/** Surrounds what `access` emits with the waits and invalidations that the ordering of `inst` asks for. */
export function withOrdering<T>(s: Selector, inst: Ordered, access: () => T): T {
  const orderings: (Ordering | undefined)[] = [
    inst.data.ordering,
    inst.is('cmpxchg') ? inst.data.failureOrdering : undefined,
  ];
  const has = (kind: Ordering): boolean =>
    orderings.some((ordering) => ordering === kind || ordering === 'acq_rel' || ordering === 'seq_cst');
  const [releases, acquires] = [has('release'), has('acquire') && inst.opcode !== 'store'];
  const isFence = inst.opcode === 'fence';
  if (releases) waitFor(s, scopeOf(s, inst));
  const result = access();
  if (acquires && !(isFence && releases)) waitFor(s, scopeOf(s, inst));
  if (acquires) invalidateCaches(s, scopeOf(s, inst));
  return result;
}
