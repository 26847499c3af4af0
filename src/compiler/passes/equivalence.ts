// When do two instructions compute the same value? Shared by `early-cse`, `gvn` and `simplifycfg`.

import { operatorOf, mirrorOf } from '../analysis/rewrite/vocabulary.ts';
import type { AttributeList } from '../ir/attributes.ts';
import { isDebugCall } from '../ir/calls.ts';
import { isConstant } from '../ir/constants.ts';
import { canDuplicate, isConvergent, mayWriteMemory } from '../ir/effects.ts';
import { isLocal } from '../ir/function.ts';
import type { Instruction } from '../ir/instruction.ts';
import { incomingEntries, type Phi } from '../ir/phi.ts';
import type { Type } from '../ir/types.ts';
import type { Value } from '../ir/value.ts';
import { mapShort, sameItems } from '../support/lists.ts';
import { mixHash } from '../support/hash.ts';

/**
 * Gives one number to instructions that apply one operation to the same operands, flags aside. If they read memory,
 * that must be the same too, which is for the caller to see to. Numbers count from zero.
 */
export class ExpressionNumbers {
  private readonly byHash = new Map<number, Expression>();
  private count = 0;

  /** Undefined for what cannot be shared, such as a convergent call, which also depends on the active lanes. */
  numberOf(inst: Instruction): number | undefined {
    if (!isShareable(inst)) return undefined;
    const parts = inst.is('phi') ? partsOfPhi(inst) : mapShort(inst.operandUses, ({ value }) => identify(value));
    let operator = operatorOf(inst);
    const mirror = mirrorOf(operator);
    const first = inst.opcode === 'call' ? 1 : 0;
    if (mirror && parts[first] > parts[first + 1]) {
      [operator, parts[first], parts[first + 1]] = [mirror, parts[first + 1], parts[first]];
    }
    const { type } = inst;
    const details = detailsOf(inst);
    const hash = parts.reduce(mixHash, operator.length);
    const older = this.byHash.get(hash);
    for (let known = older; known; known = known.older) {
      const isSame = known.operator === operator && known.type === type && known.details === details;
      if (isSame && sameItems(known.parts, parts)) return known.number;
    }
    this.byHash.set(hash, { operator, type, details, parts, older, number: this.count });
    return this.count++;
  }
}

interface Expression {
  readonly operator: string;
  readonly type: Type;
  readonly details: string | number;
  readonly parts: readonly number[];
  readonly number: number;
  /** The one before it with the same hash. */
  readonly older: Expression | undefined;
}

function partsOfPhi(phi: Phi): number[] {
  const parts = [phi.block.id];
  const entries = incomingEntries(phi).sort((a, b) => a.block.id - b.block.id);
  for (const { block, value } of entries) parts.push(block.id, identify(value));
  return parts;
}

function isShareable(inst: Instruction): boolean {
  const { type, opcodeClass } = inst;
  if (type.kind === 'void' || opcodeClass === 'terminator' || opcodeClass === 'memory' || opcodeClass === 'pad')
    return false;
  if (!inst.is('call')) return true;
  if (inst.data.bundles?.length || inst.data.tail === 'musttail' || isDebugCall(inst) || !canDuplicate(inst))
    return false;
  const hasOpaqueOperand = inst.operands().some(({ kind }) => kind === 'asm' || kind === 'metadata');
  return !hasOpaqueOperand && !mayWriteMemory(inst) && !isConvergent(inst);
}

/** `isShareable` rules out instructions with operands of other kinds, such as metadata. */
function identify(value: Value): number {
  return isLocal(value) ? value.id : isConstant(value) ? -value.key : 0;
}

function detailsOf(inst: Instruction): string | number {
  if (inst.is('call')) return spellAttributes(inst.data.attributes);
  if (inst.is('getelementptr')) return inst.data.sourceType.key;
  if (inst.is('fcmp')) return inst.data.predicate;
  if (inst.is('extractvalue') && inst.data.indices.length === 1) return inst.data.indices[0];
  if (inst.is('shufflevector')) return inst.data.mask.join();
  return inst.is('extractvalue') || inst.is('insertvalue') ? inst.data.indices.join() : '';
}

function spellAttributes({ result, parameters }: AttributeList): string {
  if (result.length === 0 && parameters.length === 0) return '';
  return [result, ...parameters].map((set) => set.map(({ name, value = '' }) => name + value).join()).join(';');
}

/** Metadata that makes a result poison when it is untrue, or lets it be less exact. */
const PROMISES = [
  'range',
  'nonnull',
  'align',
  'nofpclass',
  'fpmath',
  'tbaa',
  'alias.scope',
  'noalias',
  'invariant.load',
];

/** Prepares `kept` to serve the users of `dropped` too: it may promise only what both did. */
export function weakenToMatch(kept: Instruction, dropped: Instruction): void {
  kept.setFlags(kept.flags & dropped.flags);
  for (const name of PROMISES)
    if (kept.attachment(name) !== dropped.attachment(name)) kept.setAttachment(name, undefined);
  const precise = dropped.attachment('dx.precise');
  if (precise) kept.setAttachment('dx.precise', precise);
}
