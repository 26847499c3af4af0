/** The operations that go through a sampler. */
import { members, type Datum } from '../../../../compiler/ir/fold/datum.ts';
import { I64 } from '../../../../compiler/ir/types.ts';
import { numberToFloat32 } from '../../../../compiler/support/float.ts';
import { Trap } from '../../../launch/run-error.ts';
import { gather, sample, sampledLevel, usesLod } from '../../../texture/filtering.ts';
import { canSampleLanes, LaneSampler } from '../../../texture/lane-sampler.ts';
import { Lookup, gradientLod, limitedBias, limitedLod, setQuadGradients } from '../../../texture/lookup.ts';
import type { Sampler } from '../../../texture/sampler.ts';
import type { Texture } from '../../../texture/texture.ts';
import { withLoop, type Behaviour } from '../../behaviour.ts';
import type { LaneSet } from '../../columns/lane-set.ts';
import type { Words } from '../../columns/words.ts';
import type { Wave } from '../../wave.ts';
import {
  FULLY_MAPPED,
  immediate,
  resultFields,
  type OperationMaker,
  type OperationSite,
  type OperationTable,
} from '../operation.ts';
import {
  ABSENT,
  OperandReader,
  flawedResult,
  operandAt,
  operandGroup,
  texelLoop,
  texelResult,
  type TexelSource,
} from './operands.ts';

/** Where the level of detail comes from. */
type LodSource = 'quad' | 'gradients' | 'operand';

/** A gather's offsets may vary, and only their low six bits count. Others have four. */
const [GATHER_OFFSET_SHIFT, OFFSET_SHIFT] = [26, 28];

/** Fills a `Lookup` from the operands of one call. */
class LookupReader extends OperandReader {
  readonly lookup = new Lookup();
  private readonly coordinates: readonly number[];
  private readonly offsets: readonly number[];
  private readonly offsetShift: number;
  private readonly ddx: readonly number[];
  private readonly ddy: readonly number[];
  private readonly level: number;
  private readonly bias: number;
  private readonly clamp: number;
  private readonly reference: number;
  private unbiasedLod = NaN;
  private readonly quad = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];

  constructor(site: OperationSite, operation: string) {
    super();
    this.coordinates = operandGroup(operation, 'coord');
    this.offsets = operandGroup(operation, 'offset');
    this.offsetShift = operation.includes('Gather') ? GATHER_OFFSET_SHIFT : OFFSET_SHIFT;
    this.ddx = operandGroup(operation, 'ddx');
    this.ddy = operandGroup(operation, 'ddy');
    this.level = operandAt(site, operation, 'LOD', 'lod');
    this.bias = operandAt(site, operation, 'bias');
    this.clamp = operandAt(site, operation, 'clamp');
    this.reference = operandAt(site, operation, 'compareValue');
    this.lookup.compares = operation.includes('Cmp');
  }

  readPlace({ axes }: Texture, hasLayers: boolean, lane: number): void {
    const { lookup, offsetShift } = this;
    for (let axis = 0; axis < axes; axis++) {
      lookup.at[axis] = this.float(this.coordinates[axis], lane);
      lookup.offset[axis] = (this.offset(this.offsets[axis], lane) << offsetShift) >> offsetShift;
    }
    lookup.layer = hasLayers ? this.float(this.coordinates[axes], lane) : 0;
    lookup.reference = this.float(this.reference, lane);
  }

  readLod(wave: Wave, texture: Texture, source: LodSource, lane: number): void {
    const { lookup } = this;
    // A quad's lanes come one after another, and off a cube they have the same gradients.
    const isKnown =
      source === 'quad' && this.words !== undefined && (lane & 3) !== 0 && !texture.isCube && wave.active.hasWholeQuads;
    if (source === 'quad' && !isKnown) this.readQuad(wave, texture, lane & ~3);
    for (let axis = 0; source === 'gradients' && axis < texture.axes; axis++) {
      lookup.ddx[axis] = this.float(this.ddx[axis], lane);
      lookup.ddy[axis] = this.float(this.ddy[axis], lane);
    }
    const bias = limitedBias(this.float(this.bias, lane));
    if (source !== 'operand' && !isKnown) this.unbiasedLod = gradientLod(texture, lookup);
    lookup.lod = source === 'operand' ? this.float(this.level, lane) : this.unbiasedLod + bias;
    lookup.minLod = this.clamp === ABSENT ? -Infinity : this.float(this.clamp, lane);
  }

  /** Samples for the whole wave, where the operands are plain enough. */
  waveSampler(texture: Texture, hasLayers: boolean, sampler: Sampler, source: LodSource): TexelSource['all'] {
    if (!canSampleLanes(texture) || this.lookup.compares || this.clamp !== ABSENT) return undefined;
    const lanes = new LaneSampler(texture, sampler);
    const places = this.coordinates.slice(0, texture.axes + Number(hasLayers));
    const offsets = this.offsets.slice(0, texture.axes).filter((operand) => operand !== ABSENT);
    return (wave, operands, result) => {
      const { active } = wave;
      for (const operand of places) if (!operands[operand].isDefinedIn(active)) return false;
      for (const operand of offsets) if (!isNoOffset(operands[operand], active)) return false;
      const coordinates = places.map((operand) => operands[operand].floats);
      if (lanes.usesLod && !this.readLods(wave, texture, hasLayers, source, lanes.lods)) return false;
      return lanes.sample(active.list, coordinates, [
        result[0].floats,
        result[1].floats,
        result[2].floats,
        result[3].floats,
      ]);
    };
  }

  /** False if one of them is not defined. */
  private readLods(wave: Wave, texture: Texture, hasLayers: boolean, source: LodSource, lods: Float64Array): boolean {
    const { active } = wave;
    const hasOneBias = this.bias === ABSENT || this.words?.[this.bias].isUniformIn(active) === true;
    const isByQuad = source === 'quad' && hasOneBias && !texture.isCube && active.hasWholeQuads;
    this.flaw = undefined;
    for (const lane of active.list) {
      if (texture.isCube) this.readPlace(texture, hasLayers, lane);
      if (!isByQuad || (lane & 3) === 0) this.readLod(wave, texture, source, lane);
      lods[lane] = this.lookup.lod;
    }
    return this.flaw === undefined;
  }

  /** Like a derivative, the level is undefined where part of the quad has gone another way. */
  private readQuad({ lanes }: Wave, texture: Texture, first: number): void {
    const { quad } = this;
    const at = lanes[first] === first ? first : lanes.indexOf(first);
    if (at < 0 || lanes[at + 2] !== first + 2) {
      this.flaw ??= 'undef';
      return;
    }
    for (let corner = 0; corner < 3; corner++) {
      for (let axis = 0; axis < texture.axes; axis++)
        quad[corner][axis] = this.float(this.coordinates[axis], first + corner);
    }
    setQuadGradients(texture, this.lookup, quad[0], quad[1], quad[2]);
  }
}

function isNoOffset({ ints, isConstant }: Words, { list }: LaneSet): boolean {
  if (isConstant) return ints[0] === 0;
  for (const lane of list) if (ints[lane] !== 0) return false;
  return true;
}

/** Leaves its outcome in `words`. */
type LaneAction = (wave: Wave, texture: Texture, sampler: Sampler, reader: LookupReader, words: Uint32Array) => void;

function throughSampler(
  site: OperationSite,
  operation: string,
  resultOf: (words: Uint32Array) => Datum,
  act: LaneAction,
  filtered?: LodSource,
): Behaviour {
  const { views } = site.dispatch;
  const reader = new LookupReader(site, operation);
  const words = new Uint32Array(4);
  const behaviour: Behaviour = (wave, columns, result) => {
    reader.columns = columns;
    reader.words = undefined;
    for (const lane of wave.lanes) {
      wave.lane = lane;
      reader.flaw = undefined;
      const { texture, hasLayers } = views.openTexture(columns[0][lane]);
      if (texture) {
        const { sampler, binding } = views.openSampler(columns[1][lane]);
        if (reader.lookup.compares && sampler.comparison < 0) {
          views.watch?.compared(binding);
          throw new Trap('unsupported', `the shader compares through ${binding}, so that sampler needs a "compare"`);
        }
        reader.readPlace(texture, hasLayers, lane);
        act(wave, texture, sampler, reader, words);
      } else {
        words.fill(0);
      }
      result[lane] = reader.flaw ? flawedResult(site, reader.flaw) : resultOf(words);
    }
  };
  const open = (textureHandle: bigint, samplerHandle: bigint): TexelSource | undefined => {
    const { texture, hasLayers } = views.openTexture(textureHandle);
    const sampler = texture && views.openSampler(samplerHandle).sampler;
    if (!sampler || (reader.lookup.compares && sampler.comparison < 0)) return undefined;
    return {
      all: filtered && reader.waveSampler(texture, hasLayers, sampler, filtered),
      one(wave, outcome) {
        reader.readPlace(texture, hasLayers, wave.lane);
        act(wave, texture, sampler, reader, outcome);
        return true;
      },
    };
  };
  return withLoop(behaviour, texelLoop(site, reader, 2, open));
}

function sampling(operation: string, source: LodSource): OperationMaker {
  return (site) =>
    throughSampler(
      site,
      operation,
      texelResult(site),
      (wave, texture, sampler, reader, words) => {
        if (usesLod(texture, sampler)) reader.readLod(wave, texture, source, wave.lane);
        sample(texture, sampler, reader.lookup, words);
      },
      source,
    );
}

function gathering(operation: string, channelOf: (site: OperationSite) => number): OperationMaker {
  return (site) => {
    const channel = channelOf(site);
    return throughSampler(site, operation, texelResult(site), (_wave, texture, sampler, { lookup }, words) =>
      gather(texture, sampler, lookup, channel, words),
    );
  };
}

const CHANNEL_OPERAND = 8;
const namedChannel = (site: OperationSite): number => immediate(site, CHANNEL_OPERAND) & 3;

/** Its texture is one of single integers, of which those of 64 bits lie in two channels. */
function gatherRaw(site: OperationSite): Behaviour {
  const [low, high] = [0, 1].map((channel) => gathering('TextureGatherRaw', () => channel)(site));
  if (resultFields(site)[0] !== I64) return low;
  return (wave, columns, result) => {
    const upper = result.slice();
    low(wave, columns, result);
    high(wave, columns, upper);
    for (const lane of wave.lanes) {
      const joined = members(result[lane]).map((half, at) => {
        const other = members(upper[lane])[at];
        return typeof half === 'bigint' && typeof other === 'bigint' ? half | (other << 32n) : half;
      });
      result[lane] = joined.with(4, FULLY_MAPPED);
    }
  };
}

function calculateLod(site: OperationSite): Behaviour {
  const isClamped = immediate(site, 5) !== 0;
  const resultOf = (words: Uint32Array): Datum => BigInt(words[0]);
  return throughSampler(site, 'CalculateLOD', resultOf, (wave, texture, sampler, reader, words) => {
    const { lookup } = reader;
    reader.readLod(wave, texture, 'quad', wave.lane);
    const unclamped = limitedLod(lookup.lod + sampler.lodBias);
    words[0] = numberToFloat32(isClamped ? sampledLevel(texture, sampler, lookup) : unclamped);
  });
}

const LOD_SOURCES: Readonly<Record<string, LodSource>> = {
  Sample: 'quad',
  SampleBias: 'quad',
  SampleCmp: 'quad',
  SampleCmpBias: 'quad',
  SampleGrad: 'gradients',
  SampleCmpGrad: 'gradients',
  SampleLevel: 'operand',
  SampleCmpLevel: 'operand',
  SampleCmpLevelZero: 'operand',
};

export const SAMPLING_OPERATIONS: OperationTable = {
  ...Object.fromEntries(Object.entries(LOD_SOURCES).map(([name, source]) => [name, sampling(name, source)])),
  TextureGather: gathering('TextureGather', namedChannel),
  TextureGatherCmp: gathering('TextureGatherCmp', namedChannel),
  TextureGatherRaw: gatherRaw,
  CalculateLOD: calculateLod,
};
