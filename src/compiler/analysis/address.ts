import { asGep, gepOffset, memoryAccess, pointerSource } from '../ir/addressing.ts';
import type { DataLayout } from '../ir/data-layout.ts';
import type { Instruction } from '../ir/instruction.ts';
import type { MetadataNode } from '../ir/metadata.ts';
import { addressSpaceOf, hasFixedSize } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';

/** Bytes in memory, starting at `base + offset + Σ index × scale`. */
export interface Location {
  readonly pointer: Value;
  readonly base: Value;
  readonly offset: bigint;
  /** The scale of each variable index. */
  readonly terms: ReadonlyMap<Value, number>;
  /** Undefined stands for any bytes of the object, before or after the pointer. */
  readonly size: number | undefined;
  /** The access's `!tbaa` tag. */
  readonly typeTag?: MetadataNode;
}

/** Unreachable code may hold a GEP of itself. */
const MAX_STEPS = 16;

export function locationAt(pointer: Value, size: number | undefined, layout: DataLayout): Location {
  const terms = new Map<Value, number>();
  let base = pointer;
  let offset = 0n;
  for (let step = 0; step < MAX_STEPS; step++) {
    const source = pointerSource(base);
    if (source?.type.kind !== 'pointer' || source.type.addressSpace !== addressSpaceOf(base.type)) break;
    const gep = asGep(base);
    const distance = gep ? gepOffset(gep, layout) : { constant: 0n, terms: [] };
    if (!distance) break;
    offset += distance.constant;
    for (const { index, scale } of distance.terms) terms.set(index, (terms.get(index) ?? 0) + scale);
    base = source;
  }
  offset = BigInt.asIntN(layout.indexBits(addressSpaceOf(pointer.type) ?? 0), offset);
  return { pointer, base, offset, terms, size };
}

/** What a load, store or atomic touches. */
export function locationOf(inst: Instruction): Location | undefined {
  const access = memoryAccess(inst);
  if (!access) return undefined;
  const { layout } = inst.function.module;
  const size = hasFixedSize(access.type) ? layout.storeSize(access.type) : undefined;
  return { typeTag: inst.attachment('tbaa'), ...locationAt(access.pointer, size, layout) };
}

/** How many bytes `to` starts after `from`, if that is a constant. */
export function distanceBetween(from: Location, to: Location): bigint | undefined {
  if (from.base !== to.base || from.terms.size !== to.terms.size) return undefined;
  for (const [index, scale] of from.terms) if (to.terms.get(index) !== scale) return undefined;
  return to.offset - from.offset;
}

/** Whether `outer` surely includes every byte of `inner`. */
export function covers(outer: Location, inner: Location): boolean {
  const distance = distanceBetween(outer, inner);
  if (distance === undefined || outer.size === undefined || inner.size === undefined) return false;
  return distance >= 0n && distance + BigInt(inner.size) <= outer.size;
}

/** Whether running `inst` again, in another iteration of a loop, may move the location. */
export function isComputedFrom(location: Location, inst: Instruction): boolean {
  return location.base === inst || location.terms.has(inst);
}
