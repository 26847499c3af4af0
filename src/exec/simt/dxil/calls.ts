/** Calls of `dx.op.*`, which the first argument tells apart, of `llvm.dx.*`, and of the markers that passes leave. */
import { inputsOf } from '../../../compiler/ir/fold/evaluate.ts';
import { BREAK_CONDITION, EVALUATIONS_OF_VALUES, PRECISE_MARKER } from '../../../compiler/ir/shader/markers.ts';
import { asPure, evaluating, firstArgument, noEffect, withLoop, type Behaviour, type Site } from '../behaviour.ts';
import { directxCall } from './intrinsics/calls.ts';
import { calledOperation, malformed } from './operation.ts';
import { checkRunnable, operationBehaviour, waitsForGroup } from './operations.ts';

/** Undefined if the name is not one of DXIL's. */
export function dxilCall(name: string, site: Site): Behaviour | 'barrier' | undefined {
  if (name.startsWith('dx.op.')) return operationCall(site);
  if (EVALUATIONS_OF_VALUES.has(name)) return firstArgument(site);
  if (name.startsWith('llvm.dx.')) return directxCall(name, site);
  if (name === BREAK_CONDITION) return evaluating(() => 1n);
  return name === 'dx.noop' || name.startsWith(PRECISE_MARKER) ? noEffect(site) : undefined;
}

function operationCall(call: Site): Behaviour | 'barrier' {
  const name = calledOperation(call.inst)?.name;
  if (!name) throw malformed('its first argument is not the number of an operation');
  checkRunnable(name);
  const site = { ...call, operandTypes: call.operandTypes.slice(1), operands: inputsOf(call.inst).slice(1) };
  const behaviour = operationBehaviour(name, site);
  if (waitsForGroup(name, site)) return 'barrier';
  const called = withLoop(
    (wave, columns, result) => behaviour(wave, columns.slice(1), result),
    (operands, result) => behaviour.loop?.(operands.slice(1), result),
  );
  return asPure(called, behaviour.isPure === true);
}
