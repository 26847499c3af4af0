// Defines structs, classes, interfaces and enums.

import { sizeOf } from '../../tree/layout.ts';
import { lastPart, modifierOf } from '../syntax/nodes.ts';
import type {
  Declarator,
  EnumDeclaration,
  Path,
  RecordDeclaration,
  Specifier,
  VariablesDeclaration,
} from '../syntax/nodes.ts';
import { annotationsOf, checkModifiers } from './annotations.ts';
import { isFloating } from './bases.ts';
import type { Checker } from './checker.ts';
import { constantInteger } from './conversions.ts';
import { convertComponent } from '../../tree/fold.ts';
import { find, reportRedefinition, resolveSpecifier, typeOfFound, typeOfPath, withDimensions } from './names.ts';
import { Scope } from './scope.ts';
import { addField, newStruct, requireComplete } from './structs.ts';
import type { ConstantSymbol } from './symbols.ts';
import { contentsOf, INT, isOpaque, nameOf, UNKNOWN } from './types.ts';
import type { Enum, Numeric, Struct, Type } from './types.ts';

function isInteger(type: Type): type is Numeric {
  return type.kind === 'numeric' && type.shape === 'scalar' && !isFloating(type.base);
}

function bitsOf(c: Checker, { bits, semantic, span, path }: Declarator, type: Type): number | undefined {
  // The parser cannot tell a semantic from a named width.
  const named = semantic && c.scope.find(semantic.text, 'any');
  const isWidth = c.year >= 2021 && (named?.kind === 'constant' || (named?.kind === 'variable' && named.constant));
  const node =
    bits ??
    (semantic && isWidth
      ? ({ kind: 'path', span: semantic.span, parts: [{ name: semantic }], isGlobal: false } as const)
      : undefined);
  if (!node || isOpaque(type)) return undefined;
  const fail = (message: string): undefined => void c.error(span, message);
  if (c.year < 2021) return fail('bit-fields need HLSL 2021');
  if (bits && semantic) return fail('a bit-field cannot have a semantic');
  if (type.kind !== 'enum' && !isInteger(type))
    return fail(`a bit-field must be an integer, but is a '${nameOf(type)}'`);
  const width = constantInteger(c, c.expression(node), 'the width of a bit-field');
  const most = 8 * sizeOf(type.shader, 'packed');
  if (width === undefined) return undefined;
  return width >= (path ? 1 : 0) && width <= most
    ? Number(width)
    : fail(`the width of this bit-field must be from 1 to ${most}`);
}

function declareField(c: Checker, struct: Struct, specifier: Specifier, base: Type, declarator: Declarator): void {
  const { path, span, initialiser, packOffset } = declarator;
  const name = path ? lastPart(path).name.text : '';
  let type = withDimensions(c, base, declarator.dimensions, span);
  if (!requireComplete(c, type, span, `the field '${name}'`)) type = UNKNOWN;
  if (contentsOf(type).count === Infinity) type = c.error(span, `the field '${name}' is an array without a size`).type;
  if (struct.isInterface) c.error(span, 'an interface cannot have fields');
  if (initialiser) c.error(initialiser.span, 'a field cannot have an initialiser');
  if (packOffset) c.error(packOffset.row.span, 'packoffset is only allowed in a constant buffer');
  const earlier = struct.scope.values.get(name);
  if (earlier) reportRedefinition(c, name, span, earlier.span);
  const bits = bitsOf(c, declarator, type);
  const annotations = bits === undefined ? annotationsOf(specifier, declarator.semantic) : { bits };
  const isConstant = modifierOf(specifier, 'const') !== undefined;
  c.index.note(span, addField(struct, { name, span, type: type.shader, ...annotations }, type, span, isConstant));
}

export function declareFields(c: Checker, struct: Struct, { specifier, declarators }: VariablesDeclaration): void {
  checkModifiers(c, specifier, 'field');
  const base = resolveSpecifier(c, specifier);
  for (const declarator of declarators) declareField(c, struct, specifier, base, declarator);
  if (declarators.length === 0 && base.kind === 'struct' && specifier.base.kind === 'record' && !specifier.base.path) {
    // The fields of a struct without any name count as those of the struct around it.
    addField(struct, { name: '', span: specifier.base.span, type: base.shader }, base, undefined);
    (struct.scope.used ??= []).push(base.scope);
  }
}

function addBase(c: Checker, struct: Struct, path: Path): void {
  const base = typeOfPath(c, path);
  const { span } = path;
  if (isOpaque(base) || !requireComplete(c, base, span, 'the base class')) return;
  if (base.kind !== 'struct') c.error(span, `'${nameOf(base)}' cannot be a base class`);
  else if (struct.isInterface) c.error(span, 'an interface cannot inherit');
  else if (base.isInterface) struct.interfaces.push(base);
  else if (struct.base) c.error(span, 'a struct can have only one base that is not an interface');
  else {
    struct.base = base;
    addField(struct, { name: base.name, span, type: base.shader }, base, undefined);
  }
}

export function defineStruct(c: Checker, struct: Struct, { bases, members = [], extent }: RecordDeclaration): void {
  struct.state = 'open';
  c.index.scopes.push({ extent, scope: struct.scope });
  c.openRecords.push(struct);
  c.apart(struct.scope, () => {
    for (const base of bases) addBase(c, struct, base);
    for (const member of members) c.declaration(member);
  });
  c.openRecords.pop();
  struct.state = 'complete';
  if (c.openRecords.length === 0) for (const define of c.postponed.splice(0)) define();
}

export function declareRecord(c: Checker, node: RecordDeclaration): Type {
  const { path, span, members, keyword } = node;
  const name = path ? lastPart(path).name.text : 'anon';
  const scope = c.scope.home;
  const found = path && (!members || path.parts.length > 1) ? find(c, path, 'type') : undefined;
  if (path && !members && (found?.symbol || lastPart(path).arguments))
    return found ? typeOfFound(c, found, lastPart(path)) : UNKNOWN;

  const earlier = path && (found?.symbol ?? scope.types?.get(name));
  const declared =
    earlier?.kind === 'type' && earlier.type.kind === 'struct' && earlier.type.state === 'declared'
      ? earlier.type
      : undefined;
  if (earlier && !declared) reportRedefinition(c, name, span, earlier.span);
  const struct = declared ?? newStruct(c, scope.prefix + name, c.scope, { isInterface: keyword === 'interface' });
  if (path) {
    const symbol = declared && earlier ? earlier : { kind: 'type' as const, name, span, type: struct };
    if (!earlier) scope.addType({ kind: 'type', name, span, type: struct });
    c.index.note(span, symbol);
  }
  if (members) defineStruct(c, struct, node);
  return struct;
}

function defineEnumerators(c: Checker, type: Enum, { enumerators = [] }: EnumDeclaration): void {
  const outer = c.scope.home;
  let next = 0n;
  const symbols = enumerators.map(({ name: { text: name, span }, value: node }) => {
    const stated = node && c.at({ scope: type.scope }, () => constantInteger(c, c.expression(node), 'an enumerator'));
    const value = BigInt(convertComponent(stated ?? next, type.shader.scalar));
    next = value + 1n;
    // Until the enum is complete, its enumerators are plain integers.
    const symbol: ConstantSymbol = { kind: 'constant', name, span, type: type.underlying, value };
    const earlier = (type.isScoped ? type.scope : outer).values.get(name);
    if (earlier) reportRedefinition(c, name, span, earlier.span);
    type.scope.values.set(name, symbol);
    if (!type.isScoped) outer.values.set(name, symbol);
    c.index.note(span, symbol);
    return symbol;
  });
  for (const symbol of symbols) symbol.type = type;
}

export function declareEnum(c: Checker, node: EnumDeclaration): Type {
  const { span, isScoped, enumerators } = node;
  const name = node.name?.text ?? 'anon';
  const scope = c.scope.home;
  const earlier = node.name && (enumerators ? scope.types?.get(name) : c.scope.find(name, 'type'));
  let type = earlier?.kind === 'type' && earlier.type.kind === 'enum' ? earlier.type : undefined;
  if (earlier && (!type || (enumerators && type.scope.values.size > 0))) {
    reportRedefinition(c, name, span, earlier.span);
    type = undefined;
  }
  if (!type) {
    if (!enumerators && !isScoped && !node.underlying)
      return c.error(span, `the enum '${name}' is used before it is defined`).type;
    const stated = node.underlying ? c.type(node.underlying) : INT;
    if (!isInteger(stated) && !isOpaque(stated))
      c.error(span, `an enum must be based on an integer, not on '${nameOf(stated)}'`);
    const underlying = isInteger(stated) ? stated : INT;
    const full = scope.prefix + name;
    type = {
      kind: 'enum',
      key: `#${c.nextNumber()}`,
      name: full,
      shader: underlying.shader,
      underlying,
      isScoped,
      scope: new Scope('enum', c.scope, full),
    };
    if (node.name) scope.addType({ kind: 'type', name, span, type });
  }
  const symbol = node.name && c.scope.find(name, 'type');
  if (symbol) c.index.note(span, symbol);
  defineEnumerators(c, type, node);
  return type;
}
