/** Reads the names of built-ins: OpenCL's, mangled as the Itanium ABI says, and the ROCm device library's. */
import { F16, F32, F64, I16, I32, I64, I8, vectorType, type Type } from '../../../ir/types.ts';

export interface BuiltinName {
  /** As OpenCL C spells it, where it has the function. */
  readonly name: string;
  readonly isSigned: boolean;
  readonly pointee: Type | undefined;
  readonly isMangled: boolean;
}

// prettier-ignore
const ELEMENTS: Readonly<Record<string, Type>> = {
  a: I8, c: I8, h: I8, s: I16, t: I16, i: I32, j: I32, l: I64, m: I64, x: I64, y: I64, Dh: F16, DF16_: F16, f: F32, d: F64,
};
const UNSIGNED = ['h', 't', 'j', 'm', 'y'];
/** Only the first parameter is read, and that can hold no back reference. */
const FIRST_PARAMETER =
  /^(?<pointer>P)?(?:[rVK]|U3AS\d|U7_Atomic|U\d+CL(?:global|local|constant|private|generic))*(?:Dv(?<length>\d\d?)_)?(?<element>Dh|DF16_|[a-z])?/;
const DEVICE_LIBRARY = /^__(?:ockl_|ocml_|(?=atomic_work_item_fence$))(\w+?)(?:_2?([fiu])(?:8|16|32|64))?$/;

export function readBuiltinName(symbol: string): BuiltinName | undefined {
  const library = DEVICE_LIBRARY.exec(symbol);
  if (library) return { name: library[1], isSigned: library[2] !== 'u', pointee: undefined, isMangled: false };

  const [prefix, length] = /^_Z(\d+)/.exec(symbol) ?? [];
  if (prefix === undefined) return undefined;
  const end = prefix.length + Number(length);
  const first: Partial<Record<string, string>> = FIRST_PARAMETER.exec(symbol.slice(end))?.groups ?? {};
  const element = first.pointer && first.element ? ELEMENTS[first.element] : undefined;
  const count = Number(first.length ?? 1);
  return {
    name: symbol.slice(prefix.length, end),
    isSigned: !UNSIGNED.includes(first.element ?? ''),
    pointee: element && count > 1 ? vectorType(element, count) : element,
    isMangled: true,
  };
}
