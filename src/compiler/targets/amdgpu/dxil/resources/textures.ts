/** Accesses to textures, as image intrinsics. The name of one lists the optional parts of its address. */
import { uniformity } from '../../../../analysis/uniformity.ts';
import { Builder } from '../../../../ir/builder.ts';
import { isUndefOrPoison, isZero } from '../../../../ir/constants.ts';
import type { Term } from '../../../../ir/formula.ts';
import { F32, I1, I32, I64, vectorType, VOID, type Type } from '../../../../ir/types.ts';
import type { Value } from '../../../../ir/value.ts';
import type { ResourceShape } from '../../../dxil/enumerations.ts';
import { lastBlockWithAllLanes } from '../../whole-quads.ts';
import { GcnSite, type Lowered, type OperationCall } from '../lowering.ts';
import { samplePosition } from '../sample-positions.ts';
import * as channels from './channels.ts';
import { projectOntoCube } from './cube-maps.ts';
import { BUFFER_DESCRIPTOR, IMAGE_DESCRIPTOR, loadFromTable, type View } from './handles.ts';

interface Geometry {
  /** As intrinsics spell it. */
  readonly dimension: string;
  /** Coordinates, without the layer. */
  readonly axes: number;
  readonly hasLayers?: boolean;
  readonly hasSamples?: boolean;
  /** A 1D texture that the hardware takes for a 2D one, so its addresses need a row. */
  readonly needsRow?: boolean;
}

const GEOMETRIES: Partial<Record<ResourceShape, Geometry>> = {
  Texture1D: { dimension: '1d', axes: 1 },
  Texture2D: { dimension: '2d', axes: 2 },
  Texture3D: { dimension: '3d', axes: 3 },
  TextureCube: { dimension: 'cube', axes: 3 },
  Texture1DArray: { dimension: '1darray', axes: 1, hasLayers: true },
  Texture2DArray: { dimension: '2darray', axes: 2, hasLayers: true },
  TextureCubeArray: { dimension: 'cube', axes: 3, hasLayers: true },
  Texture2DMS: { dimension: '2dmsaa', axes: 2, hasSamples: true },
  Texture2DMSArray: { dimension: '2darraymsaa', axes: 2, hasLayers: true, hasSamples: true },
};

const ALL_CHANNELS = 0xf;
const CUBE_FACES = 6;
/** The middle of a texture's only row, where no filter reaches the border. */
const ROW_CENTRE = 0.5;
/** A multisampled image keeps the logarithm of its sample count where others keep their last level. */
const LAST_LEVEL = { byte: 12, shift: 16, mask: 0xf };

function geometryOf(call: OperationCall, { shape }: View): Geometry {
  const geometry = GEOMETRIES[shape] ?? call.refuse(`cannot use a ${shape}`);
  if (geometry.axes > 1 || !call.job.subtarget.stores1dAs2d) return geometry;
  return { ...geometry, dimension: geometry.hasLayers ? '2darray' : '2d', needsRow: true };
}

function withRow({ needsRow }: Geometry, parts: Term[], row: Term): Term[] {
  return needsRow ? parts.toSpliced(1, 0, row) : parts;
}

function isNothing(value: Value): boolean {
  return isUndefOrPoison(value) || isZero(value);
}

function texelType(call: OperationCall): Type {
  return vectorType(channels.wideType(call.resultType), channels.CHANNELS);
}

function coordinatesOf(call: OperationCall, { axes, hasLayers }: Geometry, stem = 'coord'): Term[] {
  const count = axes + (hasLayers ? 1 : 0);
  if (!call.operation.operands.includes(`${stem}${count - 1}`)) call.refuse('cannot use this kind of texture');
  return call.series(stem, count);
}

/** An image intrinsic that takes no sampler. */
function access(
  call: OperationCall,
  name: string,
  result: Type,
  overload: Type,
  args: (Term | number)[],
  policy = 0,
): Term {
  const descriptor = loadFromTable(call, IMAGE_DESCRIPTOR, call.input(0));
  return call.amdgcn(`image.${name}`, [overload, I32], result, ...args, descriptor, 0, policy);
}

export function loadTexel(call: OperationCall, view: View): Lowered {
  const geometry = geometryOf(call, view);
  const displaced = coordinatesOf(call, geometry).map((coordinate, axis) => {
    const offset = axis < geometry.axes ? call.optional(`offset${axis}`, isNothing) : undefined;
    return offset ? coordinate.add(offset) : coordinate;
  });
  const address = withRow(geometry, displaced, call.i32(0));
  const detail = call.optional('mipLevelOrSampleCount', isNothing);
  if (detail || geometry.hasSamples) address.push(detail ?? call.i32(0));
  const name = `load.${detail && !geometry.hasSamples ? 'mip.' : ''}${geometry.dimension}`;
  const texel = access(
    call,
    name,
    texelType(call),
    texelType(call),
    [ALL_CHANNELS, ...address],
    channels.loadPolicy(call, view),
  );
  return channels.loadResult(call, channels.elementsOf(texel));
}

export function storeTexel(call: OperationCall, view: View): undefined {
  const geometry = geometryOf(call, view);
  const address = withRow(geometry, coordinatesOf(call, geometry), call.i32(0));
  if (geometry.hasSamples) address.push(call.optional('sampleIdx') ?? call.i32(0));
  const texel = channels.storedChannels(call, view).cast('bitcast', F32);
  access(call, `store.${geometry.dimension}`, VOID, texel.type, [texel, ALL_CHANNELS, ...address]);
}

export function updateTexel(call: OperationCall, view: View): Term {
  const geometry = geometryOf(call, view);
  if (geometry.hasSamples) call.refuse(`cannot use a ${view.shape}`);
  const { name, data } = channels.atomicOf(call);
  const address = withRow(geometry, coordinatesOf(call, geometry, 'offset'), call.i32(0));
  return access(call, `atomic.${name}.${geometry.dimension}`, data[0].type, data[0].type, [...data, ...address]);
}

function sampleCount(call: OperationCall): Term {
  const word = loadFromTable(call, I32, call.input(0), LAST_LEVEL.byte);
  return call.i32(1).shl(word.lshr(LAST_LEVEL.shift).and(LAST_LEVEL.mask));
}

/** The extents, the number of layers after them, and last the number of levels or samples. */
export function textureSize(call: OperationCall, view: View): Term[] {
  const { dimension, hasLayers, hasSamples, needsRow } = geometryOf(call, view);
  const type = vectorType(F32, channels.CHANNELS);
  const answer = access(call, `getresinfo.${dimension}`, type, type, [ALL_CHANNELS, call.optional('mipLevel') ?? 0]);
  const [width, height, depth, levels] = channels.elementsOf(answer).map((size) => size.asInteger());
  const isCubeArray = dimension === 'cube' && hasLayers;
  return [
    width,
    needsRow && hasLayers ? depth : height,
    isCubeArray ? depth.apply('udiv', CUBE_FACES) : depth,
    hasSamples ? sampleCount(call) : levels,
  ];
}

export function textureSamplePosition(call: OperationCall): Term[] {
  return samplePosition(call, sampleCount(call), call.operand('index'));
}

/** Six bits for each axis, a byte apart. */
function packedOffsets(call: OperationCall, { axes }: Geometry): Term | undefined {
  const fields = [0, 1, 2].slice(0, axes).flatMap(
    (axis) =>
      call
        .optional(`offset${axis}`, isNothing)
        ?.and(0x3f)
        .shl(8 * axis) ?? [],
  );
  return fields.length > 0 ? fields.reduce((packed, field) => packed.or(field)) : undefined;
}

/** Whether the level comes from the coordinates of the whole quad. */
function choosesLevel({ operation: { name, operands } }: OperationCall): boolean {
  return name === 'CalculateLOD' || (operands.includes('clamp') && !operands.includes('ddx0'));
}

/** The call itself, or if only some lanes reach it, the last place before it that all with these values pass. */
function whereQuadsAreWhole(call: OperationCall, terms: readonly Term[]): GcnSite {
  const { block } = call.inst;
  const values = terms.map(({ value }) => value);
  const home = lastBlockWithAllLanes(values, block, uniformity(call.job.entry));
  if (home === block) return call;
  const site = new GcnSite(home.terminator);
  site.builder = Builder.before(home.terminator, call.inst);
  return site;
}

function samplingAddress(call: OperationCall, geometry: Geometry): { coordinates: Term[]; gradients: Term[][] } {
  const { axes, dimension } = geometry;
  if (geometry.hasSamples) call.refuse('cannot use a multisampled texture');
  const given = coordinatesOf(call, geometry);
  const site = dimension === 'cube' && choosesLevel(call) ? whereQuadsAreWhole(call, given) : call;
  const coordinates = given.map(({ value }, axis) =>
    axis < axes ? site.term(value) : site.term(value).call('roundeven'),
  );
  const gradients = call.operation.operands.includes('ddx0')
    ? [call.series('ddx', axes), call.series('ddy', axes)]
    : [];
  if (dimension === 'cube') return projectOntoCube(site, coordinates, gradients);
  return {
    coordinates: withRow(geometry, coordinates, call.f32(ROW_CENTRE)),
    gradients: gradients.map((gradient) => withRow(geometry, gradient, call.f32(0))),
  };
}

function filter(call: OperationCall, name: string, overloads: Type[], mask: number, address: Term[]): Term {
  const image = loadFromTable(call, IMAGE_DESCRIPTOR, call.input(0));
  const sampler = loadFromTable(call, BUFFER_DESCRIPTOR, call.input(1));
  return call.amdgcn(
    `image.${name}`,
    overloads,
    overloads[0],
    mask,
    ...address,
    image,
    sampler,
    call.constant(I1, 0),
    0,
    0,
  );
}

/** Every kind of sample and gather. The operands that an operation has say which parts its address needs. */
function sampleWith(call: OperationCall, view: View, stem: 'sample' | 'gather4', mask: number): Term[] {
  const geometry = geometryOf(call, view);
  const offsets = packedOffsets(call, geometry);
  const { coordinates, gradients } = samplingAddress(call, geometry);
  const [bias, comparison, clamp] = ['bias', 'compareValue', 'clamp'].map((name) => call.optional(name));
  const level = call.optional('LOD', isNothing) ?? call.optional('lod', isNothing);
  // Only the operations that choose their own level can have it clamped.
  const isLevelZero = !level && !call.operation.operands.includes('clamp');
  const parts = [
    stem,
    comparison && 'c',
    bias && 'b',
    gradients.length > 0 && 'd',
    level && 'l',
    isLevelZero && 'lz',
    clamp && 'cl',
    offsets && 'o',
  ];
  const name = [...parts, geometry.dimension].filter(Boolean).join('.');
  const address = [offsets, bias, comparison, ...gradients.flat(), ...coordinates, level, clamp].filter(
    (part) => part !== undefined,
  );
  const overloads = [texelType(call), ...(bias || gradients.length > 0 ? [F32] : []), F32];
  return channels.elementsOf(filter(call, name, overloads, mask, address));
}

export function sample(call: OperationCall, view: View): Lowered {
  const compares = call.operation.operands.includes('compareValue');
  const texel = sampleWith(call, view, 'sample', compares ? 1 : ALL_CHANNELS);
  return channels.loadResult(call, compares ? texel.map(() => texel[0]) : texel);
}

export function gather(call: OperationCall, view: View): Lowered {
  const mask = call.operation.name === 'TextureGatherRaw' ? 1 : call.choice('channel', [1, 2, 4, 8]);
  const texels = sampleWith(call, view, 'gather4', mask);
  if (call.resultType !== I64) return channels.loadResult(call, texels);
  const highs = sampleWith(call, view, 'gather4', 2);
  return channels.loadResult(
    call,
    texels.map((low, at) => call.bitcast(call.vector([low, highs[at]]), I64)),
  );
}

/** The layer plays no part. The hardware gives the clamped level first, then the unclamped one. */
export function levelOfDetail(call: OperationCall, view: View): Term {
  const geometry = geometryOf(call, view);
  const { coordinates } = samplingAddress(call, { ...geometry, hasLayers: false });
  const dimension = geometry.dimension.replace('array', '');
  return filter(call, `getlod.${dimension}`, [F32, F32], call.choice('clamped', [2, 1]), coordinates);
}
