/** Cutting a string of bits into different pieces, for bitcasts, loads, stores and arguments. */
import { immediate } from '../../mir/operand.ts';
import type { Emitter } from './emitter.ts';
import { extend, or, shiftLeft, shiftRight } from './word-ops.ts';
import { areScalar, isConstantWord, sameWord, UNDEFINED, ZERO, type Word } from './words.ts';

/** At most 32 bits of the string. */
export interface Field {
  readonly offset: number;
  readonly bits: number;
}

/** A field that is held in the low bits of a word. */
export interface Piece extends Field {
  readonly word: Word;
}

/** A field that is held in `word` from bit `from` up. */
interface Run extends Piece {
  readonly from: number;
}

/** `v_perm_b32` selector for the low halves of its sources. */
const LOW_HALVES = 0x05040100;

/** The fields of at most one word that cover `bits` bits. */
export function wordFields(offset: number, bits: number): Field[] {
  const fields: Field[] = [];
  for (let at = 0; at < bits; at += 32) fields.push({ offset: offset + at, bits: Math.min(32, bits - at) });
  return fields;
}

/** A word for each field, with unspecified upper bits. Both lists are in order. Bits that no piece holds are zero. */
export function regroup(e: Emitter, pieces: readonly Piece[], fields: readonly Field[]): Word[] {
  let first = 0;
  return fields.map((field) => {
    while (first < pieces.length && pieces[first].offset + pieces[first].bits <= field.offset) first++;
    let end = first;
    while (end < pieces.length && pieces[end].offset < field.offset + field.bits) end++;
    return assemble(e, runsWithin(e, pieces.slice(first, end), field), field.bits);
  });
}

/** Offsets of the result count from the field's. Pieces that were cut from one word are joined up again. */
function runsWithin(e: Emitter, pieces: readonly Piece[], field: Field): Run[] {
  const runs: Run[] = [];
  for (const piece of pieces) {
    if (piece.word === UNDEFINED) continue;
    const start = Math.max(piece.offset, field.offset);
    const bits = Math.min(piece.offset + piece.bits, field.offset + field.bits) - start;
    const run = { word: piece.word, from: start - piece.offset, offset: start - field.offset, bits };
    const { shifted } = e.factsOf(run.word);
    const last = runs.at(-1);
    const isContinuation =
      last &&
      shifted &&
      sameWord(shifted.source, last.word) &&
      shifted.amount + run.from === last.from + last.bits &&
      last.from + last.bits + bits <= 32 &&
      last.offset + last.bits === run.offset;
    if (isContinuation) runs[runs.length - 1] = { ...last, bits: last.bits + bits };
    else runs.push(run);
  }
  return runs;
}

function assemble(e: Emitter, runs: readonly Run[], bits: number): Word {
  if (runs.length === 0) return UNDEFINED;
  const parts = runs.map(({ word, from }) => shiftRight(e, word, immediate(from)));
  const areHalves = runs.length === 2 && runs.every((run) => run.bits === 16) && !parts.some(isConstantWord);
  if (areHalves && e.has('v_perm_b32')) {
    if (areScalar(...parts)) return e.op('s_pack_ll_b32_b16', parts);
    if (!e.fitsUnsigned(parts[0], 16)) return e.op('v_perm_b32', [parts[1], parts[0], immediate(LOW_HALVES)]);
  }
  return runs.reduce<Word>((result, run, at) => {
    const isTopmost = run.offset + run.bits === bits;
    const clean = isTopmost ? parts[at] : extend(e, parts[at], run.bits, false);
    return or(e, shiftLeft(e, clean, immediate(run.offset)), result);
  }, ZERO);
}
