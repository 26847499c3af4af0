import { stripConstantOffsets } from '../addressing.ts';
import { constantMember, poisonConstant, undefConstant, zeroConstant, type Constant } from '../constants.ts';
import type { DataLayout } from '../data-layout.ts';
import { isAggregate, scalarOf, type Type } from '../types.ts';
import type { Value } from '../value.ts';
import { foldCast } from './fold.ts';

/**
 * What a load of `type` reads, if the pointer leads to a member of a constant global. The caller rules out volatile.
 */
export function foldLoad(pointer: Value, type: Type, layout: DataLayout): Constant | undefined {
  const { base, offset } = stripConstantOffsets(pointer, layout);
  if (base.kind !== 'variable' || !base.isConstant || base.isInterposable || base.externallyInitialized)
    return undefined;
  let inner = base.initializer;
  let at = Number(offset);
  while (inner && at >= 0 && at + layout.storeSize(type) <= layout.storeSize(inner.type)) {
    if (inner.type === type) return inner;
    if (inner.kind === 'zero') return zeroConstant(type);
    if (inner.kind === 'undef') return undefConstant(type);
    if (inner.kind === 'poison') return poisonConstant(type);
    if (
      isNumeric(inner.type, layout) &&
      isNumeric(type, layout) &&
      at === 0 &&
      layout.sizeInBits(inner.type) === layout.sizeInBits(type)
    ) {
      return foldCast('bitcast', inner, type, layout);
    }
    const member = memberAt(inner.type, at, layout);
    if (!member) return undefined;
    inner = constantMember(inner, member.index);
    at -= member.offset;
  }
  return undefined;
}

function isNumeric(type: Type, layout: DataLayout): boolean {
  return !isAggregate(type) && !layout.isPaddedVector(type) && scalarOf(type).kind !== 'pointer';
}

/** The member that starts at or last before a byte offset. */
function memberAt(type: Type, offset: number, layout: DataLayout): { index: number; offset: number } | undefined {
  if (type.kind === 'struct') {
    const { offsets } = layout.structLayout(type);
    const index = offsets.findLastIndex((start) => start <= offset);
    return { index, offset: offsets[index] };
  }
  if (type.kind !== 'array' && type.kind !== 'vector') return undefined;
  const stride = layout.allocSize(type.element);
  if (type.kind === 'vector' && !layout.hasArrayLikeVectors && 8 * stride !== layout.sizeInBits(type.element))
    return undefined;
  const index = Math.floor(offset / stride);
  return { index, offset: index * stride };
}
