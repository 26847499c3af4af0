// Which outputs of a shader depend on which inputs, through values, memory and branches.

import { blocksInReversePostorder } from '../../../analysis/block-graph.ts';
import { postDominatorTree } from '../../../analysis/dominators.ts';
import { memoryAccess, underlyingObject } from '../../../ir/addressing.ts';
import type { Block } from '../../../ir/block.ts';
import type { Func } from '../../../ir/function.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import type { Value } from '../../../ir/value.ts';

/**
 * Spreads sets of inputs, as bit masks, from the instructions in `sources` to all that they may influence. A variable
 * counts as one value, whatever is stored in it and when.
 */
export function influences(fn: Func, sources: ReadonlyMap<Value, bigint>): ReadonlyMap<Value, bigint> {
  const masks = new Map(sources);
  const controlled = controlledBlocks(fn);
  const blocks = blocksInReversePostorder(fn);
  const maskOf = (value: Value): bigint => masks.get(value) ?? 0n;
  let grew = true;
  const widen = (value: Value, mask: bigint): boolean => {
    const old = maskOf(value);
    if ((old | mask) === old) return false;
    masks.set(value, old | mask);
    return true;
  };
  // The mask of a block is what decides whether it runs. What runs earlier needs another round to learn of it.
  while (grew) {
    grew = false;
    for (const block of blocks) {
      for (const inst of block.instructions) {
        const access = memoryAccess(inst);
        const object = access && underlyingObject(access.pointer);
        let mask = maskOf(block) | (object ? maskOf(object) : 0n);
        for (const input of inputsOf(inst)) mask |= maskOf(input);
        if (widen(inst, mask)) grew = true;
        if (object && inst.opcode !== 'load' && widen(object, mask)) grew = true;
      }
      for (const other of controlled.get(block) ?? []) if (widen(other, maskOf(block.terminator))) grew = true;
    }
  }
  return masks;
}

/** A phi also depends on the branches that lead to it. */
function inputsOf(inst: Instruction): Value[] {
  if (inst.is('phi')) return [...inst.operands(), ...inst.data.blocks.map(({ terminator }) => terminator)];
  return inst.isTerminator ? inst.operands().filter(({ kind }) => kind !== 'block') : inst.operands();
}

/** For each branch, the blocks that run or not by its choice: those before its ways meet again. */
function controlledBlocks(fn: Func): Map<Block, Block[]> {
  const controlled = new Map<Block, Block[]>();
  for (const block of fn.blocks) {
    if (block.successors().length < 2) continue;
    const tree = postDominatorTree(fn);
    const [join, found] = [tree.idom(block), new Set<Block>()];
    for (const successor of block.successors()) {
      for (let next: Block | undefined = successor; next && next !== join; next = tree.idom(next)) found.add(next);
    }
    controlled.set(block, [...found]);
  }
  return controlled;
}
