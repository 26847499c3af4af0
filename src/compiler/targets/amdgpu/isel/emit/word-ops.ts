/**
 * Integer operations on one word. Each folds constants and identities, and runs on the scalar unit when its operands
 * are there, which is how uniform work stays scalar.
 */
import { countTrailingZeros, exactLog2, lowBits } from '../../isa/word-bits.ts';
import { immediate, type Tuple } from '../../mir/operand.ts';
import type { Emitter } from './emitter.ts';
import { ALL_ONES, areScalar, constantOf, isConstantWord, isZeroWord, sameWord, ZERO, type Word } from './words.ts';

export function onEitherUnit(e: Emitter, scalar: string, vector: string, ...operands: Word[]): Tuple {
  return e.op(areScalar(...operands) ? scalar : vector, operands);
}

/** The bits that a multiple of 2^`zeros` no greater than `largest` may have. */
function bitsUpTo(largest: number, zeros = 0): number {
  return (largest > 0xffffffff ? -1 : lowBits(32 - Math.clz32(largest))) & ~lowBits(zeros);
}

export function add(e: Emitter, a: Word, b: Word): Word {
  if (isConstantWord(a) && isConstantWord(b)) return immediate(a.value + b.value);
  if (isZeroWord(a) || isZeroWord(b)) return isZeroWord(a) ? b : a;
  const sum = onEitherUnit(e, 's_add_i32', e.has('v_add_u32') ? 'v_add_u32' : 'v_add_co_u32', a, b);
  const zeros = countTrailingZeros(e.possibleBits(a) | e.possibleBits(b));
  return e.knowing(sum, {
    possible: bitsUpTo(e.largest(a) + e.largest(b), zeros),
    signBits: Math.min(e.signBits(a), e.signBits(b)) - 1,
  });
}

export function subtract(e: Emitter, a: Word, b: Word): Word {
  if (isConstantWord(b)) return add(e, a, immediate(-b.value));
  if (sameWord(a, b)) return ZERO;
  const difference = onEitherUnit(e, 's_sub_i32', e.has('v_sub_u32') ? 'v_sub_u32' : 'v_sub_co_u32', a, b);
  return e.knowing(difference, { signBits: Math.min(e.signBits(a), e.signBits(b)) - 1 });
}

/** Only the low `bits` of the result are defined. */
export function multiply(e: Emitter, a: Word, b: Word, bits = 32): Word {
  if (isConstantWord(a)) return isConstantWord(b) ? immediate(Math.imul(a.value, b.value)) : multiply(e, b, a, bits);
  if (isZeroWord(b)) return ZERO;
  if (constantOf(b) === -1) return subtract(e, ZERO, a);
  const shift = exactLog2(constantOf(b));
  if (shift !== undefined) return shiftLeft(e, a, immediate(shift));

  const fast = factorsOf24Bits(e, a, b);
  const shiftBeforeAdd = isConstantWord(b) && !fast && !areScalar(a) ? exactLog2(b.value - 1) : undefined;
  if (shiftBeforeAdd && e.has('v_lshl_add_u32')) return add(e, shiftLeft(e, a, immediate(shiftBeforeAdd)), a);
  if (!fast && bits <= 24 && !areScalar(a, b)) return e.op('v_mul_u32_u24', [a, b]);
  const product = onEitherUnit(e, 's_mul_i32', fast ? `v_mul_${fast}32_${fast}24` : 'v_mul_lo_u32', a, b);
  const zeros = countTrailingZeros(e.possibleBits(a)) + countTrailingZeros(e.possibleBits(b));
  return e.knowing(product, {
    possible: bitsUpTo(e.largest(a) * e.largest(b), zeros),
    signBits: e.signBits(a) + e.signBits(b) - 33,
  });
}

/** Factors of 24 bits multiply at four times the rate of full ones. */
export function factorsOf24Bits(e: Emitter, a: Word, b: Word): 'u' | 'i' | undefined {
  if (e.fitsUnsigned(a, 24) && e.fitsUnsigned(b, 24)) return 'u';
  return e.fitsSigned(a, 24) && e.fitsSigned(b, 24) ? 'i' : undefined;
}

export function multiplyHigh(e: Emitter, a: Word, b: Word, signed: boolean): Word {
  const largest = (e.largest(a) * e.largest(b)) / 2 ** 32;
  if (largest < 1 && (!signed || (e.fitsUnsigned(a, 31) && e.fitsUnsigned(b, 31)))) return ZERO;
  const sign = signed ? 'i' : 'u';
  const scalar = `s_mul_hi_${sign}32`;
  const vector = factorsOf24Bits(e, a, b) === sign ? `v_mul_hi_${sign}32_${sign}24` : `v_mul_hi_${sign}32`;
  const high = onEitherUnit(e, e.has(scalar) ? scalar : vector, vector, a, b);
  // Without a scalar instruction, a uniform result goes back to the scalar unit, so that what follows can stay there.
  const result = areScalar(a, b) ? e.tuple([high], 'sgpr') : high;
  return signed ? result : e.knowing(result, { possible: bitsUpTo(Math.floor(largest)) });
}

export function and(e: Emitter, a: Word, b: Word): Word {
  if (isConstantWord(a)) return isConstantWord(b) ? immediate(a.value & b.value) : and(e, b, a);
  const possible = e.possibleBits(a) & e.possibleBits(b);
  if (possible === 0) return ZERO;
  if (sameWord(a, b) || (isConstantWord(b) && possible === e.possibleBits(a))) return a;
  const signBits = Math.min(e.signBits(a), e.signBits(b));
  return e.knowing(onEitherUnit(e, 's_and_b32', 'v_and_b32', a, b), { possible, signBits });
}

export function or(e: Emitter, a: Word, b: Word): Word {
  if (isConstantWord(a)) return isConstantWord(b) ? immediate(a.value | b.value) : or(e, b, a);
  if (isZeroWord(b) || sameWord(a, b)) return a;
  return constantOf(b) === -1 ? ALL_ONES : mixBits(e, onEitherUnit(e, 's_or_b32', 'v_or_b32', a, b), a, b);
}

export function xor(e: Emitter, a: Word, b: Word): Word {
  if (isConstantWord(a)) return isConstantWord(b) ? immediate(a.value ^ b.value) : xor(e, b, a);
  if (isZeroWord(b)) return a;
  return sameWord(a, b) ? ZERO : mixBits(e, onEitherUnit(e, 's_xor_b32', 'v_xor_b32', a, b), a, b);
}

/** For a result that has a bit set only where `a` or `b` may. */
export function mixBits(e: Emitter, result: Tuple, a: Word, b: Word): Tuple {
  const signBits = Math.min(e.signBits(a), e.signBits(b));
  return e.knowing(result, { possible: e.possibleBits(a) | e.possibleBits(b), signBits });
}

/** Like the hardware, shifts read five bits of the amount. */
export function shiftLeft(e: Emitter, a: Word, amount: Word): Word {
  if (isZeroWord(a)) return ZERO;
  const emit = (by: Word): Tuple => (areScalar(a, by) ? e.op('s_lshl_b32', [a, by]) : e.op('v_lshlrev_b32', [by, a]));
  if (!isConstantWord(amount)) {
    return e.knowing(emit(amount), { possible: bitsUpTo(e.largest(a) * 2 ** (e.possibleBits(amount) & 31)) });
  }
  const count = amount.value & 31;
  if (count === 0) return a;
  const possible = e.possibleBits(a) << count;
  if (isConstantWord(a) || possible === 0) return immediate(possible);
  return e.knowing(emit(immediate(count)), { possible, signBits: e.signBits(a) - count });
}

export function shiftRight(e: Emitter, a: Word, amount: Word, signed = false): Word {
  if (signed && e.fitsUnsigned(a, 31)) return shiftRight(e, a, amount);
  if (isZeroWord(a) || (signed && e.signBits(a) === 32)) return a;
  const [scalar, vector] = signed ? ['s_ashr_i32', 'v_ashrrev_i32'] : ['s_lshr_b32', 'v_lshrrev_b32'];
  const emit = (by: Word): Tuple => (areScalar(a, by) ? e.op(scalar, [a, by]) : e.op(vector, [by, a]));
  if (!isConstantWord(amount)) {
    return e.knowing(emit(amount), signed ? { signBits: e.signBits(a) } : { possible: bitsUpTo(e.largest(a)) });
  }
  const count = amount.value & 31;
  if (count === 0) return a;
  const possible = signed ? e.possibleBits(a) >> count : e.possibleBits(a) >>> count;
  if (isConstantWord(a) || possible === 0) return immediate(possible);
  const signBits = signed ? Math.min(32, e.signBits(a) + count) : 1;
  return e.knowing(emit(immediate(count)), { possible, signBits, shifted: { source: a, amount: count, signed } });
}

/** All ones if the word is negative, else zero. */
export function signOf(e: Emitter, a: Word): Word {
  return shiftRight(e, a, immediate(31), true);
}

/** The low word of `high:low` shifted right by five bits of `amount`. */
export function funnelShiftRight(e: Emitter, high: Word, low: Word, amount: Word): Word {
  if (isZeroWord(high)) return shiftRight(e, low, amount);
  if (isConstantWord(amount)) {
    const count = amount.value & 31;
    if (count === 0) return low;
    if (isZeroWord(low) || areScalar(high, low)) {
      return or(e, shiftLeft(e, high, immediate(32 - count)), shiftRight(e, low, amount));
    }
    return e.op('v_alignbit_b32', [high, low, immediate(count)]);
  }
  return e.op('v_alignbit_b32', [high, low, amount]);
}

/** Narrow values have unspecified upper bits. This defines them. */
export function extend(e: Emitter, a: Word, bits: number, signed: boolean): Word {
  if (bits >= 32) return a;
  if (!signed) return and(e, a, immediate(lowBits(bits)));
  if (isConstantWord(a)) return immediate((a.value << (32 - bits)) >> (32 - bits));
  return e.fitsSigned(a, bits) ? a : extractField(e, a, 0, bits, true);
}

export function extractField(e: Emitter, a: Word, offset: number, bits: number, signed: boolean): Word {
  const { shifted } = e.factsOf(a);
  if (shifted && shifted.amount + offset + bits <= 32) {
    return extractField(e, shifted.source, shifted.amount + offset, bits, signed);
  }
  if (offset + bits >= 32) return shiftRight(e, a, immediate(offset), signed);
  const sign = signed ? 'i' : 'u';
  let field: Tuple;
  if (!areScalar(a)) field = e.op(`v_bfe_${sign}32`, [a, immediate(offset), immediate(bits)]);
  else if (signed && offset === 0 && (bits === 8 || bits === 16)) field = e.op(`s_sext_i32_i${bits}`, [a]);
  else field = e.op(`s_bfe_${sign}32`, [a, immediate((bits << 16) | offset)]);
  return e.knowing(field, signed ? { signBits: 33 - bits } : { possible: lowBits(bits) });
}

export function minOrMax(e: Emitter, which: 'min' | 'max', a: Word, b: Word, signed: boolean): Word {
  const stem = `${which}_${signed ? 'i' : 'u'}32`;
  const result = onEitherUnit(e, `s_${stem}`, `v_${stem}`, a, b);
  if (which === 'min' && !signed)
    return e.knowing(result, { possible: bitsUpTo(Math.min(e.largest(a), e.largest(b))) });
  const isNonNegative = signed && which === 'max' && (e.fitsUnsigned(a, 31) || e.fitsUnsigned(b, 31));
  const possible = (e.possibleBits(a) | e.possibleBits(b)) & (isNonNegative ? 0x7fffffff : -1);
  return e.knowing(result, { possible, signBits: Math.min(e.signBits(a), e.signBits(b)) });
}

/** The bits of `a` where `mask` is set, and those of `b` elsewhere. */
export function mergeBits(e: Emitter, mask: number, a: Word, b: Word): Word {
  const isCheapAsLogic = areScalar(a, b) || isConstantWord(a) || isConstantWord(b);
  if (!isCheapAsLogic) return e.op('v_bfi_b32', [immediate(mask), a, b]);
  return or(e, and(e, a, immediate(mask)), and(e, b, immediate(~mask)));
}
