// Rules that keep one copy of what all arms of a branch start or end with.

import { underlyingObject } from '../../../ir/addressing.ts';
import { hasAttribute } from '../../../ir/attributes.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { isConstant } from '../../../ir/constants.ts';
import { isConvergent } from '../../../ir/effects.ts';
import { type Instruction, isOp } from '../../../ir/instruction.ts';
import { Flag, OPCODES } from '../../../ir/opcodes.ts';
import { incomingValue } from '../../../ir/phi.ts';
import { forgetVariables } from '../../../ir/source-variables.ts';
import { branchCondition, unconditionalTarget } from '../../../ir/terminators.ts';
import { counted, nameOf } from '../../../pass/wording.ts';
import { weakenToMatch } from '../../equivalence.ts';
import { firstCode, lastCode } from '../block-contents.ts';
import type { RuleContext } from './rule.ts';

export function hoistCommonCode(block: Block, { hoists }: RuleContext): string | undefined {
  const { terminator } = block;
  const arms = terminator.successors();
  if (!hoists || !branchCondition(terminator) || !arms.every((arm) => arm.hasOneUse && !arm.address)) return undefined;
  let count = 0;
  for (
    let row = alikeRow(arms, firstCode);
    row && differingOperands(row).length === 0;
    row = alikeRow(arms, firstCode)
  ) {
    if (row[0].operands().some((operand) => isOp(operand, 'phi') && arms.includes(operand.block))) break;
    keepOne(row, terminator);
    count++;
  }
  return count > 0
    ? `Hoisted ${counted(count, 'instruction')} that every arm began with into ${nameOf(block)}`
    : undefined;
}

/** One operand may differ between the arms: a phi then picks it. */
export function sinkCommonCode(join: Block, { sinks, loopHeaders }: RuleContext): string | undefined {
  if (!sinks || !join.hasUses || join.hasOneUse || loopHeaders.has(join)) return undefined;
  const arms = join.predecessors();
  if (!arms.every((arm) => unconditionalTarget(arm.terminator))) return undefined;
  let count = 0;
  for (let row = alikeRow(arms, lastCode); row && canSink(row, join); row = alikeRow(arms, lastCode)) {
    sinkRow(row, join);
    count++;
  }
  return count > 0 ? `Sank ${counted(count, 'instruction')} that every arm ended with into ${nameOf(join)}` : undefined;
}

/** One instruction from each arm, if they all do the same thing and may be merged. */
function alikeRow(arms: readonly Block[], pick: (arm: Block) => Instruction | undefined): Instruction[] | undefined {
  const row = arms.flatMap((arm) => pick(arm) ?? []);
  const isAlike = row.length === arms.length && row.every((inst) => isSameOperation(inst, row[0]));
  return isAlike && canMerge(row[0]) ? row : undefined;
}

/** A merged convergent call would be run by the lanes of all arms together. */
function canMerge(inst: Instruction): boolean {
  if (inst.opcode === 'alloca' || OPCODES[inst.opcode] === 'pad' || inst.type.kind === 'token') return false;
  return !isConvergent(inst) && !(inst.is('call') && inst.data.tail === 'musttail');
}

function isSameOperation(a: Instruction, b: Instruction): boolean {
  return (
    a.opcode === b.opcode &&
    a.type === b.type &&
    a.hasFlag(Flag.volatile) === b.hasFlag(Flag.volatile) &&
    a.operandCount === b.operandCount &&
    a.operandUses.every(({ value, index }) => value.type === b.operand(index).type) &&
    isSamePayload(a.data, b.data)
  );
}

/** Payloads are shallow plain data, apart from types, which are interned and have a `key`. */
function isSamePayload(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || 'key' in a) return false;
  return Object.keys({ ...a, ...b }).every((field) => isSamePayload(Reflect.get(a, field), Reflect.get(b, field)));
}

function differingOperands([first, ...others]: readonly Instruction[]): number[] {
  return [...first.operandUses.keys()].filter((at) => others.some((other) => other.operand(at) !== first.operand(at)));
}

function keepOne([kept, ...others]: readonly Instruction[], place: Instruction): void {
  for (const other of others) {
    weakenToMatch(kept, other);
    for (const { name, node } of kept.attachments) {
      if (name !== 'dbg' && !name.startsWith('dx.') && other.attachment(name) !== node)
        kept.setAttachment(name, undefined);
    }
    other.replaceWith(kept);
  }
  kept.leaveDebugRecords();
  kept.moveBefore(place);
}

function canSink(row: readonly Instruction[], join: Block): boolean {
  const isMergedBy = (user: Instruction): boolean =>
    user.is('phi') && user.parent === join && row.every((inst) => incomingValue(user, inst.block) === inst);
  const differing = differingOperands(row);
  return (
    row.every((inst) => inst.users().every(isMergedBy)) &&
    differing.length <= 1 &&
    differing.every((index) => row.every((inst) => mayBePhi(inst, index)))
  );
}

/** Some operands must be constants, and a phi of stack slots would keep them all in memory. */
function mayBePhi(inst: Instruction, index: number): boolean {
  const operand = inst.operand(index);
  if (inst.opcode === 'call' || isOp(underlyingObject(operand), 'alloca') || operand.type.kind === 'token')
    return false;
  if (operand.kind === 'argument' && hasAttribute(operand.attributes, 'swifterror')) return false;
  const gainsFromConstant = /^(getelementptr|[us]div|[us]rem|extractelement|insertelement)$/.test(inst.opcode);
  return !(gainsFromConstant && index > 0 && isConstant(operand));
}

function sinkRow(row: readonly Instruction[], join: Block): void {
  const [kept] = row;
  const merging = new Set(kept.users());
  // Each was some variable on its own path only.
  row.forEach(forgetVariables);
  for (const index of differingOperands(row)) {
    const operand = kept.operand(index);
    const entries = row.map((inst) => ({ value: inst.operand(index), block: inst.block }));
    const name = `${operand.kind === 'instruction' ? operand.name : ''}.sink`;
    kept.setOperand(index, Builder.atStart(join, kept).phi(operand.type, entries, name));
  }
  keepOne(row, join.firstNonPhi() ?? join.terminator);
  for (const phi of merging) phi.replaceWith(kept);
}
