/** An IR value of any type is selected as a flat list of its scalars, here called leaves. */
import { leafCount, MAX_COMPILED_ELEMENTS, TOO_MANY_ELEMENTS } from '../../../analysis/value-size.ts';
import type { DataLayout } from '../../../ir/data-layout.ts';
import { F16, I1, I16, memberCount, type Type } from '../../../ir/types.ts';
import type { Subtarget } from '../isa/subtarget.ts';
import { boolToWord, type Bool } from './emit/booleans.ts';
import { testLowBit } from './emit/compares.ts';
import type { Emitter } from './emit/emitter.ts';
import { regroup, wordFields, type Field, type Piece } from './emit/packing.ts';
import { wordCount, type Words } from './emit/words.ts';

/** An `i1` is a `Bool`. Anything else is words, and the bits above its width are unspecified. */
export type Leaf = Words | Bool;

/** Where a leaf lies when its value is in memory, in bits. */
export interface LeafSlot extends Field {
  readonly type: Type;
}

const MAX_LEAF_BITS = 2048;
const MAX_PAIRED_ELEMENTS = 32;

/** Whether the target works on this type with packed instructions. */
export function isHeldInPairs(type: Type, { has16BitInstructions }: Subtarget): boolean {
  if (!has16BitInstructions || type.kind !== 'vector' || (type.element !== F16 && type.element !== I16)) return false;
  return type.length % 2 === 0 && type.length <= MAX_PAIRED_ELEMENTS;
}

export function isBool(leaf: Leaf): leaf is Bool {
  return 'mask' in leaf;
}

export function asWords(e: Emitter, leaf: Leaf): Words {
  return isBool(leaf) ? [boolToWord(e, leaf)] : leaf;
}

export function asBool(e: Emitter, leaf: Leaf): Bool {
  return isBool(leaf) ? leaf : testLowBit(e, leaf[0]);
}

/** Refuses types that registers cannot hold. */
export function leafSlots(e: Emitter, type: Type): LeafSlot[] {
  if (leafCount(type) > MAX_COMPILED_ELEMENTS) e.refuse(TOO_MANY_ELEMENTS);
  const slots: LeafSlot[] = [];
  if (type.kind !== 'void') appendSlots(e, e.fn.source.module.layout, type, 0, slots);
  return slots;
}

function appendSlots(e: Emitter, layout: DataLayout, type: Type, offset: number, slots: LeafSlot[]): void {
  if (type.kind === 'int' || type.kind === 'float' || type.kind === 'pointer') {
    const bits = layout.sizeInBits(type);
    if (bits > MAX_LEAF_BITS) e.refuse(`Reconverge cannot compile integers wider than ${MAX_LEAF_BITS} bits`);
    slots.push({ type, offset, bits });
  } else if (type.kind === 'struct') {
    const { offsets } = layout.structLayout(type);
    type.fields.forEach((field, index) => appendSlots(e, layout, field, offset + 8 * offsets[index], slots));
  } else if (type.kind === 'array' || (type.kind === 'vector' && !type.scalable)) {
    const stride = type.kind === 'array' ? 8 * layout.allocSize(type.element) : layout.sizeInBits(type.element);
    const count = leafCount(type) === 0 ? 0 : memberCount(type);
    for (let index = 0; index < count; index++) appendSlots(e, layout, type.element, offset + index * stride, slots);
  } else {
    e.refuse(`Reconverge cannot compile ${type.kind === 'vector' ? 'scalable vector' : type.kind} types to GCN`);
  }
}

/** The bits of a value as they lie in memory. */
export function piecesOf(e: Emitter, leaves: readonly Leaf[], type: Type): Piece[] {
  return leafSlots(e, type).flatMap(({ offset, bits }, index) => {
    const words = asWords(e, leaves[index]);
    return wordFields(offset, bits).map((field, at) => ({ ...field, word: words[at] }));
  });
}

/** The value of `type` that those bits spell. */
export function leavesFrom(e: Emitter, pieces: readonly Piece[], type: Type): Leaf[] {
  const slots = leafSlots(e, type);
  const fields = slots.flatMap(({ offset, bits }) => wordFields(offset, bits));
  const words = regroup(e, pieces, fields);
  let next = 0;
  return slots.map((slot) => {
    const leaf = words.slice(next, (next += wordCount(slot.bits)));
    return slot.type === I1 ? asBool(e, leaf) : leaf;
  });
}

/** A value as the whole words that it fills in memory. */
export function packWords(e: Emitter, leaves: readonly Leaf[], type: Type): Words {
  return regroup(e, piecesOf(e, leaves, type), wordFields(0, e.fn.source.module.layout.sizeInBits(type)));
}

export function unpackWords(e: Emitter, words: Words, type: Type, firstBit = 0): Leaf[] {
  const pieces = words.map((word, at) => ({ word, offset: 32 * at - firstBit, bits: 32 }));
  return leavesFrom(e, pieces, type);
}
