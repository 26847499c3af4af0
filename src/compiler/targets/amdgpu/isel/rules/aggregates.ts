/** Vectors, arrays and structs are lists of leaves, so with constant indices these operations emit nothing. */
import { leafCount } from '../../../../analysis/value-size.ts';
import { poisonConstant } from '../../../../ir/constants.ts';
import { isOp, type Instruction } from '../../../../ir/instruction.ts';
import { memberType, scalarOf, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import { defined } from '../../../../support/assert.ts';
import { immediate, type Tuple } from '../../mir/operand.ts';
import { selectBool, selectWords, type Bool } from '../emit/booleans.ts';
import { compareWord } from '../emit/compares.ts';
import { extend, minOrMax } from '../emit/word-ops.ts';
import { areScalar, isConstantWord, wordsOf, type Word } from '../emit/words.ts';
import { asBool, asWords, isBool, type Leaf } from '../leaves.ts';
import type { Rules, Selector } from '../selector.ts';
import { setM0 } from './wave.ts';

const MAX_SHARED_MASKS = 9;

function firstLeafAt(aggregate: Type, indices: readonly number[]): number {
  let first = 0;
  let type = aggregate;
  for (const index of indices) {
    const member = defined(memberType(type, index), 'a member');
    if (type.kind === 'struct') for (const field of type.fields.slice(0, index)) first += leafCount(field);
    else first += index * leafCount(member);
    type = member;
  }
  return first;
}

function pathOf(inst: Instruction): readonly number[] {
  return isOp(inst, 'extractvalue') || isOp(inst, 'insertvalue') ? inst.data.indices : [];
}

function extractValue(s: Selector, inst: Instruction): Leaf[] {
  const first = firstLeafAt(inst.operand(0).type, pathOf(inst));
  return s.leaves(inst.operand(0)).slice(first, first + leafCount(inst.type));
}

function insertValue(s: Selector, inst: Instruction): Leaf[] {
  const first = firstLeafAt(inst.type, pathOf(inst));
  const member = s.leaves(inst.operand(1));
  return s.leaves(inst.operand(0)).map((leaf, at) => member[at - first] ?? leaf);
}

function poisonElement(s: Selector, vector: Value): Leaf {
  return s.leaf(poisonConstant(scalarOf(vector.type)));
}

function indexOf(s: Selector, index: Value): Word {
  return extend(s, s.word(index), s.bitsOf(index), false);
}

function choose(s: Selector, condition: Bool, a: Leaf, b: Leaf): Leaf {
  return isBool(a) ? selectBool(s, condition, a, asBool(s, b)) : selectWords(s, condition, a, asWords(s, b));
}

/** Tells whether `index` is a given number. The masks of a long vector would fill the SGPRs if they were kept. */
function indexTest(s: Selector, index: Word, elements: readonly Leaf[]): (at: number) => Bool {
  const isScalar = areScalar(index) && elements.every((leaf) => isBool(leaf) || areScalar(...leaf));
  if (isScalar) return (at) => compareWord(s, 'eq', index, immediate(at));
  const unshared = elements.length > MAX_SHARED_MASKS;
  return (at) => ({ mask: s.op('v_cmp_eq_u32', [index, immediate(at)], { unshared }) });
}

/** Below this, the compares and selects are no longer than setting M0 and gathering the elements. */
const LEAST_INDEXED = 5;
const MOST_INDEXED = 32;

/** Sets M0 and gives the elements side by side, if one move can then reach the element at `index`. */
function indexedTuple(s: Selector, index: Word, elements: readonly Leaf[]): Tuple | undefined {
  const words = elements.flatMap((leaf) => (isBool(leaf) || leaf.length > 1 ? [] : leaf));
  const fits = words.length === elements.length && words.length >= LEAST_INDEXED && words.length <= MOST_INDEXED;
  if (!fits || !s.has('v_movrels_b32') || !areScalar(index) || areScalar(...words)) return undefined;
  const tuple = s.tuple(words, 'vgpr');
  // An index out of range gives poison, and must not reach another value's register.
  setM0(s, s.largest(index) < words.length ? index : minOrMax(s, 'min', index, immediate(words.length - 1), false));
  return tuple;
}

function extractElement(s: Selector, inst: Instruction): Leaf[] {
  const elements = s.leaves(inst.operand(0));
  const index = indexOf(s, inst.operand(1));
  if (isConstantWord(index)) return [elements[index.value] ?? poisonElement(s, inst.operand(0))];
  const indexed = indexedTuple(s, index, elements);
  if (indexed) return [[s.op('v_movrels_b32', [indexed])]];
  const isAt = indexTest(s, index, elements);
  return [elements.reduce((other, element, at) => choose(s, isAt(at), element, other))];
}

function insertElement(s: Selector, inst: Instruction): Leaf[] {
  const element = s.leaf(inst.operand(1));
  const index = indexOf(s, inst.operand(2));
  const elements = s.leaves(inst.operand(0));
  if (isConstantWord(index)) return elements.map((old, at) => (index.value === at ? element : old));
  const indexed = indexedTuple(s, index, elements);
  if (indexed) {
    const result = s.fn.createTuple('vgpr', elements.length);
    s.append('v_movreld_b32', [result], [asWords(s, element)[0], indexed]);
    return wordsOf(result).map((word) => [word]);
  }
  const isAt = indexTest(s, index, [element, ...elements]);
  return elements.map((old, at) => choose(s, isAt(at), element, old));
}

function shuffle(s: Selector, inst: Instruction): Leaf[] {
  const elements = inst.operands().flatMap((operand) => s.leaves(operand));
  const mask = isOp(inst, 'shufflevector') ? inst.data.mask : [];
  return mask.map((index) => elements[index] ?? poisonElement(s, inst));
}

export const AGGREGATE_RULES: Rules = {
  extractvalue: extractValue,
  insertvalue: insertValue,
  extractelement: extractElement,
  insertelement: insertElement,
  shufflevector: shuffle,
};
