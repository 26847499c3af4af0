/**
 * Can two accesses touch the same bytes? They cannot if they are a known distance apart, lie in different objects or
 * in address spaces that the hardware keeps apart, or have unrelated `!tbaa` types.
 *
 * A value that both addresses use is taken to be the same in both, so do not ask across a redefinition of it: see
 * `isComputedFrom`. Upstream counterparts: `BasicAA`, `TypeBasedAA` and `AMDGPUAA`.
 */
import { finalUses, pointerSource, underlyingObject } from '../ir/addressing.ts';
import { hasAttribute } from '../ir/attributes.ts';
import { callArguments, type CallSite, intrinsicName, isCallSite } from '../ir/calls.ts';
import { callMemoryEffects, isSimpleAccess, mayReadMemory, mayWriteMemory } from '../ir/effects.ts';
import type { Func } from '../ir/function.ts';
import { type Instruction, isOp } from '../ir/instruction.ts';
import type { MetadataNode } from '../ir/metadata.ts';
import { Flag } from '../ir/opcodes.ts';
import { addressSpaceOf } from '../ir/types.ts';
import type { Use, Value } from '../ir/value.ts';
import { distanceBetween, type Location, locationAt, locationOf } from './address.ts';

/** The memory behind each AMDGPU address space. Flat pointers, in space 0, reach them all. */
const AMDGPU_MEMORIES = [
  undefined,
  'global',
  'region',
  'local',
  'global',
  'private',
  'global',
  'global',
  'global',
  'global',
];
const AMDGPU_CONSTANT_SPACES = [4, 6];

export function isLifetimeMarker(inst: Instruction): boolean {
  return intrinsicName(inst)?.startsWith('llvm.lifetime.') ?? false;
}

/** A `memset`, `memcpy` or `memmove`. */
export interface BlockOperation {
  readonly destination: Value;
  /** A pointer for a copy, or the byte for a `memset`. */
  readonly source: Value;
  readonly isCopy: boolean;
  readonly length: number | undefined;
  readonly isVolatile: boolean;
}

export function blockOperation(inst: Instruction): BlockOperation | undefined {
  const kind = /^llvm\.mem(set|cpy|move)(\.inline)?$/.exec(intrinsicName(inst) ?? '')?.[1];
  if (!kind || !inst.is('call')) return undefined;
  const [destination, source, length, ...rest] = callArguments(inst);
  const volatile = rest.at(-1);
  return {
    destination,
    source,
    isCopy: kind !== 'set',
    length: length?.kind === 'int' ? Number(length.value) : undefined,
    isVolatile: volatile?.kind !== 'int' || volatile.value !== 0n,
  };
}

/** Answers for one run of a pass. It stays right while code is removed, moved or replaced by equal values. */
export class AliasAnalysis {
  private readonly fn: Func;
  private readonly isAmdgpu: boolean;
  private readonly locations = new Map<Instruction, Location | undefined>();
  private readonly escaping = new Map<Value, boolean>();

  constructor(fn: Func) {
    this.fn = fn;
    this.isAmdgpu = fn.module.triple?.startsWith('amdgcn') ?? false;
  }

  /** Remembered, so an index may name a value that has since been replaced. That costs precision only. */
  locationOf(inst: Instruction): Location | undefined {
    const base = this.locations.get(inst)?.base;
    if (!this.locations.has(inst) || (base?.kind === 'instruction' && !base.parent))
      this.locations.set(inst, locationOf(inst));
    return this.locations.get(inst);
  }

  mayAlias(a: Location, b: Location): boolean {
    const distance = distanceBetween(a, b);
    if (distance !== undefined && a.size !== undefined && b.size !== undefined) {
      return distance < a.size && -distance < b.size;
    }
    if (this.inSeparateMemories(a.pointer, b.pointer) || haveUnrelatedTypes(a.typeTag, b.typeTag)) return false;
    const [first, second] = [underlyingObject(a.base), underlyingObject(b.base)];
    return first === second || !(this.excludes(first, second) || this.excludes(second, first));
  }

  /** Whether `location` may hold something else after `inst`. A barrier or fence may publish other lanes' stores. */
  mayWrite(inst: Instruction, location: Location): boolean {
    return mayWriteMemory(inst) && !this.isReadOnly(location) && this.mayTouch(inst, location, 'write');
  }

  /** Whether `inst` may observe `location`, or let other lanes do so. */
  mayRead(inst: Instruction, location: Location): boolean {
    return mayReadMemory(inst) && !isLifetimeMarker(inst) && this.mayTouch(inst, location, 'read');
  }

  /** Whether it lies in a stack slot whose address nothing outside this function can know. */
  isPrivate(location: Location): boolean {
    const object = underlyingObject(location.base);
    return isOp(object, 'alloca') && !this.escapes(object);
  }

  isReadOnly({ base, pointer }: Location): boolean {
    const object = underlyingObject(base);
    if (object.kind === 'variable' && object.isConstant) return true;
    return this.isAmdgpu && AMDGPU_CONSTANT_SPACES.includes(addressSpaceOf(pointer.type) ?? 0);
  }

  private mayTouch(inst: Instruction, location: Location, how: 'read' | 'write'): boolean {
    if (isCallSite(inst)) return this.callMayTouch(inst, location, how);
    const accessed = this.locationOf(inst);
    if (accessed && this.mayAlias(accessed, location)) return true;
    return !(accessed && isUnordered(inst)) && !this.isPrivate(location);
  }

  private callMayTouch(call: CallSite, location: Location, how: 'read' | 'write'): boolean {
    const reaches = (pointer: Value, size?: number): boolean =>
      this.mayAlias(locationAt(pointer, size, this.fn.module.layout), location);
    const operation = blockOperation(call);
    if (operation && !operation.isVolatile) {
      return reaches(how === 'write' ? operation.destination : operation.source, operation.length);
    }
    if (!callMemoryEffects(call).onlyArguments && !this.isPrivate(location)) return true;
    return callArguments(call).some((argument) => addressSpaceOf(argument.type) !== undefined && reaches(argument));
  }

  private inSeparateMemories(a: Value, b: Value): boolean {
    if (!this.isAmdgpu) return false;
    const [first, second] = [a, b].map(({ type }) => AMDGPU_MEMORIES[addressSpaceOf(type) ?? 0]);
    return first !== undefined && second !== undefined && first !== second;
  }

  /** Whether no pointer into `object` can come from the different value `other`. */
  private excludes(object: Value, other: Value): boolean {
    if (!isWholeObject(object)) return false;
    if (isWholeObject(other)) return true;
    if (object.kind === 'variable') return false;
    return other.kind === 'argument' || (!pointerSource(other) && !this.escapes(object));
  }

  /** Whether the pointer reaches anything but addresses of accesses, so that some other value may equal it. */
  private escapes(object: Value): boolean {
    const escapes = this.escaping.get(object) ?? !finalUses(object).every(onlyAccesses);
    this.escaping.set(object, escapes);
    return escapes;
  }
}

function isWholeObject(value: Value): boolean {
  if (value.kind === 'argument') return hasAttribute(value.attributes, 'noalias');
  // Unsized arrays in shared memory all start at one address.
  if (value.kind === 'variable') return value.initializer !== undefined || addressSpaceOf(value.type) !== 3;
  return isOp(value, 'alloca');
}

function onlyAccesses({ user, index }: Use): boolean {
  if (user.opcode === 'store') return index === 1;
  if (user.opcode === 'atomicrmw' || user.opcode === 'cmpxchg') return index === 0;
  return user.opcode === 'load' || isLifetimeMarker(user) || blockOperation(user) !== undefined;
}

/** It promises nothing about the order of accesses to other locations. */
function isUnordered(inst: Instruction): boolean {
  if (isSimpleAccess(inst)) return true;
  return inst.is('atomicrmw') && !inst.hasFlag(Flag.volatile) && inst.data.ordering === 'monotonic';
}

/** Two scalar types of one `!tbaa` tree are unrelated if neither is an ancestor of the other. */
function haveUnrelatedTypes(a: MetadataNode | undefined, b: MetadataNode | undefined): boolean {
  if (!a || !b || a === b) return false;
  const [first, second] = [ancestryOfAccess(a), ancestryOfAccess(b)];
  return first.length > 0 && first.at(-1) === second.at(-1) && !first.includes(second[0]) && !second.includes(first[0]);
}

/** The accessed type and its parents up to the root; nothing if the tag has a form that we do not know. */
function ancestryOfAccess(tag: MetadataNode): MetadataNode[] {
  if (tag.operands[0]?.kind !== 'node') return [];
  const ancestry: MetadataNode[] = [];
  for (let type = tag.operands[1]; type?.kind === 'node'; type = type.operands[1]) {
    if (type.operands[0]?.kind !== 'string' || type.operands.length > 3 || ancestry.includes(type)) return [];
    ancestry.push(type);
  }
  return ancestry;
}
