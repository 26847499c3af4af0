// The types that declarations name or define.

import type { Span } from '../../../support/diagnostics.ts';
import { symbolOf } from '../../c-family/editor/answers.ts';
import type { Field, ShaderType } from '../../tree/types.ts';
import type { Members, TypeSpecifier } from '../syntax/nodes.ts';
import type { Checker } from './checker.ts';
import { namedType, undeclared, withDimensions, withinLimits } from './expressions.ts';
import { checkQualifiers, requirePlain, type Qualified } from './qualifiers.ts';
import { BUILTIN_TYPES, contentsOf, UNKNOWN } from './types.ts';

export function checkType(c: Checker, { name: { text, span }, struct, dimensions }: TypeSpecifier): ShaderType {
  if (struct) return withDimensions(c, declareStruct(c, text === 'struct' ? '' : text, span, struct), dimensions, span);
  const misused = (): ShaderType =>
    (c.scope.find(text) ? c.error(span, `'${text}' is not a type`) : undeclared(c, text, span, BUILTIN_TYPES.keys()))
      .type;
  return withDimensions(c, namedType(c, text, span) ?? misused(), dimensions, span);
}

/** Of something that holds a value. */
export function nonVoid(c: Checker, type: ShaderType, name: string, span: Span): ShaderType {
  return type.kind === 'void' && type !== UNKNOWN ? c.error(span, `'${name}' cannot be 'void'`).type : type;
}

export function sized(c: Checker, type: ShaderType, name: string, span: Span): ShaderType {
  return contentsOf(type).count === Infinity ? c.error(span, `the array '${name}' needs a size`).type : type;
}

export interface Member {
  readonly field: Field;
  readonly qualified: Qualified;
}

/** An array's length may be left open. */
export function checkMembers(c: Checker, { members, extent }: Members): Member[] {
  const names = new Set<string>();
  const checked = members.flatMap(({ qualifiers, type: specifier, declarators }) => {
    const qualified = checkQualifiers(c, qualifiers);
    const base = checkType(c, specifier);
    return declarators.map(({ name: { text: name, span }, dimensions, initialiser }): Member => {
      if (initialiser) c.error(initialiser.span, 'a member cannot have an initialiser');
      if (names.has(name)) c.error(span, `there is already a member '${name}'`);
      names.add(name);
      const type = nonVoid(c, withDimensions(c, base, dimensions, span), name, span);
      return { field: { name, span, type, isPrecise: qualified.words.has('precise') }, qualified };
    });
  });
  if (checked.length === 0) c.error(extent, 'there must be at least one member');
  return checked;
}

export function noteMembers(c: Checker, owner: ShaderType, fields: readonly Field[]): void {
  for (const { name, span, type } of fields) c.note(span, { kind: 'field', name, span, type, owner });
}

export function addToOutline(
  c: Checker,
  kind: 'type' | 'buffer',
  name: string,
  span: Span,
  extent: Span,
  fields: readonly Field[],
): void {
  if (c.scope === c.fileScope)
    c.outline.push(
      symbolOf(
        name,
        kind,
        span,
        extent,
        fields.map((field) => symbolOf(field.name, 'field', field.span)),
      ),
    );
}

function declareStruct(c: Checker, name: string, span: Span, body: Members): ShaderType {
  const fields = checkMembers(c, body).map(({ field, qualified }) => {
    requirePlain(c, qualified, "a struct's member", field.span);
    return { ...field, type: sized(c, field.type, field.name, field.span) };
  });
  const type = fields.length > 0 ? withinLimits(c, { kind: 'struct', name, fields }, span) : UNKNOWN;
  noteMembers(c, type, fields);
  addToOutline(c, 'type', name || 'struct', span, body.extent, fields);
  if (name) c.declare({ kind: 'type', name, span, type });
  return type;
}
