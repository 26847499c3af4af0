/** Lane loops on `float`s. Each is written out, since a loop that called its operation would box every number. */
import type { Operation } from '../../../compiler/ir/fold/rule.ts';
import { F32, I32, scalarOf } from '../../../compiler/ir/types.ts';
import { fusedMultiplyAdd32 } from '../../../compiler/support/float-arithmetic.ts';
import { roundToIntegral } from '../../../compiler/support/float.ts';
import { deferOddFloats, eachElement, type LaneLoop, type LoopMaker } from './loop.ts';
import type { Words } from './words.ts';

type Lanes = readonly number[];
type Arithmetic = (lanes: Lanes, r: Float32Array, a: Float32Array, b: Float32Array, c: Float32Array) => void;
/** It may return true to defer all lanes. */
type ToInteger = (lanes: Lanes, r: Int32Array, a: Float32Array, b: Float32Array) => boolean | void;

/** Rounded down, so that it is below 1. The factor takes a `float` to the one before it. */
function fraction(value: number): number {
  const exact = value - Math.floor(value);
  const nearest = Math.fround(exact);
  return nearest > exact ? nearest * (1 - 2 ** -24) : nearest;
}

// prettier-ignore
export const FLOAT_LOOPS: Readonly<Record<string, Arithmetic | undefined>> = {
  'fadd': (lanes, r, a, b) => { for (const at of lanes) r[at] = a[at] + b[at]; },
  'fsub': (lanes, r, a, b) => { for (const at of lanes) r[at] = a[at] - b[at]; },
  'fmul': (lanes, r, a, b) => { for (const at of lanes) r[at] = a[at] * b[at]; },
  'fdiv': (lanes, r, a, b) => { for (const at of lanes) r[at] = a[at] / b[at]; },
  'frem': (lanes, r, a, b) => { for (const at of lanes) r[at] = a[at] % b[at]; },
  'fneg': (lanes, r, a) => { for (const at of lanes) r[at] = -a[at]; },
  'llvm.fabs': (lanes, r, a) => { for (const at of lanes) r[at] = Math.abs(a[at]); },
  'llvm.sqrt': (lanes, r, a) => { for (const at of lanes) r[at] = Math.sqrt(a[at]); },
  'llvm.fma': (lanes, r, a, b, c) => { for (const at of lanes) r[at] = fusedMultiplyAdd32(a[at], b[at], c[at]); },
  'llvm.minnum': (lanes, r, a, b) => { for (const at of lanes) r[at] = Math.min(a[at], b[at]); },
  'llvm.maxnum': (lanes, r, a, b) => { for (const at of lanes) r[at] = Math.max(a[at], b[at]); },
  'llvm.floor': (lanes, r, a) => { for (const at of lanes) r[at] = Math.floor(a[at]); },
  'llvm.ceil': (lanes, r, a) => { for (const at of lanes) r[at] = Math.ceil(a[at]); },
  'llvm.trunc': (lanes, r, a) => { for (const at of lanes) r[at] = Math.trunc(a[at]); },
  'llvm.roundeven': (lanes, r, a) => { for (const at of lanes) r[at] = roundToIntegral(a[at]); },
  'llvm.sin': (lanes, r, a) => { for (const at of lanes) r[at] = Math.sin(a[at]); },
  'llvm.cos': (lanes, r, a) => { for (const at of lanes) r[at] = Math.cos(a[at]); },
  'llvm.tan': (lanes, r, a) => { for (const at of lanes) r[at] = Math.tan(a[at]); },
  'llvm.asin': (lanes, r, a) => { for (const at of lanes) r[at] = Math.asin(a[at]); },
  'llvm.acos': (lanes, r, a) => { for (const at of lanes) r[at] = Math.acos(a[at]); },
  'llvm.atan': (lanes, r, a) => { for (const at of lanes) r[at] = Math.atan(a[at]); },
  'llvm.tanh': (lanes, r, a) => { for (const at of lanes) r[at] = Math.tanh(a[at]); },
  'llvm.exp2': (lanes, r, a) => { for (const at of lanes) r[at] = 2 ** a[at]; },
  'llvm.log2': (lanes, r, a) => { for (const at of lanes) r[at] = Math.log2(a[at]); },
  'llvm.dx.rsqrt': (lanes, r, a) => { for (const at of lanes) r[at] = 1 / Math.sqrt(a[at]); },
  'llvm.dx.frac': (lanes, r, a) => { for (const at of lanes) r[at] = fraction(a[at]); },
  'llvm.dx.saturate': (lanes, r, a) => { for (const at of lanes) r[at] = a[at] > 0 ? (a[at] < 1 ? a[at] : 1) : 0; },
};

const SAME_AS: Readonly<Record<string, string | undefined>> = {
  'llvm.fmuladd': 'llvm.fma',
  'llvm.rint': 'llvm.roundeven',
};

/** No NaN gets here, so ordered and unordered predicates are alike. */
// prettier-ignore
const COMPARISONS: Readonly<Record<string, ToInteger | undefined>> = {
  'eq': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] === b[at]); },
  'ne': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] !== b[at]); },
  'lt': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] < b[at]); },
  'le': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] <= b[at]); },
  'gt': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] > b[at]); },
  'ge': (lanes, r, a, b) => { for (const at of lanes) r[at] = +(a[at] >= b[at]); },
};

function truncating(least: number, most: number): ToInteger {
  return (lanes, r, a) => {
    for (const at of lanes) {
      if (a[at] < least || a[at] > most) return true;
      r[at] = a[at];
    }
    return false;
  };
}

function saturating(least: number, most: number): ToInteger {
  return (lanes, r, a) => {
    for (const at of lanes) r[at] = a[at] < least ? least : a[at] > most ? most : a[at];
  };
}

export const CONVERSION_LOOPS: Readonly<Record<string, ToInteger | undefined>> = {
  fptosi: truncating(-(2 ** 31), 2 ** 31 - 1),
  fptoui: truncating(0, 2 ** 32 - 1),
  'llvm.fptosi.sat': saturating(-(2 ** 31), 2 ** 31 - 1),
  'llvm.fptoui.sat': saturating(0, 2 ** 32 - 1),
};

export function arithmeticLoop(
  name: string,
  result: Words,
  a: Words,
  b: Words = a,
  c: Words = b,
): LaneLoop | undefined {
  const compute = FLOAT_LOOPS[SAME_AS[name] ?? name];
  if (!compute) return undefined;
  return (wave) => {
    deferOddFloats(wave, a);
    if (b !== a) deferOddFloats(wave, b);
    if (c !== b) deferOddFloats(wave, c);
    compute(wave.active.list, result.floats, a.floats, b.floats, c.floats);
    result.define(wave.active);
    deferOddFloats(wave, result);
  };
}

function toIntegerLoop(compute: ToInteger): LoopMaker {
  return eachElement((result, a, b = a) => (wave) => {
    deferOddFloats(wave, a);
    deferOddFloats(wave, b);
    if (compute(wave.active.list, result.ints, a.floats, b.floats)) wave.deferAll();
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
