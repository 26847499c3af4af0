/** Whole-wave mode, in which the lanes that are switched off compute too, from `set.inactive` to `strict.wwm`. */
import { memoryAccess } from '../../compiler/ir/addressing.ts';
import { intrinsicName } from '../../compiler/ir/calls.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { Trap } from '../launch/run-error.ts';

const ENDS_MODE = /^llvm\.amdgcn\.(strict\.)?wwm$/;
export const SET_INACTIVE = 'llvm.amdgcn.set.inactive';

export function usesWholeWave({ functions }: Module): boolean {
  return [...functions].some(({ name }) => name.startsWith(SET_INACTIVE));
}

/** The instructions between the two, which every lane of the wave executes. */
export function wholeWaveInstructions(fn: Func): Set<Instruction> {
  const starts = [...fn.module.functions].filter(({ name }) => name.startsWith(SET_INACTIVE));
  const calls = starts.flatMap((start) => start.users()).filter((call) => call.function === fn);
  const reached = new Set(calls);
  for (const inst of reached) {
    for (const user of inst.users()) if (!ENDS_MODE.test(intrinsicName(user) ?? '')) reached.add(user);
  }
  for (const call of calls) reached.delete(call);
  const obstacle = [...reached].find((inst) => inst.isTerminator || inst.opcode === 'phi' || memoryAccess(inst));
  if (obstacle) throw new Trap('unsupported', `the interpreter cannot run a '${obstacle.opcode}' in whole-wave mode`);
  return reached;
}
