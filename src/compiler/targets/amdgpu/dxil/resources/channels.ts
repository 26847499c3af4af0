/** What buffers and textures share: an element of up to four channels, converted to and from its format. */
import type { Term } from '../../../../ir/formula.ts';
import { F32, I32, vectorType, type Type } from '../../../../ir/types.ts';
import { encodePolicy } from '../../isa/caches.ts';
import type { OperationCall } from '../lowering.ts';
import type { View } from './handles.ts';

export const CHANNELS = 4;

/** In the order of `AtomicBinOp`'s codes. */
const ATOMICS = ['add', 'and', 'or', 'xor', 'smin', 'smax', 'umin', 'umax', 'swap'];

/** Formats are converted to and from 32 bits, whatever precision the shader wants. */
export function wideType(type: Type): Type {
  return type.kind === 'float' ? F32 : I32;
}

export function widen(value: Term, { componentType }: Pick<View, 'componentType'>): Term {
  if (value.bits >= 32) return value;
  return value.type.kind === 'float' ? value.cast('fpext', F32) : value.resize(32, !componentType?.startsWith('u'));
}

export function narrow(value: Term, type: Type): Term {
  return value.cast(type.kind === 'float' ? 'fptrunc' : 'trunc', type);
}

/** A vector, or a scalar where one element is enough. */
export function typeOfMany(element: Type, count: number): Type {
  return count === 1 ? element : vectorType(element, count);
}

export function elementsOf(value: Term): Term[] {
  return value.type.kind === 'vector'
    ? Array.from({ length: value.type.length }, (_, at) => value.element(at))
    : [value];
}

export function storedChannels(call: OperationCall, view: View): Term {
  if (call.operand('value0').bits > 32) call.refuse('has 64-bit values, which Reconverge cannot convert to a format');
  return call.vector(call.series('value', CHANNELS).map((value) => widen(value, view)));
}

/** The members of a load's result. The last is its status, and no resource here has unmapped tiles. */
export function loadResult(call: OperationCall, channels: readonly (Term | undefined)[]): (Term | undefined)[] {
  const members = Array.from({ length: CHANNELS }, (_, at) => channels[at] && narrow(channels[at], call.resultType));
  return [...members, call.i32(1)];
}

/** Other workgroups' writes to a `globallycoherent` resource must be seen, so loads pass by the nearer caches. */
export function loadPolicy({ job }: OperationCall, { isGloballyCoherent }: View): number {
  const { caches } = job.subtarget;
  return isGloballyCoherent ? encodePolicy(caches.scopes.agent.load ?? {}, caches) : 0;
}

/** The name of the atomic that a call asks for, and its data. */
export function atomicOf(call: OperationCall): { name: string; data: Term[] } {
  const value = call.operand('newValue');
  if (call.operation.name === 'AtomicBinOp') return { name: call.choice('atomicOp', ATOMICS), data: [value] };
  return { name: 'cmpswap', data: [value, call.operand('compareValue')] };
}
