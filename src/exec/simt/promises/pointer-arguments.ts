/** What a function promises to do with a pointer argument: to keep no copy of it, or to fill what it points to. */
import { reachableFrom } from '../../../compiler/graph/orders.ts';
import { underlyingObject } from '../../../compiler/ir/addressing.ts';
import { findAttribute, hasAttribute, type AttributeSet } from '../../../compiler/ir/attributes.ts';
import { calledFunction, isCallSite } from '../../../compiler/ir/calls.ts';
import type { Argument } from '../../../compiler/ir/function.ts';
import { isOp, type Instruction } from '../../../compiler/ir/instruction.ts';
import type { Value } from '../../../compiler/ir/value.ts';

/** From the first byte up to but not including the second. */
export type ByteRange = readonly [number, number];

export function initializedRanges(attributes: AttributeSet): ByteRange[] {
  const pairs = findAttribute(attributes, 'initializes')?.value?.matchAll(/(-?\d+)\s*,\s*(-?\d+)/g) ?? [];
  return [...pairs].map(([, start, end]) => [Number(start), Number(end)]);
}

export function withoutRange(ranges: readonly ByteRange[], [from, to]: ByteRange): ByteRange[] {
  return ranges
    .flatMap(([start, end]): ByteRange[] => [
      [start, Math.min(end, from)],
      [Math.max(start, to), end],
    ])
    .filter(([start, end]) => start < end);
}

/** The stores and returns that break the argument's `captures`, if their operand turns out to point where it does. */
export function forbiddenCopies(argument: Argument, attributes: AttributeSet): Instruction[] {
  const stated = hasAttribute(attributes, 'nocapture') ? 'none' : findAttribute(attributes, 'captures')?.value;
  if (stated === undefined) return [];
  const [ofStores, ofResult = ofStores] = stated.split(/ret\s*:/);
  const isForbidden = (user: Instruction): boolean =>
    user.opcode === 'ret'
      ? user.function === argument.parent && !ofResult.includes('provenance')
      : user.opcode === 'store' &&
        !ofStores.includes('provenance') &&
        !isOp(underlyingObject(user.operand(1)), 'alloca');
  return [...reachableFrom<Value>([argument], copiesOf)].flatMap((pointer) =>
    pointer.uses().flatMap(({ user, index }) => (index === 0 && isForbidden(user) ? [user] : [])),
  );
}

/** Follows a pointer through arithmetic, calls, and the stack slots that unoptimised code keeps it in. */
export function copiesOf(pointer: Value): Value[] {
  return pointer.uses().flatMap(({ user, index }): Value[] => {
    if (isCallSite(user)) return calledFunction(user)?.arguments.slice(index - 1, index) ?? [];
    if (user.opcode === 'store')
      return index === 0
        ? user
            .operand(1)
            .users()
            .filter((load) => isOp(load, 'load'))
        : [];
    return user.type.kind === 'pointer' && user.opcode !== 'load' ? [user] : [];
  });
}
