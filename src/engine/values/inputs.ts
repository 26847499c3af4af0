/** The values of a compile's input, as the user knows them. */
import { calledFunction } from '../../compiler/ir/calls.ts';
import type { Argument } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { describedShader, outlineOf } from '../../compiler/targets/dxil/description.ts';
import { asOperationCall, type OperationCall } from '../../compiler/targets/dxil/operation-calls.ts';
import type { Steps } from '../steps.ts';
import { lineageOf } from './lineage.ts';

export type InputValue = Argument | Instruction;

const known = new WeakMap<Steps, ReadonlyMap<number, InputValue>>();

/** By id. They belong to a copy of the input that no pass touches. */
export function inputValuesOf(steps: Steps): ReadonlyMap<number, InputValue> {
  let values = known.get(steps);
  if (!values) {
    const functions = steps.compilation?.readModule().definitions() ?? [];
    values = new Map(
      functions.flatMap((fn) => [...fn.arguments, ...fn.instructions()]).map((value) => [value.id, value]),
    );
    known.set(steps, values);
  }
  return values;
}

/** The value of the input that something at any step was made from. */
export function inputBehind(steps: Steps, id: number | undefined): InputValue | undefined {
  return inputValuesOf(steps).get(lineageOf(steps)?.births.get(id ?? 0)?.root ?? 0);
}

/** What makes a value, in one word. */
export function operationOf(value: InputValue): string {
  if (value.kind === 'argument') return 'input';
  const call = asOperationCall(value);
  if (call) return semanticOf(call) ?? call.name;
  return calledFunction(value)?.name.replace(/^llvm\.(?:amdgcn\.)?/, '') ?? value.opcode;
}

/** DXIL reads its inputs by number. The shader's author knows them by their semantics, such as `TEXCOORD1.x`. */
function semanticOf(call: OperationCall): string | undefined {
  const { module } = call.inst.function;
  const shader = call.name === 'LoadInput' && outlineOf(module) ? describedShader(module) : undefined;
  const [id, row, column] = call.operation.operands.map((name) => call.number(name));
  const element = shader?.inputs.find((candidate) => candidate.id === id);
  if (!element) return undefined;
  const index = row === undefined ? '[…]' : element.semanticIndices[row] || '';
  // A vertex input is fetched whole, and all of its registers are put down to its first read.
  const component = shader?.stage === 'pixel' && column !== undefined ? `.${'xyzw'[column]}` : '';
  return `${element.name}${index}${component}`;
}
