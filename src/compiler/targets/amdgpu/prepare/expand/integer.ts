/**
 * Rewrites the integer operations that have no instruction: division, checked and saturating arithmetic, odd funnel
 * shifts, reductions and rearrangements of vectors. Upstream spreads this over `amdgpu-codegenprepare` and its
 * legalizer.
 */
import { FALSE } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import type { Instruction } from '../../../../ir/instruction.ts';
import { I32, scalarOf } from '../../../../ir/types.ts';
import type { Subtarget } from '../../isa/subtarget.ts';
import { isHeldInPairs } from '../../isel/leaves.ts';
import { divisionRecipe } from './division.ts';
import { expandingPass, type Recipe } from './expander.ts';
import { SHUFFLE_RECIPES } from './shuffles.ts';
import { waveReductionRecipe } from './wave-reductions.ts';

const WAVE_REDUCE = 'amdgcn.wave.reduce.';

export const expandInteger = expandingPass(
  {
    name: 'amdgpu-expand-integer',
    summary: 'Rewrite division and other integer operations that the hardware lacks',
    explanation:
      'A GPU has no divider. Division by a constant becomes a multiplication and a shift; any other starts from a ' +
      'float reciprocal and takes about twenty instructions for 32 bits and a hundred for 64. Overflow checks, ' +
      'saturation and reductions become ordinary arithmetic.',
  },
  findRecipe,
);

function findRecipe(name: string, inst: Instruction, subtarget: Subtarget): Recipe | undefined {
  if (/^[su](div|rem)$/.test(name)) return divisionRecipe(inst);
  if (inst.opcode !== 'call') return undefined;
  if (name.startsWith(WAVE_REDUCE) && inst.type.kind === 'int')
    return waveReductionRecipe(name.slice(WAVE_REDUCE.length), subtarget);
  const isWord = scalarOf(inst.type) === I32;
  if (/^fsh[lr]$/.test(name) && isWord) return undefined;
  const canClamp = isWord ? subtarget.has16BitInstructions : isHeldInPairs(inst.type, subtarget);
  if (/^[su](add|sub)\.sat$/.test(name) && canClamp) return undefined;
  // The oldest form of a count has no flag for zero.
  if (/^c[lt]{2}z$/.test(name) && inst.operandCount === 2)
    return (x) => x.intrinsic(name, [x.type], x.type, x.site.term(FALSE));
  if (/^[su](mul|div)\.fix(\.sat)?$/.test(name)) return fixedPoint(name);
  if (name.startsWith('vector.reduce.')) return reduction(name.slice('vector.reduce.'.length));
  return RECIPES[name] ?? SHUFFLE_RECIPES[name];
}

function signedAdd(a: Term, b: Term): [Term, Term] {
  const sum = a.add(b);
  return [sum, sum.xor(a).and(sum.xor(b)).icmp('slt', 0)];
}

function signedSubtract(a: Term, b: Term): [Term, Term] {
  const difference = a.sub(b);
  return [difference, a.xor(b).and(difference.xor(a)).icmp('slt', 0)];
}

function checkedMultiply(a: Term, b: Term, signed: boolean): [Term, Term] {
  const wide = a.resize(2 * a.bits, signed).mul(b.resize(2 * a.bits, signed));
  const product = wide.resize(a.bits);
  return [
    product,
    wide
      .lshr(a.bits)
      .resize(a.bits)
      .icmp('ne', signed ? product.sign() : 0),
  ];
}

function greatestSigned({ bits }: Term): bigint {
  return (1n << BigInt(bits - 1)) - 1n;
}

/** The signed limit on the side that `a` is on. */
function limitToward(a: Term): Term {
  return a.sign().xor(greatestSigned(a));
}

function saturateSigned(checked: (a: Term, b: Term) => [Term, Term], opcode: 'add' | 'sub'): Recipe {
  return (a, b) => {
    if (a.bits < 32) {
      const exact = a.resize(32, true).apply(opcode, b.resize(32, true));
      return exact.call('smax', ~greatestSigned(a)).call('smin', greatestSigned(a)).resize(a.bits);
    }
    const [result, overflows] = checked(a, b);
    return overflows.choose(limitToward(a), result);
  };
}

function funnelShift(direction: 'left' | 'right'): Recipe {
  return (high, low, amount) => {
    if (high.bits === 1) return direction === 'left' ? high : low;
    const count = amount.apply('urem', high.bits);
    if (count.value.kind === 'int') {
      const left = Number(direction === 'left' ? count.value.value : BigInt(high.bits) - count.value.value);
      if (left % high.bits === 0) return left === 0 ? high : low;
      return high.shl(left).or(low.lshr(high.bits - left));
    }
    // The other side moves in two steps, since a shift by the whole width is poison.
    const rest = count.like(high.bits - 1).sub(count);
    return direction === 'left'
      ? high.shl(count).or(low.lshr(1).lshr(rest))
      : high.shl(1).shl(rest).or(low.lshr(count));
  };
}

function threeWay(sign: 's' | 'u'): Recipe {
  return (a, b) => {
    const { bits } = a.site.term(a.site.inst);
    return a
      .icmp(`${sign}gt`, b)
      .resize(bits)
      .sub(a.icmp(`${sign}lt`, b).resize(bits));
  };
}

/** Exact in twice the width. Both the product and the quotient round down. */
function fixedPoint(name: string): Recipe {
  const signed = name.startsWith('s');
  const quotient = (n: Term, d: Term): Term => {
    if (!signed) return n.apply('udiv', d);
    const truncated = n.apply('sdiv', d);
    const wentUp = truncated.mul(d).icmp('ne', n).and(n.xor(d).icmp('slt', 0));
    return truncated.sub(wentUp.resize(n.bits));
  };
  return (a, b, scale) => {
    const [x, y, shift] = [a, b, scale].map((term) => term.resize(2 * a.bits, signed));
    const exact = name.includes('div') ? quotient(x.shl(shift), y) : x.mul(y).apply(signed ? 'ashr' : 'lshr', shift);
    if (!name.endsWith('.sat')) return exact.resize(a.bits);
    const limit = greatestSigned(a);
    return (signed ? exact.call('smax', ~limit).call('smin', limit) : exact.call('umin', 2n * limit + 1n)).resize(
      a.bits,
    );
  };
}

function carrylessProduct(a: Term, b: Term): Term {
  const rows = Array.from({ length: a.bits }, (_, bit) => b.lshr(bit).resize(1).choose(a.shl(bit), 0));
  return rows.reduce((product, row) => product.xor(row));
}

const RECIPES: Partial<Record<string, Recipe>> = {
  'uadd.with.overflow': (a, b) => {
    const sum = a.add(b);
    return [sum, sum.icmp('ult', a)];
  },
  'usub.with.overflow': (a, b) => [a.sub(b), a.icmp('ult', b)],
  'sadd.with.overflow': signedAdd,
  'ssub.with.overflow': signedSubtract,
  'umul.with.overflow': (a, b) => checkedMultiply(a, b, false),
  'smul.with.overflow': (a, b) => checkedMultiply(a, b, true),
  'uadd.sat': (a, b) => a.call('umin', b.xor(-1)).add(b),
  'usub.sat': (a, b) => a.call('umax', b).sub(b),
  'sadd.sat': saturateSigned(signedAdd, 'add'),
  'ssub.sat': saturateSigned(signedSubtract, 'sub'),
  'ushl.sat': (a, b) => a.shl(b).lshr(b).icmp('eq', a).choose(a.shl(b), -1),
  'sshl.sat': (a, b) => a.shl(b).ashr(b).icmp('eq', a).choose(a.shl(b), limitToward(a)),
  fshl: funnelShift('left'),
  fshr: funnelShift('right'),
  clmul: carrylessProduct,
  scmp: threeWay('s'),
  ucmp: threeWay('u'),
  'is.constant': ({ site }) => site.constant(site.inst.type, 0),
  objectsize: ({ site }, wantsLeast) => wantsLeast.choose(site.constant(site.inst.type, 0), -1),
};

const REDUCING_INTRINSICS: Partial<Record<string, string>> = {
  fmin: 'minnum',
  fmax: 'maxnum',
  fminimum: 'minimum',
  fmaximum: 'maximum',
};

/** The float sums and products take a starting value, and go in order. */
function reduction(operation: string): Recipe {
  const step = (a: Term, b: Term): Term => {
    if (operation === 'and' || operation === 'or' || operation === 'xor') return a.apply(operation, b);
    if (/^f?(add|mul)$/.test(operation)) return operation.endsWith('add') ? a.add(b) : a.mul(b);
    return a.call(REDUCING_INTRINSICS[operation] ?? operation, b);
  };
  return (...inputs) => inputs.flatMap((input) => input.elements()).reduce(step);
}
