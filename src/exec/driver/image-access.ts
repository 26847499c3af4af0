/** The texture unit: turns the words of a lane's address into a call of the sampler. */
import { float32ToNumber, numberToFloat32 } from '../../compiler/support/float.ts';
import { Trap } from '../launch/run-error.ts';
import type { TextureKind } from '../launch/texture-arguments.ts';
import { fromFace } from '../texture/cube.ts';
import { gather, sample, sampledLevel, usesLod } from '../texture/filtering.ts';
import { Lookup, gradientLod, limitedBias, limitedLod, setQuadGradients } from '../texture/lookup.ts';
import type { Sampler } from '../texture/sampler.ts';
import { CUBE_FACES, axesOf, isArrayed, isCube, isMultisampled } from '../texture/shape.ts';
import { OUT_OF_RANGE, type Texture } from '../texture/texture.ts';
import { addressLayout, type AddressLayout, type ImageOperation } from './image-operations.ts';

/** The parts of a lane's address, each widened to 32 bits. Undefined where a part is not defined. */
export interface Addresses {
  own(lane: number, position: number): number | undefined;
  /** What `reader` finds in another lane of its quad, which need not be active. */
  beside(lane: number, position: number, reader: number): number | undefined;
}

/** On a cube's face, coordinates run from 1 to 2, and each cube of an array takes eight face numbers. */
const FACE_CENTRE = 1.5;
const FACES_PER_LAYER = 8;
/** A point on a face's edge stays on that face. */
const FACE_DISTANCE = 1 + 2 ** -40;

const OFFSET_BITS = 6;

const lookup = new Lookup();
const quad = [0, 1, 2].map(() => new Float64Array(3));
const texel = new Uint32Array(4);
const parts = new Int32Array(16);

function floatAt(position: number): number {
  return float32ToNumber(parts[position] >>> 0);
}

/** One instruction's use of one texture. */
export class ImageAccess {
  readonly texture: Texture | undefined;
  readonly layout: AddressLayout;
  private readonly operation: ImageOperation;
  /** How the instruction addresses the texture. */
  private readonly kind: TextureKind;
  private readonly sampler: Sampler | undefined;

  constructor(operation: ImageOperation, kind: TextureKind, texture: Texture | undefined, sampler?: Sampler) {
    this.operation = operation;
    this.kind = kind;
    this.texture = texture;
    this.sampler = sampler;
    this.layout = addressLayout(operation, kind);
  }

  /** The words for the channels in `mask`, packed, or a gather's four. Undefined if they rest on an undefined part. */
  read(lane: number, addresses: Addresses, mask: number): number[] | undefined {
    const { texture, sampler, operation } = this;
    texel.fill(0);
    if (texture) {
      if (!this.takeParts(lane, addresses)) return undefined;
      if (sampler) {
        if (!this.filter(texture, sampler, lane, addresses, mask)) return undefined;
      } else if (operation.action === 'size') this.measure(texture);
      else texture.load(this.texelOfParts(texture), texel);
    }
    const words: number[] = [];
    for (let at = 0; at < 4; at++) if (operation.action === 'gather' || (mask >> at) & 1) words.push(texel[at]);
    return words;
  }

  /** Where a store or an atomic lands in the texture's region. Undefined if it is dropped. */
  offsetOf(lane: number, addresses: Addresses): number | undefined {
    const { texture } = this;
    if (!texture) return undefined;
    if (!this.takeParts(lane, addresses)) throw new Trap('undefined-behaviour', "the texel's address is not defined");
    if (texture.region.readOnly) throw new Trap('undefined-behaviour', `${texture.region.name} is not for writing`);
    const found = this.texelOfParts(texture);
    return found === OUT_OF_RANGE ? undefined : found * texture.texelBytes;
  }

  private takeParts(lane: number, addresses: Addresses): boolean {
    for (let position = 0; position < this.layout.length; position++) {
      const word = addresses.own(lane, position);
      if (word === undefined) return false;
      parts[position] = word;
    }
    return true;
  }

  private texelOfParts(texture: Texture): number {
    const { kind, layout } = this;
    const axes = axesOf(kind);
    let next = layout.coordinates;
    const x = parts[next++];
    const y = axes > 1 ? parts[next++] : 0;
    const z = axes > 2 || isArrayed(kind) ? parts[next++] : 0;
    return texture.texelAt(x, y, z, layout.level < 0 ? 0 : parts[layout.level], isMultisampled(kind) ? parts[next] : 0);
  }

  /** The hardware counts a cube's faces, and has a height for whatever it addresses in rows. */
  private measure(texture: Texture): void {
    texture.dimensions(parts[this.layout.level], texel);
    if (texture.isCube) texel[2] = texel[0] && texture.shape.depth;
    else if (texture.axes < axesOf(this.kind)) texel.set([Number(texel[0] > 0), texel[1]], 1);
  }

  private filter(texture: Texture, sampler: Sampler, lane: number, addresses: Addresses, mask: number): boolean {
    const { action, words } = this.operation;
    const { offsets, bias, reference, coordinates, level } = this.layout;
    const axes = axesOf(this.kind);
    const slice = floatAt(coordinates + (texture.isCube ? 2 : axes));
    this.locate(lookup.at, floatAt(coordinates), floatAt(coordinates + 1), floatAt(coordinates + 2));
    lookup.layer = texture.isCube ? Math.floor(slice / FACES_PER_LAYER) : isArrayed(this.kind) ? slice : 0;
    for (let axis = 0; axis < 3; axis++) {
      lookup.offset[axis] = offsets < 0 ? 0 : (parts[offsets] << (32 - OFFSET_BITS - 8 * axis)) >> (32 - OFFSET_BITS);
    }
    lookup.compares = reference >= 0;
    lookup.reference = reference < 0 ? 0 : floatAt(reference);
    lookup.minLod = words.includes('cl') ? floatAt(level) : -Infinity;
    if (action === 'gather') {
      if (texture.mips.length > 1 && !words.includes('lz'))
        throw new Trap('unsupported', 'a gather is modelled only at the first mip');
      gather(texture, sampler, lookup, 31 - Math.clz32(mask), texel);
      return true;
    }
    const lod = action === 'lod' || usesLod(texture, sampler) ? this.levelOfDetail(texture, lane, addresses) : 0;
    if (lod === undefined) return false;
    lookup.lod = lod + (bias < 0 ? 0 : limitedBias(floatAt(bias)));
    if (action === 'sample') sample(texture, sampler, lookup, texel);
    else texel.set([sampledLevel(texture, sampler, lookup), limitedLod(lod + sampler.lodBias)].map(numberToFloat32));
    return true;
  }

  /** A point on a cube's face becomes the direction that leads to it. */
  private locate(out: Float64Array, s: number, t: number, r: number): void {
    if (!isCube(this.kind)) return out.set([s, t, r]);
    const onFace = (coordinate: number): number => Math.max(-1, Math.min(1, 2 * (coordinate - FACE_CENTRE))) || 0;
    fromFace(faceOfSlice(r), onFace(s), onFace(t), FACE_DISTANCE, out);
  }

  private levelOfDetail(texture: Texture, lane: number, addresses: Addresses): number | undefined {
    const { words } = this.operation;
    const { gradients, gradientAxes, coordinates, level } = this.layout;
    if (words.includes('lz')) return 0;
    if (words.includes('l')) return floatAt(level);
    if (gradients >= 0) {
      [lookup.ddx, lookup.ddy].forEach((gradient, direction) => {
        const [s, t, r] = [0, 1, 2].map((axis) => floatAt(gradients + direction * gradientAxes + axis));
        if (texture.isCube) fromFace(faceOfSlice(floatAt(coordinates + 2)), 2 * s, 2 * t, 0, gradient);
        else gradient.set([s, t, r]);
      });
      return gradientLod(texture, lookup);
    }
    for (let corner = 0; corner < quad.length; corner++) {
      const point = [0, 0, 0];
      for (let axis = 0; axis < texture.axes; axis++) {
        const word = addresses.beside((lane & ~3) + corner, coordinates + axis, lane);
        if (word === undefined) return undefined;
        point[axis] = float32ToNumber(word >>> 0);
      }
      this.locate(quad[corner], point[0], point[1], point[2]);
    }
    setQuadGradients(texture, lookup, quad[0], quad[1], quad[2]);
    return gradientLod(texture, lookup);
  }
}

function faceOfSlice(slice: number): number {
  return Math.min(CUBE_FACES - 1, slice & (FACES_PER_LAYER - 1));
}

/** Throws unless an instruction with this dimension may address the texture. Layers may be left out or added. */
export function checkDimension(kind: TextureKind, texture: Texture | undefined, allowsRow: boolean): void {
  const stem = (each: TextureKind): string => each.replace('array', '');
  if (!texture || stem(kind) === stem(texture.shape.kind)) return;
  if (allowsRow && stem(kind) === '2d' && texture.axes === 1) return;
  throw new Trap(
    'hardware-rule',
    `this addresses a ${kind} texture, and ${texture.region.name} is ${texture.shape.kind}`,
  );
}
