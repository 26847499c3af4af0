/** Integer instructions and intrinsics. */
import {
  countLeadingZeros,
  countOnes,
  countTrailingZeros,
  fitsSigned,
  fitsUnsigned,
  funnelShiftLeft,
  funnelShiftRight,
  reverseBits,
  reverseBytes,
  saturateSigned,
  saturateUnsigned,
  signBit,
  toSigned,
  wrap,
} from '../../support/integer.ts';
import { Flag, type IntPredicate } from '../opcodes.ts';
import { POISON, UndefinedBehaviour, fromBoolean, type Datum } from './datum.ts';
import { operandWidth, resultWidth, type Operation, type Rule, type RuleMaker, type RuleTable } from './rule.ts';

/** An operation on unbounded integers. */
type Exact = (a: bigint, b: bigint) => bigint;

const add: Exact = (a, b) => a + b;
const subtract: Exact = (a, b) => a - b;
const multiply: Exact = (a, b) => a * b;
const shiftLeft: Exact = (a, b) => a << b;

/** How bits are read as a number, and how a number that may not fit becomes bits. */
interface Reading {
  readonly read: (width: number, bits: bigint) => bigint;
  readonly fits: (width: number, value: bigint) => boolean;
  readonly saturate: (width: number, value: bigint) => bigint;
}

const SIGNED: Reading = { read: toSigned, fits: fitsSigned, saturate: saturateSigned };
const UNSIGNED: Reading = { read: (_, bits) => bits, fits: fitsUnsigned, saturate: saturateUnsigned };

function sized(rule: (width: number, a: bigint, b: bigint, c: bigint) => Datum): RuleMaker {
  return (operation) => {
    const width = operandWidth(operation);
    return (a, b, c) => rule(width, a, b, c);
  };
}

function wrapping(exact: Exact): RuleMaker {
  return (operation) => {
    const width = operandWidth(operation);
    const [nuw, nsw] = [operation.flags & Flag.nuw, operation.flags & Flag.nsw];
    return (a, b) => {
      const result = exact(a, b);
      if (nuw && !fitsUnsigned(width, result)) return POISON;
      if (nsw && !fitsSigned(width, exact(toSigned(width, a), toSigned(width, b)))) return POISON;
      return wrap(width, result);
    };
  };
}

/** A shift by the width or more is poison. */
function shifting(makeRule: RuleMaker): RuleMaker {
  return (operation) => {
    const limit = BigInt(operandWidth(operation));
    const rule = makeRule(operation);
    return (a, b, c, d) => (b >= limit ? POISON : rule(a, b, c, d));
  };
}

function shiftRight({ read }: Reading): RuleMaker {
  return shifting((operation) => {
    const width = operandWidth(operation);
    const exact = operation.flags & Flag.exact;
    return (a, b) => (exact && wrap(Number(b), a) !== 0n ? POISON : wrap(width, read(width, a) >> b));
  });
}

function dividing({ read, fits }: Reading, part: 'quotient' | 'remainder'): RuleMaker {
  return (operation) => {
    const width = operandWidth(operation);
    return (a, b) => {
      if (b === 0n) throw new UndefinedBehaviour('division by zero');
      const [dividend, divisor] = [read(width, a), read(width, b)];
      const [quotient, remainder] = [dividend / divisor, dividend % divisor];
      if (!fits(width, quotient)) throw new UndefinedBehaviour('signed division overflows');
      if (operation.flags & Flag.exact && remainder !== 0n) return POISON;
      return wrap(width, part === 'quotient' ? quotient : remainder);
    };
  };
}

const RELATIONS: Readonly<Record<string, (a: bigint, b: bigint) => boolean>> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
};

export function integerComparison(predicate: IntPredicate, width: number): (a: bigint, b: bigint) => boolean {
  const relation = RELATIONS[predicate.slice(-2)];
  return predicate.startsWith('s') ? (a, b) => relation(toSigned(width, a), toSigned(width, b)) : relation;
}

function compare(operation: Operation): Rule {
  const width = operandWidth(operation);
  const holds = integerComparison(operation.predicate as IntPredicate, width);
  const sameSign = operation.flags & Flag.samesign;
  return (a, b) => (sameSign && (a ^ b) >= signBit(width) ? POISON : fromBoolean(holds(a, b)));
}

function resize({ read }: Reading): RuleMaker {
  return (operation) => {
    const [from, to] = [operandWidth(operation), resultWidth(operation)];
    const { flags } = operation;
    return (a) => {
      if (flags & Flag.nuw && !fitsUnsigned(to, a)) return POISON;
      if (flags & Flag.nsw && !fitsSigned(to, toSigned(from, a))) return POISON;
      if (flags & Flag.nneg && a >= signBit(from)) return POISON;
      return wrap(to, read(from, a));
    };
  };
}

export const INTEGER_INSTRUCTIONS: RuleTable = {
  add: wrapping(add),
  sub: wrapping(subtract),
  mul: wrapping(multiply),
  udiv: dividing(UNSIGNED, 'quotient'),
  sdiv: dividing(SIGNED, 'quotient'),
  urem: dividing(UNSIGNED, 'remainder'),
  srem: dividing(SIGNED, 'remainder'),
  shl: shifting((operation) => {
    const width = operandWidth(operation);
    const { flags } = operation;
    return (a, b) => {
      if (flags & Flag.nuw && !fitsUnsigned(width, a << b)) return POISON;
      return flags & Flag.nsw && !fitsSigned(width, toSigned(width, a) << b) ? POISON : wrap(width, a << b);
    };
  }),
  lshr: shiftRight(UNSIGNED),
  ashr: shiftRight(SIGNED),
  and: () => (a, b) => a & b,
  or: ({ flags }) => (flags & Flag.disjoint ? (a, b) => (a & b ? POISON : a | b) : (a, b) => a | b),
  xor: () => (a, b) => a ^ b,
  icmp: compare,
  trunc: resize(UNSIGNED),
  zext: resize(UNSIGNED),
  sext: resize(SIGNED),
  ptrtoint: resize(UNSIGNED),
  ptrtoaddr: resize(UNSIGNED),
  inttoptr: resize(UNSIGNED),
};

/** The intrinsics that come in a signed and an unsigned form, named without that first letter. */
function readingIntrinsics(letter: 's' | 'u', { read, fits, saturate }: Reading): RuleTable {
  const saturating = (exact: Exact): RuleMaker => sized((w, a, b) => saturate(w, exact(read(w, a), read(w, b))));
  const withOverflow = (exact: Exact): RuleMaker =>
    sized((width, a, b) => {
      const result = exact(read(width, a), read(width, b));
      return [wrap(width, result), fromBoolean(!fits(width, result))];
    });
  const fixedPoint = (exact: (a: bigint, b: bigint, scale: bigint) => bigint, saturates: boolean): RuleMaker =>
    sized((width, a, b, scale) => {
      const result = exact(read(width, a), read(width, b), scale);
      if (!saturates && !fits(width, result)) throw new UndefinedBehaviour('fixed-point arithmetic overflows');
      return saturate(width, result);
    });
  const family: RuleTable = {
    min: sized((width, a, b) => (read(width, a) < read(width, b) ? a : b)),
    max: sized((width, a, b) => (read(width, a) > read(width, b) ? a : b)),
    cmp: (operation) => {
      const width = operandWidth(operation);
      return (a, b) => wrap(resultWidth(operation), a === b ? 0n : read(width, a) < read(width, b) ? -1n : 1n);
    },
    'add.sat': saturating(add),
    'sub.sat': saturating(subtract),
    'shl.sat': shifting(sized((width, a, b) => saturate(width, shiftLeft(read(width, a), b)))),
    'add.with.overflow': withOverflow(add),
    'sub.with.overflow': withOverflow(subtract),
    'mul.with.overflow': withOverflow(multiply),
    'mul.fix': fixedPoint(multiplyFixed, false),
    'mul.fix.sat': fixedPoint(multiplyFixed, true),
    'div.fix': fixedPoint(divideFixed, false),
    'div.fix.sat': fixedPoint(divideFixed, true),
  };
  return Object.fromEntries(Object.entries(family).map(([name, rule]) => [`llvm.${letter}${name}`, rule]));
}

function multiplyFixed(a: bigint, b: bigint, scale: bigint): bigint {
  return (a * b) >> scale;
}

/** Rounds down, as `multiplyFixed` does. */
function divideFixed(a: bigint, b: bigint, scale: bigint): bigint {
  if (b === 0n) throw new UndefinedBehaviour('division by zero');
  const dividend = a << scale;
  return dividend / b - fromBoolean(dividend % b !== 0n && a < 0n !== b < 0n);
}

export const INTEGER_INTRINSICS: RuleTable = {
  ...readingIntrinsics('s', SIGNED),
  ...readingIntrinsics('u', UNSIGNED),
  'llvm.abs': sized((width, a, minimumIsPoison) => {
    if (minimumIsPoison && a === signBit(width)) return POISON;
    return a >= signBit(width) ? wrap(width, -a) : a;
  }),
  'llvm.ctlz': sized((w, a, zeroIsPoison) => (zeroIsPoison && a === 0n ? POISON : BigInt(countLeadingZeros(w, a)))),
  'llvm.cttz': sized((w, a, zeroIsPoison) => (zeroIsPoison && a === 0n ? POISON : BigInt(countTrailingZeros(w, a)))),
  'llvm.ctpop': () => (a) => BigInt(countOnes(a)),
  'llvm.bswap': sized(reverseBytes),
  'llvm.bitreverse': sized(reverseBits),
  'llvm.fshl': sized(funnelShiftLeft),
  'llvm.fshr': sized(funnelShiftRight),
  'llvm.clmul': sized((width, a, b) => {
    let product = 0n;
    for (let bit = 0n; b >> bit !== 0n; bit++) product ^= (a << bit) * ((b >> bit) & 1n);
    return wrap(width, product);
  }),
  'llvm.ptrmask': (operation) => {
    const maskWidth = BigInt(operandWidth(operation, 1));
    return (pointer, mask) => pointer & (mask | (-1n << maskWidth));
  },
};
