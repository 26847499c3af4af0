// The resources that stand for images and samplers.

import { arrayType, type Type } from '../../../ir/types.ts';
import type { IrTypes } from '../../lower/ir-types.ts';
import { VOID_TYPE, type ResourceType, type Scalar } from '../../tree/types.ts';
import type { ImageType, SpirvType } from './types.ts';

/** A cube that is written is its faces, as layers. An input attachment is read like any other texture. */
function shapeOf({ dim, isArrayed, isMultisampled, isStorage }: ImageType): ResourceType['shape'] {
  const layers = isArrayed ? 'Array' : '';
  if (dim === 'Buffer') return 'TypedBuffer';
  if (dim === '3D') return 'Texture3D';
  if (dim === 'Cube') return isStorage ? 'Texture2DArray' : `TextureCube${layers}`;
  if (isMultisampled) return `Texture2DMS${layers}`;
  return dim === '1D' ? `Texture1D${layers}` : `Texture2D${layers}`;
}

export function channelsOf({ format }: ImageType): number {
  if (format === 'Unknown' || /^Rgb(a|10)/.test(format)) return 4;
  return format === 'R11fG11fB10f' ? 3 : format.startsWith('Rg') ? 2 : 1;
}

export function resourceOf(image: ImageType): ResourceType {
  const { format, isStorage } = image;
  const element = { kind: 'vector', scalar: image.scalar as Scalar, length: channelsOf(image) } as const;
  const normalised = format.endsWith('Snorm') ? 'snorm' : /\d$/.test(format) ? 'unorm' : undefined;
  return { kind: 'resource', shape: shapeOf(image), element, isWritable: isStorage, normalised };
}

/** How many coordinates name a place in one layer. */
export function axesOf({ dim }: ImageType): number {
  return dim === '3D' || dim === 'Cube' ? 3 : dim === '1D' || dim === 'Buffer' ? 1 : 2;
}

/** One for each handle of an image, a sampler or an array of them. None for any other type. */
export function handleTypes(types: IrTypes, type: SpirvType, compares: boolean): Type[] {
  if (type.kind === 'array')
    return handleTypes(types, type.element, compares).map((each) => arrayType(each, type.length));
  const sampler = types.handle({ kind: 'resource', shape: 'Sampler', element: VOID_TYPE, isWritable: false, compares });
  if (type.kind !== 'image') return type.kind === 'sampler' ? [sampler] : [];
  return [types.handle(resourceOf(type)), ...(hasSampler(type) ? [sampler] : [])];
}

/** Nothing filters a buffer or a multisampled image, so a launch need not give those a sampler. */
export function hasSampler({ isCombined, dim, isMultisampled }: ImageType): boolean {
  return isCombined && dim !== 'Buffer' && !isMultisampled;
}
