// The extended instructions of GLSL.std.450.

import { F32, F64, I32, scalarCount, scalarOf, vectorType, withScalar, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { numberIn } from '../../lower/emitter.ts';
import { lane } from '../../lower/lanes.ts';
import type { Builtin } from '../../tree/builtins.ts';
import { componentwise, pairOf, source } from './arithmetic.ts';
import { onSquareMatrix } from './matrices.ts';
import { load, store } from './memory.ts';
import { alike, resized, type Lowering, type Lowerings, type Site } from './site.ts';

// prettier-ignore
const OF_FLOATS: readonly (readonly [count: number, Readonly<Record<string, Builtin>>])[] = [
  [1, {
    Round: 'round', RoundEven: 'round', Trunc: 'trunc', FAbs: 'abs', Floor: 'floor', Ceil: 'ceil', Fract: 'frac',
    Radians: 'radians', Degrees: 'degrees', Sin: 'sin', Cos: 'cos', Tan: 'tan', Asin: 'asin', Acos: 'acos', Atan: 'atan',
    Sinh: 'sinh', Cosh: 'cosh', Tanh: 'tanh', Asinh: 'asinh', Acosh: 'acosh', Atanh: 'atanh', Exp: 'exp', Log: 'log',
    Exp2: 'exp2', Log2: 'log2', Sqrt: 'sqrt', InverseSqrt: 'rsqrt', Normalize: 'normalize',
  }],
  [2, { Atan2: 'atan2', Pow: 'pow', FMin: 'min', NMin: 'min', FMax: 'max', NMax: 'max', Step: 'step', Reflect: 'reflect' }],
  [3, { FClamp: 'clamp', NClamp: 'clamp', FMix: 'lerp', SmoothStep: 'smoothstep', Fma: 'fma', FaceForward: 'faceForward' }],
];

function floatSign(site: Site): Value {
  const [{ out }, x] = [site, site.value(0, site.result('float'))];
  const belowOne = out.select(out.fcmp('olt', x, 0), numberIn(x.type, -1), numberIn(x.type, 0));
  return out.select(out.fcmp('ogt', x, 0), numberIn(x.type, 1), belowOne);
}

type Split = (site: Site, x: Value) => [Value, Value];

const fractionAndWhole: Split = (site, x) => {
  const whole = site.builtin('trunc', x.type, [x]);
  return [site.out.binary('fsub', x, whole), whole];
};

const significandAndExponent: Split = (site, x) => [
  site.builtin('significand', x.type, [x]),
  site.builtin('exponent', withScalar(x.type, I32), [x], true),
];

/** An exponent may be of any width. */
function fitted(site: Site, second: Value, wanted: Type | undefined): Value {
  const isExponent = wanted && scalarOf(second.type) === I32 && scalarOf(wanted).kind === 'int';
  return isExponent ? resized(site.out, second, wanted, true) : second;
}

function throughPointer(split: Split): Lowering {
  return (site) => {
    const [[first, second], pointer] = [split(site, site.number(0, 'float')), site.pointer(1)];
    const stored = fitted(site, second, pointer.type.ir);
    if (stored.type !== pointer.type.ir) site.mismatch(1, 'a pointer to the second result');
    store(site, pointer, stored);
    return first;
  };
}

function asStruct(split: Split): Lowering {
  return (site) => {
    const [[first, second], { type }] = [split(site, site.number(0, 'float')), site];
    return pairOf(site, first, fitted(site, second, type.kind === 'struct' ? type.members.at(1)?.ir : undefined));
  };
}

function converting(name: Builtin, from: Type, to: Type): Lowering {
  return (site) => site.builtin(name, to, [site.value(0, from)]);
}

function findBit(name: Builtin, isSigned: boolean): Lowering {
  return (site) => site.builtin(name, site.result('integer'), [source(site, 'integer')], isSigned);
}

/** A later pass follows the loaded vector back to its input. */
function interpolated(name: Builtin, where: (site: Site) => Value[]): Lowering {
  return (site: Site) => {
    site.program.requireFragment(site.inst);
    const pointer = site.pointer(0);
    if (pointer.kind !== 'memory' || pointer.type.ir !== site.result('float')) site.mismatch(0, 'an input');
    const { address, component } = pointer;
    const whole = component ? site.out.builder.load(component.vector, address) : load(site, pointer);
    const value = site.builtin(name, whole.type, [whole, ...where(site)], true);
    return component ? lane(site.out, value, component.index) : value;
  };
}

/** Vulkan lets an offset be rounded to sixteenths of a pixel. */
function sixteenths(site: Site): Value[] {
  const [{ out }, offset] = [site, site.number(1, 'float', 2)];
  const steps = out.cast('fptosi', out.apply('floor', out.binary('fmul', offset, 16)), vectorType(I32, 2));
  return [out.apply('smin', steps, numberIn(steps.type, 7))];
}

const [FLOAT2, FLOAT4, WORD2] = [vectorType(F32, 2), vectorType(F32, 4), vectorType(I32, 2)];

export const GLSL_STD: Lowerings = {
  ...Object.fromEntries(
    OF_FLOATS.flatMap(([count, names]) => Object.entries(names).map(([op, name]) => [op, componentwise(name, count)])),
  ),
  FSign: floatSign,
  SSign: componentwise('sign', 1, 'integer', true),
  SAbs: componentwise('abs', 1, 'integer', true),
  UMin: componentwise('min', 2, 'integer'),
  SMin: componentwise('min', 2, 'integer', true),
  UMax: componentwise('max', 2, 'integer'),
  SMax: componentwise('max', 2, 'integer', true),
  UClamp: componentwise('clamp', 3, 'integer'),
  SClamp: componentwise('clamp', 3, 'integer', true),
  Determinant: (site) => onSquareMatrix(site, 'determinant'),
  MatrixInverse: (site) => onSquareMatrix(site, 'inverse'),
  Modf: throughPointer(fractionAndWhole),
  ModfStruct: asStruct(fractionAndWhole),
  Frexp: throughPointer(significandAndExponent),
  FrexpStruct: asStruct(significandAndExponent),
  Ldexp(site) {
    const x = site.value(0, site.result('float'));
    return site.builtin('scaleByPowerOfTwo', x.type, [x, site.words(1, scalarCount(x.type))], true);
  },
  PackSnorm4x8: converting('packSnorm', FLOAT4, I32),
  PackUnorm4x8: converting('packUnorm', FLOAT4, I32),
  PackSnorm2x16: converting('packSnorm', FLOAT2, I32),
  PackUnorm2x16: converting('packUnorm', FLOAT2, I32),
  PackHalf2x16: converting('packHalves', FLOAT2, I32),
  PackDouble2x32: converting('regroupBits', WORD2, F64),
  UnpackSnorm4x8: converting('unpackSnorm', I32, FLOAT4),
  UnpackUnorm4x8: converting('unpackUnorm', I32, FLOAT4),
  UnpackSnorm2x16: converting('unpackSnorm', I32, FLOAT2),
  UnpackUnorm2x16: converting('unpackUnorm', I32, FLOAT2),
  UnpackHalf2x16: converting('unpackHalves', I32, FLOAT2),
  UnpackDouble2x32: converting('regroupBits', F64, WORD2),
  ...alike('Length Distance', (site) => {
    const { type } = site.number(0, 'float');
    const isLength = site.inst.op === 'Length';
    return site.builtin(isLength ? 'length' : 'distance', scalarOf(type), site.values(isLength ? 1 : 2, type));
  }),
  Cross: (site) => site.builtin('cross', site.result(), site.values(2, site.result('float', 3))),
  Refract(site) {
    const [type, ratio] = [site.result('float'), site.number(2, 'float', 1)];
    const opcode = scalarOf(type) === F64 || ratio.type !== F32 ? 'fpext' : 'fptrunc';
    return site.builtin('refract', type, [...site.values(2, type), site.out.cast(opcode, ratio, scalarOf(type))]);
  },
  FindILsb: findBit('firstBitLow', false),
  FindSMsb: findBit('firstBitHigh', true),
  FindUMsb: findBit('firstBitHigh', false),
  InterpolateAtCentroid: interpolated('evaluateAtCentroid', () => []),
  InterpolateAtSample: interpolated('evaluateAtSample', (site) => [site.words(1, 1)]),
  InterpolateAtOffset: interpolated('evaluateSnapped', sixteenths),
};
