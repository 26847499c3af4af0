// Members, elements and swizzles, and whether they can be assigned to.

import type { Span } from '../../../support/diagnostics.ts';
import { didYouMean } from '../../../support/nearest.ts';
import { counted } from '../../c-family/reporter.ts';
import type { Expression } from '../../tree/expressions.ts';
import { componentCount, innermost, type ArrayType, type Field, type ShaderType } from '../../tree/types.ts';
import type { Checker } from './checker.ts';
import { Maker } from './maker.ts';
import type { Mutable } from './symbols.ts';
import {
  contentsOf,
  elementOf,
  INT,
  isInteger,
  isRecord,
  lengthOf,
  spellType,
  UINT,
  UNKNOWN,
  vector,
} from './types.ts';

export const SWIZZLE_SETS = ['xyzw', 'rgba', 'stpq'] as const;

/** Those of a struct or a block. */
export function fieldsOf(type: ShaderType): readonly Field[] {
  const holder = type.kind === 'resource' ? type.element : type;
  return isRecord(holder) ? holder.fields : [];
}

export function checkMember(c: Checker, object: Expression, name: string, span: Span): Expression {
  const make = new Maker(span);
  const { type } = object;
  if (type === UNKNOWN) return object;
  if (type.kind === 'scalar' || type.kind === 'vector') {
    const set = SWIZZLE_SETS.find((letters) => letters.includes(name[0])) ?? '';
    const picks = Array.from(name, (letter) => set.indexOf(letter));
    if (picks.includes(-1) || picks.length > 4)
      return c.error(span, `'${name}' is no swizzle; take up to four letters from one of xyzw, rgba and stpq`);
    const beyond = picks.findIndex((pick) => pick >= componentCount(type));
    if (beyond >= 0) return c.error(span, `a '${spellType(type)}' has no component '${name[beyond]}'`);
    c.note(span, { kind: 'swizzle', name, type: vector(type.scalar, picks.length) });
    return make.swizzle(object, picks);
  }
  const fields = fieldsOf(type);
  const index = fields.findIndex((field) => field.name === name);
  if (index < 0)
    return c.error(
      span,
      `'${spellType(type)}' has no member '${name}'${didYouMean(
        name,
        fields.map((field) => field.name),
      )}`,
    );
  c.note(span, { kind: 'field', name, span: fields[index].span, type: fields[index].type, owner: type });
  return make.part(type.kind === 'resource' ? make.contents(object) : object, index);
}

export function checkIndex(c: Checker, object: Expression, index: Expression, span: Span): Expression {
  const make = new Maker(span);
  const { type } = object;
  if (type === UNKNOWN || index.type === UNKNOWN) return make.unknown;
  if (!elementOf(type)) return c.error(span, `a '${spellType(type)}' cannot be indexed`);
  if (index.type.kind !== 'scalar' || !isInteger(index.type))
    return c.error(index.span, `an index must be an integer, but this is a '${spellType(index.type)}'`);
  const known = c.constants.integerOf(index);
  const most = type.kind === 'array' ? c.growing.get(type) : undefined;
  const length = most ?? lengthOf(type);
  if (known !== undefined && (known < 0 || known >= length))
    return c.error(
      index.span,
      `the index ${known} is out of bounds${Number.isFinite(length) ? ` for ${counted(length, 'element')}` : ''}`,
    );
  if (type.kind === 'array' && most !== undefined) {
    if (known === undefined && most === Infinity)
      return c.error(span, 'an array without a size takes only constant indices');
    (type as Mutable<ArrayType>).length = Math.max(type.length, known === undefined ? most : Number(known) + 1);
  }
  const mayDiffer = known === undefined && c.settings.hasNonUniformIndices && contentsOf(innermost(type)).isOpaque;
  return make.index(object, mayDiffer ? make.builtin('nonUniform', index.type, index) : index);
}

/** `x.length()` */
export function checkLength(c: Checker, object: Expression, span: Span): Expression {
  const make = new Maker(span);
  const { type } = object;
  if (type === UNKNOWN) return object;
  if (!elementOf(type)) return c.error(span, `a '${spellType(type)}' has no length`);
  const isGrowing = type.kind === 'array' && c.growing.has(type);
  if (lengthOf(type) !== Infinity && !isGrowing) return make.constant(INT, lengthOf(type));
  const resource = object.kind === 'field' && object.object.kind === 'element' ? object.object.resource : undefined;
  const layout = resource?.type.kind === 'resource' ? resource.type.block?.layout : undefined;
  const last = layout?.members.at(-1);
  if (!resource || !last) return c.error(span, 'this array has no size');
  const bytes = make.swizzle(make.builtin('resourceSize', vector('u32', 4), resource, make.constant(UINT, 0)), [0]);
  const start = make.constant(UINT, last.offset);
  const beyond = make.binary(make.builtin('max', UINT, bytes, start), '-', start);
  return make.convert(make.binary(beyond, '/', last.layout.stride), 'i32');
}

/** The place that a member, element or swizzle is part of. */
export function wholeOf(place: Expression): Expression {
  return place.kind === 'field' || place.kind === 'index' || place.kind === 'swizzle' ? wholeOf(place.object) : place;
}

/** What its declaration says against writing to it. */
export function whyReadOnly(c: Checker, place: Expression): string | undefined {
  switch (place.kind) {
    case 'variable':
      return c.readOnly.get(place.variable);
    case 'field':
      return c.readOnly.get(fieldsOf(place.object.type)[place.index]) ?? whyReadOnly(c, place.object);
    case 'swizzle':
      if (new Set(place.components).size < place.components.length) return 'a swizzle that repeats a component';
      return whyReadOnly(c, place.object);
    case 'index':
      return whyReadOnly(c, place.object);
    case 'element':
      return whyReadOnly(c, place.resource);
    default:
      return 'a value that is no variable';
  }
}

export function isWritable(c: Checker, place: Expression, span: Span = place.span): boolean {
  if (place.type === UNKNOWN) return false;
  const reason =
    whyReadOnly(c, place) ?? (contentsOf(place.type).isOpaque ? `a '${spellType(place.type)}'` : undefined);
  if (reason) c.error(span, `cannot assign to ${reason}`);
  return !reason;
}
