// Readers of branches and switches.

import type { Block } from './block.ts';
import type { IntConstant } from './constants.ts';
import type { Func } from './function.ts';
import type { Instruction } from './instruction.ts';
import type { Value } from './value.ts';

export interface ConditionalBranch {
  readonly condition: Value;
  readonly ifTrue: Block;
  readonly ifFalse: Block;
}

export interface SwitchCase {
  readonly value: IntConstant;
  readonly target: Block;
}

export function conditionalBranch(inst: Instruction): ConditionalBranch | undefined {
  if (inst.opcode !== 'br' || inst.operandCount !== 3) return undefined;
  return { condition: inst.operand(0), ifTrue: inst.operand(1) as Block, ifFalse: inst.operand(2) as Block };
}

export function unconditionalTarget(inst: Instruction): Block | undefined {
  return inst.opcode === 'br' && inst.operandCount === 1 ? (inst.operand(0) as Block) : undefined;
}

export function switchDefault(inst: Instruction<'switch'>): Block {
  return inst.operand(1) as Block;
}

export function switchCases(inst: Instruction<'switch'>): SwitchCase[] {
  const cases: SwitchCase[] = [];
  for (let index = 2; index < inst.operandCount; index += 2) {
    cases.push({ value: inst.operand(index) as IntConstant, target: inst.operand(index + 1) as Block });
  }
  return cases;
}

/** What a conditional branch or a switch decides on. */
export function branchCondition(inst: Instruction): Value | undefined {
  return inst.opcode === 'switch' || (inst.opcode === 'br' && inst.operandCount === 3) ? inst.operand(0) : undefined;
}

/** Where a conditional branch or a switch goes when its condition is `value`. */
export function targetFor(inst: Instruction, value: IntConstant): Block {
  if (!inst.is('switch')) return inst.operand(value.value === 0n ? 2 : 1) as Block;
  return switchCases(inst).find((candidate) => candidate.value === value)?.target ?? switchDefault(inst);
}

/** A short label for each outgoing edge, in successor order. */
export function edgeLabels(inst: Instruction): string[] {
  if (inst.is('switch')) return ['default', ...switchCases(inst).map(({ value }) => String(value.signed))];
  if (inst.opcode === 'invoke') return ['normal', 'unwind'];
  return conditionalBranch(inst) ? ['true', 'false'] : inst.successors().map(() => '');
}

/** The label of the edge that a switch takes on `value`. */
export function switchEdgeFor(inst: Instruction<'switch'>, value: IntConstant): string {
  return edgeLabels(inst)[switchCases(inst).findIndex((candidate) => candidate.value === value) + 1];
}

/** A terminator with edges that is neither a `br` nor a `switch`. Such edges cannot be rearranged at will. */
export function findSpecialTerminator(fn: Func): Instruction | undefined {
  return [...fn.blocks]
    .map((block) => block.terminator)
    .find((inst) => inst.opcode !== 'br' && inst.opcode !== 'switch' && inst.successors().length > 0);
}
