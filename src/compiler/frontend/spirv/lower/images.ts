// Sampling, reading, writing and measuring images.

import { i32Constant, isZero, poisonConstant } from '../../../ir/constants.ts';
import { arrayType, F32, I32, scalarCount, scalarOf, vectorType, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { numberIn } from '../../lower/emitter.ts';
import { irScalar, lanesOf } from '../../lower/ir-types.ts';
import { allLanes, lane, pickLanes, splatLike, upTo, vectorOf } from '../../lower/lanes.ts';
import { loadWithStatus } from '../../lower/places/buffers.ts';
import { offsetType, TexelPlace } from '../../lower/places/texels.ts';
import { partOf } from './composites.ts';
import { axesOf, channelsOf, hasSampler, resourceOf } from './image-types.ts';
import type { Operand } from './operands.ts';
import { alike, resized, type Family, type Lowerings, type Site } from './site.ts';
import type { ImageType } from './types.ts';

const CUBE_FACES = 6;
const FOUR_WORDS = vectorType(I32, 4);

function imageAt(site: Site, index: number, needsSampler = false): { image: ImageType; handles: readonly Value[] } {
  const operand = site.operand(index);
  const { type } = operand;
  if (operand.kind !== 'handles' || type.kind !== 'image' || (needsSampler && (!hasSampler(type) || type.isStorage)))
    site.mismatch(index, needsSampler ? 'an image with a sampler' : 'an image');
  return { image: type, handles: operand.handles };
}

function texelScalar({ scalar }: ImageType): Type {
  return irScalar(scalar === 'f32' ? 'f32' : 'i32');
}

/** In the order in which they follow their mask, with how many ids each takes. */
// prettier-ignore
const IMAGE_OPERANDS = new Map([
  ['Bias', 1], ['Lod', 1], ['Grad', 2], ['ConstOffset', 1], ['Offset', 1], ['ConstOffsets', 1], ['Sample', 1], ['MinLod', 1],
  ['MakeTexelAvailable', 1], ['MakeTexelVisible', 1], ['NonPrivateTexel', 0], ['VolatileTexel', 0], ['SignExtend', 0],
  ['ZeroExtend', 0], ['Nontemporal', 0], ['Offsets', 1],
]);

/**
 * Where each of the optional operands is among the instruction's. An offset counts as one whether it is constant or
 * not.
 */
function optionsAt(site: Site, mask: number): Partial<Record<string, number>> {
  const flags = site.inst.flags(mask);
  const stray = flags.find((flag) => !IMAGE_OPERANDS.has(flag));
  if (stray) site.refuse(`${stray} is no image operand`, mask);
  let next = mask + 1;
  const places: Record<string, number> = {};
  for (const [name, count] of IMAGE_OPERANDS) {
    if (!flags.includes(name)) continue;
    places[name.replace('Const', '')] = next;
    next += count;
  }
  return places;
}

/** An operand may have more components than are needed. */
function leading(site: Site, index: number, family: Family, count: number): Value {
  const value = family === 'float' ? site.number(index, family) : site.words(index);
  if (scalarCount(value.type) < count || (family === 'float' && scalarOf(value.type) !== F32))
    site.mismatch(index, `${count} ${family}s of 32 bits`);
  return pickLanes(site.out, value, upTo(count));
}

function offsetOf(site: Site, image: ImageType, index: number | undefined): Value {
  const type = offsetType(resourceOf(image));
  return index === undefined ? poisonConstant(type) : leading(site, index, 'integer', scalarCount(type));
}

function sample(site: Site): Value {
  const [{ out, inst }, { image, handles }] = [site, imageAt(site, 0, true)];
  const [isProjected, compares, axes] = [inst.op.includes('Proj'), inst.op.includes('Dref'), axesOf(image)];
  const { Bias, Lod, Grad, Offset, MinLod } = optionsAt(site, compares ? 3 : 2);
  if (Lod === undefined && Grad === undefined) site.program.requireFragment(inst);
  const divisor = isProjected ? lane(out, leading(site, 1, 'float', axes + 1), axes) : undefined;
  const projected = (x: Value): Value => (divisor ? out.binary('fdiv', x, splatLike(out, divisor, x)) : x);
  const coordinates = projected(leading(site, 1, 'float', axes + Number(image.isArrayed)));
  const clamp = MinLod === undefined ? poisonConstant(F32) : site.value(MinLod, F32);
  const args = [...handles, coordinates, offsetOf(site, image, Offset), clamp];
  if (compares) args.push(projected(site.value(2, F32)));
  let detail = '';
  if (Lod !== undefined) {
    detail = compares && isZero(site.value(Lod, F32)) ? 'levelzero' : 'level';
    if (detail === 'level') args.push(site.value(Lod, F32));
  } else if (Grad !== undefined) {
    detail = 'grad';
    args.push(leading(site, Grad, 'float', axes), leading(site, Grad + 1, 'float', axes));
  } else if (Bias !== undefined) {
    detail = 'bias';
    args.push(site.value(Bias, F32));
  }
  const type = lanesOf(texelScalar(image), compares ? 1 : 4);
  return loadWithStatus(out, `sample${compares ? 'cmp' : ''}${detail}`, type, args);
}

/** The component of a gather that holds the top left texel. */
const TOP_LEFT = 3;

function gather(site: Site): Value {
  const [{ out, inst }, { image, handles }] = [site, imageAt(site, 0, true)];
  const compares = inst.op === 'ImageDrefGather';
  const { Offset, Offsets } = optionsAt(site, 3);
  const coordinates = leading(site, 1, 'float', axesOf(image) + Number(image.isArrayed));
  const last = compares ? [i32Constant(0), site.value(2, F32)] : [i32Constant(site.constant(2))];
  const [name, type] = [compares ? 'gathercmp' : 'gather', vectorType(texelScalar(image), 4)];
  const at = (offset: Value): Value => loadWithStatus(out, name, type, [...handles, coordinates, offset, ...last]);
  if (Offsets === undefined) return at(offsetOf(site, image, Offset));
  // Unlike in Direct3D, each offset leads to the very texel that is taken.
  const offsets = site.value(Offsets, arrayType(vectorType(I32, 2), 4));
  return vectorOf(
    out,
    upTo(4).map((index) => lane(out, at(partOf(out, offsets, index)), TOP_LEFT)),
  );
}

/** A cube's third coordinate counts faces through all its layers. An input attachment's count from the fragment. */
function texelCoordinates(site: Site, image: ImageType): Value {
  const { out, program } = site;
  const given = leading(site, 1, 'integer', axesOf(image) + Number(image.isArrayed && image.dim !== 'Cube'));
  if (image.dim !== 'SubpassData') return given;
  program.requireFragment(site.inst);
  const position = pickLanes(out, program.variables.readBuiltIn(out, 'FragCoord'), [0, 1]);
  return out.binary('add', out.cast('fptosi', position, given.type), given);
}

function texelAt(site: Site, mask: number): TexelPlace {
  const { image, handles } = imageAt(site, 0);
  if (image.dim === 'Cube' && !image.isStorage) site.refuse('a cube can only be sampled');
  const { Lod, Sample = Lod, Offset } = optionsAt(site, mask);
  const hasLevel = image.isMultisampled || (!image.isStorage && image.dim !== 'Buffer');
  return new TexelPlace(site.out, {
    resource: resourceOf(image),
    handle: handles[0],
    coordinates: texelCoordinates(site, image),
    level: hasLevel ? (Sample === undefined ? i32Constant(0) : site.words(Sample, 1)) : undefined,
    offset: Offset === undefined ? undefined : offsetOf(site, image, Offset),
    status: undefined,
  });
}

/** The channels that a format lacks read as 0, and alpha as 1. */
function withLength({ out }: Site, texel: Value, length: number): Value {
  if (scalarCount(texel.type) >= length) return pickLanes(out, texel, upTo(length));
  const channels = allLanes(out, texel);
  return vectorOf(
    out,
    upTo(length).map((at) => channels.at(at) ?? numberIn(channels[0].type, Number(at === 3))),
  );
}

function write(site: Site): void {
  const [{ image }, texel] = [imageAt(site, 0), site.number(2)];
  if (!image.isStorage) site.mismatch(0, 'a storage image');
  if (scalarOf(texel.type) !== texelScalar(image)) site.mismatch(2, "the image's kind of scalar");
  texelAt(site, 3).store(withLength(site, texel, channelsOf(image)));
}

function texelPointer(site: Site): Operand {
  const [pointer, { type }] = [site.pointer(0), site];
  if (
    pointer.kind !== 'descriptor' ||
    pointer.type.kind !== 'image' ||
    !pointer.type.isStorage ||
    type.kind !== 'pointer'
  )
    site.mismatch(0, 'a pointer to a storage image');
  if (pointer.type.isMultisampled) site.refuse('Reconverge has no atomics on multisampled images');
  const [{ address, stored }] = pointer.slots;
  const handle = site.out.builder.load(stored, address);
  return { kind: 'texel', type: type.pointee, handle, coordinates: texelCoordinates(site, pointer.type) };
}

/** The sizes come first, and the levels or samples last. */
function dimensions(site: Site, level: Value): Value {
  const [handle] = imageAt(site, 0).handles;
  return site.out.call('dx.resource.getdimensions', FOUR_WORDS, [handle, level], [handle.type]);
}

function size(site: Site): Value {
  const [{ out, inst }, { image }] = [site, imageAt(site, 0)];
  const isCube = image.dim === 'Cube';
  const all = dimensions(site, inst.op === 'ImageQuerySizeLod' ? site.words(1, 1) : i32Constant(0));
  const sizes = upTo((isCube ? 2 : axesOf(image)) + Number(image.isArrayed)).map((axis) => lane(out, all, axis));
  if (isCube && image.isStorage && image.isArrayed) sizes[2] = out.binary('udiv', sizes[2], CUBE_FACES);
  return resized(out, vectorOf(out, sizes), site.result('integer'), false);
}

function levelOfDetail(site: Site): Value {
  site.program.requireFragment(site.inst);
  const { image, handles } = imageAt(site, 0, true);
  const args = [...handles, leading(site, 1, 'float', axesOf(image))];
  return vectorOf(site.out, [
    site.builtin('levelOfDetail', F32, args),
    site.builtin('levelOfDetailUnclamped', F32, args),
  ]);
}

function combine(site: Site): Operand {
  const [{ image, handles }, sampler] = [imageAt(site, 0), site.operand(1)];
  if (sampler.kind !== 'handles' || sampler.type.kind !== 'sampler') site.mismatch(1, 'a sampler');
  const type = { ...image, isCombined: true };
  return { kind: 'handles', type, handles: [handles[0], ...(hasSampler(type) ? sampler.handles : [])] };
}

function separate(site: Site): Operand {
  const { image, handles } = imageAt(site, 0);
  return { kind: 'handles', type: { ...image, isCombined: false }, handles: handles.slice(0, 1) };
}

const SAMPLES = ['', 'Dref', 'Proj', 'ProjDref'].map(
  (kind) => `ImageSample${kind}ImplicitLod ImageSample${kind}ExplicitLod`,
);

export const IMAGES: Lowerings = {
  ...alike(SAMPLES.join(' '), sample),
  ...alike('ImageGather ImageDrefGather', gather),
  ...alike('ImageFetch ImageRead', (site) => withLength(site, texelAt(site, 2).load(), scalarCount(site.result()))),
  ...alike('ImageQuerySize ImageQuerySizeLod', size),
  ...alike('ImageQueryLevels ImageQuerySamples', (site) => lane(site.out, dimensions(site, i32Constant(0)), 3)),
  ImageWrite: write,
  ImageTexelPointer: texelPointer,
  ImageQueryLod: levelOfDetail,
  SampledImage: combine,
  Image: separate,
};
