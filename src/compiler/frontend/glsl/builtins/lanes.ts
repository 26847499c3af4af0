// Functions that reach other lanes: subgroups, derivatives, barriers and atomics.

import { SUBGROUP_OPERATIONS, type Builtin } from '../../tree/builtins.ts';
import type { AtomicOperation, BinaryOperator } from '../../tree/expressions.ts';
import { VOID_TYPE } from '../../tree/types.ts';
import { numericTypeOf } from '../check/maker.ts';
import { wholeOf } from '../check/places.ts';
import { BOOL, FLOATS, INTEGERS, UINT, vector, withScalar } from '../check/types.ts';
import { anySize, calling, define, FIXED, onlyIn, type Build, type Entry } from './forms.ts';

const NUMBERS = anySize([...FLOATS, ...INTEGERS]);
const BITS = anySize([...INTEGERS, 'bool']);
const ANYTHING = [...NUMBERS, ...anySize(['bool'])];
const SINGLE = anySize(['f32', 'f16']);

const clustered =
  (builtin: Builtin): Build =>
  (site, value, size) => {
    const { c, make } = site;
    const length = c.integerOf(size, "a cluster's size", 1);
    return length === undefined ? make.unknown : calling(builtin)(site, value, make.constant(UINT, length));
  };

const ARITHMETIC = SUBGROUP_OPERATIONS.flatMap((operation) => {
  const types = ['And', 'Or', 'Xor'].includes(operation) ? BITS : NUMBERS;
  const over = (lanes: string): string =>
    `Combines the values of the active lanes${lanes} by ${operation.toLowerCase()}.`;
  return [
    define(`subgroup${operation}`, over(''), ['T(T value)', types, `waveReduced${operation}`]),
    define(`subgroupInclusive${operation}`, over(' up to this one'), [
      'T(T value)',
      types,
      `waveInclusive${operation}`,
    ]),
    define(`subgroupExclusive${operation}`, over(' below this one'), [
      'T(T value)',
      types,
      `waveExclusive${operation}`,
    ]),
    define(`subgroupClustered${operation}`, over(' of this cluster'), [
      'T(T value, uint size)',
      types,
      clustered(`waveClustered${operation}`),
    ]),
  ];
});

const shuffle =
  (operator: BinaryOperator): Build =>
  ({ make, result }, value, distance) =>
    make.builtin('waveReadLane', result, value, make.binary(make.builtin('waveLaneIndex', UINT), operator, distance));

const allEqual: Build = ({ make }, value) =>
  make.builtin('all', BOOL, make.builtin('waveAllEqual', withScalar(numericTypeOf(value), 'bool'), value));

/** DXIL reads a quad by words or wider. */
const inQuad =
  (builtin: Builtin): Build =>
  (site, value, ...rest) => {
    const { make, result } = site;
    if (numericTypeOf(value).scalar !== 'bool') return make.builtin(builtin, result, value, ...rest);
    const words = make.convert(value, 'u32');
    return make.convert(make.builtin(builtin, words.type, words, ...rest), 'bool');
  };

// prettier-ignore
const SUBGROUPS: readonly Entry[] = [
  ...ARITHMETIC,
  define('subgroupElect', 'Whether this is the lowest active lane.', ['bool()', FIXED, 'waveIsFirstLane']),
  ...['subgroupAll', 'allInvocations', 'allInvocationsARB'].map((name) => define(name, 'Whether it holds in every active lane.', ['bool(bool value)', FIXED, 'waveAll'])),
  ...['subgroupAny', 'anyInvocation', 'anyInvocationARB'].map((name) => define(name, 'Whether it holds in some active lane.', ['bool(bool value)', FIXED, 'waveAny'])),
  ...['subgroupAllEqual', 'allInvocationsEqual', 'allInvocationsEqualARB'].map((name) => define(name, 'Whether every active lane has the same value.', ['bool(T value)', ANYTHING, allEqual])),
  define('subgroupBroadcastFirst', 'The value of the lowest active lane.', ['T(T value)', ANYTHING, 'waveReadFirst']),
  ...['subgroupBroadcast', 'subgroupShuffle'].map((name) => define(name, 'The value of the given lane.', ['T(T value, uint lane)', ANYTHING, 'waveReadLane'])),
  define('subgroupShuffleXor', "The value of the lane whose index is this one's with some bits flipped.", ['T(T value, uint mask)', ANYTHING, shuffle('^')]),
  define('subgroupShuffleUp', 'The value of a lane further down.', ['T(T value, uint distance)', ANYTHING, shuffle('-')]),
  define('subgroupShuffleDown', 'The value of a lane further up.', ['T(T value, uint distance)', ANYTHING, shuffle('+')]),
  define('subgroupBallot', 'A bit for each active lane where it holds.', ['uvec4(bool value)', FIXED, 'waveBallot']),
  define('subgroupInverseBallot', "This lane's bit of a mask.", ['bool(uvec4 mask)', FIXED, ({ make }, mask) => make.builtin('maskHasLane', BOOL, mask, make.builtin('waveLaneIndex', UINT))]),
  define('subgroupBallotBitExtract', "A lane's bit of a mask.", ['bool(uvec4 mask, uint lane)', FIXED, 'maskHasLane']),
  define('subgroupBallotBitCount', 'How many lanes a mask has.', ['uint(uvec4 mask)', FIXED, 'maskCount']),
  define('subgroupBallotInclusiveBitCount', 'How many lanes a mask has up to this one.', ['uint(uvec4 mask)', FIXED, 'maskInclusiveCount']),
  define('subgroupBallotExclusiveBitCount', 'How many lanes a mask has below this one.', ['uint(uvec4 mask)', FIXED, 'maskExclusiveCount']),
  define('subgroupBallotFindLSB', 'The lowest lane of a mask.', ['uint(uvec4 mask)', FIXED, 'maskLowestLane']),
  define('subgroupBallotFindMSB', 'The highest lane of a mask.', ['uint(uvec4 mask)', FIXED, 'maskHighestLane']),
  define('subgroupQuadBroadcast', 'The value of the given lane of the quad.', ['T(T value, uint lane)', ANYTHING, inQuad('quadReadLane')]),
  define('subgroupQuadSwapHorizontal', 'The value of the lane beside this one in the quad.', ['T(T value)', ANYTHING, inQuad('quadReadAcrossX')]),
  define('subgroupQuadSwapVertical', 'The value of the lane above or below this one in the quad.', ['T(T value)', ANYTHING, inQuad('quadReadAcrossY')]),
  define('subgroupQuadSwapDiagonal', 'The value of the opposite lane of the quad.', ['T(T value)', ANYTHING, inQuad('quadReadAcrossDiagonal')]),
];

const upwards =
  (builtin: Builtin): Build =>
  ({ c, make, result }, value) => {
    const change = make.builtin(builtin, result, value);
    return c.hasLowerLeftOrigin ? make.unary('negate', change) : change;
  };

const fineWidth: Build = ({ make, result }, value) =>
  make.once([value], (x) => {
    const [across, down] = (['ddxFine', 'ddyFine'] as const).map((builtin) =>
      make.builtin('abs', result, make.builtin(builtin, result, x)),
    );
    return make.binary(across, '+', down);
  });

const ofInput =
  (build: Build): Build =>
  (site, input, ...rest) => {
    const whole = wholeOf(input);
    const isInput = site.c.varyings.some(
      ({ variable, direction }) => direction === 'in' && whole.kind === 'variable' && whole.variable === variable,
    );
    return isInput ? build(site, input, ...rest) : site.c.error(input.span, 'only an input can be interpolated');
  };

/** The hardware takes sixteenths of a pixel. */
const atOffset: Build = ({ c, make, result }, input, offset) => {
  const steps = make.binary(offset, '*', make.constant(vector('f32', 2), 16, c.hasLowerLeftOrigin ? -16 : 16));
  return make.builtin('evaluateSnapped', result, input, make.convert(make.builtin('floor', steps.type, steps), 'i32'));
};

// prettier-ignore
const FRAGMENTS = onlyIn('pixel', [
  ...(['', 'Coarse', 'Fine'] as const).flatMap((suffix) => [
    define(`dFdx${suffix}`, 'How the value changes from one pixel to the next along x.', ['T(T value)', SINGLE, `ddx${suffix || 'Coarse'}`]),
    define(`dFdy${suffix}`, 'How the value changes from one pixel to the next along y.', ['T(T value)', SINGLE, upwards(`ddy${suffix || 'Coarse'}`)]),
    define(`fwidth${suffix}`, 'abs(dFdx(value)) + abs(dFdy(value)).', ['T(T value)', SINGLE, suffix === 'Fine' ? fineWidth : 'fwidth']),
  ]),
  define('interpolateAtCentroid', 'An input, at a place that the primitive covers.', ['T(T input)', SINGLE, ofInput(calling('evaluateAtCentroid'))]),
  define('interpolateAtSample', "An input, at one of the pixel's samples.", ['T(T input, int sample)', SINGLE, ofInput(calling('evaluateAtSample'))]),
  define('interpolateAtOffset', "An input, at an offset from the pixel's centre.", ['T(T input, vec2 offset)', SINGLE, ofInput(atOffset)]),
  define('helperInvocationEXT', 'Whether this lane now runs only to give its neighbours derivatives.', ['bool()', FIXED, 'isHelperLane']),
]);

const anyMemory: Build = ({ c, make }) =>
  make.builtin(c.settings.stage === 'compute' ? 'allBarrier' : 'deviceBarrier', VOID_TYPE);

// prettier-ignore
const BARRIERS: readonly Entry[] = [
  ...['memoryBarrier', 'subgroupBarrier', 'subgroupMemoryBarrier'].map((name) => define(name, 'Orders accesses to all memory.', ['void()', FIXED, anyMemory])),
  ...['memoryBarrier', 'subgroupMemoryBarrier'].flatMap((prefix) => [
    ...['Buffer', 'Image'].map((kind) => define(prefix + kind, 'Orders accesses to buffers and images.', ['void()', FIXED, 'deviceBarrier'])),
    ...onlyIn('compute', [define(`${prefix}Shared`, 'Orders accesses to shared variables.', ['void()', FIXED, 'groupBarrier'])]),
  ]),
  ...onlyIn('compute', [
    define('barrier', 'Waits for the whole workgroup, and orders its accesses to shared variables.', ['void()', FIXED, 'groupBarrierWithSync']),
    define('groupMemoryBarrier', 'Orders accesses to all memory, as the workgroup sees them.', ['void()', FIXED, 'allBarrier']),
  ]),
];

// prettier-ignore
export const ATOMIC_OPERATIONS: readonly (readonly [string, AtomicOperation, string])[] = [
  ['Add', 'add', 'Adds'], ['Min', 'min', 'Keeps the smaller value'], ['Max', 'max', 'Keeps the larger value'],
  ['And', 'and', 'Applies a bitwise and'], ['Or', 'or', 'Applies a bitwise or'], ['Xor', 'xor', 'Applies a bitwise exclusive or'],
  ['Exchange', 'exchange', 'Stores a value'], ['CompSwap', 'compareExchange', 'Stores a value if the old one equals another'],
];

const atomic =
  (operation: AtomicOperation): Build =>
  ({ c, make, result }, target, ...operands) => {
    const whole = wholeOf(target);
    if (whole.kind !== 'element' && !(whole.kind === 'variable' && whole.variable.storage === 'groupshared'))
      return c.error(target.span, "the target of an atomic operation must be 'shared' or in a 'buffer'");
    return {
      kind: 'atomic',
      type: result,
      span: make.span,
      operation,
      target,
      value: operands[operands.length - 1],
      compare: operands.at(-2),
    };
  };

const ATOMICS = ATOMIC_OPERATIONS.map(([name, operation, verb]) =>
  define(`atomic${name}`, `${verb} atomically, and gives the old value.`, [
    `T(inout T memory, ${operation === 'compareExchange' ? 'T compare, ' : ''}T value)`,
    (['u32', 'i32', 'u64', 'i64', ...(operation === 'exchange' ? (['f32'] as const) : [])] as const).map((scalar) =>
      vector(scalar),
    ),
    atomic(operation),
  ]),
);

export const LANE_FUNCTIONS: readonly Entry[] = [...SUBGROUPS, ...FRAGMENTS, ...BARRIERS, ...ATOMICS];
