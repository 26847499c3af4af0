// What GLSL and SPIR-V have and HLSL lacks.

import { F32, I32, I64, intType, scalarBits, scalarCount, scalarOf, withScalar } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import type { GlslBuiltin } from '../../tree/builtins.ts';
import { isSigned } from '../../tree/types.ts';
import { convert } from '../arithmetic.ts';
import { numberIn, type Emitter } from '../emitter.ts';
import { allLanes, componentsOf, inLaneOrder, splatLike, upTo, vectorOf } from '../lanes.ts';
import { numeric } from '../places/parts.ts';
import { asBits, floor, scaleFloat, splitFloat } from './floats.ts';
import { minorOf } from './geometry.ts';
import type { Lowering, Lowerings, Site } from './site.ts';

function inverse({ out, argumentTypes }: Site, matrix: Value): Value {
  const type = numeric(argumentTypes[0]);
  const components = componentsOf(out, matrix, type);
  const all = upTo(Math.sqrt(components.length));
  const cofactors = all.map((row) =>
    all.map((column) => {
      const minor = minorOf(out, components, all.toSpliced(row, 1), all.toSpliced(column, 1));
      return (row + column) % 2 ? out.negate(minor) : minor;
    }),
  );
  const determinant = all
    .map((column) => out.binary('fmul', components[column], cofactors[0][column]))
    .reduce((sum, term) => out.binary('fadd', sum, term));
  const adjugate = vectorOf(
    out,
    inLaneOrder(
      type,
      all.flatMap((row) => all.map((column) => cofactors[column][row])),
    ),
  );
  const factor = out.binary('fdiv', numberIn(determinant.type, 1), determinant);
  return out.binary('fmul', adjugate, splatLike(out, factor, adjugate), 'inverse');
}

/** log(x + sqrt(x * x + addend)) */
function areaFunction(out: Emitter, x: Value, addend: number): Value {
  return out.apply(
    'log',
    out.binary('fadd', x, out.apply('sqrt', out.binary('fadd', out.binary('fmul', x, x), addend))),
  );
}

function highProduct({ out, scalar }: Site, a: Value, b: Value): Value {
  const width = scalarBits(a.type);
  if (width < 64) {
    const wide = withScalar(a.type, width < 32 ? I32 : I64);
    const [x, y] = [a, b].map((factor) => out.cast(isSigned(scalar) ? 'sext' : 'zext', factor, wide));
    return out.cast('trunc', out.binary('lshr', out.binary('mul', x, y), width), a.type, 'high');
  }
  const low = (x: Value): Value => out.binary('and', x, 2 ** 32 - 1);
  const high = (x: Value): Value => out.binary('lshr', x, 32);
  const multiplyAdd = (x: Value, y: Value, sum: Value): Value => out.binary('add', out.binary('mul', x, y), sum);
  const first = multiplyAdd(high(a), low(b), high(out.binary('mul', low(a), low(b))));
  const second = multiplyAdd(low(a), high(b), low(first));
  const unsigned = multiplyAdd(high(a), high(b), out.binary('add', high(first), high(second)));
  if (!isSigned(scalar)) return unsigned;
  const excess = (x: Value, y: Value): Value => out.binary('and', out.binary('ashr', x, 63), y);
  return out.binary('sub', unsigned, out.binary('add', excess(a, b), excess(b, a)), 'high');
}

/** A scalar integer of any width, in the type of `like`. */
function amountLike(out: Emitter, amount: Value, like: Value): Value {
  const opcode = scalarBits(amount.type) < scalarBits(like.type) ? 'zext' : 'trunc';
  return splatLike(out, out.cast(opcode, amount, scalarOf(like.type)), like);
}

function shifted(out: Emitter, opcode: 'shl' | 'lshr' | 'ashr', x: Value, amount: Value): Value {
  return out.binary(opcode, x, out.binary('and', amount, scalarBits(x.type) - 1));
}

function extractBits({ out, scalar }: Site, x: Value, ...range: Value[]): Value {
  const [first, count] = range.map((amount) => amountLike(out, amount, x));
  const unwanted = out.negate(count);
  const atTop = shifted(out, 'shl', x, out.binary('sub', unwanted, first));
  const field = shifted(out, isSigned(scalar) ? 'ashr' : 'lshr', atTop, unwanted);
  return out.select(out.icmp('eq', count, 0), count, field, 'bits');
}

function insertBits({ out }: Site, base: Value, field: Value, ...range: Value[]): Value {
  const [first, count] = range.map((amount) => amountLike(out, amount, base));
  const ones = out.select(
    out.icmp('eq', count, 0),
    count,
    shifted(out, 'lshr', numberIn(base.type, -1), out.negate(count)),
  );
  const changes = out.binary('xor', base, shifted(out, 'shl', field, first));
  return out.binary('xor', base, out.binary('and', changes, shifted(out, 'shl', ones, first)), 'bits');
}

/** Puts the low `width` bits of each part side by side, in the parts' own type. */
function joined(out: Emitter, parts: readonly Value[], width: number): Value {
  return parts
    .map((part) => out.binary('and', part, 2 ** width - 1))
    .reduce((whole, part, at) => out.binary('or', whole, out.binary('shl', part, at * width), 'packed'));
}

/** The fields of a word, each extended to a word. */
function fieldsOf(out: Emitter, word: Value, count: number, signed: boolean): Value {
  const width = 32 / count;
  const fields = upTo(count).map((at) =>
    out.binary(signed ? 'ashr' : 'lshr', out.binary('shl', word, 32 - width * (at + 1)), 32 - width),
  );
  return vectorOf(out, fields);
}

function greatestFraction(count: number, signed: boolean): number {
  return 2 ** (32 / count - Number(signed)) - 1;
}

function packFractions(signed: boolean): Lowering {
  return ({ out }, x) => {
    const count = scalarCount(x.type);
    const clamped = out.apply('dx.nclamp', x, numberIn(x.type, signed ? -1 : 0), numberIn(x.type, 1));
    const steps = out.apply('roundeven', out.binary('fmul', clamped, greatestFraction(count, signed)));
    return joined(out, allLanes(out, convert(out, steps, 'f32', 'i32')), 32 / count);
  };
}

function unpackFractions(signed: boolean): Lowering {
  return ({ out, result }, word) => {
    const count = scalarCount(result);
    const steps = convert(out, fieldsOf(out, word, count, signed), 'i32', 'f32');
    const fractions = out.binary('fdiv', steps, greatestFraction(count, signed));
    return signed ? out.apply('maxnum', fractions, numberIn(result, -1)) : fractions;
  };
}

function regroupBits({ out, result }: Site, x: Value): Value {
  const [from, to] = [scalarBits(x.type), scalarBits(result)];
  if (from === to) return out.cast('bitcast', x, result);
  const [given, integer] = [allLanes(out, asBits(out, x)), intType(to)];
  const part = (at: number): Value => {
    if (from > to)
      return out.cast('trunc', out.binary('lshr', given[Math.floor((at * to) / from)], (at * to) % from), integer);
    const pieces = given.slice((at * to) / from, ((at + 1) * to) / from);
    return joined(
      out,
      pieces.map((piece) => out.cast('zext', piece, integer)),
      from,
    );
  };
  return out.cast('bitcast', vectorOf(out, upTo(scalarCount(result)).map(part)), result);
}

/** Every half is a normal float. */
function widened({ out, scalar }: Site, x: Value): Value {
  return scalar === 'f16' ? out.cast('fpext', x, withScalar(x.type, F32)) : x;
}

export const GLSL: Lowerings<GlslBuiltin> = {
  mod: ({ out }, x, y) => out.binary('fsub', x, out.binary('fmul', y, floor(out, out.binary('fdiv', x, y))), 'mod'),
  asinh({ out }, x) {
    const magnitude = areaFunction(out, out.apply('fabs', x), 1);
    return out.select(out.fcmp('olt', x, 0), out.negate(magnitude), magnitude, 'asinh');
  },
  acosh: ({ out }, x) => areaFunction(out, x, -1),
  atanh({ out }, x) {
    const ratio = out.binary('fdiv', out.binary('fadd', x, 1), out.binary('fsub', numberIn(x.type, 1), x));
    return out.binary('fmul', out.apply('log', ratio), 0.5, 'atanh');
  },
  inverse,
  highProduct,
  significand: (site, x) => site.out.cast('fptrunc', splitFloat(site.out, widened(site, x)).significand, x.type),
  exponent: (site, x) =>
    convert(site.out, splitFloat(site.out, widened(site, x)).exponent, 'i32', numeric(site.type).scalar),
  scaleByPowerOfTwo(site, x, exponent) {
    const { out, argumentTypes } = site;
    const power = convert(out, exponent, numeric(argumentTypes[1]).scalar, 'i32');
    return out.cast('fptrunc', scaleFloat(out, widened(site, x), power), x.type);
  },
  extractBits,
  insertBits,
  packUnorm: packFractions(false),
  packSnorm: packFractions(true),
  packHalves: ({ out }, x) =>
    joined(out, allLanes(out, out.call('dx.legacyf32tof16', withScalar(x.type, I32), [x], [x.type])), 16),
  unpackUnorm: unpackFractions(false),
  unpackSnorm: unpackFractions(true),
  unpackHalves({ out, result }, word) {
    const halves = fieldsOf(out, word, 2, false);
    return out.call('dx.legacyf16tof32', result, [halves], [halves.type]);
  },
  regroupBits,
};
