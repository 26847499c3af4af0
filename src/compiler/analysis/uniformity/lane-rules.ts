import { calledFunction, isCallSite } from '../../ir/calls.ts';
import type { Argument } from '../../ir/function.ts';
import type { Instruction } from '../../ir/instruction.ts';
import { calledIntrinsic } from '../../ir/intrinsics/table.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import type { Use } from '../../ir/value.ts';

/** What a target knows about its lanes. Any other value is divergent just when what it depends on is. */
export interface LaneRules {
  /** Why lanes may differ here even if all operands agree. It completes "It is divergent because …". */
  sourceOfDivergence(value: Argument | Instruction): string | undefined;
  /** Whether lanes agree here even if the operands differ. */
  isAlwaysUniform(inst: Instruction): boolean;
  /** Whether the user ignores the bits in which this operand differs between lanes. */
  hidesDivergence?(use: Use): boolean;
}

export const Reason = {
  laneId: 'it identifies the lane',
  laneInput: 'each lane is given its own input',
  laneState: 'it reads state that each lane has for itself',
  crossLane: 'it gives each lane data from other lanes',
  atomic: 'lanes perform an atomic operation one after another, so each sees a different value',
  privateLoad: 'it may read private memory, of which each lane has its own',
  argument: 'a caller may pass each lane its own argument',
  call: 'the callee may return a different value to each lane',
  vectorRegister: 'its result is in a vector register',
} as const;

/** Patterns for the names of built-in functions that are not LLVM's, and the reason why each is divergent. */
export type SourceTable = readonly (readonly [pattern: RegExp, reason: string])[];

export function lookUpSource(table: SourceTable, name: string): string | undefined {
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

export function calleeName(inst: Instruction): string {
  return calledFunction(inst)?.name ?? '';
}

/** The sources that all targets share: atomics, private memory, divergent intrinsics, and calls of anything else. */
export function commonSource(inst: Instruction, privateSpaces: readonly number[]): string | undefined {
  if (inst.opcode === 'atomicrmw' || inst.opcode === 'cmpxchg') return Reason.atomic;
  if (inst.opcode === 'load' && privateSpaces.includes(addressSpaceOf(inst.operand(0).type) ?? 0))
    return Reason.privateLoad;
  if (!isCallSite(inst)) return undefined;
  if (!calleeName(inst).startsWith('llvm.')) return Reason.call;
  const lanes = calledIntrinsic(inst)?.lanes;
  return lanes === undefined || lanes === 'uniform' ? undefined : Reason[lanes];
}

export function isUniformIntrinsic(inst: Instruction): boolean {
  return calledIntrinsic(inst)?.lanes === 'uniform';
}
