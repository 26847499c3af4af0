/**
 * Booleans. Every one has a lane mask, whose bits for inactive lanes are unspecified. One that the scalar unit computed
 * also knows how to put itself in SCC, which is repeated at each branch or select since SCC does not last.
 */
import { maskOpcode } from '../../isa/opcodes.ts';
import { immediate, type Operand } from '../../mir/operand.ts';
import type { Emitter } from './emitter.ts';
import { mixBits } from './word-ops.ts';
import {
  ALL_ONES,
  areScalar,
  constantOf,
  isConstantWord,
  sameWord,
  UNDEFINED,
  wordsOf,
  ZERO,
  type Word,
  type Words,
} from './words.ts';

export type Step = readonly [name: string, ...uses: Operand[]];

/** After `steps`, SCC equals the boolean, or its inverse. */
interface SccTest {
  readonly steps: readonly Step[];
  readonly inverted: boolean;
}

export interface Bool {
  readonly mask: Word;
  /** With a test, the mask is all ones or all zeros. */
  readonly test?: SccTest;
}

export const ALWAYS: Bool = { mask: ALL_ONES };
export const NEVER: Bool = { mask: ZERO };

export function fromScc(e: Emitter, steps: readonly Step[], inverted = false): Bool {
  for (const [name, ...uses] of steps) e.instr(name, uses);
  const mask = e.op(maskOpcode('s_cselect', e.subtarget), inverted ? [ZERO, ALL_ONES] : [ALL_ONES, ZERO]);
  return { mask, test: { steps, inverted } };
}

/** Puts a uniform boolean in SCC. Returns whether SCC holds its inverse. */
export function putInScc(e: Emitter, { mask, test }: Bool): boolean {
  const { steps, inverted } = test ?? { steps: [[maskOpcode('s_and', e.subtarget), mask, e.exec]], inverted: false };
  for (const [name, ...uses] of steps) e.instr(name, uses);
  return inverted;
}

export function not(e: Emitter, { mask, test }: Bool): Bool {
  if (isConstantWord(mask)) return mask.value === 0 ? ALWAYS : NEVER;
  if (test) return fromScc(e, test.steps, !test.inverted);
  return { mask: e.op(maskOpcode('s_xor', e.subtarget), [mask, ALL_ONES], { ofLanes: true }) };
}

export function combine(e: Emitter, logic: 'and' | 'or' | 'xor', a: Bool, b: Bool): Bool {
  if (isConstantWord(a.mask) && !isConstantWord(b.mask)) return combine(e, logic, b, a);
  if (isConstantWord(b.mask)) {
    const isTrue = b.mask.value !== 0;
    if (logic === 'xor') return isTrue ? not(e, a) : a;
    if (isTrue === (logic === 'and')) return a;
    return isTrue ? ALWAYS : NEVER;
  }
  const name = maskOpcode(`s_${logic}`, e.subtarget);
  const mask = e.op(name, [a.mask, b.mask]);
  return a.test && b.test ? { mask, test: { steps: [[name, a.mask, b.mask]], inverted: false } } : { mask };
}

export function selectBool(e: Emitter, condition: Bool, a: Bool, b: Bool): Bool {
  if (constantOf(a.mask) === -1) return combine(e, 'or', condition, b);
  if (constantOf(b.mask) === -1) return combine(e, 'or', not(e, condition), a);
  return combine(e, 'or', combine(e, 'and', condition, a), combine(e, 'and', not(e, condition), b));
}

export function selectWords(e: Emitter, condition: Bool, a: Words, b: Words): Words {
  if (isConstantWord(condition.mask)) return condition.mask.value === 0 ? b : a;
  const arePair = a.length === 2 && [...a, ...b].every((word) => word.kind === 'tuple' && areScalar(word));
  if (arePair && condition.test) {
    const choices = [e.source(a), e.source(b)];
    return wordsOf(e.op('s_cselect_b64', putInScc(e, condition) ? choices.reverse() : choices));
  }
  return a.map((word, at) => selectWord(e, condition, word, b[at]));
}

function selectWord(e: Emitter, condition: Bool, a: Word, b: Word): Word {
  if (isConstantWord(condition.mask)) return condition.mask.value === 0 ? b : a;
  if (sameWord(a, b)) return a === UNDEFINED ? b : a;
  if (!condition.test || !areScalar(a, b)) return mixBits(e, e.op('v_cndmask_b32', [b, a, condition.mask]), a, b);
  return mixBits(e, e.op('s_cselect_b32', putInScc(e, condition) ? [b, a] : [a, b]), a, b);
}

/** `whenTrue` or zero. */
export function boolToWord(e: Emitter, value: Bool, whenTrue = 1): Word {
  return selectWord(e, value, immediate(whenTrue), ZERO);
}
