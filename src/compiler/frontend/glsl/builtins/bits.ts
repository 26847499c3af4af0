// Functions of a number's bits.

import type { Builtin } from '../../tree/builtins.ts';
import type { Scalar } from '../../tree/types.ts';
import { INTEGERS, withScalar } from '../check/types.ts';
import { anySize, define, FIXED, lazily, calling } from './forms.ts';
import type { Build, Entry } from './forms.ts';

const WHOLE = anySize(INTEGERS);

function reinterpreting(name: string, from: Scalar, to: Scalar): Entry {
  return lazily(name, 'The same bits as another type.', () =>
    anySize([from]).map((type) => ({
      result: withScalar(type, to),
      parameters: [{ name: 'x', type, direction: 'in' }],
      build: calling('bitcast'),
    })),
  );
}

// prettier-ignore
const SAME_WIDTH: readonly (readonly [string, Scalar, string, Scalar])[] = [
  ['Float', 'f32', 'Int', 'i32'], ['Float', 'f32', 'Uint', 'u32'], ['Double', 'f64', 'Int64', 'i64'], ['Double', 'f64', 'Uint64', 'u64'],
  ['Float16', 'f16', 'Int16', 'i16'], ['Float16', 'f16', 'Uint16', 'u16'], ['Half', 'f16', 'Int16', 'i16'], ['Half', 'f16', 'Uint16', 'u16'],
];

// prettier-ignore
const PACKINGS: readonly (readonly [suffix: string, whole: string, parts: string, pack?: Builtin, unpack?: Builtin])[] = [
  ['Unorm2x16', 'uint', 'vec2', 'packUnorm', 'unpackUnorm'], ['Unorm4x8', 'uint', 'vec4', 'packUnorm', 'unpackUnorm'],
  ['Snorm2x16', 'uint', 'vec2', 'packSnorm', 'unpackSnorm'], ['Snorm4x8', 'uint', 'vec4', 'packSnorm', 'unpackSnorm'],
  ['Half2x16', 'uint', 'vec2', 'packHalves', 'unpackHalves'], ['Double2x32', 'double', 'uvec2'], ['Float2x16', 'uint', 'f16vec2'],
  ['Int2x32', 'int64_t', 'ivec2'], ['Uint2x32', 'uint64_t', 'uvec2'], ['Int2x16', 'int', 'i16vec2'], ['Uint2x16', 'uint', 'u16vec2'],
  ['Int4x16', 'int64_t', 'i16vec4'], ['Uint4x16', 'uint64_t', 'u16vec4'],
];

/** The widths of an integer and of its parts. */
// prettier-ignore
const SPLITS = [[16, 8], [32, 8], [32, 16], [64, 16], [64, 32]] as const;

/** `pack32` is named by the whole, and `unpack8` by the parts. */
function regrouping(verb: 'pack' | 'unpack', width: number): Entry {
  const signatures = SPLITS.filter((split) => split[verb === 'pack' ? 0 : 1] === width).flatMap(([whole, part]) =>
    ['i', 'u'].map((sign) => {
      const [one, several] = [`${sign === 'u' ? 'u' : ''}int${whole}_t`, `${sign}${part}vec${whole / part}`];
      return verb === 'pack' ? `${one}(${several} parts)` : `${several}(${one} whole)`;
    }),
  );
  return define(
    verb + width,
    'The same bits, grouped otherwise.',
    ...signatures.map((each) => [each, FIXED, 'regroupBits'] as const),
  );
}

const addWithCarry: Build = ({ make }, first, second, carry) =>
  make.once([first, second], (x, y) =>
    make.once([make.binary(x, '+', y)], (sum) =>
      make.sequence([make.assign(carry, make.convert(make.binary(sum, '<', x), 'u32')), sum]),
    ),
  );

const subtractWithBorrow: Build = ({ make }, first, second, borrow) =>
  make.once([first, second], (x, y) =>
    make.sequence([make.assign(borrow, make.convert(make.binary(x, '<', y), 'u32')), make.binary(x, '-', y)]),
  );

const multiplyExtended: Build = ({ make, result }, first, second, high, low) =>
  make.once([first, second], (x, y) =>
    make.sequence(
      [make.assign(high, make.builtin('highProduct', x.type, x, y)), make.assign(low, make.binary(x, '*', y))],
      result,
    ),
  );

// prettier-ignore
export const BIT_FUNCTIONS: readonly Entry[] = [
  ...SAME_WIDTH.flatMap(([float, from, integer, to]) => [
    reinterpreting(`${float.toLowerCase()}BitsTo${integer}`, from, to),
    reinterpreting(`${integer.toLowerCase()}BitsTo${float}`, to, from),
  ]),
  ...PACKINGS.flatMap(([suffix, whole, parts, pack = 'regroupBits', unpack = 'regroupBits']) => [
    define(`pack${suffix}`, 'Packs the components into one number, the first in the lowest bits.', [`${whole}(${parts} parts)`, FIXED, pack]),
    define(`unpack${suffix}`, 'Unpacks a number, starting at its lowest bits.', [`${parts}(${whole} whole)`, FIXED, unpack]),
  ]),
  ...[16, 32, 64].flatMap((width) => [regrouping('pack', width), regrouping('unpack', width / 2)]),
  define('bitfieldExtract', 'Some bits of a value, moved to the bottom and extended by their sign if it has one.', ['T(T value, int offset, int bits)', WHOLE, 'extractBits']),
  define('bitfieldInsert', 'Replaces some bits of a value.', ['T(T base, T insert, int offset, int bits)', WHOLE, 'insertBits']),
  define('bitfieldReverse', 'The bits in reverse order.', ['T(T value)', WHOLE, 'reverseBits']),
  define('bitCount', 'How many bits are set.', ['I(T value)', WHOLE, 'countBits']),
  define('findLSB', 'The position of the lowest set bit, or -1.', ['I(T value)', WHOLE, 'firstBitLow']),
  define('findMSB', 'The position of the highest bit that differs from the sign, or -1.', ['I(T value)', WHOLE, 'firstBitHigh']),
  define('uaddCarry', 'Gives the sum, and stores 1 if it wrapped.', ['T(T x, T y, out T carry)', anySize(['u32']), addWithCarry]),
  define('usubBorrow', 'Gives the difference, and stores 1 if it wrapped.', ['T(T x, T y, out T borrow)', anySize(['u32']), subtractWithBorrow]),
  ...(['u32', 'i32'] as const).map((scalar) => define(`${scalar[0]}mulExtended`, 'Stores the two halves of the 64-bit product.',
    ['void(T x, T y, out T high, out T low)', anySize([scalar]), multiplyExtended])),
];
