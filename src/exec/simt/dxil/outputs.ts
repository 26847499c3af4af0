/** How pixel and vertex shaders write their outputs, and how pixels are discarded. */
import type { Datum } from '../../../compiler/ir/fold/datum.ts';
import { I32 } from '../../../compiler/ir/types.ts';
import { formatOfBuffer } from '../../launch/buffer-formats.ts';
import { DISCARDED_KEY, columnInTile, outputKey, rowInTile, type Raster } from '../../launch/draw.ts';
import { DEFINED, UNDEFINED } from '../../launch/memory.ts';
import type { BoundBuffer } from '../../launch/results.ts';
import { perLane, withLoop, type Behaviour } from '../behaviour.ts';
import type { LoopMaker } from '../columns/loop.ts';
import { definedBits, type Wave } from '../wave.ts';
import { channelConversion } from './formats.ts';
import { immediate, malformed, type OperationSite, type OperationTable } from './operation.ts';
import { elementAt, semanticAt } from './signatures.ts';

function setOutput(wave: Wave, { region, channels = 1 }: BoundBuffer, column: number, word: Datum): void {
  wave.write({ region, offset: 4 * (wave.workItem * channels + column), shared: true }, I32, word);
}

/** An element of `states` spans the four of a word, and since `DEFINED` is zero, one store sets them all. */
function scatter(
  runs: readonly number[],
  from: Int32Array,
  corner: number,
  offsets: Int32Array,
  words: Int32Array,
  states: Float64Array,
): void {
  for (let run = 0; run < runs.length; run += 2) {
    for (let at = runs[run], end = runs[run + 1]; at < end; at++) {
      const place = (corner + offsets[at]) | 0;
      words[place] = from[at];
      states[place] = DEFINED;
    }
  }
}

function storeLoop(raster: Raster, { region, channels = 1 }: BoundBuffer, column: number): LoopMaker {
  const words = new Int32Array(region.bytes.buffer);
  const states = new Float64Array(region.states.buffer);
  const offsets = Int32Array.from(
    { length: raster.waveSize },
    (_, lane) => (rowInTile(lane) * raster.width + columnInTile(lane)) * channels + column,
  );
  return ([, , , [value]]) =>
    (wave) => {
      const { active, helperLanes, workgroup } = wave;
      const live = helperLanes.size === 0 ? active : active.filter((lane) => !helperLanes.has(lane));
      if (!value.isDefinedIn(live)) return wave.deferAll();
      const corner = raster.pixel(workgroup, 0) * channels;
      scatter(live.runs, value.ints, corner, offsets, words, states);
      if (!region.writers) return;
      for (const lane of live.list) {
        wave.lane = lane;
        wave.noteStore({ region, offset: 4 * (corner + offsets[lane]), shared: true }, 4);
      }
    };
}

function storeOutput(site: OperationSite): Behaviour {
  const { dispatch, operands, operandTypes, layout } = site;
  const [element, column] = [elementAt(site, 'outputs'), immediate(site, 2)];
  const bufferAt = (row: Datum): BoundBuffer | undefined => dispatch.buffers.get(outputKey(semanticAt(element, row)));
  const behaviour = perLane((wave, _id, row, _column, value) => {
    const buffer = wave.helperLanes.has(wave.lane) ? undefined : bufferAt(row);
    if (buffer)
      setOutput(wave, buffer, column, channelConversion(formatOfBuffer(buffer), operandTypes[3], layout).store(value));
  });
  const [{ raster, trace }, row] = [dispatch, operands[1]];
  if (!raster || trace || row.kind !== 'int' || layout.sizeInBits(operandTypes[3]) !== 32) return behaviour;
  const buffer = bufferAt(row.value);
  return withLoop(behaviour, buffer && storeLoop(raster, buffer, column));
}

/** A discarded pixel runs on as a helper while its quad has another. What it had output no longer counts. */
function discard({ dispatch: { buffers } }: OperationSite): Behaviour {
  const discarded = buffers.get(DISCARDED_KEY);
  if (!discarded) throw malformed('only a pixel shader can discard');
  const outputs = [...buffers].filter(([key]) => key.startsWith(outputKey(''))).map(([, buffer]) => buffer);
  const behaviour = perLane((wave, condition) => {
    const { helperLanes, lane, workItem } = wave;
    if (helperLanes.has(lane) || definedBits(condition, 'the condition for discarding') === 0n) return;
    helperLanes.add(lane);
    setOutput(wave, discarded, 0, 1n);
    for (const { region, channels = 1 } of outputs) {
      const offset = 4 * workItem * channels;
      for (let column = 0; column < channels; column++) region.write(offset + 4 * column, 4, 0, UNDEFINED);
      wave.noteStore({ region, offset, shared: true }, 4 * channels);
    }
    const quad = [0, 1, 2, 3].map((corner) => (lane & ~3) + corner);
    if (quad.every((each) => helperLanes.has(each))) for (const each of quad) wave.kill(each);
  });
  return withLoop(behaviour, ([[condition]]) => (wave) => {
    const { active } = wave;
    if (!condition.isUniformIn(active) || condition.ints[active.list[0]] !== 0) wave.deferAll();
  });
}

export const OUTPUT_OPERATIONS: OperationTable = { StoreOutput: storeOutput, Discard: discard };
