/**
 * The vector ALU's float operations and conversions, under the names of gfx9. Where hardware only approximates, as in
 * `v_rcp` and `v_sin`, the result here is the rounded value of the exact function.
 */
import {
  FLOAT_LAYOUTS,
  float16ToNumber,
  numberToFloat,
  numberToFloat16,
  roundTo,
  roundToIntegral,
} from '../../../compiler/support/float.ts';
import {
  frexp,
  fusedMultiplyAdd,
  ldexp,
  maximumNumber,
  minimumNumber,
} from '../../../compiler/support/float-arithmetic.ts';
import { CUBE_PROJECTIONS } from '../../driver/cube-instructions.ts';
import { clampTo, packHalves, signedZero, unsignedField } from './bits.ts';
import {
  FLOAT_FORMATS,
  operation,
  reversed,
  type FloatType,
  type Operation,
  type OperationTable,
  type Traits,
} from './operation.ts';

const FLUSHES: Traits = { denormals: 'flush' };

function median(a: number, b: number, c: number): number {
  if (Number.isNaN(a) || Number.isNaN(b) || Number.isNaN(c)) return minimumNumber(minimumNumber(a, b), c);
  return clampTo(c, Math.min(a, b), Math.max(a, b));
}

/** The sine of an angle in whole turns, exact at each quarter. */
function sineOfTurns(turns: number): number {
  if (turns === 0) return turns;
  const angle = turns - Math.round(turns);
  return Math.sin(2 * Math.PI * (Math.abs(angle) > 0.25 ? Math.sign(angle) / 2 - angle : angle));
}

function cosineOfTurns(turns: number): number {
  return sineOfTurns(0.25 - Math.abs(turns - Math.round(turns)));
}

/** A multiply-add under its plain name, with the destination as the addend, and with a literal in either place. */
function multiplyAddForms(plain: string, stem: string, type: FloatType, base: Operation): OperationTable {
  return {
    [`v_${plain}_${type}`]: base,
    [`v_${stem}_${type}`]: { ...base, accumulates: true },
    [`v_${plain}mk_${type}`]: base,
    [`v_${plain}ak_${type}`]: base,
  };
}

function arithmetic(type: FloatType): OperationTable {
  const format = FLOAT_FORMATS[type];
  const belowOne = 1 - 2 ** -(FLOAT_LAYOUTS[format].fractionBits + 1);
  const exponentType = type === 'f16' ? 'i16' : 'i32';
  const unary = (compute: (a: number) => number, traits?: Traits): Operation =>
    operation(type, [type], compute, traits);
  const binary = (compute: (a: number, b: number) => number, traits?: Traits): Operation =>
    operation(type, [type, type], compute, traits);
  const ternary = (compute: (a: number, b: number, c: number) => number): Operation =>
    operation(type, [type, type, type], compute);
  const approximate = (compute: (a: number) => number): Operation =>
    unary(compute, { ...FLUSHES, transcendental: true });
  const fused = ternary((a, b, c) => fusedMultiplyAdd(format, a, b, c));
  const subtract = binary((a, b) => a - b);
  return {
    [`v_add_${type}`]: binary((a, b) => a + b),
    [`v_sub_${type}`]: subtract,
    [`v_subrev_${type}`]: reversed(subtract),
    [`v_mul_${type}`]: binary((a, b) => a * b),
    ...multiplyAddForms('fma', 'fmac', type, fused),
    [`v_min_${type}`]: binary(minimumNumber, { quietsSignalling: true }),
    [`v_max_${type}`]: binary(maximumNumber, { quietsSignalling: true }),
    [`v_min3_${type}`]: ternary((a, b, c) => minimumNumber(minimumNumber(a, b), c)),
    [`v_max3_${type}`]: ternary((a, b, c) => maximumNumber(maximumNumber(a, b), c)),
    [`v_minmax_${type}`]: ternary((a, b, c) => maximumNumber(minimumNumber(a, b), c)),
    [`v_maxmin_${type}`]: ternary((a, b, c) => minimumNumber(maximumNumber(a, b), c)),
    // A NaN wins these.
    [`v_minimum_${type}`]: binary((a, b) => Math.min(a, b)),
    [`v_maximum_${type}`]: binary((a, b) => Math.max(a, b)),
    [`v_minimum3_${type}`]: ternary((a, b, c) => Math.min(a, b, c)),
    [`v_maximum3_${type}`]: ternary((a, b, c) => Math.max(a, b, c)),
    [`v_minimummaximum_${type}`]: ternary((a, b, c) => Math.max(Math.min(a, b), c)),
    [`v_maximumminimum_${type}`]: ternary((a, b, c) => Math.min(Math.max(a, b), c)),
    [`v_med3_${type}`]: ternary(median),
    [`v_floor_${type}`]: unary(Math.floor),
    [`v_ceil_${type}`]: unary(Math.ceil),
    [`v_trunc_${type}`]: unary(Math.trunc),
    [`v_rndne_${type}`]: unary((a) => roundToIntegral(a)),
    [`v_fract_${type}`]: unary((a) => Math.min(a - Math.floor(a), belowOne)),
    [`v_ldexp_${type}`]: operation(type, [type, exponentType], (a, exponent) => ldexp(format, a, exponent)),
    [`v_frexp_mant_${type}`]: unary((a) => frexp(a).fraction),
    [`v_frexp_exp_${exponentType}_${type}`]: operation(exponentType, [type], (a) => frexp(a).exponent),
    [`v_rcp_${type}`]: approximate((a) => 1 / a),
    [`v_sqrt_${type}`]: approximate(Math.sqrt),
    [`v_rsq_${type}`]: approximate((a) => 1 / Math.sqrt(a)),
    [`v_exp_${type}`]: approximate((a) => 2 ** a),
    [`v_log_${type}`]: approximate(Math.log2),
    [`v_sin_${type}`]: unary(sineOfTurns, { transcendental: true }),
    [`v_cos_${type}`]: unary(cosineOfTurns, { transcendental: true }),
  };
}

/** Rounds the product, and flushes it if it is denormal, before adding. */
function unfused(type: 'f16' | 'f32', multiply: (a: number, b: number) => number): Operation {
  const format = FLOAT_FORMATS[type];
  const smallestNormal = 2 ** FLOAT_LAYOUTS[format].minExponent;
  const compute = (a: number, b: number, c: number): number => {
    const product = roundTo(format, multiply(a, b));
    return (Math.abs(product) < smallestNormal ? signedZero(product) : product) + c;
  };
  return operation(type, [type, type, type], compute, FLUSHES);
}

/** Direct3D 9's product, in which zero times anything is zero. */
function legacyProduct(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : a * b;
}

function olderForms(): OperationTable {
  const legacyMad = unfused('f32', legacyProduct);
  const legacyFma = operation('f32', ['f32', 'f32', 'f32'], (a, b, c) =>
    a === 0 || b === 0 ? 0 + c : fusedMultiplyAdd('float', a, b, c),
  );
  return {
    ...multiplyAddForms(
      'mad',
      'mac',
      'f16',
      unfused('f16', (a, b) => a * b),
    ),
    ...multiplyAddForms(
      'mad',
      'mac',
      'f32',
      unfused('f32', (a, b) => a * b),
    ),
    v_mul_legacy_f32: operation('f32', ['f32', 'f32'], legacyProduct),
    v_mad_legacy_f32: legacyMad,
    v_mac_legacy_f32: { ...legacyMad, accumulates: true },
    v_fma_legacy_f32: legacyFma,
    v_fmac_legacy_f32: { ...legacyFma, accumulates: true },
    v_min_legacy_f32: operation('f32', ['f32', 'f32'], (a, b) => (a < b ? a : b)),
    v_max_legacy_f32: operation('f32', ['f32', 'f32'], (a, b) => (a >= b ? a : b)),
  };
}

function conversions(): OperationTable {
  const table: Record<string, Operation> = {};
  const same = (a: number): number => a;
  for (const type of ['f16', 'f64'] as const) {
    table[`v_cvt_f32_${type}`] = operation('f32', [type], same);
    table[`v_cvt_${type}_f32`] = operation(type, ['f32'], same);
  }
  for (const float of ['f16', 'f32', 'f64'] as const) {
    for (const integer of float === 'f16' ? (['i16', 'u16'] as const) : (['i32', 'u32'] as const)) {
      table[`v_cvt_${float}_${integer}`] = operation(float, [integer], same);
      table[`v_cvt_${integer}_${float}`] = operation(integer, [float], Math.trunc, { saturates: true });
    }
  }
  for (const byte of [0, 1, 2, 3]) {
    table[`v_cvt_f32_ubyte${byte}`] = operation('f32', ['i32'], (a) => unsignedField(a, 8 * byte, 8));
  }
  table.v_cvt_flr_i32_f32 = operation('i32', ['f32'], Math.floor, { saturates: true });
  table.v_cvt_rpi_i32_f32 = operation('i32', ['f32'], (a) => Math.floor(a + 0.5), { saturates: true });
  return table;
}

function packedForms(): OperationTable {
  const packing = (convert: (a: number) => number): Operation =>
    operation('i32', ['f32', 'f32'], (a, b) => packHalves(convert(a), convert(b)));
  const half = (word: number, offset: number): number => float16ToNumber(unsignedField(word, offset, 16));
  const dot = operation(
    'f32',
    ['i32', 'i32', 'f32'],
    (a, b, c) => half(a, 0) * half(b, 0) + half(a, 16) * half(b, 16) + c,
  );
  return {
    v_cvt_pkrtz_f16_f32: packing((a) => numberToFloat16(roundTo('half', a, 'toward-zero'))),
    v_cvt_pk_f16_f32: packing(numberToFloat16),
    v_cvt_pk_bf16_f32: packing((a) => Number(numberToFloat('bfloat', a))),
    v_cvt_f32_bf16: operation('i32', ['u16'], (a) => a << 16),
    v_cvt_pknorm_i16_f32: packing((a) => roundToIntegral(clampTo(a, -1, 1) * 0x7fff)),
    v_cvt_pknorm_u16_f32: packing((a) => roundToIntegral(clampTo(a, 0, 1) * 0xffff)),
    v_cvt_pk_u8_f32: operation('i32', ['f32', 'i32', 'i32'], (a, byte, old) => {
      const offset = 8 * (byte & 3);
      return (old & ~(0xff << offset)) | (roundToIntegral(clampTo(a, 0, 0xff)) << offset);
    }),
    v_dot2_f32_f16: dot,
    v_dot2c_f32_f16: { ...dot, accumulates: true },
  };
}

function cubeProjections(): OperationTable {
  const entries = Object.entries(CUBE_PROJECTIONS);
  return Object.fromEntries(
    entries.map(([part, project]) => [`v_cube${part}_f32`, operation('f32', ['f32', 'f32', 'f32'], project)]),
  );
}

export function floatOperations(): OperationTable {
  return {
    ...arithmetic('f16'),
    ...arithmetic('f32'),
    ...arithmetic('f64'),
    ...olderForms(),
    ...conversions(),
    ...packedForms(),
    ...cubeProjections(),
  };
}
