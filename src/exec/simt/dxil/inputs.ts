/** How pixel and vertex shaders read their inputs: from a draw, or from a list with each lane's components in turn. */
import type { Datum } from '../../../compiler/ir/fold/datum.ts';
import type { ComponentType } from '../../../compiler/targets/dxil/enumerations.ts';
import { toSigned } from '../../../compiler/support/integer.ts';
import { formatOfBuffer } from '../../launch/buffer-formats.ts';
import {
  columnInTile,
  inputReader,
  interpolated,
  missingInput,
  rampOf,
  rowInTile,
  type InputReader,
  type InputUse,
  type Ramp,
  type Raster,
} from '../../launch/draw.ts';
import { elementSize } from '../../launch/elements.ts';
import { inputKey } from '../../launch/launch.ts';
import { elementCount } from '../../launch/results.ts';
import { perLane, withLoop, type Behaviour } from '../behaviour.ts';
import { deferOddFloats, type LoopMaker } from '../columns/loop.ts';
import { definedBits, type Wave } from '../wave.ts';
import { channelConversion } from './formats.ts';
import { immediate, type OperationMaker, type OperationSite, type OperationTable } from './operation.ts';
import { elementAt, isFlat, semanticAt } from './signatures.ts';

/** The value in the wave's current lane, at an offset from the pixel's centre. */
type LaneReader = (wave: Wave, offsetX: number, offsetY: number) => Datum;

/** A list that is too short for all lanes is taken again from its start. */
function listReader(
  { dispatch, type, layout }: OperationSite,
  use: InputUse,
  componentType: ComponentType,
): LaneReader {
  const buffer = dispatch.buffers.get(inputKey(use.semantic));
  if (!buffer?.region.size) throw missingInput(use.semantic);
  const { stored, load } = channelConversion(formatOfBuffer(buffer, componentType), type, layout);
  return (wave) => {
    const index = (wave.workItem * use.columns + use.component) % elementCount(buffer);
    return load(wave.read({ region: buffer.region, offset: index * elementSize(buffer.type), shared: true }, stored));
  };
}

function laneReader(site: OperationSite, use: InputUse, componentType: ComponentType): LaneReader {
  const { type, layout, dispatch } = site;
  const { raster } = dispatch;
  if (!raster) return listReader(site, use, componentType);
  const read = inputReader(raster, dispatch.inputs, use);
  const numbers = type.kind === 'float' ? 'float' : 'uint';
  const { load } = channelConversion({ channels: 1, bytes: 4, numbers }, type, layout);
  return ({ workgroup, lane }, offsetX, offsetY) =>
    load(BigInt(read(raster.x(workgroup, lane), raster.y(workgroup, lane), offsetX, offsetY) >>> 0));
}

function drawLoop(raster: Raster, read: InputReader): LoopMaker {
  return (_, [result]) =>
    ({ active, workgroup }) => {
      const [left, top] = [raster.x(workgroup, 0), raster.y(workgroup, 0)];
      const { ints } = result;
      for (const lane of active.list) ints[lane] = read(left + columnInTile(lane), top + rowInTile(lane), 0, 0);
      result.define(active);
    };
}

function fillFromRamp(
  { across, down, step }: Ramp,
  left: number,
  top: number,
  lanes: readonly number[],
  floats: Float32Array,
): void {
  for (let at = 0; at < lanes.length; at++) {
    const lane = lanes[at];
    floats[lane] = interpolated(across[left + columnInTile(lane)], down[top + rowInTile(lane)], step);
  }
}

function rampLoop(raster: Raster, ramp: Ramp): LoopMaker {
  return (_, [result]) =>
    (wave) => {
      const { active, workgroup } = wave;
      fillFromRamp(ramp, raster.x(workgroup, 0), raster.y(workgroup, 0), active.list, result.floats);
      result.define(active);
      deferOddFloats(wave, result);
    };
}

/** In sixteenths of a pixel, of which only the low four bits count. */
function snapped(offset: Datum): number {
  return Number(toSigned(4, definedBits(offset, 'the offset'))) / 16;
}

function loadInput(site: OperationSite, isSnapped: boolean = false): Behaviour {
  const { dispatch, type, layout, operands } = site;
  const [element, component] = [elementAt(site, 'inputs'), immediate(site, 2)];
  const useOf = (row: Datum): InputUse => {
    return { semantic: semanticAt(element, row), component, columns: element.columns, isFlat: isFlat(element) };
  };
  const readers = new Map<Datum, LaneReader>();
  const behaviour = perLane((wave, _id, row, _column, offsetX, offsetY) => {
    const read = readers.get(row) ?? laneReader(site, useOf(row), element.componentType);
    readers.set(row, read);
    return isSnapped && dispatch.raster ? read(wave, snapped(offsetX), snapped(offsetY)) : read(wave, 0, 0);
  });
  const [{ raster }, row] = [dispatch, operands[1]];
  if (!raster || isSnapped || row.kind !== 'int' || layout.sizeInBits(type) !== 32) return behaviour;
  const use = useOf(row.value);
  const ramp = rampOf(raster, dispatch.inputs, use);
  return withLoop(
    behaviour,
    ramp ? rampLoop(raster, ramp) : drawLoop(raster, inputReader(raster, dispatch.inputs, use)),
  );
}

/** In a draw, the vertices are the corners. */
function attributeAtVertex(site: OperationSite): Behaviour {
  const { dispatch, type, layout } = site;
  const { raster, inputs } = dispatch;
  if (!raster) return loadInput(site);
  const [element, component] = [elementAt(site, 'inputs'), immediate(site, 2)];
  const numbers = type.kind === 'float' ? 'float' : 'uint';
  const { load } = channelConversion({ channels: 1, bytes: 4, numbers }, type, layout);
  return perLane(({ workgroup, lane }, _id, row, _column, vertex) => {
    const semantic = semanticAt(element, row);
    const input = inputs?.[semantic];
    const corner = Number(definedBits(vertex, 'the vertex')) % 3;
    const seen =
      input && 'corners' in input
        ? { [semantic]: { ...input, corners: Array(3).fill(input.corners[corner]) } }
        : inputs;
    const read = inputReader(raster, seen, { semantic, component, columns: element.columns, isFlat: true });
    return load(BigInt(read(raster.x(workgroup, lane), raster.y(workgroup, lane), 0, 0)));
  });
}

/**
 * A system value that has an operation of its own is an input like any other, which the launch may leave at `usual`.
 */
function systemValue(name: string, usual: bigint): OperationMaker {
  return (site) => {
    const semantic = `SV_${name}0`;
    const input = site.dispatch.inputs?.[semantic];
    if (!input || ('buffer' in input && input.buffer.length === 0)) return perLane(() => usual);
    const read = laneReader(site, { semantic, component: 0, columns: 1, isFlat: true }, 'u32');
    return perLane((wave) => read(wave, 0, 0));
  };
}

export const INPUT_OPERATIONS: OperationTable = {
  SampleIndex: systemValue('SampleIndex', 0n),
  Coverage: systemValue('Coverage', 1n),
  InnerCoverage: systemValue('InnerCoverage', 1n),
  ViewID: systemValue('ViewID', 0n),
  StartVertexLocation: systemValue('StartVertexLocation', 0n),
  StartInstanceLocation: systemValue('StartInstanceLocation', 0n),
  LoadInput: loadInput,
  // A pixel has one sample, at its centre.
  EvalCentroid: loadInput,
  EvalSampleIndex: loadInput,
  EvalSnapped: (site) => loadInput(site, true),
  AttributeAtVertex: attributeAtVertex,
};
