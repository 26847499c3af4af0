// Names as values, members and subscripts.

import type { Span } from '../../../support/diagnostics.ts';
import { INTRINSICS } from '../intrinsics/functions.ts';
import { methodsOf } from '../intrinsics/methods.ts';
import { coordinateCount, elementAt, isMultisampled } from '../intrinsics/resources.ts';
import { lastPart } from '../syntax/nodes.ts';
import type { Expr, IndexExpr, MemberExpr, Path } from '../syntax/nodes.ts';
import { isFloating } from './bases.ts';
import { FLAGS } from './builtin-names.ts';
import type { Checker } from './checker.ts';
import { contentsOfBuffer, convert } from './conversions.ts';
import { settled } from './literals.ts';
import { find, mayBeBuiltIn, namesType, reportMissingMember, suggestion } from './names.ts';
import type { Found } from './names.ts';
import { readSwizzle } from './swizzles.ts';
import type { FieldSymbol, NamedSymbol, VariableSymbol } from './symbols.ts';
import {
  components,
  defined,
  elementOf,
  HEAP_RESOURCE,
  HEAP_SAMPLER,
  INT,
  isConstantBuffer,
  isOpaque,
  nameOf,
  numeric,
  numericOf,
  UINT,
  vector,
  vectorShape,
} from './types.ts';
import type { Numeric, Resource, Struct } from './types.ts';
import { constant, emptyValue, fieldOf, integerOf, swizzled, unknownValue } from './values.ts';
import type { Value } from './values.ts';
import { instantiateVariable } from './variable-templates.ts';

function useVariable(
  c: Checker,
  { name, type, variable, owner, constant: known, usage }: VariableSymbol,
  span: Span,
): Value {
  const element = elementOf(type);
  if (element.kind === 'foreign') return c.refuse(span, element.refusal);
  if (element.kind === 'string') return emptyValue(type, span);
  if (owner && owner !== c.place.function) return c.error(span, `'${name}' belongs to the function around this one`);
  const isUniform = variable.storage === 'uniform';
  const access = isUniform
    ? `'${name}', which the application sets; a variable of the shader's own is 'static'`
    : !variable.isConstant || `the constant '${name}'`;
  if (known) return { type, node: { ...known, span }, access };
  if (usage) c.place.usage.reaches.add(usage);
  return { type, node: { kind: 'variable', type: type.shader, span, variable }, access };
}

/** Looks through base classes and structs that have no name. */
function partOfType(object: Value, wanted: Struct, span: Span): Value | undefined {
  const { type } = object;
  if (type === wanted) return object;
  for (const field of type.kind === 'struct' ? type.fields : []) {
    const isTransparent = field.name === '' || (field.index === 0 && field.type === field.owner.base);
    const part = isTransparent ? partOfType(fieldOf(object, field.index, field.type, span), wanted, span) : undefined;
    if (part) return part;
  }
  return undefined;
}

/** The object as the class that declares a member. Undefined if it is no such class, which is then reported. */
export function objectAs(
  c: Checker,
  object: Value | undefined,
  owner: Struct,
  name: string,
  span: Span,
): Value | undefined {
  const part = object && partOfType(object, owner, span);
  if (part) return part;
  c.error(span, `'${name}' is a member of '${owner.name}', and needs an object of that type`);
  return undefined;
}

function useField(
  c: Checker,
  object: Value | undefined,
  { name, type, owner, index, isConstant }: FieldSymbol,
  span: Span,
): Value {
  const holder = objectAs(c, object, owner, name, span);
  const element = elementOf(type);
  if (element.kind === 'foreign') return c.refuse(span, element.refusal);
  if (!holder) return unknownValue(span);
  const field = fieldOf(holder, index, type, span);
  return isConstant ? { ...field, access: `the constant field '${name}'` } : field;
}

function useSymbol(c: Checker, symbol: NamedSymbol, object: Value | undefined, span: Span): Value {
  c.index.note(span, symbol);
  const { kind, name } = symbol;
  if (kind === 'variable') return useVariable(c, symbol, span);
  if (kind === 'field') return useField(c, object, symbol, span);
  if (kind !== 'constant')
    return c.error(
      span,
      kind === 'overloads' ? `the function '${name}' must be called` : `'${name}' is a ${kind}, not a value`,
    );
  const { type, value } = symbol;
  return type.kind === 'numeric' || type.kind === 'enum' ? constant(type, [value], span) : unknownValue(span);
}

export function reportUndeclared(c: Checker, found: Found, path: Path): Value {
  const { text, span } = lastPart(path).name;
  if (found.qualifier) reportMissingMember(c, found.qualifier, lastPart(path));
  else {
    const hint = suggestion(c, text, () => [...c.scope.visible().map(({ name }) => name), ...INTRINSICS.keys()]);
    c.error(span, `use of undeclared identifier '${text}'${hint}`);
  }
  return unknownValue(span);
}

export function useFound(c: Checker, found: Found, path: Path): Value {
  const { text, span } = lastPart(path).name;
  if (found.symbol?.kind === 'variableTemplate') {
    const instance = instantiateVariable(c, found.symbol, lastPart(path));
    return instance ? useSymbol(c, instance, undefined, span) : unknownValue(span);
  }
  if (found.symbol) return useSymbol(c, found.symbol, c.place.self, span);
  if (!mayBeBuiltIn(c, found)) return reportUndeclared(c, found, path);
  const flag = FLAGS.get(text);
  if (flag !== undefined) return constant(UINT, [BigInt(flag)], span);
  if (namesType(c, found, text)) return c.error(span, `'${text}' is a type, not a value`);
  if (HEAPS.has(text)) return c.error(span, `'${text}' must be indexed`);
  return INTRINSICS.has(text)
    ? c.error(span, `the function '${text}' must be called`)
    : reportUndeclared(c, found, path);
}

/** What stands before a dot. A `ConstantBuffer<T>` stands for its contents. */
export function checkObject(c: Checker, { object: node, dot }: MemberExpr): Value {
  const value = c.expression(node);
  const object = isConstantBuffer(value.type) ? contentsOfBuffer(value, value.type, value.node.span) : value;
  c.index.dots.push({ span: dot, type: object.type });
  return object;
}

/** Undefined if there is none, which is then reported. */
export function findMember(c: Checker, struct: Struct, member: Path): NamedSymbol | undefined {
  const { scope } = defined(struct);
  const part = lastPart(member);
  const found =
    member.parts.length > 1
      ? find(c, member, 'any')
      : { symbol: scope.member(part.name.text, 'any'), qualifier: scope };
  if (found && !found.symbol) reportMissingMember(c, found.qualifier ?? scope, part);
  return found?.symbol;
}

export function useMember(c: Checker, object: Value, member: Path): Value {
  const { type } = object;
  const { text, span } = lastPart(member).name;
  if (isOpaque(type)) return type.kind === 'foreign' ? c.refuse(span, type.refusal) : unknownValue(span);
  if (type.kind === 'struct') {
    const symbol = findMember(c, type, member);
    return symbol ? useSymbol(c, symbol, object, span) : unknownValue(span);
  }
  const number = numericOf(type);
  if (number) {
    const picks = readSwizzle(number, text);
    if (typeof picks === 'string') return c.error(span, `invalid swizzle '${text}' of a '${nameOf(type)}': ${picks}`);
    const result = swizzled(object, picks, vector(number.base, picks.length), span);
    c.index.note(span, { kind: 'swizzle', name: text, type: result.type });
    return result;
  }
  if (type.kind === 'array' && text === 'Length' && type.length < Infinity) {
    return c.error(span, "HLSL no longer has 'Length'; divide the array's sizeof by that of an element");
  }
  if (type.kind === 'heap')
    return c.error(span, 'what a heap holds has no members until it is assigned to a resource type');
  const methods = type.kind === 'resource' ? [...methodsOf(type).keys()] : [];
  if (methods.includes(text)) return c.error(span, `the method '${text}' must be called`);
  return c.error(span, `no member named '${text}' in '${nameOf(type)}'${suggestion(c, text, () => methods)}`);
}

const HEAPS = new Map([
  ['ResourceDescriptorHeap', HEAP_RESOURCE],
  ['SamplerDescriptorHeap', HEAP_SAMPLER],
]);

function checkSubscript(c: Checker, node: Expr): Value {
  const value = settled(c.expression(node));
  const type = value.type.kind === 'enum' ? value.type.underlying : numericOf(value.type);
  if (type && components(type) > 1)
    return c.error(node.span, `a subscript must be a scalar, but is a '${nameOf(type)}'`);
  if (!type) return convert(c, value, INT, node.span, 'for a subscript');
  return convert(
    c,
    { type, node: value.node },
    isFloating(type.base) || type.base === 'bool' ? UINT : numeric(type.base),
    node.span,
  );
}

function indexNumber(c: Checker, object: Value, type: Numeric, index: Value, span: Span): Value {
  const isMatrix = type.shape === 'matrix';
  const result = isMatrix ? numeric(type.base, vectorShape(type.columns)) : numeric(type.base);
  const known = integerOf(index);
  if (known !== undefined && (known < 0n || known >= (isMatrix ? type.rows : type.columns))) {
    const message = `the index ${known} is out of bounds for a '${nameOf(type)}'`;
    // A template may guard the subscript with a condition on its arguments.
    return c.place.horizon < Infinity ? c.refuse(index.node.span, message) : c.error(index.node.span, message);
  }
  if (known !== undefined && object.node.kind === 'constant') {
    const picks = Array.from({ length: result.columns }, (_, at) => Number(known) * result.columns + at);
    return swizzled(object, picks, result, span);
  }
  return {
    type: result,
    node: { kind: 'index', type: result.shader, span, object: object.node, index: index.node },
    access: object.access,
  };
}

function indexResource(c: Checker, resource: Value, type: Resource, node: Expr, span: Span, level?: Value): Value {
  const { shape, hasCounter } = type.shader;
  const index = c.expression(node);
  if (['Sampler', 'RawBuffer', 'CBuffer', 'TBuffer', 'TextureCube', 'TextureCubeArray'].includes(shape) || hasCounter) {
    return c.error(span, `a '${nameOf(type)}' cannot be indexed`);
  }
  const coordinates = convert(c, index, vector('uint', coordinateCount(type)), node.span, `to index a ${type.name}`);
  return elementAt(resource, type, span, { index: coordinates, level });
}

type Subscript = (c: Checker, object: Value, index: Expr, span: Span) => Value;

/** `texture.mips[level][position]` and `texture.sample[index][position]`, if the node is one. */
function indexLevel(c: Checker, { object: inner, index, span }: IndexExpr, subscript: Subscript): Value | undefined {
  if (inner.kind !== 'index' || inner.object.kind !== 'member' || !inner.object.member) return undefined;
  const { member } = inner.object;
  const { text } = lastPart(member).name;
  if (text !== 'mips' && text !== 'sample') return undefined;
  const object = checkObject(c, inner.object);
  const { type } = object;
  const hasLevels =
    type.kind === 'resource' &&
    (text === 'sample'
      ? isMultisampled(type)
      : !isMultisampled(type) && !type.shader.isWritable && type.shader.shape.startsWith('Texture'));
  if (!hasLevels) return subscript(c, subscript(c, useMember(c, object, member), inner.index, span), index, span);
  return indexResource(c, object, type, index, span, convert(c, c.expression(inner.index), UINT, inner.index.span));
}

/** Those subscripts that are no plain `object[index]`. */
export function checkSpecialIndex(c: Checker, node: IndexExpr, subscript: Subscript): Value | undefined {
  const { object, index } = node;
  const name = object.kind === 'path' ? lastPart(object).name.text : '';
  const heap = HEAPS.get(name);
  if (!heap || c.scope.find(name, 'any')) return indexLevel(c, node, subscript);
  return { type: heap, node: convert(c, c.expression(index), UINT, index.span, 'to index a heap').node };
}

export function indexValue(c: Checker, object: Value, node: Expr, span: Span): Value {
  const { type } = object;
  if (type.kind === 'resource') return indexResource(c, object, type, node, span);
  if (type.kind !== 'array' && (type.kind !== 'numeric' || type.shape === 'scalar')) {
    c.expression(node);
    return isOpaque(type) ? unknownValue(span) : c.error(span, `a '${nameOf(type)}' cannot be indexed`);
  }
  const index = checkSubscript(c, node);
  if (type.kind === 'numeric') return indexNumber(c, object, type, index, span);
  const known = integerOf(index);
  if (known !== undefined && (known < 0n || known >= type.length)) {
    c.refuse(node.span, `the index ${known} is out of bounds for a '${nameOf(type)}'`);
  }
  const { element } = type;
  return {
    type: element,
    node: { kind: 'index', type: element.shader, span, object: object.node, index: index.node },
    access: object.access,
  };
}
