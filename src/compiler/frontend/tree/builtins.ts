// The operations that shading languages have built in. None writes to an argument. Unless a comment says otherwise, all
// arguments and the result have one numeric type, whose scalar says whether the operation is signed, unsigned or float.

// prettier-ignore
export type MathBuiltin =
  | 'abs' | 'min' | 'max' | 'clamp' | 'saturate' | 'floor' | 'ceil' | 'round' | 'trunc' | 'frac' | 'fmod'
  | 'sqrt' | 'rsqrt' | 'rcp' | 'exp' | 'exp2' | 'log' | 'log2' | 'log10' | 'pow' | 'ldexp'
  | 'sin' | 'cos' | 'tan' | 'asin' | 'acos' | 'atan' | 'atan2' | 'sinh' | 'cosh' | 'tanh' | 'degrees' | 'radians'
  | 'mad' | 'fma' | 'lerp' | 'step' | 'smoothstep' | 'frexpMantissa' | 'frexpExponent' | 'reverseBits'
  // These keep the shape, and yield the scalar of the node's type.
  | 'sign' | 'isNan' | 'isInf' | 'isFinite' | 'isNormal' | 'countBits' | 'firstBitLow' | 'firstBitHigh'
  // Booleans of the same shape, then the two values.
  | 'select';

// prettier-ignore
export type GeometryBuiltin =
  | 'cross' | 'normalize' | 'reflect' | 'faceForward' | 'dst'
  // These yield a scalar. `any` and `all` take booleans.
  | 'dot' | 'length' | 'distance' | 'determinant' | 'any' | 'all'
  // The last argument is a scalar.
  | 'refract'
  // The product of two matrices, or of a row vector and a matrix, or of a matrix and a column vector. Their sizes fit.
  | 'matrixMultiply' | 'transpose'
  // Three scalars to four lighting coefficients.
  | 'lit';

// prettier-ignore
export type PackingBuiltin =
  // Reinterprets each component as another scalar of its width.
  | 'bitcast'
  // `u32` holding a half in its low bits, to and from `f32`.
  | 'halfBitsToFloat' | 'floatToHalfBits'
  // Two `u32` to `f64`, and back.
  | 'makeDouble' | 'doubleLow' | 'doubleHigh'
  // As in HLSL: msad4, D3DCOLORtoUBYTE4, AddUint64, dot2add, and dot4add_i8packed or _u8packed by the result's sign.
  | 'maskedSumOfDifferences' | 'colourToBytes' | 'addUint64' | 'dot2Add' | 'dot4AddPacked'
  // A `u32` to four 16- or 32-bit integers, extended by their sign, and back.
  | 'unpackBytes' | 'packBytes' | 'packBytesClampUnsigned' | 'packBytesClampSigned';

// prettier-ignore
export type WaveBuiltin =
  | 'waveLaneIndex' | 'waveLaneCount' | 'waveIsFirstLane' | 'waveAny' | 'waveAll' | 'waveAllEqual' | 'waveBallot'
  | 'waveCountBits' | 'wavePrefixCountBits' | 'waveReadFirst' | 'waveMatch'
  | 'waveSum' | 'waveProduct' | 'waveMin' | 'waveMax' | 'waveAnd' | 'waveOr' | 'waveXor' | 'wavePrefixSum' | 'wavePrefixProduct'
  // The second argument is a `u32` lane.
  | 'waveReadLane' | 'quadReadLane'
  // The second argument is a mask of four `u32`.
  | 'waveMultiPrefixSum' | 'waveMultiPrefixProduct' | 'waveMultiPrefixAnd' | 'waveMultiPrefixOr' | 'waveMultiPrefixXor'
  | 'waveMultiPrefixCountBits'
  | 'quadReadAcrossX' | 'quadReadAcrossY' | 'quadReadAcrossDiagonal' | 'quadAny' | 'quadAll'
  | 'ddxCoarse' | 'ddyCoarse' | 'ddxFine' | 'ddyFine' | 'fwidth' | 'isHelperLane';

// prettier-ignore
export type StageBuiltin =
  // Discards if any component is negative.
  | 'clip'
  | 'groupBarrier' | 'groupBarrierWithSync' | 'deviceBarrier' | 'deviceBarrierWithSync' | 'allBarrier' | 'allBarrierWithSync'
  // Memory flags or a resource, then semantic flags. Flags are constant `u32`.
  | 'barrierByFlags' | 'barrierOnResource'
  | 'renderTargetSampleCount' | 'renderTargetSamplePosition'
  // The first argument is an input of the shader. Then come nothing, a `u32` sample, two `i32`, or a `u32` vertex.
  | 'evaluateAtCentroid' | 'evaluateAtSample' | 'evaluateSnapped' | 'attributeAtVertex';

// prettier-ignore
export type ResourceBuiltin =
  // Marks an integer index that may differ between lanes.
  | 'nonUniform'
  // A `u32` index to the resource or sampler of the node's type.
  | 'fromHeap'
  // A resource and a `u32` level, to four `u32`: the sizes from the front, with the layers, and last the levels or
  // samples. A raw buffer's size is in bytes, and another buffer's in elements.
  | 'resourceSize'
  // A buffer to the `u32` from before the increment, or after the decrement.
  | 'incrementCounter' | 'decrementCounter'
  // A texture, a sampler and coordinates to an `f32`.
  | 'levelOfDetail' | 'levelOfDetailUnclamped'
  // A texture and a `u32` sample to two `f32`.
  | 'samplePosition'
  // The status of a load or sample to a boolean.
  | 'isFullyMapped';

// What GLSL and SPIR-V have besides.
// prettier-ignore
export type GlslBuiltin =
  // `mod` has the sign of the divisor. `highProduct` is the upper half of the full product.
  | 'mod' | 'asinh' | 'acosh' | 'atanh' | 'inverse' | 'highProduct'
  // `frexp`'s two results and `ldexp`, whose exponents are integers of the float's shape.
  | 'significand' | 'exponent' | 'scaleByPowerOfTwo'
  // The last two arguments are scalar integers: the first bit and the count.
  | 'extractBits' | 'insertBits'
  // Two or four `f32` to a `u32` and back, as fractions or as halves. The first goes in the lowest bits.
  | 'packUnorm' | 'packSnorm' | 'packHalves' | 'unpackUnorm' | 'unpackSnorm' | 'unpackHalves'
  // The same bits as any scalar or vector of the same size.
  | 'regroupBits';

export const SUBGROUP_OPERATIONS = ['Add', 'Mul', 'Min', 'Max', 'And', 'Or', 'Xor'] as const;
export type SubgroupOperation = (typeof SUBGROUP_OPERATIONS)[number];

// prettier-ignore
export type SubgroupBuiltin =
  // `And`, `Or` and `Xor` take booleans too. A cluster's size comes second, and is a constant power of two.
  | `wave${'Reduced' | 'Inclusive' | 'Exclusive' | 'Clustered'}${SubgroupOperation}`
  // Of a mask of four `u32`. The first takes a `u32` lane too, and yields a boolean. The rest yield a `u32`.
  | 'maskHasLane' | 'maskCount' | 'maskInclusiveCount' | 'maskExclusiveCount' | 'maskLowestLane' | 'maskHighestLane';

export type Builtin =
  | GlslBuiltin
  | SubgroupBuiltin
  | MathBuiltin
  | GeometryBuiltin
  | PackingBuiltin
  | WaveBuiltin
  | StageBuiltin
  | ResourceBuiltin;
