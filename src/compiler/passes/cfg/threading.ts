// Threading sends an edge straight to where the branch at its end is known to go, through a copy of the block between.

import { factsOnEdge, valueGiven } from '../../analysis/implied-conditions.ts';
import { SsaUpdater } from '../../ir/ssa-updater.ts';
import { depthFirstSearch, isAncestor } from '../../graph/orders.ts';
import { blockGraph } from '../../analysis/block-graph.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { isDebugCall } from '../../ir/calls.ts';
import { canSplitEdge, removePhiEntries } from '../../ir/cfg-edits.ts';
import { cloneInstruction, remapInstruction, type ValueMap } from '../../ir/clone.ts';
import { type Constant, isConstant } from '../../ir/constants.ts';
import { canDuplicate, eraseIfDead, isConvergent, isRemovable } from '../../ir/effects.ts';
import { foldInstruction } from '../../ir/fold/fold.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { addIncoming, blockOfUse, incomingValue } from '../../ir/phi.ts';
import { copyVariables } from '../../ir/source-variables.ts';
import { branchCondition, targetFor } from '../../ir/terminators.ts';
import type { Use, Value } from '../../ir/value.ts';
import { codeOf } from './block-contents.ts';
import type { RuleContext } from './simplify/rule.ts';

export interface Thread {
  readonly from: Block;
  readonly through: Block;
  readonly to: Block;
}

/** The targets of back edges. Threading into or through one could give its loop a second entry. */
export function findLoopHeaders(fn: Func): Set<Block> {
  const { cfg, blocks } = blockGraph(fn);
  const search = depthFirstSearch(cfg);
  return new Set(blocks.filter((_, node) => cfg.predecessors[node].some((from) => isAncestor(search, node, from))));
}

/** An edge into `block` on which its branch is decided, if the block has at most `maxSize` instructions to copy. */
export function findThread(
  block: Block,
  { loopHeaders, convergence }: RuleContext,
  maxSize: number,
): Thread | undefined {
  if (!branchCondition(block.terminator) || block.hasOneUse || loopHeaders.has(block)) return undefined;
  const code = codeOf(block);
  // Each copy of a convergent call would be run by only some of the lanes.
  if (code.length > maxSize || !code.every((inst) => canDuplicate(inst) && !isConvergent(inst))) return undefined;
  for (const from of new Set(block.predecessors())) {
    const to = canSplitEdge(from, block) ? targetComingFrom(from, block) : undefined;
    if (to && !loopHeaders.has(to) && convergence.allowsThreading(from, block, to)) return { from, through: block, to };
  }
  return undefined;
}

function targetComingFrom(from: Block, block: Block): Block | undefined {
  const facts = factsOnEdge(from, block);
  const local = new Map<Value, Constant | undefined>();
  const onEdge = (value: Value): Constant | undefined => (isConstant(value) ? value : valueGiven(value, facts));
  const valueOf = (value: Value): Constant | undefined => (local.has(value) ? local.get(value) : onEdge(value));

  for (const phi of block.phis()) local.set(phi, onEdge(incomingValue(phi, from)));
  for (const inst of codeOf(block)) {
    local.set(inst, isRemovable(inst) ? (foldInstruction(inst, valueOf) ?? onEdge(inst)) : undefined);
  }
  const outcome = valueOf(block.terminator.operand(0));
  return outcome?.kind === 'int' ? targetFor(block.terminator, outcome) : undefined;
}

export function usesOutside(inst: Instruction): Use[] {
  return inst.uses().filter((use) => blockOfUse(use) !== inst.parent);
}

/** Returns the copy. */
export function threadEdge({ from, through, to }: Thread, name: string): Block {
  const copy = through.function.createBlock(name, from.next, through);
  const copies: ValueMap = new Map(through.phis().map((phi) => [phi, incomingValue(phi, from)]));
  const builder = Builder.atEnd(copy, through.terminator);
  for (const inst of through.instructions) {
    if (inst.opcode === 'phi' || inst.isTerminator || isDebugCall(inst)) continue;
    const clone = builder.insert(cloneInstruction(inst), inst.name);
    copyVariables(clone, inst);
    remapInstruction(clone, copies);
    copies.set(inst, (isRemovable(clone) ? foldInstruction(clone) : undefined) ?? clone);
  }
  builder.br(to);
  for (const phi of to.phis()) {
    const value = incomingValue(phi, through);
    addIncoming(phi, copies.get(value) ?? value, copy);
  }
  removePhiEntries(from, through, Infinity);
  from.terminator.replaceOperand(through, copy);

  for (const [original, twin] of copies) mergeWithCopy(original as Instruction, twin, copy);
  for (const inst of [...copy.instructions].reverse()) eraseIfDead(inst);
  return copy;
}

function mergeWithCopy(original: Instruction, twin: Value, copy: Block): void {
  const uses = usesOutside(original);
  if (uses.length === 0) return;
  const updater = new SsaUpdater(original.type, original.name, original);
  updater.define(original.block, original);
  updater.define(copy, twin);
  for (const use of uses) updater.rewriteUse(use);
}
