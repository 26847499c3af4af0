// The numbers of LLVM 3.7's bitcode, which DXIL froze. In each list, a name's position is its number.

import { ATOMIC_OPERATIONS, FAST_MATH, Flag, type BinaryOpcode, type CastOpcode, type Opcode } from '../ir/opcodes.ts';

export const BlockId = {
  module: 8,
  attributeLists: 9,
  attributeGroups: 10,
  constants: 11,
  function: 12,
  /** Only LLVM 3.8 and later write it. */
  identification: 13,
  symbols: 14,
  metadata: 15,
  attachments: 16,
  types: 17,
} as const;

export const ModuleCode = { version: 1, triple: 2, dataLayout: 3, variable: 7, function: 8, alias: 9 } as const;
/** Operands are counted back from the instruction that uses them. */
export const RELATIVE_IDS_VERSION = 1;

export const AttributeCode = { list: 2, group: 3 } as const;
export const AttributeForm = { flag: 0, integer: 1, key: 3, keyAndValue: 4 } as const;
/** In a group, 0 is the result, 1 the first parameter, and this the function itself. */
export const FUNCTION_SLOT = 0xffffffff;

// prettier-ignore
export const TypeCode = {
  count: 1, void: 2, float: 3, double: 4, label: 5, opaque: 6, int: 7, pointer: 8, half: 10, array: 11, vector: 12,
  metadata: 16, literalStruct: 18, structName: 19, namedStruct: 20, function: 21,
} as const;

// prettier-ignore
export const ConstantCode = {
  setType: 1, zero: 2, undef: 3, int: 4, float: 6, aggregate: 7, string: 8, terminatedString: 9, binary: 10, cast: 11,
  gep: 12, inboundsGep: 20, data: 22,
} as const;

// prettier-ignore
export const FunctionCode = {
  blockCount: 1, binary: 2, cast: 3, extractelement: 6, insertelement: 7, shufflevector: 8, ret: 10, br: 11, switch: 12,
  unreachable: 15, phi: 16, alloca: 19, load: 20, extractvalue: 26, insertvalue: 27, compare: 28, select: 29,
  sameLocation: 33, call: 34, location: 35, fence: 36, atomicrmw: 38, atomicLoad: 41, getelementptr: 43, store: 44,
  atomicStore: 45, cmpxchg: 46,
} as const;

export const LAST_KNOWN_ATOMIC = ATOMIC_OPERATIONS.indexOf('umin');

export const MetadataCode = {
  string: 1,
  value: 2,
  tuple: 3,
  name: 4,
  distinctTuple: 5,
  kind: 6,
  named: 10,
  attachment: 11,
} as const;
export const SymbolCode = { value: 1, block: 2 } as const;

export const CallBits = { tail: 1, explicitType: 1 << 15 } as const;
export const AllocaBits = { alignment: 31, explicitType: 1 << 6 } as const;
export const VariableBits = { constant: 1, explicitType: 2, addressSpaceShift: 2 } as const;
export const FIRST_INT_PREDICATE = 32;
export const SINGLE_THREAD_SCOPE = 0;
export const SYSTEM_SCOPE = 1;

// prettier-ignore
export const INT_OPERATIONS: readonly BinaryOpcode[] = [
  'add', 'sub', 'mul', 'udiv', 'sdiv', 'urem', 'srem', 'shl', 'lshr', 'ashr', 'and', 'or', 'xor',
];
// prettier-ignore
export const FLOAT_OPERATIONS: readonly (BinaryOpcode | undefined)[] = [
  'fadd', 'fsub', 'fmul', undefined, 'fdiv', undefined, 'frem',
];
// prettier-ignore
export const CASTS: readonly CastOpcode[] = [
  'trunc', 'zext', 'sext', 'fptoui', 'fptosi', 'uitofp', 'sitofp', 'fptrunc', 'fpext', 'ptrtoint', 'inttoptr', 'bitcast',
  'addrspacecast',
];

export const LINKAGES: ReadonlyMap<string, number> = new Map([
  ['external', 0],
  ['appending', 2],
  ['internal', 3],
  ['extern_weak', 7],
  ['common', 8],
  ['private', 9],
  ['available_externally', 12],
  ['weak', 16],
  ['weak_odr', 17],
  ['linkonce', 18],
  ['linkonce_odr', 19],
]);

// prettier-ignore
export const ATTRIBUTES: readonly (string | undefined)[] = [
  undefined, 'align', 'alwaysinline', 'byval', 'inlinehint', 'inreg', 'minsize', 'naked', 'nest', 'noalias', 'nobuiltin',
  'nocapture', 'noduplicate', 'noimplicitfloat', 'noinline', 'nonlazybind', 'noredzone', 'noreturn', 'nounwind', 'optsize',
  'readnone', 'readonly', 'returned', 'returns_twice', 'signext', 'alignstack', 'ssp', 'sspreq', 'sspstrong', 'sret',
  'sanitize_address', 'sanitize_thread', 'sanitize_memory', 'uwtable', 'zeroext', 'builtin', 'cold', 'optnone', 'inalloca',
  'nonnull', 'jumptable', 'dereferenceable', 'dereferenceable_or_null', 'convergent', 'safestack', 'argmemonly',
];

/** Our flags for each bit of an operation's flags field. The lowest fast-math bit is `fast`, which implies the rest. */
function flagBits(opcode: Opcode): readonly number[] {
  if (['add', 'sub', 'mul', 'shl'].includes(opcode)) return [Flag.nuw, Flag.nsw];
  if (['udiv', 'sdiv', 'lshr', 'ashr'].includes(opcode)) return [Flag.exact];
  return opcode.startsWith('f') ? [FAST_MATH, Flag.nnan, Flag.ninf, Flag.nsz, Flag.arcp] : [];
}

/** Flags that LLVM 3.7 lacks are dropped, which is always safe. */
export function encodeFlags(opcode: Opcode, flags: number): number {
  return flagBits(opcode).reduce((field, ours, bit) => ((flags & ours) === ours ? field | (1 << bit) : field), 0);
}

export function decodeFlags(opcode: Opcode, field: number): number {
  return flagBits(opcode).reduce((flags, ours, bit) => (field & (1 << bit) ? flags | ours : flags), 0);
}

export function encodeAlignment(align: number | undefined): number {
  return align ? Math.log2(align) + 1 : 0;
}

export function decodeAlignment(field: number): number | undefined {
  return field > 0 ? 2 ** (Math.min(field, 33) - 1) : undefined;
}
