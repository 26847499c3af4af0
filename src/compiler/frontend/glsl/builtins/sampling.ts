// Functions that read a texture through a sampler.

import type { Expression, Sample } from '../../tree/expressions.ts';
import { range } from '../check/maker.ts';
import type { Opaque } from '../check/opaque-types.ts';
import { FLOAT, INT, lengthOf, vector } from '../check/types.ts';
import { onlyIn, type Entry, type Site } from './forms.ts';
import { hasLevels, onResource, partOfSampler, sizesOf, type Arguments, type Variant } from './resources.ts';

/** The parts of a function's name. */
interface Style {
  readonly isProjective?: boolean;
  readonly detail?: 'Lod' | 'Grad';
  readonly hasOffset?: boolean;
  readonly isClamped?: boolean;
}

const isFiltered = (opaque: Opaque): boolean =>
  opaque.role === 'sampler' && (hasLevels(opaque) || !!opaque.isRectangle);
const coordinateCount = ({ axes, isLayered }: Opaque): number => axes + Number(isLayered ?? false);

function sampleOf({ make, result }: Site, resource: Expression, coordinates: Expression): Sample {
  const [texture, sampler] = [partOfSampler(make, resource, 0), partOfSampler(make, resource, 1)];
  return { kind: 'sample', type: result, span: make.span, resource: texture, sampler, coordinates, offsets: [] };
}

/** A rectangle's coordinates count texels. */
function normalised({ make }: Site, { isRectangle }: Opaque, resource: Expression, texels: Expression): Expression {
  return isRectangle
    ? make.binary(texels, '/', make.convert(make.swizzle(sizesOf(make, resource), [0, 1]), 'f32'))
    : texels;
}

function constantOffset({ c, make }: Site, offset: Expression): Expression {
  const values = c.constants.valueOf(offset);
  if (!values || !values.every((each) => each >= -8 && each <= 7))
    return c.error(offset.span, 'the offset must be a constant from -8 to 7');
  return make.constant(vector('i32', values.length), ...values);
}

function filter(site: Site, opaque: Opaque, style: Style, resource: Expression, given: Arguments): Expression {
  const { c, make } = site;
  const { position = make.unknown, lod, bias, dPdx, dPdy, offset, lodClamp } = given;
  const count = coordinateCount(opaque);
  const picked = (components: number[]): Expression => {
    const part = make.swizzle(position, components);
    return style.isProjective ? make.binary(part, '/', make.swizzle(position, [lengthOf(position.type) - 1])) : part;
  };
  const scaled = (texels: Expression): Expression => normalised(site, opaque, resource, texels);
  // Only a fragment shader has neighbours to find a level from.
  const isAtTop = !style.detail && c.settings.stage !== 'pixel';
  if (isAtTop && bias) return c.error(make.span, 'only a fragment shader can bias the mip level');
  return {
    ...sampleOf(site, resource, scaled(picked(range(0, count)))),
    compare: opaque.isShadow ? (given.compare ?? picked([Math.max(count, 2)])) : undefined,
    level: isAtTop ? (opaque.isShadow ? 'zero' : make.constant(FLOAT, 0)) : lod,
    bias,
    gradients: dPdx && dPdy && [scaled(dPdx), scaled(dPdy)],
    clamp: isAtTop ? undefined : lodClamp,
    offsets: offset ? [constantOffset(site, offset)] : [],
  };
}

function filterings(opaque: Opaque, style: Style): Variant[] {
  const { axes, isCube, isLayered, isShadow, isRectangle } = opaque;
  const { isProjective, detail, hasOffset, isClamped } = style;
  if (
    !isFiltered(opaque) ||
    (isCube && hasOffset) ||
    (isProjective && (isCube || isLayered)) ||
    (isRectangle && detail === 'Lod')
  )
    return [];
  const count = coordinateCount(opaque);
  const plain = isShadow ? Math.max(count, 2) + 1 : count;
  const lengths = isProjective ? new Set([plain + 1, 4]) : [Math.min(plain, 4)];
  const gradient = detail === 'Grad' && vector('f32', axes);
  return [...lengths].flatMap((length) =>
    (detail || isRectangle ? [false] : [false, true]).map((hasBias) => ({
      result: isShadow ? FLOAT : vector(opaque.scalar, 4),
      parameters: {
        position: vector('f32', length),
        compare: plain > 4 && FLOAT,
        lod: detail === 'Lod' && FLOAT,
        dPdx: gradient,
        dPdy: gradient,
        offset: hasOffset && vector('i32', axes),
        lodClamp: isClamped && FLOAT,
        bias: hasBias && FLOAT,
      },
      build: (site, resource, given) => filter(site, opaque, style, resource, given),
    })),
  );
}

function meaningOf({ isProjective, detail, hasOffset, isClamped }: Style): string {
  const level =
    detail === 'Lod'
      ? 'the given mip level'
      : `a mip level that comes from ${detail ? 'the given gradients' : 'derivatives'}`;
  return [
    `Filters the texture at ${level}.`,
    isProjective && 'The position is first divided by its last component.',
    hasOffset && 'The offset is in texels.',
    isClamped && 'The level is at least lodClamp.',
  ]
    .filter(Boolean)
    .join(' ');
}

const STYLES = [false, true].flatMap((isProjective) =>
  ([undefined, 'Lod', 'Grad'] as const).flatMap((detail) =>
    [false, true].map((hasOffset): Style => ({ isProjective, detail, hasOffset })),
  ),
);

function suffixOf({ isProjective, detail, hasOffset, isClamped }: Style): string {
  return `${isProjective ? 'Proj' : ''}${detail ?? ''}${hasOffset ? 'Offset' : ''}${isClamped ? 'ClampARB' : ''}`;
}

const CLAMPED = STYLES.filter(({ isProjective, detail }) => !isProjective && detail !== 'Lod').map((style) => ({
  ...style,
  isClamped: true,
}));

const FILTERS = [...STYLES, ...CLAMPED].map((style) =>
  onResource(`texture${suffixOf(style)}`, meaningOf(style), 'sampler2D', (opaque) => filterings(opaque, style)),
);

/** Before GLSL 1.30 the name said the kind of texture, and a comparison gave four components. */
function oldFilter(name: string, shape: string, style: Style): Entry {
  const isShadow = name.startsWith('shadow');
  const example = `sampler${shape}${isShadow ? 'Shadow' : ''}`;
  return onResource(name, meaningOf(style), example, (opaque) => {
    const fits =
      opaque.shape === `Texture${shape.replace('Rect', '')}` &&
      !!opaque.isRectangle === shape.endsWith('Rect') &&
      opaque.isShadow === isShadow;
    return (fits ? filterings(opaque, style) : []).map((variant) => ({
      ...variant,
      result: vector(opaque.scalar, 4),
      build(site, resource, given) {
        site.c.needs.openGl = true;
        const value = variant.build({ ...site, result: variant.result }, resource, given);
        return isShadow ? site.make.compose(site.result, [value]) : value;
      },
    }));
  });
}

const OLD_FILTERS = [
  'texture1D',
  'texture2D',
  'texture3D',
  'textureCube',
  'texture2DRect',
  'texture2DArray',
  'shadow1D',
  'shadow2D',
].flatMap((stem) =>
  STYLES.filter(({ hasOffset, isProjective }) => !hasOffset && !(isProjective && /Cube|Array/.test(stem))).flatMap(
    (style) =>
      (style.detail === 'Grad' ? ['EXT', 'ARB'] : style.detail ? ['', 'EXT'] : ['']).map((vendor) =>
        oldFilter(stem + suffixOf(style) + vendor, stem.replace(/^[a-z]+/, ''), style),
      ),
  ),
);

const CHANNELS = [0, 1, 2, 3] as const;

function gathers(opaque: Opaque, offsetCount: 0 | 1 | 4): Variant[] {
  const { axes, isCube, isShadow } = opaque;
  if (!isFiltered(opaque) || (isCube ? offsetCount > 0 : axes !== 2)) return [];
  const pair = vector('i32', 2);
  const build: Variant['build'] = (
    site,
    resource,
    { position = site.make.unknown, compare, offset, offsets, component },
  ) => ({
    ...sampleOf(site, resource, normalised(site, opaque, resource, position)),
    compare,
    channel: CHANNELS[(component && site.c.integerOf(component, 'the component', 0, 3)) ?? 0],
    offsets: offsets ? CHANNELS.map((at) => site.make.part(offsets, at)) : offset ? [offset] : [],
  });
  return (isShadow ? [false] : [false, true]).map((hasComponent) => ({
    result: vector(opaque.scalar, 4),
    parameters: {
      position: vector('f32', coordinateCount(opaque)),
      compare: isShadow && FLOAT,
      offset: offsetCount === 1 && pair,
      offsets: offsetCount === 4 && { kind: 'array', element: pair, length: 4 },
      component: hasComponent && INT,
    },
    build,
  }));
}

function levelQuery(opaque: Opaque): Variant {
  const result = vector('f32', 2);
  return {
    result,
    parameters: { position: vector('f32', opaque.axes) },
    build({ make }, resource, { position = make.unknown }) {
      const operands = [partOfSampler(make, resource, 0), partOfSampler(make, resource, 1), position];
      return make.compose(result, [
        make.builtin('levelOfDetail', FLOAT, ...operands),
        make.builtin('levelOfDetailUnclamped', FLOAT, ...operands),
      ]);
    },
  };
}

const GATHERED = 'One component of each of the four texels that linear filtering would blend';

export const SAMPLING_FUNCTIONS: readonly Entry[] = [
  ...FILTERS,
  ...OLD_FILTERS,
  onResource('textureGather', `${GATHERED}.`, 'sampler2D', (opaque) => gathers(opaque, 0)),
  onResource('textureGatherOffset', `${GATHERED}, at an offset.`, 'sampler2D', (opaque) => gathers(opaque, 1)),
  onResource(
    'textureGatherOffsets',
    'One component of each of four texels, each at its own offset.',
    'sampler2D',
    (opaque) => gathers(opaque, 4),
  ),
  ...onlyIn(
    'pixel',
    ['textureQueryLod', 'textureQueryLOD'].map((name) =>
      onResource(
        name,
        'The mip level that sampling would use, and the one that the derivatives ask for.',
        'sampler2D',
        (opaque) => [opaque.role === 'sampler' && hasLevels(opaque) && levelQuery(opaque)],
      ),
    ),
  ),
];
