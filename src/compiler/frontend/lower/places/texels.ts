// Elements of textures and typed buffers, which are read and written whole.

import { poisonConstant } from '../../../ir/constants.ts';
import { I32, VOID, type Type } from '../../../ir/types.ts';
import type { Value } from '../../../ir/value.ts';
import { componentCount, isNumeric, type NumericType, type ResourceType, type ShaderType } from '../../tree/types.ts';
import { convertShape } from '../arithmetic.ts';
import type { Emitter } from '../emitter.ts';
import { registerType, texelOf } from '../ir-types.ts';
import { upTo } from '../lanes.ts';
import { loadWithStatus } from './buffers.ts';
import { numeric, swizzled } from './parts.ts';
import { Place, slotCount, slotType } from './place.ts';

export interface TexelAddress {
  readonly resource: ResourceType;
  readonly handle: Value;
  readonly coordinates: Value;
  /** The mip level or the sample, where the resource has them. */
  readonly level: Value | undefined;
  readonly offset: Value | undefined;
  readonly status: Place | undefined;
}

/** The vector that the hardware moves for an element type. */
export function texelType(element: ShaderType): NumericType {
  const { scalar, count } = texelOf(element);
  return { kind: 'vector', scalar, length: count };
}

export class TexelPlace extends Place {
  readonly at: TexelAddress;

  constructor(out: Emitter, at: TexelAddress) {
    super(out, texelType(at.resource.element));
    this.at = at;
  }

  load(): Value {
    const { out } = this;
    const { resource, handle, coordinates, level = poisonConstant(I32), offset, status } = this.at;
    const type = registerType(numeric(this.type));
    if (resource.shape === 'TypedBuffer')
      return loadWithStatus(out, 'load.typedbuffer', type, [handle, coordinates], status);
    const shift = offset ?? poisonConstant(offsetType(resource));
    return loadWithStatus(out, 'load.texture', type, [handle, coordinates, level, shift], status);
  }

  override store(value: Value): void {
    const { resource, handle, coordinates, level = poisonConstant(I32) } = this.at;
    const [name, address] =
      resource.shape === 'TypedBuffer' ? ['typedbuffer', [coordinates]] : ['texture', [coordinates, level]];
    this.out.call(`dx.resource.store.${name}`, VOID, [handle, ...address, value], [handle.type, value.type]);
  }
}

/** One `i32` for each axis of a texture. A cube takes none, and gets one that is never used. */
export function offsetType({ shape }: ResourceType): Type {
  const length = shape === 'Texture3D' ? 3 : shape.startsWith('Texture2D') ? 2 : 1;
  return registerType({ kind: 'vector', scalar: 'i32', length });
}

/** A texel's components from `first` on, seen as the type that the shader declared. */
class TexelPartPlace extends Place {
  private readonly texel: Place;
  private readonly first: number;

  constructor(type: ShaderType, texel: Place, first: number) {
    super(texel.out, type);
    this.texel = texel;
    this.first = first;
  }

  load(): Value {
    const components = this.components();
    return convertShape(this.out, components.load(), numeric(components.type), numeric(this.type));
  }

  override store(value: Value): void {
    const components = this.components();
    components.store(convertShape(this.out, value, numeric(this.type), numeric(components.type)));
  }

  override slot(index: number): Place {
    const before = upTo(index).reduce((sum, each) => sum + texelOf(slotType(this.type, each)).count, 0);
    return new TexelPartPlace(slotType(this.type, index), this.texel, this.first + before);
  }

  override element(index: Value): Place {
    if (index.kind === 'int' && index.value < slotCount(this.type)) return this.slot(Number(index.value));
    return this.out.refuse('an array inside a texel takes only a constant index');
  }

  private components(): Place {
    const whole = numeric(this.texel.type);
    const length = componentCount(numeric(this.type));
    if (length === componentCount(whole)) return this.texel;
    return swizzled(
      this.texel,
      { kind: 'vector', scalar: whole.scalar, length },
      upTo(length).map((at) => this.first + at),
    );
  }
}

/** `texel` has `texelType(element)`. */
export function asElement(texel: Place, element: ShaderType): Place {
  const isPlain = isNumeric(element) && element.kind !== 'matrix' && element.scalar !== 'bool';
  return isPlain ? texel : new TexelPartPlace(element, texel, 0);
}
