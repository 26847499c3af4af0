// A phi has one entry for each incoming edge, so a block that branches here twice is listed twice.

import { defined } from '../support/assert.ts';
import type { Block } from './block.ts';
import type { Instruction } from './instruction.ts';
import type { Use, Value } from './value.ts';

export type Phi = Instruction<'phi'>;

export interface Incoming {
  readonly value: Value;
  readonly block: Block;
}

export function incomingEntries(phi: Phi): Incoming[] {
  return phi.data.blocks.map((block, index) => ({ value: phi.operand(index), block }));
}

export function incomingValue(phi: Phi, from: Block): Value {
  return defined(phi.operandUses[phi.data.blocks.indexOf(from)], "a phi's entry for a predecessor").value;
}

export function addIncoming(phi: Phi, value: Value, from: Block): void {
  phi.data.blocks.push(from);
  phi.appendOperand(value);
}

/** Sets every entry for `from`. */
export function setIncomingValue(phi: Phi, from: Block, value: Value): void {
  phi.data.blocks.forEach((block, index) => {
    if (block === from) phi.setOperand(index, value);
  });
}

export function setIncomingBlock(phi: Phi, index: number, from: Block): void {
  phi.data.blocks[index] = from;
  phi.touch();
}

/** Keeps the order of the remaining entries. */
export function removeIncomingWhere(phi: Phi, drop: (block: Block, index: number) => boolean): void {
  const { blocks } = phi.data;
  const dropped = blocks.map(drop);
  if (!dropped.includes(true)) return;
  phi.removeOperands((index) => dropped[index]);
  phi.update({ blocks: blocks.filter((_, index) => !dropped[index]) });
}

/** Relabels the entries for `old` in every phi of `block`. */
export function replaceIncomingBlock(block: Block, old: Block, replacement: Block): void {
  for (const phi of block.phis()) {
    phi.data.blocks.forEach((from, index) => {
      if (from === old) setIncomingBlock(phi, index, replacement);
    });
  }
}

/** The one value that a phi merges, not counting itself. */
export function onlyIncomingValue(phi: Phi): Value | undefined {
  let only: Value | undefined;
  for (const { value } of phi.operandUses) {
    if (value === phi || value === only) continue;
    if (only) return undefined;
    only = value;
  }
  return only;
}

/** Where a use happens: for a phi, at the end of the incoming block. */
export function blockOfUse({ user, index }: Use): Block {
  return user.is('phi') ? user.data.blocks[index] : user.block;
}
