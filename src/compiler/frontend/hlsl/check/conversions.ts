// Which types convert to which, and the code that does it.

import type { Span } from '../../../support/diagnostics.ts';
import { isFloating, isLiteral } from './bases.ts';
import { packedWord, unpacked } from './bit-fields.ts';
import type { Checker } from './checker.ts';
import { literalAs, settled } from './literals.ts';
import {
  BOOL,
  components,
  contentsOf,
  derivesFrom,
  elementOf,
  HEAP_SAMPLER,
  isConstantBuffer,
  isOpaque,
  isSampler,
  leafAt,
  nameOf,
  numeric,
  numericOf,
} from './types.ts';
import type { Numeric, Resource, Shape, Type } from './types.ts';
import { builtin, converted, discarded, emptyValue, fieldOf, integerOf, swizzled, unknownValue } from './values.ts';
import type { Value } from './values.ts';

export type Conversion = 'identity' | 'opaque' | 'numeric' | 'base' | 'flat' | 'contents' | 'heap' | 'void';

function isLine({ rows, columns }: Shape): boolean {
  return rows === 1 || columns === 1;
}

/** One component fills any shape, and a shape may be cut down to its top left corner. */
export function shapeConverts(from: Shape, to: Shape): boolean {
  const [given, wanted] = [components(from), components(to)];
  if (given === 1 || wanted === 1) return true;
  if (from.shape === to.shape) return to.rows <= from.rows && to.columns <= from.columns;
  return given === wanted || (wanted < given && isLine(from) && isLine(to));
}

function isAggregate({ kind }: Type): boolean {
  return kind === 'struct' || kind === 'array';
}

export function leafConverts(from: Type, to: Type): boolean {
  const isNumber = ({ kind }: Type): boolean => kind === 'numeric' || kind === 'enum';
  if (from.kind === 'heap') return to.kind === 'resource';
  return from.key === to.key || (isNumber(from) && isNumber(to));
}

/** Arrays repeat themselves, so this many leaves tell. */
const LEAVES_COMPARED = 4096;

function leavesAgree(from: Type, to: Type, agree: (from: Type, to: Type) => boolean): boolean {
  const count = Math.min(contentsOf(to).count, LEAVES_COMPARED);
  for (let at = 0; at < count; at++) if (!agree(leafAt(from, at), leafAt(to, at))) return false;
  return true;
}

function flattens(c: Checker, from: Type, to: Type, isExplicit: boolean): boolean {
  const [given, wanted] = [contentsOf(from), contentsOf(to)];
  if (wanted.count === Infinity || given.count === Infinity) return false;
  // A field whose type is wrong has been reported.
  if (isExplicit && c.reporter.hasErrors && (given.isOpaque || wanted.isOpaque)) return true;
  if (isExplicit) {
    if (!isAggregate(from) && given.count === 1 && given.hasNumbers) return !wanted.hasResources;
    const areNumbers = !given.hasResources && !wanted.hasResources;
    return given.count >= wanted.count && (areNumbers || leavesAgree(from, to, leafConverts));
  }
  if (!isAggregate(from) || !isAggregate(to) || given.count !== wanted.count) return false;
  const isNamed = to.kind !== 'struct' || !to.name.endsWith('anon');
  if (c.year >= 2021 && isNamed && (from.kind === 'struct' || to.kind === 'struct')) return false;
  return leavesAgree(from, to, (a, b) => a.key === b.key);
}

export function classify(c: Checker, from: Type, to: Type, isExplicit = false): Conversion | undefined {
  if (from.key === to.key) return 'identity';
  if (from.kind === 'numeric' && to.kind === 'numeric') return shapeConverts(from, to) ? 'numeric' : undefined;
  if (isOpaque(elementOf(from)) || isOpaque(elementOf(to))) return 'opaque';
  if (to.kind === 'void') return isExplicit ? 'void' : undefined;
  if (from.kind === 'void' || from.kind === 'string') return undefined;
  if (from.kind === 'heap')
    return to.kind === 'resource' && isSampler(to) === (from === HEAP_SAMPLER) ? 'heap' : undefined;
  if (isConstantBuffer(from) && to.kind === 'struct') return classify(c, from.element, to, isExplicit) && 'contents';
  if (from.kind === 'struct' && derivesFrom(from, to)) return 'base';
  if (from.kind === 'array' && to.kind === 'array' && from.element.key === to.element.key) {
    if (Math.max(from.length, to.length) === Infinity && elementOf(to).kind === 'resource') return 'identity';
  }
  if (isAggregate(from) || isAggregate(to)) return flattens(c, from, to, isExplicit) ? 'flat' : undefined;
  if (from.kind === 'resource' || (to.kind !== 'numeric' && to.kind !== 'enum')) return undefined;
  return isExplicit || (to.kind === 'numeric' && numericOf(from)) ? 'numeric' : undefined;
}

function picksOf(from: Shape, to: Shape): number[] {
  const isCorner = from.shape === 'matrix' && to.shape === 'matrix';
  const picks = Array<number>(components(to)).fill(0);
  if (components(from) === 1) return picks;
  return picks.map((_, at) => (isCorner ? Math.floor(at / to.columns) * from.columns + (at % to.columns) : at));
}

/** The shapes must convert. It says nothing of a truncation. */
export function convertNumber(value: Value, to: Numeric, span: Span): Value {
  if (value.type.key === to.key) return value;
  const from = value.type.kind === 'enum' ? value.type.underlying : value.type;
  if (from.kind !== 'numeric') return unknownValue(span);
  let result = isLiteral(from.base) && from.base !== to.base ? literalAs(value, from, to.base, span) : value;
  const base = result === value ? from.base : to.base;
  if (components(to) < components(from)) result = swizzled(result, picksOf(from, to), numeric(base, to), span);
  if (components(to) <= components(from)) {
    return result.type.key === to.key ? result : converted(result, to, span);
  }
  return {
    type: to,
    node: swizzled(converted(result, numeric(to.base, from), span), picksOf(from, to), to, span).node,
  };
}

/** What a `ConstantBuffer<T>` holds. */
export function contentsOfBuffer({ node }: Value, { element }: Resource, span: Span): Value {
  const access = 'a member of a constant buffer';
  return { type: element, node: { kind: 'element', type: element.shader, span, resource: node }, access };
}

export function asBase(value: Value, base: Type, span: Span): Value {
  let result = value;
  while (result.type.kind === 'struct' && result.type !== base && result.type.base) {
    result = fieldOf(result, 0, result.type.base, span);
  }
  return result;
}

function flattened(value: Value, to: Type, span: Span): Value {
  const from = value.type.kind === 'enum' ? value.type.underlying : value.type;
  if (from.kind === 'numeric' && components(from) === 1 && contentsOf(to).hasBitFields && integerOf(value) !== 0n) {
    return unpacked(settled(convertNumber(value, numeric(from.base), span)), to, span);
  }
  const word = !isAggregate(to) && contentsOf(to).count === 1 ? packedWord(value, span) : undefined;
  const parts = [(word ?? settled(value)).node];
  return { type: to, node: { kind: 'compose', type: to.shader, span, parts }, flattenedFrom: value };
}

function apply(c: Checker, conversion: Conversion, value: Value, to: Type, span: Span): Value {
  switch (conversion) {
    case 'identity':
      return value;
    case 'opaque':
      return emptyValue(to, span);
    case 'void':
      return discarded(settled(value));
    case 'base':
      return asBase(value, to, span);
    case 'heap':
      c.needsModel(6);
      return builtin('fromHeap', [value], to, span);
    case 'contents':
      return value.type.kind === 'resource' ? cast(c, contentsOfBuffer(value, value.type, span), to, span) : value;
    case 'flat':
      return flattened(value, to, span);
    case 'numeric':
      if (to.kind === 'enum') return converted(convertNumber(value, to.underlying, span), to, span);
      return to.kind === 'numeric' ? convertNumber(value, to, span) : value;
  }
}

export function cast(c: Checker, value: Value, to: Type, span: Span): Value {
  const conversion = classify(c, value.type, to, true);
  if (conversion) return apply(c, conversion, value, to, span);
  c.error(span, `cannot convert from '${nameOf(value.type)}' to '${nameOf(to)}'`);
  return emptyValue(to, span);
}

/** An implicit conversion. `purpose` ends the message if there is none. */
export function convert(c: Checker, value: Value, to: Type, span: Span, purpose = ''): Value {
  const from = value.type;
  if (from === to) return value;
  const conversion = classify(c, from, to);
  if (!conversion) {
    const verb = classify(c, from, to, true) ? 'implicitly convert' : 'convert';
    c.error(span, `cannot ${verb} from '${nameOf(from)}' to '${nameOf(to)}'${purpose && ` ${purpose}`}`);
    return emptyValue(to, span);
  }
  if (from.kind === 'numeric' && to.kind === 'numeric' && components(to) < components(from)) {
    c.warn(span, `implicit truncation from '${nameOf(from)}' to '${nameOf(to)}'`);
  }
  return apply(c, conversion, value, to, span);
}

export function asCondition(c: Checker, value: Value, statement: string): Value {
  const { type, node } = value;
  if (type.kind === 'numeric' && components(type) > 1) {
    return c.error(
      node.span,
      `the condition of '${statement}' must be a scalar, but is a '${nameOf(type)}'; use any() or all()`,
    );
  }
  return convert(c, value, BOOL, node.span, `for the condition of '${statement}'`);
}

/** Undefined if it is no constant integer, which is then reported. `what` names its purpose. */
export function constantInteger(c: Checker, value: Value, what: string): bigint | undefined {
  const { type, node } = value;
  const integer = integerOf(value);
  if (integer !== undefined || isOpaque(type)) return integer;
  const isInteger =
    type.kind === 'enum' || (type.kind === 'numeric' && !isFloating(type.base) && components(type) === 1);
  c.error(
    node.span,
    isInteger ? `${what} must be a constant` : `${what} must be an integer, but is a '${nameOf(type)}'`,
  );
  if (node.kind === 'variable' && node.variable.storage === 'uniform') {
    c.reporter.note(
      node.variable.span,
      `'${node.variable.name}' comes from the application; a constant must be 'static const'`,
    );
  }
  return undefined;
}

/** Reports it if the value cannot be written to. */
export function requireWritable(c: Checker, { access }: Value, span: Span, action = 'assign to'): boolean {
  if (access !== true) c.error(span, `cannot ${action} ${access ?? 'a temporary value'}`);
  return access === true;
}
