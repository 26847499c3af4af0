// What the words before a declaration say.

import type { Span } from '../../../support/diagnostics.ts';
import { didYouMean } from '../../../support/nearest.ts';
import type { InterpolationModifier } from '../../tree/types.ts';
import type { Qualifiers } from '../syntax/nodes.ts';
import type { Checker, Placement } from './checker.ts';
import { checkExpression } from './expressions.ts';

const STORAGES = ['in', 'out', 'inout', 'uniform', 'buffer', 'shared', 'attribute', 'varying'] as const;

const WITH_VALUES = [
  ...'location component index binding set offset align constant_id input_attachment_index xfb_buffer xfb_offset xfb_stride'.split(
    ' ',
  ),
  ...['x', 'y', 'z'].flatMap((axis) => [`local_size_${axis}`, `local_size_${axis}_id`]),
];

const FLAGS = (
  'shared packed std140 std430 scalar row_major column_major push_constant early_fragment_tests origin_upper_left ' +
  'pixel_center_integer depth_any depth_greater depth_less depth_unchanged'
).split(' ');

/** An image's format is the launch's to give. */
const IMAGE_FORMAT = /^((r|rg|rgba)(8|16|32)(f|i|ui|_snorm)?|r11f_g11f_b10f|rgb10_a2(ui)?)$/;

const VULKAN_ONLY = /^(set|push_constant|constant_id|input_attachment_index|local_size_._id)$/;

// prettier-ignore
const MODIFIERS: Readonly<Record<string, InterpolationModifier | undefined>> = {
  flat: 'nointerpolation', noperspective: 'noperspective', centroid: 'centroid', sample: 'sample',
};

const UNSUPPORTED = new Map([
  ['patch', 'tessellation is not supported'],
  ['subroutine', 'subroutines are not supported'],
  ['pervertexEXT', "inputs for each of a primitive's vertices are not supported"],
]);

export interface Qualified {
  /** `attribute` and `varying` have become `in` or `out`. */
  readonly storage: Exclude<(typeof STORAGES)[number], 'attribute' | 'varying'> | undefined;
  readonly words: ReadonlySet<string>;
  /** In order, so that the last of several that disagree can win. */
  readonly flags: readonly string[];
  readonly values: ReadonlyMap<string, number>;
  readonly placement: Placement;
}

function storageOf(c: Checker, { words }: Qualifiers): Qualified['storage'] {
  const stated = words.flatMap(({ text, span }) =>
    STORAGES.filter((each) => each === text).map((word) => ({ word, span })),
  );
  if (
    stated
      .map(({ word }) => word)
      .sort()
      .join() === 'in,out'
  )
    return 'inout';
  if (stated.length > 1) c.error(stated[1].span, `'${stated[1].word}' cannot go with '${stated[0].word}'`);
  const word = stated.at(0)?.word;
  const isVertex = c.settings.stage === 'vertex';
  if (word === 'attribute' && !isVertex) c.error(stated[0].span, "only a vertex shader has an 'attribute'");
  return word === 'attribute' ? 'in' : word === 'varying' ? (isVertex ? 'out' : 'in') : word;
}

export function checkQualifiers(c: Checker, qualifiers: Qualifiers): Qualified {
  const flags: string[] = [];
  const values = new Map<string, number>();
  for (const { text, span } of qualifiers.words)
    if (UNSUPPORTED.has(text)) c.reporter.fatal(span, UNSUPPORTED.get(text) ?? text);
  for (const { name: token, value } of qualifiers.layout) {
    const [name, span] = [token.text.toLowerCase(), token.span];
    c.needs.vulkan ||= VULKAN_ONLY.test(name);
    if (WITH_VALUES.includes(name)) {
      const number = c.integerOf(
        value ? checkExpression(c, value) : c.error(span, `'${name}' needs a value`),
        `'${name}'`,
      );
      if (number !== undefined) values.set(name, number);
    } else if (!FLAGS.includes(name) && !IMAGE_FORMAT.test(name)) {
      c.error(
        span,
        `the layout qualifier '${token.text}' is unknown or not supported${didYouMean(name, [...WITH_VALUES, ...FLAGS])}`,
      );
    } else if (value) c.error(span, `'${name}' takes no value`);
    else flags.push(name);
    if (name === 'index' && values.get(name)) c.error(span, 'a second colour for blending is not supported');
  }
  const words = new Set(qualifiers.words.map(({ text }) => text));
  const modifiers = [...words].flatMap((word) => MODIFIERS[word] ?? []);
  const placement = { location: values.get('location'), component: values.get('component'), modifiers };
  return { storage: storageOf(c, qualifiers), words, flags, values, placement };
}

/** For a declaration that takes no storage, layout or interpolation. */
export function requirePlain(c: Checker, { storage, values, placement }: Qualified, what: string, span: Span): void {
  const stray = storage ?? [...values.keys()].at(0) ?? (placement.modifiers.length > 0 ? 'interpolation' : undefined);
  if (stray) c.error(span, `${what} takes no '${stray}' qualifier`);
}
