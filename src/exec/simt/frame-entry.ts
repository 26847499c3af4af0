/** What a call does on its way into a function: its stack marks, its contract and its arguments. */
import { findAttribute } from '../../compiler/ir/attributes.ts';
import type { Argument } from '../../compiler/ir/function.ts';
import { addressSpaceOf } from '../../compiler/ir/types.ts';
import { FLAT } from './address-spaces.ts';
import type { Column } from './behaviour.ts';
import { copyBytes } from './calls/generic.ts';
import { packArguments } from './calls/variadic.ts';
import type { Register } from './columns/register.ts';
import type { Frame } from './frame.ts';
import { allocateSlot } from './memory-instructions.ts';
import { Contract } from './promises/contract.ts';
import { checkCall } from './promises/instruction.ts';
import { applyCheck } from './promises/values.ts';
import type { Wave } from './wave.ts';

export function enterFrame(wave: Wave, frame: Frame, args: readonly Register[]): void {
  const { routine, caller, stackMarks } = frame;
  const { fn } = routine;
  const { list } = frame.lanes;
  const call = caller?.openCall?.inst;
  if (wave.sharedStack) stackMarks[0] = wave.sharedStack.slots.length;
  else for (const lane of list) stackMarks[lane] = wave.stackDepth(lane);
  wave.lanes = list;
  wave.scopeEpoch++;
  const terms = wave.dispatch.watch && routine.termsAt(call);
  // A function that calls itself keeps its first contract, so that the chain stays short.
  if (terms && !frame.contract?.includes(terms))
    frame.contract = new Contract(terms, frame.contract, wave, columnsOf(args, list), !caller);
  if (call && wave.dispatch.watch) checkCall(wave, call, frame);
  if (fn.functionType.variadic && call?.is('call')) {
    const columns = columnsOf(args, list);
    for (const lane of list) {
      wave.lane = lane;
      frame.furtherArguments[lane] = packArguments(wave, call, columns);
    }
  }
  for (const argument of fn.arguments) {
    const register = frame.parameters[argument.index];
    register.copy(args[argument.index], frame.lanes);
    if (!wave.sharedStack) copyByValue(wave, argument, register);
    const check = routine.parameterChecks.at(argument.index);
    if (!check) continue;
    applyCheck(check, wave, register.column(list), register.draft);
    register.commit(list);
  }
}

function columnsOf(registers: readonly Register[], lanes: readonly number[]): Column[] {
  return registers.map((register) => register.column(lanes));
}

function copyByValue(wave: Wave, argument: Argument, register: Register): void {
  const copied = findAttribute(argument.attributes, 'byval')?.type;
  if (!copied) return;
  const size = wave.dispatch.layout.allocSize(copied);
  const pointers = register.column(wave.lanes);
  for (const lane of wave.lanes) {
    wave.lane = lane;
    const original = wave.locate(pointers[lane], addressSpaceOf(argument.type) ?? FLAT, size, 'load');
    const { place, pointer } = allocateSlot(wave, `byval argument ${argument.index}`, size, argument.type);
    copyBytes(wave, place, original, size);
    pointers[lane] = pointer;
  }
  register.commit(wave.lanes);
}
