// DXIL's pointers are typed. An opaque pointer is given one pointee, and an access as any other type needs a cast.

import { isLifetimeMarker } from '../../analysis/alias.ts';
import { asGep, gepElementType } from '../../ir/addressing.ts';
import { Builder } from '../../ir/builder.ts';
import type { Func } from '../../ir/function.ts';
import { isOp } from '../../ir/instruction.ts';
import { I8, type Type } from '../../ir/types.ts';
import type { Use, Value } from '../../ir/value.ts';

/** Adds a `bitcast` from `ptr` to `ptr` wherever a typed-pointer writer will need a real one. Returns how many. */
export function insertPointerCasts(fn: Func): number {
  const pointees = new Map<Value, Type | undefined>();
  const needsCast = (use: Use): boolean => {
    const wanted = typeAccessedBy(use);
    if (!wanted) return false;
    if (!pointees.has(use.value)) pointees.set(use.value, pointeeOf(use.value));
    return pointees.get(use.value) !== wanted && !isArrayOf(use.value, wanted);
  };
  const uses = fn.instructions().flatMap((inst) => inst.operandUses.filter(needsCast));
  for (const use of uses) {
    use.set(Builder.before(use.user).cast('bitcast', use.value, use.value.type));
    // Upstream makes a new load, so its tests expect a number.
    if (use.user.opcode === 'load') use.user.setName('');
  }
  return uses.length;
}

/** What a user takes this operand to point to, if it accesses it. */
export function typeAccessedBy({ user, index, value }: Use): Type | undefined {
  if (value.type.kind !== 'pointer') return undefined;
  if (user.is('load')) return user.type;
  if (user.is('store')) return index === 1 ? user.operand(0).type : undefined;
  if (user.is('atomicrmw') || user.is('cmpxchg')) return index === 0 ? user.operand(1).type : undefined;
  if (user.is('getelementptr')) return user.data.sourceType;
  return index === 2 && isLifetimeMarker(user) ? I8 : undefined;
}

/** What the pointer's definition says, or else what all its uses agree on, or else bytes. */
function pointeeOf(pointer: Value): Type | undefined {
  const gep = asGep(pointer);
  const declared = gep ? gepElementType(gep.sourceType, gep.indices) : objectType(pointer);
  if (declared) return declared;
  const accessed = new Set(pointer.uses().flatMap((use) => typeAccessedBy(use) ?? []));
  return accessed.size === 1 ? [...accessed][0] : I8;
}

function objectType(pointer: Value): Type | undefined {
  if (isOp(pointer, 'alloca')) return pointer.data.allocatedType;
  return pointer.kind === 'variable' ? pointer.valueType : undefined;
}

/** The writer reaches an array's elements by an index, with no cast. */
function isArrayOf(pointer: Value, element: Type): boolean {
  const type = objectType(pointer);
  return type?.kind === 'array' && type.element === element;
}
