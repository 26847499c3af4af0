/** The operations that only compute. Each works on scalars, and from shader model 6.9 on vectors too. */
import { fromBoolean, members, type Datum } from '../../../compiler/ir/fold/datum.ts';
import { formatted } from '../../../compiler/ir/fold/float-rules.ts';
import { computableFormat, operandWidth, type RuleMaker } from '../../../compiler/ir/fold/rule.ts';
import { evaluatorFromRule } from '../../../compiler/ir/fold/scalar-evaluator.ts';
import { F16, scalarOf, type Type } from '../../../compiler/ir/types.ts';
import { defined } from '../../../compiler/support/assert.ts';
import { FLOAT_LAYOUTS, floatToNumber, numberToFloat } from '../../../compiler/support/float.ts';
import {
  allOnes,
  countOnes,
  saturateSigned,
  saturateUnsigned,
  toSigned,
  wrap,
} from '../../../compiler/support/integer.ts';
import { evaluating, type Behaviour } from '../behaviour.ts';
import { binaryStep, inexact, onlyStep, step } from './arithmetic.ts';
import {
  malformed,
  resultFields,
  selected,
  type OperationMaker,
  type OperationSite,
  type OperationTable,
} from './operation.ts';
import { bytesOf, integral } from '../../../compiler/ir/fold/direct3d-rules.ts';

/** The same as one of LLVM's opcodes or intrinsics. */
function like(name: string): OperationMaker {
  return (site) => onlyStep(site, name);
}

function ruled(makeRule: RuleMaker): OperationMaker {
  return (site) => evaluating(inexact(site, site, evaluatorFromRule(site, makeRule)));
}

function onIntegers(compute: Parameters<typeof integral>[0]): OperationMaker {
  return ruled(integral(compute));
}

function classify(holds: (value: number, smallestNormal: number) => boolean): OperationMaker {
  return ruled(
    formatted((format, a) => {
      const smallestNormal = floatToNumber(format, 1n << BigInt(FLOAT_LAYOUTS[format].fractionBits));
      return fromBoolean(holds(floatToNumber(format, a), smallestNormal));
    }),
  );
}

/** Prepares to add the products of two lists to a sum. Without a sum, the first product starts it. */
function productAdder(
  site: OperationSite,
  type: Type,
): (a: readonly Datum[], b: readonly Datum[], start?: Datum) => Datum {
  const multiply = binaryStep(site, 'fmul', type);
  const dot2 = step(site, 'llvm.dx.dot2', type, [type, type, type, type]);
  const one = numberToFloat(defined(computableFormat(type), 'a float type'), 1);
  const multiplyAdd = ([a, b, sum]: readonly Datum[]): Datum => dot2([sum, a, one, b]);
  return (a, b, start) => {
    const first = start === undefined ? multiply([a[0], b[0]]) : multiplyAdd([a[0], b[0], start]);
    return a.slice(1).reduce((sum, factor, at) => multiplyAdd([factor, b[at + 1], sum]), first);
  };
}

function dotOfVectors(site: OperationSite): Behaviour {
  const addProducts = productAdder(site, site.type);
  return evaluating(([a, b]) => addProducts(members(a), members(b)));
}

function dotOfHalves(site: OperationSite): Behaviour {
  const addProducts = productAdder(site, site.type);
  const widen = step(site, 'fpext', site.type, [F16]);
  return evaluating(([sum, ...halves]) => {
    const factors = halves.map((half) => widen([half]));
    return addProducts(factors.slice(0, 2), factors.slice(2), sum);
  });
}

const FLOAT_OPERATIONS: OperationTable = {
  FAbs: like('llvm.fabs'),
  Saturate: like('llvm.dx.saturate'),
  IsNaN: like('llvm.dx.isnan'),
  IsInf: like('llvm.dx.isinf'),
  IsFinite: classify(Number.isFinite),
  IsNormal: classify((value, smallestNormal) => Number.isFinite(value) && Math.abs(value) >= smallestNormal),
  Cos: like('llvm.cos'),
  Sin: like('llvm.sin'),
  Tan: like('llvm.tan'),
  Acos: like('llvm.acos'),
  Asin: like('llvm.asin'),
  Atan: like('llvm.atan'),
  Hcos: like('llvm.cosh'),
  Hsin: like('llvm.sinh'),
  Htan: like('llvm.tanh'),
  Exp: like('llvm.exp2'),
  Log: like('llvm.log2'),
  Sqrt: like('llvm.sqrt'),
  Rsqrt: like('llvm.dx.rsqrt'),
  Frc: like('llvm.dx.frac'),
  Round_ne: like('llvm.roundeven'),
  Round_ni: like('llvm.floor'),
  Round_pi: like('llvm.ceil'),
  Round_z: like('llvm.trunc'),
  FMax: like('llvm.maxnum'),
  FMin: like('llvm.minnum'),
  FMad: like('llvm.fmuladd'),
  Fma: like('llvm.fma'),
  Dot2: like('llvm.dx.dot2'),
  Dot3: like('llvm.dx.dot3'),
  Dot4: like('llvm.dx.dot4'),
  FDot: dotOfVectors,
  Dot2AddHalf: dotOfHalves,
  SplitDouble: like('llvm.dx.splitdouble'),
  LegacyF32ToF16: like('llvm.dx.legacyf32tof16'),
  LegacyDoubleToFloat: like('fptrunc'),
  LegacyDoubleToSInt32: like('llvm.fptosi.sat'),
  LegacyDoubleToUInt32: like('llvm.fptoui.sat'),
  BitcastF16toI16: like('bitcast'),
  BitcastF32toI32: like('bitcast'),
  BitcastF64toI64: like('bitcast'),
};

function halves(product: bigint): Datum {
  return [wrap(32, product >> 32n), wrap(32, product)];
}

function extractField(extend: (width: number, bits: bigint) => bigint): OperationMaker {
  return onIntegers((width, size, offset, value) =>
    wrap(width, extend(Number(wrap(5, size)), extend(width, value) >> wrap(5, offset))),
  );
}

function insertField(width: number, size: bigint, offset: bigint, value: bigint, base: bigint): bigint {
  const mask = allOnes(Number(wrap(5, size))) << wrap(5, offset);
  return wrap(width, ((value << wrap(5, offset)) & mask) | (base & ~mask));
}

function unpackBytes(site: OperationSite): Behaviour {
  const isSigned = selected(site, 0, [false, true]);
  const width = site.layout.sizeInBits(resultFields(site)[0]);
  return onIntegers((_width, _mode, word) => bytesOf(word, isSigned).map((byte) => wrap(width, byte)))(site);
}

/** Both clamping modes read their operands as signed. */
function packBytes(site: OperationSite): Behaviour {
  const narrow = selected(site, 0, [wrap, saturateUnsigned, saturateSigned]);
  const width = operandWidth(site, 1);
  const pack = evaluatorFromRule({ ...site, operandTypes: site.operandTypes.slice(1) }, () => (...values) => {
    return values.reduceRight((word, value) => (word << 8n) | narrow(8, toSigned(width, value)), 0n);
  });
  return evaluating((operands) => pack(operands.slice(1)));
}

const INTEGER_OPERATIONS: OperationTable = {
  Bfrev: like('llvm.bitreverse'),
  Countbits: onIntegers((_, a) => BigInt(countOnes(a))),
  FirstbitLo: like('llvm.dx.firstbitlow'),
  FirstbitHi: like('llvm.dx.firstbituhigh'),
  FirstbitSHi: like('llvm.dx.firstbitshigh'),
  IMax: like('llvm.smax'),
  IMin: like('llvm.smin'),
  UMax: like('llvm.umax'),
  UMin: like('llvm.umin'),
  IMul: onIntegers((width, a, b) => halves(toSigned(width, a) * toSigned(width, b))),
  UMul: onIntegers((_, a, b) => halves(a * b)),
  UDiv: onIntegers((width, a, b) => (b === 0n ? [allOnes(width), allOnes(width)] : [a / b, a % b])),
  UAddc: like('llvm.uadd.with.overflow'),
  USubb: like('llvm.usub.with.overflow'),
  IMad: like('llvm.dx.imad'),
  UMad: like('llvm.dx.umad'),
  Msad: like('llvm.dx.msad'),
  Ibfe: extractField(toSigned),
  Ubfe: extractField(wrap),
  Bfi: onIntegers(insertField),
  Dot4AddI8Packed: like('llvm.dx.dot4add.i8packed'),
  Dot4AddU8Packed: like('llvm.dx.dot4add.u8packed'),
  Unpack4x8: unpackBytes,
  Pack4x8: packBytes,
  VectorReduceAnd: like('llvm.vector.reduce.and'),
  VectorReduceOr: like('llvm.vector.reduce.or'),
  MakeDouble: like('llvm.dx.asdouble'),
  LegacyF16ToF32: like('llvm.dx.legacyf16tof32'),
  BitcastI16toF16: like('bitcast'),
  BitcastI32toF32: like('bitcast'),
  BitcastI64toF64: like('bitcast'),
};

/** Refuses operands of the other kind, which the rules would misread. */
function taking(kind: 'float' | 'int', table: OperationTable): OperationTable {
  const guard = (name: string, makeBehaviour: OperationMaker, site: OperationSite): Behaviour => {
    if (site.operandTypes.every((type) => scalarOf(type).kind === kind)) return makeBehaviour(site);
    throw malformed(`${name} has no overload for this type`);
  };
  return Object.fromEntries(Object.entries(table).map(([name, make]) => [name, (site) => guard(name, make, site)]));
}

export const MATH_OPERATIONS: OperationTable = {
  ...taking('float', FLOAT_OPERATIONS),
  ...taking('int', INTEGER_OPERATIONS),
};
