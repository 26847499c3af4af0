import { FLOAT_PREDICATES, type FloatPredicate, type IntPredicate } from './opcodes.ts';

const RELATIVES: Record<IntPredicate, readonly [inverse: IntPredicate, swapped: IntPredicate]> = {
  eq: ['ne', 'eq'],
  ne: ['eq', 'ne'],
  ugt: ['ule', 'ult'],
  uge: ['ult', 'ule'],
  ult: ['uge', 'ugt'],
  ule: ['ugt', 'uge'],
  sgt: ['sle', 'slt'],
  sge: ['slt', 'sle'],
  slt: ['sge', 'sgt'],
  sle: ['sgt', 'sge'],
};

/** True exactly when `predicate` is false. */
export function inverseIntPredicate(predicate: IntPredicate): IntPredicate {
  return RELATIVES[predicate][0];
}

/** The same test with its operands exchanged. */
export function swappedIntPredicate(predicate: IntPredicate): IntPredicate {
  return RELATIVES[predicate][1];
}

export function isSignedPredicate(predicate: IntPredicate): boolean {
  return predicate.startsWith('s');
}

export function inverseFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return FLOAT_PREDICATES[FLOAT_PREDICATES.indexOf(predicate) ^ 0b1111];
}

export function swappedFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  const outcomes = FLOAT_PREDICATES.indexOf(predicate);
  return FLOAT_PREDICATES[(outcomes & 0b1001) | ((outcomes & 0b0010) << 1) | ((outcomes & 0b0100) >> 1)];
}
