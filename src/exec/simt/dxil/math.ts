/** The operations that only compute. Each works on scalars, and from shader model 6.9 on vectors too. */
import { fromBoolean, members, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { formatted } from '../../../compiler/ir/fold/float-rules.ts';
import { numeric, operandWidth, type RuleMaker } from '../../../compiler/ir/fold/rule.ts';
import { evaluatorFromRule } from '../../../compiler/ir/fold/scalar-evaluator.ts';
import { F16, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { FLOAT_LAYOUTS, convertFloat, floatToNumber, numberToFloat, roundTo } from '../../../compiler/support/float.ts';
import {
  allOnes,
  countLeadingZeros,
  countOnes,
  countTrailingZeros,
  saturateSigned,
  saturateUnsigned,
  toSigned,
  wrap,
} from '../../../compiler/support/integer.ts';
import { evaluating, type Behaviour, type BehaviourMaker, type Site } from '../behaviour.ts';
import { binaryStep, inexact, step } from './arithmetic.ts';
import { malformed, resultFields, selected, type OperationTable } from './operation.ts';
import { flushingSubnormals } from './subnormals.ts';

/** The absolute errors that Direct3D allows. */
const TRIGONOMETRIC_ERROR = 0.0008;
const LOGARITHM_ERROR = 2 ** -21;

const NOT_FOUND = allOnes(32);

/** The same as one of LLVM's opcodes or intrinsics. */
function like(name: string, error?: number): BehaviourMaker {
  return (site) => evaluating(step(site, name, site.type, site.operandTypes, error));
}

function ruled(makeRule: RuleMaker): BehaviourMaker {
  return (site) => evaluating(inexact(site, site, evaluatorFromRule(site, makeRule)));
}

function approximate(makeRule: RuleMaker): BehaviourMaker {
  return (site) =>
    evaluating(inexact(site, site, flushingSubnormals(site, site, evaluatorFromRule(site, makeRule)), 0));
}

function integral(compute: (width: number, a: bigint, b: bigint, c: bigint, d: bigint) => Datum): BehaviourMaker {
  return ruled((operation) => {
    const width = operandWidth(operation);
    return (a, b, c, d) => compute(width, a, b, c, d);
  });
}

function classify(holds: (value: number, smallestNormal: number) => boolean): BehaviourMaker {
  return ruled(
    formatted((format, a) => {
      const smallestNormal = floatToNumber(format, 1n << BigInt(FLOAT_LAYOUTS[format].fractionBits));
      return fromBoolean(holds(floatToNumber(format, a), smallestNormal));
    }),
  );
}

/** Prepares to add the products of two lists to a sum. Without a sum, the first product starts it. */
function productAdder(site: Site, type: Type): (a: readonly Datum[], b: readonly Datum[], start?: Datum) => Datum {
  const multiply = binaryStep(site, 'fmul', type);
  const multiplyAdd = step(site, 'llvm.fmuladd', type, [type, type, type]);
  return (a, b, start) => {
    const first = start === undefined ? multiply([a[0], b[0]]) : multiplyAdd([a[0], b[0], start]);
    return a.slice(1).reduce((sum, factor, at) => multiplyAdd([factor, b[at + 1], sum]), first);
  };
}

function dot(site: Site): Behaviour {
  const addProducts = productAdder(site, site.type);
  const length = site.operandTypes.length / 2;
  return evaluating((operands) => addProducts(operands.slice(0, length), operands.slice(length)));
}

function dotOfVectors(site: Site): Behaviour {
  const addProducts = productAdder(site, site.type);
  return evaluating(([a, b]) => addProducts(members(a), members(b)));
}

function dotOfHalves(site: Site): Behaviour {
  const addProducts = productAdder(site, site.type);
  const widen = step(site, 'fpext', site.type, [F16]);
  return evaluating(([sum, ...halves]) => {
    const factors = halves.map((half) => widen([half]));
    return addProducts(factors.slice(0, 2), factors.slice(2), sum);
  });
}

const FLOAT_OPERATIONS: OperationTable = {
  FAbs: like('llvm.fabs'),
  Saturate: ruled(numeric((a) => (a > 0 ? Math.min(a, 1) : 0))),
  IsNaN: classify(Number.isNaN),
  IsInf: classify((value) => Math.abs(value) === Infinity),
  IsFinite: classify(Number.isFinite),
  IsNormal: classify((value, smallestNormal) => Number.isFinite(value) && Math.abs(value) >= smallestNormal),
  Cos: like('llvm.cos', TRIGONOMETRIC_ERROR),
  Sin: like('llvm.sin', TRIGONOMETRIC_ERROR),
  Tan: like('llvm.tan', TRIGONOMETRIC_ERROR),
  Acos: like('llvm.acos', TRIGONOMETRIC_ERROR),
  Asin: like('llvm.asin', TRIGONOMETRIC_ERROR),
  Atan: like('llvm.atan', TRIGONOMETRIC_ERROR),
  Hcos: like('llvm.cosh', TRIGONOMETRIC_ERROR),
  Hsin: like('llvm.sinh', TRIGONOMETRIC_ERROR),
  Htan: like('llvm.tanh', TRIGONOMETRIC_ERROR),
  Exp: like('llvm.exp2'),
  Log: like('llvm.log2', LOGARITHM_ERROR),
  Sqrt: like('llvm.sqrt'),
  Rsqrt: approximate(numeric((a) => 1 / Math.sqrt(a))),
  Frc: approximate(numeric((a, _b, _c, format) => roundTo(format, a - Math.floor(a), 'toward-zero'))),
  Round_ne: like('llvm.roundeven'),
  Round_ni: like('llvm.floor'),
  Round_pi: like('llvm.ceil'),
  Round_z: like('llvm.trunc'),
  FMax: like('llvm.maxnum'),
  FMin: like('llvm.minnum'),
  FMad: like('llvm.fmuladd'),
  Fma: like('llvm.fma'),
  Dot2: dot,
  Dot3: dot,
  Dot4: dot,
  FDot: dotOfVectors,
  Dot2AddHalf: dotOfHalves,
  SplitDouble: ruled(() => (a) => [wrap(32, a), a >> 32n]),
  LegacyF32ToF16: ruled(
    formatted((format, a) => numberToFloat('half', roundTo('half', floatToNumber(format, a), 'toward-zero'))),
  ),
  LegacyDoubleToFloat: like('fptrunc'),
  LegacyDoubleToSInt32: like('llvm.fptosi.sat'),
  LegacyDoubleToUInt32: like('llvm.fptoui.sat'),
  BitcastF16toI16: like('bitcast'),
  BitcastF32toI32: like('bitcast'),
  BitcastF64toI64: like('bitcast'),
};

function firstFromTop(width: number, bits: bigint): bigint {
  return bits === 0n ? NOT_FOUND : BigInt(countLeadingZeros(width, bits));
}

function halves(product: bigint): Datum {
  return [wrap(32, product >> 32n), wrap(32, product)];
}

function bytesOf(word: bigint, isSigned: boolean): bigint[] {
  return [0n, 8n, 16n, 24n].map((shift) => (isSigned ? toSigned : wrap)(8, word >> shift));
}

function dotOfBytes(isSigned: boolean): BehaviourMaker {
  return integral((width, start, a, b) => {
    const factors = bytesOf(b, isSigned);
    return wrap(
      width,
      bytesOf(a, isSigned).reduce((sum, byte, at) => sum + byte * factors[at], start),
    );
  });
}

function maskedDifferences(width: number, reference: bigint, source: bigint, start: bigint): bigint {
  const sources = bytesOf(source, false);
  const differences = bytesOf(reference, false).map((byte, at) => (byte === 0n ? 0n : byte - sources[at]));
  return wrap(
    width,
    differences.reduce((sum, each) => sum + (each < 0n ? -each : each), start),
  );
}

function extractField(extend: (width: number, bits: bigint) => bigint): BehaviourMaker {
  return integral((width, size, offset, value) =>
    wrap(width, extend(Number(wrap(5, size)), extend(width, value) >> wrap(5, offset))),
  );
}

function insertField(width: number, size: bigint, offset: bigint, value: bigint, base: bigint): bigint {
  const mask = allOnes(Number(wrap(5, size))) << wrap(5, offset);
  return wrap(width, ((value << wrap(5, offset)) & mask) | (base & ~mask));
}

function unpackBytes(site: Site): Behaviour {
  const isSigned = selected(site, 0, [false, true]);
  const width = site.layout.sizeInBits(resultFields(site)[0]);
  return integral((_width, _mode, word) => bytesOf(word, isSigned).map((byte) => wrap(width, byte)))(site);
}

/** Both clamping modes read their operands as signed. */
function packBytes(site: Site): Behaviour {
  const narrow = selected(site, 0, [wrap, saturateUnsigned, saturateSigned]);
  const width = operandWidth(site, 1);
  const pack = evaluatorFromRule({ ...site, operandTypes: site.operandTypes.slice(1) }, () => (...values) => {
    return values.reduceRight((word, value) => (word << 8n) | narrow(8, toSigned(width, value)), 0n);
  });
  return evaluating((operands) => pack(operands.slice(1)));
}

const multiplyAdd = integral((width, a, b, c) => wrap(width, a * b + c));

const INTEGER_OPERATIONS: OperationTable = {
  Bfrev: like('llvm.bitreverse'),
  Countbits: integral((_, a) => BigInt(countOnes(a))),
  FirstbitLo: integral((width, a) => (a === 0n ? NOT_FOUND : BigInt(countTrailingZeros(width, a)))),
  FirstbitHi: integral(firstFromTop),
  FirstbitSHi: integral((width, a) => firstFromTop(width, toSigned(width, a) < 0n ? wrap(width, ~a) : a)),
  IMax: like('llvm.smax'),
  IMin: like('llvm.smin'),
  UMax: like('llvm.umax'),
  UMin: like('llvm.umin'),
  IMul: integral((width, a, b) => halves(toSigned(width, a) * toSigned(width, b))),
  UMul: integral((_, a, b) => halves(a * b)),
  UDiv: integral((width, a, b) => (b === 0n ? [allOnes(width), allOnes(width)] : [a / b, a % b])),
  UAddc: like('llvm.uadd.with.overflow'),
  USubb: like('llvm.usub.with.overflow'),
  IMad: multiplyAdd,
  UMad: multiplyAdd,
  Msad: integral(maskedDifferences),
  Ibfe: extractField(toSigned),
  Ubfe: extractField(wrap),
  Bfi: integral(insertField),
  Dot4AddI8Packed: dotOfBytes(true),
  Dot4AddU8Packed: dotOfBytes(false),
  Unpack4x8: unpackBytes,
  Pack4x8: packBytes,
  VectorReduceAnd: like('llvm.vector.reduce.and'),
  VectorReduceOr: like('llvm.vector.reduce.or'),
  MakeDouble: integral((_, low, high) => (high << 32n) | low),
  LegacyF16ToF32: integral((_, a) => convertFloat('half', 'float', wrap(16, a))),
  BitcastI16toF16: like('bitcast'),
  BitcastI32toF32: like('bitcast'),
  BitcastI64toF64: like('bitcast'),
};

/** Refuses operands of the other kind, which the rules would misread. */
function taking(kind: 'float' | 'int', table: OperationTable): OperationTable {
  const guard = (name: string, makeBehaviour: BehaviourMaker, site: Site): Behaviour => {
    if (site.operandTypes.every((type) => scalarOf(type).kind === kind)) return makeBehaviour(site);
    throw malformed(`${name} has no overload for this type`);
  };
  return Object.fromEntries(Object.entries(table).map(([name, make]) => [name, (site) => guard(name, make, site)]));
}

export const MATH_OPERATIONS: OperationTable = {
  ...taking('float', FLOAT_OPERATIONS),
  ...taking('int', INTEGER_OPERATIONS),
};
