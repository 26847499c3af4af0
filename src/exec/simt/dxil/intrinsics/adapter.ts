/** Runs a call of an intrinsic as the operation that it stands for, whose operands come from the call's arguments. */
import { constantMember, isConstant, undefConstant, type Constant } from '../../../../compiler/ir/constants.ts';
import { members } from '../../../../compiler/ir/fold/datum.ts';
import { inputsOf } from '../../../../compiler/ir/fold/evaluate.ts';
import { scalarCount, scalarOf, type Type } from '../../../../compiler/ir/types.ts';
import type { Value } from '../../../../compiler/ir/value.ts';
import { asPure, withLoop, type Behaviour, type Column, type Site } from '../../behaviour.ts';
import { inTurn, type LoopMaker, type Scalars } from '../../columns/loop.ts';
import type { OperationSite } from '../operation.ts';
import { operationBehaviour } from '../operations.ts';

export interface Operand {
  /** It tells the operand's type, and its value if it is a constant. */
  readonly value: Value;
  readonly column: (args: readonly Column[]) => Column;
  /** The same in typed arrays. Without it, the call has no lane loop. */
  readonly scalars?: (args: readonly Scalars[]) => Scalars | undefined;
}

export function argumentsOf({ inst }: Site): Operand[] {
  return inputsOf(inst).map((value, at) => ({ value, column: (args) => args[at], scalars: (args) => args[at] }));
}

export function constantOperand({ dispatch }: Site, value: Constant): Operand {
  const { draft, words } = dispatch.registers.constant(value.type, dispatch.globals.valueOf(value));
  return { value, column: () => draft, scalars: () => words };
}

/** A scalar is its own only lane. */
export function lanesOf(operand: Operand): Operand[] {
  const { value, column, scalars } = operand;
  if (value.type.kind !== 'vector') return [operand];
  return Array.from({ length: scalarCount(value.type) }, (_, lane) => ({
    value: (isConstant(value) && constantMember(value, lane)) || undefConstant(scalarOf(value.type)),
    column: (args) => column(args).map((datum) => members(datum)[lane]),
    scalars: (args) => scalars?.(args)?.slice(lane, lane + 1),
  }));
}

export function siteOf(site: Site, type: Type, operands: readonly Operand[]): OperationSite {
  const values = operands.map(({ value }) => value);
  return { ...site, intrinsic: undefined, type, operands: values, operandTypes: values.map((value) => value.type) };
}

export function asOperation(site: Site, name: string, type: Type, operands: readonly Operand[]): Behaviour {
  const behaviour = operationBehaviour(name, siteOf(site, type, operands));
  const adapted: Behaviour = (wave, args, result) =>
    behaviour(
      wave,
      operands.map(({ column }) => column(args)),
      result,
    );
  const loop: LoopMaker = (args, result) => {
    const picked = operands.map(({ scalars }) => scalars?.(args));
    return picked.every((each) => each !== undefined) ? behaviour.loop?.(picked, result) : undefined;
  };
  return asPure(withLoop(adapted, loop), behaviour.isPure === true);
}

/** Runs `parts` in turn, and makes a vector of their results. One part gives the result itself. */
export function joined(type: Type, parts: readonly Behaviour[]): Behaviour {
  const behaviour: Behaviour = (wave, args, result) => {
    const columns = parts.map((part) => {
      const column = result.slice();
      part(wave, args, column);
      return column;
    });
    for (const lane of wave.lanes) {
      result[lane] = type.kind === 'vector' ? columns.map((column) => column[lane]) : columns[0][lane];
    }
  };
  return withLoop(behaviour, (args, result) =>
    inTurn(parts.map(({ loop }, at) => loop?.(args, type.kind === 'vector' ? [result[at]] : result))),
  );
}
