/**
 * In one row of lanes most ids are zero, which hides what a pass does to them. These grids vary the ids that are read.
 */
import { flatWorkgroupSizes, requiredWorkgroupSize } from '../../compiler/analysis/workgroup-size.ts';
import { reachableFrom } from '../../compiler/graph/orders.ts';
import { calledFunction, intrinsicName } from '../../compiler/ir/calls.ts';
import type { Func } from '../../compiler/ir/function.ts';
import type { Instruction } from '../../compiler/ir/instruction.ts';
import { builtinCalledBy } from '../../compiler/targets/amdgpu/builtins/library.ts';
import type { Dimensions } from '../launch/launch.ts';
import { defaultWorkgroupSize, isKernel } from './entry.ts';

export interface Grid {
  readonly size: Dimensions;
  readonly workgroups: Dimensions;
  /** Whether lanes differ along y within a workgroup. */
  readonly isPlanar: boolean;
}

const TILE_SIDES = [16, 8, 32, 4];

const IDS_OF_BUILTINS: Readonly<Record<string, readonly string[] | undefined>> = {
  get_local_id: ['workitem'],
  get_group_id: ['workgroup'],
  get_global_id: ['workitem', 'workgroup'],
};

/** Named as in `workitem.id.y`. */
function idsReadBy(inst: Instruction): string[] {
  const intrinsic = intrinsicName(inst);
  if (intrinsic?.startsWith('llvm.amdgcn.work')) return [intrinsic.replace('llvm.amdgcn.', '')];
  const ids = IDS_OF_BUILTINS[builtinCalledBy(inst)?.name ?? ''] ?? [];
  const axis = ids.length > 0 ? inst.operand(1) : undefined;
  return axis?.kind === 'int' ? ids.map((id) => `${id}.id.${'xyz'.charAt(Number(axis.value))}`) : [];
}

function squareSizes(fn: Func): Dimensions[] {
  if (requiredWorkgroupSize(fn)) return [defaultWorkgroupSize(fn)];
  const [least, most] = flatWorkgroupSizes(fn);
  return TILE_SIDES.filter((side) => side ** 2 >= least && side ** 2 <= most).map((side) => [side, side, 1]);
}

/** The grids to try before a single row, the most telling first. */
export function tellingGrids(fn: Func): Grid[] {
  if (!isKernel(fn)) return [];
  const callees = (caller: Func): Func[] => [...caller.instructions()].flatMap((inst) => calledFunction(inst) ?? []);
  const ids = new Set([...reachableFrom([fn], callees)].flatMap((each) => [...each.instructions()].flatMap(idsReadBy)));
  const count = (axis: string): number => (ids.has(`workgroup.id.${axis}`) ? 2 : 1);
  const several: Dimensions = [count('x'), count('y'), count('z')];
  const counts = several.includes(2) ? [several] : [];
  const squares = ids.has('workitem.id.y') ? squareSizes(fn) : [];
  return [
    ...[...counts, [1, 1, 1] as const].flatMap((workgroups) =>
      squares.map((size) => ({ size, workgroups, isPlanar: true })),
    ),
    ...counts.map((workgroups) => ({ size: defaultWorkgroupSize(fn), workgroups, isPlanar: false })),
  ];
}
