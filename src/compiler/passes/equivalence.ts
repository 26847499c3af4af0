// When do two instructions compute the same value? Shared by `early-cse`, `gvn` and `simplifycfg`.

import { operatorOf, mirrorOf } from '../analysis/rewrite/vocabulary.ts';
import type { AttributeList } from '../ir/attributes.ts';
import { isDebugCall } from '../ir/calls.ts';
import { isConstant } from '../ir/constants.ts';
import { canDuplicate, isConvergent, mayWriteMemory } from '../ir/effects.ts';
import type { Instruction } from '../ir/instruction.ts';
import { incomingEntries } from '../ir/phi.ts';
import type { Value } from '../ir/value.ts';

/**
 * Equal for instructions that apply one operation to the same operands, flags aside. If they read memory, that must be
 * the same too. Undefined for what cannot be shared, such as a convergent call, which also depends on the active lanes.
 */
export function expressionKey(inst: Instruction): string | undefined {
  if (!isShareable(inst)) return undefined;
  if (inst.is('phi')) {
    const entries = incomingEntries(inst).map(({ block, value }) => `${block.id}:${identify(value)}`);
    return `phi ${inst.block.id} ${inst.type.key} ${entries.sort().join()}`;
  }
  const operands = inst.operands().map(identify);
  let operator = operatorOf(inst);
  const mirror = mirrorOf(operator);
  const first = inst.opcode === 'call' ? 1 : 0;
  if (mirror && operands[first] > operands[first + 1]) {
    [operator, operands[first], operands[first + 1]] = [mirror, operands[first + 1], operands[first]];
  }
  return `${operator} ${inst.type.key} ${detailsOf(inst)} ${operands.join()}`;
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

function identify(value: Value): string {
  if (value.kind === 'instruction') return `v${value.id}`;
  if (isConstant(value)) return `c${value.key}`;
  return 'id' in value ? `v${value.id}` : value.kind;
}

function detailsOf(inst: Instruction): string | number {
  if (inst.is('call')) return spellAttributes(inst.data.attributes);
  if (inst.is('getelementptr')) return inst.data.sourceType.key;
  if (inst.is('fcmp')) return inst.data.predicate;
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
