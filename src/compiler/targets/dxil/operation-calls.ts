// Calls of `dx.op` functions, with their operands under the names that the table of operations gives them.

import { callArguments, calledFunction } from '../../ir/calls.ts';
import type { Instruction } from '../../ir/instruction.ts';
import type { Module } from '../../ir/module.ts';
import type { Use, Value } from '../../ir/value.ts';
import { dxilOperation, type DxilOperation } from './operations.ts';

export class OperationCall {
  readonly inst: Instruction;
  readonly operation: DxilOperation;

  constructor(inst: Instruction, operation: DxilOperation) {
    this.inst = inst;
    this.operation = operation;
  }

  get name(): string {
    return this.operation.name;
  }

  /** The first of `names` that this operation has. */
  use(...names: string[]): Use | undefined {
    const at = this.operation.operands.findIndex((name) => names.includes(name));
    // The callee and the operation's number come first.
    return at < 0 ? undefined : this.inst.operandUses[at + 2];
  }

  operand(...names: string[]): Value | undefined {
    return this.use(...names)?.value;
  }

  /** Undefined unless the operand is an integer constant. */
  number(...names: string[]): number | undefined {
    const value = this.operand(...names);
    return value?.kind === 'int' ? Number(value.value) : undefined;
  }

  /** The four components of a buffer or texture store, each with whether its mask selects it. */
  storedComponents(): { use: Use; isWritten: boolean }[] {
    const mask = this.number('mask');
    return [0, 1, 2, 3].flatMap((at) => {
      const use = this.use(`value${at}`);
      return use && mask !== undefined ? [{ use, isWritten: ((mask >> at) & 1) === 1 }] : [];
    });
  }
}

/** Undefined for any other value, and for a call whose function or operand count does not fit its number. */
export function asOperationCall(value: Value | undefined): OperationCall | undefined {
  if (value?.kind !== 'instruction' || !value.is('call')) return undefined;
  const [selector, ...operands] = callArguments(value);
  const operation = selector?.kind === 'int' ? dxilOperation(Number(selector.value)) : undefined;
  if (operation?.operands.length !== operands.length) return undefined;
  const fits = `${calledFunction(value)?.name}.`.startsWith(`dx.op.${operation.className}.`);
  return fits ? new OperationCall(value, operation) : undefined;
}

export function operationCalls(module: Module): OperationCall[] {
  return module.definitions().flatMap((fn) => fn.instructions().flatMap((inst) => asOperationCall(inst) ?? []));
}
