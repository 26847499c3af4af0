// Finds what a name stands for, and the type that a type's name spells.

import type { Span } from '../../../support/diagnostics.ts';
import { didYouMean } from '../../../support/nearest.ts';
import { LIMITS } from '../../c-family/limits.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type { Dimension, Path, PathPart, Specifier, TemplateArgument, TypeName } from '../syntax/nodes.ts';
import { isFloating } from './bases.ts';
import type { Base } from './bases.ts';
import { builtinNameKind, NUMERIC_NAMES, RESOURCE_NAMES } from './builtin-names.ts';
import { builtinType } from './builtin-types.ts';
import type { Checker } from './checker.ts';
import { constantInteger } from './conversions.ts';
import { settled } from './literals.ts';
import type { Role, Scope } from './scope.ts';
import type { NamedSymbol } from './symbols.ts';
import {
  arrayOf,
  defined,
  elementOf,
  isOpaque,
  nameOf,
  numeric,
  oriented,
  UNKNOWN,
  valueArgument,
  withElement,
} from './types.ts';
import type { Argument, Type } from './types.ts';

export interface Found {
  /** Undefined if nothing declares it. It may still be built in. */
  readonly symbol: NamedSymbol | undefined;
  /** Where a qualified name was sought. */
  readonly qualifier: Scope | undefined;
}

/** Comparing a misspelt name with all others is slow, so only the first few errors do. */
const ERRORS_WITH_SUGGESTIONS = 10;

export function suggestion(c: Checker, name: string, candidates: () => readonly string[]): string {
  if (name.length < 3 || name.length > 100 || c.reporter.errorCount > ERRORS_WITH_SUGGESTIONS) return '';
  return didYouMean(
    name,
    candidates().filter((other) => other !== name && Math.abs(other.length - name.length) <= 2),
  );
}

export function describeScope(scope: Scope): string {
  return scope.prefix ? `'${scope.prefix.slice(0, -2)}'` : 'the global namespace';
}

export function reportMissingMember(c: Checker, scope: Scope, { name: { text, span } }: PathPart): void {
  // An empty name has been reported by the parser.
  if (!text) return;
  const hint = suggestion(c, text, () => scope.members().map(({ name }) => name));
  c.error(span, `no member named '${text}' in ${describeScope(scope)}${hint}`);
}

function lookUp(c: Checker, qualifier: Scope | undefined, name: string, role: Role): NamedSymbol | undefined {
  return qualifier ? qualifier.member(name, role) : c.scope.find(name, role);
}

/** The scope that all parts of a path but the last lead to. Null if they lead nowhere, which is then reported. */
export function qualifierOf(c: Checker, path: Path): Scope | undefined | null {
  let scope = path.isGlobal ? c.fileScope : undefined;
  for (let at = 0; at < path.parts.length - 1; at++) {
    const part = path.parts[at];
    const { text, span } = part.name;
    const symbol = lookUp(c, scope, text, 'type');
    if (symbol?.kind === 'namespace') {
      c.index.note(span, symbol);
      scope = symbol.scope;
    } else if (symbol) {
      const type = typeOfSymbol(c, symbol, part);
      if (type.kind !== 'struct' && type.kind !== 'enum') {
        if (!isOpaque(type)) c.error(span, `'${nameOf(type)}' has no members, so it cannot stand before '::'`);
        return null;
      }
      scope = (type.kind === 'struct' ? defined(type) : type).scope;
    } else if (text === 'hlsl' && at === 0) scope = c.fileScope;
    else {
      if (scope) reportMissingMember(c, scope, part);
      else
        c.error(span, `use of undeclared identifier '${text}'${text === 'vk' ? ', which exists only for SPIR-V' : ''}`);
      return null;
    }
    c.index.qualifiers.push({ span, scope });
  }
  return scope;
}

/** Undefined if a qualifier is wrong, which is then reported. */
export function find(c: Checker, path: Path, role: Role): Found | undefined {
  const qualifier = qualifierOf(c, path);
  return qualifier === null ? undefined : { symbol: lookUp(c, qualifier, lastPart(path).name.text, role), qualifier };
}

export function mayBeBuiltIn(c: Checker, { symbol, qualifier }: Found): boolean {
  return !symbol && (!qualifier || qualifier === c.fileScope);
}

export function namesType(c: Checker, found: Found, name: string): boolean {
  if (found.symbol) return found.symbol.kind === 'type' || found.symbol.kind === 'template';
  return mayBeBuiltIn(c, found) && builtinNameKind(name)?.startsWith('type') === true;
}

function typeOfSymbol(c: Checker, symbol: NamedSymbol, { name: { text, span }, arguments: given }: PathPart): Type {
  c.index.note(span, symbol);
  if (symbol.kind === 'type' && !given) return symbol.type;
  // Within a class template, its bare name means the instance.
  const own = symbol.kind === 'type' && symbol.type.kind === 'struct' ? symbol.type.template?.symbol : undefined;
  const template = symbol.kind === 'template' ? symbol : own;
  if (!template) return c.error(span, `'${text}' is not a ${symbol.kind === 'type' ? 'template' : 'type'}`).type;
  if (!given) return c.error(span, `the template '${text}' needs arguments`).type;
  return c.instance(template, resolveArguments(c, given), span);
}

export function typeOfFound(c: Checker, found: Found, part: PathPart): Type {
  if (found.symbol) return typeOfSymbol(c, found.symbol, part);
  const { text, span } = part.name;
  if (found.qualifier && !mayBeBuiltIn(c, found)) {
    reportMissingMember(c, found.qualifier, part);
    return UNKNOWN;
  }
  const type = builtinType(c, text, part.arguments && resolveArguments(c, part.arguments), span);
  if (type) return type;
  if (text === 'auto') return c.error(span, "'auto' can only be the type of a variable with an initialiser").type;
  const hint = suggestion(c, text, () => [
    ...c.scope.visible().flatMap(({ kind, name }) => (kind === 'type' || kind === 'template' ? name : [])),
    ...NUMERIC_NAMES.keys(),
    ...RESOURCE_NAMES.keys(),
  ]);
  return c.error(span, `unknown type name '${text}'${hint}`).type;
}

export function typeOfPath(c: Checker, path: Path): Type {
  const found = find(c, path, 'type');
  return found ? typeOfFound(c, found, lastPart(path)) : UNKNOWN;
}

function resolveTypeArgument(c: Checker, node: TypeName): Type {
  const stated = modifierOf(node.specifier, c.options.isRowMajor ? 'column_major' : 'row_major');
  if (stated) c.warn(stated.span, `'${stated.text}' is ignored in a template argument; put the matrix in a struct`);
  return c.asArgument(resolveType(c, node));
}

export function resolveArguments(c: Checker, nodes: readonly TemplateArgument[]): Argument[] {
  return nodes.map((node) => {
    const path = node.kind !== 'type' ? node : node.dimensions.length === 0 ? node.specifier.base : undefined;
    const found = path?.kind === 'path' ? find(c, path, 'any') : undefined;
    if (path?.kind === 'path' && !found) return UNKNOWN;
    const isType = path?.kind === 'path' && found && namesType(c, found, lastPart(path).name.text);
    if (node.kind === 'type' && (isType || !found?.symbol || node.specifier.modifiers.length > 0))
      return resolveTypeArgument(c, node);
    if (path?.kind === 'path' && isType) return c.asArgument(typeOfPath(c, path));
    const expression = node.kind !== 'type' ? node : path?.kind === 'path' ? path : undefined;
    const value = expression && constantInteger(c, c.expression(expression), 'a template argument');
    return value === undefined ? UNKNOWN : valueArgument(value);
  });
}

const UNSIGNED_BASES: Partial<Record<Base, Base>> = {
  int: 'uint',
  uint: 'uint',
  int16_t: 'uint16_t',
  int64_t: 'uint64_t',
  min16int: 'min16uint',
  uint16_t: 'uint16_t',
  uint64_t: 'uint64_t',
  min16uint: 'min16uint',
};

/** The type with a modifier applied, or what the modifier needs instead. */
function modified(type: Type, modifier: string): Type | string {
  const number = type.kind === 'numeric' ? type : undefined;
  switch (modifier) {
    case 'row_major':
    case 'column_major':
      return number?.shape === 'matrix' ? oriented(number, modifier === 'row_major', true) : 'a matrix';
    case 'snorm':
    case 'unorm':
      return number && isFloating(number.base) ? { ...number, normalised: modifier } : 'a floating-point type';
    case 'unsigned': {
      const base = number && UNSIGNED_BASES[number.base];
      return base ? numeric(base, number) : 'an integer type';
    }
    default:
      if (type.kind !== 'resource' || !type.shader.isWritable) return 'a writable resource';
      return { ...type, shader: { ...type.shader, isGloballyCoherent: true } };
  }
}

const TYPE_MODIFIERS = new Set(['row_major', 'column_major', 'snorm', 'unorm', 'unsigned', 'globallycoherent']);

export function resolveSpecifier(c: Checker, { base, modifiers, packing }: Specifier): Type {
  if (base.kind === 'error') return UNKNOWN;
  let type: Type;
  if (base.kind === 'decltype') type = settled(c.unevaluated(() => c.expression(base.operand))).type;
  else type = base.kind === 'path' ? typeOfPath(c, base) : c.definedType(base);
  for (const { text, span } of modifiers) {
    if (!TYPE_MODIFIERS.has(text) || isOpaque(elementOf(type))) continue;
    type = withElement(type, (element) => {
      const result = modified(element, text);
      if (typeof result !== 'string') return result;
      c.error(span, `'${text}' needs ${result}, not '${nameOf(element)}'`);
      return element;
    });
  }
  const element = elementOf(type);
  if (element.kind !== 'numeric' || element.shape !== 'matrix' || element.isOriented) return type;
  if (!packing && !c.options.isRowMajor) return type;
  return withElement(type, () => oriented(element, packing !== 'column_major', packing !== undefined));
}

function lengthOf(c: Checker, dimension: Dimension, isOutermost: boolean, span: Span): number | undefined {
  if (!dimension) {
    if (!isOutermost) c.error(span, 'only the first dimension of an array may be left empty');
    return isOutermost ? Infinity : undefined;
  }
  const length = constantInteger(c, c.expression(dimension), 'the size of an array');
  if (length === undefined) return undefined;
  if (length > 0n && length < 2n ** 32n) return Number(length);
  c.error(dimension.span, `the size of an array must be ${length > 0n ? 'below 2^32' : 'positive'}, but is ${length}`);
  return undefined;
}

export function withDimensions(c: Checker, element: Type, dimensions: readonly Dimension[], span: Span): Type {
  if (dimensions.length === 0) return element;
  let depth = dimensions.length;
  for (let inner = element; inner.kind === 'array'; inner = inner.element) depth++;
  if (depth > LIMITS.typeDepth) return c.error(span, `an array has more than ${LIMITS.typeDepth} dimensions`).type;
  return dimensions.reduceRight<Type>((type, dimension, at) => {
    const length = lengthOf(c, dimension, at === 0, span);
    return length === undefined || type === UNKNOWN ? UNKNOWN : arrayOf(type, length);
  }, element);
}

export function resolveType(c: Checker, { specifier, dimensions, span }: TypeName): Type {
  return withDimensions(c, resolveSpecifier(c, specifier), dimensions, span);
}

export function reportRedefinition(c: Checker, name: string, span: Span, earlier: Span | undefined): void {
  c.error(span, `redefinition of '${name}'`);
  c.reporter.note(earlier, 'the earlier definition is here');
}
