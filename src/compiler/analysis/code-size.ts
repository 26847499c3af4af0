// A rough measure of code, for passes that weigh copying it.

import type { Block } from '../ir/block.ts';
import { isDebugCall } from '../ir/calls.ts';
import type { Instruction } from '../ir/instruction.ts';
import { unconditionalTarget } from '../ir/terminators.ts';
import { isLifetimeMarker } from './alias.ts';

/** The number of instructions that are likely to become machine code. */
export function codeSize(blocks: Iterable<Block>): number {
  let size = 0;
  for (const block of blocks) for (const inst of block.instructions) if (!isFree(inst)) size++;
  return size;
}

function isFree(inst: Instruction): boolean {
  if (['phi', 'bitcast', 'alloca'].includes(inst.opcode) || unconditionalTarget(inst)) return true;
  return isDebugCall(inst) || isLifetimeMarker(inst);
}
