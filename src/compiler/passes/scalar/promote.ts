/**
 * Turns stack slots into SSA values, by the classic construction: phis go on the iterated dominance frontier of the
 * stores, where the slot is live, and one walk over the CFG then gives each load the value last stored.
 *
 * Upstream counterpart: `PromoteMemToReg`, which also turns a load's `!nonnull` into an assumption.
 */
import { isLifetimeMarker } from '../../analysis/alias.ts';
import { dominatorTree } from '../../analysis/dominators.ts';
import { simplifyInstruction } from '../../analysis/simplify.ts';
import { reachableFrom } from '../../graph/orders.ts';
import type { Block } from '../../ir/block.ts';
import { Builder } from '../../ir/builder.ts';
import { intrinsicName } from '../../ir/calls.ts';
import { isZero, poisonConstant, undefConstant } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { Flag } from '../../ir/opcodes.ts';
import { addIncoming, type Phi } from '../../ir/phi.ts';
import { homeAt, markAssigned } from '../../ir/source-variables.ts';
import type { Use, Value } from '../../ir/value.ts';
import { Probe } from '../../support/probe.ts';
import { PromotedVariables } from './promote-debug-info.ts';

export type Slot = Instruction<'alloca'>;

export type PromotionEvent =
  | { readonly kind: 'start'; readonly slots: readonly Slot[] }
  /** `reading` are the blocks that load the slot before they store to it. */
  | { readonly kind: 'slot'; readonly slot: Slot; readonly storing: ReadonlySet<Block>; readonly reading: Block[] }
  | { readonly kind: 'one-store'; readonly slot: Slot; readonly block: Block }
  | { readonly kind: 'live'; readonly slot: Slot; readonly live: ReadonlySet<Block> }
  | { readonly kind: 'frontier'; readonly slot: Slot; readonly joins: readonly Block[] }
  | { readonly kind: 'phi'; readonly slot: Slot; readonly phi: Phi }
  /** `log` holds the values that the current ones replaced, oldest first. */
  | { readonly kind: 'renaming'; readonly current: ReadonlyMap<Slot, Value>; readonly log: readonly [Slot, Value][] }
  | { readonly kind: 'edge'; readonly from: Block | undefined; readonly to: Block; readonly isFirst: boolean }
  | { readonly kind: 'incoming'; readonly slot: Slot; readonly phi: Phi; readonly from: Block; readonly value: Value }
  | { readonly kind: 'rewrote'; readonly slot: Slot; readonly inst: Instruction; readonly value: Value }
  | { readonly kind: 'erased' }
  | { readonly kind: 'redundant'; readonly phi: Instruction; readonly value: Value };

export const promotionProbe = new Probe<PromotionEvent>();

/** Whether the slot is only loaded and stored whole, and its address goes nowhere. */
export function isPromotable(slot: Slot): boolean {
  return slot.uses().every((use) => isWholeAccess(use, slot) || isHint(use));
}

function isWholeAccess({ user, index }: Use, slot: Slot): boolean {
  const type = slot.data.allocatedType;
  if (user.hasFlag(Flag.volatile)) return false;
  return user.opcode === 'load' ? user.type === type : user.is('store') && index === 1 && user.operand(0).type === type;
}

/** A use that says something about the slot but does nothing to it, perhaps through a cast. */
function isHint({ user }: Use): boolean {
  const isMarker = (inst: Instruction): boolean => isLifetimeMarker(inst) || intrinsicName(inst) === 'llvm.assume';
  const isCast = ['bitcast', 'addrspacecast', 'getelementptr'].includes(user.opcode);
  return isCast ? user.operands().slice(1).every(isZero) && user.users().every(isMarker) : isMarker(user);
}

/** Every slot must be promotable. A load before any store reads undef. Returns the phis that each slot needed. */
export function promoteAllocas(fn: Func, slots: readonly Slot[]): Map<Slot, Phi[]> {
  if (slots.length === 0) return new Map();
  for (const slot of slots) for (const use of slot.uses()) if (!isWholeAccess(use, slot)) dropHint(use);
  promotionProbe.report?.({ kind: 'start', slots });
  const variables = new PromotedVariables(fn, slots);
  const phis = new Map(slots.map((slot) => [slot, placePhis(slot)]));
  rename(fn, phis, variables);

  for (const slot of slots) {
    // What is left is in unreachable code.
    for (const access of slot.users()) access.replaceWith(poisonConstant(access.type));
  }
  variables.eraseDeclarations();
  for (const slot of slots) slot.erase();
  const placed = [...phis.values()].flat();
  for (const phi of placed) addUnreachableEdges(phi);
  promotionProbe.report?.({ kind: 'erased' });
  removeRedundantPhis(fn, placed);
  return new Map([...phis].map(([slot, own]) => [slot, own.filter((phi) => phi.parent)]));
}

function dropHint(use: Use): void {
  const { user } = use;
  if (user.is('call') && !isLifetimeMarker(user)) {
    let end = 1 + user.data.argumentCount;
    const bundles = user.data.bundles?.map(({ tag, size }) => {
      end += size;
      return { tag: end - size <= use.index && use.index < end ? 'ignore' : tag, size };
    });
    user.update({ bundles });
    use.set(poisonConstant(use.value.type));
  } else {
    for (const castUse of user.uses()) dropHint(castUse);
    user.erase();
  }
}

function placePhis(slot: Slot): Phi[] {
  const firstAccess = new Map<Block, Instruction>();
  const storing = new Set<Block>();
  for (const access of slot.users()) {
    const first = firstAccess.get(access.block);
    if (!first || access.comesBefore(first)) firstAccess.set(access.block, access);
    if (access.opcode === 'store') storing.add(access.block);
  }
  const reading = [...firstAccess].filter(([, access]) => access.opcode === 'load').map(([block]) => block);
  promotionProbe.report?.({ kind: 'slot', slot, storing, reading });
  const dominators = dominatorTree(slot.function);
  const [onlyStoring] = storing;
  if (storing.size === 1 && reading.every((block) => dominators.strictlyDominates(onlyStoring, block))) {
    promotionProbe.report?.({ kind: 'one-store', slot, block: onlyStoring });
    return [];
  }

  const live = reachableFrom(reading, (block) => block.predecessors().filter((source) => !storing.has(source)));
  promotionProbe.report?.({ kind: 'live', slot, live });
  if (live.size === 0) return [];
  const joins = dominators.iteratedFrontier(storing, (block) => live.has(block));
  promotionProbe.report?.({ kind: 'frontier', slot, joins });
  return joins.map((block, version) => {
    const phi = Builder.atStart(block, slot).phi(slot.data.allocatedType, [], `${slot.name}.${version}`);
    promotionProbe.report?.({ kind: 'phi', slot, phi });
    return phi;
  });
}

/** Walks every edge depth first. A log of assignments is unwound on the way back, so no state is copied. */
function rename(fn: Func, phis: ReadonlyMap<Slot, readonly Phi[]>, variables: PromotedVariables): void {
  const slotOfPhi = new Map([...phis].flatMap(([slot, own]) => own.map((phi) => [phi, slot] as const)));
  const slots = new Map<Value, Slot>([...phis.keys()].map((slot) => [slot, slot]));
  const current = new Map<Slot, Value>();
  const log: [Slot, Value][] = [];
  const valueOf = (slot: Slot): Value => current.get(slot) ?? undefConstant(slot.data.allocatedType);
  const assign = (slot: Slot, value: Value): void => {
    log.push([slot, valueOf(slot)]);
    current.set(slot, value);
    markAssigned(value, homeAt(slot), fn.module.layout);
  };

  function rewrite(inst: Instruction): void {
    const isAccess = inst.opcode === 'load' || inst.opcode === 'store';
    const slot = inst.is('phi') ? slotOfPhi.get(inst) : isAccess && slots.get(inst.operand(inst.operandCount - 1));
    if (!slot) return;
    if (inst.opcode === 'phi') {
      assign(slot, inst);
      variables.notePhi(slot, inst);
    } else if (inst.opcode === 'load') {
      inst.replaceWith(valueOf(slot));
    } else {
      assign(slot, inst.operand(0));
      variables.noteStore(slot, inst);
      inst.erase();
    }
    promotionProbe.report?.({ kind: 'rewrote', slot, inst, value: valueOf(slot) });
  }

  promotionProbe.report?.({ kind: 'renaming', current, log });
  const visited = new Set<Block>();
  const edges: { from?: Block; to: Block; logLength: number }[] = [{ to: fn.entry, logLength: 0 }];
  for (let edge = edges.pop(); edge; edge = edges.pop()) {
    const { from, to } = edge;
    for (const [slot, value] of log.splice(edge.logLength).reverse()) current.set(slot, value);
    promotionProbe.report?.({ kind: 'edge', from, to, isFirst: !visited.has(to) });
    for (const phi of to.phis()) {
      const slot = slotOfPhi.get(phi);
      if (!slot || !from) continue;
      addIncoming(phi, valueOf(slot), from);
      promotionProbe.report?.({ kind: 'incoming', slot, phi, from, value: valueOf(slot) });
    }
    if (visited.has(to)) continue;
    visited.add(to);
    for (const inst of to.instructions) rewrite(inst);
    for (const next of to.successors().reverse()) edges.push({ from: to, to: next, logLength: log.length });
  }
}

function addUnreachableEdges(phi: Phi): void {
  const dominators = dominatorTree(phi.function);
  const { nodeOf } = dominators.graph;
  const sources = phi.block.predecessors().filter((source) => !dominators.isReachable(source));
  for (const source of sources.sort((a, b) => nodeOf(a) - nodeOf(b)))
    addIncoming(phi, poisonConstant(phi.type), source);
}

function removeRedundantPhis(fn: Func, phis: readonly Instruction[]): void {
  const dominators = dominatorTree(fn);
  const ours = new Set(phis);
  const pending = new Set(phis);
  for (const phi of pending) {
    pending.delete(phi);
    const value = phi.parent && simplifyInstruction(phi, dominators);
    if (!value) continue;
    for (const user of phi.users()) if (ours.has(user)) pending.add(user);
    phi.replaceWith(value);
    promotionProbe.report?.({ kind: 'redundant', phi, value });
  }
}
