// The one table of opcodes: each one's class, operand order and payload.

import type { AttributeList } from './attributes.ts';
import type { Block } from './block.ts';
import type { FunctionType, Type } from './types.ts';

export const OPCODES = {
  ret: 'terminator', // [] or [value]
  br: 'terminator', // [target] or [condition, ifTrue, ifFalse]
  switch: 'terminator', // [condition, default, value, target, value, target, …]
  indirectbr: 'terminator', // [address, …targets]
  invoke: 'terminator', // [callee, …arguments, …bundle operands, normal, unwind]
  callbr: 'terminator', // [callee, …arguments, …bundle operands, fallthrough, …indirect]
  resume: 'terminator', // [exception]
  catchswitch: 'terminator', // [parent pad, …handlers, unwind?]
  catchret: 'terminator', // [pad, target]
  cleanupret: 'terminator', // [pad, unwind?]
  unreachable: 'terminator',

  fneg: 'unary',

  add: 'binary',
  sub: 'binary',
  mul: 'binary',
  udiv: 'binary',
  sdiv: 'binary',
  urem: 'binary',
  srem: 'binary',
  shl: 'binary',
  lshr: 'binary',
  ashr: 'binary',
  and: 'binary',
  or: 'binary',
  xor: 'binary',
  fadd: 'binary',
  fsub: 'binary',
  fmul: 'binary',
  fdiv: 'binary',
  frem: 'binary',

  trunc: 'cast',
  zext: 'cast',
  sext: 'cast',
  fptrunc: 'cast',
  fpext: 'cast',
  fptoui: 'cast',
  fptosi: 'cast',
  uitofp: 'cast',
  sitofp: 'cast',
  ptrtoint: 'cast',
  ptrtoaddr: 'cast',
  inttoptr: 'cast',
  bitcast: 'cast',
  addrspacecast: 'cast',

  alloca: 'memory', // [count]
  load: 'memory', // [pointer]
  store: 'memory', // [value, pointer]
  fence: 'memory',
  cmpxchg: 'memory', // [pointer, expected, replacement]
  atomicrmw: 'memory', // [pointer, value]
  va_arg: 'memory', // [list]

  landingpad: 'pad', // […clauses]; a clause of array type is a filter
  catchpad: 'pad', // [catchswitch, …arguments]
  cleanuppad: 'pad', // [parent pad, …arguments]

  getelementptr: 'other', // [base, …indices]
  icmp: 'other',
  fcmp: 'other',
  phi: 'other', // one value an edge, beside `data.blocks`
  select: 'other', // [condition, ifTrue, ifFalse]
  freeze: 'other',
  call: 'other', // [callee, …arguments, …bundle operands]
  extractelement: 'other', // [vector, index]
  insertelement: 'other', // [vector, element, index]
  shufflevector: 'other', // [first, second]
  extractvalue: 'other', // [aggregate]
  insertvalue: 'other', // [aggregate, member]
} as const;

export type Opcode = keyof typeof OPCODES;
export type OpcodeClass = (typeof OPCODES)[Opcode];
export type OpcodeOf<C extends OpcodeClass> = { [O in Opcode]: (typeof OPCODES)[O] extends C ? O : never }[Opcode];
export type BinaryOpcode = OpcodeOf<'binary'>;
export type CastOpcode = OpcodeOf<'cast'>;
export type CallOpcode = 'call' | 'invoke' | 'callbr';

export function isBinaryOpcode(opcode: Opcode): opcode is BinaryOpcode {
  return OPCODES[opcode] === 'binary';
}

export function isCastOpcode(opcode: Opcode): opcode is CastOpcode {
  return OPCODES[opcode] === 'cast';
}

const COMMUTATIVE: ReadonlySet<Opcode> = new Set(['add', 'mul', 'and', 'or', 'xor', 'fadd', 'fmul']);

export function isCommutative(opcode: Opcode): boolean {
  return COMMUTATIVE.has(opcode);
}

/** Bits of `Instruction.flags`. An `inbounds` GEP also has `nusw`. */
export const Flag = {
  nuw: 1 << 0,
  nsw: 1 << 1,
  exact: 1 << 2,
  disjoint: 1 << 3,
  nneg: 1 << 4,
  samesign: 1 << 5,
  inbounds: 1 << 6,
  nusw: 1 << 7,
  reassoc: 1 << 8,
  nnan: 1 << 9,
  ninf: 1 << 10,
  nsz: 1 << 11,
  arcp: 1 << 12,
  contract: 1 << 13,
  afn: 1 << 14,
  volatile: 1 << 15,
  weak: 1 << 16,
  inalloca: 1 << 17,
  swifterror: 1 << 18,
  /** On a `landingpad`. */
  cleanup: 1 << 19,
  /** On a `catchswitch`: its last operand is where it unwinds to. */
  unwinds: 1 << 20,
} as const;

export const FAST_MATH = Flag.reassoc | Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn;
export const INBOUNDS = Flag.inbounds | Flag.nusw;
/** Promises that make the result poison when they are broken. */
export const POISON_FLAGS =
  Flag.nuw | Flag.nsw | Flag.exact | Flag.disjoint | Flag.nneg | Flag.samesign | INBOUNDS | Flag.nnan | Flag.ninf;

export const INT_PREDICATES = ['eq', 'ne', 'ugt', 'uge', 'ult', 'ule', 'sgt', 'sge', 'slt', 'sle'] as const;
/** An index's bits say which outcomes are true: 1 equal, 2 greater, 4 less, 8 unordered. */
// prettier-ignore
export const FLOAT_PREDICATES = [
  'false', 'oeq', 'ogt', 'oge', 'olt', 'ole', 'one', 'ord', 'uno', 'ueq', 'ugt', 'uge', 'ult', 'ule', 'une', 'true',
] as const;
export type IntPredicate = (typeof INT_PREDICATES)[number];
export type FloatPredicate = (typeof FLOAT_PREDICATES)[number];

export const ORDERINGS = ['unordered', 'monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'] as const;
export type Ordering = (typeof ORDERINGS)[number];

// prettier-ignore
export const ATOMIC_OPERATIONS = [
  'xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'max', 'min', 'umax', 'umin', 'fadd', 'fsub', 'fmax', 'fmin',
  'fmaximum', 'fminimum', 'uinc_wrap', 'udec_wrap', 'usub_cond', 'usub_sat',
] as const;
export type AtomicOperation = (typeof ATOMIC_OPERATIONS)[number];

export interface AccessData {
  /** In bytes. Undefined when not written, which means the type's ABI alignment. */
  readonly align: number | undefined;
  /** Undefined unless atomic. */
  readonly ordering?: Ordering;
  /** Undefined for the whole system. */
  readonly syncScope?: string;
}

export interface CallData {
  readonly functionType: FunctionType;
  readonly argumentCount: number;
  readonly attributes: AttributeList;
  /** As written; undefined for the C convention. */
  readonly callingConvention?: string;
  readonly tail?: 'tail' | 'musttail' | 'notail';
  /** Their operands follow the arguments, in this order. */
  readonly bundles?: readonly { readonly tag: string; readonly size: number }[];
}

interface Payloads {
  alloca: { readonly allocatedType: Type; readonly align: number | undefined };
  load: AccessData;
  store: AccessData;
  fence: { readonly ordering: Ordering; readonly syncScope?: string };
  cmpxchg: AccessData & { readonly ordering: Ordering; readonly failureOrdering: Ordering };
  atomicrmw: AccessData & { readonly ordering: Ordering; readonly operation: AtomicOperation };
  getelementptr: { readonly sourceType: Type };
  icmp: { readonly predicate: IntPredicate };
  fcmp: { readonly predicate: FloatPredicate };
  /** Incoming blocks are not uses. Edit them through phi.ts. */
  phi: { readonly blocks: Block[] };
  call: CallData;
  invoke: CallData;
  callbr: CallData;
  /** -1 is an undefined lane. */
  shufflevector: { readonly mask: readonly number[] };
  extractvalue: { readonly indices: readonly number[] };
  insertvalue: { readonly indices: readonly number[] };
}

export type Payload<O extends Opcode> = O extends keyof Payloads ? Payloads[O] : undefined;
