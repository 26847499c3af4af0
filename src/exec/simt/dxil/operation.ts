/** The form in which DXIL's operations are written down. */
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import type { Type } from '../../../compiler/ir/types.ts';
import { dxilOperation, type DxilOperation } from '../../../compiler/targets/dxil/operations.ts';
import { Trap } from '../../launch/run-error.ts';
import type { BehaviourMaker, Site } from '../behaviour.ts';

/** By the operation's name. Neither a site's `operandTypes` nor a behaviour's operands include the operation's number. */
export type OperationTable = Readonly<Record<string, BehaviourMaker>>;

export function malformed(problem: string): Trap {
  return new Trap('unsupported', `this call is not valid DXIL: ${problem}`);
}

/** What a call of `dx.op.*` asks for. */
export function calledOperation(call: Instruction): DxilOperation | undefined {
  const number = call.operands().at(1);
  return number?.kind === 'int' ? dxilOperation(Number(number.value)) : undefined;
}

/** An operand that must be a constant. */
export function immediate({ inst }: Site, index: number): number {
  // The callee and the operation's number come first.
  const operand = inst.operand(index + 2);
  if (operand.kind !== 'int') throw malformed(`argument ${index + 1} must be a constant`);
  return Number(operand.value);
}

/** What a constant operand selects from an enumeration. */
export function selected<Choice>(site: Site, index: number, choices: readonly Choice[]): Choice {
  const choice = choices.at(immediate(site, index));
  if (choice === undefined) throw malformed(`argument ${index + 1} must be below ${choices.length}`);
  return choice;
}

export function resultFields({ type }: Site): readonly Type[] {
  if (type.kind !== 'struct' || type.fields.length === 0) throw malformed('it must return a struct');
  return type.fields;
}
