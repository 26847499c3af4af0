/** Refuses what no later pass will lower, before retargeting leaves such a call with operands of the wrong types. */
import { callArguments } from '../../../ir/calls.ts';
import type { Module } from '../../../ir/module.ts';
import { dxilOperation } from '../../dxil/operations.ts';
import { operationCalls, type Job, type OperationCall } from './lowering.ts';
import { MATH_LOWERINGS } from './math.ts';
import { HANDLE_LOWERINGS } from './resources/handles.ts';
import { ACCESS_LOWERINGS } from './resources/resources.ts';
import { COMPUTE_LOWERINGS } from './stages/compute.ts';
import { PIXEL_LOWERINGS } from './stages/pixel.ts';
import { VERTEX_LOWERINGS } from './stages/vertex.ts';
import { WAVE_LOWERINGS } from './wave.ts';

const IN_EVERY_STAGE: readonly object[] = [MATH_LOWERINGS, HANDLE_LOWERINGS, ACCESS_LOWERINGS, WAVE_LOWERINGS];

const BY_STAGE: Readonly<Record<string, object>> = {
  compute: COMPUTE_LOWERINGS,
  pixel: PIXEL_LOWERINGS,
  vertex: VERTEX_LOWERINGS,
};

export function refuseUnsupported(job: Job): void {
  for (const call of operationCalls(job)) {
    const problem = problemWith(call);
    if (problem) call.refuse(problem);
  }
}

/** The name of an operation that the module calls, and that is lowered in no stage. */
export function unsupportedOperation(module: Module): string | undefined {
  const tables = [...IN_EVERY_STAGE, ...Object.values(BY_STAGE)];
  const calls = [...module.functions].filter(({ name }) => name.startsWith('dx.op.')).flatMap((fn) => fn.users());
  for (const call of calls) {
    const [number] = call.is('call') ? callArguments(call) : [];
    const operation = number?.kind === 'int' ? dxilOperation(Number(number.value)) : undefined;
    if (operation && !tables.some((table) => Object.hasOwn(table, operation.name))) return operation.name;
  }
  return undefined;
}

function problemWith({ operation: { name }, job: { shader }, inputs }: OperationCall): string | undefined {
  const isIn = (tables: readonly object[]): boolean => tables.some((table) => Object.hasOwn(table, name));
  if (isIn([...IN_EVERY_STAGE, BY_STAGE[shader.stage]]))
    return inputs.some(({ type }) => type.kind === 'vector')
      ? 'on vectors cannot be compiled to GCN by Reconverge'
      : undefined;
  if (isIn(Object.values(BY_STAGE))) return `cannot be compiled to GCN by Reconverge in a ${shader.stage} shader`;
  return name === 'CreateHandleForLib'
    ? 'cannot be compiled to GCN by Reconverge; DXC replaces it in its last passes, when it gives resources their registers'
    : 'cannot be compiled to GCN by Reconverge';
}
