/** The operations that address texels by number. Out of range, a load gives zero and a store is dropped. */
import { POISON, undefDatum, type Datum } from '../../../../compiler/ir/fold/datum.ts';
import { numberToFloat32 } from '../../../../compiler/support/float.ts';
import { DEFINED, POISONED } from '../../../launch/memory.ts';
import { Trap } from '../../../launch/run-error.ts';
import { samplePosition } from '../../../texture/sample-positions.ts';
import { isMultisampled } from '../../../texture/shape.ts';
import { OUT_OF_RANGE, type Texture } from '../../../texture/texture.ts';
import { evaluating, perWave, withLoop, type Behaviour } from '../../behaviour.ts';
import { definedBits, type Place } from '../../wave.ts';
import { channelConversion, type Conversion } from '../formats.ts';
import { immediate, resultFields, type OperationMaker, type OperationSite, type OperationTable } from '../operation.ts';
import {
  OperandReader,
  flawedResult,
  operandAt,
  operandGroup,
  texelLoop,
  texelResult,
  type TexelSource,
} from './operands.ts';
import type { TextureView } from './views.ts';

/** A row's layer is its second coordinate, where `texelAt` takes it as the third. */
function texelFor(texture: Texture, hasLayers: boolean, at: Int32Array, level: number, sample: number): number {
  const { axes } = texture;
  return texture.texelAt(at[0], axes > 1 ? at[1] : 0, axes > 2 ? at[2] : hasLayers ? at[axes] : 0, level, sample);
}

function coordinateCount({ axes }: Texture, hasLayers: boolean): number {
  return axes + Number(hasLayers);
}

function load(site: OperationSite): Behaviour {
  const { dispatch, layout } = site;
  const [coordinates, offsets] = ['coord', 'offset'].map((group) => operandGroup('TextureLoad', group));
  const levelOrSample = operandAt(site, 'TextureLoad', 'mipLevelOrSampleCount');
  const [reader, resultOf, [type]] = [new OperandReader(), texelResult(site), resultFields(site)];
  const [at, words] = [new Int32Array(4), new Uint32Array(4)];
  const texelIn = (texture: Texture, hasLayers: boolean, lane: number): number => {
    for (let axis = 0; axis < coordinateCount(texture, hasLayers); axis++) {
      at[axis] =
        reader.integer(coordinates[axis], lane) + (axis < texture.axes ? reader.offset(offsets[axis], lane) : 0);
    }
    const [index, hasSamples] = [reader.integer(levelOrSample, lane), isMultisampled(texture.shape.kind)];
    return texelFor(texture, hasLayers, at, hasSamples ? 0 : index, hasSamples ? index : 0);
  };
  const loadLane = ({ texture, hasLayers, isWritable, binding }: TextureView, lane: number): Datum => {
    if (!texture) return resultOf(words.fill(0));
    reader.flaw = undefined;
    const texel = texelIn(texture, hasLayers, lane);
    if (reader.flaw) return flawedResult(site, reader.flaw);
    texture.load(texel, words);
    const values = resultOf(words);
    if (!isWritable || texel === OUT_OF_RANGE) return values;
    dispatch.views.watch?.loaded(binding);
    const { channels, bytes } = texture.format;
    for (let channel = 0; channel < channels; channel++) {
      const state = texture.region.state((texel * channels + channel) * bytes, bytes);
      if (state !== DEFINED) values[channel] = state === POISONED ? POISON : undefDatum(type, layout);
    }
    return values;
  };
  const behaviour: Behaviour = (wave, columns, result) => {
    reader.columns = columns;
    reader.words = undefined;
    for (const lane of wave.lanes) {
      wave.lane = lane;
      result[lane] = loadLane(dispatch.views.openTexture(columns[0][lane]), lane);
    }
  };
  const open = (handle: bigint): TexelSource | undefined => {
    const { texture, hasLayers, isWritable } = dispatch.views.openTexture(handle);
    if (!texture || (isWritable && dispatch.views.watch)) return undefined;
    const { region, texelBytes } = texture;
    return {
      one({ lane }, outcome) {
        const texel = texelIn(texture, hasLayers, lane);
        texture.load(texel, outcome);
        return !isWritable || texel === OUT_OF_RANGE || region.state(texel * texelBytes, texelBytes) === DEFINED;
      },
    };
  };
  return withLoop(behaviour, texelLoop(site, reader, 1, open));
}

const address = new Int32Array(3);

/** Where a store or an atomic goes, unless that is out of range. */
export function texelPlace(view: TextureView, coordinates: readonly Datum[], sample: Datum): Place | undefined {
  const { texture, hasLayers, isWritable, binding } = view;
  if (!isWritable) throw new Trap('undefined-behaviour', `store to ${binding}, which is only for reading`);
  if (!texture) return undefined;
  const numberOf = (datum: Datum): number => Number(definedBits(datum, "the texel's address")) | 0;
  for (let axis = 0; axis < coordinateCount(texture, hasLayers); axis++) address[axis] = numberOf(coordinates[axis]);
  const texel = texelFor(texture, hasLayers, address, 0, isMultisampled(texture.shape.kind) ? numberOf(sample) : 0);
  return texel === OUT_OF_RANGE
    ? undefined
    : { region: texture.region, offset: texel * texture.texelBytes, shared: true };
}

const [FIRST_VALUE, MASK, SAMPLE] = [4, 8, 9];

function store(site: OperationSite): Behaviour {
  const { dispatch, operandTypes, layout } = site;
  const mask = immediate(site, MASK);
  const conversions = new Map<Texture, Conversion>();
  return (wave, columns) => {
    for (const lane of dispatch.inOrder(wave.lanes)) {
      wave.lane = lane;
      const view = dispatch.views.openTexture(columns[0][lane]);
      const coordinates = [columns[1][lane], columns[2][lane], columns[3][lane]];
      const [place, { texture }] = [texelPlace(view, coordinates, columns.at(SAMPLE)?.[lane] ?? 0n), view];
      if (!place || !texture) continue;
      const conversion =
        conversions.get(texture) ?? channelConversion(texture.format, operandTypes[FIRST_VALUE], layout);
      conversions.set(texture, conversion);
      for (let channel = 0; channel < texture.format.channels; channel++) {
        if (((mask >> channel) & 1) === 0) continue;
        const at = { region: place.region, offset: place.offset + channel * conversion.size, shared: true };
        wave.write(at, conversion.stored, conversion.store(columns[FIRST_VALUE + channel][lane]));
      }
    }
  };
}

/** A multisampled texture has its samples in the place of its mips. What may be written shows only its first mip. */
export function textureDimensions({ texture, isWritable }: TextureView, level: Datum): Datum {
  const words = new Uint32Array(4);
  const hasMips = texture && !isWritable && !isMultisampled(texture.shape.kind);
  texture?.dimensions(hasMips && typeof level === 'bigint' ? Number(level) : 0, words);
  if (texture && !hasMips) words[3] = texture.shape.samples;
  return Array.from(words, BigInt);
}

const positionOfSample: OperationMaker = ({ dispatch }) =>
  evaluating(([handle, index]) => {
    const samples = dispatch.views.openTexture(handle).texture?.shape.samples ?? 1;
    const sample = Number(definedBits(index, "the sample's index"));
    return ([0, 1] as const).map((axis) => BigInt(numberToFloat32(samplePosition(samples, sample, axis))));
  });

export const TEXEL_OPERATIONS: OperationTable = {
  TextureLoad: load,
  TextureStore: store,
  TextureStoreSample: store,
  Texture2DMSGetSamplePosition: positionOfSample,
  // A draw shades one sample, at the centre of each pixel.
  RenderTargetGetSampleCount: () => perWave(() => 1n),
  RenderTargetGetSamplePosition: () => perWave(() => [0n, 0n]),
};
