// What the operators, literals and tests of the rule language mean.

import { intrinsicName } from '../../ir/calls.ts';
import {
  type Constant,
  floatConstant,
  intConstant,
  poisonConstant,
  splatConstant,
  splatValue,
  undefConstant,
} from '../../ir/constants.ts';
import { computableFormat } from '../../ir/fold/rule.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { INT_PREDICATES, type IntPredicate, isCommutative, type Opcode, OPCODES } from '../../ir/opcodes.ts';
import { swappedIntPredicate } from '../../ir/predicates.ts';
import { I1, scalarBits, scalarOf, type Type } from '../../ir/types.ts';
import type { Value } from '../../ir/value.ts';
import { FLOAT_LAYOUTS, floatToNumber, numberToFloat } from '../../support/float.ts';
import { fitsUnsigned, signBit } from '../../support/integer.ts';
import { haveNoCommonBits, isKnownNonNegative, knownBits, maxUnsigned, signBits } from '../known-bits.ts';
import { isWellDefined } from '../well-defined.ts';

const COMMUTATIVE_INTRINSICS = ['smin', 'smax', 'umin', 'umax', 'minnum', 'maxnum'];
/** Their second operand is one `i1`, whatever the type of the first. */
export const TAKES_POISON_SWITCH = new Set(['abs', 'ctlz', 'cttz']);

export function operatorOf(inst: Instruction): string {
  if (inst.is('icmp')) return inst.data.predicate;
  if (inst.opcode !== 'call') return inst.opcode;
  const name = intrinsicName(inst);
  return name === undefined ? '' : intrinsicOperator(name);
}

const intrinsicOperators = new Map<string, string>();

function intrinsicOperator(name: string): string {
  let operator = intrinsicOperators.get(name);
  if (operator === undefined) {
    const short = name.slice('llvm.'.length);
    // `llvm.trunc` rounds a float, and must not pass for the cast.
    intrinsicOperators.set(name, (operator = isOpcode(short) || isComparison(short) ? name : short));
  }
  return operator;
}

export function isComparison(operator: string): operator is IntPredicate {
  return (INT_PREDICATES as readonly string[]).includes(operator);
}

export function isOpcode(operator: string): operator is Opcode {
  return operator in OPCODES;
}

/** `zcast` and `scast` extend, truncate or do nothing, as the two types require. */
export function isCast(operator: string): boolean {
  return operator === 'zcast' || operator === 'scast' || (isOpcode(operator) && OPCODES[operator] === 'cast');
}

const COMMUTATIVE = [...COMMUTATIVE_INTRINSICS, ...Object.keys(OPCODES).filter(isOpcode).filter(isCommutative)];
const MIRRORS = new Map<string, string>([
  ...COMMUTATIVE.map((operator) => [operator, operator] as const),
  ...INT_PREDICATES.map((predicate) => [predicate, swappedIntPredicate(predicate)] as const),
]);

/** The operator that gives the same result with its two operands exchanged. */
export function mirrorOf(operator: string): string | undefined {
  return MIRRORS.get(operator);
}

const NAMED_INTEGERS: Readonly<Record<string, ((width: number) => bigint | number | undefined) | undefined>> = {
  MIN: (width) => signBit(width),
  MAX: (width) => signBit(width) - 1n,
  /** The number of the sign bit. */
  TOP: (width) => width - 1,
  WIDTH: (width) => width,
  true: (width) => (width === 1 ? 1 : undefined),
  false: (width) => (width === 1 ? 0 : undefined),
};

const literals = new WeakMap<Type, Map<string, Constant | undefined>>();

/** Undefined if the type has no such constant. */
export function literalOf(text: string, type: Type): Constant | undefined {
  let known = literals.get(type);
  if (!known) literals.set(type, (known = new Map()));
  if (!known.has(text)) known.set(text, makeLiteral(text, type));
  return known.get(text);
}

function makeLiteral(text: string, type: Type): Constant | undefined {
  if (text === 'undef') return undefConstant(type);
  if (text === 'poison') return poisonConstant(type);
  const scalar = scalarOf(type);
  if (text.includes('.')) {
    const format = computableFormat(type);
    return format && scalar.kind === 'float'
      ? splatConstant(type, floatConstant(scalar, numberToFloat(format, Number(text))))
      : undefined;
  }
  if (scalar.kind !== 'int') return undefined;
  const named = NAMED_INTEGERS[text];
  const value = named ? named(scalar.bits) : BigInt(text);
  return value === undefined ? undefined : intConstant(type, value);
}

/** Conditions on values that need not be constants. Each is false when it cannot tell. */
export const TESTS: Readonly<Record<string, ((first: Value, second: Value) => boolean) | undefined>> = {
  'non-negative': (value) => isKnownNonNegative(value),
  'no-common-bits': haveNoCommonBits,
  'well-defined': (value) => isWellDefined(value),
  boolean: (value) => scalarOf(value.type) === I1,
  'not-boolean': (value) => scalarOf(value.type) !== I1,
  'same-type': (first, second) => first.type === second.type,
  /** The first value is the sign extension of its own low bits, as many as the second has. */
  'fits-signed': (value, narrow) => scalarBits(value.type) - signBits(value) < scalarBits(narrow.type),
  'fits-unsigned': (value, narrow) => fitsUnsigned(scalarBits(narrow.type), maxUnsigned(knownBits(value))),
  /** A power of two whose reciprocal is, like itself, a normal number. */
  'exact-reciprocal': (value) => {
    const [constant, format] = [splatValue(value), computableFormat(value.type)];
    if (constant?.kind !== 'float' || !format) return false;
    const number = Math.abs(floatToNumber(format, constant.bits));
    const exponent = Math.round(Math.log2(number));
    return 2 ** exponent === number && Math.abs(exponent) <= -FLOAT_LAYOUTS[format].minExponent;
  },
  /** More of the value's top bits than the given number are copies of the sign. */
  'spare-sign-bits': (value, count) => signBits(value) > maxUnsigned(knownBits(count)),
};
