/** Where a thread is in its group, its wave and the grid. */
import { fromBoolean } from '../../../compiler/ir/fold/datum.ts';
import { coordinates, volume, type Dimensions } from '../../launch/launch.ts';
import { noEffect, perLane, perWave } from '../behaviour.ts';
import type { Wave } from '../wave.ts';
import { selected, type OperationMaker, type OperationTable } from './operation.ts';

/** Lanes take threads row by row, unless each quad must take a 2 by 2 square. */
function idInGroup({ dispatch, index, lane }: Wave): Dimensions {
  const { workgroupSize, waveSize, hasSquareQuads } = dispatch;
  const [width, height, depth] = workgroupSize;
  const position = index * waveSize + lane;
  if (!hasSquareQuads) return coordinates(position, workgroupSize);
  const [x, y, z] = coordinates(position >> 2, [width / 2, height / 2, depth]);
  return [2 * x + (position & 1), 2 * y + ((position >> 1) & 1), z];
}

function groupId({ workgroup, dispatch }: Wave): Dimensions {
  return coordinates(workgroup, dispatch.workgroups);
}

function alongAxis(idOf: (wave: Wave, axis: number) => number): OperationMaker {
  return (site) => {
    const axis = selected(site, 0, [0, 1, 2]);
    return perLane((wave) => BigInt(idOf(wave, axis)));
  };
}

function flattenedId(wave: Wave): bigint {
  const [[x, y, z], [width, height]] = [idInGroup(wave), wave.dispatch.workgroupSize];
  return BigInt((z * height + y) * width + x);
}

export const THREAD_OPERATIONS: OperationTable = {
  ThreadId: alongAxis((wave, axis) => groupId(wave)[axis] * wave.dispatch.workgroupSize[axis] + idInGroup(wave)[axis]),
  GroupId: alongAxis((wave, axis) => groupId(wave)[axis]),
  ThreadIdInGroup: alongAxis((wave, axis) => idInGroup(wave)[axis]),
  FlattenedThreadIdInGroup: () => perLane(flattenedId),
  WaveGetLaneIndex: () => perLane(({ lane }) => BigInt(lane)),
  WaveGetLaneCount: () => perWave(({ dispatch }) => BigInt(dispatch.waveSize)),
  WaveIsFirstLane: () => perLane(({ lane, lanes }) => fromBoolean(lane === lanes[0])),
  GetGroupWaveIndex: () => perWave(({ index }) => BigInt(index)),
  GetGroupWaveCount: () =>
    perWave(({ dispatch }) => BigInt(Math.ceil(volume(dispatch.workgroupSize) / dispatch.waveSize))),
  IsHelperLane: () => perLane(({ lane, helperLanes }) => fromBoolean(helperLanes.has(lane))),
  // Barriers that do not make threads wait only order memory, which is always in order here.
  Barrier: noEffect,
  BarrierByMemoryType: noEffect,
  BarrierByMemoryHandle: noEffect,
};
