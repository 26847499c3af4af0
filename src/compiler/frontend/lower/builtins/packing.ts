// Builtins that move bits between types.

import { intConstant } from '../../../ir/constants.ts';
import { I1, I32, I8, scalarCount, structType } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { PackingBuiltin } from '../../tree/builtins.ts';
import { isSigned } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import { allLanes, pickLanes, splat, upTo, vectorOf } from '../lanes.ts';
import { numeric } from '../places/parts.ts';
import type { Lowering, Lowerings, Site } from './site.ts';

function overloaded(name: string): Lowering {
  return ({ out, result }, ...args) => out.call(name, result, args, [args[0].type]);
}

function halfOfDouble(half: number): Lowering {
  return ({ out, result }, x) =>
    out.builder.extractValue(out.call('dx.splitdouble', structType([result, result]), [x], [result]), [half]);
}

/** Compares the reference with the four windows of four bytes that start in the source's first word. */
function maskedSumOfDifferences({ out }: Site, reference: Value, source: Value, sums: Value): Value {
  const [low, high] = allLanes(out, source);
  const windows = upTo(4).map((bytes) =>
    bytes === 0 ? low : out.binary('or', out.binary('lshr', low, 8 * bytes), out.binary('shl', high, 32 - 8 * bytes)),
  );
  return out.apply('dx.msad', splat(out, reference, 4), vectorOf(out, windows), sums);
}

/** Each pair of components is the low and the high word of one number. */
function addUint64({ out }: Site, a: Value, b: Value): Value {
  const [x, y] = [allLanes(out, a), allLanes(out, b)];
  const words = upTo(scalarCount(a.type) / 2).flatMap((pair) => {
    const low = out.call('uadd.with.overflow', structType([I32, I1]), [x[2 * pair], y[2 * pair]], [I32]);
    const carry = convert(out, out.folded(out.builder.extractValue(low, [1])), 'bool', 'u32');
    const high = out.binary('add', out.binary('add', x[2 * pair + 1], y[2 * pair + 1]), carry);
    return [out.folded(out.builder.extractValue(low, [0])), high];
  });
  return vectorOf(out, words);
}

/** A little over 255, so that truncating rounds a colour that came from a byte back to it. */
const BYTE_SCALE = 255.001953;

function pack(mode: number): Lowering {
  return ({ out }, x) => out.call('dx.pack4x8', I32, [intConstant(I8, mode), x], [x.type]);
}

export const PACKING: Lowerings<PackingBuiltin> = {
  bitcast: ({ out, result }, x) => out.cast('bitcast', x, result),
  halfBitsToFloat: overloaded('dx.legacyf16tof32'),
  floatToHalfBits: overloaded('dx.legacyf32tof16'),
  makeDouble: overloaded('dx.asdouble'),
  doubleLow: halfOfDouble(0),
  doubleHigh: halfOfDouble(1),
  maskedSumOfDifferences,
  colourToBytes: ({ out, scalar }, x) =>
    convert(out, out.binary('fmul', pickLanes(out, x, [2, 1, 0, 3]), BYTE_SCALE), scalar, 'i32'),
  addUint64,
  dot2Add: ({ out, result }, a, b, sum) =>
    out.call('dx.dot2add', result, [sum, ...allLanes(out, a), ...allLanes(out, b)]),
  dot4AddPacked: ({ out, type }, a, b, sum) =>
    out.call(`dx.dot4add.${isSigned(numeric(type).scalar) ? 'i' : 'u'}8packed`, I32, [sum, a, b]),
  unpackBytes: ({ out, type, result }, x) =>
    out.call('dx.unpack4x8', result, [intConstant(I8, Number(isSigned(numeric(type).scalar))), x], [result]),
  packBytes: pack(0),
  packBytesClampUnsigned: pack(1),
  packBytesClampSigned: pack(2),
};
