/** The extents of a texture, and where each of its mips lies. */
import type { TextureArgument, TextureKind } from '../launch/texture-arguments.ts';

export interface TextureShape {
  readonly kind: TextureKind;
  readonly width: number;
  readonly height: number;
  /** A volume's slices, or else the layers, of which a cube has six. */
  readonly depth: number;
  readonly mips: number;
  readonly samples: number;
}

export interface Mip {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
  /** How many texels come before it, counting each sample as one. */
  readonly start: number;
}

export const CUBE_FACES = 6;

export function isCube(kind: TextureKind): boolean {
  return kind.startsWith('cube');
}

export function isArrayed(kind: TextureKind): boolean {
  return kind.endsWith('array');
}

export function isMultisampled(kind: TextureKind): boolean {
  return kind.startsWith('2dms');
}

/** How many coordinates lead to a point, without the layer. A cube takes a direction. */
export function axesOf(kind: TextureKind): number {
  return isCube(kind) ? 3 : Number(kind[0]);
}

export function shapeOf({ texture: kind, size, mips = 1, samples = 1 }: TextureArgument): TextureShape {
  // A row has no height, so its layers may come second.
  const [width, height = 1, depth = isCube(kind) ? CUBE_FACES : 1] =
    kind === '1darray' && size.length === 2 ? [size[0], 1, size[1]] : size;
  return { kind, width, height, depth, mips, samples };
}

/** Down to one texel. */
export function fullMipCount({ kind, width, height, depth }: Omit<TextureShape, 'mips' | 'samples'>): number {
  return 32 - Math.clz32(Math.max(width, height, kind === '3d' ? depth : 1));
}

export function mipsOf(shape: TextureShape): Mip[] {
  let start = 0;
  return Array.from({ length: shape.mips }, (_, level) => {
    const halved = (extent: number): number => Math.max(1, extent >> level);
    const depth = shape.kind === '3d' ? halved(shape.depth) : shape.depth;
    const mip = { width: halved(shape.width), height: halved(shape.height), depth, start };
    start += mip.width * mip.height * depth * shape.samples;
    return mip;
  });
}

export function texelCount(shape: TextureShape): number {
  return mipsOf(shape).reduce((sum, { width, height, depth }) => sum + width * height * depth * shape.samples, 0);
}
