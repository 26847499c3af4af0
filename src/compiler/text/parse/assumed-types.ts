// A function pasted alone uses struct types whose definitions were left behind.

import { F16, F32, F64, I1, I16, I32, I64, I8, pointerType, type Type } from '../../ir/types.ts';
import type { ParseState } from './state.ts';

const OVERLOADS: Readonly<Record<string, Type>> = { f16: F16, f32: F32, f64: F64, i16: I16, i32: I32, i64: I64 };
const BYTE_POINTER = pointerType(0, I8);

function repeat(type: Type, count: number): Type[] {
  return Array.from({ length: count }, () => type);
}

const DXIL_STRUCTS: ReadonlyMap<string, readonly Type[]> = new Map([
  ['Handle', [BYTE_POINTER]],
  ['NodeHandle', [BYTE_POINTER]],
  ['NodeRecordHandle', [BYTE_POINTER]],
  ['HitObject', [BYTE_POINTER]],
  ['ResBind', [I32, I32, I32, I8]],
  ['ResourceProperties', [I32, I32]],
  ['NodeInfo', [I32, I32]],
  ['NodeRecordInfo', [I32, I32]],
  ['Dimensions', repeat(I32, 4)],
  ['SamplePos', [F32, F32]],
  ['i32c', [I32, I1]],
  ['twoi32', [I32, I32]],
  ['splitdouble', [I32, I32]],
  ['fouri32', repeat(I32, 4)],
  ['fouri16', repeat(I16, 4)],
]);

/** DXIL fixes the fields of its own structs, so their names are enough. */
function dxilFields(name: string): readonly Type[] | undefined {
  const [, kind, overload, count] = /^dx\.types\.(\w+)(?:\.([fi](?:16|32|64))(\.8)?)?$/.exec(name) ?? [];
  if (!overload) return DXIL_STRUCTS.get(kind);
  const element = OVERLOADS[overload];
  if (kind === 'ResRet') return [...repeat(element, 4), I32];
  return kind === 'CBufRet' ? repeat(element, count ? 8 : overload.endsWith('64') ? 2 : 4) : undefined;
}

/** Gives a struct that the text does not define the fields that its name implies, if it may be assumed at all. */
export function assumeFields(input: ParseState, type: Type): void {
  if (type.kind !== 'struct' || !type.opaque || input.isFirstPass || !input.mayAssumeTypes) return;
  const fields = dxilFields(type.name ?? '');
  if (!fields) return;
  type.fields = fields.map((field) => (field === BYTE_POINTER ? input.module.pointerTo(I8) : field));
  type.opaque = false;
}

/** Whether the type is, or is an array of, a struct whose fields the text need not tell. */
export function hasUnknownFields(input: ParseState, outer: Type): boolean {
  let type = outer;
  while (type.kind === 'array') type = type.element;
  return type.kind === 'struct' && type.opaque && input.mayAssumeTypes;
}
