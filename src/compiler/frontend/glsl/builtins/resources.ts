// Functions that read and write texels by their integer coordinates, and ask for sizes.

import type { AtomicOperation, Element, Expression } from '../../tree/expressions.ts';
import { VOID_TYPE, type ShaderType } from '../../tree/types.ts';
import { builtinVariable } from '../check/builtin-variables.ts';
import { range, type Maker } from '../check/maker.ts';
import { opaqueOf, type Opaque } from '../check/opaque-types.ts';
import { whyReadOnly } from '../check/places.ts';
import type { ParameterInfo } from '../check/symbols.ts';
import { BUILTIN_TYPES, INT, UINT, vector } from '../check/types.ts';
import { onlyIn, type Entry, type Overload, type Site } from './forms.ts';
import { ATOMIC_OPERATIONS } from './lanes.ts';

/** A function's parameters after the resource, by name. Those without a type are left out. */
export type Parameters = Readonly<Record<string, ShaderType | false | undefined>>;
export type Arguments = Readonly<Record<string, Expression | undefined>>;

export interface Variant {
  readonly result: ShaderType;
  readonly parameters: Parameters;
  build(site: Site, resource: Expression, given: Arguments): Expression;
}

/** A function whose overloads follow from the type of its first argument. The editor shows those for `example`. */
export function onResource(
  name: string,
  meaning: string,
  example: string,
  variants: (opaque: Opaque) => (Variant | false)[],
): Entry {
  const overloads = (first = BUILTIN_TYPES.get(example)): Overload[] => {
    const opaque = first && opaqueOf(first);
    return (opaque ? variants(opaque) : []).flatMap((variant): Overload[] => {
      if (!variant || !opaque) return [];
      const rest = Object.entries(variant.parameters).flatMap(([each, type]): ParameterInfo[] =>
        type ? [{ name: each, type, direction: 'in' }] : [],
      );
      const build: Overload['build'] = (site, resource, ...given) =>
        site.make.once(
          given.map((each) => site.c.constants.folded(each)),
          (...held) => variant.build(site, resource, Object.fromEntries(rest.map((each, at) => [each.name, held[at]]))),
        );
      return [
        { result: variant.result, parameters: [{ name: opaque.role, type: first, direction: 'in' }, ...rest], build },
      ];
    });
  };
  return [name, { meaning, overloads }];
}

/** The texture of a combined sampler is its part 0, and the sampler its part 1. */
export function partOfSampler(make: Maker, resource: Expression, part: 0 | 1): Expression {
  if (resource.kind === 'compose') return resource.parts[part];
  return resource.type.kind === 'struct' ? make.part(resource, part) : resource;
}

/** Four `uint`: the sizes, with the layers, and last the levels or samples. */
export function sizesOf(make: Maker, resource: Expression, level?: Expression): Expression {
  return make.builtin(
    'resourceSize',
    vector('u32', 4),
    partOfSampler(make, resource, 0),
    level ? make.convert(level, 'u32') : make.constant(UINT, 0),
  );
}

export function hasLevels({ isMultisampled, isRectangle, shape, role }: Opaque): boolean {
  return !isMultisampled && !isRectangle && shape !== 'TypedBuffer' && (role === 'sampler' || role === 'texture');
}

const isTexture = ({ role }: Opaque): boolean => role === 'sampler' || role === 'texture';
const isImage = ({ role }: Opaque): boolean => role === 'image';

function sizeQuery(opaque: Opaque): Variant {
  const { axes, isCube, isLayered } = opaque;
  const count = (isCube ? 2 : axes) + Number(isLayered ?? false);
  const result = vector('i32', count);
  return {
    result,
    parameters: { lod: hasLevels(opaque) && INT },
    build({ make }, resource, { lod }) {
      const sizes = make.convert(make.swizzle(sizesOf(make, resource, lod), range(0, count)), 'i32');
      return isImage(opaque) && isCube && isLayered ? make.binary(sizes, '/', make.constant(result, 1, 1, 6)) : sizes;
    },
  };
}

const COUNT_QUERY: Variant = {
  result: INT,
  parameters: {},
  build: ({ make }, resource) => make.convert(make.swizzle(sizesOf(make, resource), [3]), 'i32'),
};

/** A cube's faces count as layers. */
function addressOf({ axes, isCube, isLayered, isMultisampled }: Opaque): Parameters {
  return { position: vector('i32', isCube ? 3 : axes + Number(isLayered ?? false)), sample: isMultisampled && INT };
}

function texelAt(
  make: Maker,
  { scalar }: Opaque,
  resource: Expression,
  { position, lod, sample, offset }: Arguments,
): Element {
  const index =
    position && offset
      ? make.binary(position, '+', make.compose(position.type, [offset, make.constant(INT, 0)]))
      : position;
  return {
    kind: 'element',
    type: vector(scalar, 4),
    span: make.span,
    resource: partOfSampler(make, resource, 0),
    index,
    level: lod ?? sample,
  };
}

function load(opaque: Opaque, more: Parameters = {}): Variant {
  return {
    result: vector(opaque.scalar, 4),
    parameters: { ...addressOf(opaque), lod: hasLevels(opaque) && INT, ...more },
    build: ({ make }, resource, given) => texelAt(make, opaque, resource, given),
  };
}

function writing(variant: Variant): Variant {
  return {
    ...variant,
    build(site, resource, given) {
      const reason = whyReadOnly(site.c, resource);
      return reason ? site.c.error(resource.span, `cannot write to ${reason}`) : variant.build(site, resource, given);
    },
  };
}

function store(opaque: Opaque): Variant {
  return writing({
    result: VOID_TYPE,
    parameters: { ...addressOf(opaque), value: vector(opaque.scalar, 4) },
    build: ({ make }, resource, given) =>
      make.sequence([make.assign(texelAt(make, opaque, resource, given), given.value ?? make.unknown)], VOID_TYPE),
  });
}

function atomic(opaque: Opaque, operation: AtomicOperation): Variant | false {
  const result = vector(opaque.scalar);
  const fits = isImage(opaque) && !opaque.isMultisampled && (opaque.scalar !== 'f32' || operation === 'exchange');
  return (
    fits &&
    writing({
      result,
      parameters: { ...addressOf(opaque), compare: operation === 'compareExchange' && result, value: result },
      build({ make }, resource, given) {
        const { compare, value = make.unknown } = given;
        return {
          kind: 'atomic',
          type: result,
          span: make.span,
          operation,
          target: texelAt(make, opaque, resource, given),
          value,
          compare,
        };
      },
    })
  );
}

function attachmentLoad(opaque: Opaque): Variant {
  return {
    result: vector(opaque.scalar, 4),
    parameters: { sample: opaque.isMultisampled && INT },
    build({ c, make }, resource, { sample }) {
      const pixel = builtinVariable(c, 'gl_FragCoord', make.span);
      const position = pixel && make.convert(make.swizzle(make.variable(pixel.variable), [0, 1]), 'i32');
      return texelAt(make, opaque, resource, { position, sample });
    },
  };
}

const canFetch = (opaque: Opaque): boolean => isTexture(opaque) && !opaque.isCube && !opaque.isShadow;

// prettier-ignore
export const RESOURCE_FUNCTIONS: readonly Entry[] = [
  onResource('textureSize', 'The size of a mip level in texels, and then the number of layers.', 'sampler2D', (opaque) => [isTexture(opaque) && sizeQuery(opaque)]),
  onResource('textureQueryLevels', 'How many mip levels there are.', 'sampler2D', (opaque) => [hasLevels(opaque) && COUNT_QUERY]),
  onResource('textureSamples', 'How many samples a texel has.', 'sampler2DMS', (opaque) => [isTexture(opaque) && !!opaque.isMultisampled && COUNT_QUERY]),
  onResource('texelFetch', 'Reads one texel, without filtering.', 'sampler2D', (opaque) => [canFetch(opaque) && load(opaque)]),
  onResource('texelFetchOffset', 'Reads one texel at an offset, without filtering.', 'sampler2D', (opaque) => [
    canFetch(opaque) && (hasLevels(opaque) || !!opaque.isRectangle) && load(opaque, { offset: vector('i32', opaque.axes) }),
  ]),
  onResource('imageSize', 'The size in texels, and then the number of layers.', 'image2D', (opaque) => [isImage(opaque) && sizeQuery(opaque)]),
  onResource('imageSamples', 'How many samples a texel has.', 'image2DMS', (opaque) => [isImage(opaque) && !!opaque.isMultisampled && COUNT_QUERY]),
  onResource('imageLoad', 'Reads a texel.', 'image2D', (opaque) => [isImage(opaque) && load(opaque)]),
  onResource('imageStore', 'Writes a texel.', 'image2D', (opaque) => [isImage(opaque) && store(opaque)]),
  ...ATOMIC_OPERATIONS.map(([name, operation, verb]) =>
    onResource(`imageAtomic${name}`, `${verb} atomically, and gives the old texel.`, 'uimage2D', (opaque) => [atomic(opaque, operation)])),
  ...onlyIn('pixel', [
    onResource('subpassLoad', 'What an input attachment holds for this pixel.', 'subpassInput', (opaque) => [opaque.role === 'subpassInput' && attachmentLoad(opaque)]),
  ]),
];
