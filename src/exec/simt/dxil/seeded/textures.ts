/** Makes up the textures and samplers that a shader declares. */
import type { Resource } from '../../../../compiler/targets/dxil/shader.ts';
import type { ElementType } from '../../../launch/elements.ts';
import type { SamplerArgument, TextureArgument, TextureKind } from '../../../launch/texture-arguments.ts';
import { CUBE_FACES, fullMipCount, isMultisampled, shapeOf } from '../../../texture/shape.ts';
import { resourceFields } from '../resource-fields.ts';
import { MAX_MADE_UP_SIZE, type PictureSize, type SeedPlan } from './plan.ts';

/** Each cell of the pattern is then two texels wide. */
const LEAST_EXTENT = 16;
const MOST_LAYERED_EXTENT = 256;
const [CUBE_EXTENT, VOLUME_EXTENT] = [32, 16];
const LAYERS = 4;
const SAMPLES = 4;

/** As large as the picture, so that a shader which loads the texel under its pixel finds one. */
function sizeOf(kind: TextureKind, picture: PictureSize, isWritable: boolean): number[] {
  const [least, most] = [isWritable ? 1 : LEAST_EXTENT, kind === '2d' ? MAX_MADE_UP_SIZE : MOST_LAYERED_EXTENT];
  const [width, height] = picture.map((extent) => Math.max(least, Math.min(most, extent)));
  const cube = Math.min(CUBE_EXTENT, width);
  const sizes: Record<TextureKind, number[]> = {
    '1d': [width],
    '2d': [width, height],
    '3d': isWritable ? [width, height, LAYERS] : [VOLUME_EXTENT, VOLUME_EXTENT, VOLUME_EXTENT],
    cube: [cube, cube, CUBE_FACES],
    '1darray': [width, 1, LAYERS],
    '2darray': [width, height, LAYERS],
    cubearray: [cube, cube, 2 * CUBE_FACES],
    '2dms': [width, height],
    '2dmsarray': [width, height, 2],
  };
  return sizes[kind];
}

/** What is read is 8-bit colour, as most textures are. What is written keeps every bit. */
function formatOf(resource: Resource, { module }: SeedPlan): { type: ElementType; channels: number } {
  const { componentType = 'f32', resourceClass, symbol, element } = resource;
  const field = symbol || element ? resourceFields(resource, module).at(0) : undefined;
  const channels = field?.offsets.length ?? (componentType.includes('f') ? 4 : 1);
  if (field?.type.endsWith('64')) return { type: field.type, channels: Math.min(2, channels) };
  if (resource.usesAtomic64) return { type: 'u64', channels: 1 };
  if (!componentType.includes('f'))
    return { type: /^i\d\d/.test(componentType) ? 'i32' : 'u32', channels: Math.min(4, channels) };
  if (resourceClass === 'UAV' && !componentType.includes('norm'))
    return { type: 'f32', channels: Math.min(4, channels) };
  return {
    type: componentType.startsWith('snorm') ? 'i8' : 'u8',
    channels: resourceClass === 'UAV' && channels < 3 ? channels : 4,
  };
}

export interface TextureChoices {
  readonly kind: TextureKind;
  /** Undefined for one that starts as zeros. */
  readonly pattern: number | undefined;
  readonly hasMips: boolean;
}

export function seededTexture(
  resource: Resource,
  plan: SeedPlan,
  { kind, pattern, hasMips }: TextureChoices,
): TextureArgument {
  const isWritable = resource.resourceClass === 'UAV';
  const size = sizeOf(kind, plan.picture ?? [LEAST_EXTENT, LEAST_EXTENT], isWritable);
  const format = formatOf(resource, plan);
  const mips = fullMipCount(shapeOf({ texture: kind, size, ...format }));
  const layout = isMultisampled(kind) ? { samples: SAMPLES } : hasMips && !isWritable ? { mips } : {};
  return { texture: kind, size, ...layout, ...format, pattern };
}

export function seededSampler({ name }: Pick<Resource, 'name'>, compares: boolean): SamplerArgument {
  const filter = /point|nearest/i.test(name) ? 'point' : 'linear';
  const named = (['clamp', 'mirror', 'border', 'wrap'] as const).find((mode) => name.toLowerCase().includes(mode));
  const address = named ?? (compares ? 'clamp' : 'wrap');
  return { sampler: { min: filter, mag: filter, mip: filter, address, compare: compares ? 'lessEqual' : undefined } };
}
