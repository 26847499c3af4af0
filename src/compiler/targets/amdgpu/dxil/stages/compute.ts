/** The ids of a compute shader's threads. */
import type { Term } from '../../../../ir/formula.ts';
import { I32 } from '../../../../ir/types.ts';
import { InputError } from '../../../../support/diagnostics.ts';
import { lowerCalls, operationCalls, type Job, type Lowerings, type OperationCall } from '../lowering.ts';

interface Group {
  readonly size: readonly number[];
  /** Whether each four lanes are a 2×2 square of threads, and not four of a row. */
  readonly hasSquareQuads: boolean;
}

const AXES = ['x', 'y', 'z'];
const USES_QUADS = /^(Quad|Deriv|CalculateLOD$|Sample(Cmp)?(Bias)?$)/;
/** The shader model that gave compute shaders derivatives, and with them a layout of quads. */
const SQUARE_QUADS_SINCE = 6;
const MAX_GROUP_SIZE = 1024;

export function groupSizeOf({ entry, shader: { groupSize = [0] } }: Pick<Job, 'entry' | 'shader'>): readonly number[] {
  const lanes = groupSize.reduce((product, extent) => product * extent);
  if (lanes >= 1 && lanes <= MAX_GROUP_SIZE) return groupSize;
  throw new InputError(`a compute shader needs numthreads of 1 to ${MAX_GROUP_SIZE} threads in all`, entry.origin.span);
}

export function lowerComputeStage(job: Job): void {
  const size = groupSizeOf(job);
  const hasSquareQuads =
    job.shader.api !== 'vulkan' &&
    job.shader.model.minor >= SQUARE_QUADS_SINCE &&
    size[0] % 2 === 0 &&
    size[1] % 2 === 0 &&
    operationCalls(job).some(({ operation }) => USES_QUADS.test(operation.name));
  if (hasSquareQuads) job.context.remark('Numbered the threads so that each quad is a 2×2 square of them', job.entry);
  lowerCalls(job, COMPUTE_LOWERINGS, { size, hasSquareQuads });
}

function workitemId(call: OperationCall, { size }: Group, axis: number): Term {
  return size[axis] === 1 ? call.i32(0) : call.amdgcn(`workitem.id.${AXES[axis]}`, [], I32);
}

function flatten({ size }: Group, idOn: (axis: number) => Term): Term {
  return [1, 0].reduce((index, axis) => index.mul(size[axis]).add(idOn(axis)), idOn(2));
}

function idInGroup(call: OperationCall, group: Group, axis: number): Term {
  if (!group.hasSquareQuads || axis === 2) return workitemId(call, group, axis);
  const [width] = group.size;
  const inPlane = workitemId(call, group, 1)
    .mul(width)
    .add(workitemId(call, group, 0));
  const square = inPlane.lshr(2).apply(axis === 0 ? 'urem' : 'udiv', width / 2);
  return square.shl(1).or(inPlane.lshr(axis).and(1));
}

function axisOf(call: OperationCall): number {
  return call.choice('component', [0, 1, 2]);
}

function groupId(call: OperationCall): Term {
  return call.amdgcn(`workgroup.id.${AXES[axisOf(call)]}`, [], I32);
}

export const COMPUTE_LOWERINGS: Lowerings<Group> = {
  GroupId: groupId,
  ThreadIdInGroup: (call, group) => idInGroup(call, group, axisOf(call)),
  ThreadId: (call, group) =>
    groupId(call)
      .mul(group.size[axisOf(call)])
      .add(idInGroup(call, group, axisOf(call))),
  FlattenedThreadIdInGroup: (call, group) => flatten(group, (axis) => idInGroup(call, group, axis)),
};
