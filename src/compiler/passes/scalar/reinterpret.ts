// Does in registers what a store and a load of another type would do in memory. Shared by `sroa` and `gvn`.

import type { Builder } from '../../ir/builder.ts';
import { intConstant, isConstant } from '../../ir/constants.ts';
import type { DataLayout } from '../../ir/data-layout.ts';
import { foldCast } from '../../ir/fold/fold.ts';
import type { CastOpcode } from '../../ir/opcodes.ts';
import { hasFixedSize, intType, memberCount, scalarOf, type Type, vectorType } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { allOnes } from '../../support/integer.ts';

/** Whether a value of the type is just the bytes that a store of it writes. */
export function isPlainBytes(type: Type, layout: DataLayout): boolean {
  if (type.kind === 'pointer') return !layout.nonIntegralAddressSpaces.includes(type.addressSpace);
  if (layout.isPaddedVector(type)) return false;
  const scalar = scalarOf(type);
  return (scalar.kind === 'int' || scalar.kind === 'float') && scalar.bits % 8 === 0 && hasFixedSize(type);
}

/** Both types are plain bytes, and of one size. */
export function reinterpret(builder: Builder, value: Value, type: Type): Value {
  const from = value.type;
  if (from === type) return value;
  if (from.kind === 'pointer' && type.kind === 'pointer' && from.addressSpace === type.addressSpace) {
    return cast(builder, 'bitcast', value, type);
  }
  const integer = intType(builder.module.layout.sizeInBits(type));
  const bits = from.kind === 'pointer' ? cast(builder, 'ptrtoint', value, integer) : value;
  if (type.kind !== 'pointer') return cast(builder, 'bitcast', bits, type);
  return cast(builder, 'inttoptr', cast(builder, 'bitcast', bits, integer), type);
}

/** The `type` that starts `offset` bytes into `whole`, on a little-endian target. */
export function extractBytes(builder: Builder, whole: Value, offset: number, type: Type): Value {
  const { layout } = builder.module;
  const size = layout.storeSize(type);
  if (size === layout.storeSize(whole.type)) return reinterpret(builder, whole, type);
  const lanes = lanesAt(whole.type, offset, size, layout);
  if (lanes?.length === 1) return reinterpret(builder, builder.extractElement(whole, lanes[0]), type);
  if (lanes) return reinterpret(builder, builder.shuffleVector(whole, whole, lanes), type);

  const bits = reinterpret(builder, whole, intType(layout.sizeInBits(whole.type)));
  const shifted = offset === 0 ? bits : builder.binary('lshr', bits, intConstant(bits.type, offset * 8));
  return reinterpret(builder, cast(builder, 'trunc', shifted, intType(size * 8)), type);
}

/** `whole`, with `part` written over it `offset` bytes in, on a little-endian target. */
export function insertBytes(builder: Builder, whole: Value, offset: number, part: Value): Value {
  const { layout } = builder.module;
  const size = layout.storeSize(part.type);
  const lanes = lanesAt(whole.type, offset, size, layout);
  if (lanes?.length === 1)
    return builder.insertElement(whole, reinterpret(builder, part, scalarOf(whole.type)), lanes[0]);
  if (lanes) {
    const elements = reinterpret(builder, part, vectorType(scalarOf(whole.type), lanes.length));
    return lanes.reduce(
      (vector, lane, index) => builder.insertElement(vector, builder.extractElement(elements, index), lane),
      whole,
    );
  }

  const integer = intType(layout.sizeInBits(whole.type));
  const widened = cast(builder, 'zext', reinterpret(builder, part, intType(size * 8)), integer);
  const shifted = offset === 0 ? widened : builder.binary('shl', widened, intConstant(integer, offset * 8));
  const others = intConstant(integer, ~(allOnes(size * 8) << BigInt(offset * 8)));
  const kept = builder.binary('and', reinterpret(builder, whole, integer), others);
  return reinterpret(builder, builder.binary('or', kept, shifted), whole.type);
}

/** The lanes of a vector that the bytes fill exactly, if they do. */
export function lanesAt(type: Type, offset: number, size: number, layout: DataLayout): number[] | undefined {
  const stride = layout.storeSize(scalarOf(type));
  if (memberCount(type) === 0 || offset % stride !== 0 || size % stride !== 0) return undefined;
  return Array.from({ length: size / stride }, (_, index) => offset / stride + index);
}

function cast(builder: Builder, opcode: CastOpcode, value: Value, type: Type): Value {
  if (value.type === type) return value;
  return (
    (isConstant(value) && foldCast(opcode, value, type, builder.module.layout)) || builder.cast(opcode, value, type)
  );
}
