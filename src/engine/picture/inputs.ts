/** The constants and textures that the page offers to edit, with what the launch gives them. */
import { countsRowsUpwards } from '../../compiler/ir/shader/vulkan.ts';
import { bitsToElement, elementFormat, elementSize } from '../../exec/launch/elements.ts';
import { createGlobalMemory, type Region } from '../../exec/launch/memory.ts';
import { bindTexture } from '../../exec/launch/results.ts';
import type { TextureArgument } from '../../exec/launch/texture-arguments.ts';
import { openTexture } from '../../exec/texture/launch-textures.ts';
import type { Answer, ConstantField, InputsRequest, ShaderInputs, TextureSlot } from '../../protocol/index.ts';
import { Recent } from '../recent.ts';
import { asUnavailable } from '../refusals.ts';
import { firstModule, launchForPage } from '../run/launches.ts';
import { endOf, regionOf, resourceAt } from '../run/named-settings.ts';
import type { NamedConstant } from '../run/shader-names.ts';
import type { Steps } from '../steps.ts';

const MAX_LISTED_CONSTANTS = 80;
const THUMBNAIL_SIDE = 64;
const KEPT_THUMBNAILS = 32;

const thumbnails = new Recent<Omit<TextureSlot, 'name'>>(KEPT_THUMBNAILS);

export function shaderInputsOf(steps: Steps, request: InputsRequest): Answer<ShaderInputs> {
  try {
    const { shown: launch, names, strays } = launchForPage(steps, { ...request, budget: null }, request.size);
    const isUpwards = countsRowsUpwards(firstModule(steps, request.function ?? undefined));
    const listed = fewestFirst(names.constants);
    const regions = new Map(
      [...new Set(listed.map(({ binding }) => binding))].map((binding) => {
        const end = Math.max(...listed.filter((each) => each.binding === binding).map(endOf));
        return [binding, regionOf(resourceAt(launch, binding), end)];
      }),
    );
    const textures = names.textures.flatMap(({ name, binding, kind, componentType }) => {
      const texture = resourceAt(launch, binding);
      if (kind !== '2d' || !texture || !('texture' in texture)) return [];
      return {
        name,
        ...thumbnails.get([texture, componentType, isUpwards], () =>
          describeTexture(texture, componentType, isUpwards),
        ),
      };
    });
    const constants = listed.flatMap((constant) => {
      const region = regions.get(constant.binding);
      return region ? describeConstant(constant, region) : [];
    });
    return {
      constants,
      omitted: names.constants.length - listed.length,
      textures,
      countsRowsUpwards: isUpwards,
      strays,
    };
  } catch (error) {
    return asUnavailable(error);
  }
}

/** Keeps their order. Where there are too many, the later elements of arrays are left out first. */
function fewestFirst(constants: readonly NamedConstant[]): readonly NamedConstant[] {
  const lastIndex = ({ name }: NamedConstant): number => Math.max(0, ...(name.match(/(?<=\[)\d+/g) ?? []).map(Number));
  const ranked = constants.map((constant) => ({ constant, rank: lastIndex(constant) })).sort((a, b) => a.rank - b.rank);
  const kept = new Set(ranked.slice(0, MAX_LISTED_CONSTANTS).map(({ constant }) => constant));
  return constants.filter((constant) => kept.has(constant));
}

function describeConstant(
  { name, buffer, type, scalar, columns, offsets }: NamedConstant,
  region: Region,
): ConstantField {
  const kind =
    scalar === 'bool' ? 'bool' : elementFormat(type) ? 'float' : type.startsWith('i') ? 'signed' : 'unsigned';
  const values = offsets.map((offset) => {
    const element = bitsToElement(type, region.readBits(offset, elementSize(type)));
    if (typeof element === 'string') return Number(element.replace('inf', 'Infinity'));
    // Editing one component writes the others into the launch, where 0.1 reads better than 0.10000000149.
    const short = Number(element.toPrecision(6));
    return type === 'f32' && Math.fround(short) === element ? short : element;
  });
  return { name, buffer, kind, columns, values };
}

function describeTexture(
  argument: TextureArgument,
  componentType: string | undefined,
  isUpwards: boolean,
): Omit<TextureSlot, 'name'> {
  const texture = openTexture(bindTexture('t0', argument, createGlobalMemory(), false), componentType);
  const { width, height } = texture.shape;
  const { channels } = texture.format;
  const pixels = new Uint8ClampedArray(4 * THUMBNAIL_SIDE ** 2);
  for (let at = 0; at < THUMBNAIL_SIDE ** 2; at++) {
    const x = Math.floor(((at % THUMBNAIL_SIDE) * width) / THUMBNAIL_SIDE);
    const row = Math.floor((Math.floor(at / THUMBNAIL_SIDE) * height) / THUMBNAIL_SIDE);
    const y = isUpwards ? height - 1 - row : row;
    for (let channel = 0; channel < 4; channel++) {
      const value = texture.value(texture.texelAt(x, y, 0, 0, 0), channels === 1 && channel < 3 ? 0 : channel);
      pixels[4 * at + channel] = texture.isInteger && channel < channels ? value : 255 * value;
    }
  }
  return { size: [width, height], thumbnail: { size: [THUMBNAIL_SIDE, THUMBNAIL_SIDE], pixels } };
}
