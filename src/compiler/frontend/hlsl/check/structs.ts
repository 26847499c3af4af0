// Builds struct types.

import type { Span } from '../../../support/diagnostics.ts';
import type { Field } from '../../tree/types.ts';
import { LIMITS } from '../../c-family/limits.ts';
import type { Checker } from './checker.ts';
import { Scope } from './scope.ts';
import type { FieldSymbol } from './symbols.ts';
import { contentsOf, defined, elementOf, nameOf } from './types.ts';
import type { Struct, Type } from './types.ts';

export function newStruct(
  c: Checker,
  name: string,
  parent: Scope,
  more: Partial<Pick<Struct, 'isInterface' | 'template'>> = {},
): Struct {
  const scope = new Scope('record', parent, name);
  const shader = { kind: 'struct' as const, name, fields: [] };
  const key = `#${c.nextNumber()}`;
  scope.record = {
    kind: 'struct',
    key,
    name,
    shader,
    scope,
    fields: [],
    interfaces: [],
    state: 'declared',
    isInterface: false,
    ...more,
  };
  return scope.record;
}

/** One with an empty name cannot be looked up. */
export function addField(
  owner: Struct,
  field: Field,
  type: Type,
  span: Span | undefined,
  isConstant = false,
): FieldSymbol {
  const { name } = field;
  const symbol: FieldSymbol = { kind: 'field', name, span, type, owner, index: owner.fields.length, isConstant };
  owner.fields.push(symbol);
  owner.shader.fields.push(field);
  if (name && (symbol.index > 0 || type !== owner.base)) owner.scope.values.set(name, symbol);
  return symbol;
}

/** Reports it if no value can have the type. `what` names the value. */
export function requireComplete(c: Checker, type: Type, span: Span, what: string): boolean {
  const element = elementOf(type);
  let problem: string | undefined;
  if (element.kind === 'void' || (element.kind === 'struct' && defined(element).state !== 'complete')) {
    problem = `has the incomplete type '${nameOf(element)}'`;
  } else if (type.kind === 'array' || type.kind === 'struct') {
    const { count, depth, hasNumbers } = contentsOf(type);
    if (depth > LIMITS.typeDepth) problem = `has a type that is nested more than ${LIMITS.typeDepth} deep`;
    if (hasNumbers && count > LIMITS.typeSize && count !== Infinity) {
      problem = `has more than ${LIMITS.typeSize.toLocaleString('en-US')} components`;
    }
  }
  if (problem) c.error(span, `${what} ${problem}`);
  return !problem;
}
