/**
 * Integer division, which the hardware lacks. A constant divisor becomes a multiplication by its scaled reciprocal
 * (Granlund and Montgomery). Any other starts from the float reciprocal, sharpens it by Newton's method in integers,
 * and corrects the quotient, which is then at most two short (Rodeheffer). Beyond 64 bits it takes a loop.
 */
import { knownBits, maxUnsigned, signBits } from '../../../../analysis/known-bits.ts';
import type { Term, Trip } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { Flag } from '../../../../ir/opcodes.ts';
import { F32, I1, I32 } from '../../../../ir/types.ts';
import { bitLength, countTrailingZeros, isPowerOfTwo } from '../../../../support/integer.ts';
import { refuse, type Recipe } from './expander.ts';

interface Division {
  readonly quotient: Term;
  readonly remainder: Term;
}

/** Below this, f32 has the precision to find a quotient outright. */
const SMALL_DIVIDEND = 2n ** 20n;
/** Products of twice this width still fit in registers. */
const MAX_BITS = 1024;

export function divisionRecipe(inst: Instruction): Recipe {
  const signed = inst.opcode === 'sdiv' || inst.opcode === 'srem';
  return (dividend, divisor) => {
    const needed = Math.max(...[dividend, divisor].map((term) => significantBits(term, signed)));
    if (needed > MAX_BITS) refuse(inst, `Reconverge cannot compile a division of more than ${MAX_BITS} bits`);
    const bits = needed > 64 ? dividend.bits : needed > 32 ? 64 : 32;
    const [n, d] = [dividend.resize(bits, signed), divisor.resize(bits, signed)];
    const isExactShift = signed && inst.hasFlag(Flag.exact) && d.value.kind === 'int' && isPowerOfTwo(d.value.signed);
    if (isExactShift) return n.ashr(bitLength(d.value.value) - 1).resize(dividend.bits, true);
    const isUnsigned = !signed || [n, d].every((term) => largestOf(term) >> BigInt(bits - 1) === 0n);
    const { quotient, remainder } = isUnsigned ? divideUnsigned(n, d, largestOf(n)) : divideSigned(n, d, needed);
    return (inst.opcode.endsWith('div') ? quotient : remainder).resize(dividend.bits, signed);
  };
}

function largestOf({ value }: Term): bigint {
  return maxUnsigned(knownBits(value));
}

/** A signed quotient can be one bit wider than its operands, unless that would overflow their own type. */
function significantBits(term: Term, signed: boolean): number {
  return signed ? Math.min(term.bits, term.bits - signBits(term.value) + 2) : bitLength(largestOf(term));
}

function multiplyHigh(a: Term, b: Term, signed = false): Term {
  const product = a.resize(2 * a.bits, signed).mul(b.resize(2 * a.bits, signed));
  return product.lshr(a.bits).resize(a.bits);
}

function withRemainder(n: Term, d: Term, quotient: Term): Division {
  return { quotient, remainder: n.sub(quotient.mul(d)) };
}

function divideUnsigned(n: Term, d: Term, largest: bigint): Division {
  if (d.value.kind === 'int' && d.value.value !== 0n) {
    const divisor = d.value.value;
    if (isPowerOfTwo(divisor)) return { quotient: n.lshr(bitLength(divisor) - 1), remainder: n.and(divisor - 1n) };
    return withRemainder(n, d, unsignedQuotient(n, divisor, largest));
  }
  if (n.bits > 64) return divideBitByBit(n, d);
  if (largest < SMALL_DIVIDEND && n.bits === 32) {
    // Adding a half keeps the quotient further from a whole number than the reciprocal's error reaches.
    const estimate = n.cast('uitofp', F32).add(0.5).mul(d.cast('uitofp', F32).call('amdgcn.rcp'));
    return withRemainder(n, d, estimate.cast('fptoui', I32));
  }
  let reciprocal = n.bits === 32 ? estimateReciprocal32(d) : estimateReciprocal64(d);
  const negated = d.negate();
  for (let bits = 32; bits <= n.bits; bits *= 2)
    reciprocal = reciprocal.add(multiplyHigh(reciprocal, negated.mul(reciprocal)));
  let { quotient, remainder } = withRemainder(n, d, multiplyHigh(n, reciprocal));
  for (let round = 0; round < 2; round++) {
    const isShort = remainder.icmp('uge', d);
    quotient = quotient.add(isShort.resize(n.bits));
    // If the subtraction wraps, it is greater than what it started from.
    remainder = n.bits === 32 ? remainder.call('umin', remainder.sub(d)) : isShort.choose(remainder.sub(d), remainder);
  }
  return { quotient, remainder };
}

/** Long division. The dividend moves up into the remainder as the quotient moves in behind it. */
function divideBitByBit(n: Term, d: Term): Division {
  const trip = (digits: Term, rest: Term, left: Term): Trip => {
    const grown = rest.shl(1).or(digits.lshr(n.bits - 1));
    const fits = grown.icmp('uge', d);
    const next = [digits.shl(1).or(fits.resize(n.bits)), fits.choose(grown.sub(d), grown), left.sub(1)];
    return { next, again: left.icmp('ne', 1) };
  };
  const [quotient, remainder] = n.site.loop('division', [n, n.like(0), n.site.constant(I32, n.bits)], trip);
  return { quotient, remainder };
}

/** The scales are a little under 2^32 and 2^64, so that the estimate errs on the low side. */
function estimateReciprocal32(d: Term): Term {
  return d
    .cast('uitofp', F32)
    .call('amdgcn.rcp')
    .mul(2 ** 32 - 2 ** 9)
    .cast('fptoui', I32);
}

function estimateReciprocal64(d: Term): Term {
  const [low, high] = [d, d.lshr(32)].map((half) => half.resize(32).cast('uitofp', F32));
  const scaled = high
    .fma(2 ** 32, low)
    .call('amdgcn.rcp')
    .mul(2 ** 64 - 2 ** 42);
  const upper = scaled.mul(2 ** -32).call('trunc');
  const lower = upper.fma(-(2 ** 32), scaled);
  return upper.cast('fptoui', I32).resize(64).shl(32).or(lower.cast('fptoui', I32).resize(64));
}

/** The multiplier for dividing by `divisor` with this shift, if its error stays below one for every dividend. */
function multiplierFor(divisor: bigint, shift: number, largest: bigint): bigint | undefined {
  const scale = 1n << BigInt(shift);
  const multiplier = scale / divisor + 1n;
  return (multiplier * divisor - scale) * largest < scale ? multiplier : undefined;
}

function smallestMultiplier(divisor: bigint, firstShift: number, largest: bigint): [multiplier: bigint, shift: number] {
  for (let shift = firstShift; ; shift++) {
    const multiplier = multiplierFor(divisor, shift, largest);
    if (multiplier !== undefined) return [multiplier, shift];
  }
}

function unsignedQuotient(n: Term, divisor: bigint, largest: bigint): Term {
  const { bits } = n;
  if (divisor > largest / 2n) return n.icmp('uge', divisor).resize(bits);
  const [small, smallShift] = smallestMultiplier(divisor, 0, largest);
  if (bitLength(small * largest) <= bits) return n.mul(small).lshr(smallShift);

  const [multiplier, shift] = smallestMultiplier(divisor, bits, largest);
  if (bitLength(multiplier) <= bits) return multiplyHigh(n, n.like(multiplier)).lshr(shift - bits);
  const twos = countTrailingZeros(bits, divisor);
  if (twos > 0) return unsignedQuotient(n.lshr(twos), divisor >> BigInt(twos), largest >> BigInt(twos));
  // The multiplier has one bit too many. That bit adds `n`, which is done without overflow by averaging.
  const high = multiplyHigh(n, n.like(multiplier));
  return n
    .sub(high)
    .lshr(1)
    .add(high)
    .lshr(shift - bits - 1);
}

function divideSigned(n: Term, d: Term, significant: number): Division {
  if (d.value.kind === 'int' && d.value.value !== 0n) {
    const divisor = d.value.signed;
    const quotient = signedQuotient(n, divisor < 0n ? -divisor : divisor);
    return withRemainder(n, d, divisor < 0n ? quotient.negate() : quotient);
  }
  const magnitude = (term: Term): Term => term.intrinsic('abs', [term.type], term.type, term.site.constant(I1, 0));
  const { quotient, remainder } = divideUnsigned(magnitude(n), magnitude(d), 1n << BigInt(significant - 1));
  const signed = (term: Term, sign: Term): Term => term.xor(sign).sub(sign);
  return { quotient: signed(quotient, n.xor(d).sign()), remainder: signed(remainder, n.sign()) };
}

/** Shifts round down, so a negative dividend needs a nudge to round toward zero. */
function signedQuotient(n: Term, divisor: bigint): Term {
  const { bits } = n;
  if (divisor === 1n) return n;
  if (isPowerOfTwo(divisor)) {
    const shift = bitLength(divisor) - 1;
    return n.add(n.sign().lshr(bits - shift)).ashr(shift);
  }
  const [multiplier, shift] = smallestMultiplier(divisor, bits, 1n << BigInt(bits - 1));
  let high: Term;
  if (bits >= 64) high = multiplyHigh(n, n.like(multiplier)).sub(n.sign().and(multiplier));
  else if (bitLength(multiplier) < bits) high = multiplyHigh(n, n.like(multiplier), true);
  else high = multiplyHigh(n, n.like(multiplier), true).add(n);
  return high.ashr(shift - bits).add(n.lshr(bits - 1));
}
