// Atomics and barriers.

import type { AtomicOperation } from '../../../ir/opcodes.ts';
import { intType, scalarBits, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { numberIn } from '../../lower/emitter.ts';
import { resourceAtomic } from '../../lower/handles.ts';
import { atomicInMemory } from '../../lower/resources.ts';
import { byteOffset } from '../../lower/vulkan/blocks.ts';
import { load } from './memory.ts';
import type { Lowering, Lowerings, Site } from './site.ts';

const WORKGROUP_SCOPE = 2;
/** The bits of memory semantics. */
const Semantics = { acquires: 0x1a, releases: 0x1c, shared: 0x100, device: 0x840 } as const;

function barrier(site: Site, semantics: number, waits: boolean): void {
  const hasGroup = site.program.stage === 'compute';
  const [isShared, isDevice] = [hasGroup && (semantics & Semantics.shared) !== 0, (semantics & Semantics.device) !== 0];
  if (waits && hasGroup) site.builtin(isDevice ? 'allBarrierWithSync' : 'groupBarrierWithSync', VOID, []);
  else if (isDevice) site.builtin(isShared ? 'allBarrier' : 'deviceBarrier', VOID, []);
  else if (isShared) site.builtin('groupBarrier', VOID, []);
}

function update(site: Site, operation: AtomicOperation | undefined, operands: readonly Value[]): Value {
  const [{ out }, pointer] = [site, site.pointer(0)];
  if (pointer.kind === 'texel') return resourceAtomic(out, pointer.handle, pointer.coordinates, operation, operands);
  if (pointer.kind === 'block')
    return resourceAtomic(out, pointer.handle, byteOffset(out, pointer), operation, operands);
  if (pointer.kind !== 'memory' || pointer.component) site.mismatch(0, 'a pointer into a buffer or shared memory');
  return atomicInMemory({ out, pointer: pointer.address }, operation, operands);
}

function targetType(site: Site): Type {
  const { type } = site.pointer(0);
  const isWord = type.kind === 'number' && type.length === 1 && scalarBits(type.ir) >= 32;
  return isWord ? type.ir : site.mismatch(0, 'a pointer to a scalar of 32 or 64 bits');
}

/** Without an operation, it compares and exchanges. A float travels as its bits. */
function atomic(operation: AtomicOperation | undefined, operands: (site: Site, type: Type) => Value[]): Lowering {
  return (site) => {
    const [{ out }, type, semantics] = [site, targetType(site), site.constant(2)];
    const bits = operands(site, type).map((operand) => out.cast('bitcast', operand, intType(scalarBits(type))));
    if (semantics & Semantics.releases) barrier(site, semantics, false);
    const old = update(site, operation, bits);
    if (semantics & Semantics.acquires) barrier(site, semantics, false);
    return out.cast('bitcast', old, type);
  };
}

function given(site: Site, type: Type): Value[] {
  return [site.value(3, type)];
}

function adding(amount: number): (site: Site, type: Type) => Value[] {
  return (_, type) => [numberIn(type, amount)];
}

/** A block that is only read has no atomics, and needs none. */
function atomicLoad(site: Site): ReturnType<Lowering> {
  const pointer = site.pointer(0);
  const isReadOnly =
    pointer.kind === 'block' && pointer.handle.type.kind === 'target' && !pointer.handle.type.integers[0];
  return isReadOnly ? load(site, pointer) : atomic('or', adding(0))(site);
}

export const SYNCHRONISATION: Lowerings = {
  ControlBarrier: (site) => barrier(site, site.constant(2), site.constant(0) === WORKGROUP_SCOPE),
  MemoryBarrier: (site) => barrier(site, site.constant(1), false),
  AtomicLoad: atomicLoad,
  AtomicStore: atomic('xchg', given),
  AtomicExchange: atomic('xchg', given),
  AtomicCompareExchange: atomic(undefined, (site, type) => [site.value(5, type), site.value(4, type)]),
  AtomicIIncrement: atomic('add', adding(1)),
  AtomicIDecrement: atomic('add', adding(-1)),
  AtomicIAdd: atomic('add', given),
  AtomicISub: atomic('add', (site, type) => [site.out.negate(site.value(3, type))]),
  AtomicSMin: atomic('min', given),
  AtomicUMin: atomic('umin', given),
  AtomicSMax: atomic('max', given),
  AtomicUMax: atomic('umax', given),
  AtomicAnd: atomic('and', given),
  AtomicOr: atomic('or', given),
  AtomicXor: atomic('xor', given),
};
