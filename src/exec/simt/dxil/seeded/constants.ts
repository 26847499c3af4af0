/** Values for constants that make a picture, guessed from their types and names. */
import type { ResourceField } from '../resource-fields.ts';
import type { PictureSize, SeedPlan } from './plan.ts';

/** Matches the words of a name, which are in lower case with a space on either side of each. */
type Guess = readonly [
  words: RegExp,
  components: (size: PictureSize, variant: number, columns: number) => readonly number[],
];

const COLOURS: readonly (readonly number[])[] = [
  [1, 0.875, 0.625, 1],
  [0.375, 0.625, 1, 1],
  [1, 0.5, 0.375, 1],
  [0.5, 0.875, 0.5, 1],
];

/** Each faces the made-up normals, which lean towards +z. */
const DIRECTIONS: readonly (readonly number[])[] = [
  [0.36, 0.48, 0.8, 0],
  [-0.6, 0, 0.8, 0],
  [0, -0.28, 0.96, 0],
];

const POSITIONS: readonly (readonly number[])[] = [
  [1, 1.5, 2, 1],
  [-1.5, 0.5, 2, 1],
  [0.5, -1, 1.5, 1],
];

const always =
  (...components: number[]): Guess[1] =>
  () =>
    components;
const oneOf =
  (choices: readonly (readonly number[])[]): Guess[1] =>
  (_, variant) =>
    choices[variant % choices.length];

const EXTENTS = '(resolution|res|dimensions?|dims?|extents?|size|viewport)';
const SURFACES =
  '(screen|viewport|view|window|image|img|frame|buffer|target|rt|render|output|out|dst|dest|input|src|source|texture|tex|canvas|display)';

/** For integers too. */
const SIZES: readonly Guess[] = [
  [
    new RegExp(` (resolution|res|dimensions?|dims?|viewport) | ${SURFACES} (\\w+ )?${EXTENTS} `),
    ([width, height], _, columns) => (columns === 3 ? [width, height, 1] : [width, height, 1 / width, 1 / height]),
  ],
  [new RegExp(`^( [a-z]| ${SURFACES})* width $`), ([width]) => [width]],
  [new RegExp(`^( [a-z]| ${SURFACES})* height $`), ([, height]) => [height]],
];

/** The first that matches counts. */
const FLOATS: readonly Guess[] = [
  [/ (inv|inverse|rcp|recip\w*|one over) height /, ([, height]) => [1 / height]],
  [
    new RegExp(
      ` (inv|inverse|rcp|recip\\w*|one over) (\\w+ )*(width|${EXTENTS}) | ${EXTENTS} (inv|rcp) | (texel|pixel) (size|step|offset) `,
    ),
    ([width, height]) => [1 / width, 1 / height, width, height],
  ],
  ...SIZES,
  [/ (aspect|ratio) /, ([width, height]) => [width / height]],
  [/ (dt|delta time|time delta|time step|elapsed time) /, always(1 / 64)],
  [/ (time|timer|seconds|phase) /, always(1.5)],
  [/ mouse /, ([width, height]) => [width / 2, height / 2, 0, 0]],
  [/ (progress|blend|mix|lerp|amount|roughness|metallic|metalness|cent(er|re)|threshold|cutoff) /, always(0.5)],
  [/ (shininess|gloss\w*|exponent|specular (power|exp)) /, always(16)],
  [/ ambient /, always(0.125, 0.125, 0.1875, 1)],
  [/ (colou?rs?|col|tint|albedo|diffuse|specular|emissive|background|rgba?) /, oneOf(COLOURS)],
  [/ (dir|directions?|normal|axis|forward) /, oneOf(DIRECTIONS)],
  [/ up /, always(0, 1, 0, 0)],
  [/ right /, always(1, 0, 0, 0)],
  [/ (eye|cam|camera|view|viewer) (\w+ )?(pos|position|origin) | (eye|camera) $/, always(0, 0.5, 3, 1)],
  [/ (pos|positions?|origin|location) /, oneOf(POSITIONS)],
  [/ gamma /, always(2.2)],
  [/ near /, always(0.125)],
  [/ (far|range|max dist\w*) /, always(16)],
  [/ (bias|epsilon|eps) /, always(1 / 256)],
  [/ (offset|jitter|lod|mip|min) /, always(0)],
  [
    / (scale|zoom|speed|exposure|intensity|strength|brightness|contrast|saturation|gain|alpha|opacity|fov|max) /,
    always(1),
  ],
  [/ (count|num|steps|samples|iterations|octaves) /, always(4)],
];

/** `g_vLightDir[2]` gives ` g v light dir `. */
function wordsOf(name: string): string {
  const words = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  return ` ${words.join(' ').toLowerCase()} `;
}

/** A tenth of a radian. It keeps a picture in view, and unlike the identity it differs from its transpose. */
const [COSINE, SINE] = [0.995, 0.1];

function matrix({ rows, columns }: ResourceField, words: string): number[] {
  const turn =
    / (view|proj\w*|inv\w*) /.test(words) || Math.min(rows, columns) < 2
      ? []
      : [
          [COSINE, -SINE],
          [SINE, COSINE],
        ];
  return Array.from({ length: rows * columns }, (_, at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    return turn.at(row)?.at(column) ?? Number(row === column);
  });
}

/** Row after row. Undefined where nothing suggests a value. `variant` tells fields of one kind apart. */
export function guessedConstant(field: ResourceField, plan: SeedPlan, variant: number): number[] | undefined {
  const { name, scalar, rows, columns } = field;
  const { picture, random, scale, nextHeapIndex } = plan;
  const each = (component: (at: number) => number): number[] =>
    Array.from({ length: rows * columns }, (_, at) => component(at));
  const isFloat = scalar.startsWith('f');
  // A member's own name says most: `light.colour` is a colour, and `view.time` is a time.
  const words = wordsOf(name.slice(name.lastIndexOf('.') + 1));
  if (scalar === 'bool') return each(() => Number(!/ (debug|disabled?|show|visuali[sz]e) /.test(words)));
  if (!picture) return !isFloat && nextHeapIndex ? each(nextHeapIndex) : undefined;
  if (isFloat && rows > 1) return matrix(field, words);
  const guess = (isFloat ? FLOATS : SIZES).find(([pattern]) => pattern.test(words));
  const components = guess?.[1](picture, variant, columns);
  if (components)
    return each((at) => (isFloat ? components[at % components.length] : Math.ceil(components[at % components.length])));
  if (isFloat) return each(() => random.between(4, 16) / 16);
  if (nextHeapIndex) return each(nextHeapIndex);
  if (columns === 2 && (name === '' || / size /.test(words))) return [...picture];
  // Nothing shows when an index passes the end of an array of constants, so what may be one stays within the shortest.
  if (name === '' || / (index|indices|idx|id|[ijk]) /.test(words)) return each(() => Math.min(1, scale.scalars[0]));
  return / (offset|debug|mip|lod|level|base|first|start) /.test(words) ? each(() => 0) : undefined;
}
