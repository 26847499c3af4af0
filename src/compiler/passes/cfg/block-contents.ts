import type { Block } from '../../ir/block.ts';
import { isDebugCall } from '../../ir/calls.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { onlyIncomingValue } from '../../ir/phi.ts';

function isCode(inst: Instruction): boolean {
  return inst.opcode !== 'phi' && !inst.isTerminator && !isDebugCall(inst);
}

/** What a block does besides merging values and branching. */
export function codeOf(block: Block): Instruction[] {
  return [...block.instructions].filter(isCode);
}

export function firstCode(block: Block): Instruction | undefined {
  for (const inst of block.instructions) if (isCode(inst)) return inst;
  return undefined;
}

export function lastCode(block: Block): Instruction | undefined {
  for (let inst = block.instructions.last; inst; inst = inst.previous) if (isCode(inst)) return inst;
  return undefined;
}

export function isDeadEnd(block: Block): boolean {
  return block.terminator.opcode === 'unreachable' && !firstCode(block);
}

/** Replaces the phis of `block` that merge only one value, as losing an edge leaves them. Says if there were any. */
export function foldTrivialPhis(block: Block): boolean {
  const count = block.instructions.size;
  for (const phi of block.phis()) {
    const only = onlyIncomingValue(phi);
    // A value from the block itself can be the only one in unreachable code, and would end up using itself.
    if (only && !(only.kind === 'instruction' && only.parent === block)) phi.replaceWith(only);
  }
  return block.instructions.size < count;
}
