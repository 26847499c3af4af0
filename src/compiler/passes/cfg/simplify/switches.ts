// Rules that shrink a switch or replace it with something simpler.

import { knownBits } from '../../../analysis/known-bits.ts';
import type { Block } from '../../../ir/block.ts';
import { Builder } from '../../../ir/builder.ts';
import { eraseBlocks, removePhiEntries, replaceTerminator } from '../../../ir/cfg-edits.ts';
import { intConstant } from '../../../ir/constants.ts';
import type { Instruction } from '../../../ir/instruction.ts';
import { addIncoming, incomingValue } from '../../../ir/phi.ts';
import { type SwitchCase, switchCases, switchDefault, unconditionalTarget } from '../../../ir/terminators.ts';
import type { Value } from '../../../ir/value.ts';
import { counted, nameOf } from '../../../pass/wording.ts';
import { firstCode, isDeadEnd } from '../block-contents.ts';
import type { RuleContext } from './rule.ts';

const MAX_SELECTED_CASES = 2;

export function keepCases(inst: Instruction<'switch'>, cases: readonly SwitchCase[], fallback: Block): void {
  replaceTerminator(inst.block, (builder) => builder.switch(inst.operand(0), fallback, cases));
}

export function dropNeedlessCases(block: Block): string | undefined {
  const inst = block.terminator;
  if (!inst.is('switch')) return undefined;
  const { zeros, ones, width } = knownBits(inst.operand(0));
  const cases = switchCases(inst);
  const possible = cases.filter(({ value }) => (value.value & zeros) === 0n && (value.value & ones) === ones);

  // If the default is never taken, the last case can take its place.
  const unknownBits = width - (zeros | ones).toString(2).replaceAll('0', '').length;
  const isExhaustive = possible.length === 2 ** unknownBits || isDeadEnd(switchDefault(inst));
  const fallback = (isExhaustive ? possible.at(-1)?.target : undefined) ?? switchDefault(inst);
  const needed = possible.filter(({ target }) => target !== fallback);
  if (needed.length === cases.length) return undefined;
  keepCases(inst, needed, fallback);
  return `The switch in ${nameOf(block)} had ${counted(cases.length - needed.length, 'case')} that needed no test`;
}

/** A switch with one case, or one run of cases with one target, is a comparison. */
export function switchToBranch(block: Block, { comparesRanges }: RuleContext): string | undefined {
  const inst = block.terminator;
  if (!inst.is('switch')) return undefined;
  const cases = switchCases(inst).sort((a, b) => (a.value.value < b.value.value ? -1 : 1));
  const [first] = cases;
  const isRun = cases.every(
    ({ value, target }, at) => target === first.target && value.value === first.value.value + BigInt(at),
  );
  if (!first || !isRun || (cases.length > 1 && !comparesRanges)) return undefined;

  const condition = inst.operand(0);
  const test = (builder: Builder): Value => {
    if (cases.length === 1) return builder.icmp('eq', condition, first.value, 'cond');
    const low = first.value.value;
    const offset = low === 0n ? condition : builder.binary('add', condition, intConstant(condition.type, -low), 'off');
    return builder.icmp('ult', offset, intConstant(condition.type, cases.length), 'switch');
  };
  replaceTerminator(block, (builder) => builder.condBr(test(builder), first.target, switchDefault(inst)));
  return `The switch in ${nameOf(block)} became one comparison`;
}

/** A small switch whose arms do nothing but pick a value for one phi. */
export function switchToSelects(block: Block): string | undefined {
  const inst = block.terminator;
  if (!inst.is('switch') || switchCases(inst).length > MAX_SELECTED_CASES) return undefined;
  const arms = new Set(inst.successors().filter((target) => isEmptyArm(target, block)));
  const joins = new Set(inst.successors().map((target) => (arms.has(target) ? target.successors()[0] : target)));
  const [join] = joins;
  const [phi, ...otherPhis] = join.phis();
  if (joins.size > 1 || !phi || otherPhis.length > 0) return undefined;

  const valueVia = (target: Block): Value => incomingValue(phi, arms.has(target) ? target : block);
  const builder = Builder.before(inst);
  let chosen = valueVia(switchDefault(inst));
  for (const { value, target } of switchCases(inst)) {
    const test = builder.icmp('eq', inst.operand(0), value, 'switch.selectcmp');
    chosen = builder.select(test, valueVia(target), chosen, 'switch.select');
  }
  removePhiEntries(block, join, Infinity);
  addIncoming(phi, chosen, block);
  builder.br(join);
  inst.erase();
  eraseBlocks(arms);
  return `The switch in ${nameOf(block)} only picked a value, so it became selects`;
}

function isEmptyArm(arm: Block, source: Block): boolean {
  const isEmpty = unconditionalTarget(arm.terminator) !== undefined && !firstCode(arm) && arm.phis().length === 0;
  return isEmpty && !arm.address && arm.predecessors().every((from) => from === source);
}
