// The ways in which passes change control flow. Each keeps phis in step with edges: one entry an edge.
// Dominator trees follow through the function's `cfgListener`.

import { assert } from '../support/assert.ts';
import type { Block } from './block.ts';
import { Builder } from './builder.ts';
import { poisonConstant } from './constants.ts';
import { eraseIfDead } from './effects.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import {
  addIncoming,
  incomingEntries,
  removeIncomingWhere,
  replaceIncomingBlock,
  setIncomingBlock,
  type Phi,
} from './phi.ts';
import { branchCondition, switchEdgeFor } from './terminators.ts';
import type { Use, Value } from './value.ts';

/** The terminator operands that are a block's outgoing edges, in successor order. */
export function outgoingEdges(block: Block): Use[] {
  return block.terminator.operandUses.filter((use) => use.value.kind === 'block');
}

/** Drops the phi entries of `count` edges from `from` to `to`, for a caller that removes those edges. */
export function removePhiEntries(from: Block, to: Block, count = 1): void {
  for (const phi of to.phis()) {
    let left = count;
    removeIncomingWhere(phi, (block) => block === from && left-- > 0);
  }
}

/** Points an edge at `target`. `valueFor` gives the new entry of each phi there. */
export function redirectEdge(edge: Use, target: Block, valueFor: (phi: Phi) => Value): void {
  const from = edge.user.block;
  for (const phi of target.phis()) addIncoming(phi, valueFor(phi), from);
  removePhiEntries(from, edge.value as Block);
  edge.set(target);
}

/** Whether edges from `from` to `to` can be split or redirected. */
export function canSplitEdge(from: Block, to: Block): boolean {
  return !to.isExceptionPad && from.terminator.opcode !== 'indirectbr' && from.terminator.opcode !== 'callbr';
}

/** Puts a new block on one edge, right after the edge's source. Twin edges stay as they are. */
export function splitEdge(edge: Use, name?: string): Block {
  const from = edge.user.block;
  const to = edge.value as Block;
  const middle = from.function.createBlock(name ?? `${from.name}.${to.name}_crit_edge`, from.next, edge.user);
  Builder.atEnd(middle, edge.user).br(to);
  edge.set(middle);
  for (const phi of to.phis()) setIncomingBlock(phi, phi.data.blocks.indexOf(from), middle);
  return middle;
}

/** Moves `first` and all after it to a new block, and ends the old block with a branch there. */
export function splitBlock(first: Instruction, name: string): Block {
  const head = first.block;
  const tail = head.function.createBlock(name, head.next, head);
  moveInstructions(first, tail);
  Builder.atEnd(head, first).br(tail);
  for (const successor of new Set(tail.successors())) replaceIncomingBlock(successor, head, tail);
  return tail;
}

/**
 * Sends every edge from `predecessors` through one new block in front of `block`. Their phi entries are merged there,
 * in a new phi where they differ, or always if `alwaysPhi` is set, as LCSSA form needs at a loop exit.
 */
export function splitPredecessors(block: Block, predecessors: Iterable<Block>, name: string, alwaysPhi = false): Block {
  const sources = new Set(predecessors);
  const funnel = block.function.createBlock(name, block, block);
  const branch = Builder.atEnd(funnel, block.firstNonPhi()).br(block);
  for (const source of sources) source.terminator.replaceOperand(block, funnel);
  for (const phi of block.phis()) {
    const moved = incomingEntries(phi).filter((entry) => sources.has(entry.block));
    const needsPhi = alwaysPhi || moved.some(({ value }) => value !== moved[0].value);
    const merged = needsPhi
      ? Builder.before(branch, phi).phi(phi.type, moved.toReversed(), `${phi.name}.ph`)
      : (moved.at(0)?.value ?? poisonConstant(phi.type));
    removeIncomingWhere(phi, (from) => sources.has(from));
    addIncoming(phi, merged, funnel);
  }
  return funnel;
}

/**
 * Ends `block` with what `build` makes instead. The new terminator's edges must be among the old one's: the others
 * lose their phi entries. Operands that become dead are erased.
 */
export function replaceTerminator(block: Block, build: (builder: Builder) => Instruction): Instruction {
  const old = block.terminator;
  const replacement = build(Builder.before(old));
  const lostEdges = new Map<Block, number>();
  for (const successor of old.successors()) lostEdges.set(successor, (lostEdges.get(successor) ?? 0) + 1);
  for (const successor of replacement.successors()) lostEdges.set(successor, (lostEdges.get(successor) ?? 0) - 1);
  for (const [successor, count] of lostEdges) {
    assert(count >= 0, 'a replacement terminator adds no edge');
    if (count > 0) removePhiEntries(block, successor, count);
  }
  const operands = old.operands();
  old.replaceWith(poisonConstant(old.type));
  for (const operand of operands) eraseIfDead(operand);
  return replacement;
}

/**
 * Leaves `block` one edge, to `target`, which must be a successor. Twin edges to it collapse into that one. `known` is
 * the value of a switch's condition, if the caller knows it, and tells the views which of the twins was taken.
 */
export function foldTerminator(block: Block, target: Block, known?: Value): void {
  const old = block.terminator;
  const value = known ?? branchCondition(old);
  const takenEdge = old.is('switch') && value?.kind === 'int' ? switchEdgeFor(old, value) : undefined;
  const loop = old.attachment('llvm.loop');
  const branch = replaceTerminator(block, (builder) => builder.br(target));
  branch.setAttachment('llvm.loop', loop);
  if (takenEdge !== undefined) branch.origin = { ...branch.origin, takenEdge };
}

/** Replaces `first` and all after it in its block with `unreachable`. */
export function cutBlockAt(first: Instruction): void {
  const { block } = first;
  for (const successor of new Set(block.successors())) removePhiEntries(block, successor, Infinity);
  const end = Builder.before(first).unreachable();
  while (end.next) end.next.replaceWith(poisonConstant(end.next.type));
}

/** Appends a block to its only predecessor, which must have no other successor. */
export function mergeIntoPredecessor(block: Block): void {
  const predecessor = block.singlePredecessor();
  assert(predecessor?.singleSuccessor() === block && predecessor !== block, 'merged blocks share their only edge');
  for (const phi of block.phis()) phi.replaceWith(phi.operand(0) === phi ? poisonConstant(phi.type) : phi.operand(0));
  for (const successor of new Set(block.successors())) replaceIncomingBlock(successor, block, predecessor);
  const branch = predecessor.terminator;
  moveInstructions(block.instructions.first, predecessor);
  branch.erase();
  block.function.removeBlock(block);
  if (predecessor.name === '') predecessor.setName(block.name);
}

/** Erases blocks that no other block branches to. One whose address is taken stays, holding only `unreachable`. */
export function eraseBlocks(blocks: Iterable<Block>): void {
  const dead = new Set(blocks);
  const survivors = new Set([...dead].flatMap((block) => block.successors()).filter((block) => !dead.has(block)));
  for (const survivor of survivors) {
    for (const phi of survivor.phis()) removeIncomingWhere(phi, (from) => dead.has(from));
  }
  for (const block of dead) for (const inst of block.instructions) inst.dropOperands();
  for (const block of dead) {
    assert(!block.hasUses, 'nothing branches to an erased block');
    for (const inst of block.instructions) inst.replaceWith(poisonConstant(inst.type));
    if (block.address) Builder.atEnd(block).unreachable();
    else block.function.removeBlock(block);
  }
}

export function reachableBlocks(fn: Func): Set<Block> {
  const reached = new Set([fn.entry]);
  for (const block of reached) for (const successor of block.successors()) reached.add(successor);
  return reached;
}

/** Erases the blocks that the entry cannot reach, and returns them. */
export function eraseUnreachableBlocks(fn: Func): Block[] {
  const reached = reachableBlocks(fn);
  const isEmptiedAlready = (block: Block): boolean =>
    block.address !== undefined && block.instructions.first?.opcode === 'unreachable' && !block.hasUses;
  const dead = [...fn.blocks].filter((block) => !reached.has(block) && !isEmptiedAlready(block));
  eraseBlocks(dead);
  return dead;
}

function moveInstructions(first: Instruction | undefined, destination: Block): void {
  for (let inst = first; inst;) {
    const { next } = inst;
    destination.insert(inst);
    inst = next;
  }
}
