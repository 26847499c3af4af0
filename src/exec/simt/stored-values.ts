/** Values as bytes in memory, with their undefined and poisoned parts. */
import { hasHugeElement, MAX_COMPILED_BITS } from '../../compiler/analysis/value-size.ts';
import type { DataLayout } from '../../compiler/ir/data-layout.ts';
import { memberTypes, members, pack, unpack, type Datum } from '../../compiler/ir/fold/datum.ts';
import { isAggregate, memberType, type Type } from '../../compiler/ir/types.ts';
import { wrap } from '../../compiler/support/integer.ts';
import { DEFINED, POISONED, UNDEFINED, type Region } from '../launch/memory.ts';

/** A value is held member by member, in every lane. Memory is not, so it may be far larger. */
const MAX_MEMBERS = 1 << 16;

function countMembers(type: Type): number {
  if (type.kind === 'struct') return type.fields.reduce((count, field) => count + countMembers(field), 1);
  return type.kind === 'array' || type.kind === 'vector' ? type.length * countMembers(type.element) : 1;
}

export function canHold(type: Type): boolean {
  return countMembers(type) <= MAX_MEMBERS && !hasHugeElement(type);
}

export const TOO_LARGE_TO_HOLD = `the interpreter holds no value of more than ${MAX_MEMBERS} members, and no integer of more than ${MAX_COMPILED_BITS} bits`;

function liesByMember(type: Type, layout: DataLayout): boolean {
  return isAggregate(type) || layout.isPaddedVector(type);
}

export function memberOffset(type: Type, index: number, layout: DataLayout): number {
  if (type.kind === 'struct') return layout.structLayout(type).offsets[index];
  return index * layout.allocSize(memberType(type, index) ?? type);
}

export function readDatum(region: Region, offset: number, type: Type, layout: DataLayout): Datum {
  if (liesByMember(type, layout)) {
    return memberTypes(type).map((member, at) =>
      readDatum(region, offset + memberOffset(type, at, layout), member, layout),
    );
  }
  const size = layout.storeSize(type);
  const bits = region.readBits(offset, size);
  if (type.kind !== 'vector' && region.state(offset, size) === DEFINED) return wrap(layout.sizeInBits(type), bits);
  let [unknown, poisoned] = [0n, 0n];
  for (let byte = size - 1; byte >= 0; byte--) {
    const state = region.state(offset + byte, 1);
    unknown = (unknown << 8n) | BigInt(state & UNDEFINED);
    poisoned = (poisoned << 8n) | (state === POISONED ? 0xffn : 0n);
  }
  return unpack({ bits, unknown, poisoned }, type, layout);
}

export function writeDatum(region: Region, offset: number, type: Type, datum: Datum, layout: DataLayout): void {
  if (typeof datum === 'bigint') {
    region.writeBits(offset, layout.storeSize(type), datum);
  } else if (liesByMember(type, layout)) {
    memberTypes(type).forEach((member, at) => {
      writeDatum(region, offset + memberOffset(type, at, layout), member, members(datum)[at], layout);
    });
  } else {
    const { bits, unknown, poisoned } = pack(datum, type, layout);
    for (let byte = 0; byte < layout.storeSize(type); byte++) {
      const part = (of: bigint): number => Number(wrap(8, of >> BigInt(8 * byte)));
      region.write(offset + byte, 1, part(bits), part(poisoned) === 0 ? part(unknown) : POISONED);
    }
  }
}
