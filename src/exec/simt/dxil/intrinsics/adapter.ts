/** Runs a call of an intrinsic as the operation that it stands for, whose operands come from the call's arguments. */
import { constantMember, isConstant, undefConstant, type Constant } from '../../../../compiler/ir/constants.ts';
import { members } from '../../../../compiler/ir/fold/datum.ts';
import { inputsOf } from '../../../../compiler/ir/fold/evaluate.ts';
import { scalarCount, scalarOf, type Type } from '../../../../compiler/ir/types.ts';
import type { Value } from '../../../../compiler/ir/value.ts';
import type { Behaviour, Column, Site } from '../../behaviour.ts';
import type { OperationSite } from '../operation.ts';
import { operationBehaviour } from '../operations.ts';

export interface Operand {
  /** It tells the operand's type, and its value if it is a constant. */
  readonly value: Value;
  readonly column: (args: readonly Column[]) => Column;
}

export function argumentsOf({ inst }: Site): Operand[] {
  return inputsOf(inst).map((value, at) => ({ value, column: (args) => args[at] }));
}

export function constantOperand({ dispatch }: Site, value: Constant): Operand {
  const datum = dispatch.globals.valueOf(value);
  const column = Array.from({ length: dispatch.waveSize }, () => datum);
  return { value, column: () => column };
}

/** A scalar is its own only lane. */
export function lanesOf(operand: Operand): Operand[] {
  const { value, column } = operand;
  if (value.type.kind !== 'vector') return [operand];
  return Array.from({ length: scalarCount(value.type) }, (_, lane) => ({
    value: (isConstant(value) && constantMember(value, lane)) || undefConstant(scalarOf(value.type)),
    column: (args) => column(args).map((datum) => members(datum)[lane]),
  }));
}

export function siteOf(site: Site, type: Type, operands: readonly Operand[]): OperationSite {
  const values = operands.map(({ value }) => value);
  return { ...site, intrinsic: undefined, type, operands: values, operandTypes: values.map((value) => value.type) };
}

export function asOperation(site: Site, name: string, type: Type, operands: readonly Operand[]): Behaviour {
  const behaviour = operationBehaviour(name, siteOf(site, type, operands));
  return (wave, args, result) =>
    behaviour(
      wave,
      operands.map(({ column }) => column(args)),
      result,
    );
}

/** Runs `parts` in turn, and makes a vector of their results. One part gives the result itself. */
export function joined(type: Type, parts: readonly Behaviour[]): Behaviour {
  return (wave, args, result) => {
    const columns = parts.map((part) => {
      const column = result.slice();
      part(wave, args, column);
      return column;
    });
    for (const lane of wave.lanes) {
      result[lane] = type.kind === 'vector' ? columns.map((column) => column[lane]) : columns[0][lane];
    }
  };
}
