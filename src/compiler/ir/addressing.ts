// What pointers and GEPs address.

import { splatValue } from './constants.ts';
import type { DataLayout } from './data-layout.ts';
import type { Instruction } from './instruction.ts';
import { addressSpaceOf, memberType, retarget, withScalar, type Type } from './types.ts';
import type { Use, Value } from './value.ts';

/** A GEP, whether it is an instruction or a constant expression. */
export interface Gep {
  readonly sourceType: Type;
  readonly base: Value;
  readonly indices: readonly Value[];
  readonly flags: number;
}

/** A GEP's distance in bytes: `constant` plus each sign-extended index times its scale. */
export interface GepOffset {
  readonly constant: bigint;
  readonly terms: readonly { readonly index: Value; readonly scale: number }[];
}

export function asGep(value: Value): Gep | undefined {
  if (value.kind === 'instruction' && value.is('getelementptr')) {
    const [base, ...indices] = value.operands();
    return { sourceType: value.data.sourceType, base, indices, flags: value.flags };
  }
  if (value.kind !== 'expression' || !value.details.sourceType) return undefined;
  const [base, ...indices] = value.operands;
  return { sourceType: value.details.sourceType, base, indices, flags: value.details.flags ?? 0 };
}

function constantIndex(index: Value): bigint | undefined {
  const constant = splatValue(index);
  return constant?.kind === 'int' ? constant.signed : undefined;
}

/** The type that a GEP ends at, or undefined if its indices do not fit `sourceType`. */
export function gepElementType(sourceType: Type, indices: readonly Value[]): Type | undefined {
  let type: Type | undefined = sourceType;
  for (let at = 1; type && at < indices.length; at++) {
    type = memberType(type, type.kind === 'struct' ? Number(constantIndex(indices[at]) ?? -1) : 0);
  }
  return type;
}

export function gepResultType(sourceType: Type, base: Value, indices: readonly Value[]): Type | undefined {
  const element = gepElementType(sourceType, indices);
  if (!element) return undefined;
  const pointer = retarget(base.type, element);
  const vectorIndex = indices.find((index) => index.type.kind === 'vector');
  return vectorIndex && pointer.kind !== 'vector' ? withScalar(vectorIndex.type, pointer) : pointer;
}

/** Undefined when a stride is not known, as for scalable vectors. */
export function gepOffset({ sourceType, base, indices }: Gep, layout: DataLayout): GepOffset | undefined {
  const terms: { index: Value; scale: number }[] = [];
  let constant = 0n;
  let outer: Type | undefined;
  for (const index of indices) {
    const known = constantIndex(index);
    const type = outer ? memberType(outer, Number(known ?? 0)) : sourceType;
    if (!type || (type.kind === 'vector' && type.scalable)) return undefined;
    if (outer?.kind === 'struct') constant += BigInt(layout.structLayout(outer).offsets[Number(known)]);
    else if (known === undefined) terms.push({ index, scale: layout.allocSize(type) });
    else constant += known * BigInt(layout.allocSize(type));
    outer = type;
  }
  return { constant: BigInt.asIntN(layout.indexBits(addressSpaceOf(base.type) ?? 0), constant), terms };
}

/** The operand of a pointer cast or the base of a GEP, as an instruction or a constant expression. */
export function pointerSource(pointer: Value): Value | undefined {
  if (pointer.kind !== 'instruction' && pointer.kind !== 'expression') return undefined;
  const { opcode } = pointer;
  if (opcode !== 'getelementptr' && opcode !== 'bitcast' && opcode !== 'addrspacecast') return undefined;
  return pointer.kind === 'instruction' ? pointer.operand(0) : pointer.operands[0];
}

/** `object` and the GEPs and casts that are built on it, each after its own source. */
export function derivedPointers<Root extends Value>(object: Root): (Root | Instruction)[] {
  const pointers = new Set<Root | Instruction>([object]);
  for (const pointer of pointers) {
    for (const user of pointer.users()) if (pointerSource(user) === pointer) pointers.add(user);
  }
  return [...pointers];
}

/** The uses of all `derivedPointers`, apart from those that derive another one. */
export function finalUses(object: Value): Use[] {
  return derivedPointers(object).flatMap((pointer) =>
    pointer.uses().filter(({ user }) => pointerSource(user) !== pointer),
  );
}

/** Unreachable code may hold a GEP of itself, so walks over pointers are bounded. */
const MAX_POINTER_DEPTH = 64;

/** What a pointer is derived from, looking through GEPs and casts. */
export function underlyingObject(pointer: Value): Value {
  let object = pointer;
  for (let depth = 0; depth < MAX_POINTER_DEPTH; depth++) {
    const source = pointerSource(object);
    if (!source) break;
    object = source;
  }
  return object;
}

/** A pointer as a base and a constant distance in bytes, looking through constant GEPs and bitcasts. */
export function stripConstantOffsets(pointer: Value, layout: DataLayout): { base: Value; offset: bigint } {
  let base = pointer;
  let offset = 0n;
  for (let depth = 0; depth < MAX_POINTER_DEPTH; depth++) {
    const source = pointerSource(base);
    if (!source || source.type.kind !== 'pointer' || source.type.addressSpace !== addressSpaceOf(base.type)) break;
    const gep = asGep(base);
    const step = gep ? gepOffset(gep, layout) : { constant: 0n, terms: [] };
    if (!step || step.terms.length > 0) break;
    offset += step.constant;
    base = source;
  }
  return { base, offset };
}

/** The pointer and type of a load, store or atomic. */
export function memoryAccess(inst: Instruction): { pointer: Value; type: Type } | undefined {
  switch (inst.opcode) {
    case 'load':
      return { pointer: inst.operand(0), type: inst.type };
    case 'store':
      return { pointer: inst.operand(1), type: inst.operand(0).type };
    case 'atomicrmw':
    case 'cmpxchg':
      return { pointer: inst.operand(0), type: inst.operand(1).type };
    default:
      return undefined;
  }
}
