// The table of HLSL's intrinsic functions.

import type { Builtin } from '../../tree/builtins.ts';
import type { Base } from '../check/bases.ts';
import { convert } from '../check/conversions.ts';
import { chosen } from '../check/operators.ts';
import { BOOL, FLOAT, INT, numeric, SCALAR, UINT, vector, vectorShape, VOID } from '../check/types.ts';
import type { Type } from '../check/types.ts';
import { once } from '../check/values.ts';
import { atomicFunctions } from './atomics.ts';
import {
  buildAddUint64,
  buildAttributeAtVertex,
  buildBarrier,
  buildBitcast,
  buildDeterminant,
  buildFrexp,
  buildModf,
  buildMul,
  buildNonUniform,
  buildTranspose,
  combining,
  requireNumbers,
  splitting,
} from './builders.ts';
import { ALL_FLOATS, ANYTHING, calling, FLOATS, INTEGERS, NUMBERS, slots, T } from './signatures.ts';
import type { Family, Intrinsic, Pattern, Signature, Slot } from './signatures.ts';

const ONE: Pattern = { shape: SCALAR };
const THREE: Pattern = { shape: vectorShape(3) };
const FOUR: Pattern = { shape: vectorShape(4) };
const BOOLS: Pattern = { base: 'bool' };
const UINTS: Pattern = { base: 'uint' };
const SINGLES: Pattern = { base: 'float' };
const DOUBLES: Pattern = { base: 'double' };
const MASK = vector('uint', 4);
const HALF2: Pattern = { base: 'float16_t', shape: vectorShape(2) };

const WORDS: Family = { name: '32-bit', bases: ['float', 'half', 'int', 'uint'], isStrict: true };
const HALF_WORDS: Family = { name: '16-bit', bases: ['float16_t', 'int16_t', 'uint16_t'], isStrict: true };
const ONLY_DOUBLES: Family = { name: 'double', bases: ['double'], isStrict: true };
const BIT_PATTERNS: Family = { name: 'integer', bases: ['uint', ...INTEGERS.bases], isStrict: true };
const PACKABLE: Family = { name: '16- or 32-bit integer', bases: ['int', 'uint', 'int16_t', 'uint16_t'] };
const CLAMPABLE: Family = { name: 'signed 16- or 32-bit integer', bases: ['int', 'int16_t'], isStrict: true };

type Inputs = Readonly<Record<string, Slot['type']>>;
type Action = Builtin | Signature['build'];
type Row = Omit<Intrinsic, 'description'>;

function form(
  action: Action,
  inputs: Inputs,
  result: Pattern | Type,
  family?: Family,
  more: Partial<Signature> = {},
): Signature {
  return {
    slots: slots(inputs),
    result,
    family,
    build: typeof action === 'string' ? calling(action) : action,
    ...more,
  };
}

function row(...signature: Parameters<typeof form>): Row {
  return { signatures: [form(...signature)] };
}

/** Works component by component on arguments of one type, which is that of the result. */
function math(action: Builtin, family: Family, ...names: string[]): Row {
  const inputs = Object.fromEntries((names.length > 0 ? names : ['x']).map((name) => [name, T]));
  return row(action, inputs, T, family, { keepsLiterals: true });
}

function onVectors(action: Action, inputs: Inputs, result: Pattern, family = FLOATS): Row {
  return row(action, inputs, result, family, { shape: 'vector' });
}

function withOutputs(action: Action, x: Pattern, outputs: Inputs, result: Pattern | Type, family?: Family): Signature {
  return form(action, {}, result, family, { slots: [...slots({ x }), ...slots(outputs, 'out')] });
}

function wave(action: Builtin, family: Family, more: Inputs = {}): Row {
  return row(action, { value: T, ...more }, T, family);
}

function since(minor: number, { signatures }: Row): Row {
  return { signatures, minor };
}

function reinterpret(base: Base, family: Family): Row {
  return row(buildBitcast, { x: T }, { base }, family);
}

function unpack(from: Base, to: Base): Row {
  return since(6, row('unpackBytes', { packed: numeric(from) }, vector(to, 4)));
}

function pack(action: Builtin, family: Family, to: Base): Row {
  return since(6, row(action, { values: FOUR }, numeric(to), family));
}

const SELECT_RESOURCE = form(
  ({ c, values: [condition, ifTrue, ifFalse], span }) =>
    once(condition, 'condition', (test) =>
      once(ifTrue, 'ifTrue', (a) =>
        once(convert(c, ifFalse, a.type, span), 'ifFalse', (b) => chosen(test, a, b, a.type, span)),
      ),
    ),
  { condition: BOOL, ifTrue: 'any', ifFalse: 'any' },
  T,
  undefined,
  {
    check: ({ values }) => (values[1].type.kind === 'resource' ? undefined : 'it chooses between numbers or resources'),
  },
);

// prettier-ignore
const TABLE: readonly (readonly [string, Row, string])[] = [
  ['abs', math('abs', NUMBERS), 'The absolute value.'],
  ['acos', math('acos', FLOATS), 'The arc cosine, in radians.'],
  ['asin', math('asin', FLOATS), 'The arc sine, in radians.'],
  ['atan', math('atan', FLOATS), 'The arc tangent, in radians.'],
  ['atan2', math('atan2', FLOATS, 'y', 'x'), 'The angle of the point (x, y), from -π to π.'],
  ['ceil', math('ceil', FLOATS), 'Rounds up.'],
  ['clamp', math('clamp', NUMBERS, 'x', 'least', 'most'), 'Keeps a value within a range.'],
  ['cos', math('cos', FLOATS), 'The cosine of an angle in radians.'],
  ['cosh', math('cosh', FLOATS), 'The hyperbolic cosine.'],
  ['degrees', math('degrees', FLOATS), 'Converts radians to degrees.'],
  ['exp', math('exp', FLOATS), 'e to the power of x.'],
  ['exp2', math('exp2', FLOATS), '2 to the power of x.'],
  ['floor', math('floor', FLOATS), 'Rounds down.'],
  ['fma', math('fma', ONLY_DOUBLES, 'a', 'b', 'c'), 'a * b + c on doubles, with one rounding.'],
  ['fmod', math('fmod', FLOATS, 'x', 'y'), 'The remainder of x / y, with the sign of x.'],
  ['frac', math('frac', FLOATS), 'x - floor(x).'],
  ['frexp', { signatures: [withOutputs(buildFrexp, SINGLES, { exponent: SINGLES }, SINGLES)] }, 'Splits a value into a mantissa and a power of 2.'],
  ['ldexp', math('ldexp', FLOATS, 'x', 'exponent'), 'x times 2 to a power.'],
  ['lerp', math('lerp', FLOATS, 'a', 'b', 't'), 'a + t * (b - a).'],
  ['log', math('log', FLOATS), 'The natural logarithm.'],
  ['log10', math('log10', FLOATS), 'The logarithm to base 10.'],
  ['log2', math('log2', FLOATS), 'The logarithm to base 2.'],
  ['mad', math('mad', NUMBERS, 'a', 'b', 'c'), 'a * b + c, fused or not.'],
  ['max', math('max', NUMBERS, 'a', 'b'), 'The larger value.'],
  ['min', math('min', NUMBERS, 'a', 'b'), 'The smaller value.'],
  ['modf', { signatures: [withOutputs(buildModf, T, { whole: T }, T, FLOATS)] }, 'Splits a value into a fraction and a whole part, each with its sign.'],
  ['pow', math('pow', FLOATS, 'x', 'y'), 'x to the power of y. It is NaN for a negative x.'],
  ['radians', math('radians', FLOATS), 'Converts degrees to radians.'],
  ['rcp', math('rcp', ALL_FLOATS), '1 / x.'],
  ['round', math('round', FLOATS), 'Rounds to the nearest whole number, and a half to the even one.'],
  ['rsqrt', math('rsqrt', FLOATS), '1 / sqrt(x).'],
  ['saturate', math('saturate', ALL_FLOATS), 'Keeps a value from 0 to 1.'],
  ['sign', row('sign', { x: T }, { base: 'int' }, NUMBERS), '-1, 0 or 1.'],
  ['sin', math('sin', FLOATS), 'The sine of an angle in radians.'],
  ['sincos', { signatures: [withOutputs(splitting('sin', 'cos'), T, { sine: T, cosine: T }, VOID, FLOATS)] }, 'The sine and the cosine.'],
  ['sinh', math('sinh', FLOATS), 'The hyperbolic sine.'],
  ['smoothstep', math('smoothstep', FLOATS, 'low', 'high', 'x'), 'Rises smoothly from 0 to 1 as x goes from low to high.'],
  ['sqrt', math('sqrt', FLOATS), 'The square root.'],
  ['step', math('step', FLOATS, 'edge', 'x'), '0 if x is below the edge, and otherwise 1.'],
  ['tan', math('tan', FLOATS), 'The tangent of an angle in radians.'],
  ['tanh', math('tanh', FLOATS), 'The hyperbolic tangent.'],
  ['trunc', math('trunc', FLOATS), 'Rounds towards zero.'],
  ['isfinite', row('isFinite', { x: T }, BOOLS, FLOATS), 'Whether a value is neither infinite nor NaN.'],
  ['isinf', row('isInf', { x: T }, BOOLS, FLOATS), 'Whether a value is infinite.'],
  ['isnan', row('isNan', { x: T }, BOOLS, FLOATS), 'Whether a value is NaN.'],
  ['isnormal', row('isNormal', { x: T }, BOOLS, FLOATS), 'Whether a value is finite, and neither zero nor subnormal.'],

  ['all', row('all', { x: BOOLS }, BOOL), 'Whether no component is zero.'],
  ['any', row('any', { x: BOOLS }, BOOL), 'Whether any component is not zero.'],
  ['and', row(combining('&'), { a: BOOLS, b: BOOLS }, BOOLS), 'Logical and of each component. Both sides are evaluated.'],
  ['or', row(combining('|'), { a: BOOLS, b: BOOLS }, BOOLS), 'Logical or of each component. Both sides are evaluated.'],
  ['select', { signatures: [form('select', { condition: BOOLS, ifTrue: T, ifFalse: T }, T, ANYTHING, { keepsLiterals: true }), SELECT_RESOURCE] }, 'Chooses each component. Both sides are evaluated.'],

  ['cross', row('cross', { a: THREE, b: THREE }, THREE, FLOATS), 'The cross product.'],
  ['determinant', row(buildDeterminant, { m: T }, ONE, FLOATS, { shape: 'matrix' }), 'The determinant of a square matrix.'],
  ['distance', onVectors('distance', { a: T, b: T }, ONE), 'The distance between two points.'],
  ['dot', onVectors('dot', { a: T, b: T }, ONE, NUMBERS), 'The dot product.'],
  ['dst', row('dst', { a: FOUR, b: FOUR }, FOUR, NUMBERS), 'The distance vector (1, a.y * b.y, a.z, b.w).'],
  ['faceforward', onVectors('faceForward', { n: T, incident: T, reference: T }, T), 'n if the incident ray faces the reference normal, and otherwise -n.'],
  ['length', onVectors('length', { x: T }, ONE), 'The length of a vector.'],
  ['lit', row('lit', { nDotL: ONE, nDotH: ONE, exponent: ONE }, FOUR, FLOATS), 'The ambient, diffuse and specular coefficients, and 1.'],
  ['mul', row(buildMul, { a: 'any', b: 'any' }, T, NUMBERS, { check: requireNumbers }), 'The matrix product. A vector is a row on the left, and a column on the right.'],
  ['normalize', onVectors('normalize', { x: T }, T), 'The vector scaled to length 1.'],
  ['reflect', onVectors('reflect', { incident: T, normal: T }, T), 'A ray reflected off a surface.'],
  ['refract', onVectors('refract', { incident: T, normal: T, ratio: ONE }, T), 'A ray refracted into a surface, or zero if it is wholly reflected.'],
  ['transpose', row(buildTranspose, { m: T }, T, ANYTHING, { shape: 'matrix' }), 'The matrix with its rows as columns.'],

  ['asfloat', reinterpret('float', WORDS), 'The same bits as a float.'],
  ['asint', reinterpret('int', WORDS), 'The same bits as an int.'],
  ['asuint', { signatures: [...reinterpret('uint', WORDS).signatures, withOutputs(splitting('doubleLow', 'doubleHigh'), DOUBLES, { low: UINTS, high: UINTS }, VOID)] }, 'The same bits as a uint, or those of a double as two.'],
  ['asfloat16', reinterpret('float16_t', HALF_WORDS), 'The same bits as a 16-bit float.'],
  ['asint16', reinterpret('int16_t', HALF_WORDS), 'The same bits as a signed 16-bit integer.'],
  ['asuint16', reinterpret('uint16_t', HALF_WORDS), 'The same bits as an unsigned 16-bit integer.'],
  ['asdouble', row('makeDouble', { low: UINTS, high: UINTS }, DOUBLES), 'The double that has these two words.'],
  ['countbits', row('countBits', { x: T }, UINTS, INTEGERS), 'How many bits are set.'],
  ['firstbithigh', row('firstBitHigh', { x: T }, UINTS, INTEGERS), 'The position of the highest bit that differs from the sign, or -1.'],
  ['firstbitlow', row('firstBitLow', { x: T }, UINTS, INTEGERS), 'The position of the lowest set bit, or -1.'],
  ['reversebits', row('reverseBits', { x: T }, T, INTEGERS), 'The bits in the opposite order.'],
  ['f16tof32', row('halfBitsToFloat', { bits: UINTS }, SINGLES), 'The value of the half in the low 16 bits.'],
  ['f32tof16', row('floatToHalfBits', { x: SINGLES }, UINTS), 'The bits of the value as a half.'],
  ['AddUint64', onVectors(buildAddUint64, { a: UINTS, b: UINTS }, UINTS), 'Adds 64-bit integers that are pairs of words, low word first.'],
  ['D3DCOLORtoUBYTE4', row('colourToBytes', { colour: vector('float', 4) }, vector('int', 4)), 'Swaps red and blue, and scales to 0 to 255.'],
  ['msad4', row('maskedSumOfDifferences', { reference: UINT, source: vector('uint', 2), sums: MASK }, MASK), 'Adds masked sums of absolute byte differences, at four alignments.'],
  ['dot2add', since(4, row('dot2Add', { a: HALF2, b: HALF2, sum: FLOAT }, FLOAT)), 'Adds the dot product of two pairs of halves to a float.'],
  ['dot4add_i8packed', since(4, row('dot4AddPacked', { a: UINT, b: UINT, sum: INT }, INT)), 'Adds the dot product of four signed bytes.'],
  ['dot4add_u8packed', since(4, row('dot4AddPacked', { a: UINT, b: UINT, sum: UINT }, UINT)), 'Adds the dot product of four unsigned bytes.'],
  ['pack_s8', pack('packBytes', PACKABLE, 'int8_t4_packed'), 'Packs the low bytes of four integers.'],
  ['pack_u8', pack('packBytes', PACKABLE, 'uint8_t4_packed'), 'Packs the low bytes of four integers.'],
  ['pack_clamp_s8', pack('packBytesClampSigned', CLAMPABLE, 'int8_t4_packed'), 'Clamps four integers to -128 to 127, and packs them.'],
  ['pack_clamp_u8', pack('packBytesClampUnsigned', CLAMPABLE, 'uint8_t4_packed'), 'Clamps four integers to 0 to 255, and packs them.'],
  ['unpack_s8s16', unpack('int8_t4_packed', 'int16_t'), 'Extends four signed bytes to 16 bits.'],
  ['unpack_s8s32', unpack('int8_t4_packed', 'int'), 'Extends four signed bytes to 32 bits.'],
  ['unpack_u8u16', unpack('uint8_t4_packed', 'uint16_t'), 'Extends four unsigned bytes to 16 bits.'],
  ['unpack_u8u32', unpack('uint8_t4_packed', 'uint'), 'Extends four unsigned bytes to 32 bits.'],

  ['clip', row('clip', { x: SINGLES }, VOID), 'Discards the pixel if any component is negative.'],
  ['ddx', wave('ddxCoarse', FLOATS), 'The change from one pixel to the next on its right.'],
  ['ddy', wave('ddyCoarse', FLOATS), 'The change from one pixel to the next below it.'],
  ['ddx_coarse', wave('ddxCoarse', FLOATS), 'The horizontal derivative, once for the quad.'],
  ['ddy_coarse', wave('ddyCoarse', FLOATS), 'The vertical derivative, once for the quad.'],
  ['ddx_fine', wave('ddxFine', FLOATS), "The horizontal derivative in the pixel's own row."],
  ['ddy_fine', wave('ddyFine', FLOATS), "The vertical derivative in the pixel's own column."],
  ['fwidth', wave('fwidth', FLOATS), 'abs(ddx(value)) + abs(ddy(value)).'],
  ['EvaluateAttributeAtSample', wave('evaluateAtSample', NUMBERS, { sample: UINT }), 'An input, interpolated at a sample.'],
  ['EvaluateAttributeCentroid', wave('evaluateAtCentroid', NUMBERS), 'An input, interpolated at the centroid.'],
  ['EvaluateAttributeSnapped', wave('evaluateSnapped', NUMBERS, { offset: vector('int', 2) }), 'An input, interpolated at an offset in sixteenths of a pixel.'],
  ['GetAttributeAtVertex', since(1, row(buildAttributeAtVertex, { value: T, vertex: UINT }, T, NUMBERS)), "An input's value at a vertex of the triangle."],
  ['GetRenderTargetSampleCount', row('renderTargetSampleCount', {}, UINT), 'How many samples a pixel has.'],
  ['GetRenderTargetSamplePosition', row('renderTargetSamplePosition', { sample: INT }, vector('float', 2)), 'Where a sample lies in the pixel.'],
  ['IsHelperLane', row('isHelperLane', {}, BOOL), 'Whether this lane runs only to give its quad derivatives.'],
  ['CheckAccessFullyMapped', row('isFullyMapped', { status: UINT }, BOOL), 'Whether an access to a tiled resource touched only mapped tiles.'],
  ['NonUniformResourceIndex', row(buildNonUniform, { index: T }, T, ANYTHING), 'Marks an index into resources that may differ between lanes.'],

  ['AllMemoryBarrier', row('allBarrier', {}, VOID), 'Orders all memory accesses.'],
  ['AllMemoryBarrierWithGroupSync', row('allBarrierWithSync', {}, VOID), 'Orders all memory accesses, and waits for the whole group.'],
  ['DeviceMemoryBarrier', row('deviceBarrier', {}, VOID), 'Orders accesses to resources.'],
  ['DeviceMemoryBarrierWithGroupSync', row('deviceBarrierWithSync', {}, VOID), 'Orders accesses to resources, and waits for the whole group.'],
  ['GroupMemoryBarrier', row('groupBarrier', {}, VOID), 'Orders accesses to groupshared memory.'],
  ['GroupMemoryBarrierWithGroupSync', row('groupBarrierWithSync', {}, VOID), 'Orders accesses to groupshared memory, and waits for the whole group.'],
  ['Barrier', since(8, row(buildBarrier, { memory: 'any', semantics: UINT }, VOID)), 'Orders accesses to kinds of memory, or to one resource.'],

  ['WaveGetLaneCount', row('waveLaneCount', {}, UINT), 'How many lanes a wave has.'],
  ['WaveGetLaneIndex', row('waveLaneIndex', {}, UINT), "This lane's index in its wave."],
  ['WaveIsFirstLane', row('waveIsFirstLane', {}, BOOL), 'Whether this is the lowest active lane.'],
  ['WaveActiveAnyTrue', row('waveAny', { condition: BOOL }, BOOL), 'Whether the condition holds in any active lane.'],
  ['WaveActiveAllTrue', row('waveAll', { condition: BOOL }, BOOL), 'Whether the condition holds in every active lane.'],
  ['WaveActiveAllEqual', row('waveAllEqual', { value: T }, BOOLS, ANYTHING), 'Whether all active lanes have the same value.'],
  ['WaveActiveBallot', row('waveBallot', { condition: BOOL }, MASK), 'A bit for each active lane in which the condition holds.'],
  ['WaveActiveCountBits', row('waveCountBits', { condition: BOOL }, UINT), 'In how many active lanes the condition holds.'],
  ['WaveActiveSum', wave('waveSum', NUMBERS), 'The sum over the active lanes.'],
  ['WaveActiveProduct', wave('waveProduct', NUMBERS), 'The product over the active lanes.'],
  ['WaveActiveMin', wave('waveMin', NUMBERS), 'The least value in the active lanes.'],
  ['WaveActiveMax', wave('waveMax', NUMBERS), 'The greatest value in the active lanes.'],
  ['WaveActiveBitAnd', wave('waveAnd', BIT_PATTERNS), 'The bitwise and over the active lanes.'],
  ['WaveActiveBitOr', wave('waveOr', BIT_PATTERNS), 'The bitwise or over the active lanes.'],
  ['WaveActiveBitXor', wave('waveXor', BIT_PATTERNS), 'The bitwise exclusive or over the active lanes.'],
  ['WavePrefixCountBits', row('wavePrefixCountBits', { condition: BOOL }, UINT), 'In how many lower active lanes the condition holds.'],
  ['WavePrefixSum', wave('wavePrefixSum', NUMBERS), 'The sum over the lower active lanes.'],
  ['WavePrefixProduct', wave('wavePrefixProduct', NUMBERS), 'The product over the lower active lanes.'],
  ['WaveReadLaneAt', wave('waveReadLane', ANYTHING, { lane: UINT }), 'The value in another lane.'],
  ['WaveReadLaneFirst', wave('waveReadFirst', ANYTHING), 'The value in the lowest active lane.'],
  ['WaveMatch', since(5, row('waveMatch', { value: T }, MASK, NUMBERS)), 'A bit for each active lane that has the same value.'],
  ['WaveMultiPrefixSum', since(5, wave('waveMultiPrefixSum', NUMBERS, { mask: MASK })), 'The sum over the lower lanes of a mask.'],
  ['WaveMultiPrefixProduct', since(5, wave('waveMultiPrefixProduct', NUMBERS, { mask: MASK })), 'The product over the lower lanes of a mask.'],
  ['WaveMultiPrefixBitAnd', since(5, wave('waveMultiPrefixAnd', INTEGERS, { mask: MASK })), 'The bitwise and over the lower lanes of a mask.'],
  ['WaveMultiPrefixBitOr', since(5, wave('waveMultiPrefixOr', INTEGERS, { mask: MASK })), 'The bitwise or over the lower lanes of a mask.'],
  ['WaveMultiPrefixBitXor', since(5, wave('waveMultiPrefixXor', INTEGERS, { mask: MASK })), 'The bitwise exclusive or over the lower lanes of a mask.'],
  ['WaveMultiPrefixCountBits', since(5, row('waveMultiPrefixCountBits', { condition: BOOL, mask: MASK }, UINT)), 'In how many lower lanes of a mask the condition holds.'],
  ['QuadReadLaneAt', wave('quadReadLane', NUMBERS, { lane: UINT }), 'The value in a lane of the quad.'],
  ['QuadReadAcrossX', wave('quadReadAcrossX', NUMBERS), "The value in the other lane of the quad's row."],
  ['QuadReadAcrossY', wave('quadReadAcrossY', NUMBERS), "The value in the other lane of the quad's column."],
  ['QuadReadAcrossDiagonal', wave('quadReadAcrossDiagonal', NUMBERS), 'The value in the opposite lane of the quad.'],
  ['QuadAny', row('quadAny', { condition: BOOL }, BOOL), 'Whether the condition holds in any lane of the quad.'],
  ['QuadAll', row('quadAll', { condition: BOOL }, BOOL), 'Whether the condition holds in every lane of the quad.'],
];

// prettier-ignore
const REFUSED: Readonly<Record<string, readonly string[]>> = {
  'belongs to ray tracing, which is not supported': [
    'TraceRay', 'ReportHit', 'CallShader', 'IgnoreHit', 'AcceptHitAndEndSearch', 'DispatchRaysIndex', 'DispatchRaysDimensions',
    'WorldRayOrigin', 'WorldRayDirection', 'ObjectRayOrigin', 'ObjectRayDirection', 'RayTMin', 'RayTCurrent', 'PrimitiveIndex',
    'InstanceID', 'InstanceIndex', 'GeometryIndex', 'HitKind', 'RayFlags', 'ObjectToWorld', 'WorldToObject', 'ObjectToWorld3x4',
    'WorldToObject3x4', 'ObjectToWorld4x3', 'WorldToObject4x3',
  ],
  'belongs to mesh shaders, which are not supported': ['SetMeshOutputCounts', 'DispatchMesh'],
  'belongs to work graphs, which are not supported': ['GetRemainingRecursionLevels'],
  'belongs to hull shaders, which are not supported': [
    'ProcessIsolineTessFactors',
    ...['2DQuad', 'Quad', 'Tri'].flatMap((patch) => ['Avg', 'Max', 'Min'].map((rule) => `Process${patch}TessFactors${rule}`)),
  ],
  "does not exist in shader model 6; call a texture's Sample with a SamplerState":
    ['1D', '2D', '3D', 'CUBE'].flatMap((shape) => ['', 'bias', 'grad', 'lod', 'proj'].map((variant) => `tex${shape}${variant}`)),
  'does not exist in DXIL': ['printf', 'abort', 'source_mark'],
  'needs a shader model after 6.8, which is not supported': ['DebugBreak', 'GetGroupWaveIndex', 'GetGroupWaveCount'],
};

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map([
  ...TABLE.map(([name, rest, description]): [string, Intrinsic] => [name, { ...rest, description }]),
  ...atomicFunctions(),
  ...Object.entries(REFUSED).flatMap(([reason, names]) =>
    names.map((name): [string, Intrinsic] => [
      name,
      { description: `It ${reason}.`, signatures: [], refusal: `'${name}' ${reason}` },
    ]),
  ),
]);
