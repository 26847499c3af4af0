/** DXIL reads its inputs by number. The shader's author knows them by their semantics. */
import { callArguments, calledFunction } from '../../compiler/ir/calls.ts';
import type { Module } from '../../compiler/ir/module.ts';
import { gcnShaderOf } from '../../compiler/targets/amdgpu/dxil/pipeline.ts';
import { CompiledSteps } from '../compiled-steps.ts';
import type { Steps } from '../steps.ts';

type InputsByLine = ReadonlyMap<number, string>;

const known = new WeakMap<Steps, InputsByLine>();

/** What a line of the user's text reads, such as `TEXCOORD1.x`, if it is a `loadInput`. */
export function inputReadAt(steps: Steps, sourceLine: number | undefined): string | undefined {
  if (sourceLine === undefined || !(steps instanceof CompiledSteps)) return undefined;
  const inputs = known.get(steps) ?? inputsByLine(steps.readModule());
  known.set(steps, inputs);
  return inputs.get(sourceLine);
}

function inputsByLine(module: Module): InputsByLine {
  const shader = gcnShaderOf(module);
  const inputs = new Map<number, string>();
  if (!shader) return inputs;
  for (const inst of module.definitions().flatMap((fn) => fn.instructions())) {
    if (!inst.is('call') || !calledFunction(inst)?.name.startsWith('dx.op.loadInput.')) continue;
    const [, id, row, column] = callArguments(inst).map((arg) => (arg.kind === 'int' ? Number(arg.value) : undefined));
    const element = shader.inputs.find((candidate) => candidate.id === id);
    if (!element || !inst.origin.span) continue;
    const index = row === undefined ? '[…]' : element.semanticIndices[row] || '';
    // A vertex input is fetched whole, and all of its registers are put down to its first read.
    const component = shader.stage === 'pixel' && column !== undefined ? `.${'xyzw'[column]}` : '';
    inputs.set(inst.origin.span.line, `${element.name}${index}${component}`);
  }
  return inputs;
}
