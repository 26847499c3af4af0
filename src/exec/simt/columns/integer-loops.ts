/** Lane loops on integers. */
import { operandWidth, resultWidth, type Operation } from '../../../compiler/ir/fold/rule.ts';
import { Flag } from '../../../compiler/ir/opcodes.ts';
import { F32, scalarOf } from '../../../compiler/ir/types.ts';
import { deferFlawed, eachElement, type LoopMaker } from './loop.ts';

type Compute = (at: number, end: number, r: Int32Array, a: Int32Array, b: Int32Array, c: Int32Array) => void;

/** Whether a lane's result stands, given its operands. */
type Guard = (r: number, a: number, b: number) => boolean;

/** By opcode, intrinsic or predicate. These need no bit above the operands' width. */
// prettier-ignore
export const ANY_WIDTH_LOOPS: Readonly<Record<string, Compute | undefined>> = {
  'and': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] & b[at]; },
  'or': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] | b[at]; },
  'xor': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] ^ b[at]; },
  'eq': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] === b[at]); },
  'ne': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] !== b[at]); },
  'ult': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >>> 0 < b[at] >>> 0); },
  'ule': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >>> 0 <= b[at] >>> 0); },
  'ugt': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >>> 0 > b[at] >>> 0); },
  'uge': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >>> 0 >= b[at] >>> 0); },
};

// prettier-ignore
export const WORD_LOOPS: Readonly<Record<string, Compute | undefined>> = {
  'add': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] + b[at]; },
  'sub': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] - b[at]; },
  'mul': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.imul(a[at], b[at]); },
  'shl': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] << b[at]; },
  'lshr': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] >>> b[at]; },
  'ashr': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] >> b[at]; },
  'sdiv': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] / b[at]; },
  'srem': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] % b[at]; },
  'udiv': (at, end, r, a, b) => { for (; at < end; at++) r[at] = (a[at] >>> 0) / (b[at] >>> 0); },
  'urem': (at, end, r, a, b) => { for (; at < end; at++) r[at] = (a[at] >>> 0) % (b[at] >>> 0); },
  'llvm.smin': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.min(a[at], b[at]); },
  'llvm.smax': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.max(a[at], b[at]); },
  'llvm.umin': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.min(a[at] >>> 0, b[at] >>> 0); },
  'llvm.umax': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.max(a[at] >>> 0, b[at] >>> 0); },
  'llvm.dx.imad': (at, end, r, a, b, c) => { for (; at < end; at++) r[at] = Math.imul(a[at], b[at]) + c[at]; },
  'slt': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] < b[at]); },
  'sle': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] <= b[at]); },
  'sgt': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] > b[at]); },
  'sge': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >= b[at]); },
};

const SAME_AS: Readonly<Record<string, string | undefined>> = {
  'direct3d.udiv': 'udiv',
  'direct3d.urem': 'urem',
  'llvm.dx.umad': 'llvm.dx.imad',
};

const isShortShift: Guard = (_r, _a, b) => b >>> 0 < 32;
const hasDivisor: Guard = (_r, _a, b) => b !== 0;
const hasSignedQuotient: Guard = (_r, _a, b) => b !== 0 && b !== -1;

const GUARDS: Readonly<Record<string, Guard | undefined>> = {
  shl: isShortShift,
  lshr: isShortShift,
  ashr: isShortShift,
  udiv: hasDivisor,
  urem: hasDivisor,
  sdiv: hasSignedQuotient,
  srem: hasSignedQuotient,
};

/** What each flag promises, by operation. */
const PROMISES: readonly (readonly [flag: number, guards: Readonly<Record<string, Guard | undefined>>])[] = [
  [
    Flag.nsw,
    {
      add: (r, a, b) => a + b === r,
      sub: (r, a, b) => a - b === r,
      mul: (r, a, b) => a * b === r,
      shl: (r, a, b) => r >> b === a,
    },
  ],
  [
    Flag.nuw,
    {
      add: (r, a) => r >>> 0 >= a >>> 0,
      sub: (_r, a, b) => a >>> 0 >= b >>> 0,
      mul: (r, a, b) => (a >>> 0) * (b >>> 0) === r >>> 0,
      shl: (r, a, b) => ((r >>> b) | 0) === a,
    },
  ],
  [Flag.disjoint, { or: (_r, a, b) => (a & b) === 0 }],
  [Flag.exact, {}],
  [Flag.samesign, {}],
  [Flag.nneg, {}],
];

/** Undefined if one of the flags has no guard. */
function guardsOf(name: string, flags: number): Guard[] | undefined {
  const guards = PROMISES.filter(([flag]) => flags & flag).map(([, byName]) => byName[name]);
  if (GUARDS[name]) guards.push(GUARDS[name]);
  return guards.every((guard) => guard !== undefined) ? guards : undefined;
}

function resizing(operation: Operation): Compute | undefined {
  const { opcode } = operation;
  if (opcode !== 'zext' && opcode !== 'sext' && opcode !== 'trunc') return undefined;
  const spare = opcode === 'sext' ? 32 - operandWidth(operation) : 0;
  const mask = (-1 >>> (32 - resultWidth(operation))) | 0;
  return (at, end, r, a) => {
    for (; at < end; at++) r[at] = ((a[at] << spare) >> spare) & mask;
  };
}

function toFloat(operation: Operation): LoopMaker {
  const isSigned = operation.opcode === 'sitofp';
  const spare = 32 - operandWidth(operation);
  return eachElement((result, operand) => (wave) => {
    const [r, a] = [result.floats, operand.ints];
    deferFlawed(wave, operand);
    if (isSigned) for (const at of wave.active.list) r[at] = (a[at] << spare) >> spare;
    else for (const at of wave.active.list) r[at] = a[at] >>> 0;
    result.define(wave.active);
  });
}

/** For an operation whose first operand is of integers. */
export function integerLoop(operation: Operation): LoopMaker | undefined {
  const { opcode, intrinsic, predicate, flags, type, operandTypes } = operation;
  const given = intrinsic ?? predicate ?? opcode;
  const name = SAME_AS[given] ?? given;
  const guards = guardsOf(name, flags);
  if (!guards || operandTypes.some((each) => each !== operandTypes[0])) return undefined;
  if (opcode === 'sitofp' || opcode === 'uitofp') return scalarOf(type) === F32 ? toFloat(operation) : undefined;
  const compute =
    resizing(operation) ?? ANY_WIDTH_LOOPS[name] ?? (operandWidth(operation) === 32 ? WORD_LOOPS[name] : undefined);
  if (!compute) return undefined;
  return eachElement((result, a, b = a, c = b) => (wave) => {
    const { list, runs } = wave.active;
    wave.defer(a.flawedLow | b.flawedLow | c.flawedLow, a.flawedHigh | b.flawedHigh | c.flawedHigh);
    for (let run = 0; run < runs.length; run += 2)
      compute(runs[run], runs[run + 1], result.ints, a.ints, b.ints, c.ints);
    result.define(wave.active);
    for (const stands of guards) {
      for (const at of list) if (!stands(result.ints[at], a.ints[at], b.ints[at])) wave.deferLane(at);
    }
  });
}
