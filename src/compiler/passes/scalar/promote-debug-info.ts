// A promoted variable has no address any more, so the debugger is told each value that it takes instead.

import { poisonConstant } from '../../ir/constants.ts';
import { declaredBits, eraseNotes, noteVariable, type VariableNote, variableNotes } from '../../ir/debug-info.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { MetadataNode } from '../../ir/metadata.ts';
import type { Value } from '../../ir/value.ts';

type Slot = Instruction<'alloca'>;

export class PromotedVariables {
  private readonly fn: Func;
  private readonly declarations = new Map<Value, VariableNote[]>();
  private readonly obsolete: VariableNote[] = [];

  constructor(fn: Func, slots: readonly Slot[]) {
    this.fn = fn;
    for (const slot of slots) if (slot.mentions) this.declarations.set(slot, []);
    for (const note of this.declarations.size > 0 ? variableNotes(fn) : []) {
      const declarations = this.declarations.get(note.subject.value);
      if (!declarations || (note.kind === 'value' && operationsOf(note)[0] !== 'DW_OP_deref')) continue;
      if (note.kind === 'declare')
        declarations.push({ ...note, kind: 'value', location: note.location && withoutLine(note.location) });
      this.obsolete.push(note);
    }
  }

  /** A store to part of a variable leaves its value unknown. */
  noteStore(slot: Slot, store: Instruction): void {
    const value = store.operand(0);
    for (const note of this.declarations.get(slot) ?? []) {
      noteVariable(note, describesWhole(note, slot) ? value : poisonConstant(value.type), store);
    }
  }

  notePhi(slot: Slot, phi: Instruction): void {
    const place = phi.block.firstInsertionPoint();
    for (const note of this.declarations.get(slot) ?? []) {
      if (place && describesWhole(note, slot)) noteVariable(note, phi, place);
    }
  }

  eraseDeclarations(): void {
    if (this.obsolete.length > 0) eraseNotes(this.fn, this.obsolete);
  }
}

function operationsOf({ expression }: VariableNote): unknown[] {
  return expression.fields.map(({ value }) => value);
}

/** The line of the declaration would make a debugger jump back there at every assignment. */
function withoutLine(location: MetadataNode): MetadataNode {
  const scopes = location.fields.filter(({ name }) => name === 'scope' || name === 'inlinedAt');
  return { ...location, distinct: false, sourceNumber: undefined, fields: [{ name: 'line', value: '0' }, ...scopes] };
}

/** Whether a value of the slot's type stands for all that the note is about. */
function describesWhole(note: VariableNote, slot: Slot): boolean {
  const operations = operationsOf(note);
  if (operations[0] === 'DW_OP_deref') return operations.length === 1;
  const fragment = operations.findIndex((each) => each === 'DW_OP_LLVM_fragment' || each === 'DW_OP_bit_piece');
  const bits = fragment >= 0 ? Number(operations[fragment + 2]) : declaredBits(note.variable);
  if (bits !== undefined) return slot.function.module.layout.allocSize(slot.data.allocatedType) * 8 >= bits;
  const count = slot.operand(0);
  return count.kind === 'int' && count.value === 1n;
}
