/** Conversions that take more than one instruction: wide integers, saturation, bfloat, and double to half. */
import { FALSE } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { F16, F32, F64, I16, I32, I64, scalarOf, type Type } from '../../../../ir/types.ts';
import type { Recipe } from './expander.ts';
import { binaryExponent } from './exponent.ts';

export function isBfloat(type: Type): boolean {
  return type.kind === 'float' && type.format === 'bfloat';
}

export function conversionRecipe(name: string, inst: Instruction): Recipe | undefined {
  const to = scalarOf(inst.type);
  const from = scalarOf(inst.operand(inst.opcode === 'call' ? 1 : 0).type);
  const signed = name.includes('si');
  const integer = [from, to].find((type) => type.kind === 'int');
  const bits = integer?.kind === 'int' ? integer.bits : 0;

  switch (name) {
    case 'fpext':
      return isBfloat(from)
        ? (x) => x.asInteger().resize(32).shl(16).cast('bitcast', F32).cast('fpext', to)
        : undefined;
    case 'fptrunc':
      if (from === F64 && to !== F32) return (x) => narrowToOdd(x).cast('fptrunc', to);
      return isBfloat(to) ? (x) => roundToBfloat(x).cast('bitcast', to) : undefined;
    case 'uitofp':
    case 'sitofp':
      if (isBfloat(to)) return (x) => x.cast(name, F64).cast('fptrunc', to);
      if (bits > 64) return (x) => hugeIntegerToFloat(x, to, signed);
      return bits > 32 ? (x) => wideIntegerToFloat(x.resize(64, signed), to, signed) : undefined;
    case 'fptoui':
    case 'fptosi':
      if (isBfloat(from)) return (x) => x.cast('fpext', F32).cast(name, to);
      if (bits > 64) return (x) => floatToHugeInteger(x.bits === 16 ? x.cast('fpext', F32) : x, bits);
      return bits > 32 ? (x) => floatToWideInteger(x, signed).resize(bits) : undefined;
    default:
      return bits === 32 && !isBfloat(from)
        ? undefined
        : (x) => saturate(x.bits === 16 ? x.cast('fpext', F32) : x, bits, signed);
  }
}

/** Rounds to the odd neighbour whenever it is inexact, so that rounding again gives what rounding once would have. */
function narrowToOdd(x: Term): Term {
  const nearest = x.cast('fptrunc', F32);
  const back = nearest.cast('fpext', F64);
  const wentUp = back.call('fabs').fcmp('ogt', x.call('fabs'));
  const truncated = nearest.asInteger().sub(wentUp.resize(32));
  return truncated.or(back.fcmp('one', x).resize(32)).cast('bitcast', F32);
}

function roundToBfloat(x: Term): Term {
  const bits = x.asInteger();
  const rounded = bits.add(bits.lshr(16).and(1)).add(0x7fff);
  const quiet = bits.or(0x400000);
  return x.fcmp('uno', x).choose(quiet, rounded).lshr(16).cast('trunc', I16);
}

function wideIntegerToFloat(x: Term, to: Type, signed: boolean): Term {
  if (to === F64) {
    const high = x
      .lshr(32)
      .resize(32)
      .cast(signed ? 'sitofp' : 'uitofp', F64);
    return high.fma(2 ** 32, x.resize(32).cast('uitofp', F64));
  }
  const sign = x.sign();
  const magnitude = signed ? x.xor(sign).sub(sign) : x;
  // Bring the leading bits into the high word. Of the rest, rounding needs to know only whether any is set.
  const high = magnitude.lshr(32).resize(32);
  const shift = high.intrinsic('ctlz', [I32], I32, x.site.term(FALSE));
  const normalized = magnitude.shl(shift.resize(64));
  const leading = normalized.lshr(32).resize(32).or(normalized.resize(32).call('umin', 1));
  const result = leading.cast('uitofp', F32).ldexp(shift.like(32).sub(shift));
  const single = signed ? result.call('copysign', sign.resize(32).cast('bitcast', F32)) : result;
  return single.cast('fptrunc', to);
}

function floatToWideInteger(x: Term, signed: boolean): Term {
  if (x.type === F16) return x.cast(signed ? 'fptosi' : 'fptoui', I32).resize(64, signed);
  // A negative f32 has too few bits to hold its own low word, so its magnitude is converted.
  const goesByMagnitude = signed && x.type === F32;
  const whole = (goesByMagnitude ? x.call('fabs') : x).call('trunc');
  const high = whole.mul(2 ** -32).call('floor');
  const low = high.fma(-(2 ** 32), whole).cast('fptoui', I32);
  const result = high
    .cast(signed && !goesByMagnitude ? 'fptosi' : 'fptoui', I32)
    .resize(64)
    .shl(32)
    .or(low.resize(64));
  if (!goesByMagnitude) return result;
  const sign = x.asInteger().sign().resize(64, true);
  return result.xor(sign).sub(sign);
}

/** Converts the leading 64 bits, the last of which also says whether any lower one is set, and scales the result. */
function hugeIntegerToFloat(x: Term, to: Type, signed: boolean): Term {
  const magnitude = signed ? x.xor(x.sign()).sub(x.sign()) : x;
  const zeros = magnitude.intrinsic('ctlz', [x.type], x.type, x.site.term(FALSE)).resize(32);
  const scale = zeros
    .like(x.bits - 64)
    .sub(zeros)
    .call('smax', 0);
  const leading = magnitude.lshr(scale.resize(x.bits));
  const isInexact = leading.shl(scale.resize(x.bits)).icmp('ne', magnitude);
  const result = leading
    .resize(64)
    .or(isInexact.resize(64))
    .cast('uitofp', to === F64 ? F64 : F32)
    .ldexp(scale);
  return (signed ? x.icmp('slt', 0).choose(result.negate(), result) : result).cast('fptrunc', to);
}

function floatToHugeInteger(x: Term, bits: number): Term {
  const scale = binaryExponent(x).sub(64).call('smax', 0);
  const leading = x.call('fabs').ldexp(scale.negate()).cast('fptoui', I64);
  const magnitude = leading.resize(bits).shl(scale.resize(bits));
  return x.fcmp('olt', 0).choose(magnitude.negate(), magnitude);
}

function saturate(x: Term, bits: number, signed: boolean): Term {
  const limit = 1n << BigInt(signed ? bits - 1 : bits);
  const least = signed ? -limit : 0n;
  if (bits <= 32) {
    const word = x.intrinsic(signed ? 'fptosi.sat' : 'fptoui.sat', [I32, x.type], I32);
    return (signed ? word.call('smax', least).call('smin', limit - 1n) : word.call('umin', limit - 1n)).resize(bits);
  }
  const inRange = bits > 64 ? floatToHugeInteger(x, bits) : floatToWideInteger(x, signed).resize(bits);
  const bounded = x.fcmp('olt', limit).choose(x.fcmp('ogt', least).choose(inRange, least), limit - 1n);
  return x.fcmp('ord', x).choose(bounded, 0);
}
