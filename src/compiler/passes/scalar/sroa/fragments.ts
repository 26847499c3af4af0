// When a variable's slot is split, the debugger is told which fragment of the variable each new slot holds.

import { declaredBits, eraseNotes, fragmentOf, noteVariable, variableNotes } from '../../../ir/debug-info.ts';
import type { VariableNote } from '../../../ir/debug-info.ts';
import type { Func } from '../../../ir/function.ts';
import type { MetadataNode } from '../../../ir/metadata.ts';
import type { Value } from '../../../ir/value.ts';
import type { Slot } from './accesses.ts';

export class Fragments {
  private readonly fn: Func;
  private readonly declarations = new Map<Value, VariableNote[]>();
  private readonly pieces: { readonly slot: Slot; readonly piece: Slot; readonly offset: number }[] = [];

  constructor(fn: Func, slots: readonly Slot[]) {
    this.fn = fn;
    for (const slot of slots) if (slot.mentions) this.declarations.set(slot, []);
    for (const note of this.declarations.size > 0 ? variableNotes(fn) : []) {
      if (note.kind === 'declare') this.declarations.get(note.subject.value)?.push(note);
    }
  }

  /** `piece` takes over the bytes of `slot` from `offset` on. */
  add(slot: Slot, piece: Slot, offset: number): void {
    if (this.declarations.has(slot)) this.pieces.push({ slot, piece, offset });
  }

  /** A slot that lost any piece no longer holds its variable. */
  finish(): void {
    const obsolete = new Set<VariableNote>();
    for (const { slot, piece, offset } of this.pieces) {
      for (const note of this.declarations.get(slot) ?? []) {
        obsolete.add(note);
        const expression = expressionFor(note, piece, 8 * offset);
        if (expression && piece.next) noteVariable({ ...note, expression }, piece, piece.next);
      }
    }
    if (obsolete.size > 0) eraseNotes(this.fn, [...obsolete]);
  }
}

/** Undefined if the piece reaches past what the note is about, or the note computes the variable's address. */
function expressionFor({ expression, variable }: VariableNote, piece: Slot, start: number): MetadataNode | undefined {
  const { layout, dialect } = piece.function.module;
  const bits = 8 * layout.storeSize(piece.data.allocatedType);
  const outer = fragmentOf(expression);
  const limit = outer?.bits ?? declaredBits(variable);
  if (!outer || limit === undefined || start + bits > limit) return undefined;
  if (bits === limit) return expression;
  const operands = [dialect === 'dxc' ? 'DW_OP_bit_piece' : 'DW_OP_LLVM_fragment', outer.start + start, bits];
  const fields = [...outer.addressSpace, ...operands.map((operand) => ({ name: '', value: String(operand) }))];
  return { ...expression, sourceNumber: undefined, fields };
}
