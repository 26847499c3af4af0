/** Integer comparisons of any width. */
import type { IntPredicate } from '../../../../ir/opcodes.ts';
import { inverseIntPredicate, isSignedPredicate, swappedIntPredicate } from '../../../../ir/predicates.ts';
import { isInlineInteger } from '../../isa/constants.ts';
import { immediate } from '../../mir/operand.ts';
import { ALWAYS, combine, fromScc, NEVER, not, type Bool, type Step } from './booleans.ts';
import type { Emitter } from './emitter.ts';
import { extendWords, isSignExtension } from './wide-ops.ts';
import { and, or, xor } from './word-ops.ts';
import { areScalar, constantOf, isConstantWord, isZeroWord, ONE, ZERO, type Word, type Words } from './words.ts';

type Relation = 'eq' | 'ne' | 'lt' | 'le' | 'gt' | 'ge';

const HOLDS: Record<Relation, (a: number, b: number) => boolean> = {
  eq: (a, b) => a === b,
  ne: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};

function relationOf(predicate: IntPredicate): Relation {
  return predicate.slice(-2) as Relation;
}

function isEquality(predicate: IntPredicate): boolean {
  return predicate === 'eq' || predicate === 'ne';
}

function withSign(predicate: IntPredicate, sign: 'u' | 's', relation = relationOf(predicate)): IntPredicate {
  return isEquality(predicate) ? predicate : (`${sign}${relation}` as IntPredicate);
}

function vectorCompare(e: Emitter, predicate: IntPredicate, a: Word, b: Word, bits: number): Bool {
  const type = `${isSignedPredicate(predicate) ? 'i' : 'u'}${bits}`;
  return { mask: e.op(`v_cmp_${relationOf(predicate)}_${type}`, [a, b]) };
}

export function testLowBit(e: Emitter, word: Word): Bool {
  if (word.kind === 'tuple' && areScalar(word)) return fromScc(e, [['s_bitcmp1_b32', word, ZERO]]);
  return compareWord(e, 'ne', and(e, word, ONE), ZERO);
}

export function compare(e: Emitter, predicate: IntPredicate, a: Words, b: Words, bits: number): Bool {
  const isSignExtended = (words: Words): boolean => isConstantWord(words[0]) || e.fitsSigned(words[0], bits);
  const signed = isEquality(predicate) ? bits < 32 && [a, b].every(isSignExtended) : isSignedPredicate(predicate);
  if (bits === 16 && e.subtarget.has16BitInstructions && !areScalar(a[0], b[0])) {
    return vectorCompare(e, predicate, a[0], b[0], 16);
  }
  return compareWords(e, predicate, extendWords(e, a, bits, signed), extendWords(e, b, bits, signed));
}

export function compareWord(e: Emitter, predicate: IntPredicate, a: Word, b: Word): Bool {
  const signed = isSignedPredicate(predicate);
  const relation = relationOf(predicate);
  if (isConstantWord(a)) {
    if (!isConstantWord(b)) return compareWord(e, swappedIntPredicate(predicate), b, a);
    const holds = signed ? HOLDS[relation](a.value, b.value) : HOLDS[relation](a.value >>> 0, b.value >>> 0);
    return holds ? ALWAYS : NEVER;
  }
  if (isConstantWord(b) && (relation === 'ge' || relation === 'le')) {
    // Strict relations are canonical, so that equal tests are seen to be equal.
    const bound = immediate(b.value + (relation === 'ge' ? -1 : 1));
    const wraps = (relation === 'ge' ? b.value : bound.value) === (signed ? -0x80000000 : 0);
    if (wraps) return ALWAYS;
    if (isInlineInteger(bound.value) || !isInlineInteger(b.value)) {
      return compareWord(e, withSign(predicate, signed ? 's' : 'u', relation === 'ge' ? 'gt' : 'lt'), a, bound);
    }
  }
  if (!areScalar(a, b)) return vectorCompare(e, predicate, a, b, 32);
  return fromScc(e, [[`s_cmp_${relation === 'ne' ? 'lg' : relation}_${signed ? 'i' : 'u'}32`, a, b]]);
}

/** Every bit of the words counts. */
function compareWords(e: Emitter, predicate: IntPredicate, a: Words, b: Words): Bool {
  const top = a.length - 1;
  if (top === 0) return compareWord(e, predicate, a[0], b[0]);
  const [lowA, lowB] = [a.slice(0, top), b.slice(0, top)];
  if (isZeroWord(a[top]) && isZeroWord(b[top])) return compareWords(e, withSign(predicate, 'u'), lowA, lowB);
  if ([a, b].every((words) => isSignExtension(e, words[top], words[top - 1]))) {
    return compareWords(e, predicate, lowA, lowB);
  }
  if (isEquality(predicate)) return compareForEquality(e, predicate, a, b);

  const indifferentLowWord = /lt|ge/.test(predicate) ? 0 : -1;
  if (lowB.every((word) => constantOf(word) === indifferentLowWord)) return compareWord(e, predicate, a[top], b[top]);
  if (areScalar(...a, ...b) && !isSignedPredicate(predicate)) return compareByBorrow(e, predicate, a, b);
  if (top === 1) return vectorCompare(e, predicate, e.source(a), e.source(b), 64);

  const strict = withSign(predicate, isSignedPredicate(predicate) ? 's' : 'u', predicate.includes('l') ? 'lt' : 'gt');
  const lowDecides = compareWords(e, withSign(predicate, 'u'), lowA, lowB);
  const onTie = combine(e, 'and', compareWord(e, 'eq', a[top], b[top]), lowDecides);
  return combine(e, 'or', compareWord(e, strict, a[top], b[top]), onTie);
}

function compareForEquality(e: Emitter, predicate: IntPredicate, a: Words, b: Words): Bool {
  if (a.length === 2 && !areScalar(...a, ...b)) return vectorCompare(e, predicate, e.source(a), e.source(b), 64);
  if (a.length === 2 && e.has('s_cmp_eq_u64')) {
    return fromScc(e, [[predicate === 'eq' ? 's_cmp_eq_u64' : 's_cmp_lg_u64', e.source(a), e.source(b)]]);
  }
  const difference = a.map((word, at) => xor(e, word, b[at])).reduce((all, word) => or(e, all, word));
  return compareWord(e, predicate, difference, ZERO);
}

/** The scalar unit has no wide ordering test, but a subtraction borrows exactly when a < b. */
function compareByBorrow(e: Emitter, predicate: IntPredicate, a: Words, b: Words): Bool {
  if (predicate === 'ugt') return compareByBorrow(e, 'ult', b, a);
  if (predicate !== 'ult') return not(e, compareByBorrow(e, inverseIntPredicate(predicate), a, b));
  return fromScc(
    e,
    a.map((word, at): Step => [at === 0 ? 's_sub_u32' : 's_subb_u32', word, b[at]]),
  );
}
