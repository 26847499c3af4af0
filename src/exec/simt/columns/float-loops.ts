/** Lane loops on `float`s. Each is written out, since a loop that called its operation would box every number. */
import type { Operation } from '../../../compiler/ir/fold/rule.ts';
import { F32, I32, scalarOf } from '../../../compiler/ir/types.ts';
import { fusedMultiplyAdd32 } from '../../../compiler/support/float-arithmetic.ts';
import { roundToIntegral } from '../../../compiler/support/float.ts';
import type { Wave } from '../wave.ts';
import { deferOddFloats, eachElement, type LaneLoop, type LoopMaker } from './loop.ts';
import { areOrdinary, type Words } from './words.ts';

type Arithmetic = (at: number, end: number, r: Float32Array, a: Float32Array, b: Float32Array, c: Float32Array) => void;
/** It may return true to defer all lanes. */
type ToInteger = (at: number, end: number, r: Int32Array, a: Float32Array, b: Float32Array) => boolean | void;

/** Rounded down, so that it is below 1. The factor takes a `float` to the one before it. */
function fraction(value: number): number {
  const exact = value - Math.floor(value);
  const nearest = Math.fround(exact);
  return nearest > exact ? nearest * (1 - 2 ** -24) : nearest;
}

// prettier-ignore
export const FLOAT_LOOPS: Readonly<Record<string, Arithmetic | undefined>> = {
  'fadd': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] + b[at]; },
  'fsub': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] - b[at]; },
  'fmul': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] * b[at]; },
  'fdiv': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] / b[at]; },
  'frem': (at, end, r, a, b) => { for (; at < end; at++) r[at] = a[at] % b[at]; },
  'fneg': (at, end, r, a) => { for (; at < end; at++) r[at] = -a[at]; },
  'llvm.fabs': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.abs(a[at]); },
  'llvm.sqrt': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.sqrt(a[at]); },
  'llvm.fma': (at, end, r, a, b, c) => { for (; at < end; at++) r[at] = fusedMultiplyAdd32(a[at], b[at], c[at]); },
  'llvm.minnum': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.min(a[at], b[at]); },
  'llvm.maxnum': (at, end, r, a, b) => { for (; at < end; at++) r[at] = Math.max(a[at], b[at]); },
  'llvm.floor': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.floor(a[at]); },
  'llvm.ceil': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.ceil(a[at]); },
  'llvm.trunc': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.trunc(a[at]); },
  'llvm.roundeven': (at, end, r, a) => { for (; at < end; at++) r[at] = roundToIntegral(a[at]); },
  'llvm.sin': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.sin(a[at]); },
  'llvm.cos': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.cos(a[at]); },
  'llvm.tan': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.tan(a[at]); },
  'llvm.asin': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.asin(a[at]); },
  'llvm.acos': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.acos(a[at]); },
  'llvm.atan': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.atan(a[at]); },
  'llvm.tanh': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.tanh(a[at]); },
  'llvm.exp2': (at, end, r, a) => { for (; at < end; at++) r[at] = 2 ** a[at]; },
  'llvm.log2': (at, end, r, a) => { for (; at < end; at++) r[at] = Math.log2(a[at]); },
  'llvm.dx.rsqrt': (at, end, r, a) => { for (; at < end; at++) r[at] = 1 / Math.sqrt(a[at]); },
  'llvm.dx.frac': (at, end, r, a) => { for (; at < end; at++) r[at] = fraction(a[at]); },
  'llvm.dx.saturate': (at, end, r, a) => { for (; at < end; at++) r[at] = a[at] > 0 ? (a[at] < 1 ? a[at] : 1) : 0; },
};

const SAME_AS: Readonly<Record<string, string | undefined>> = {
  'llvm.fmuladd': 'llvm.fma',
  'llvm.rint': 'llvm.roundeven',
};

/** No NaN gets here, so ordered and unordered predicates are alike. */
// prettier-ignore
const COMPARISONS: Readonly<Record<string, ToInteger | undefined>> = {
  'eq': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] === b[at]); },
  'ne': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] !== b[at]); },
  'lt': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] < b[at]); },
  'le': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] <= b[at]); },
  'gt': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] > b[at]); },
  'ge': (at, end, r, a, b) => { for (; at < end; at++) r[at] = +(a[at] >= b[at]); },
};

function truncating(least: number, most: number): ToInteger {
  return (at, end, r, a) => {
    for (; at < end; at++) {
      if (a[at] < least || a[at] > most) return true;
      r[at] = a[at];
    }
    return false;
  };
}

function saturating(least: number, most: number): ToInteger {
  return (at, end, r, a) => {
    for (; at < end; at++) r[at] = a[at] < least ? least : a[at] > most ? most : a[at];
  };
}

export const CONVERSION_LOOPS: Readonly<Record<string, ToInteger | undefined>> = {
  fptosi: truncating(-(2 ** 31), 2 ** 31 - 1),
  fptoui: truncating(0, 2 ** 32 - 1),
  'llvm.fptosi.sat': saturating(-(2 ** 31), 2 ** 31 - 1),
  'llvm.fptoui.sat': saturating(0, 2 ** 32 - 1),
};

/** Given zeros and normal numbers, these give nothing else. */
const STAYS_ORDINARY: ReadonlySet<string> = new Set([
  'fneg',
  ...['fabs', 'minnum', 'maxnum', 'floor', 'ceil', 'trunc', 'dx.saturate'].map((name) => `llvm.${name}`),
]);

function deferOddOperands(wave: Wave, a: Words, b: Words, c: Words): void {
  deferOddFloats(wave, a);
  if (b !== a) deferOddFloats(wave, b);
  if (c !== b) deferOddFloats(wave, c);
}

export function arithmeticLoop(
  name: string,
  result: Words,
  a: Words,
  b: Words = a,
  c: Words = b,
): LaneLoop | undefined {
  const compute = FLOAT_LOOPS[SAME_AS[name] ?? name];
  if (!compute) return undefined;
  const staysOrdinary = STAYS_ORDINARY.has(name);
  return (wave) => {
    const { active } = wave;
    const { runs, low, high } = active;
    const knownLow = a.ordinaryLow & b.ordinaryLow & c.ordinaryLow;
    const knownHigh = a.ordinaryHigh & b.ordinaryHigh & c.ordinaryHigh;
    const areKnown = ((low & ~knownLow) | (high & ~knownHigh)) === 0;
    if (!areKnown) deferOddOperands(wave, a, b, c);
    for (let run = 0; run < runs.length; run += 2)
      compute(runs[run], runs[run + 1], result.floats, a.floats, b.floats, c.floats);
    if ((areKnown && staysOrdinary) || areOrdinary(result.ints, runs)) return result.defineOrdinary(active);
    result.define(active);
    deferOddFloats(wave, result);
  };
}

function toIntegerLoop(compute: ToInteger): LoopMaker {
  return eachElement((result, a, b = a) => (wave) => {
    deferOddFloats(wave, a);
    deferOddFloats(wave, b);
    const { runs } = wave.active;
    for (let run = 0; run < runs.length; run += 2)
      if (compute(runs[run], runs[run + 1], result.ints, a.floats, b.floats)) wave.deferAll();
    result.define(wave.active);
  });
}

/** For an operation whose first operand is of `float`s. */
export function floatLoop({ opcode, intrinsic, predicate, type, operandTypes }: Operation): LoopMaker | undefined {
  if (operandTypes.some((each) => scalarOf(each) !== F32)) return undefined;
  const name = intrinsic ?? opcode;
  if (scalarOf(type) === F32) return eachElement((result, a, b, c) => arithmeticLoop(name, result, a, b, c));
  const compute =
    opcode === 'fcmp' ? COMPARISONS[predicate?.slice(1) ?? ''] : scalarOf(type) === I32 && CONVERSION_LOOPS[name];
  return compute ? toIntegerLoop(compute) : undefined;
}
