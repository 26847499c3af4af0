/** DXIL's arithmetic, as LLVM's and AMDGPU's. Direct3D's tolerances allow the hardware's approximations as they are. */
import type { Term } from '../../../ir/formula.ts';
import { isOp } from '../../../ir/instruction.ts';
import { Flag } from '../../../ir/opcodes.ts';
import { F16, F32, F64, I1, I16, I32, I64, I8, structType, vectorType, type Type } from '../../../ir/types.ts';
import type { ModulePass } from '../../../pass/pass.ts';
import { flushesDenormals } from '../float-mode.ts';
import { lowerCalls, startJob, type Lowered, type Lowerings, type OperationCall } from './lowering.ts';
import { makeArithmeticTotal, totalDivision } from './total-arithmetic.ts';

export const lowerDxilMath: ModulePass = {
  name: 'amdgpu-dxil-math',
  unit: 'module',
  summary: "Replace DXIL's arithmetic operations by instructions and intrinsics",
  explanation:
    'DXIL spells even `abs` and `min` as calls. Most have an intrinsic that is one instruction. The hardware has no ' +
    'inverse or hyperbolic functions, so those become polynomials and powers of two, which is why `acos` costs a dozen ' +
    'instructions and `cos` two or three.',
  run(module, context): void {
    const job = startJob(module, context);
    makeArithmeticTotal(job);
    lowerCalls(job, MATH_LOWERINGS, undefined);
  },
};

type Formula = (...inputs: Term[]) => Lowered;
type Lowering = (call: OperationCall) => Lowered;

/** Classes of `llvm.is.fpclass`. */
const CLASSES = { IsNaN: 0x003, IsInf: 0x204, IsFinite: 0x1f8, IsNormal: 0x108 };

// prettier-ignore
const INTRINSICS = {
  FAbs: 'fabs', Cos: 'cos', Sin: 'sin', Exp: 'exp2', Log: 'log2', Round_ne: 'roundeven', Round_ni: 'floor', Round_pi: 'ceil',
  Round_z: 'trunc', Bfrev: 'bitreverse', FMax: 'maxnum', FMin: 'minnum', IMax: 'smax', IMin: 'smin', UMax: 'umax',
  UMin: 'umin', Fma: 'fma',
};

/** Abramowitz and Stegun, 4.4.46 and 4.4.49, from the constant term up. The first is exact, so that asin(0) is 0. */
// prettier-ignore
const ARC_COSINE = [Math.PI / 2, -0.2145988016, 0.0889789874, -0.0501743046, 0.030891881, -0.0170881256, 0.0066700901, -0.0012624911];
// prettier-ignore
const ARC_TANGENT = [1, -0.3333314528, 0.1999355085, -0.1420889944, 0.1065626393, -0.07528964, 0.0429096138, -0.0161657367, 0.0028662257];

function formula(build: Formula): Lowering {
  return (call) => build(...call.inputs);
}

/** A function of one float, which is worked out in 32 bits even for a half. */
function inSinglePrecision(build: (x: Term) => Term): Lowering {
  return formula((x) => build(x.cast('fpext', F32)).cast('fptrunc', x.type));
}

function polynomial(x: Term, coefficients: readonly number[]): Term {
  const [highest, ...rest] = coefficients.toReversed();
  return rest.reduce((sum, coefficient) => sum.call('fmuladd', x, coefficient), x.like(highest));
}

function reciprocal(x: Term): Term {
  return x.call('amdgcn.rcp');
}

/** The square root instructions flush denormals, which `llvm.sqrt` works around where the shader keeps them. */
function squareRoot(x: Term): Term {
  return x.call(flushesDenormals(x.site.inst.function) ? 'amdgcn.sqrt' : 'sqrt');
}

function reciprocalRoot(x: Term): Term {
  return flushesDenormals(x.site.inst.function) ? x.call('amdgcn.rsq') : reciprocal(x.call('sqrt'));
}

function arcCosineOfMagnitude(x: Term): Term {
  const magnitude = x.call('fabs');
  return squareRoot(x.like(1).sub(magnitude)).mul(polynomial(magnitude, ARC_COSINE));
}

function arcCosine(x: Term): Term {
  const angle = arcCosineOfMagnitude(x);
  return x.fcmp('olt', 0).choose(x.like(Math.PI).sub(angle), angle);
}

function arcSine(x: Term): Term {
  const rightAngle = x.like(Math.PI / 2);
  return rightAngle.sub(arcCosineOfMagnitude(x)).call('copysign', x);
}

function arcTangent(x: Term): Term {
  const magnitude = x.call('fabs');
  const isSteep = magnitude.fcmp('ogt', 1);
  const slope = isSteep.choose(reciprocal(magnitude), magnitude);
  const angle = slope.mul(polynomial(slope.mul(slope), ARC_TANGENT));
  return isSteep.choose(x.like(Math.PI / 2).sub(angle), angle).call('copysign', x);
}

/** Half of e to the power of `sign * x`. Halving the exponent's result instead would overflow too early. */
function halfPower(x: Term, sign: number): Term {
  return x.call('fmuladd', sign * Math.LOG2E, -1).call('amdgcn.exp2');
}

function hyperbolicTangent(x: Term): Term {
  const power = x
    .call('fabs')
    .mul(2 * Math.LOG2E)
    .call('amdgcn.exp2');
  return reciprocal(power.add(1)).call('fmuladd', -2, 1).call('copysign', x);
}

function dot(inputs: readonly Term[], isPrecise = false): Term {
  const length = inputs.length / 2;
  if (isPrecise)
    return inputs
      .slice(length)
      .map((b, at) => inputs[at].mul(b))
      .reduce((sum, product) => sum.add(product));
  const addProduct = (sum: Term, a: Term, at: number): Term => a.call('fmuladd', inputs[length + 1 + at], sum);
  const first = inputs[0].mul(inputs[length]);
  // Like the other products, it need not be rounded.
  if (isOp(first.value, 'fmul')) first.value.setFlags(first.value.flags | Flag.contract);
  return inputs.slice(1, length).reduce(addProduct, first);
}

function dotOfInputs({ inputs, inst }: OperationCall): Term {
  return dot(inputs, inst.attachment('dx.precise') !== undefined);
}

/** How many zeros come before the first one, or -1 if there is none. */
function firstBit(count: 'ctlz' | 'cttz', x: Term): Term {
  const zeros = x.intrinsic(count, [x.type], x.type, x.site.constant(I1, 1)).resize(32);
  return x.icmp('ne', 0).choose(zeros, -1);
}

/** The high half comes first. */
function wideProduct(isSigned: boolean): Lowering {
  return formula((a, b) => {
    const product = a.resize(64, isSigned).mul(b.resize(64, isSigned));
    return [product.lshr(32).resize(32), product.resize(32)];
  });
}

function withCarry(name: string): Lowering {
  return formula((a, b) => {
    const pair = a.intrinsic(`${name}.with.overflow`, [a.type], structType([a.type, I1]), b);
    return [0, 1].map((member) => a.site.term(a.site.builder.extractValue(pair.value, [member])));
  });
}

function insertBits(width: Term, offset: Term, value: Term, replaced: Term): Term {
  const shift = offset.and(31);
  const mask = width.like(1).shl(width.and(31)).sub(1).shl(shift);
  return value
    .shl(shift)
    .and(mask)
    .or(replaced.and(mask.xor(-1)));
}

function bytesOf(word: Term, type: Type, isSigned: boolean): Term[] {
  return [0, 8, 16, 24].map((shift) =>
    word
      .lshr(shift)
      .cast('trunc', I8)
      .cast(isSigned ? 'sext' : 'zext', type),
  );
}

function dotOfBytes(isSigned: boolean): Lowering {
  return formula((sum, a, b) => {
    const factors = bytesOf(b, I32, isSigned);
    return bytesOf(a, I32, isSigned).reduce((total, byte, at) => total.add(byte.mul(factors[at])), sum);
  });
}

function packBytes(call: OperationCall): Term {
  const limits = call.choice('packMode', [[], [0, 255], [-128, 127]]);
  const clamp = (x: Term): Term => (limits.length > 0 ? x.call('smax', limits[0]).call('smin', limits[1]) : x);
  const bytes = call.inputs.slice(1).map((x, at) =>
    clamp(x)
      .and(255)
      .resize(32)
      .shl(8 * at),
  );
  return bytes.reduce((word, byte) => word.or(byte));
}

/** Direct3D rounds this conversion toward zero. */
function toHalfBits(call: OperationCall): Term {
  return call.bitcast(call.amdgcn('cvt.pkrtz', [], vectorType(F16, 2), call.input(0), call.f32(0)), I32);
}

function makeDouble(call: OperationCall): Term {
  return call.bitcast(call.vector(call.inputs), F64);
}

function splitDouble(call: OperationCall): Term[] {
  const halves = call.bitcast(call.input(0), vectorType(I32, 2));
  return [halves.element(0), halves.element(1)];
}

/** A product and a sum that may be fused, unless the call is marked `precise`. */
function multiplyAdd(call: OperationCall): Term {
  const [a, b, c] = call.inputs;
  return call.inst.attachment('dx.precise') ? a.mul(b).add(c) : a.call('fmuladd', b, c);
}

function lowerEach<T>(table: Readonly<Record<string, T>>, lower: (entry: T) => Lowering): Lowerings {
  return Object.fromEntries(Object.entries(table).map(([name, entry]) => [name, lower(entry)]));
}

const BITCASTS = {
  BitcastI16toF16: F16,
  BitcastF16toI16: I16,
  BitcastI32toF32: F32,
  BitcastF32toI32: I32,
  BitcastI64toF64: F64,
  BitcastF64toI64: I64,
};

export const MATH_LOWERINGS: Lowerings = {
  ...lowerEach(INTRINSICS, (name) => formula((x, ...others) => x.call(name, ...others))),
  ...lowerEach(CLASSES, (classes) => formula((x) => x.isInClass(classes))),
  ...lowerEach(BITCASTS, (type) => formula((x) => x.cast('bitcast', type))),
  Saturate: formula((x) => x.call('maxnum', 0).call('minnum', 1)),
  Frc: formula((x) => x.call('amdgcn.fract')),
  Sqrt: inSinglePrecision(squareRoot),
  Rsqrt: inSinglePrecision(reciprocalRoot),
  Tan: inSinglePrecision((x) => x.call('sin').mul(reciprocal(x.call('cos')))),
  Acos: inSinglePrecision(arcCosine),
  Asin: inSinglePrecision(arcSine),
  Atan: inSinglePrecision(arcTangent),
  Hcos: inSinglePrecision((x) => halfPower(x, 1).add(halfPower(x, -1))),
  Hsin: inSinglePrecision((x) => halfPower(x, 1).sub(halfPower(x, -1))),
  Htan: inSinglePrecision(hyperbolicTangent),
  FMad: multiplyAdd,
  Dot2: dotOfInputs,
  Dot3: dotOfInputs,
  Dot4: dotOfInputs,
  Dot2AddHalf: formula((sum, ...halves) => sum.add(dot(halves.map((half) => half.cast('fpext', F32))))),
  Dot4AddI8Packed: dotOfBytes(true),
  Dot4AddU8Packed: dotOfBytes(false),
  Countbits: formula((x) => x.call('ctpop').resize(32)),
  FirstbitLo: formula((x) => firstBit('cttz', x)),
  FirstbitHi: formula((x) => firstBit('ctlz', x)),
  FirstbitSHi: formula((x) => firstBit('ctlz', x.xor(x.sign()))),
  IMul: wideProduct(true),
  UMul: wideProduct(false),
  UDiv: formula((a, b) => [totalDivision('udiv', a, b), totalDivision('urem', a, b)]),
  UAddc: withCarry('uadd'),
  USubb: withCarry('usub'),
  IMad: formula((a, b, c) => a.mul(b).add(c)),
  UMad: formula((a, b, c) => a.mul(b).add(c)),
  Msad: formula((reference, source, sum) => source.intrinsic('amdgcn.msad.u8', [], I32, reference, sum)),
  Ibfe: formula((width, offset, value) => value.call('amdgcn.sbfe', offset, width)),
  Ubfe: formula((width, offset, value) => value.call('amdgcn.ubfe', offset, width)),
  Bfi: formula(insertBits),
  Pack4x8: packBytes,
  Unpack4x8: (call) => bytesOf(call.operand('pk'), call.resultType, call.choice('unpackMode', [false, true])),
  MakeDouble: makeDouble,
  SplitDouble: splitDouble,
  LegacyF32ToF16: toHalfBits,
  LegacyF16ToF32: formula((x) => x.resize(16).cast('bitcast', F16).cast('fpext', F32)),
  LegacyDoubleToFloat: formula((x) => x.cast('fptrunc', F32)),
  LegacyDoubleToSInt32: formula((x) => x.intrinsic('fptosi.sat', [I32, F64], I32)),
  LegacyDoubleToUInt32: formula((x) => x.intrinsic('fptoui.sat', [I32, F64], I32)),
};
