import { Builder } from '../../ir/builder.ts';
import { boolConstant, isUndefOrPoison, TRUE } from '../../ir/constants.ts';
import type { Func } from '../../ir/function.ts';
import { type Instruction, isOp } from '../../ir/instruction.ts';
import { inverseFloatPredicate, inverseIntPredicate } from '../../ir/predicates.ts';
import { forgetVariables } from '../../ir/source-variables.ts';
import type { Value } from '../../ir/value.ts';

/** `x`, if `value` is `xor x, true`. */
export function negatedOperand(value: Value): Value | undefined {
  if (!isOp(value, 'xor')) return undefined;
  const [left, right] = value.operands();
  if (right === TRUE) return left;
  return left === TRUE ? right : undefined;
}

/** The opposite of an `i1`, available at every terminator where `condition` is. An existing one is reused. */
export function invertCondition(condition: Value, fn: Func): Value {
  if (condition.kind === 'int') return boolConstant(condition.value === 0n);
  if (isUndefOrPoison(condition)) return condition;
  const original = negatedOperand(condition);
  if (original) return original;

  const home = condition.kind === 'instruction' ? condition.block : fn.entry;
  const existing = condition.users().find((user) => user.parent === home && negatedOperand(user) === condition);
  if (existing) return existing;
  const builder = condition.kind === 'instruction' ? Builder.after(condition) : Builder.afterPhis(home);
  const name = condition.kind === 'instruction' || condition.kind === 'argument' ? condition.name : '';
  return builder.not(condition, `${name}.inv`);
}

/** Turns a comparison into its opposite in place. False if `value` is no comparison. */
export function invertComparison(value: Value): value is Instruction {
  if (isOp(value, 'icmp')) value.update({ predicate: inverseIntPredicate(value.data.predicate) });
  else if (isOp(value, 'fcmp')) value.update({ predicate: inverseFloatPredicate(value.data.predicate) });
  else return false;
  forgetVariables(value);
  return true;
}
