/** The form in which DXIL's operations are written down. */
import type { Instruction } from '../../../compiler/ir/instruction.ts';
import type { Type } from '../../../compiler/ir/types.ts';
import { dxilOperation, type DxilOperation } from '../../../compiler/targets/dxil/operations.ts';
import { Trap } from '../../launch/run-error.ts';
import type { Behaviour, Site } from '../behaviour.ts';
import type { Value } from '../../../compiler/ir/value.ts';
import { assert } from '../../../compiler/support/assert.ts';

/** Neither its operands nor those of its behaviour include the operation's number. */
export interface OperationSite extends Site {
  readonly operands: readonly Value[];
}

export type OperationMaker = (site: OperationSite) => Behaviour;

/** By the operation's name. */
export type OperationTable = Readonly<Record<string, OperationMaker>>;

/** No resource is tiled, so every load reports this status. */
export const FULLY_MAPPED = 1n;

export function callAt({ inst }: Site): Instruction<'call'> {
  assert(inst.is('call'), 'an intrinsic is called');
  return inst;
}

export function malformed(problem: string): Trap {
  return new Trap('unsupported', `this call is not valid DXIL: ${problem}`);
}

/** What a call of `dx.op.*` asks for. */
export function calledOperation(call: Instruction): DxilOperation | undefined {
  const number = call.operands().at(1);
  return number?.kind === 'int' ? dxilOperation(Number(number.value)) : undefined;
}

/** An operand that must be a constant. */
export function immediate({ operands }: OperationSite, index: number): number {
  const operand = operands.at(index);
  if (operand?.kind !== 'int') throw malformed(`argument ${index + 1} must be a constant`);
  return Number(operand.value);
}

/** What a constant operand selects from an enumeration. */
export function selected<Choice>(site: OperationSite, index: number, choices: readonly Choice[]): Choice {
  const choice = choices.at(immediate(site, index));
  if (choice === undefined) throw malformed(`argument ${index + 1} must be below ${choices.length}`);
  return choice;
}

export function resultFields({ type }: Site): readonly Type[] {
  if (type.kind !== 'struct' || type.fields.length === 0) throw malformed('it must return a struct');
  return type.fields;
}
